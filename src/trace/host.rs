//! A host that reports each call and passes it on, so that no real host needs a hook.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use tracing::Level;

use super::{actions, millis};
use crate::host::{Delegate, FrameId, Host, MicrotaskId, Task, TimerId};

const TARGET: &str = "rx_scheduler::host";

const TIMER: &str = "timer";
const MICROTASK: &str = "microtask";
const FRAME: &str = "frame";

#[inline]
pub(super) fn is_enabled() -> bool {
    tracing::enabled!(target: TARGET, Level::TRACE)
}

/// Wraps `inner` in a host that reports for as long as `context` lives.
///
/// A delegate's context replaces the one before it, so each call is reported only once.
pub(crate) fn wrap<C: 'static>(inner: Rc<dyn Host>, context: Weak<C>) -> Rc<dyn Host> {
    Rc::new_cyclic(|this| Traced {
        inner,
        context,
        pending: RefCell::default(),
        this: this.clone(),
    })
}

struct Traced<C> {
    inner: Rc<dyn Host>,
    context: Weak<C>,
    /// The number of each reported callback that can still be withdrawn, by kind and host's id.
    pending: RefCell<BTreeMap<(&'static str, u64), u64>>,
    this: Weak<Self>,
}

impl<C: 'static> Traced<C> {
    #[inline]
    fn report(
        &self,
        kind: &'static str,
        period: Option<Duration>,
        task: Rc<dyn Task>,
        ask: impl FnOnce(Rc<dyn Task>) -> u64,
    ) -> u64 {
        if !is_enabled() || self.context.strong_count() == 0 {
            return ask(task);
        }
        static NEXT: AtomicU64 = AtomicU64::new(1);
        let number = NEXT.fetch_add(1, Ordering::Relaxed);
        let (scheduler, action) = actions::scheduled_by(&*task);
        tracing::event!(
            name: "requested", target: TARGET, Level::TRACE,
            request = number, kind, scheduler, action, period_ms = period.map(millis),
            now_ms = millis(self.inner.now()), "requested"
        );
        let callback = Rc::new(Callback {
            task,
            kind,
            number,
            id: Cell::new(None),
            host: self.this.clone(),
        });
        let id = ask(callback.clone());
        callback.id.set(Some(id));
        self.pending.borrow_mut().insert((kind, id), number);
        id
    }

    /// Taking back what has already run does nothing, and is not reported.
    #[inline]
    fn withdraw(&self, kind: &'static str, id: u64) {
        let number = self.pending.borrow_mut().remove(&(kind, id));
        if let Some(number) = number {
            tracing::event!(
                name: "withdrawn", target: TARGET, Level::TRACE,
                request = number, kind, now_ms = millis(self.inner.now()), "withdrawn"
            );
        }
    }
}

impl<C: 'static> Delegate for Traced<C> {
    fn inner(&self) -> &dyn Host {
        &*self.inner
    }

    fn set_interval(&self, period: Duration, task: Rc<dyn Task>) -> TimerId {
        let ask = |task| self.inner.set_interval(period, task).0;
        TimerId(self.report(TIMER, Some(period), task, ask))
    }

    fn clear_interval(&self, id: TimerId) {
        self.withdraw(TIMER, id.0);
        self.inner.clear_interval(id);
    }

    fn queue_microtask(&self, task: Rc<dyn Task>) -> MicrotaskId {
        let ask = |task| self.inner.queue_microtask(task).0;
        MicrotaskId(self.report(MICROTASK, None, task, ask))
    }

    fn cancel_microtask(&self, id: MicrotaskId) {
        self.withdraw(MICROTASK, id.0);
        self.inner.cancel_microtask(id);
    }

    fn request_frame(&self, task: Rc<dyn Task>) -> FrameId {
        let ask = |task| self.inner.request_frame(task).0;
        FrameId(self.report(FRAME, None, task, ask))
    }

    fn cancel_frame(&self, id: FrameId) {
        self.withdraw(FRAME, id.0);
        self.inner.cancel_frame(id);
    }
}

/// A task inside a span.
struct Callback<C: 'static> {
    task: Rc<dyn Task>,
    kind: &'static str,
    number: u64,
    id: Cell<Option<u64>>,
    host: Weak<Traced<C>>,
}

impl<C> Callback<C> {
    /// The callback can no longer be withdrawn. By now its id may be another's.
    fn settle(&self) {
        if let (Some(host), Some(id)) = (self.host.upgrade(), self.id.take()) {
            let mut pending = host.pending.borrow_mut();
            if pending.get(&(self.kind, id)) == Some(&self.number) {
                pending.remove(&(self.kind, id));
            }
        }
    }
}

impl<C> Task for Callback<C> {
    fn execute(self: Rc<Self>) {
        if self.kind != TIMER {
            self.settle();
        }
        let now_ms = self.host.upgrade().map(|host| millis(host.inner.now()));
        let (number, kind) = (self.number, self.kind);
        let span = tracing::trace_span!(target: TARGET, "callback", request = number, kind, now_ms);
        // The task is freed exactly when it would have been with no wrapper.
        let task = self.task.clone();
        drop(self);
        span.in_scope(|| task.execute());
    }

    fn abandon(&self) {
        self.task.abandon();
    }
}

impl<C> Drop for Callback<C> {
    fn drop(&mut self) {
        self.settle();
    }
}
