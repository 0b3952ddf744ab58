//! Seeded random programs, checked against what must hold for every program.
//!
//! They schedule, reschedule and cancel from actions, stream handlers and destructors, panic, run
//! nested loops, and drop loops with work pending.

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;
use std::time::Duration;

use rx_scheduler::host::{self, Host};
use rx_scheduler::prelude::*;

use crate::support::*;

struct World {
    random: RefCell<fastrand::Rng>,
    fuel: Cell<u32>,
    actions: RefCell<Vec<Rc<Model>>>,
    streams: RefCell<Vec<Subscription>>,
    subject: RefCell<Subject<Rc<Token>>>,
    live_tokens: Cell<i64>,
    runs: Cell<u64>,
    /// A failed assertion inside a callback would be caught like any other panic.
    faults: RefCell<Vec<&'static str>>,
}

/// What we expect of one action.
struct Model {
    action: RefCell<Option<Action<(u32, Token)>>>,
    /// The ticket of the pending run, and when it is due if it has a delay.
    pending: Cell<Option<(u32, Option<Duration>)>>,
    cancelled: Cell<bool>,
    host: Rc<dyn Host>,
    last_run: Cell<Duration>,
    of_loop: Rc<()>,
}

/// Counts itself, and sometimes takes a step when it is dropped.
struct Token(Rc<World>);

impl Drop for Token {
    fn drop(&mut self) {
        self.0.live_tokens.set(self.0.live_tokens.get() - 1);
        if self.0.below(6) == 0 {
            attempt(|| self.0.step());
        }
    }
}

/// Stands for the current loop. In a handler that is its stream's, and not the innermost.
fn this_loop() -> Rc<()> {
    thread_local!(static LOOP: host::Local<()> = const { host::Local::new() });
    host::local(&LOOP, Rc::default)
}

fn attempt(work: impl FnOnce()) -> bool {
    catch_unwind(AssertUnwindSafe(work)).is_ok()
}

impl World {
    fn below(&self, end: usize) -> usize {
        self.random.borrow_mut().usize(0..end)
    }

    fn pick<T: Clone>(&self, from: &RefCell<Vec<T>>) -> Option<T> {
        let from = from.borrow();
        from.get(self.below(from.len() + 1)).cloned()
    }

    fn delay(&self) -> Duration {
        ms([0, 0, 0, 5, 5, 16][self.below(6)])
    }

    fn token(self: &Rc<Self>) -> Token {
        self.live_tokens.set(self.live_tokens.get() + 1);
        Token(self.clone())
    }

    fn check(&self, holds: bool, fault: &'static str) {
        if !holds {
            self.faults.borrow_mut().push(fault);
        }
    }

    fn steps(self: &Rc<Self>) {
        (0..self.below(5)).for_each(|_| self.step());
    }

    fn step(self: &Rc<Self>) {
        let Some(fuel) = self.fuel.get().checked_sub(1) else {
            return;
        };
        self.fuel.set(fuel);
        match (self.below(40), self.pick(&self.actions)) {
            (0, _) => fail("a planned failure"),
            (1, _) => self.run_a_loop(),
            (2 | 3, _) => self.subscribe(),
            (4..=7, _) => {
                let subject = self.subject.borrow().clone();
                subject.next(Rc::new(self.token()));
            }
            (8, _) => self
                .pick(&self.streams)
                .iter()
                .for_each(Subscription::unsubscribe),
            (9..=13, Some(model)) => {
                model.cancelled.set(true);
                model.action().unsubscribe();
            }
            (14..=25, Some(model)) => self.schedule(&model),
            _ => self.schedule(&self.new_action()),
        }
    }

    fn new_action(self: &Rc<Self>) -> Rc<Model> {
        let model = Rc::new(Model {
            action: RefCell::default(),
            pending: Cell::default(),
            cancelled: Cell::default(),
            host: host::current(),
            last_run: Cell::default(),
            of_loop: this_loop(),
        });
        let (token, this) = (self.token(), model.clone());
        let work =
            move |_: &Action<_>, (ticket, _state): (u32, Token)| token.world().run(&this, ticket);
        model
            .action
            .replace(Some(all_schedulers()[self.below(4)].action(work)));
        self.actions.borrow_mut().push(model.clone());
        model
    }

    fn schedule(self: &Rc<Self>, model: &Model) {
        let (ticket, delay) = (self.fuel.get(), self.delay());
        let due = (!delay.is_zero()).then(|| model.host.now() + delay);
        model.pending.set(Some((ticket, due)));
        model.action().schedule_after(delay, (ticket, self.token()));
    }

    fn run(self: &Rc<Self>, model: &Model, ticket: u32) {
        let (now, pending) = (model.host.now(), model.pending.take());
        self.runs.set(self.runs.get() + 1);
        self.check(
            pending.is_some_and(|pending| pending.0 == ticket),
            "ran twice, or with a withdrawn state",
        );
        self.check(
            pending
                .and_then(|pending| pending.1)
                .is_none_or(|due| due == now),
            "ran at the wrong time",
        );
        self.check(!model.cancelled.get(), "ran after its cancellation");
        self.check(now >= model.last_run.replace(now), "time went back");
        let again = self.below(3) == 0 && self.fuel.get() > 0;
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            if again {
                self.fuel.set(self.fuel.get() - 1);
                self.schedule(model);
            }
            self.steps();
        }));
        if let Err(panic) = outcome {
            model.cancelled.set(true);
            resume_unwind(panic);
        }
    }

    fn subscribe(self: &Rc<Self>) {
        let mut stream = self.subject.borrow().clone().boxed();
        for _ in 0..self.below(3) {
            let (scheduler, delay) = (all_schedulers()[self.below(4)].clone(), self.delay());
            stream = match self.below(4) {
                0 => stream.observe_on(scheduler).after(delay).boxed(),
                1 => stream.subscribe_on(scheduler).after(delay).boxed(),
                2 => stream.delay(delay).on(scheduler).boxed(),
                _ => stream.take(2).boxed(),
            };
        }
        let (token, own) = (self.token(), Subscription::new());
        let cancelled = own.clone();
        let subscription = stream.subscribe(move |_value| {
            token
                .world()
                .check(!cancelled.is_closed(), "delivered after unsubscribing");
            token.world().steps();
        });
        subscription.add(own);
        self.streams.borrow_mut().push(subscription);
    }

    /// Runs a new loop, inside whatever is running now, and sometimes drops it half-way.
    fn run_a_loop(self: &Rc<Self>) {
        let event_loop = EventLoop::virtual_time();
        let this_loop = event_loop.enter(this_loop);
        for _ in 0..3 {
            attempt(|| event_loop.enter(|| self.steps()));
        }
        if self.below(3) == 0 {
            attempt(|| event_loop.run_for(ms(5)));
        } else {
            while !attempt(|| event_loop.run_until_idle()) {}
            self.check_nothing_is_lost(&this_loop);
        }
        attempt(|| drop(event_loop));
    }

    fn check_nothing_is_lost(&self, of_loop: &Rc<()>) {
        for model in self
            .actions
            .borrow()
            .iter()
            .filter(|model| Rc::ptr_eq(&model.of_loop, of_loop))
        {
            self.check(
                model.action().is_closed() == model.cancelled.get(),
                "closed for no reason, or left open",
            );
            self.check(
                model.cancelled.get() || model.pending.get().is_none(),
                "a run was lost",
            );
        }
    }
}

impl Token {
    fn world(&self) -> &Rc<World> {
        &self.0
    }
}

impl Model {
    fn action(&self) -> Action<(u32, Token)> {
        self.action.borrow().clone().unwrap()
    }
}

/// Returns how many times an action ran.
fn run_program(seed: u64) -> u64 {
    let world = Rc::new(World {
        random: RefCell::new(fastrand::Rng::with_seed(seed)),
        fuel: Cell::new(150),
        actions: RefCell::default(),
        streams: RefCell::default(),
        subject: RefCell::default(),
        live_tokens: Cell::new(0),
        runs: Cell::new(0),
        faults: RefCell::default(),
    });
    world.run_a_loop();
    world.fuel.set(0);
    // Only handles are dropped here. Nothing is cancelled to help the library free it.
    world
        .actions
        .take()
        .iter()
        .for_each(|model| drop(model.action.take()));
    drop((world.streams.take(), world.subject.take()));
    world.check(
        world.live_tokens.get() == 0,
        "a closure or a value was never dropped",
    );
    assert_eq!(*world.faults.borrow(), [""; 0], "seed {seed}");
    world.runs.get()
}

#[test]
fn random_programs_keep_every_promise() {
    let programs = std::env::var("RX_PROGRAMS").map_or(5_000, |count| count.parse().unwrap());
    let runs: u64 = (0..programs).map(run_program).sum();
    assert!(
        runs > 10 * programs,
        "the programs are too tame: {runs} runs"
    );
}
