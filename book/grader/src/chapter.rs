//! The chapters of the book's first part, and which of them a program needs.

use anyhow::{Context, Result};
use conformance_core::streams::{Operator, Pipeline, Source};
use conformance_core::{Kind, Program, Step};

use crate::cases::all_steps;

/// The chapters that can be checked, in order. Each is its page's file name without `.md`.
pub const CHAPTERS: [&str; 9] = [
    "event-loop",
    "scheduler-and-action",
    "async",
    "asap",
    "animation-frame",
    "queue",
    "observables",
    "subscribe-on-observe-on",
    "delay",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Chapter {
    EventLoop,
    SchedulerAndAction,
    Async,
    Asap,
    AnimationFrame,
    Queue,
    Observables,
    SubscribeOnObserveOn,
    Delay,
    /// For what the reader never builds.
    Beyond,
}

use Chapter::*;

impl Chapter {
    const ALL: [Self; CHAPTERS.len()] = [
        EventLoop,
        SchedulerAndAction,
        Async,
        Asap,
        AnimationFrame,
        Queue,
        Observables,
        SubscribeOnObserveOn,
        Delay,
    ];

    pub(crate) fn find(name: &str) -> Result<Self> {
        let wanted = name.strip_suffix(".md").unwrap_or(name).replace('_', "-");
        let index = CHAPTERS.iter().position(|known| *known == wanted);
        index.map(|index| Self::ALL[index]).with_context(|| {
            let list = CHAPTERS.join("\n  ");
            format!("no chapter is called `{name}`. These can be checked:\n\n  {list}")
        })
    }

    /// The names of the chapters up to this one.
    pub(crate) fn so_far(self) -> &'static [&'static str] {
        &CHAPTERS[..=self as usize]
    }

    /// The first chapter whose crate must give `program`'s trace.
    pub(crate) fn needed_by(program: &Program) -> Self {
        if program.cancel_batch {
            return Beyond;
        }
        let steps = all_steps(&program.steps).into_iter();
        steps.map(for_step).fold(EventLoop, Self::max)
    }
}

fn for_step(step: &Step) -> Chapter {
    match step {
        Step::Log { .. } | Step::Microtask { .. } | Step::Timeout { .. } => EventLoop,
        Step::Schedule { id, on, runs, .. } => {
            let keeps = runs.iter().any(|run| shows_kept_interval(id, run));
            for_scheduler(*on).max(if keeps { Async } else { SchedulerAndAction })
        }
        Step::Reschedule { .. } | Step::Cancel { .. } => SchedulerAndAction,
        Step::Fail { .. } => Async,
        Step::Subscribe { to, .. } => for_pipeline(to),
        Step::Next { .. } => Observables,
    }
}

fn for_scheduler(kind: Kind) -> Chapter {
    match kind {
        Kind::Async => SchedulerAndAction,
        Kind::Asap => Asap,
        Kind::Frame => AnimationFrame,
        Kind::Queue => Queue,
    }
}

/// A kept interval is armed when the run ends, and a fresh timer when the action is rescheduled.
/// Only a timer that is armed in between can tell them apart.
fn shows_kept_interval(action: &str, run: &[Step]) -> bool {
    let is_own = |step: &&Step| matches!(step, Step::Reschedule { id, .. } if **id == *action);
    let mut later = run.iter().skip_while(|step| !is_own(step)).skip(1);
    later.any(|step| {
        matches!(
            step,
            Step::Schedule { .. } | Step::Timeout { .. } | Step::Reschedule { .. }
        )
    })
}

fn for_pipeline(pipeline: &Pipeline) -> Chapter {
    let source = match pipeline.source {
        Source::Of { .. } | Source::Subject { .. } | Source::Cold { .. } => Observables,
        Source::Timer { .. } | Source::Interval { .. } => Delay,
        _ => Beyond,
    };
    let operators = pipeline.pipe.iter().map(|operator| match operator {
        Operator::Take { .. } => Observables,
        Operator::SubscribeOn { .. } | Operator::ObserveOn { .. } => SubscribeOnObserveOn,
        Operator::Delay { .. } => Delay,
        _ => Beyond,
    });
    operators.fold(source, Chapter::max)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn by_the_last_chapter_only_cancel_batch_is_left_out() {
        for case in crate::built_in_cases() {
            let is_left_out = Chapter::needed_by(&case.program) > Delay;
            assert_eq!(is_left_out, case.program.cancel_batch, "{}", case.name);
        }
    }

    #[test]
    fn every_chapter_brings_cases_of_its_own() {
        let cases = crate::built_in_cases();
        for chapter in Chapter::ALL {
            let own = cases
                .iter()
                .filter(|case| Chapter::needed_by(&case.program) == chapter);
            assert!(own.count() >= 10, "{chapter:?}");
        }
    }

    #[test]
    fn a_timer_after_a_reschedule_waits_for_the_kept_interval() {
        let again = r#"{"do":"reschedule","id":"a","ms":5}"#;
        let timer = r#"{"do":"timeout","ms":5,"body":[]}"#;
        let needs = |first, second| {
            let action = format!(r#""id":"a","on":"async","ms":5,"runs":[[{first},{second}]]"#);
            let json = format!(r#"{{"program":[{{"do":"schedule",{action}}}]}}"#);
            Chapter::needed_by(&serde_json::from_str(&json).unwrap())
        };
        assert_eq!(needs(timer, again), SchedulerAndAction);
        assert_eq!(needs(again, timer), Async);
    }
}
