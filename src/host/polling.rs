//! A poll function as a task on the current host. Futures, streams and channels all run as one.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::atomic::{Ordering::Acquire, fence};
use std::sync::{Arc, Weak};
use std::task::{Context, Waker};

use super::relay::Relay;
use super::{Host, Local, MicrotaskId, Task, current, local, shortcut};
use crate::line::Ticket;
use crate::subscription::{Container, Release};

/// When the first poll comes.
#[derive(Clone, Copy)]
pub(crate) enum FirstPoll {
    /// In a microtask, as a promise's first callback does.
    #[cfg(feature = "futures")]
    Microtask,
    /// Like a wake-up, so that one source after another cannot shut the timers out.
    WakeUp,
}

/// Calls `poll` soon, and again after each wake-up, until `part` ends and drops it.
/// `poll` also gets its own task, by which it can be called with no wake-up.
#[inline]
pub(crate) fn poll_on_host(
    part: Rc<Container>,
    first: FirstPoll,
    poll: impl FnMut(&mut Context<'_>, &Rc<dyn Task>) + 'static,
) {
    let home = Pollers::here();
    // Unlike `Rc::new`, this allocates first, so the poller is built in place and not copied.
    let poller = Rc::new_cyclic(|_| Poller {
        poll: RefCell::new(poll),
        part,
        home,
        turn: Cell::new(Turn::None),
        was_reentered: Cell::new(false),
        connection: RefCell::new(None),
    });
    let id = poller.home.host.queue_microtask(poller.clone());
    poller.turn.set(Turn::Microtask(id, first));
    (poller.part).release_at_end(Rc::<Poller<_>>::downgrade(&poller), Ticket(0));
}

/// What the pollers of one host share.
struct Pollers {
    host: Rc<dyn Host>,
    /// It goes from poll to poll, until a future keeps it.
    spare: Cell<Option<(Arc<Relay>, Waker)>>,
}

impl Pollers {
    #[inline]
    fn here() -> Rc<Self> {
        thread_local!(static POLLERS: Local<Pollers> = const { Local::new() });
        local(&POLLERS, || {
            let (host, spare) = (current(), Cell::new(None));
            Rc::new(Self { host, spare })
        })
    }

    #[inline(always)]
    fn lend(&self) -> (Arc<Relay>, Waker) {
        self.spare.take().unwrap_or_else(|| {
            let relay = Arc::<Relay>::default();
            (relay.clone(), relay.into())
        })
    }
}

struct Poller<F> {
    poll: RefCell<F>,
    part: Rc<Container>,
    home: Rc<Pollers>,
    turn: Cell<Turn>,
    was_reentered: Cell<bool>,
    connection: RefCell<Option<Connection>>,
}

/// The relay is weak, so that a future that keeps no waker, and so can never finish, keeps no loop
/// alive. The part is the `until` of the host's waker, unless that is the first.
type Connection = (Weak<Relay>, Option<Rc<Container>>);

/// The run that it has asked for, by other means than the host's waker.
#[derive(Clone, Copy)]
enum Turn {
    None,
    Microtask(MicrotaskId, FirstPoll),
    WakeUp(Ticket),
}

impl<F: FnMut(&mut Context<'_>, &Rc<dyn Task>) + 'static> Poller<F> {
    #[inline]
    fn poll(self: &Rc<Self>, waker: &Waker) {
        let (mut poll, task): (_, Rc<dyn Task>) = (self.poll.borrow_mut(), self.clone());
        (self.part).protect(|| poll(&mut Context::from_waker(waker), &task));
        if self.was_reentered.take() {
            waker.wake_by_ref();
        }
    }

    fn wake(self: &Rc<Self>) {
        if !self.wake_here() {
            let (relay, waker) = self.home.lend();
            self.connect(&relay);
            waker.wake();
        }
    }

    // ANCHOR: lend
    /// Polls with a borrowed waker, and troubles the host for one only if the future keeps it.
    #[inline(always)]
    fn poll_unconnected(self: &Rc<Self>) {
        let (relay, waker) = self.home.lend();
        self.poll(&waker);
        let is_kept = Arc::strong_count(&relay) > 2;
        // Whoever has dropped the waker may have used it first.
        fence(Acquire);
        if !is_kept && (self.part.is_closed() || relay.was_woken() && self.wake_here()) {
            relay.reset();
            self.home.spare.set(Some((relay, waker)));
        } else if !self.part.is_closed() {
            self.connect(&relay);
        }
    }
    // ANCHOR_END: lend

    /// Joins the line of wake-ups from the loop's own thread, if the host is one of our loops.
    #[inline(always)]
    fn wake_here(self: &Rc<Self>) -> bool {
        let Some(agenda) = shortcut(&*self.home.host) else {
            return false;
        };
        self.turn.set(Turn::WakeUp(agenda.wake(self.clone())));
        true
    }

    fn connect(self: &Rc<Self>, relay: &Arc<Relay>) {
        // Where nobody holds the last waker any more, its registration must not pile up.
        let last = self.connection.take();
        let until = last.as_ref().map(|_| self.part.child());
        let handle = until.as_ref().unwrap_or(&self.part).handle();
        relay.connect(current().waker(self.clone(), &handle));
        self.connection
            .replace(Some((Arc::downgrade(relay), until)));
        if let Some((_, Some(spent))) = last {
            spent.unsubscribe();
        }
    }

    #[inline]
    fn connected(&self) -> Option<Arc<Relay>> {
        self.connection.borrow().as_ref()?.0.upgrade()
    }

    #[inline]
    fn cancel_wake(&self, ticket: Ticket) {
        (self.home.host.agenda().iter()).for_each(|it| it.cancel_wake(ticket));
    }
}

impl<F: FnMut(&mut Context<'_>, &Rc<dyn Task>) + 'static> Task for Poller<F> {
    fn execute(self: Rc<Self>) {
        if self.poll.try_borrow_mut().is_err() {
            return self.was_reentered.set(true);
        }
        // This run may have come by another way, and then the wake-up that it asked for holds it.
        match self.turn.replace(Turn::None) {
            Turn::Microtask(_, FirstPoll::WakeUp) => return self.wake(),
            Turn::WakeUp(ticket) if Rc::strong_count(&self) > 1 => self.cancel_wake(ticket),
            _ => {}
        }
        match self.connected() {
            Some(relay) => self.poll(&relay.into()),
            None => self.poll_unconnected(),
        }
    }

    fn abandon(&self) {
        self.part.end_stream();
    }
}

impl<F: FnMut(&mut Context<'_>, &Rc<dyn Task>) + 'static> Release for Poller<F> {
    fn release(&self, _: Ticket) {
        match self.turn.replace(Turn::None) {
            Turn::None => {}
            Turn::Microtask(id, _) => self.home.host.cancel_microtask(id),
            Turn::WakeUp(ticket) => self.cancel_wake(ticket),
        }
    }
}
