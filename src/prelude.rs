//! What most programs need: `use rx_scheduler::prelude::*;`.

pub use crate::host::EventLoop;
pub use crate::observable::{BoxObservable, Observable, Observer, Subject, Subscriber};
pub use crate::operators::{BasicOperators, SchedulingOperators};
pub use crate::scheduler::{Action, AnimationFrame, Asap, Async, Queue, Scheduler};
pub use crate::sources::{create, from_iter, interval, of, timer, timer_at};
pub use crate::Subscription;

#[cfg(feature = "futures")]
pub use crate::futures::FutureOperators;
#[cfg(feature = "threads")]
pub use crate::threads::ThreadOperators;
