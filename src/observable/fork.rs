//! Back-pressure where one source has several subscribers, as in `share` and `window_time`.
//!
//! The slowest sets the pace, unless it may be waiting for a value that another is to get. Pausing
//! for that one would be a deadlock, so its values queue while any other has room.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use crate::first_panic::FirstPanic;
use crate::host::{self, queue_microtask};
use crate::line::Line;
use crate::stack::with_room;
use crate::subscription::{is_any_gate_closed, Behind, Container, Gate, Kind, Node, Spot, Stall};
use crate::Subscription;

thread_local! {
    /// Counts the subscriptions on this thread to sources that are pushed into.
    static LISTENERS: Cell<u64> = const { Cell::new(0) };
    /// The forks that have paused although one of their branches has room.
    static IN_DOUBT: RefCell<Line<Weak<Fork>>> = const { RefCell::new(Line::new()) };
}

/// Notes that `part` has a source that is pushed into, for all we know by a shared stream.
#[inline]
pub(crate) fn note_listener(part: &Rc<Container>) {
    LISTENERS.set(LISTENERS.get() + 1);
    if part.start_listening() {
        review_those_in_doubt();
    }
}

/// Runs `work` for `part`. If that subscribes to a subject, as `first_value` may, `part` listens.
#[inline(always)]
pub(crate) fn noting_listeners<R>(part: &Rc<Container>, work: impl FnOnce() -> R) -> R {
    let before = LISTENERS.get();
    let result = work();
    if LISTENERS.get() != before {
        note_listener(part);
    }
    result
}

#[cold]
fn review_those_in_doubt() {
    let all = |forks: &RefCell<Line<_>>| {
        Vec::from_iter(std::iter::from_fn(|| forks.borrow_mut().pop_front()))
    };
    let forks = IN_DOUBT.try_with(all).unwrap_or_default();
    (forks.iter().filter_map(Weak::upgrade)).for_each(|fork| fork.review_soon());
}

pub(crate) struct Fork {
    /// On the part that the source was given.
    gate: Gate,
    branches: RefCell<Line<Rc<Branch>>>,
    review_is_due: Cell<bool>,
    doubt: Cell<Option<crate::line::Ticket>>,
}

/// One subscriber.
struct Branch {
    part: Weak<Container>,
    /// Where the fork waits for this branch to catch up.
    spot: Cell<Option<Spot>>,
    /// Passes on the news that the source is paused.
    stall: Cell<Stall>,
}

impl Fork {
    /// From now on only the branches can pause the sources below `feed`.
    pub(crate) fn new(feed: &Subscription) -> Rc<Self> {
        let fork = Rc::new(Self {
            gate: Gate::new(Container::of(feed)),
            branches: RefCell::default(),
            review_is_due: Cell::new(false),
            doubt: Cell::new(None),
        });
        let (feed, weak) = (fork.gate.part(), Rc::downgrade(&fork));
        feed.ignore_gates_above();
        feed.watch(move |_| weak.upgrade().iter().for_each(|it| it.pass_on_stall()));
        fork
    }

    pub(crate) fn add(self: &Rc<Self>, subscriber: &Subscription) {
        let branch = Rc::new(Branch {
            part: Rc::downgrade(&Container::of(subscriber)),
            spot: Cell::new(None),
            stall: Cell::default(),
        });
        branch.set_stalled(self.gate.part().is_stalled());
        let (ticket, fork) = (self.branches.borrow_mut().push_back(branch), self.clone());
        self.review_soon();
        subscriber.add_teardown(move || {
            let branch = fork.branches.borrow_mut().remove(ticket);
            branch.iter().for_each(|it| it.leave());
            fork.review_soon();
        });
    }

    /// Called when every branch has had a value.
    #[inline]
    pub(crate) fn delivered(self: &Rc<Self>) {
        if is_any_gate_closed() {
            self.review();
        }
    }

    /// Many may come or go at once, and the source should not run in the middle of that.
    fn review_soon(self: &Rc<Self>) {
        if self.gate.behind().is_none() || self.gate.part().is_closed() {
            return;
        }
        if !self.gate.part().has_line() {
            return self.gate.open();
        }
        if !host::is_running() {
            return self.review();
        }
        if !self.review_is_due.replace(true) {
            let this = self.clone();
            queue_microtask(move || this.review());
        }
    }

    fn review(self: &Rc<Self>) {
        self.review_is_due.set(false);
        let (mut has_room, mut reasons) = (false, Vec::new());
        for branch in self.branches() {
            match branch.part.upgrade().map(|part| branch.follow(&part, self)) {
                Some(Some(behind)) if !reasons.contains(&behind) => reasons.push(behind),
                Some(None) => has_room = true,
                _ => {}
            }
        }
        reasons.retain(|behind| !(has_room && *behind == Behind::Listening));
        let by_weight = [Behind::Busy, Behind::Burst, Behind::Listening];
        let verdict = by_weight.into_iter().find(|it| reasons.contains(it));
        self.set_in_doubt(verdict == Some(Behind::Busy) && has_room);
        match verdict {
            Some(behind) => self.close(behind),
            None => with_room(|| self.gate.open()),
        }
    }

    fn close(&self, behind: Behind) {
        let was_busy = self.gate.behind() == Some(Behind::Busy);
        self.gate.close(behind);
        if self.gate.part().is_stalled() {
            self.pass_on_stall();
        }
        // This fork may itself be a branch of one of them.
        if was_busy && behind != Behind::Busy {
            review_those_in_doubt();
        }
    }

    fn set_in_doubt(self: &Rc<Self>, is_in_doubt: bool) {
        self.end_doubt();
        if is_in_doubt {
            let ticket = IN_DOUBT.try_with(|it| it.borrow_mut().push_back(Rc::downgrade(self)));
            self.doubt.set(ticket.ok());
        }
    }

    fn end_doubt(&self) {
        if let Some(ticket) = self.doubt.take() {
            let _ = IN_DOUBT.try_with(|forks| forks.borrow_mut().remove(ticket));
        }
    }

    fn pass_on_stall(&self) {
        let mut failure = FirstPanic::default();
        for branch in self.branches() {
            failure.catch(|| branch.set_stalled(self.gate.part().is_stalled()));
        }
        failure.resume();
    }

    /// A copy, since branches may come and go while we are at it.
    fn branches(&self) -> smallvec::SmallVec<[Rc<Branch>; 4]> {
        let mut copy = smallvec::SmallVec::new();
        (self.branches.borrow_mut()).for_each_mut(|branch| copy.push(branch.clone()));
        copy
    }
}

impl Drop for Fork {
    fn drop(&mut self) {
        self.end_doubt();
    }
}

impl Branch {
    /// Why this branch is behind, if it is. The fork is then reviewed when it has caught up.
    fn follow(&self, part: &Rc<Container>, fork: &Rc<Fork>) -> Option<Behind> {
        self.spot.take().into_iter().for_each(Spot::leave);
        let lasting = part.closed_gate(Kind::Stream);
        let gate = lasting
            .clone()
            .or_else(|| part.closed_gate(Kind::Iterator))?;
        let fork = Rc::downgrade(fork);
        let review = move || fork.upgrade().iter().for_each(Fork::review);
        (self.spot).set(Some(gate.line_up(Kind::Stream, Box::new(review))));
        Some(match lasting {
            None => Behind::Burst,
            Some(_) if part.path().any(|it| may_wait_for_others(&it)) => Behind::Listening,
            Some(_) => Behind::Busy,
        })
    }

    fn set_stalled(&self, is_stalled: bool) {
        let part = self
            .part
            .upgrade()
            .filter(|it| is_stalled && !it.is_closed());
        let stall = part.map(|it| Stall::begin(&it, it.closed_gate(Kind::Iterator).as_ref()));
        self.stall.replace(stall.unwrap_or_default()).end();
    }

    fn leave(&self) {
        self.spot.take().into_iter().for_each(Spot::leave);
        self.set_stalled(false);
    }
}

fn may_wait_for_others(part: &Container) -> bool {
    part.has_listening_inner()
        || part.is_behind(|behind| matches!(behind, Behind::Listening | Behind::Unread))
}
