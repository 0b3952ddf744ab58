//! Back-pressure where one source has several subscribers, as in `share` and `window_time`.
//!
//! One that is behind may be waiting for a value that another is to get, and to pause for it would
//! be a deadlock. So while any has room, the others may fall behind by a good deal.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use smallvec::SmallVec;

use super::listening::listeners;
use crate::first_panic::FirstPanic;
use crate::host::{self, queue_microtask};
use crate::line::Line;
use crate::stack::with_room;
use crate::subscription::{Behind, Container, Gate, Kind, Spot, Stall, is_any_gate_closed};
use crate::{Subscription, SubscriptionGuard};

/// How many values may queue for one subscriber while another has room.
const MOST_QUEUED: usize = 1024;

type Parts = SmallVec<Rc<Container>, 4>;

pub(crate) struct Fork {
    /// On the part that the source was given.
    gate: Gate,
    branches: RefCell<Line<Rc<Branch>>>,
    /// Where it waits for branches to catch up.
    spots: Cell<Vec<Spot>>,
    review_is_due: Cell<bool>,
    /// The source has gone on, and the branches have yet to hear of it.
    news_is_due: Cell<bool>,
}

/// One subscriber.
struct Branch {
    part: Weak<Container>,
    /// The consumers that have this subscriber in one of their places.
    serves: Vec<Weak<Container>>,
    /// Passes on the news that the source is paused.
    stall: Cell<Stall>,
}

impl Fork {
    /// From now on only the branches can pause the sources below `feed`.
    pub(crate) fn new(feed: &Subscription) -> Rc<Self> {
        let fork = Rc::new(Self {
            gate: Gate::new(Container::of(feed)),
            branches: RefCell::default(),
            spots: Cell::default(),
            review_is_due: Cell::new(false),
            news_is_due: Cell::new(false),
        });
        let (feed, weak) = (fork.gate.part(), Rc::downgrade(&fork));
        feed.ignore_gates_above();
        feed.watch(move |_| weak.upgrade().iter().for_each(Self::stall_changed));
        fork
    }

    /// For a stream of streams, with `outer` as its first branch. The source's part stays open for
    /// as long as `outer` does, or anybody else holds the lease.
    pub(crate) fn leased(
        outer: &Subscription,
    ) -> (Rc<Self>, Subscription, Weak<SubscriptionGuard>) {
        let feed = outer.child();
        outer.remove(&feed);
        let held = Rc::new(feed.clone().guard());
        let (fork, lease) = (Self::new(&feed), Rc::downgrade(&held));
        outer.add_teardown(move || drop(held));
        fork.add(outer);
        (fork, feed, lease)
    }

    pub(crate) fn add(self: &Rc<Self>, subscriber: &Subscription) {
        let branch = Rc::new(Branch::new(&Container::of(subscriber)));
        branch.set_stalled(self.gate.part().is_stalled() || self.news_is_due.get());
        let (ticket, fork) = (self.branches.borrow_mut().push_back(branch), self.clone());
        self.review_soon();
        subscriber.add_teardown(move || {
            let branch = fork.branches.borrow_mut().remove(ticket);
            branch.iter().for_each(|it| it.set_stalled(false));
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
            self.leave_spots();
        } else if !self.gate.part().has_line() || !host::is_running() {
            self.review_if_waited_for();
        } else if !self.review_is_due.replace(true) {
            self.soon(Self::review);
        }
    }

    fn soon(self: &Rc<Self>, work: fn(&Rc<Self>)) {
        let (this, feed) = (self.clone(), self.gate.part().handle());
        feed.adopt(queue_microtask(move || work(&this)));
    }

    /// With no source waiting, the next value will bring a review of its own.
    fn review_if_waited_for(self: &Rc<Self>) {
        match self.gate.part().has_line() {
            true => self.review(),
            false => self.open(),
        }
    }

    fn review(self: &Rc<Self>) {
        self.review_is_due.set(false);
        let (mut behind, mut served, mut bursting) = (Parts::new(), Vec::new(), None);
        let branches = self.branches();
        for (branch, part) in (branches.iter()).filter_map(|it| Some((it, it.part.upgrade()?))) {
            if part.closed_gate(Kind::Stream).is_some() {
                behind.push(part);
            } else {
                served.extend(branch.serves.iter().map(Weak::as_ptr));
                bursting = bursting.or_else(|| part.closed_gate(Kind::Iterator));
            }
        }
        served.sort_unstable();
        let is_served = |it: Rc<Container>| served.binary_search(&Rc::as_ptr(&it)).is_ok();
        let is_too_far_behind = |gate: &Rc<Container>| {
            gate.queued() >= MOST_QUEUED && !gate.parent().is_some_and(is_served)
        };
        if let Some(gate) = behind
            .iter()
            .flat_map(Container::path)
            .find(is_too_far_behind)
        {
            self.wait_at([gate], Behind::Paused);
        } else if !behind.is_empty() && behind.len() == branches.len() {
            let gates = behind.iter().filter_map(|it| it.closed_gate(Kind::Stream));
            self.wait_at(gates, Behind::Busy);
        } else if let Some(gate) = bursting {
            self.wait_at([gate], Behind::Burst);
        } else {
            self.open();
        }
    }

    /// Pauses the source until one of `gates` opens.
    fn wait_at(self: &Rc<Self>, gates: impl IntoIterator<Item = Rc<Container>>, why: Behind) {
        self.leave_spots();
        let wait = |gate: Rc<Container>| {
            self.gate.set_cause(&gate);
            let fork = Rc::downgrade(self);
            let review = move || fork.upgrade().iter().for_each(Self::review_if_waited_for);
            gate.line_up(Kind::Stream, Box::new(review))
        };
        self.spots.set(gates.into_iter().map(wait).collect());
        self.gate.close(why);
        if self.gate.part().is_stalled() {
            self.pass_on_stall();
        }
    }

    fn open(&self) {
        self.leave_spots();
        with_room(|| self.gate.open());
    }

    fn leave_spots(&self) {
        self.spots.take().into_iter().for_each(Spot::leave);
    }

    /// Whether a branch is an inner stream of the consumer at `gate`, which may be waiting for it.
    pub(crate) fn serves(&self, gate: &Container) -> bool {
        let consumer = gate
            .parent()
            .as_ref()
            .map(Rc::downgrade)
            .unwrap_or_default();
        let branches = self.branches();
        (branches.iter().flat_map(|it| &it.serves)).any(|it| it.ptr_eq(&consumer))
    }

    /// Under overload a source goes on for a value and pauses again. A crowd is not told each time.
    fn stall_changed(self: &Rc<Self>) {
        let is_crowd = self.branches.borrow().len() > 16 && host::is_running();
        if self.news_is_due.get() {
            return;
        } else if self.gate.part().is_stalled() || !is_crowd {
            return self.pass_on_stall();
        }
        self.news_is_due.set(true);
        self.soon(|this| {
            this.news_is_due.set(false);
            if !this.gate.part().is_stalled() {
                this.pass_on_stall();
            }
        });
    }

    fn pass_on_stall(&self) {
        let mut failure = FirstPanic::default();
        for branch in self.branches() {
            failure.catch(|| branch.set_stalled(self.gate.part().is_stalled()));
        }
        failure.resume();
    }

    /// A copy, since branches may come and go while we are at it.
    fn branches(&self) -> SmallVec<Rc<Branch>, 4> {
        let mut copy = SmallVec::new();
        (self.branches.borrow_mut()).for_each_mut(|branch| copy.push(branch.clone()));
        copy
    }
}

impl Branch {
    fn new(part: &Rc<Container>) -> Self {
        let inners = listeners(part).flat_map(|it| it.ancestors());
        let consumers = inners.filter_map(|it| it.parent().filter(|_| it.is_inner()));
        Self {
            part: Rc::downgrade(part),
            serves: consumers.map(|it| Rc::downgrade(&it)).collect(),
            stall: Cell::default(),
        }
    }

    fn set_stalled(&self, is_stalled: bool) {
        let part = self.part.upgrade();
        let part = part.filter(|it| is_stalled && !it.is_closed());
        let stall = part.map(|it| Stall::begin(&it, it.closed_gate(Kind::Iterator).as_ref()));
        self.stall.replace(stall.unwrap_or_default()).end();
    }
}
