//! Methods that turn one observable into another, in one trait for each family.
//!
//! Every observable has them all, once the [`prelude`](crate::prelude) is in scope. An operator
//! that needs a clock uses [`Async`](crate::scheduler::Async), and `.on(scheduler)` straight after
//! it picks another.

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
mod handover;
mod junction;
mod recovery;
mod scheduling;
mod time;

pub use basic::*;
pub use combining::*;
pub use recovery::*;
pub use scheduling::*;
pub use time::*;
