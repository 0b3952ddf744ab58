//! Every case gives its expected trace, through the library and through the `replay` program.

use std::io::Write;
use std::process::{Command, Output, Stdio};

use conformance::{Kind, Library, Program, Schedulers, TooLong, cases, run, run_within};
use pretty_assertions::assert_eq;
use rx_scheduler::scheduler::AnyScheduler;

fn check(file: &str, count: usize) {
    let cases = cases(file);
    assert_eq!(cases.len(), count);
    for case in cases {
        assert_eq!(
            run(&case.program, Library),
            Ok(case.expect),
            "{}",
            case.name
        );
    }
}

#[test]
fn schedulers() {
    check("schedulers", 250);
}

#[test]
fn observe() {
    check("observe", 150);
}

#[test]
fn operators() {
    check("operators", 300);
}

#[test]
fn departures() {
    check("departures", 100);
}

#[test]
fn the_schedulers_are_a_parameter() {
    struct AllAsync;
    impl Schedulers for AllAsync {
        fn scheduler(&self, _: Kind, _: bool) -> AnyScheduler {
            AnyScheduler::new(rx_scheduler::Async)
        }
    }
    let program = parse(r#"{"do":"schedule","id":"a","on":"frame","ms":0}"#);
    assert_eq!(run(&program, Library).unwrap(), ["16 a", "16 idle"]);
    assert_eq!(run(&program, AllAsync).unwrap(), ["0 a", "0 idle"]);
}

fn parse(steps: &str) -> Program {
    serde_json::from_str(&format!(r#"{{"program":[{steps}]}}"#)).unwrap()
}

#[test]
fn an_endless_program_is_refused_on_every_scheduler() {
    for on in ["async", "asap", "frame", "queue"] {
        for ms in [0, 1] {
            let program = parse(&format!(
                r#"{{"do":"subscribe","id":"s","to":{{"from":"interval","ms":{ms},"on":"{on}"}}}}"#
            ));
            assert_eq!(
                run_within(100, &program, Library),
                Err(TooLong::Callbacks(100)),
                "{on} {ms}"
            );
        }
    }
}

fn replay(input: &[u8]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_replay"));
    let mut child = command
        .args(["--max-memory", "384"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    child.wait_with_output().unwrap()
}

const GOOD: &str = r#"{"program":[{"do":"timeout","ms":1.5,"body":[{"do":"log","text":"hi"}]}]}"#;
const GOOD_TRACE: &str = "[\"1.5 hi\",\"1.5 idle\"]\n";

#[test]
fn replay_reads_files_as_editors_save_them() {
    for input in [
        format!("{GOOD}\n{GOOD}\n"),
        format!("\u{feff}{GOOD}\r\n\r\n  \r\n{GOOD}"),
    ] {
        let output = replay(input.as_bytes());
        assert!(output.status.success());
        assert_eq!(
            String::from_utf8(output.stdout).unwrap(),
            GOOD_TRACE.repeat(2)
        );
    }
}

#[test]
fn replay_names_the_line_and_the_cause() {
    let faults: [(&[u8], &str); 7] = [
        (b"{", "EOF while parsing"),
        (b"{}", "missing field `program`"),
        (br#"{"program":[{"do":"jump"}]}"#, "unknown variant `jump`"),
        (
            br#"{"program":[{"do":"schedule","id":"a","on":"soon","ms":0}]}"#,
            "unknown variant `soon`",
        ),
        (
            br#"{"program":[{"do":"timeout","ms":-1,"body":[]}]}"#,
            "-1 is not a time",
        ),
        (
            br#"{"program":[{"do":"log","text":"a","txet":"b"}]}"#,
            "unknown field `txet`",
        ),
        (b"\xff", "UTF-8"),
    ];
    for (line, cause) in faults {
        let output = replay(&[GOOD.as_bytes(), b"\n\n", line].concat());
        let error = String::from_utf8(output.stderr).unwrap();
        assert!(
            error.starts_with("replay: line 3: ") && error.contains(cause),
            "{error}"
        );
        assert_eq!(output.status.code(), Some(1));
        assert_eq!(String::from_utf8(output.stdout).unwrap(), GOOD_TRACE);
    }
}

fn subscribe(source: &str, operator: &str, times: usize) -> String {
    let pipe = vec![operator; times].join(",");
    format!(r#"{{"do":"subscribe","id":"s","to":{{{source},"pipe":[{pipe}]}}}}"#)
}

fn replay_steps(steps: &str) -> Output {
    replay(format!(r#"{{"program":[{steps}]}}"#).as_bytes())
}

const ONE: &str = r#""from":"of","values":[1]"#;

#[test]
fn replay_runs_a_pipe_of_ten_thousand_operators() {
    let output = replay_steps(&subscribe(ONE, r#"{"op":"take","count":2}"#, 10_000));
    assert_eq!(
        String::from_utf8(output.stdout).unwrap(),
        "[\"0 s next 1\",\"0 s complete\",\"0 idle\"]\n"
    );
}

#[test]
fn replay_refuses_absurd_programs() {
    let relay = |n: usize| {
        let (from, to) = (format!(r#""from":"subject","name":"{n}""#), n + 1);
        let push = format!(r#"{{"do":"next","name":"{to}","value":0}}"#);
        format!(r#"{{"do":"subscribe","id":"s","to":{{{from}}},"runs":[[{push}]]}},"#)
    };
    let relays =
        String::from_iter((0..26_000).map(relay)) + r#"{"do":"next","name":"0","value":0}"#;
    let doubling = r#"{"op":"buffer_time","on":"async","ms":5,"every":1}"#;
    let text = format!(r#""from":"of","values":["{}"]"#, "x".repeat(1 << 21));
    for (steps, cause) in [
        (subscribe(ONE, r#"{"op":"collect"}"#, 25_000), "too deep"),
        (relays, "too deep"),
        (
            subscribe(&text, r#"{"op":"skip","count":0}"#, 7_000),
            "do too much",
        ),
        (
            subscribe(r#""from":"interval","on":"async","ms":1"#, doubling, 60),
            "more than 384 MiB",
        ),
    ] {
        let output = replay_steps(&steps);
        let error = String::from_utf8(output.stderr).unwrap();
        assert!(
            error.starts_with("replay: line 1: ") && error.contains(cause),
            "{cause}: {error}"
        );
        assert_eq!(output.status.code(), Some(1));
    }
}
