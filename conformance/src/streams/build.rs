//! Turning the JSON form of an observable into the library's.

use std::num::NonZeroUsize;
use std::rc::Rc;
use std::time::Duration;

use rx_scheduler::host;
use rx_scheduler::observable::Notification;
use rx_scheduler::operators::{self, BackOff};
use rx_scheduler::prelude::*;
use serde_json::{json, Value};

use super::{Event, EventKind, Operator, Pipeline, Rounds, Source, Spans, Stream};
use crate::budget::Cost;
use crate::interpreter::World;
use crate::{Kind, Millis};

impl Pipeline {
    pub(crate) fn build(&self, world: &Rc<World>) -> Stream {
        let apply = |stream, operator: &Operator| world.watch(operator.apply(stream, world));
        let source = world.watch(self.source.build(world));
        self.pipe.iter().fold(source, apply)
    }
}

impl Source {
    fn build(&self, world: &Rc<World>) -> Stream {
        let all = |sources: &[Pipeline]| Vec::from_iter(sources.iter().map(|it| it.build(world)));
        match self {
            Self::Of { values } => from_iter(metered(values, world)).fallible().boxed(),
            Self::Interval { ms, on } => numbers(interval(ms.0).on(world.scheduler(*on))),
            Self::Timer { ms, on, period } => {
                let timer = timer(ms.0).on(world.scheduler(*on));
                match period {
                    Some(period) => numbers(timer.period(period.0)),
                    None => numbers(timer),
                }
            }
            Self::Subject { name } => world.subject(name).boxed(),
            Self::Cold { events } => cold(events.clone()),
            Self::Scheduled { values, on } => {
                scheduled(metered(values, world), world.scheduler(*on))
                    .fallible()
                    .boxed()
            }
            Self::AnimationFrames {} => animation_frames()
                .map(|frame| json!(Millis(frame.elapsed)))
                .fallible()
                .boxed(),
            Self::Empty {} => empty().boxed(),
            Self::Never {} => never().boxed(),
            Self::Throw { text } => throw(text.clone()).boxed(),
            Self::Merge { sources } => merge(all(sources)).boxed(),
            Self::Concat { sources } => concat(all(sources)).boxed(),
            Self::CombineLatest { sources } => {
                combine_latest(all(sources)).map(Value::Array).boxed()
            }
        }
    }
}

impl Operator {
    fn apply(&self, source: Stream, world: &Rc<World>) -> Stream {
        let on = |kind: &Kind| world.scheduler(*kind);
        let each_to = |inner: &Pipeline| {
            let inner = rationed(inner.build(world), world);
            move |_| inner.clone()
        };
        match self {
            Self::SubscribeOn { on: kind, ms } => source.subscribe_on(on(kind)).after(ms.0).boxed(),
            Self::ObserveOn { on: kind, ms } => world.parts.observe_on(source, on(kind), ms.0),
            Self::Delay { on: kind, ms } => source.delay(ms.0).on(on(kind)).boxed(),
            Self::Take { count } => source.take(*count).boxed(),
            Self::DebounceTime { on: kind, ms } => source.debounce_time(ms.0).on(on(kind)).boxed(),
            Self::ThrottleTime {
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
            Self::AuditTime { on: kind, ms } => source.audit_time(ms.0).on(on(kind)).boxed(),
            Self::SampleTime { on: kind, ms } => source.sample_time(ms.0).on(on(kind)).boxed(),
            Self::BufferTime(spans) => spans.buffers(source, world),
            Self::WindowTime(spans) => spans.windows(source, world),
            Self::Timeout {
                on: kind,
                ms,
                first,
                inner,
            } => {
                let fail = || throw("timeout".to_owned()).boxed();
                let other = inner.as_ref().map_or_else(fail, |it| it.build(world));
                let timeout = source.timeout(ms.0).first_within(first.unwrap_or(*ms).0);
                timeout.fall_back(other).on(on(kind)).boxed()
            }
            Self::Timestamp {} => source
                .timestamp()
                .map(|it| json!([it.value, Millis(it.timestamp)]))
                .boxed(),
            Self::TimeInterval {} => source
                .time_interval()
                .map(|it| json!([it.value, Millis(it.interval)]))
                .boxed(),
            Self::Retry(rounds) => rounds.paced(rationed(source, world).retry(rounds.count), world),
            Self::Repeat(rounds) => {
                rounds.paced(rationed(source, world).repeat(rounds.count), world)
            }
            Self::Replay {
                ms,
                max_size,
                window,
            } => replay(
                source,
                ms.0,
                or_unlimited(*max_size),
                window.map_or(Duration::MAX, |it| it.0),
            ),
            Self::Share { ms } => {
                let (source, delay) = (rationed(source, world), ms.0);
                defer(move || {
                    let shared = source.share();
                    shared
                        .clone()
                        .merge(shared.subscribe_on(Async).after(delay))
                })
                .boxed()
            }
            Self::TakeUntil { inner } => source.take_until(inner.build(world)).boxed(),
            Self::SwitchMap { inner } => source.switch_map(each_to(inner)).boxed(),
            Self::MergeMap { inner, limit } => source
                .merge_map(each_to(inner))
                .limit(or_unlimited(*limit))
                .boxed(),
            Self::ConcatMap { inner } => source.concat_map(each_to(inner)).boxed(),
            Self::WithLatestFrom { inner } => source
                .with_latest_from(inner.build(world))
                .map(|pair| json!(pair))
                .boxed(),
            Self::CatchError { inner } => {
                let inner = inner.build(world);
                source.catch_error(|_| inner).boxed()
            }
            Self::Skip { count } => source.skip(*count).boxed(),
            Self::StartWith { value } => source.start_with(value.clone()).boxed(),
            Self::Collect {} => source.collect().map(Value::Array).boxed(),
        }
    }
}

impl Spans {
    fn buffers(&self, source: Stream, world: &World) -> Stream {
        let mut buffers = source.buffer_time(self.ms.0).on(world.scheduler(self.on));
        if let Some(every) = self.every {
            buffers = buffers.every(every.0);
        }
        buffers
            .max_size(or_unlimited(self.max_size))
            .map(Value::Array)
            .boxed()
    }

    fn windows(&self, source: Stream, world: &World) -> Stream {
        let mut windows = source.window_time(self.ms.0).on(world.scheduler(self.on));
        if let Some(every) = self.every {
            windows = windows.every(every.0);
        }
        let close = of([json!("close")]).fallible();
        windows
            .max_size(or_unlimited(self.max_size))
            .merge_map(move |window| window.start_with(json!("open")).concat(close.clone()))
            .boxed()
    }
}

impl Rounds {
    fn paced<const RETRY: bool>(
        &self,
        rounds: operators::Rounds<Stream, BackOff, RETRY>,
        world: &World,
    ) -> Stream {
        match self.ms {
            Some(ms) => rounds.after(ms.0).on(world.scheduler(Kind::Async)).boxed(),
            None => rounds.boxed(),
        }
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
fn metered(values: &Rc<[Value]>, world: &World) -> impl Iterator<Item = Value> + Clone + 'static {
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
        for Event(ms, kind, value) in events.iter() {
            let notification = match kind {
                EventKind::Next => Notification::Next(value.clone()),
                EventKind::Error => Notification::Error(
                    value
                        .as_str()
                        .map_or_else(|| value.to_string(), str::to_owned),
                ),
                EventKind::Complete => Notification::Complete,
            };
            let later = out.clone();
            out.subscription()
                .add(host::set_timeout(ms.0, move || later.notify(notification)));
        }
    };
    create(start).boxed()
}
