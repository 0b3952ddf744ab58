//! Our loops move timers in place and wake futures without a waker. A delegate turns all that off,
//! so the same random program must do the same with one and without.

#![cfg(not(target_family = "wasm"))]

use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::rc::Rc;
use std::task::{Poll, Waker};
use std::time::Duration;

use pretty_assertions::assert_eq;
use rx_scheduler::futures::from_future;
use rx_scheduler::host::{self, Delegate, Host};
use rx_scheduler::prelude::*;

struct Plain(Rc<dyn Host>);

impl Delegate for Plain {
    fn inner(&self) -> &dyn Host {
        &*self.0
    }
}

struct Program {
    random: RefCell<fastrand::Rng>,
    fuel: Cell<u32>,
    actions: RefCell<Vec<Action<u32>>>,
    input: Subject<u32>,
    streams: RefCell<Vec<Subscription>>,
    wakers: RefCell<Vec<Waker>>,
    trace: RefCell<Vec<String>>,
}

impl Program {
    fn below(&self, end: usize) -> usize {
        self.random.borrow_mut().usize(0..end)
    }

    /// Few and short, so that deadlines often tie.
    fn delay(&self) -> Duration {
        match self.below(20) {
            0 => Duration::MAX,
            n => Duration::from_millis([0, 1, 2, 2, 3, 5][n % 6]),
        }
    }

    fn pick<T: Clone>(&self, list: &RefCell<Vec<T>>) -> Option<T> {
        let list = list.borrow();
        list.iter().rev().nth(self.below(5)).cloned()
    }

    fn callback(self: &Rc<Self>, name: u32) -> impl Fn(u32) + Clone {
        let this = self.clone();
        move |value| {
            let line = format!("{name} got {value} at {:?}", Async.now());
            this.trace.borrow_mut().push(line);
            (0..this.below(4)).for_each(|_| this.act());
        }
    }

    fn act(self: &Rc<Self>) {
        let Some(name) = self.fuel.get().checked_sub(1) else {
            return;
        };
        self.fuel.set(name);
        let (callback, delay) = (self.callback(name), self.delay());
        match self.below(16) {
            0 | 1 => {
                let action = Async.schedule_with(delay, name, move |_, state| callback(state));
                self.actions.borrow_mut().push(action);
            }
            2..=6 => {
                (self.pick(&self.actions).iter()).for_each(|it| it.schedule_after(delay, name))
            }
            7..=9 => self.input.next(name),
            10 | 11 => {
                let ending = callback.clone();
                let stream = self.stream(delay).finalize(move || ending(0));
                let subscription = stream.subscribe(callback);
                self.streams.borrow_mut().push(subscription);
            }
            12 => (self.pick(&self.streams).iter()).for_each(Subscription::unsubscribe),
            13 => self.pick(&self.wakers).into_iter().for_each(Waker::wake),
            14 => drop(host::queue_microtask(move || callback(0))),
            _ => self
                .pick(&self.actions)
                .iter()
                .for_each(Action::unsubscribe),
        }
    }

    fn stream(self: &Rc<Self>, delay: Duration) -> BoxObservable<u32> {
        let (input, this) = (self.input.clone().take(6), self.clone());
        match self.below(5) {
            0 => input.delay(delay).boxed(),
            1 => input.delay(delay).on(Queue).boxed(),
            2 => input.observe_on(Asap).after(delay).boxed(),
            3 => (input.timeout(delay).first_within(self.delay()))
                .fall_back(of([0]))
                .boxed(),
            _ => (input.merge_map(move |n| from_future(this.clone().call(n))))
                .limit(2)
                .boxed(),
        }
    }

    async fn call(self: Rc<Self>, n: u32) -> u32 {
        poll_fn(|cx| {
            self.trace.borrow_mut().push(format!("polled {n}"));
            match self.below(4) {
                0 => cx.waker().wake_by_ref(),
                1 => self.wakers.borrow_mut().push(cx.waker().clone()),
                _ => return Poll::Ready(n),
            }
            Poll::Pending
        })
        .await
    }
}

fn trace(event_loop: EventLoop, seed: u64) -> Vec<String> {
    let program = Rc::new(Program {
        random: RefCell::new(fastrand::Rng::with_seed(seed)),
        fuel: Cell::new(400),
        actions: RefCell::default(),
        input: Subject::new(),
        streams: RefCell::default(),
        wakers: RefCell::default(),
        trace: RefCell::default(),
    });
    while program.fuel.get() > 0 {
        event_loop.enter(|| (0..4).for_each(|_| program.act()));
        event_loop.run_for(Duration::from_millis(program.below(3) as u64));
    }
    program.wakers.take();
    event_loop.run_for(Duration::from_secs(1));
    program.trace.take()
}

#[test]
fn the_shortcuts_change_nothing_that_a_program_can_see() {
    let mut lines = 0;
    for seed in 0..2000 {
        let expected = trace(EventLoop::virtual_time().delegate(Plain), seed);
        assert_eq!(trace(EventLoop::virtual_time(), seed), expected, "{seed}");
        lines += expected.len();
    }
    assert!(lines > 200_000, "only {lines} things happened");
}
