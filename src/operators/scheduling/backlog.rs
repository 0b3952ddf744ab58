//! `backlog`: a queue of stated size, for values whose consumer is behind.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::convert::Infallible;
use std::error::Error;
use std::fmt;
use std::rc::Rc;

use crate::Subscription;
use crate::observable::{Observable, Observer, Subscriber, Waiter, stateful};
use crate::operators::BasicOperators;
use crate::subscription::{Container, Kind};

/// Why a stream with a [`backlog`](super::SchedulingOperators::backlog) failed.
///
/// # Examples
///
/// ```
/// use rx_scheduler::operators::BacklogError;
///
/// assert_eq!(BacklogError::Source("refused").to_string(), "refused");
/// assert_eq!(<BacklogError>::Full.to_string(), "the backlog is full: its consumer is too slow");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BacklogError<E = Infallible> {
    /// A value came when there was no room for it.
    Full,
    /// The source itself failed.
    Source(E),
}

impl<E: fmt::Display> fmt::Display for BacklogError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Full => f.write_str("the backlog is full: its consumer is too slow"),
            Self::Source(error) => write!(f, "{error:#}"),
        }
    }
}

/// Whatever `E` is, so that `?` also works with a `String` or an `anyhow::Error` inside.
impl<E: fmt::Debug + fmt::Display> Error for BacklogError<E> {}

/// The observable that [`backlog`](super::SchedulingOperators::backlog) returns.
#[derive(Clone, Debug)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct Backlog<S> {
    pub(super) source: S,
    pub(super) size: usize,
}

/// A [`Backlog`] that drops values instead of failing, and so keeps its source's error type.
#[derive(Clone, Debug)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct LossyBacklog<S> {
    backlog: Backlog<S>,
    drops_oldest: bool,
}

impl<S> Backlog<S> {
    /// Makes room for a new value by dropping the one that has waited longest.
    pub fn drop_oldest(self) -> LossyBacklog<S> {
        LossyBacklog {
            backlog: self,
            drops_oldest: true,
        }
    }

    /// Drops a new value that finds no room.
    pub fn drop_newest(self) -> LossyBacklog<S> {
        LossyBacklog {
            backlog: self,
            drops_oldest: false,
        }
    }
}

impl<S: Observable> Observable for Backlog<S> {
    type Item = S::Item;
    type Error = BacklogError<S::Error>;

    fn attach(self, observer: impl Observer<S::Item, Self::Error>, subscription: &Subscription) {
        let source = self.source.map_err(BacklogError::Source);
        let fail = |_: &mut VecDeque<_>| Err(BacklogError::Full);
        let kept = keep(self.size, fail, observer, subscription);
        source.attach(kept, &subscription.unpaused_child());
    }
}

impl<S: Observable> Observable for LossyBacklog<S> {
    type Item = S::Item;
    type Error = S::Error;

    fn attach(self, observer: impl Observer<S::Item, S::Error>, subscription: &Subscription) {
        let Backlog { source, size } = self.backlog;
        let shed = move |values: &mut VecDeque<_>| match self.drops_oldest {
            true => Ok(values.pop_front()),
            false => Ok(values.pop_back()),
        };
        let kept = keep(size, shed, observer, subscription);
        source.attach(kept, &subscription.unpaused_child());
    }
}

/// Keeps whatever `source` sends although it has been told to pause.
pub(crate) fn keep_all<S: Observable>(
    source: S,
    observer: impl Observer<S::Item, S::Error>,
    subscription: &Subscription,
) {
    let kept = keep(usize::MAX, |_| Ok(None), observer, subscription);
    source.attach(kept, &subscription.child());
}

/// `shed` gets the values when there is one too many, and takes one out or fails.
fn keep<T: 'static, E: 'static>(
    size: usize,
    shed: impl Fn(&mut VecDeque<T>) -> Result<Option<T>, E> + 'static,
    observer: impl Observer<T, E>,
    subscription: &Subscription,
) -> impl Observer<T, E> {
    let stream = Container::of(subscription);
    let kept = Rc::new(Kept {
        out: Subscriber::new(observer, subscription),
        values: RefCell::default(),
        source_done: Cell::new(false),
        waiter: Waiter::new(&stream),
        stream,
    });
    let next = move |kept: &mut Rc<Kept<_, _>>, value| {
        kept.stream.catch_up(false);
        kept.values.borrow_mut().push_back(value);
        kept.send();
        if kept.values.borrow().len() > size {
            let shed = shed(&mut kept.values.borrow_mut());
            shed.map_or_else(|error| kept.out.error(error), drop);
        }
    };
    let end = |kept: Rc<Kept<_, _>>, ending| match ending {
        Err(error) => kept.out.error(error),
        Ok(()) => {
            kept.source_done.set(true);
            kept.send();
        }
    };
    stateful(kept, next, end)
}

struct Kept<T: 'static, E: 'static> {
    out: Subscriber<T, E>,
    values: RefCell<VecDeque<T>>,
    source_done: Cell<bool>,
    stream: Rc<Container>,
    waiter: Rc<Waiter>,
}

impl<T, E> Kept<T, E> {
    fn send(self: &Rc<Self>) {
        while !self.values.borrow().is_empty() {
            if self.waiter.is_waiting() {
                return;
            }
            if let Some(gate) = self.stream.closed_gate(Kind::Iterator) {
                let this = self.clone();
                // Its values are older than any that a paused source has.
                return self.waiter.wait(&gate, Kind::Iterator, move || this.send());
            }
            let oldest = self.values.borrow_mut().pop_front();
            oldest.into_iter().for_each(|value| self.out.next(value));
        }
        if self.source_done.get() {
            self.out.complete();
        }
    }
}
