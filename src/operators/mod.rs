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
//! /// Sends the old value and the new whenever they differ.
//! #[derive(Clone)]
//! struct Changes<S>(S);
//!
//! impl<S: Observable<Item: Clone + PartialEq>> Observable for Changes<S> {
//!     type Item = (S::Item, S::Item);
//!     type Error = S::Error;
//!
//!     fn attach(self, out: impl Observer<Self::Item, S::Error>, subscription: &Subscription) {
//!         let mut last = None;
//!         let observer = forward(out, move |out, value: S::Item| {
//!             if let Some(before) = last.replace(value.clone()).filter(|it| *it != value) {
//!                 out.on_next((before, value));
//!             }
//!         });
//!         self.0.attach(observer, subscription);
//!     }
//! }
//!
//! trait MyOperators: Observable {
//!     fn changes(self) -> Changes<Self> {
//!         Changes(self.into_source())
//!     }
//! }
//!
//! impl<S: Observable> MyOperators for S {}
//!
//! marbles(|m| {
//!     let pairs = m.cold("-a-bbc|").changes();
//!     m.expect(pairs).to_be("---x-y|").values([('x', ('a', 'b')), ('y', ('b', 'c'))]);
//! });
//! ```
//!
//! # What `attach` must do
//!
//! | It must | With |
//! |---|---|
//! | Send nothing once the subscription has closed, and close it after an ending | Nothing, if it sends only from inside its one source's calls and ends when that does. Otherwise [`Guarded`](crate::observable::Guarded) |
//! | Never re-enter its observer, and call it on the stream's own host | A [`Subscriber`](crate::Subscriber) in place of that, if it sends from a timer or from several sources |
//! | Outlive its source, if it has more to send then | A [`child`](crate::Subscription::child) for the source, which closes the subscription that it is given |
//! | Let back-pressure through | That subscription or child. [`unpaused_child`](crate::Subscription::unpaused_child) is for a signal, and [`patient_child`](crate::Subscription::patient_child) for a source that is sampled |
//! | Decide what each ending does to what it holds | [`stateful`](crate::observable::stateful) and [`end`](crate::observable::end) |
//! | Cancel its work with the stream, and end the stream if that panics | An [`Alarm`] or [`execute_schedule`]. For other work, [`add`](crate::Subscription::add) and [`protect`](crate::Subscription::protect) |
//! | Not take a paused source for a silent one | [`Alarm::pausing_with`] |
//! | Pause its source while it holds too much | [`pause`](crate::Subscription::pause), on the source's child |
//! | Be ready for the next value before it sends, and hold no borrow meanwhile | State in a `Cell`, or a borrow that ends first |
//!
//! Ours use the same tools. [`Alarm`] has an example with most of them.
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
