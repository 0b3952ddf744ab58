//! Streams of values: [`Observable`], [`Observer`], and the pieces that sources are made of.
//!
//! A pipeline is a value, and does nothing until it is subscribed to. Subscribing uses it up;
//! clone it to subscribe twice. A pipeline is `Clone` when its closures and values are.

mod box_observer;
mod boxed;
mod fork;
mod guarded;
mod handover;
mod listening;
mod mailbox;
mod observer;
mod pace;
mod plan;
mod replay;
mod reusable;
mod sequence;
mod subject;
#[cfg(feature = "tracing")]
mod subscribed_at;
mod subscriber;
mod waiter;

use std::convert::Infallible;

use crate::Subscription;
use crate::host::blame_caller;
use crate::stack::deeper;
pub(crate) use box_observer::BoxObserver;
pub use boxed::{BoxObservable, OnceObservable};
pub(crate) use fork::Fork;
pub use guarded::Guarded;
pub(crate) use handover::Handover;
pub(crate) use listening::{note_listener, on_behalf_of};
pub(crate) use mailbox::{Mailbox, Recipient};
pub use observer::{Notification, Observer, end, forward, observer, stateful};
#[cfg(feature = "threads")]
pub(crate) use pace::LAP;
pub(crate) use pace::{Pace, RUN_AHEAD};
pub(crate) use plan::{List, Plan, Shape, Source};
pub use replay::{BehaviorSubject, ReplaySubject};
pub use reusable::Reusable;
pub(crate) use reusable::shares_once;
pub use subject::Subject;
#[cfg(feature = "tracing")]
pub(crate) use subscribed_at::SubscribedAt;
pub use subscriber::Subscriber;
pub(crate) use waiter::Waiter;

/// A source of values over time, which may end by completing or with an error.
///
/// Operators are methods of the traits in [`operators`](crate::operators), which the
/// [`prelude`](crate::prelude) brings into scope.
///
/// # Examples
///
/// ```
/// use rx_scheduler::prelude::*;
/// use std::convert::Infallible;
/// # static OUT: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
/// # macro_rules! println { ($($text:tt)*) => { OUT.lock().unwrap().push(format!($($text)*)) } }
///
/// fn squares() -> impl Observable<Item = u32, Error = Infallible> {
///     from_iter(1..).map(|n| n * n)
/// }
///
/// squares().take(3).subscribe(|square| println!("{square}"));
/// # assert_eq!(*OUT.lock().unwrap(), ["1", "4", "9"]);
/// ```
#[must_use = "an observable does nothing until it is subscribed to"]
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an observable",
    note = "`of([value])` makes one from a value, and `from_iter(items)` from a collection"
)]
pub trait Observable: Sized + 'static {
    /// The type of its values.
    type Item: 'static;
    /// The type of its error: [`Infallible`] if it cannot fail.
    type Error: 'static;

    /// Starts sending to `observer`. Sources and operators implement this, and call it on their
    /// own source. Everybody else calls `subscribe`.
    ///
    /// The subscription comes first, not as a result, so that it can stop a source that is still
    /// inside this call. [What `attach` must do](crate::operators#what-attach-must-do) has the rules.
    ///
    /// # Examples
    ///
    /// See [an operator of your own](crate::operators#an-operator-of-your-own).
    fn attach(self, observer: impl Observer<Self::Item, Self::Error>, subscription: &Subscription);

    /// Says that this will only ever be subscribed to. An operator calls it on a source that it
    /// keeps, so that a [`Subject`] inside a pipeline does not keep its own subscribers alive.
    #[inline]
    fn into_source(self) -> Self {
        self
    }

    /// What subscribing comes to. Only the operators that recursion goes through say more.
    #[doc(hidden)]
    fn into_plan(self) -> Plan<Self::Item, Self::Error> {
        Plan(Shape::Source(Source::new(self)))
    }

    /// Calls `next` with each value of a stream that cannot fail.
    ///
    /// For one that can, this does not compile: use [`subscribe_all`](Self::subscribe_all).
    #[inline]
    #[track_caller]
    fn subscribe(self, next: impl FnMut(Self::Item) + 'static) -> Subscription
    where
        Self: Observable<Error = Infallible>, // If it can fail, use `subscribe_all`.
    {
        self.subscribe_all(next, |never| match never {}, || {})
    }

    /// Subscribes with a closure for each of the three notifications.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::prelude::*;
    /// # static OUT: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
    /// # macro_rules! println { ($($text:tt)*) => { OUT.lock().unwrap().push(format!($($text)*)) } }
    ///
    /// let replies = Subject::<u32, String>::new();
    /// replies.clone().subscribe_all(
    ///     |reply| println!("{reply}"),
    ///     |error| println!("failed: {error}"),
    ///     || println!("done"),
    /// );
    /// replies.next(42);
    /// replies.error("hung up".to_string());
    /// # assert_eq!(*OUT.lock().unwrap(), ["42", "failed: hung up"]);
    /// ```
    #[inline]
    #[track_caller]
    fn subscribe_all(
        self,
        next: impl FnMut(Self::Item) + 'static,
        error: impl FnOnce(Self::Error) + 'static,
        complete: impl FnOnce() + 'static,
    ) -> Subscription {
        self.subscribe_with(observer(next, error, complete))
    }

    /// Subscribes with an [`Observer`], such as a [`Subject`].
    ///
    /// The observer is never re-entered, and gets nothing once the subscription has closed. A
    /// panic in it, or in an operator's closure, closes the subscription and goes on to the caller.
    ///
    /// The stream belongs to the host that is current now, whoever pushes into it later. If it
    /// depends on that host's clock or callbacks, it closes when the host shuts down.
    #[inline]
    #[track_caller]
    fn subscribe_with(self, observer: impl Observer<Self::Item, Self::Error>) -> Subscription {
        let subscription = Subscription::new();
        let observer = Guarded::new(observer, &subscription);
        let attach = || deeper(|| self.attach(observer, &subscription));
        blame_caller(|| subscription.protect(attach));
        subscription
    }

    /// Erases the pipeline's type, so that a field or both arms of an `if` can name it.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::prelude::*;
    /// # static OUT: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
    /// # macro_rules! println { ($($text:tt)*) => { OUT.lock().unwrap().push(format!($($text)*)) } }
    ///
    /// struct Model {
    ///     totals: BoxObservable<u32>,
    /// }
    ///
    /// let model = Model { totals: of([1, 2]).map(|n| n * 10).boxed() };
    /// model.totals.clone().subscribe(|total| println!("{total}"));
    /// # assert_eq!(*OUT.lock().unwrap(), ["10", "20"]);
    /// ```
    fn boxed(self) -> BoxObservable<Self::Item, Self::Error>
    where
        Self: Clone, // If it is not, use `boxed_once`.
    {
        BoxObservable::new(self.into_source())
    }

    /// Like [`boxed`](Self::boxed), for a pipeline that is not `Clone`.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::prelude::*;
    /// # static OUT: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
    /// # macro_rules! println { ($($text:tt)*) => { OUT.lock().unwrap().push(format!($($text)*)) } }
    ///
    /// let (sender, receiver) = std::sync::mpsc::channel();
    /// sender.send(1).unwrap();
    /// from_iter(receiver).boxed_once().take(1).subscribe(|n| println!("{n}"));
    /// # assert_eq!(*OUT.lock().unwrap(), ["1"]);
    /// ```
    fn boxed_once(self) -> OnceObservable<Self::Item, Self::Error> {
        OnceObservable::new(self.into_source())
    }
}
