//! A host that stands in front of another.

use std::rc::Rc;
use std::task::Waker;
use std::time::Duration;

use super::{Agenda, FrameId, Host, MicrotaskId, Task, TimerId};
use crate::Subscription;

/// A [`Host`] that passes every call on to another, except those whose methods you write.
///
/// [`EventLoop::delegate`](super::EventLoop::delegate) installs one.
///
/// # Examples
///
/// ```
/// use rx_scheduler::host::{Delegate, Host, Task, TimerId};
/// use rx_scheduler::prelude::*;
/// use std::{rc::Rc, time::Duration};
///
/// /// Slows the clock and the timers ten times. Operators use both, so the two must agree.
/// struct SlowMotion(Rc<dyn Host>);
///
/// impl Delegate for SlowMotion {
///     fn inner(&self) -> &dyn Host {
///         &*self.0
///     }
///     fn now(&self) -> Duration {
///         self.0.now() / 10
///     }
///     fn set_interval(&self, period: Duration, task: Rc<dyn Task>) -> TimerId {
///         self.0.set_interval(period.saturating_mul(10), task)
///     }
///     fn period(&self, id: TimerId) -> Option<Duration> {
///         Some(self.0.period(id)? / 10)
///     }
/// }
///
/// let ms = Duration::from_millis;
/// let event_loop = EventLoop::virtual_time().delegate(SlowMotion);
/// let keys = of(['r']).concat(of(['x']).delay(ms(80))).concat(never());
/// let search = event_loop.run(|| keys.debounce_time(ms(100)).take(1).subscribe(drop));
///
/// // The last key comes at 80 ms, so the debounce is due at 180 ms: 1.8 s in slow motion.
/// assert!(search.is_closed());
/// assert_eq!(event_loop.now(), ms(1800));
/// # let host = event_loop.enter(rx_scheduler::host::current);
/// # assert_eq!(host.period(host.set_interval(ms(100), Rc::new(|| {}))), Some(ms(100)));
/// ```
pub trait Delegate: 'static {
    /// The host that calls are passed on to.
    fn inner(&self) -> &dyn Host;

    /// Stands in for [`Host::now`].
    fn now(&self) -> Duration {
        self.inner().now()
    }

    /// Stands in for [`Host::set_interval`].
    fn set_interval(&self, period: Duration, task: Rc<dyn Task>) -> TimerId {
        self.inner().set_interval(period, task)
    }

    /// Stands in for [`Host::clear_interval`].
    fn clear_interval(&self, id: TimerId) {
        self.inner().clear_interval(id);
    }

    /// Stands in for [`Host::period`].
    fn period(&self, id: TimerId) -> Option<Duration> {
        self.inner().period(id)
    }

    /// Stands in for [`Host::queue_microtask`].
    fn queue_microtask(&self, task: Rc<dyn Task>) -> MicrotaskId {
        self.inner().queue_microtask(task)
    }

    /// Stands in for [`Host::cancel_microtask`].
    fn cancel_microtask(&self, id: MicrotaskId) {
        self.inner().cancel_microtask(id);
    }

    /// Stands in for [`Host::request_frame`].
    fn request_frame(&self, task: Rc<dyn Task>) -> FrameId {
        self.inner().request_frame(task)
    }

    /// Stands in for [`Host::cancel_frame`].
    fn cancel_frame(&self, id: FrameId) {
        self.inner().cancel_frame(id);
    }

    /// Stands in for [`Host::frame_number`].
    fn frame_number(&self) -> u64 {
        self.inner().frame_number()
    }

    /// Stands in for [`Host::waker`].
    fn waker(&self, task: Rc<dyn Task>, until: &Subscription) -> Waker {
        self.inner().waker(task, until)
    }

    /// It is not passed on, or the shortcuts would go round the delegate.
    #[doc(hidden)]
    fn agenda(&self) -> Option<&Agenda> {
        None
    }
}

impl<D: Delegate> Host for D {
    fn now(&self) -> Duration {
        Delegate::now(self)
    }

    fn set_interval(&self, period: Duration, task: Rc<dyn Task>) -> TimerId {
        Delegate::set_interval(self, period, task)
    }

    fn clear_interval(&self, id: TimerId) {
        Delegate::clear_interval(self, id);
    }

    fn period(&self, id: TimerId) -> Option<Duration> {
        Delegate::period(self, id)
    }

    fn queue_microtask(&self, task: Rc<dyn Task>) -> MicrotaskId {
        Delegate::queue_microtask(self, task)
    }

    fn cancel_microtask(&self, id: MicrotaskId) {
        Delegate::cancel_microtask(self, id);
    }

    fn request_frame(&self, task: Rc<dyn Task>) -> FrameId {
        Delegate::request_frame(self, task)
    }

    fn cancel_frame(&self, id: FrameId) {
        Delegate::cancel_frame(self, id);
    }

    fn frame_number(&self) -> u64 {
        Delegate::frame_number(self)
    }

    fn waker(&self, task: Rc<dyn Task>, until: &Subscription) -> Waker {
        Delegate::waker(self, task, until)
    }

    fn agenda(&self) -> Option<&Agenda> {
        Delegate::agenda(self)
    }
}
