//! Cases that a conformance program cannot express, such as a loop that is dropped.
//!
//! The driver has each as Rust, under its name. Here is what the reader is told about it.

use conformance_core::{Case, Program, Step};

use crate::chapter::Chapter;
use crate::rules::Rule;

/// Begins the text of the one step that stands for a scenario.
const MARK: char = '\0';

pub(crate) struct Scenario {
    name: &'static str,
    chapter: Chapter,
    pub(crate) program: &'static [&'static str],
    expect: &'static [&'static str],
    pub(crate) rule: Rule,
}

const SCENARIOS: [Scenario; 5] = [
    Scenario {
        name: "work that runs once closes its subscription",
        chapter: Chapter::SchedulerAndAction,
        program: &[
            "Async.schedule_after a, in 5 ms",
            "Async.schedule b",
            "Async.schedule c, and add it to a parent",
            "unsubscribe the parent",
            "run the loop",
        ],
        expect: &["b at 0 ms", "a at 5 ms", "a is closed"],
        rule: Rule::ONE_SHOT,
    },
    Scenario {
        name: "a failure leaves the outer host current",
        chapter: Chapter::Async,
        program: &[
            "in a timer, after 5 ms:",
            "  run another loop, whose program fails",
            "  read the current host's clock",
        ],
        expect: &["the clock says 5 ms"],
        rule: Rule::CURRENT,
    },
    Scenario {
        name: "a dropped loop cancels what is pending",
        chapter: Chapter::AnimationFrame,
        program: &["schedule on async, asap and frame", "drop the loop"],
        expect: &["async is closed", "asap is closed", "frame is closed"],
        rule: Rule::DROPPED,
    },
    Scenario {
        name: "a dropped loop cancels what comes later",
        chapter: Chapter::AnimationFrame,
        program: &[
            "make actions on async, asap and frame",
            "drop the loop",
            "schedule each action",
        ],
        expect: &["async is closed", "asap is closed", "frame is closed"],
        rule: Rule::DROPPED,
    },
    Scenario {
        name: "a failure above observe_on ends the whole stream",
        chapter: Chapter::SubscribeOnObserveOn,
        program: &[
            "subscribe s to (a source that fails).subscribe_on(async).observe_on(async)",
            "run the loop",
        ],
        expect: &["s is closed"],
        rule: Rule::Stream("A failure anywhere"),
    },
];

/// The name of the scenario that `program` stands for, if it stands for one.
pub fn scenario_name(program: &Program) -> Option<&str> {
    match &*program.steps {
        [Step::Log { text }] => text.strip_prefix(MARK),
        _ => None,
    }
}

impl Scenario {
    pub(crate) fn of(case: &Case) -> Option<&'static Self> {
        let name = scenario_name(&case.program)?;
        SCENARIOS.iter().find(|it| it.name == name)
    }

    pub(crate) fn cases(chapter: Chapter) -> impl Iterator<Item = Case> {
        let so_far = SCENARIOS.iter().filter(move |it| it.chapter <= chapter);
        so_far.map(|it| Case {
            name: it.name.to_owned(),
            program: Program {
                steps: [Step::Log {
                    text: format!("{MARK}{}", it.name),
                }]
                .into(),
                cancel_batch: false,
            },
            expect: it.expect.iter().map(|line| line.to_string()).collect(),
            rxjs: None,
        })
    }
}
