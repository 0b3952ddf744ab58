//! What most programs need: `use rx_scheduler::prelude::*;`.

pub use crate::host::EventLoop;
pub use crate::observable::{
    BehaviorSubject, BoxObservable, Observable, Observer, ReplaySubject, Subject, Subscriber,
};
pub use crate::operators::{
    BacklogError, BasicOperators, CombiningOperators, RecoveryOperators, SchedulingOperators,
    TimeOperators, TimeoutError, combine_latest, concat, fork_join, merge, race, zip,
};
pub use crate::scheduler::{Action, AnimationFrame, Asap, Async, Queue, Scheduler};
pub use crate::sources::{
    animation_frames, create, defer, empty, from_iter, interval, never, of, scheduled, throw,
    timer, timer_at,
};
pub use crate::{Subscription, SubscriptionGuard};
// Any signature that names a stream that cannot fail needs it.
pub use std::convert::Infallible;

#[cfg(feature = "futures")]
pub use crate::futures::FutureOperators;
#[cfg(feature = "threads")]
pub use crate::threads::ThreadOperators;
