//! Each kind of fault, across every operator, on every scheduler, with a delay and without.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use pretty_assertions::assert_eq;
use rx_scheduler::{host, prelude::*};

use crate::support::{Log, all_schedulers, fail, ms, panic_message};
use crate::table::{Operator, Sends, Stream, Value, operators};

/// Longer than any operator of the table holds a few values.
const A_WHILE: Duration = Duration::from_millis(100);

struct Rig {
    event_loop: EventLoop,
    operator: Operator,
    input: Subject<Value, &'static str>,
    log: Log,
    label: String,
}

fn for_each(up_to: Sends, test: impl Fn(Rig)) {
    for (index, on) in all_schedulers().iter().enumerate() {
        for time in [ms(0), ms(3)] {
            for operator in operators(time, on)
                .into_iter()
                .filter(|it| it.sends <= up_to)
            {
                test(Rig {
                    event_loop: EventLoop::virtual_time(),
                    label: format!("{}, scheduler {index}, {time:?}", operator.name),
                    operator,
                    input: Subject::new(),
                    log: Log::default(),
                });
            }
        }
    }
}

impl Rig {
    /// Does something, and gives the operator time to deal with it.
    fn act<R>(&self, action: impl FnOnce() -> R) -> R {
        let result = self.event_loop.enter(action);
        self.event_loop.run_for(A_WHILE);
        result
    }

    fn stream(&self) -> Stream {
        (self.operator.apply)(self.input.clone().boxed())
    }

    fn watch(&self, stream: Stream, mut then: impl FnMut(u32) + 'static) -> Subscription {
        let (log, failed) = (self.log.clone(), self.log.clone());
        let next = move |value: Value| {
            log.push(&value);
            then(*value);
        };
        self.act(|| stream.subscribe_all(next, move |error| failed.push(error), self.log.says("|")))
    }

    fn push(&self, numbers: impl IntoIterator<Item = u32>) -> Vec<Value> {
        let values = Vec::from_iter(numbers.into_iter().map(Rc::new));
        self.event_loop.enter(|| {
            values
                .iter()
                .for_each(|value| self.input.next(value.clone()))
        });
        values
    }

    #[track_caller]
    fn assert_log(&self, expected: &str) {
        assert_eq!(self.log.take(), expected, "{}", self.label);
    }

    #[track_caller]
    fn assert_nothing_is_left(&self, values: &[Value]) {
        assert!(self.event_loop.is_idle(), "a timer is left: {}", self.label);
        self.assert_freed(values);
    }

    #[track_caller]
    fn assert_freed<T>(&self, values: &[Rc<T>]) {
        let is_freed = values.iter().all(|value| Rc::strong_count(value) == 1);
        assert!(is_freed, "something is still held: {}", self.label);
    }
}

#[test]
fn a_handler_that_pushes_into_its_source_loses_nothing() {
    for_each(Sends::Some, |rig| {
        let input = rig.input.clone();
        rig.watch(rig.stream(), move |n| match n {
            4 => input.complete(),
            n => input.next(Rc::new(n + 1)),
        });
        rig.act(|| rig.push([1]));
        rig.assert_log("1 2 3 4 |");
    });
}

#[test]
fn a_handler_that_pushes_and_completes_loses_nothing() {
    for_each(Sends::Some, |rig| {
        let input = rig.input.clone();
        rig.watch(rig.stream(), move |_| {
            input.next(Rc::new(2));
            input.complete();
        });
        rig.act(|| rig.push([1]));
        let drops_on_completion = rig.operator.name == "sample_time";
        rig.assert_log(if drops_on_completion { "1 |" } else { "1 2 |" });
    });
}

#[test]
fn a_handler_that_unsubscribes_gets_nothing_more() {
    for_each(Sends::AtTheEnd, |rig| {
        let (own, input) = (Subscription::new(), rig.input.clone());
        let later = own.clone();
        own.add(rig.watch(rig.stream(), move |_| {
            input.next(Rc::new(9));
            later.unsubscribe();
            input.next(Rc::new(9));
        }));
        let values = rig.act(|| rig.push(1..=3));
        rig.act(|| rig.input.complete());
        assert_eq!(rig.log.take().len(), 1, "one digit: {}", rig.label);
        rig.assert_nothing_is_left(&values);
    });
}

#[test]
fn an_endless_synchronous_source_stops_under_take() {
    for_each(Sends::AtOnce, |rig| {
        let endless = from_iter(1..).tap(|n| assert!(*n <= 3)).map(Rc::new);
        let stream = (rig.operator.apply)(endless.fallible().boxed());
        rig.watch(stream.take(3).boxed(), |_| {});
        rig.assert_log("1 2 3 |");
        rig.assert_nothing_is_left(&[]);
    });
}

#[test]
fn an_endless_timed_source_stops_under_take() {
    for_each(Sends::Some, |rig| {
        let endless = interval(ms(20)).map(|n| Rc::new(n as u32));
        let stream = (rig.operator.apply)(endless.fallible().boxed());
        rig.watch(stream.take(3).boxed(), |_| {});
        rig.assert_log("0 1 2 |");
        rig.assert_nothing_is_left(&[]);
    });
}

#[test]
fn values_with_equal_deadlines_keep_their_order() {
    for_each(Sends::Later, |rig| {
        rig.watch(rig.stream(), |_| {});
        rig.act(|| rig.push(1..=5));
        rig.assert_log("1 2 3 4 5");
    });
}

#[test]
fn delivered_values_are_freed_while_the_stream_lives() {
    for_each(Sends::Some, |rig| {
        let subscription = rig.watch(rig.stream(), |_| {});
        let values = rig.act(|| rig.push(1..=4));
        // Some operators exist to remember the latest.
        rig.assert_freed(&values[..3]);
        assert!(!subscription.is_closed());
    });
}

#[test]
fn cancelling_frees_the_values_and_leaves_no_timer_at_once() {
    for_each(Sends::AtTheEnd, |rig| {
        let handler = Rc::new(());
        let held = handler.clone();
        let subscription = rig.watch(rig.stream(), move |_| drop(held.clone()));
        let values = rig.push(1..=4);
        subscription.unsubscribe();
        rig.assert_nothing_is_left(&values);
        rig.assert_freed(&[handler]);
    });
}

#[test]
fn either_ending_frees_the_values_and_leaves_no_timer() {
    for ending in ["|", "failed"] {
        for_each(Sends::AtTheEnd, |rig| {
            let subscription = rig.watch(rig.stream(), |_| {});
            let values = rig.push(1..=4);
            rig.act(|| match ending {
                "|" => rig.input.complete(),
                error => rig.input.error(error),
            });
            assert!(rig.log.take().ends_with(ending), "{}", rig.label);
            assert!(subscription.is_closed(), "{}", rig.label);
            rig.assert_nothing_is_left(&values);
        });
    }
}

#[test]
fn dropping_the_subject_and_the_loop_frees_the_handler() {
    for_each(Sends::AtTheEnd, |rig| {
        // These keep a clone of their source, to subscribe to it again.
        if ["retry", "repeat"].contains(&rig.operator.name) {
            return;
        }
        let handler = Rc::new(());
        let held = handler.clone();
        rig.watch(rig.stream(), move |_| drop(held.clone()));
        rig.act(|| rig.push([1]));
        rig.push([2, 3]);
        let label = rig.label.clone();
        drop(rig);
        assert_eq!(Rc::strong_count(&handler), 1, "{label}");
    });
}

#[test]
fn dropping_the_loop_frees_a_handler_whose_pipeline_holds_its_source() {
    for_each(Sends::AtTheEnd, |rig| {
        let handler = Rc::new(());
        let held = handler.clone();
        let ticks = interval(ms(30)).map(|_| Rc::new(0)).fallible().boxed();
        let stream = (rig.operator.apply)(ticks).repeat(2).boxed();
        rig.watch(stream, move |_| drop(held.clone()));
        let label = rig.label.clone();
        drop(rig);
        assert_eq!(Rc::strong_count(&handler), 1, "{label}");
    });
}

#[test]
fn a_panic_before_or_after_an_operator_ends_the_whole_stream() {
    for is_before in [true, false] {
        for_each(Sends::Some, |rig| {
            let source = rig.input.clone().tap(move |_| {
                if is_before {
                    fail("boom");
                }
            });
            let stream = (rig.operator.apply)(source.boxed());
            let stream = stream.merge(interval(A_WHILE * 9).map(|_| Rc::new(0)).fallible());
            let subscription = rig.watch(stream.boxed(), |_| fail("boom"));
            assert_eq!(panic_message(|| rig.act(|| rig.push([1]))), "boom");
            assert!(subscription.is_closed(), "{}", rig.label);
            rig.assert_nothing_is_left(&[]);
        });
    }
}

#[test]
fn a_panic_in_a_teardown_before_an_operator_ends_the_whole_stream() {
    for_each(Sends::AtTheEnd, |rig| {
        // Its source is a stream of its own, which every subscriber has left by then.
        if rig.operator.name.starts_with("share") {
            return;
        }
        let source = rig.input.clone().finalize(|| fail("boom"));
        let stream = (rig.operator.apply)(source.boxed());
        let stream = stream.with_latest_from(interval(A_WHILE * 9).fallible());
        let stream = never::<Value, _>().with_latest_from(stream).map(|it| it.0);
        let subscription = rig.watch(stream.boxed(), |_| {});
        assert_eq!(panic_message(|| rig.act(|| rig.input.complete())), "boom");
        assert!(subscription.is_closed(), "{}", rig.label);
        rig.assert_nothing_is_left(&[]);
    });
}

/// Pushes into a subject when it is cloned or dropped.
struct Meddler(Rc<RefCell<Option<Trap>>>);

type Trap = Box<dyn FnOnce()>;

impl Meddler {
    fn meddle(&self) {
        let action = self.0.take();
        action.into_iter().for_each(|action| action());
    }
}

impl Clone for Meddler {
    fn clone(&self) -> Self {
        self.meddle();
        Self(self.0.clone())
    }
}

impl Drop for Meddler {
    fn drop(&mut self) {
        self.meddle();
    }
}

#[test]
fn a_value_may_push_from_its_clone_or_its_destructor() {
    type Meddlers = BoxObservable<Meddler>;
    let holders: [fn(Meddlers) -> BoxObservable<()>; 6] = [
        |s| s.debounce_time(ms(1)).map(drop).boxed(),
        |s| s.audit_time(ms(1)).map(drop).boxed(),
        |s| s.sample_time(ms(1)).map(drop).boxed(),
        |s| s.buffer_time(ms(2)).every(ms(1)).map(drop).boxed(),
        |s| combine_latest([s.clone(), s]).map(drop).boxed(),
        |s| {
            s.concat_map(|value| of([value]).delay(ms(1)))
                .map(drop)
                .boxed()
        },
    ];
    for (index, holder) in holders.into_iter().enumerate() {
        // After how many pushes the trap is set, so that it springs inside each kind of call.
        for pushes in 0..3 {
            let (event_loop, log) = (EventLoop::virtual_time(), Log::default());
            let (input, trap) = (
                ReplaySubject::new().max_size(1),
                Rc::new(RefCell::new(None)),
            );
            let push = {
                let (input, trap) = (input.clone(), trap.clone());
                move || input.next(Meddler(trap.clone()))
            };
            let seen = log.clone();
            event_loop.enter(|| {
                let source = input.clone().tap(move |_| seen.push("x")).boxed();
                holder(source).subscribe(|()| {});
                (0..pushes).for_each(|_| push());
                trap.replace(Some(Box::new(push.clone()) as Trap));
                push();
            });
            event_loop.run_for(A_WHILE);
            let subscribers = if index == 4 { 2 } else { 1 };
            assert_eq!(log.take().matches('x').count(), (pushes + 2) * subscribers);
        }
    }
}

#[test]
fn the_longest_duration_means_never() {
    for on in all_schedulers() {
        for operator in operators(Duration::MAX, &on) {
            let event_loop = EventLoop::virtual_time();
            event_loop.run_for(ms(5));
            let values = of([1, 2].map(Rc::new)).fallible().concat(never()).boxed();
            let stream = (operator.apply)(values);
            let subscription = event_loop.run(|| stream.subscribe_all(drop, drop, || {}));
            assert_eq!(event_loop.now(), ms(5), "{}", operator.name);
            assert!(!subscription.is_closed(), "{}", operator.name);
        }
    }
}

#[test]
fn many_synchronous_rounds_use_a_bounded_stack() {
    const ROUNDS: usize = 100_000;
    fn count<E: 'static>(
        stream: impl Observable<Item = (), Error = E>,
        then: impl FnOnce(),
    ) -> usize {
        let seen = Rc::new(std::cell::Cell::new(0));
        let counter = seen.clone();
        stream.subscribe_all(move |()| counter.set(counter.get() + 1), drop, || {});
        then();
        seen.get()
    }
    let rounds = || {
        let once = of([()]);
        let failing = once.clone().fallible().concat(throw("failed"));
        let gate = Subject::new();
        let first = gate.clone().boxed();
        let queued = from_iter(0..=ROUNDS).concat_map(move |n| match n {
            0 => first.clone(),
            _ => of([()]).boxed(),
        });
        [
            count(once.clone().repeat(ROUNDS), || {}),
            count(once.clone().repeat(usize::MAX).take(ROUNDS), || {}),
            count(once.clone().repeat(ROUNDS).when(|_| of([()])), || {}),
            count(once.repeat(ROUNDS).after(ms(0)).on(Queue), || {}),
            count(failing.clone().retry(ROUNDS - 1), || {}),
            count(
                failing.retry(ROUNDS - 1).when(|_, _| of([()]).fallible()),
                || {},
            ),
            count(from_iter(0..ROUNDS).concat_map(|_| of([()])), || {}),
            count(queued, || gate.complete()),
        ]
    };
    let thread = std::thread::Builder::new()
        .stack_size(256 << 10)
        .spawn(rounds);
    assert_eq!(thread.unwrap().join().unwrap(), [ROUNDS; 8]);
}

#[test]
fn a_million_inner_subscriptions_end_on_a_small_stack() {
    const INNERS: usize = 1_000_000;
    let ends = || {
        let (gate, token) = (Subject::<()>::new(), Rc::new(()));
        let (inner, held) = (gate.clone(), token.clone());
        let merged = from_iter(0..INNERS).merge_map(move |_| {
            let held = held.clone();
            inner.clone().tap(move |()| drop(held.clone()))
        });
        let subscription = merged.take(INNERS / 2).subscribe(drop);
        assert!(Rc::strong_count(&token) > INNERS);
        gate.next(());
        assert!(subscription.is_closed());
        assert_eq!(Rc::strong_count(&token), 1);
    };
    let thread = std::thread::Builder::new().stack_size(256 << 10);
    thread.spawn(ends).unwrap().join().unwrap();
}

#[test]
fn finished_inner_subscriptions_are_freed_while_the_stream_lives() {
    type Project = Box<dyn Fn(()) -> BoxObservable<u64>>;
    let flatteners: [fn(Subject<()>, Project) -> Subscription; 4] = [
        |s, project| s.merge_map(project).subscribe(drop),
        |s, project| s.concat_map(project).subscribe(drop),
        |s, project| s.switch_map(project).subscribe(drop),
        |s, project| s.delay_when(move |()| project(())).subscribe(drop),
    ];
    for flatten in flatteners {
        let (event_loop, input, token) = (EventLoop::virtual_time(), Subject::new(), Rc::new(()));
        let weak = Rc::downgrade(&token);
        let project = Box::new(move |()| {
            let held = weak.upgrade();
            timer(ms(1)).finalize(move || drop(held)).boxed()
        });
        let subscription = flatten(input.clone(), project);
        event_loop.enter(|| (0..3).for_each(|_| input.next(())));
        assert!(Rc::strong_count(&token) > 1);
        event_loop.run_until_idle();
        assert_eq!(Rc::strong_count(&token), 1);
        assert!(!subscription.is_closed());
    }
}

#[test]
fn a_limit_of_zero_is_refused() {
    let messages = [
        panic_message(|| of([1]).merge_map(|n| of([n])).limit(0)),
        panic_message(|| of([1]).buffer_time(ms(1)).max_size(0)),
        panic_message(|| of([1]).window_time(ms(1)).max_size(0)),
        panic_message(|| ReplaySubject::<u8>::new().max_size(0)),
    ];
    for message in messages {
        assert!(message.ends_with("must be at least 1"), "{message}");
    }
}

#[test]
fn a_push_from_outside_or_from_another_loop_is_handled_at_home() {
    for_each(Sends::Some, |rig| {
        let (home, log) = (rig.event_loop.enter(host::current), rig.log.clone());
        rig.watch(rig.stream(), move |_| {
            if !Rc::ptr_eq(&home, &host::current()) {
                log.push("away");
            }
        });
        rig.input.next(Rc::new(1));
        rig.act(|| {});
        let other = EventLoop::virtual_time();
        other.enter(|| rig.input.next(Rc::new(2)));
        assert!(other.is_idle(), "on the wrong loop: {}", rig.label);
        rig.act(|| {});
        rig.input.complete();
        rig.act(|| {});
        rig.assert_log("1 2 |");
    });
}

#[test]
fn a_stream_whose_loop_is_dropped_goes_on_or_closes() {
    for has_pushed in [false, true] {
        for_each(Sends::Some, |rig| {
            let finalized = Log::default();
            let stream = rig.watch(rig.stream().finalize(finalized.says("x")).boxed(), |_| {});
            rig.push(has_pushed.then_some(1));
            let Rig {
                event_loop,
                input,
                log,
                label,
                ..
            } = rig;
            drop(event_loop);
            input.next(Rc::new(2));
            let goes_on = log.take().ends_with('2');
            assert_eq!(stream.is_closed(), !goes_on, "{label}");
            assert_eq!(finalized.take().is_empty(), goes_on, "{label}");
        });
    }
}

#[test]
fn a_subject_that_nobody_can_push_frees_whoever_keeps_it_for_later() {
    let keepers: [fn(Stream) -> Stream; 5] = [
        |s| s.retry(1).boxed(),
        |s| s.repeat(2).boxed(),
        |s| s.clone().concat(s).boxed(),
        |s| concat([s.clone(), s]).boxed(),
        |s| s.clone().timeout(Duration::MAX).fall_back(s).boxed(),
    ];
    for keep in keepers {
        for_each(Sends::AtOnce, |rig| {
            let token = Rc::new(());
            let held = token.clone();
            rig.watch(keep(rig.stream()), move |_| drop(held.clone()));
            let Rig {
                event_loop,
                input,
                label,
                ..
            } = rig;
            drop(input);
            // An operator that keeps a timer is in use for as long as that runs.
            let is_freed = Rc::strong_count(&token) == 1;
            assert!(is_freed || !event_loop.is_idle(), "{label}");
        });
    }
}
