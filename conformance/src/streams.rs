//! Observables, as they are written in JSON, and how to build them.

use std::rc::Rc;

use rx_scheduler::host;
use rx_scheduler::observable::Notification;
use rx_scheduler::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::budget::Cost;
use crate::interpreter::World;
use crate::{Kind, Millis};

/// What every observable of a program is built into.
pub type Stream = BoxObservable<Value, String>;

/// A source and the operators after it.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Pipeline {
    #[serde(flatten)]
    pub source: Source,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pipe: Vec<Operator>,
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
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
pub enum Operator {
    SubscribeOn { on: Kind, ms: Millis },
    ObserveOn { on: Kind, ms: Millis },
    Delay { on: Kind, ms: Millis },
    Take { count: usize },
}

/// When a cold source sends what.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Event(
    pub Millis,
    pub EventKind,
    #[serde(default, skip_serializing_if = "Value::is_null")] pub Value,
);

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum EventKind {
    Next,
    Error,
    Complete,
}

impl Pipeline {
    pub(crate) fn build(&self, world: &Rc<World>) -> Stream {
        let apply = |stream, operator: &Operator| operator.apply(stream, world);
        self.pipe.iter().fold(self.source.build(world), apply)
    }
}

impl Source {
    fn build(&self, world: &Rc<World>) -> Stream {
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
        }
    }
}

impl Operator {
    fn apply(&self, source: Stream, world: &Rc<World>) -> Stream {
        let on = |kind: &Kind| world.scheduler(*kind);
        match self {
            Self::SubscribeOn { on: kind, ms } => source.subscribe_on(on(kind)).after(ms.0).boxed(),
            Self::ObserveOn { on: kind, ms } => world.parts.observe_on(source, on(kind), ms.0),
            Self::Delay { on: kind, ms } => source.delay(ms.0).on(on(kind)).boxed(),
            Self::Take { count } => source.take(*count).boxed(),
        }
    }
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
