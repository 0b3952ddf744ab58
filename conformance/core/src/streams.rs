//! Observables, as they are written in JSON.

use std::num::NonZeroUsize;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Kind, Millis};

/// A source and the operators after it.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Pipeline {
    #[serde(flatten)]
    pub source: Source,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pipe: Vec<Operator>,
}

impl Pipeline {
    /// The most stages that one call can pass through.
    pub(crate) fn depth(&self) -> u64 {
        let sources = match &self.source {
            Source::Merge { sources }
            | Source::Concat { sources }
            | Source::Zip { sources }
            | Source::ForkJoin { sources }
            | Source::Race { sources }
            | Source::CombineLatest { sources } => &sources[..],
            _ => &[],
        };
        let stage = |operator: &Operator| 1 + operator.inner().map_or(0, Self::depth);
        let deepest = sources.iter().map(Self::depth).max().unwrap_or(0);
        1 + deepest + self.pipe.iter().map(stage).sum::<u64>()
    }
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(tag = "from", rename_all = "snake_case", deny_unknown_fields)]
pub enum Source {
    Of {
        values: Rc<[Value]>,
    },
    Interval {
        ms: Millis,
        on: Kind,
    },
    Timer {
        ms: Millis,
        on: Kind,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        period: Option<Millis>,
    },
    Subject {
        name: String,
    },
    Cold {
        events: Rc<[Event]>,
    },
    Scheduled {
        values: Rc<[Value]>,
        on: Kind,
    },
    /// Sends the milliseconds since subscribing.
    AnimationFrames {},
    Empty {},
    Never {},
    Throw {
        text: String,
    },
    Merge {
        sources: Vec<Pipeline>,
    },
    Concat {
        sources: Vec<Pipeline>,
    },
    CombineLatest {
        sources: Vec<Pipeline>,
    },
    Zip {
        sources: Vec<Pipeline>,
    },
    ForkJoin {
        sources: Vec<Pipeline>,
    },
    Race {
        sources: Vec<Pipeline>,
    },
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
pub enum Operator {
    SubscribeOn {
        on: Kind,
        ms: Millis,
    },
    ObserveOn {
        on: Kind,
        ms: Millis,
    },
    Delay {
        on: Kind,
        ms: Millis,
    },
    Take {
        count: usize,
    },
    DebounceTime {
        on: Kind,
        ms: Millis,
    },
    ThrottleTime {
        on: Kind,
        ms: Millis,
        leading: bool,
        trailing: bool,
    },
    AuditTime {
        on: Kind,
        ms: Millis,
    },
    SampleTime {
        on: Kind,
        ms: Millis,
    },
    BufferTime(Spans),
    /// Merges the windows, each between an `"open"` and a `"close"`.
    WindowTime(Spans),
    Timeout {
        on: Kind,
        ms: Millis,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        first: Option<Millis>,
        /// The fall-back.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        inner: Option<Box<Pipeline>>,
    },
    /// Sends `[value, ms]`.
    Timestamp {},
    /// Sends `[value, ms]`.
    TimeInterval {},
    Retry(Rounds),
    Repeat(Rounds),
    /// Feeds a `ReplaySubject` at once, and subscribes to that after `ms`.
    Replay {
        ms: Millis,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        max_size: Option<NonZeroUsize>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        window: Option<Millis>,
    },
    /// Merges two subscribers to the shared source. The second joins after `ms`.
    Share {
        ms: Millis,
    },
    /// The same, where the first takes one value, and the source stops when both have left.
    ShareReplay {
        ms: Millis,
        size: NonZeroUsize,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        window: Option<Millis>,
        reset: bool,
    },
    /// By a number's remainder. Merges the groups, as `[key, value]` and then `[key, "close"]`.
    GroupBy {
        size: NonZeroUsize,
        on: Kind,
        /// When a group expires.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        ms: Option<Millis>,
    },
    SkipUntil {
        inner: Box<Pipeline>,
    },
    Buffer {
        inner: Box<Pipeline>,
    },
    ExhaustMap {
        inner: Box<Pipeline>,
    },
    Expand {
        inner: Box<Pipeline>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        limit: Option<NonZeroUsize>,
    },
    TakeUntil {
        inner: Box<Pipeline>,
    },
    SwitchMap {
        inner: Box<Pipeline>,
    },
    MergeMap {
        inner: Box<Pipeline>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        limit: Option<NonZeroUsize>,
    },
    ConcatMap {
        inner: Box<Pipeline>,
    },
    WithLatestFrom {
        inner: Box<Pipeline>,
    },
    CatchError {
        inner: Box<Pipeline>,
    },
    Skip {
        count: usize,
    },
    StartWith {
        value: Value,
    },
    Collect {},
    BufferCount {
        size: NonZeroUsize,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        step: Option<NonZeroUsize>,
    },
    Pairwise {},
    /// Counts the values.
    Reduce {},
    /// Halves the even numbers, and drops all else.
    FilterMap {},
    /// Sends `"saw next"`, `"saw error"` or `"saw complete"` before each notification.
    TapAll {},
    /// Makes an async call that is ready at once with the value. If `fails`, it is the operator's
    /// `try_` form, and a multiple of three is an error.
    MapAsync {
        how: Flatten,
        fails: bool,
        /// Only for `merge`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        limit: Option<NonZeroUsize>,
    },
}

/// Which of `merge_map_async`, `concat_map_async` and `switch_map_async`.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Flatten {
    Merge,
    Concat,
    Switch,
}

impl Operator {
    fn inner(&self) -> Option<&Pipeline> {
        match self {
            Self::Timeout { inner, .. } => inner.as_deref(),
            Self::TakeUntil { inner }
            | Self::SkipUntil { inner }
            | Self::Buffer { inner }
            | Self::ExhaustMap { inner }
            | Self::Expand { inner, .. }
            | Self::SwitchMap { inner }
            | Self::MergeMap { inner, .. }
            | Self::ConcatMap { inner }
            | Self::WithLatestFrom { inner }
            | Self::CatchError { inner } => Some(inner),
            _ => None,
        }
    }
}

/// The options of `buffer_time` and `window_time`.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Spans {
    pub on: Kind,
    pub ms: Millis,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub every: Option<Millis>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_size: Option<NonZeroUsize>,
}

/// The options of `retry` and `repeat`. `ms` is a pause on the async scheduler.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Rounds {
    pub count: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ms: Option<Millis>,
}

/// When a cold source sends what.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Event(
    pub Millis,
    pub EventKind,
    #[serde(default, skip_serializing_if = "Value::is_null")] pub Value,
);

impl Event {
    /// The event's value, as the text of an error.
    pub fn error_text(&self) -> String {
        self.2
            .as_str()
            .map_or_else(|| self.2.to_string(), str::to_owned)
    }
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum EventKind {
    Next,
    Error,
    Complete,
}
