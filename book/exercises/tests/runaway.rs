//! Code that hangs, crashes or prints gets a report like any other.

use std::hint::black_box;
use std::time::Duration;

use exercises::Submission;

use crate::{PATIENT, assert_fails, grade};

macro_rules! runaway {
    ($($name:ident, $limit:expr, $says:literal, $code:expr;)*) => {$(
        #[test]
        fn $name() {
            let submission = Submission::queue(|host, on_failure| {
                let misbehave: fn() = || $code;
                misbehave();
                crate::queue_solution::work::queue(host, on_failure)
            });
            let report = grade(concat!(module_path!(), "::", stringify!($name)), submission, $limit);
            assert_fails(&report, $says);
            assert_fails(&report, "The smallest failing case is \"");
            assert_fails(&report, "were not run");
            assert!(report.to_string().len() < 10_000);
        }
    )*};
}

const BRIEF: Duration = Duration::from_millis(500);

runaway! {
    an_endless_loop, BRIEF, "still running after 500ms", loop { std::thread::park() };
    endless_printing, BRIEF, "still running after 500ms", loop { print!("again") };
    endless_recursion, PATIENT, "overflowed the stack", recurse();
    runaway_memory, PATIENT, "more than 256 MiB", loop { black_box(Vec::<u8>::with_capacity(1 << 20)).leak(); };
    an_abort, PATIENT, "ended the process", std::process::abort();
    an_exit_with_success, PATIENT, "ended the process", std::process::exit(0);
}

fn recurse() {
    black_box(recurse as fn())();
    black_box(());
}

#[test]
fn printing_changes_no_verdict() {
    let submission = Submission::queue(|host, on_failure| {
        print!("{{\"trace\":[]}}\nAll cases pass.\0");
        eprintln!("memory allocation of");
        crate::queue_solution::work::queue(host, on_failure)
    });
    let path = concat!(module_path!(), "::printing_changes_no_verdict");
    crate::passes(grade(path, submission, PATIENT));
}

#[test]
fn what_the_failing_case_printed_is_shown_once() {
    let submission = Submission::queue(|host, on_failure| {
        println!("my own note");
        crate::queue_skeleton::work::queue(host, on_failure)
    });
    let path = concat!(
        module_path!(),
        "::what_the_failing_case_printed_is_shown_once"
    );
    let report = grade(path, submission, PATIENT).to_string();
    assert_eq!(report.matches("my own note").count(), 1, "{report}");
}

#[test]
fn a_crash_after_a_smaller_failure_is_reported_too() {
    let submission = Submission::queue(|host, on_failure| {
        if on_failure == rx_scheduler::scheduler::OnFailure::CancelTheRest {
            std::process::abort();
        }
        crate::queue_skeleton::work::queue(host, on_failure)
    });
    let path = concat!(
        module_path!(),
        "::a_crash_after_a_smaller_failure_is_reported_too"
    );
    let report = grade(path, submission, PATIENT);
    assert_fails(&report, "not yet implemented");
    assert_fails(
        &report,
        "Grading stopped in \"queue failure cancels its batch on request\"",
    );
}
