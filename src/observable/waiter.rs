//! A source that waits at a gate, and the same tools for sources and consumers of a user's own.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use crate::host::{AwaitingReader, Errands, Tie};
use crate::line::Ticket;
use crate::stack::with_room;
use crate::subscription::{Behind, Container, Gate, Kind, Release, Resume, Spot, Stall};
use crate::{Subscription, SubscriptionGuard};

/// A source makes one when it first has to wait, and uses it each time.
pub(crate) struct Waiter {
    part: Rc<Container>,
    home: Tie,
    errands: Option<Rc<Errands>>,
    spot: RefCell<Option<Spot>>,
    stall: Cell<Option<Stall>>,
}

impl Waiter {
    pub(crate) fn new(part: &Rc<Container>) -> Rc<Self> {
        let waiter = Rc::new(Self {
            part: part.clone(),
            home: Tie::here(part.clone()),
            errands: Errands::of_running_loop(),
            spot: RefCell::default(),
            stall: Cell::default(),
        });
        part.release_at_end(Rc::<Self>::downgrade(&waiter), Ticket(0));
        waiter
    }

    /// Runs `resume` on the source's own host when `gate` opens. Unsubscribing drops it.
    pub(crate) fn wait(
        self: &Rc<Self>,
        gate: &Rc<Container>,
        kind: Kind,
        resume: impl FnOnce() + 'static,
    ) {
        let mut resume = Some(resume);
        self.wait_each_time(gate, kind, move || {
            resume.take()?();
            None
        });
    }

    /// The same for a source that returns the next gate that it comes to. Under overload that
    /// happens after every value, and this way it allocates nothing.
    pub(crate) fn wait_each_time(
        self: &Rc<Self>,
        gate: &Rc<Container>,
        kind: Kind,
        go_on: impl FnMut() -> Option<Rc<Container>> + 'static,
    ) {
        let (waiter, reader) = (self.clone(), None);
        let turn = Turn {
            waiter,
            kind,
            reader,
            go_on,
        };
        Box::new(turn).line_up(self, gate);
    }

    /// Where it waits, if others wait behind it and a gate further up would stop them all.
    fn blocked_line(&self) -> Option<(Spot, Rc<Container>)> {
        let spot = self.spot.borrow().clone()?;
        let gate = spot.gate().filter(|gate| gate.has_line())?;
        (gate.closed_gate(Kind::Stream)).map(|_above| (spot, gate))
    }

    pub(crate) fn is_waiting(&self) -> bool {
        self.spot.borrow().is_some()
    }

    #[inline(always)]
    fn stop_waiting(&self) -> Option<Spot> {
        let spot = self.spot.take();
        self.stall.take().into_iter().for_each(Stall::end);
        spot
    }
}

impl Release for Waiter {
    fn release(&self, _: Ticket) {
        self.stop_waiting().into_iter().for_each(Spot::leave);
    }
}

/// A source in the line at a gate.
struct Turn<F> {
    waiter: Rc<Waiter>,
    kind: Kind,
    reader: Option<AwaitingReader>,
    go_on: F,
}

impl<F: FnMut() -> Option<Rc<Container>> + 'static> Turn<F> {
    #[inline(always)]
    fn line_up(mut self: Box<Self>, waiter: &Waiter, gate: &Rc<Container>) {
        if gate.is_behind(|behind| behind == Behind::Unread) {
            self.reader = waiter.errands.as_ref().map(Errands::await_reader);
        }
        let spot = gate.line_up(self.kind, self);
        *waiter.spot.borrow_mut() = Some(spot);
        // Mostly the gate is on the source's own part, and nobody is there to be told.
        if !Rc::ptr_eq(gate, &waiter.part) || gate.is_watched() {
            let stall = Stall::begin(&waiter.part, Some(gate));
            waiter.stall.set(Some(stall));
        }
        if waiter.part.is_closed() {
            waiter.release(Ticket(0));
        }
    }
}

impl<F: FnMut() -> Option<Rc<Container>> + 'static> Resume for Turn<F> {
    fn resume(mut self: Box<Self>) {
        let waiter = self.waiter.clone();
        let blocked = (self.kind == Kind::Stream).then(|| waiter.blocked_line());
        if let Some((spot, gate)) = blocked.flatten() {
            spot.take(self);
            return waiter.home.enter(|| hold_line(gate));
        }
        self.reader = None;
        let go_on = || {
            waiter.stop_waiting();
            if let Some(gate) = (self.go_on)() {
                self.line_up(&waiter, &gate);
            }
        };
        (waiter.home).enter(|| waiter.part.protect(|| with_room(go_on)));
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
