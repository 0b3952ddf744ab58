//! Seeded random pipelines of every operator, whose closures, handlers, clones and destructors
//! push, end, subscribe, cancel, schedule and panic. They live on two loops, are pushed into from
//! either and from outside both, and one loop may be dropped half-way. `PIPELINE_SEEDS=100000` runs more of them.

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::time::Duration;

use rx_scheduler::host::{self, Host};
use rx_scheduler::observable::{Notification, observer};
use rx_scheduler::prelude::*;
use rx_scheduler::scheduler::AnyScheduler;

use crate::support::{all_schedulers, fail, ms};

type Stream = BoxObservable<Token, Token>;

/// Every value and error, and a part of every closure. The world's count is how many are alive.
struct Token(Rc<World>);

impl Token {
    fn meddle<R>(&self, result: R) -> R {
        self.0.meddle(6);
        result
    }
}

impl Clone for Token {
    fn clone(&self) -> Self {
        self.0.meddle(60);
        self.0.token()
    }
}

impl Drop for Token {
    fn drop(&mut self) {
        if let Err(panic) = catch_unwind(AssertUnwindSafe(|| self.0.meddle(60))) {
            self.0.a_destructor_panicked.set(true);
            std::panic::resume_unwind(panic);
        }
    }
}

impl PartialEq for Token {
    fn eq(&self, _: &Self) -> bool {
        self.meddle(self.0.pick(3) == 0)
    }
}

/// One subscriber, and what it is allowed to hear.
struct Listener {
    subscription: RefCell<Option<Subscription>>,
    is_over: Cell<bool>,
    is_running: Cell<bool>,
    home: Rc<dyn Host>,
    /// Whether its stream cannot go on without its home.
    needs_home: bool,
}

#[derive(Clone)]
struct Subjects(
    Subject<Token, Token>,
    ReplaySubject<Token, Token>,
    BehaviorSubject<Token, Token>,
);

#[derive(Default)]
struct World {
    random: RefCell<fastrand::Rng>,
    /// How many more hazards there may be, so that every program ends.
    fuel: Cell<u32>,
    subjects: RefCell<Option<Subjects>>,
    listeners: RefCell<Vec<Rc<Listener>>>,
    actions: Subscription,
    /// The hosts of the loops that have been dropped.
    gone: RefCell<Vec<Rc<dyn Host>>>,
    owed_clean_ups: Cell<i64>,
    /// Rust itself leaks a function's result if dropping one of its arguments or locals panics.
    a_destructor_panicked: Cell<bool>,
    heard: Cell<u64>,
    faults: RefCell<Vec<String>>,
}

impl World {
    fn token(self: &Rc<Self>) -> Token {
        Token(self.clone())
    }

    fn pick(&self, below: usize) -> usize {
        self.random.borrow_mut().usize(..below)
    }

    fn scheduler(&self) -> AnyScheduler {
        all_schedulers()[self.pick(4)].clone()
    }

    fn delay(&self) -> Duration {
        [ms(0), ms(0), ms(0), ms(4), ms(4), ms(16), Duration::MAX][self.pick(7)]
    }

    fn check(&self, holds: bool, fault: &str) {
        if !holds {
            self.faults.borrow_mut().push(fault.to_owned());
        }
    }

    /// Only the program's own panics may come out of the library.
    fn attempt<R>(&self, work: impl FnOnce() -> R) {
        if let Err(panic) = catch_unwind(AssertUnwindSafe(|| drop(work()))) {
            let text = panic.downcast_ref::<&str>();
            let is_ours = matches!(text, Some(&"hazard"));
            self.check(is_ours, "the library panicked");
        }
    }

    fn meddle(self: &Rc<Self>, one_in: usize) {
        if self.fuel.get() == 0 || self.pick(one_in) != 0 {
            return;
        }
        self.fuel.set(self.fuel.get() - 1);
        // Outside every loop, as in an input handler, there is nothing to do but push.
        if host::try_current().is_none() {
            return self.attempt(|| self.notify(Notification::Next(self.token())));
        }
        // A panic that leaves a destructor during another aborts any Rust program.
        match std::thread::panicking() {
            true => self.attempt(|| self.hazard()),
            false => self.hazard(),
        }
    }

    fn hazard(self: &Rc<Self>) {
        match self.pick(20) {
            0 if !std::thread::panicking() => fail("hazard"),
            1 => self.notify(Notification::Complete),
            2 => self.notify(Notification::Error(self.token())),
            3 | 4 => self.subscribe(),
            5 => {
                let listeners = self.listeners.borrow().clone();
                if let Some(listener) = listeners.get(self.pick(listeners.len() + 1)) {
                    listener.cancel();
                }
            }
            6..=8 => {
                let token = self.token();
                let work = move || token.0.meddle(1);
                let action = self.scheduler().schedule_after(self.delay(), work);
                self.actions.add(action);
            }
            _ => self.notify(Notification::Next(self.token())),
        }
    }

    fn has_gone(&self, host: &Rc<dyn Host>) -> bool {
        self.gone.borrow().iter().any(|it| Rc::ptr_eq(it, host))
    }

    fn drop_loop(&self, event_loop: EventLoop) {
        let host = event_loop.enter(host::current);
        self.gone.borrow_mut().push(host);
        self.attempt(|| drop(event_loop));
        for listener in self.listeners.borrow().iter() {
            let is_stranded = listener.needs_home && self.has_gone(&listener.home);
            self.check(
                !is_stranded || listener.is_closed(),
                "open without its loop",
            );
        }
    }

    fn subjects(&self) -> Subjects {
        self.subjects.borrow().clone().unwrap()
    }

    fn notify(&self, notification: Notification<Token, Token>) {
        fn send(mut to: impl Observer<Token, Token>, what: Notification<Token, Token>) {
            match what {
                Notification::Next(value) => to.on_next(value),
                Notification::Error(error) => to.on_error(error),
                Notification::Complete => to.on_complete(),
            }
        }
        match self.pick(4) {
            0 => send(self.subjects().1, notification),
            1 => send(self.subjects().2, notification),
            _ => send(self.subjects().0, notification),
        }
    }

    fn subscribe(self: &Rc<Self>) {
        let listener = Rc::new(Listener {
            home: host::current(),
            needs_home: self.pick(4) == 0,
            subscription: RefCell::default(),
            is_over: Cell::new(false),
            is_running: Cell::new(false),
        });
        let hears = |is_ending| {
            let (token, listener) = (self.token(), listener.clone());
            move || listener.hear(&token.0, is_ending)
        };
        let (next, error) = (hears(false), hears(true));
        let handlers = observer(move |_| next(), move |_| error(), hears(true));
        let (mut stream, known) = (self.pipeline(2), listener.clone());
        if listener.needs_home {
            stream = stream.delay(ms(1)).boxed();
        }
        self.listeners.borrow_mut().push(listener);
        let _ = Announced(stream, known).subscribe_with(handlers);
    }

    fn pipeline(self: &Rc<Self>, depth: u32) -> Stream {
        let source = self.source(depth);
        (0..self.pick(depth as usize + 3)).fold(source, |stream, _| self.operator(stream, depth))
    }

    fn source(self: &Rc<Self>, depth: u32) -> Stream {
        let (t, on, time) = (self.token(), self.scheduler(), self.delay());
        let some = || Vec::from_iter((0..self.pick(4)).map(|_| self.token()));
        let several = || Vec::from_iter((0..self.pick(3)).map(|_| self.pipeline(depth - 1)));
        match self.pick(if depth == 0 { 16 } else { 19 }) {
            0 => from_iter(some()).fallible().boxed(),
            1 => scheduled(some(), on).fallible().boxed(),
            2 => tokens(from_iter(0..).take(3), t),
            3 => tokens(timer(time).on(on), t),
            4 => tokens(interval(time).on(on).take(4), t),
            5 => tokens(animation_frames(), t),
            6 => empty().boxed(),
            7 => never().boxed(),
            8 => throw(t).boxed(),
            9 => create(move |out: Subscriber<Token, Token>| {
                out.next(t.clone());
                let later = out.clone();
                let action = on.schedule_after(time, move || later.error(t));
                out.subscription().add(action);
            })
            .boxed(),
            10 => self.subjects().1.boxed(),
            11 => self.subjects().2.boxed(),
            12..=15 => self.subjects().0.boxed(),
            16 => merge(several()).boxed(),
            17 => concat(several()).boxed(),
            _ => combine_latest(several()).concat_map(each).boxed(),
        }
    }

    fn joining(self: &Rc<Self>, s: Stream, depth: u32) -> Stream {
        let (t, on, time, count) = (self.token(), self.scheduler(), self.delay(), self.pick(3));
        let other = || self.pipeline(depth - 1);
        match self.pick(if depth == 0 { 9 } else { 16 }) {
            0 => s.filter_map(move |value| t.meddle(Some(value))).boxed(),
            1 => s
                .tap_all(|_| {}, |error| error.meddle(()), move || t.meddle(()))
                .boxed(),
            2 => s.pairwise().map(|pair| pair.0).boxed(),
            3 => s.buffer_count(count + 1).concat_map(each).boxed(),
            4 => s.buffer_count(2).every(count + 1).concat_map(each).boxed(),
            5 => s.reduce(t, |total, value| total.meddle(value)).boxed(),
            6 => {
                let groups = s.group_by(|it| it.meddle(it.0.pick(3))).expire_after(time);
                groups
                    .on(on)
                    .merge_map(move |group| t.meddle(group.take(count + 2)))
                    .boxed()
            }
            kind @ (7 | 8) => defer(move || {
                let shared = match (kind, count) {
                    (7, _) => s.boxed_once().share().boxed(),
                    (_, 0) => s.share_replay(2).reset_when_unused().boxed(),
                    _ => s.share_replay(count).window(time).boxed(),
                };
                shared
                    .clone()
                    .take(2)
                    .merge(shared.subscribe_on(on).after(time))
            })
            .boxed(),
            9 => s.zip(other()).map(|pair| pair.1).boxed(),
            10 => s.fork_join(other()).map(|pair| pair.1).boxed(),
            11 => s.race(other()).boxed(),
            12 => s.skip_until(other()).boxed(),
            13 => s.buffer(other()).concat_map(each).boxed(),
            kind => {
                let other = other();
                let inner = move |_| t.meddle(other.clone());
                match kind {
                    14 => s.exhaust_map(inner).boxed(),
                    _ => s
                        .expand(inner)
                        .limit([1, 2, usize::MAX][count])
                        .take(6)
                        .boxed(),
                }
            }
        }
    }

    fn operator(self: &Rc<Self>, s: Stream, depth: u32) -> Stream {
        let (t, on, time) = (self.token(), self.scheduler(), self.delay());
        // What repeats with no delay never lets time move.
        let (period, count, flag) = (time.max(ms(4)), self.pick(4), self.pick(2) == 0);
        let other = || self.pipeline(depth - 1);
        let inner = || {
            let (t, other) = (self.token(), other());
            move || t.meddle(other.clone())
        };
        if self.pick(4) == 0 {
            return self.joining(s, depth);
        }
        match self.pick(if depth == 0 { 27 } else { 41 }) {
            0 => s.map(move |value| t.meddle(value)).boxed(),
            1 => s.filter(move |_| t.meddle(t.0.pick(4) > 0)).boxed(),
            2 => s.tap(move |_| t.meddle(())).boxed(),
            3 => s.take(count).boxed(),
            4 => s.take_while(move |_| t.meddle(t.0.pick(4) > 0)).boxed(),
            5 => s.skip(count).boxed(),
            6 => s.distinct_until_changed().boxed(),
            7 => s.start_with(t).boxed(),
            8 => s.scan(t, |total, value| total.meddle(value)).boxed(),
            9 => s.collect().concat_map(each).boxed(),
            10 => s.map_err(move |error| t.meddle(error)).boxed(),
            11 => s.delay(time).on(on).boxed(),
            12 => s.observe_on(on).after(time).boxed(),
            13 => s.subscribe_on(on).after(time).boxed(),
            14 => s.debounce_time(time).on(on).boxed(),
            15 => {
                let throttle = s.throttle_time(time).leading(flag).trailing(count > 0);
                throttle.on(on).boxed()
            }
            16 => s.audit_time(time).on(on).boxed(),
            17 => s.sample_time(period).on(on).boxed(),
            18 => {
                let buffers = s.buffer_time(period).max_size(count + 1).on(on);
                let buffers = if flag { buffers.every(ms(7)) } else { buffers };
                buffers.concat_map(each).boxed()
            }
            19 => {
                let windows = s.window_time(period).max_size(count + 1).on(on);
                let windows = if flag { windows.every(ms(7)) } else { windows };
                windows.merge_map(move |window| t.meddle(window)).boxed()
            }
            20 => s.timeout(time).on(on).map_err(move |_| t).boxed(),
            21 => s.time_interval().on(on).map(|it| it.value).boxed(),
            22 => {
                let shared = s.share();
                let late = shared.clone().subscribe_on(on).after(time);
                shared.merge(late).boxed()
            }
            23 if flag => s.retry(count).boxed(),
            23 => s.retry(count).back_off(time, period).on(on).boxed(),
            24 if flag => s.repeat(count).boxed(),
            24 => s.repeat(count).after(time).on(on).boxed(),
            25 => defer(move || {
                let owed = &t.0.owed_clean_ups;
                owed.set(owed.get() + 1);
                s.finalize(move || {
                    t.0.owed_clean_ups.set(t.0.owed_clean_ups.get() - 1);
                    t.meddle(());
                })
            })
            .boxed(),
            #[cfg(feature = "futures")]
            26 => s.switch_map_async(|it| async move { it.clone() }).boxed(),
            27 => s.merge(other()).boxed(),
            28 => s.concat(other()).boxed(),
            29 => s.combine_latest(other()).map(|pair| pair.0).boxed(),
            30 => s.with_latest_from(other()).map(|pair| pair.1).boxed(),
            31 => s.take_until(other()).boxed(),
            32 => s.timeout(time).fall_back(other()).on(on).boxed(),
            kind @ 33.. => {
                let inner = inner();
                match kind {
                    33 => s.switch_map(move |_| inner()).boxed(),
                    34 => s.merge_map(move |_| inner()).boxed(),
                    35 => s.merge_map(move |_| inner()).limit(2).boxed(),
                    36 => s.concat_map(move |_| inner()).boxed(),
                    37 => s.delay_when(move |_| inner()).boxed(),
                    38 => s.catch_error(move |_| inner()).boxed(),
                    39 => s.retry(count).when(move |_, _| inner()).boxed(),
                    _ => s.repeat(count).when(move |_| inner()).boxed(),
                }
            }
            #[cfg(not(feature = "futures"))]
            26 => s,
        }
    }
}

fn each(values: Vec<Token>) -> Stream {
    from_iter(values).fallible().boxed()
}

fn tokens(source: impl Observable<Error = std::convert::Infallible> + Clone, t: Token) -> Stream {
    source.map(move |_| t.clone()).fallible().boxed()
}

/// Gives the listener its subscription before anything is sent.
struct Announced(Stream, Rc<Listener>);

impl Observable for Announced {
    type Item = Token;
    type Error = Token;

    fn attach(self, observer: impl Observer<Token, Token>, subscription: &Subscription) {
        self.1.subscription.replace(Some(subscription.clone()));
        self.0.attach(observer, subscription);
    }
}

impl Listener {
    fn hear(&self, world: &Rc<World>, is_ending: bool) {
        world.heard.set(world.heard.get() + 1);
        world.check(!self.is_over.replace(is_ending), "heard after the end");
        let is_home = world.has_gone(&self.home) || Rc::ptr_eq(&self.home, &host::current());
        world.check(is_home, "heard on another loop");
        world.check(!self.is_running.replace(true), "a handler was re-entered");
        let outcome = catch_unwind(AssertUnwindSafe(|| world.meddle(3)));
        self.is_running.set(false);
        if let Err(panic) = outcome {
            self.is_over.set(true);
            std::panic::resume_unwind(panic);
        }
    }

    fn is_closed(&self) -> bool {
        let subscription = self.subscription.borrow();
        subscription.as_ref().is_none_or(Subscription::is_closed)
    }

    fn cancel(&self) {
        let subscription = self.subscription.borrow().clone();
        if let Some(subscription) = subscription {
            self.is_over.set(true);
            subscription.unsubscribe();
        }
    }
}

/// Returns how many notifications the program's handlers heard.
fn run_program(seed: u64) -> u64 {
    let (mut other_loop, event_loop) = (Some(EventLoop::virtual_time()), EventLoop::virtual_time());
    let world = Rc::new(World::default());
    world.random.borrow_mut().seed(seed);
    world.subjects.replace(Some(Subjects(
        Subject::new(),
        event_loop.enter(|| ReplaySubject::new().max_size(2).window(ms(10))),
        BehaviorSubject::new(world.token()),
    )));
    world.fuel.set(60);
    for turn in 0..40 {
        let either = other_loop.as_ref().filter(|_| world.pick(2) == 0);
        let either = either.unwrap_or(&event_loop);
        match turn {
            0..=2 => world.attempt(|| either.enter(|| world.subscribe())),
            _ if turn % 6 == 0 => world.meddle(1),
            _ if turn % 2 == 0 => world.attempt(|| either.enter(|| world.meddle(1))),
            _ => world.attempt(|| either.step()),
        }
        if let Some(doomed) = other_loop.take_if(|_| turn == 39 || world.pick(30) == 0) {
            world.drop_loop(doomed);
        }
    }
    for listener in world.listeners.borrow().iter() {
        let is_open_too_long = listener.is_over.get() && !listener.is_closed();
        world.check(!is_open_too_long, "open after an ending or a panic");
    }
    let cancel_all = || {
        for listener in std::iter::from_fn(|| world.listeners.borrow_mut().pop()) {
            world.attempt(|| listener.cancel());
            listener.subscription.take();
        }
    };
    let walks_away = seed.is_multiple_of(3);
    if walks_away {
        // Nobody unsubscribes. The subjects end, since pipelines here hold handles to them.
        world.fuel.set(0);
        let Subjects(plain, replay, behavior) = world.subjects();
        event_loop.enter(|| (plain.complete(), replay.complete(), behavior.complete()));
        for listener in world.listeners.take() {
            listener.subscription.take();
        }
    } else if seed % 3 == 1 {
        event_loop.enter(|| {
            world.attempt(|| world.actions.unsubscribe());
            cancel_all();
        });
        world.check(event_loop.is_idle(), "a timer is left");
    }
    world.drop_loop(event_loop);
    world.fuel.set(0);
    cancel_all();
    world.subjects.take();
    let is_clean = walks_away || world.owed_clean_ups.get() == 0;
    world.check(is_clean, "`finalize` was skipped");
    let is_freed = Rc::strong_count(&world) == 1 || world.a_destructor_panicked.get();
    world.check(is_freed, "something was not dropped");
    assert_eq!(*world.faults.borrow(), [""; 0], "seed {seed}");
    world.heard.get()
}

#[test]
fn random_pipelines_keep_their_promises() {
    let seeds = std::env::var("PIPELINE_SEEDS").map_or(2_000, |it| it.parse().unwrap());
    let heard: u64 = (0..seeds).map(run_program).sum();
    assert!(heard > seeds * 5, "the programs do too little: {heard}");
}
