//! A host that reports each call and passes it on, so that no real host needs a hook.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};
use std::time::Duration;

use super::{Agenda, Delegate, FrameId, Host, MicrotaskId, Task, TimerId};
use crate::trace::requests;

const TIMER: &str = "timer";
const MICROTASK: &str = "microtask";
const FRAME: &str = "frame";

/// Wraps `inner` in a host that reports for as long as `context` lives.
///
/// A delegate's context replaces the one before it, so each call is reported only once.
pub(super) fn wrap<C: 'static>(inner: Rc<dyn Host>, context: Weak<C>) -> Rc<dyn Host> {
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
        if self.context.strong_count() == 0 {
            return ask(task);
        }
        let now = || Some(self.inner.now());
        let Some(number) = requests::requested(kind, period, Rc::as_ptr(&task).cast(), &now) else {
            return ask(task);
        };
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
            requests::withdrawn(number, kind, &|| Some(self.inner.now()));
        }
    }
}

impl<C: 'static> Delegate for Traced<C> {
    fn inner(&self) -> &dyn Host {
        &*self.inner
    }

    fn agenda(&self) -> Option<&Agenda> {
        self.inner.agenda()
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
        let now = || Some(self.host.upgrade()?.inner.now());
        let span = requests::callback(self.number, self.kind, &now);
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
