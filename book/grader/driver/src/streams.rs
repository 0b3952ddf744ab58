//! `subscribe` steps, on the reader's observables.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use grader::programs::streams::{Event, EventKind, Operator, Pipeline, Source};
use grader::programs::{Handle, Handlers, Kind, Value};
use reader::host;
use reader::prelude::*;

#[derive(Default)]
pub struct Subjects(RefCell<HashMap<String, Subject<Value, String>>>);

impl Subjects {
    // The reader's subject need not be `Default`.
    #[allow(clippy::unwrap_or_default)]
    pub fn get(&self, name: &str) -> Subject<Value, String> {
        let mut subjects = self.0.borrow_mut();
        subjects
            .entry(name.to_owned())
            .or_insert_with(Subject::new)
            .clone()
    }
}

pub fn subscribe(to: &Pipeline, on: Handlers, subjects: &Subjects) -> Rc<dyn Handle> {
    let stream = to.pipe.iter().fold(source(&to.source, subjects), apply);
    Rc::new(Unsubscribe(stream.subscribe_all(
        on.next,
        on.error,
        on.complete,
    )))
}

struct Unsubscribe(Subscription);

impl Handle for Unsubscribe {
    fn cancel(&self) {
        self.0.unsubscribe();
    }
}

fn source(source: &Source, subjects: &Subjects) -> Stream {
    match *source {
        Source::Of { ref values } => erase(from_iter(values.to_vec())),
        Source::Subject { ref name } => erase(subjects.get(name)),
        Source::Cold { ref events } => cold(events.to_vec()),
        #[cfg(feature = "delay")]
        Source::Interval { ms, on } => on!(on, |it| erase(interval(ms.0).on(it))),
        #[cfg(feature = "delay")]
        Source::Timer { ms, on, period } => match period {
            Some(period) => on!(on, |it| erase(timer(ms.0).period(period.0).on(it))),
            None => on!(on, |it| erase(timer(ms.0).on(it))),
        },
        _ => crate::not_covered(),
    }
}

fn apply(source: Stream, operator: &Operator) -> Stream {
    match *operator {
        Operator::Take { count } => erase(source.take(count)),
        #[cfg(feature = "subscribe-on-observe-on")]
        Operator::SubscribeOn { on, ms } => {
            on!(on, |it| erase(source.subscribe_on(it).after(ms.0)))
        }
        #[cfg(feature = "subscribe-on-observe-on")]
        Operator::ObserveOn { on, ms } => on!(on, |it| erase(source.observe_on(it).after(ms.0))),
        #[cfg(feature = "delay")]
        Operator::Delay { on, ms } => on!(on, |it| erase(source.delay(ms.0).on(it))),
        _ => crate::not_covered(),
    }
}

fn cold(events: Vec<Event>) -> Stream {
    erase(create(move |out: Subscriber<Value, String>| {
        for event in events {
            let later = out.clone();
            let timeout = host::set_timeout(event.0.0, move || match event.1 {
                EventKind::Next => later.next(event.2),
                EventKind::Error => later.error(event.error_text()),
                EventKind::Complete => later.complete(),
            });
            out.subscription().add(timeout);
        }
    }))
}

/// One type for every observable, since the reader's crate has no `boxed`.
struct Stream(Box<Attach>);

type Attach = dyn FnOnce(Sink, &Subscription);

fn erase<S: Observable<Item: Into<Value>, Error: ToString> + 'static>(source: S) -> Stream {
    Stream(Box::new(|sink, subscription| {
        source.attach(sink, subscription)
    }))
}

impl Observable for Stream {
    type Item = Value;
    type Error = String;

    fn attach(self, observer: impl Observer<Value, String>, subscription: &Subscription) {
        self.0(Sink(Box::new(observer)), subscription);
    }
}

/// One type for every observer. It turns values into JSON, and errors into text.
struct Sink(Box<dyn DynObserver>);

impl<T: Into<Value>, E: ToString> Observer<T, E> for Sink {
    fn on_next(&mut self, value: T) {
        self.0.pass_value(value.into());
    }

    fn on_error(self, error: E) {
        self.0.pass_ending(Err(error.to_string()));
    }

    fn on_complete(self) {
        self.0.pass_ending(Ok(()));
    }
}

trait DynObserver {
    fn pass_value(&mut self, value: Value);
    fn pass_ending(self: Box<Self>, ending: Result<(), String>);
}

impl<O: Observer<Value, String>> DynObserver for O {
    fn pass_value(&mut self, value: Value) {
        self.on_next(value);
    }

    fn pass_ending(self: Box<Self>, ending: Result<(), String>) {
        match ending {
            Ok(()) => (*self).on_complete(),
            Err(error) => (*self).on_error(error),
        }
    }
}
