//! Cold and hot sources, which play a marble and note who subscribes.

use std::cell::RefCell;
use std::collections::HashMap;
use std::convert::Infallible;
use std::fmt;
use std::rc::Rc;
use std::time::Duration;

use super::Timeline;
use super::error::or_fail;
use super::host::TestHost;
use super::recording::Timed;
use crate::Subscription;
use crate::host::Host;
use crate::observable::{Notification, Observable, Observer, Subject, Subscriber};
use crate::operators::BasicOperators;

/// A stream that plays a marble. Made by [`cold`](super::Marbles::cold) and
/// [`hot`](super::Marbles::hot). Clones share one log of subscriptions.
#[must_use = "an observable does nothing until it is subscribed to"]
#[doc(alias = "ColdObservable", alias = "HotObservable")]
pub struct Source<T = char, E = &'static str> {
    pub(super) script: Rc<Script>,
    value: Rc<dyn Fn(char) -> T>,
    error: Rc<dyn Fn() -> E>,
}

/// The part of a source that does not depend on its types.
pub(super) struct Script {
    pub(super) timeline: Timeline,
    /// What a hot source plays into. A cold one plays to each subscriber.
    pub(super) subject: Option<Subject<char, ()>>,
    pub(super) log: RefCell<Vec<Span>>,
    host: Rc<TestHost>,
}

/// When a subscription began, and when it ended.
pub(super) type Span = (Duration, Option<Duration>);

/// What `#` stands for until a test says otherwise.
pub(super) const DEFAULT_ERROR: &str = "error";

const RESUBSCRIBING: &str = "a source keeps being subscribed to again";

impl Script {
    /// Books a callback for each event, counting from now.
    pub(super) fn play(&self, out: &Subscriber<char, ()>) {
        for (delay, event) in self.timeline.events() {
            let receiver = out.clone();
            out.subscription().add(self.host.after(delay, move |host| {
                host.busy_with.set(RESUBSCRIBING);
                receiver.notify(event);
            }));
        }
    }

    fn log(self: &Rc<Self>, subscription: &Subscription) {
        let (script, index) = (self.clone(), self.log.borrow().len());
        // A hot source that has ended answers at once, so a `retry` of it takes no callbacks.
        self.host.check_limit(index as u64, RESUBSCRIBING);
        self.host.subscriptions.add(subscription.clone());
        self.log.borrow_mut().push((self.host.now(), None));
        subscription
            .add_teardown(move || script.log.borrow_mut()[index].1 = Some(script.host.now()));
    }
}

impl Source {
    pub(super) fn new(
        timeline: Timeline,
        subject: Option<Subject<char, ()>>,
        host: Rc<TestHost>,
    ) -> Self {
        let log = RefCell::default();
        Self {
            script: Rc::new(Script {
                timeline,
                subject,
                log,
                host,
            }),
            value: Rc::new(|symbol| symbol),
            error: Rc::new(|| DEFAULT_ERROR),
        }
    }
}

impl<E> Source<char, E> {
    /// Sends these values in place of the marble's characters.
    ///
    /// # Panics
    ///
    /// If the marble has a character that `values` lacks.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     let numbers = m.cold("-a-b|").values([('a', 1), ('b', 2)]);
    ///     m.expect(numbers.map(|n| n * 2)).to_be("-2-4|");
    /// });
    /// ```
    #[track_caller]
    pub fn values<T: Clone + 'static>(
        self,
        values: impl IntoIterator<Item = (char, T)>,
    ) -> Source<T, E> {
        let values = value_map(&self.script.timeline, values);
        Source {
            script: self.script,
            value: Rc::new(move |symbol| values[&symbol].clone()),
            error: self.error,
        }
    }
}

#[track_caller]
pub(super) fn value_map<T>(
    timeline: &Timeline,
    values: impl IntoIterator<Item = (char, T)>,
) -> HashMap<char, T> {
    let values = HashMap::from_iter(values);
    or_fail(timeline.require_values(|symbol| values.contains_key(&symbol)));
    values
}

impl<T, E> Source<T, E> {
    /// Fails with `error` at the marble's `#`, and so sets the source's error type.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::testing::marbles;
    ///
    /// marbles(|m| {
    ///     m.expect(m.cold("-a-#").error(404)).to_be("-a-#").error(404);
    /// });
    /// ```
    pub fn error<X: Clone + 'static>(self, error: X) -> Source<T, X> {
        self.failing_with(move || error.clone())
    }

    /// Makes it a source that cannot fail, for code that asks for one.
    ///
    /// # Panics
    ///
    /// If the marble has a `#`.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// marbles(|m| {
    ///     let letters: BoxObservable<char> = m.cold("-a|").infallible().boxed();
    ///     m.expect(letters).to_be("-a|");
    /// });
    /// ```
    #[track_caller]
    pub fn infallible(self) -> Source<T, Infallible> {
        or_fail(
            self.script
                .timeline
                .forbid("#", "an infallible source cannot fail"),
        );
        self.failing_with(|| unreachable!("the marble has no `#`"))
    }

    fn failing_with<X>(self, error: impl Fn() -> X + 'static) -> Source<T, X> {
        Source {
            script: self.script,
            value: self.value,
            error: Rc::new(error),
        }
    }

    /// What the marble says, with its values filled in.
    pub(super) fn events(&self) -> Vec<Timed<T, E>> {
        let fill = |event| match event {
            Notification::Next(symbol) => Notification::Next((self.value)(symbol)),
            Notification::Error(()) => Notification::Error((self.error)()),
            Notification::Complete => Notification::Complete,
        };
        let events = self.script.timeline.events();
        events.map(|(time, event)| (time, fill(event))).collect()
    }
}

impl<T: 'static, E: 'static> Observable for Source<T, E> {
    type Item = T;
    type Error = E;

    fn attach(self, observer: impl Observer<T, E>, subscription: &Subscription) {
        let Self {
            script,
            value,
            error,
        } = self;
        script.log(subscription);
        let symbols = match script.subject.clone() {
            Some(subject) => subject.boxed_once(),
            None => crate::sources::create(move |out| script.play(&out)).boxed_once(),
        };
        let values = symbols.map(move |symbol| value(symbol));
        values
            .map_err(move |()| error())
            .attach(observer, subscription);
    }
}

impl<T, E> Clone for Source<T, E> {
    fn clone(&self) -> Self {
        Self {
            script: self.script.clone(),
            value: self.value.clone(),
            error: self.error.clone(),
        }
    }
}

impl<T, E> fmt::Debug for Source<T, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Source({})", self.script.timeline)
    }
}
