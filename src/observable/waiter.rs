//! A source that waits at a gate, and the same tools for sources and consumers of a user's own.

use std::cell::Cell;
use std::rc::{Rc, Weak};

use crate::host::{Home, Tie};
use crate::stack::with_room;
use crate::subscription::{Behind, Container, Gate, Kind, Node, Spot, Stall};
use crate::{Subscription, SubscriptionGuard};

/// A source makes one when it first has to wait, and uses it each time.
pub(crate) struct Waiter {
    part: Rc<Container>,
    home: Tie,
    waiting: Cell<Option<(Spot, Stall)>>,
}

impl Waiter {
    pub(crate) fn new(part: &Rc<Container>) -> Rc<Self> {
        let waiter = Rc::new(Self {
            part: part.clone(),
            home: Tie::here(part.clone()),
            waiting: Cell::new(None),
        });
        let weak = Rc::downgrade(&waiter);
        Subscription(part.clone()).add_teardown(move || Self::give_up(&weak));
        waiter
    }

    /// Runs `resume` on the source's own host when `gate` opens. Unsubscribing drops it.
    pub(crate) fn wait(
        self: &Rc<Self>,
        gate: &Rc<Container>,
        kind: Kind,
        resume: impl FnOnce() + 'static,
    ) {
        let this = self.clone();
        let resume = move || {
            this.home.enter(|| {
                this.part.protect(|| {
                    this.waiting.take().into_iter().for_each(|it| it.1.end());
                    with_room(resume);
                });
            });
        };
        let spot = gate.line_up(kind, Box::new(resume));
        let stall = Stall::begin(&self.part, Some(gate));
        self.waiting.set(Some((spot, stall)));
        if self.part.is_closed() {
            Self::give_up(&Rc::downgrade(self));
        }
    }

    pub(crate) fn is_waiting(&self) -> bool {
        let waiting = self.waiting.take();
        let is_waiting = waiting.is_some();
        self.waiting.set(waiting);
        is_waiting
    }

    fn give_up(this: &Weak<Self>) {
        if let Some((spot, stall)) = this.upgrade().and_then(|it| it.waiting.take()) {
            stall.end();
            spot.leave();
        }
    }
}

/// Has `changed` told, on this host, when a source below `part` is paused and when it goes on.
pub(crate) fn watch_stalls(part: &Subscription, changed: impl Fn(bool) + 'static) -> Rc<Container> {
    let (part, home) = (Container::of(part), Home::here());
    part.watch(move |is_stalled| home.enter(|| changed(is_stalled)));
    part
}

/// Back-pressure, for sources and consumers of your own. It passes through an operator unaided.
impl Subscription {
    /// Pauses the sources of this stream, or this part of one, until the guard is dropped.
    ///
    /// Streams, channels and workers send nothing more. An iterator sends its first 128 values in
    /// any case, and a source that cannot wait, such as a subject or a timer, goes on as before.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::prelude::*;
    ///
    /// let (event_loop, latest) = (EventLoop::virtual_time(), BehaviorSubject::new(0));
    /// let numbers = from_iter(1..=1000).subscribe_on(Asap);
    /// let pause = event_loop.run(|| numbers.subscribe_with(latest.clone()).pause());
    /// assert_eq!(latest.value(), 128);
    /// drop(pause);
    /// assert_eq!(latest.value(), 1000);
    /// ```
    pub fn pause(&self) -> SubscriptionGuard {
        let (gate, pause) = (Gate::new(Container::of(self)), Self::new());
        gate.close(Behind::Busy);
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
        let part = self.child();
        let container = Container::of(&part);
        wait_for_all(Waiter::new(&container), move || {
            part.unsubscribe();
            resume();
        });
    }
}

/// One gate may open while another, further up, is closed.
fn wait_for_all(waiter: Rc<Waiter>, resume: impl FnOnce() + 'static) {
    match waiter.part.closed_gate(Kind::Iterator) {
        _ if waiter.part.is_closed() => {}
        Some(gate) => (waiter.clone()).wait(&gate, Kind::Stream, || wait_for_all(waiter, resume)),
        None => resume(),
    }
}
