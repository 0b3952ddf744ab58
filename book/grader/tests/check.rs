//! `check` on the library, and on small crates that are the library but for one thing.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use grader::{CHAPTERS, Report, check};
use tempfile::TempDir;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(2)
        .unwrap()
}

/// A crate whose `src/lib.rs` is `code`, and which can use the library as `full`.
fn reader(code: &str) -> TempDir {
    let dependency = format!("full = {{ package = 'rx-scheduler', path = {:?} }}", root());
    package("name = 'mine'\nedition = '2021'", &dependency, code)
}

fn package(fields: &str, dependencies: &str, code: &str) -> TempDir {
    let dir = tempfile::Builder::new()
        .prefix("my crate ")
        .tempdir()
        .unwrap();
    let manifest = format!("[package]\n{fields}\n[dependencies]\n{dependencies}");
    fs::create_dir(dir.path().join("src")).unwrap();
    for (name, text) in [
        ("Cargo.toml", &*manifest),
        ("src/lib.rs", code),
        ("src/main.rs", "broken"),
    ] {
        fs::write(dir.path().join(name), text).unwrap();
    }
    dir
}

/// The library, with `items` in the place of their namesakes in `module`.
fn library_but(module: &str, items: &str) -> String {
    format!("pub use full::*; pub mod {module} {{ pub use full::{module}::*; {items} }}")
}

fn grade(chapter: &str, code: &str) -> Report {
    check(chapter, reader(code).path(), None).unwrap()
}

#[track_caller]
fn assert_fails(report: &Report, says: &[&str]) {
    let text = report.to_string();
    assert!(!report.is_pass(), "{text}");
    assert!(says.iter().all(|words| text.contains(words)), "{text}");
    let (passed, failed, others) = (report.passed, report.failed, report.not_applicable);
    let counts = format!("\n{passed} passed, {failed} failed, {others} not applicable\n");
    assert!(text.ends_with(&counts), "{text}");
}

#[test]
fn the_library_passes_more_cases_in_each_chapter() {
    let mut before = 0;
    for chapter in CHAPTERS {
        let report = check(chapter, root(), None).unwrap();
        assert!(
            report.is_pass() && report.passed > before,
            "{chapter}: {report}"
        );
        before = report.passed;
    }
}

#[test]
fn a_wrong_trace_comes_with_its_program_and_rule() {
    let report = grade(
        "asap.md",
        &library_but("prelude", "pub use full::Async as Asap;"),
    );
    assert_fails(
        &report,
        &[
            "on asap",
            "<- first difference",
            "rule 4",
            "opens the next one.",
        ],
    );
}

#[test]
fn an_interval_that_runs_once_is_caught_before_there_are_actions() {
    let host = "
        use std::{rc::Rc, time::Duration};
        pub struct Once(Rc<dyn Host>);
        pub fn current() -> Once { Once(full::host::current()) }
        impl Once {
            pub fn now(&self) -> Duration { self.0.now() }
            pub fn set_interval(&self, period: Duration, task: Rc<dyn Task>) -> full::Subscription {
                set_timeout(period, || task.execute())
            }
            pub fn clear_interval(&self, id: full::Subscription) { id.unsubscribe() }
        }";
    let report = grade("event_loop", &library_but("host", host));
    assert_fails(
        &report,
        &[
            "set interval tick every 10 ms",
            "An interval is armed again",
        ],
    );
}

#[test]
fn an_interval_that_is_never_cleared_is_stopped_with_its_trace() {
    let host = "
        pub fn set_timeout(delay: std::time::Duration, work: impl FnOnce() + 'static) {
            let work = std::cell::Cell::new(Some(work));
            let task = move || drop(work.take().map(|work| work()));
            current().set_interval(delay, std::rc::Rc::new(task));
        }";
    let report = grade("event-loop", &library_but("host", host));
    assert_fails(
        &report,
        &["never cleared", "| 10 timer", "Timers run by deadline"],
    );
}

#[test]
fn a_missing_item_is_named_and_nothing_else() {
    let prelude = "EventLoop, Subscription, Scheduler, Action, Async, Asap as ASAP";
    let code =
        format!("pub use full::*; pub mod prelude {{ pub use full::prelude::{{{prelude}}}; }}");
    assert!(grade("async", &code).is_pass());
    let report = grade("asap", &code);
    let says =
        "error: your crate has no `Asap` in its prelude, which the chapter `asap` adds\n\n0 passed";
    assert_fails(&report, &[says]);
    assert_eq!(report.to_string().lines().count(), 3);
}

#[test]
fn a_misspelt_function_or_a_wrong_signature_is_named() {
    let misspelt = "pub use full::EventLoop; pub mod host { pub use full::host::{current, queue_microtask, set_timeout as settimeout}; }";
    assert_fails(
        &grade("event-loop", misspelt),
        &["has no `host::set_timeout`"],
    );
    let millis = library_but("host", "pub fn set_timeout(_: u64, _: impl FnOnce()) {}");
    assert_fails(
        &grade("event-loop", &millis),
        &["`host::set_timeout`, and yours differs", "expected `u64`"],
    );
}

#[test]
fn the_readers_own_error_is_in_rustcs_words_whatever_the_crate_is_called() {
    for name in ["rx-scheduler", "grader"] {
        let fields =
            format!("name = '{name}'\nversion = '0.1.0'\nedition = '2024'\n[lib]\nname = 'other'");
        let dir = package(&fields, "", "pub const WRONG: u8 = \"\";");
        let report = check("event-loop", dir.path(), None).unwrap();
        assert_fails(
            &report,
            &["Your crate does not compile", "error[E0308]", "lib.rs:1"],
        );
        assert!(report.failed > 0);
    }
}

#[test]
fn an_older_file_is_still_the_one_graded_and_the_folder_is_left_alone() {
    let dir = reader("pub use full::*;");
    assert!(check("event-loop", dir.path(), None).unwrap().is_pass());
    let emptied = File::create(dir.path().join("src/lib.rs")).unwrap();
    emptied.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    assert_fails(
        &check("event-loop", dir.path(), None).unwrap(),
        &["has no `EventLoop`"],
    );
    assert_eq!(fs::read_dir(dir.path()).unwrap().count(), 2);
}

const CASE: &str =
    r#"{"name":"n","program":[{"do":"log","text":"hi"}],"expect":["0 hi","0 idle"]}"#;
const BEYOND: &str = r#"{"name":"n","program":[{"do":"subscribe","id":"s","to":{"from":"never"}}],"expect":["0 idle"]}"#;

fn file(dir: &TempDir, text: &[u8]) -> PathBuf {
    let path = dir.path().join("cases.jsonl");
    fs::write(&path, text).unwrap();
    path
}

#[test]
fn a_file_of_cases_replaces_the_built_in_ones() {
    let dir = reader("pub use full::*;");
    let with =
        |text: &str| check("event-loop", dir.path(), Some(&file(&dir, text.as_bytes()))).unwrap();
    let report = with(&format!("\u{feff}{CASE}\r\n\r\n{BEYOND}"));
    assert_eq!(report.to_string(), "1 passed, 0 failed, 1 not applicable\n");
    assert_fails(&with(BEYOND), &["No case applies"]);
}

#[test]
fn wrong_arguments_are_explained() {
    let dir = reader("");
    let error = |chapter, dir: &Path, cases: Option<&Path>| {
        format!("{:#}", check(chapter, dir, cases).unwrap_err())
    };
    assert!(error("soon", dir.path(), None).contains("\n  subscribe-on-observe-on\n"));
    let absent = dir.path().join("absent");
    assert!(error("asap", &absent, None).contains("there is no folder"));
    assert!(error("asap", dir.path(), Some(&absent)).contains("cannot read the cases"));
    for line in [&b"{"[..], b"{}", b"\xff"] {
        let cases = file(&dir, &[CASE.as_bytes(), b"\n\n", line].concat());
        assert!(error("asap", dir.path(), Some(&cases)).contains("malformed at line 3: "));
    }
    fs::remove_file(dir.path().join("src/lib.rs")).unwrap();
    assert!(error("asap", dir.path(), None).contains("has no src/lib.rs"));
}
