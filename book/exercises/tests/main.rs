//! The grader's verdict on solutions, skeletons and wrong solutions.

mod command;
mod runaway;

use std::time::Duration;

use exercises::{Report, Submission};
use pretty_assertions::assert_eq;

const CHAPTER: &str = include_str!("../../src/build-it-yourself.md");

/// Only a hung test comes near it, however busy the machine.
const PATIENT: Duration = Duration::from_secs(300);

/// The grader's worker is this executable again, running only the test at `path`.
fn grade(path: &str, submission: Submission, limit: Duration) -> Report {
    let (_crate, test) = path.split_once("::").unwrap();
    exercises::grade(&submission, &[test, "--exact", "--nocapture"], limit).unwrap()
}

/// A test that grades `work::$entry`.
macro_rules! graded {
    ($entry:ident, $check:expr) => {
        #[test]
        fn $entry() {
            let path = concat!(module_path!(), "::", stringify!($entry));
            let submission = exercises::Submission::$entry(work::$entry);
            $check(crate::grade(path, submission, crate::PATIENT));
        }
    };
}

macro_rules! caught {
    ($entry:ident, $says:literal) => {
        graded!($entry, |report| crate::assert_fails(&report, $says));
    };
}

macro_rules! files {
    ($check:path: $($module:ident = $path:literal for $($entry:ident)+,)*) => {$(
        #[path = "."]
        mod $module {
            #[path = $path]
            pub mod work;
            $(graded!($entry, $check);)+
        }
    )*};
}

files! { crate::passes:
    async_solution = "../solutions/async.rs" for async_action,
    batch_solution = "../solutions/batch.rs" for asap animation_frame,
    queue_solution = "../solutions/queue.rs" for queue,
    observe_on_solution = "../solutions/observe_on.rs" for observe_on,
}

files! { crate::is_unwritten:
    async_skeleton = "../skeletons/async.rs" for async_action,
    asap_skeleton = "../skeletons/asap.rs" for asap,
    animation_frame_skeleton = "../skeletons/animation_frame.rs" for animation_frame,
    queue_skeleton = "../skeletons/queue.rs" for queue,
    observe_on_skeleton = "../skeletons/observe_on.rs" for observe_on,
}

#[test]
fn the_library_passes_the_graders_cases() {
    for case in grader::built_in_cases() {
        let trace = conformance::run(&case.program, conformance::Library);
        assert_eq!(trace, Ok(case.expect), "{}", case.name);
    }
}

#[allow(warnings, clippy::all)]
mod mistakes {
    include!(concat!(env!("OUT_DIR"), "/mistakes.rs"));
}

fn passes(report: Report) {
    assert!(report.is_pass() && report.passed >= 50, "{report}");
}

fn is_unwritten(report: Report) {
    assert_fails(&report, "not yet implemented: `");
    assert_eq!(report.passed, 0);
}

fn assert_fails(report: &Report, says: &str) {
    assert!(!report.is_pass(), "{report}");
    assert!(report.to_string().contains(says), "{report}");
}

mod sample_in_the_book {
    use crate::mistakes::batch_runs_nested_work_in_the_same_batch::work;

    graded!(animation_frame, |report: exercises::Report| {
        // The test harness prints in the worker too.
        let report = report.to_string();
        let (sample, _) = report.split_once("Printed during").unwrap();
        let count = report.lines().last().unwrap();
        let chapter = crate::CHAPTER.replace('\r', "");
        assert!(
            chapter.contains(&format!("{sample}{count}\n```")),
            "{report}"
        );
    });
}

#[test]
fn the_chapter_has_the_skeletons_rules_and_hints() {
    let words = |text: &str| {
        let words = text
            .split_whitespace()
            .filter(|word| !word.starts_with("//"));
        Vec::from_iter(words).join(" ")
    };
    let chapter = words(CHAPTER);
    for exercise in &exercise_folder::EXERCISES {
        let skeleton = words(exercise.skeleton);
        let (_, rules) = skeleton.split_once("# Rules ").unwrap();
        let (rules, _) = rules.split_once(" Hints are").unwrap();
        let (_, hints) = skeleton.split_once("than the last. 1. ").unwrap();
        let (first, hints) = hints.split_once(" 2. ").unwrap();
        let (second, third) = hints.split_once(" 3. ").unwrap();
        for text in [rules, first, second, third] {
            assert!(chapter.contains(text), "the chapter lacks: {text}");
        }
    }
}
