//! A poll function as a task on the current host. Futures, streams and channels all run as one.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::{Arc, Weak};
use std::task::{Context, Wake, Waker};

use super::{current, Task};
use crate::Subscription;

/// When the first poll comes.
#[derive(Clone, Copy)]
pub(crate) enum FirstPoll {
    /// In a microtask, as a promise's first callback does.
    #[cfg(feature = "futures")]
    Microtask,
    /// Like a wake-up, so that one source after another cannot shut the timers out.
    WakeUp,
}

/// Calls `poll` soon, and again after each wake-up, until `subscription` ends and drops it.
/// `poll` also gets its own task, by which it can be called with no wake-up.
pub(crate) fn poll_on_host(
    subscription: &Subscription,
    first: FirstPoll,
    poll: impl FnMut(&mut Context<'_>, &Rc<dyn Task>) + 'static,
) {
    let poller = Rc::new(Poller {
        poll: RefCell::new(poll),
        subscription: subscription.clone(),
        first: Cell::new(Some(first)),
        relay: RefCell::default(),
        waking: Cell::new(None),
        renewal: Cell::new(None),
    });
    let (host, weak) = (current(), Rc::downgrade(&poller));
    let id = host.queue_microtask(poller);
    subscription.add_teardown(move || {
        if weak.upgrade().is_some_and(|it| it.first.take().is_some()) {
            host.cancel_microtask(id);
        }
    });
}

struct Poller<F> {
    poll: RefCell<F>,
    subscription: Subscription,
    /// Until the microtask has run.
    first: Cell<Option<FirstPoll>>,
    /// Weak, so that a future that keeps no waker, and so can never finish, keeps no loop alive.
    relay: RefCell<Option<Weak<Relay>>>,
    /// The waker that was used for the first poll, until that comes.
    waking: Cell<Option<Waker>>,
    /// The `until` of the host's waker inside the relay, unless that is the first.
    renewal: Cell<Option<Subscription>>,
}

/// A waker that can be held weakly.
struct Relay(Waker);

impl Wake for Relay {
    fn wake(self: Arc<Self>) {
        self.0.wake_by_ref();
    }
}

impl<F: FnMut(&mut Context<'_>, &Rc<dyn Task>) + 'static> Poller<F> {
    /// The waker that was handed out before if anybody still holds it, or else a new one.
    fn waker(self: &Rc<Self>) -> Waker {
        let last = self.relay.borrow().as_ref().map(Weak::upgrade);
        let until = match last {
            Some(Some(held)) => return Waker::from(held),
            Some(None) => self.renew(),
            None => self.subscription.clone(),
        };
        let relay = Arc::new(Relay(current().waker(self.clone(), &until)));
        self.relay.replace(Some(Arc::downgrade(&relay)));
        Waker::from(relay)
    }

    fn renew(&self) -> Subscription {
        let until = self.subscription.child();
        if let Some(spent) = self.renewal.replace(Some(until.clone())) {
            spent.unsubscribe();
        }
        until
    }
}

impl<F: FnMut(&mut Context<'_>, &Rc<dyn Task>) + 'static> Task for Poller<F> {
    fn execute(self: Rc<Self>) {
        let (first, waker) = (self.first.take(), self.waker());
        if let Some(FirstPoll::WakeUp) = first {
            waker.wake_by_ref();
            return self.waking.set(Some(waker));
        }
        self.waking.set(None);
        let task: Rc<dyn Task> = self.clone();
        let Ok(mut poll) = self.poll.try_borrow_mut() else {
            return waker.wake();
        };
        let mut cx = Context::from_waker(&waker);
        self.subscription.protect(|| poll(&mut cx, &task));
    }

    fn abandon(&self) {
        self.subscription.end_stream();
    }
}
