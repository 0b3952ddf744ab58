//! The animation-frame scheduler: a batch that asks the host for a frame.

use std::rc::Rc;

use super::{Batch, HostRequest, OnFailure, Scheduler};
use crate::host::{self, FrameId, Host, Local, Task};

/// Runs work in the next frame. Work scheduled during a frame waits for the one after.
///
/// # Examples
///
/// ```
/// use rx_scheduler::prelude::*;
/// # static OUT: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
/// # macro_rules! println { ($($text:tt)*) => { OUT.lock().unwrap().push(format!($($text)*)) } }
///
/// let event_loop = EventLoop::virtual_time();
/// event_loop.run(|| {
///     AnimationFrame.schedule(|| {
///         AnimationFrame.schedule(|| println!("the second frame"));
///     })
/// });
/// assert_eq!(event_loop.now().as_millis(), 32);
/// # assert_eq!(*OUT.lock().unwrap(), ["the second frame"]);
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[doc(alias = "animationFrameScheduler", alias = "AnimationFrameScheduler")]
pub struct AnimationFrame;

impl Scheduler for AnimationFrame {
    type Policy = Batch<Self>;

    #[inline(always)]
    fn policy(&self) -> Rc<Batch<Self>> {
        thread_local!(static BATCH: Local<Batch<AnimationFrame>> = const { Local::new() });
        host::local(&BATCH, || {
            Batch::new(host::current(), OnFailure::RunTheRest)
        })
    }
}

impl HostRequest for AnimationFrame {
    type Id = FrameId;

    fn request(host: &dyn Host, batch: Rc<dyn Task>) -> FrameId {
        host.request_frame(batch)
    }

    fn withdraw(host: &dyn Host, id: FrameId) {
        host.cancel_frame(id);
    }
}
