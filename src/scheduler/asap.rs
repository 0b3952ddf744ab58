//! The asap scheduler: a batch that asks the host for a microtask.

use std::rc::Rc;

use super::{Batch, HostRequest, OnFailure, Scheduler};
use crate::host::{self, Host, Local, MicrotaskId, Task};

/// Runs work in a microtask: after the current callback, and before any timer or frame.
///
/// Actions share one microtask until it starts. Those scheduled after that share the next.
///
/// # Examples
///
/// ```
/// use rx_scheduler::{host, prelude::*};
/// # static OUT: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
/// # macro_rules! println { ($($text:tt)*) => { OUT.lock().unwrap().push(format!($($text)*)) } }
///
/// EventLoop::new().run(|| {
///     Asap.schedule(|| println!("first"));
///     host::queue_microtask(|| println!("third"));
///     Asap.schedule(|| println!("second, in the same batch as the first"));
/// });
/// # assert_eq!(*OUT.lock().unwrap(), ["first", "second, in the same batch as the first", "third"]);
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[doc(alias = "asapScheduler", alias = "AsapScheduler")]
pub struct Asap;

impl Scheduler for Asap {
    type Policy = Batch<Self>;

    #[inline(always)]
    fn policy(&self) -> Rc<Batch<Self>> {
        thread_local!(static BATCH: Local<Batch<Asap>> = const { Local::new() });
        host::local(&BATCH, || {
            Batch::new(host::current(), OnFailure::RunTheRest)
        })
    }
}

impl HostRequest for Asap {
    type Id = MicrotaskId;

    fn request(host: &dyn Host, batch: Rc<dyn Task>) -> MicrotaskId {
        host.queue_microtask(batch)
    }

    fn withdraw(host: &dyn Host, id: MicrotaskId) {
        host.cancel_microtask(id);
    }
}
