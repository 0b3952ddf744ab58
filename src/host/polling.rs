//! A poll function as a task on the current host. Futures, streams and channels all run as one.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::{Arc, Weak};
use std::task::{Context, Wake, Waker};

use super::{current, queue_microtask, Task};
use crate::Subscription;

/// How many values a source that is always ready sends before it lets other work run.
pub(crate) const VALUES_PER_POLL: usize = 128;

/// When the first poll comes.
pub(crate) enum FirstPoll {
    /// In a microtask, as a promise's first callback does.
    #[cfg(feature = "futures")]
    Microtask,
    /// Like a wake-up, so that one source after another cannot shut the timers out.
    WakeUp,
}

/// Calls `poll` soon, and again after each wake-up, until `subscription` ends and drops it.
pub(crate) fn poll_on_host(
    subscription: &Subscription,
    first: FirstPoll,
    poll: impl FnMut(&mut Context<'_>) + 'static,
) {
    let poller = Rc::new(Poller {
        poll: Cell::new(Some(poll)),
        subscription: subscription.clone(),
        relay: RefCell::default(),
        registration: RefCell::default(),
    });
    subscription.add(queue_microtask(move || match first {
        #[cfg(feature = "futures")]
        FirstPoll::Microtask => poller.execute(),
        FirstPoll::WakeUp => poller.waker().wake(),
    }));
}

struct Poller<F> {
    /// Out of the cell while it runs.
    poll: Cell<Option<F>>,
    subscription: Subscription,
    /// Weak, so that a future that keeps no waker, and so can never finish, keeps no loop alive.
    relay: RefCell<Weak<Relay>>,
    /// The `until` of the host's waker inside the relay.
    registration: RefCell<Option<Subscription>>,
}

/// A waker that can be held weakly.
struct Relay(Waker);

impl Wake for Relay {
    fn wake(self: Arc<Self>) {
        self.0.wake_by_ref();
    }
}

impl<F: FnMut(&mut Context<'_>) + 'static> Poller<F> {
    /// The waker that was handed out before if anybody still holds it, or else a new one.
    fn waker(self: &Rc<Self>) -> Waker {
        let held = self.relay.borrow().upgrade();
        Waker::from(held.unwrap_or_else(|| {
            let until = self.subscription.child();
            if let Some(spent) = self.registration.replace(Some(until.clone())) {
                spent.unsubscribe();
            }
            let relay = Arc::new(Relay(current().waker(self.clone(), &until)));
            self.relay.replace(Arc::downgrade(&relay));
            relay
        }))
    }
}

impl<F: FnMut(&mut Context<'_>) + 'static> Task for Poller<F> {
    fn execute(self: Rc<Self>) {
        if let Some(mut poll) = self.poll.take() {
            let waker = self.waker();
            self.subscription
                .protect(|| poll(&mut Context::from_waker(&waker)));
            self.poll.set(Some(poll));
        }
    }

    fn abandon(&self) {
        self.subscription.end_stream();
    }
}
