//! A poll function as a task on the current host. Futures, streams and channels all run as one.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::{Arc, Weak};
use std::task::{Context, Wake, Waker};

use super::{current, Task};
use crate::line::Ticket;
use crate::subscription::{Container, Node};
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
        part: Container::of(subscription),
        stage: Cell::new(Stage::Microtask(first, None)),
        renewal: Cell::new(None),
    });
    let host = current();
    let id = host.queue_microtask(poller.clone());
    let withdrawal = poller.part.add_removable(move || host.cancel_microtask(id));
    poller.stage.set(Stage::Microtask(first, withdrawal));
}

struct Poller<F> {
    poll: RefCell<F>,
    part: Rc<Container>,
    stage: Cell<Stage>,
    /// The `until` of the host's waker inside the relay, unless that is the first.
    renewal: Cell<Option<Rc<Container>>>,
}

enum Stage {
    /// With the teardown that withdraws the microtask.
    Microtask(FirstPoll, Option<Ticket>),
    /// It has woken itself for its first poll.
    Waking(Arc<Relay>),
    /// Weak, so that a future that keeps no waker, and so can never finish, keeps no loop alive.
    Polled(Weak<Relay>),
}

/// A waker that can be held weakly.
struct Relay(Waker);

impl Wake for Relay {
    fn wake(self: Arc<Self>) {
        self.0.wake_by_ref();
    }
}

impl<F: FnMut(&mut Context<'_>, &Rc<dyn Task>) + 'static> Poller<F> {
    fn register(self: &Rc<Self>, until: Rc<Container>) -> Arc<Relay> {
        Arc::new(Relay(current().waker(self.clone(), &Subscription(until))))
    }

    /// For when nobody holds the last waker any more.
    fn renew(self: &Rc<Self>) -> Arc<Relay> {
        let until = Container::of(&Subscription(self.part.clone()).child());
        if let Some(spent) = self.renewal.replace(Some(until.clone())) {
            spent.unsubscribe();
        }
        self.register(until)
    }
}

impl<F: FnMut(&mut Context<'_>, &Rc<dyn Task>) + 'static> Task for Poller<F> {
    fn execute(self: Rc<Self>) {
        let relay = match self.stage.replace(Stage::Polled(Weak::new())) {
            Stage::Microtask(first, withdrawal) => {
                withdrawal
                    .into_iter()
                    .for_each(|it| self.part.remove_teardown(it));
                let relay = self.register(self.part.clone());
                if matches!(first, FirstPoll::WakeUp) {
                    relay.0.wake_by_ref();
                    return self.stage.set(Stage::Waking(relay));
                }
                relay
            }
            Stage::Waking(relay) => relay,
            Stage::Polled(relay) => relay.upgrade().unwrap_or_else(|| self.renew()),
        };
        self.stage.set(Stage::Polled(Arc::downgrade(&relay)));
        let (waker, task): (_, Rc<dyn Task>) = (Waker::from(relay), self.clone());
        match self.poll.try_borrow_mut() {
            Ok(mut poll) => (self.part).protect(|| poll(&mut Context::from_waker(&waker), &task)),
            Err(_running) => waker.wake(),
        }
    }

    fn abandon(&self) {
        self.part.end_stream();
    }
}
