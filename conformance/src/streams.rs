//! Turning the JSON form of an observable into the library's.

use std::future::ready;
use std::num::NonZeroUsize;
use std::rc::Rc;
use std::time::Duration;

use rx_scheduler::futures::FutureOperators;
use rx_scheduler::host;
use rx_scheduler::observable::Notification;
use rx_scheduler::operators::{self, BackOff};
use rx_scheduler::prelude::*;
use serde_json::{Value, json};

use crate::budget::Cost;
use crate::world::World;
use crate::{Kind, Millis};

pub use conformance_core::streams::*;

/// What every observable of a program is built into.
pub type Stream = BoxObservable<Value, String>;

pub(crate) fn build(pipeline: &Pipeline, world: &World) -> Stream {
    let stage = |stream, operator| world.watch(apply(operator, stream, world));
    let source = world.watch(source(&pipeline.source, world));
    pipeline.pipe.iter().fold(source, stage)
}

fn source(source: &Source, world: &World) -> Stream {
    let all = |sources: &[Pipeline]| Vec::from_iter(sources.iter().map(|it| build(it, world)));
    match source {
        Source::Of { values } => from_iter(metered(values, world)).fallible().boxed(),
        Source::Interval { ms, on } => numbers(interval(ms.0).on(world.scheduler(*on))),
        Source::Timer { ms, on, period } => {
            let timer = timer(ms.0).on(world.scheduler(*on));
            match period {
                Some(period) => numbers(timer.period(period.0)),
                None => numbers(timer),
            }
        }
        Source::Subject { name } => world.subject(name).boxed(),
        Source::Cold { events } => cold(events.clone()),
        Source::Scheduled { values, on } => scheduled(metered(values, world), world.scheduler(*on))
            .fallible()
            .boxed(),
        Source::AnimationFrames {} => animation_frames()
            .map(|frame| json!(Millis(frame.elapsed)))
            .fallible()
            .boxed(),
        Source::Empty {} => empty().boxed(),
        Source::Never {} => never().boxed(),
        Source::Throw { text } => throw(text.clone()).boxed(),
        Source::Merge { sources } => merge(all(sources)).boxed(),
        Source::Concat { sources } => concat(all(sources)).boxed(),
        Source::CombineLatest { sources } => combine_latest(all(sources)).map(Value::Array).boxed(),
        Source::Zip { sources } => zip(all(sources)).map(Value::Array).boxed(),
        Source::ForkJoin { sources } => fork_join(all(sources)).map(Value::Array).boxed(),
        Source::Race { sources } => race(all(sources)).boxed(),
    }
}

fn apply(operator: &Operator, source: Stream, world: &World) -> Stream {
    let on = |kind: &Kind| world.scheduler(*kind);
    let each_to = |inner: &Pipeline| {
        let inner = rationed(build(inner, world), world);
        move |_| inner.clone()
    };
    match operator {
        Operator::SubscribeOn { on: kind, ms } => source.subscribe_on(on(kind)).after(ms.0).boxed(),
        Operator::ObserveOn { on: kind, ms } => world.parts.observe_on(source, on(kind), ms.0),
        Operator::Delay { on: kind, ms } => source.delay(ms.0).on(on(kind)).boxed(),
        Operator::Take { count } => source.take(*count).boxed(),
        Operator::DebounceTime { on: kind, ms } => source.debounce_time(ms.0).on(on(kind)).boxed(),
        Operator::ThrottleTime {
            on: kind,
            ms,
            leading,
            trailing,
        } => source
            .throttle_time(ms.0)
            .on(on(kind))
            .leading(*leading)
            .trailing(*trailing)
            .boxed(),
        Operator::AuditTime { on: kind, ms } => source.audit_time(ms.0).on(on(kind)).boxed(),
        Operator::SampleTime { on: kind, ms } => source.sample_time(ms.0).on(on(kind)).boxed(),
        Operator::BufferTime(spans) => buffers(spans, source, world),
        Operator::WindowTime(spans) => windows(spans, source, world),
        Operator::Timeout {
            on: kind,
            ms,
            first,
            inner,
        } => {
            let fail = || throw("timeout".to_owned()).boxed();
            let other = inner.as_ref().map_or_else(fail, |it| build(it, world));
            let timeout = source.timeout(ms.0).first_within(first.unwrap_or(*ms).0);
            timeout.fall_back(other).on(on(kind)).boxed()
        }
        Operator::Timestamp {} => source
            .timestamp()
            .map(|it| json!([it.value, Millis(it.timestamp)]))
            .boxed(),
        Operator::TimeInterval {} => source
            .time_interval()
            .map(|it| json!([it.value, Millis(it.interval)]))
            .boxed(),
        Operator::Retry(rounds) => paced(
            rounds.ms,
            rationed(source, world).retry(rounds.count),
            world,
        ),
        Operator::Repeat(rounds) => paced(
            rounds.ms,
            rationed(source, world).repeat(rounds.count),
            world,
        ),
        Operator::Replay {
            ms,
            max_size,
            window,
        } => replay(
            source,
            ms.0,
            or_unlimited(*max_size),
            window.map_or(Duration::MAX, |it| it.0),
        ),
        Operator::Share { ms } => {
            let (source, delay) = (rationed(source, world), ms.0);
            defer(move || {
                let shared = source.share();
                shared
                    .clone()
                    .merge(shared.subscribe_on(Async).after(delay))
            })
            .boxed()
        }
        Operator::ShareReplay {
            ms,
            size,
            window,
            reset,
        } => {
            let window = window.map_or(Duration::MAX, |it| it.0);
            replayed(rationed(source, world), ms.0, size.get(), window, *reset)
        }
        Operator::GroupBy { size, on: kind, ms } => {
            let (size, idle) = (size.get() as u64, ms.map_or(Duration::MAX, |it| it.0));
            let groups = source.group_by(move |value| value.as_u64().unwrap_or(0) % size);
            let labelled = |group: operators::Group<u64, Value, String>| {
                let key = *group.key();
                let close = of([json!("close")]).fallible();
                group.concat(close).map(move |value| json!([key, value]))
            };
            groups
                .expire_after(idle)
                .on(on(kind))
                .merge_map(labelled)
                .boxed()
        }
        Operator::SkipUntil { inner } => source.skip_until(build(inner, world)).boxed(),
        Operator::Buffer { inner } => source.buffer(build(inner, world)).map(Value::Array).boxed(),
        Operator::ExhaustMap { inner } => source.exhaust_map(each_to(inner)).boxed(),
        Operator::Expand { inner, limit } => source
            .expand(each_to(inner))
            .limit(or_unlimited(*limit))
            .boxed(),
        Operator::TakeUntil { inner } => source.take_until(build(inner, world)).boxed(),
        Operator::SwitchMap { inner } => source.switch_map(each_to(inner)).boxed(),
        Operator::MergeMap { inner, limit } => source
            .merge_map(each_to(inner))
            .limit(or_unlimited(*limit))
            .boxed(),
        Operator::ConcatMap { inner } => source.concat_map(each_to(inner)).boxed(),
        Operator::WithLatestFrom { inner } => source
            .with_latest_from(build(inner, world))
            .map(|pair| json!(pair))
            .boxed(),
        Operator::CatchError { inner } => {
            let inner = build(inner, world);
            source.catch_error(|_| inner).boxed()
        }
        Operator::Skip { count } => source.skip(*count).boxed(),
        Operator::StartWith { value } => source.start_with(value.clone()).boxed(),
        Operator::Collect {} => source.collect().map(Value::Array).boxed(),
        Operator::BufferCount { size, step } => {
            let buffers = source.buffer_count(size.get());
            match step {
                Some(step) => buffers.every(step.get()).map(Value::Array).boxed(),
                None => buffers.map(Value::Array).boxed(),
            }
        }
        Operator::Pairwise {} => source.pairwise().map(|pair| json!(pair)).boxed(),
        Operator::Reduce {} => source
            .reduce(0, |count, _| count + 1)
            .map(Value::from)
            .boxed(),
        Operator::FilterMap {} => {
            let half = |value: Value| value.as_u64().filter(|n| n % 2 == 0).map(|n| json!(n / 2));
            source.filter_map(half).boxed()
        }
        Operator::TapAll {} => tapped(source),
        Operator::MapAsync { how, fails, limit } => {
            called(source, *how, *fails, or_unlimited(*limit))
        }
    }
}

fn called(source: Stream, how: Flatten, fails: bool, limit: usize) -> Stream {
    let attempt = |value: Value| match value.as_u64() {
        Some(number) if number % 3 == 0 => ready(Err("refused".to_owned())),
        _ => ready(Ok(value)),
    };
    match (how, fails) {
        (Flatten::Merge, false) => source.merge_map_async(ready).limit(limit).boxed(),
        (Flatten::Merge, true) => source.try_merge_map_async(attempt).limit(limit).boxed(),
        (Flatten::Concat, false) => source.concat_map_async(ready).boxed(),
        (Flatten::Concat, true) => source.try_concat_map_async(attempt).boxed(),
        (Flatten::Switch, false) => source.switch_map_async(ready).boxed(),
        (Flatten::Switch, true) => source.try_switch_map_async(attempt).boxed(),
    }
}

fn replayed(source: Stream, delay: Duration, size: usize, window: Duration, reset: bool) -> Stream {
    defer(move || {
        let shared = source.share_replay(size).window(window);
        let shared = if reset {
            shared.reset_when_unused()
        } else {
            shared
        };
        let late = shared.clone().subscribe_on(Async).after(delay);
        shared.take(1).merge(late)
    })
    .boxed()
}

fn tapped(source: Stream) -> Stream {
    create(move |out: Subscriber<Value, String>| {
        let [next, error, complete] = ["next", "error", "complete"].map(|kind| {
            let out = out.clone();
            move || out.next(json!(format!("saw {kind}")))
        });
        let part = out.subscription().child();
        (source.tap_all(move |_| next(), move |_| error(), complete)).attach(out, &part);
    })
    .boxed()
}

fn buffers(spans: &Spans, source: Stream, world: &World) -> Stream {
    let mut buffers = source.buffer_time(spans.ms.0).on(world.scheduler(spans.on));
    if let Some(every) = spans.every {
        buffers = buffers.every(every.0);
    }
    buffers
        .max_size(or_unlimited(spans.max_size))
        .map(Value::Array)
        .boxed()
}

fn windows(spans: &Spans, source: Stream, world: &World) -> Stream {
    let mut windows = source.window_time(spans.ms.0).on(world.scheduler(spans.on));
    if let Some(every) = spans.every {
        windows = windows.every(every.0);
    }
    let close = of([json!("close")]).fallible();
    windows
        .max_size(or_unlimited(spans.max_size))
        .merge_map(move |window| window.start_with(json!("open")).concat(close.clone()))
        .boxed()
}

fn paced<const RETRY: bool>(
    pause: Option<Millis>,
    rounds: operators::Rounds<Stream, BackOff, RETRY>,
    world: &World,
) -> Stream {
    match pause {
        Some(ms) => rounds.after(ms.0).on(world.scheduler(Kind::Async)).boxed(),
        None => rounds.boxed(),
    }
}

fn replay(source: Stream, delay: Duration, max_size: usize, window: Duration) -> Stream {
    create(move |out: Subscriber<Value, String>| {
        let subject = ReplaySubject::new().max_size(max_size).window(window);
        let stream = out.subscription().clone();
        source.attach(subject.clone(), &stream.child());
        subject
            .subscribe_on(Async)
            .after(delay)
            .attach(out, &stream.child());
    })
    .boxed()
}

fn or_unlimited(limit: Option<NonZeroUsize>) -> usize {
    limit.map_or(usize::MAX, NonZeroUsize::get)
}

/// `source`, for as many subscriptions as the budget allows: a loop needs no values to be endless.
fn rationed(source: Stream, world: &World) -> Stream {
    let budget = world.budget.clone();
    defer(move || match budget.spend(Cost::Value) {
        true => source,
        false => never().boxed(),
    })
    .boxed()
}

/// The values, for as long as the budget lasts: nested synchronous sources multiply.
fn metered(values: &Rc<[Value]>, world: &World) -> impl Iterator<Item = Value> + Clone + use<> {
    let (values, budget) = (values.clone(), world.budget.clone());
    (0..values.len())
        .map_while(move |index| budget.spend(Cost::Value).then(|| values[index].clone()))
}

fn numbers(
    source: impl Observable<Item = u64, Error = std::convert::Infallible> + Clone,
) -> Stream {
    source.map(Value::from).fallible().boxed()
}

fn cold(events: Rc<[Event]>) -> Stream {
    let start = move |out: Subscriber<Value, String>| {
        for event @ Event(ms, kind, value) in events.iter() {
            let notification = match kind {
                EventKind::Next => Notification::Next(value.clone()),
                EventKind::Error => Notification::Error(event.error_text()),
                EventKind::Complete => Notification::Complete,
            };
            let later = out.clone();
            out.subscription()
                .add(host::set_timeout(ms.0, move || later.notify(notification)));
        }
    };
    create(start).boxed()
}
