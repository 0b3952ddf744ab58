//! A source that waits at a gate, and the same tools for sources and consumers of a user's own.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use crate::host::{AwaitingReader, Errands, Tie};
use crate::stack::with_room;
use crate::subscription::{Behind, Container, Gate, Kind, Spot, Stall};
use crate::{Subscription, SubscriptionGuard};

/// A source makes one when it first has to wait, and uses it each time.
pub(crate) struct Waiter {
    part: Rc<Container>,
    home: Tie,
    errands: Option<Rc<Errands>>,
    waiting: RefCell<Option<(Spot, Stall)>>,
}

impl Waiter {
    pub(crate) fn new(part: &Rc<Container>) -> Rc<Self> {
        let waiter = Rc::new(Self {
            part: part.clone(),
            home: Tie::here(part.clone()),
            errands: Errands::of_running_loop(),
            waiting: RefCell::default(),
        });
        let weak = Rc::downgrade(&waiter);
        part.handle().add_teardown(move || Self::give_up(&weak));
        waiter
    }

    /// Runs `resume` on the source's own host when `gate` opens. Unsubscribing drops it.
    pub(crate) fn wait(
        self: &Rc<Self>,
        gate: &Rc<Container>,
        kind: Kind,
        resume: impl FnOnce() + 'static,
    ) {
        let is_unread = gate.is_behind(|behind| behind == Behind::Unread);
        let reader = (self.errands.as_ref().filter(|_| is_unread)).map(Errands::await_reader);
        let spot = gate.line_up(kind, self.turn(kind, reader, resume));
        let stall = Stall::begin(&self.part, Some(gate));
        self.waiting.replace(Some((spot, stall)));
        if self.part.is_closed() {
            Self::give_up(&Rc::downgrade(self));
        }
    }

    fn turn(
        self: &Rc<Self>,
        kind: Kind,
        reader: Option<AwaitingReader>,
        resume: impl FnOnce() + 'static,
    ) -> Box<dyn FnOnce()> {
        let this = self.clone();
        Box::new(move || {
            let blocked = (kind == Kind::Stream).then(|| this.blocked_line());
            if let Some((spot, gate)) = blocked.flatten() {
                spot.take(this.turn(kind, reader, resume));
                return this.home.enter(|| hold_line(gate));
            }
            drop(reader);
            this.home.enter(|| {
                this.part.protect(|| {
                    this.waiting.take().into_iter().for_each(|it| it.1.end());
                    with_room(resume);
                });
            });
        })
    }

    /// Where it waits, if others wait behind it and a gate further up would stop them all.
    fn blocked_line(&self) -> Option<(Spot, Rc<Container>)> {
        let waiting = self.waiting.borrow();
        let (spot, _) = waiting.as_ref()?;
        let gate = spot.gate().filter(|gate| gate.has_line())?;
        (gate.closed_gate(Kind::Stream)).map(|_above| (spot.clone(), gate))
    }

    pub(crate) fn is_waiting(&self) -> bool {
        self.waiting.borrow().is_some()
    }

    fn give_up(this: &Weak<Self>) {
        if let Some((spot, stall)) = this.upgrade().and_then(|it| it.waiting.take()) {
            stall.end();
            spot.leave();
        }
    }
}

/// Back-pressure, for sources and consumers of your own. It passes through an operator unaided.
impl Subscription {
    /// Pauses the sources of this stream, or this part of one, until the guard is dropped.
    ///
    /// Streams, channels and workers send nothing more. An iterator may still send its first 128
    /// values, and a source that cannot wait, such as a subject or a timer, goes on as before.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::prelude::*;
    ///
    /// let (event_loop, latest) = (EventLoop::virtual_time(), BehaviorSubject::new(0));
    /// let numbers = from_iter(1..=1000).subscribe_on(Asap);
    /// let pause = event_loop.run(|| numbers.subscribe_with(latest.clone()).pause());
    /// assert_eq!(latest.value(), 0);
    /// drop(pause);
    /// assert_eq!(latest.value(), 1000);
    /// ```
    pub fn pause(&self) -> SubscriptionGuard {
        let (gate, pause) = (Gate::new(Container::of(self)), Self::new());
        gate.close(Behind::Paused);
        pause.add_teardown(move || gate.open());
        pause.guard()
    }

    /// Whether a consumer of this part of a stream is behind. A source that can wait should ask
    /// before each value, and go on from [`when_resumed`](Self::when_resumed).
    pub fn is_paused(&self) -> bool {
        Container::of(self).closed_gate(Kind::Iterator).is_some()
    }

    /// Runs `resume` once there is room, which may be now. Unsubscribing drops it.
    ///
    /// Until then, a `timeout` or a `debounce_time` behind the source does not count its silence.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{prelude::*, testing::marbles};
    ///
    /// fn count_from(mut n: u32, out: Subscriber<u32>) {
    ///     while !out.is_closed() && !out.subscription().is_paused() {
    ///         out.next(n);
    ///         n += 1;
    ///     }
    ///     out.subscription().clone().when_resumed(move || count_from(n, out));
    /// }
    ///
    /// marbles(|m| {
    ///     let wait = m.time("--|");
    ///     let slow = create(|out| count_from(1, out)).concat_map(move |n| of([n]).delay(wait));
    ///     m.expect(slow.take(3)).to_be("--1-2-(3|)");
    /// });
    /// ```
    pub fn when_resumed(&self, resume: impl FnOnce() + 'static) {
        when_open(self, Kind::Iterator, resume);
    }
}

/// Has one wait further up for the whole line at `part`, which would otherwise move at every value.
fn hold_line(part: Rc<Container>) {
    let (gate, part) = (Gate::new(part.clone()), part.handle());
    // Only gates above the part count, so it looks from the next one up.
    if let Some(above) = gate.part().parent() {
        let waiting = above.handle().child();
        part.adopt(waiting.clone());
        gate.close_with(Behind::Busy, 0);
        when_open(&waiting.clone(), Kind::Stream, move || {
            waiting.unsubscribe();
            gate.open();
        });
    }
}

fn when_open(subscription: &Subscription, kind: Kind, resume: impl FnOnce() + 'static) {
    let part = subscription.child();
    wait_for_all(Waiter::new(&Container::of(&part)), kind, move || {
        part.unsubscribe();
        resume();
    });
}

/// One gate may open while another, further up, is closed.
fn wait_for_all(waiter: Rc<Waiter>, kind: Kind, resume: impl FnOnce() + 'static) {
    match waiter.part.closed_gate(kind) {
        _ if waiter.part.is_closed() => {}
        Some(gate) => (waiter.clone()).wait(&gate, Kind::Stream, move || {
            wait_for_all(waiter, kind, resume)
        }),
        None => resume(),
    }
}
