//! Methods that turn one observable into another, in one trait for each family.
//!
//! Every observable has them all, once the [`prelude`](crate::prelude) is in scope. An operator
//! that needs a clock uses [`Async`](crate::scheduler::Async), and `.on(scheduler)` straight after
//! it picks another.
//!
//! # Joining streams with different errors
//!
//! Streams that are joined must have the same `Error`. Give one that cannot fail the other's with
//! [`fallible`](BasicOperators::fallible), and convert any other with
//! [`map_err`](BasicOperators::map_err).
//!
//! ```
//! use rx_scheduler::{prelude::*, testing::marbles};
//!
//! marbles(|m| {
//!     let replies = m.cold("-a-b-c-#");
//!     let time_is_up = timer(m.time("----|")).fallible();
//!     m.expect(replies.take_until(time_is_up)).to_be("-a-b|");
//! });
//! ```
//!
//! # An operator of your own
//!
//! Most are other operators put together, in a function that returns `impl Observable`. For the
//! rest, implement [`Observable`](crate::Observable): `attach` puts an observer in front of the
//! one that it is given, and [`forward`](crate::observable::forward) makes that from a closure.
//! A trait turns either kind into a method, which passes its source through
//! [`into_source`](crate::Observable::into_source).
//!
//! ```
//! use rx_scheduler::{observable::forward, prelude::*, testing::marbles};
//!
//! /// Sends each value together with the one before it.
//! #[derive(Clone)]
//! struct Pairwise<S>(S);
//!
//! impl<S: Observable<Item: Clone>> Observable for Pairwise<S> {
//!     type Item = (S::Item, S::Item);
//!     type Error = S::Error;
//!
//!     fn attach(self, out: impl Observer<Self::Item, S::Error>, subscription: &Subscription) {
//!         let mut last = None;
//!         let observer = forward(out, move |out, value: S::Item| {
//!             if let Some(before) = last.replace(value.clone()) {
//!                 out.on_next((before, value));
//!             }
//!         });
//!         self.0.attach(observer, subscription);
//!     }
//! }
//!
//! trait MyOperators: Observable {
//!     fn pairwise(self) -> Pairwise<Self> {
//!         Pairwise(self.into_source())
//!     }
//! }
//!
//! impl<S: Observable> MyOperators for S {}
//!
//! marbles(|m| {
//!     let pairs = m.cold("-a-b-c|").pairwise();
//!     m.expect(pairs).to_be("---x-y|").values([('x', ('a', 'b')), ('y', ('b', 'c'))]);
//! });
//! ```
//!
//! An operator that sends later, or more than once for a value, wraps its observer in a
//! [`Subscriber`](crate::Subscriber), and adds what it schedules to that one's subscription. It
//! attaches its source with a [`child`](crate::Subscription::child) of the subscription, since a
//! source closes the one that it is given when it ends.
//!
//! # Back-pressure
//!
//! An iterator, a stream, a channel or a worker pauses while its consumer is behind, as a full
//! [`concat_map`](CombiningOperators::concat_map) or [`limit`](MergeMap::limit) is. The signal
//! passes through any operator that attaches its source with its own subscription or a child of it,
//! or that [`add`](crate::Subscription::add)s its source's subscription to its own.
//! The values of a subject or a timer queue instead: see [`backlog`](SchedulingOperators::backlog).
//! A consumer of your own uses [`pause`](crate::Subscription::pause), and a source
//! [`when_resumed`](crate::Subscription::when_resumed).

/// Gives an operator with a `scheduler` field its `on` method. The other fields are listed.
macro_rules! choose_scheduler {
    ($operator:ident<$($param:ident $(: $bound:path)?),*> { $($field:ident),* }) => {
        impl<$($param $(: $bound)?,)* Sch> $operator<$($param,)* Sch> {
            /// Uses `scheduler` in place of [`Async`].
            pub fn on<New: Scheduler>(self, scheduler: New) -> $operator<$($param,)* New> {
                $operator { $($field: self.$field,)* scheduler }
            }
        }
    };
}

mod basic;
mod combining;
mod junction;
mod recovery;
mod scheduling;
mod time;

pub use basic::*;
pub use combining::*;
pub use recovery::*;
pub use scheduling::*;
pub use time::*;
