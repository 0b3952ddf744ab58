use conformance::streams::{Operator, Source};
use conformance::{CASE_FILES, cases};
use playground::{menu, parse};
use pretty_assertions::assert_eq;
use serde_json::{json, to_value};

use crate::{PAGE, output, refusal};

#[test]
fn every_conformance_case_gives_its_trace_or_is_refused_for_its_fail_step() {
    let mut played = 0;
    for mut case in CASE_FILES.iter().flat_map(|(file, _)| cases(file)) {
        // It matters only when something fails.
        case.program.cancel_batch = false;
        let text = case.program.to_string();
        if text.contains("fail with") {
            assert!(refusal(&text).contains("cannot catch"), "{}", case.name);
        } else {
            assert_eq!(output(&text), case.expect, "{}", case.name);
            assert_eq!(parse(&text).unwrap().program.to_string(), text);
            played += 1;
        }
    }
    assert!(played > 700, "{played}");
}

#[test]
fn the_menu_and_the_page_have_every_source_and_operator_of_the_interpreter() {
    // Serde's complaint lists the names that it knows.
    let complaints = [
        serde_json::from_value::<Source>(json!({"from": "?"})).unwrap_err(),
        serde_json::from_value::<Operator>(json!({"op": "?"})).unwrap_err(),
    ];
    for (complaint, group) in complaints.iter().zip(&menu().groups[1..]) {
        let complaint = complaint.to_string();
        let mut known = Vec::from_iter(complaint.split('`').skip(3).step_by(2));
        // These are test rigs, with closures or subscribers built in, and would mislead under their names.
        let rigs = "replay share share_replay group_by reduce filter_map tap_all map_async";
        known.retain(|name| rigs.split(' ').all(|rig| rig != *name));
        let mut offered = Vec::from_iter(group.snippets.iter().map(|snippet| snippet.title));
        known.sort();
        offered.sort();
        assert_eq!(offered, known);
        for name in known {
            let forms = [format!("`{name}`"), format!("`{name}(")];
            assert!(forms.iter().any(|form| PAGE.contains(form)), "{name}");
        }
    }
}

#[test]
fn options_fill_their_fields() {
    let text = "subscribe s to timer(asap, 1.5 ms, period: 2 ms)
        .throttle_time(queue)
        .buffer_time(async, 3 ms, max_size: 2, every: 4 ms)
        .timeout(frame, 5 ms, first: 6 ms, fall_back: never())
        .retry(1, after: 7 ms).merge_map(empty(), limit: 8)";
    let pipeline = json!({"from": "timer", "on": "asap", "ms": 1.5, "period": 2, "pipe": [
        {"op": "throttle_time", "on": "queue", "ms": 0, "leading": true, "trailing": false},
        {"op": "buffer_time", "on": "async", "ms": 3, "max_size": 2, "every": 4},
        {"op": "timeout", "on": "frame", "ms": 5, "first": 6, "inner": {"from": "never"}},
        {"op": "retry", "count": 1, "ms": 7},
        {"op": "merge_map", "inner": {"from": "empty"}, "limit": 8},
    ]});
    let program = to_value(parse(text).unwrap().program).unwrap();
    assert_eq!(program["program"][0]["to"], pipeline);
}

#[test]
fn layout_and_comments_do_not_matter() {
    let text = "  // hello\r\n\r\n  in a timer,after 5ms: // \"\r\n\t\t\tlog \"a // \\\"b\\\"\"\r\n  log \"é\"";
    assert_eq!(output(text), ["0 é", "5 a // \"b\"", "5 idle"]);
    assert_eq!(output(""), ["0 idle"]);
}

#[test]
fn a_mistake_is_named_with_its_line() {
    #[rustfmt::skip]
    let mistakes = [
        ("log \"a\"\n\nschedule a on soon", "3: Expected `async`, `asap`, `frame` or `queue`, but found `soon`."),
        ("schedule a", "1: Expected `on`, but the line ends."),
        ("schedule a on asap 5 ms", "1: Expected `after 10 ms` or the end of the line, but found `5`."),
        ("reschedule a after -1 ms", "1: Expected a time, such as `10 ms`, but found `-1`."),
        ("reschedule a after 1 s", "1: Expected `ms`, but found `s`."),
        ("cancel a b", "1: Expected the end of the line, but found `b`."),
        ("log hello", "1: Expected a quoted text"),
        ("log \"hello", "1: A text needs a closing"),
        ("log “hello”", "1: Put a text in straight double quotes"),
        ("log \"hello\r\nlog \"b\"", "1: A text needs a closing"),
        (r#"log "C:\dir""#, "1: In a text, a backslash"),
        (r#"log "C:\users""#, "1: In a text, a backslash"),
        (r#"push "C:\" into x"#, "1: In a text, a backslash"),
        (r#"log "C:\""#, "1: In a text, a backslash"),
        ("log \"a\tb\"", "1: A text cannot hold a tab"),
        ("subscribe s to of([1,2)", "1: A `]` is missing before this `)`."),
        ("subscribe s to merge([\n  never(])", "2: A `)` is missing before this `]`."),
        ("subscribe s to of([1]))", "1: This `)` closes nothing."),
        ("in a timer:", "1: Expected a delay, as in `in a timer, after 10 ms:`, but found `:`."),
        ("subscribe s to never().debounceTime(10)", "1: Expected `debounce_time`, but found `debounceTime`."),
        ("print 1", "1: Expected a step: `log`"),
        ("log \"a\"\n  log \"b\"", "2: Nothing can be indented under `log`."),
        ("in a microtask:\n    cancel a\n  cancel b", "3: This line is not indented like any above it."),
        ("schedule a on asap\n  cancel a", "2: Expected `on run 1:`"),
        ("schedule a on asap\non run 1:", "2: Indent this line under"),
        ("schedule a on asap\n  on run 0:", "2: Expected a number from 1 to 100"),
        ("schedule a on asap\n  on run 1:\n  on run 1:", "3: There is already an `on run 1:`"),
        ("subscribe s to never()\n  on run 1:", "2: Expected `value`, but found `run`."),
        ("subscribe s to of([1\nlog \"a\"", "1: A `[` is never closed."),
        ("subscribe s to of([1 2])", "1: Expected `,` or `]`, but found `2`. For example: `of([1, 2, 3])`."),
        ("subscribe s to never()\n  .map(1)", "2: Expected an operator (subscribe_on, "),
        ("subscribe s to merge([\n  timer(5 ms)])", "2: Expected `async`, `asap`, `frame` or `queue`, but found `5`. For example: `timer("),
        ("in a microtask:\n  fail with \"boom\"", "2: The playground has no `fail` step. A failure is a panic"),
    ];
    for (text, start) in mistakes {
        assert!(
            refusal(text).starts_with(start),
            "{text}: {}",
            refusal(text)
        );
    }
}

#[test]
fn a_name_may_be_in_any_script() {
    for name in ["नमस्ते", "தமிழ்", "น้ำ", "می\u{200c}رود", "e\u{301}", "名前"]
    {
        let lines = output(&format!("schedule {name} on asap"));
        assert_eq!(lines[0], format!("0 {name}"));
    }
}

#[test]
fn a_name_that_nothing_makes_gets_a_hint_and_the_program_still_runs() {
    #[rustfmt::skip]
    let programs = [
        ("schedule save on asap\ncancel safe", "2: Nothing is called `safe`, so this does nothing. The program has `save`."),
        ("cancel a", "1: Nothing is called `a`, so this does nothing."),
        ("subscribe s to never()\nreschedule s", "2: No action is called `s`, so this does nothing."),
        ("subscribe s to subject(x)\npush [1] into y", "2: No subject is called `y`, so this does nothing. The program has `x`."),
        ("cancel a\nschedule a on asap\nsubscribe s to subject(x)\npush 1 into x\ncancel s", ""),
    ];
    for (text, expected) in programs {
        let hint = playground::play(text).unwrap().hint;
        let hint = hint.map(|it| format!("{}: {}", it.line.unwrap(), it.message));
        assert_eq!(hint.unwrap_or_default(), expected);
    }
}

#[test]
fn the_recording_names_actions_and_points_at_their_lines() {
    let text = "// a comment\nschedule a on asap\n  on run 1:\n    log \"inside\"\nsubscribe s to of([1])\n  .take(1)";
    let recording = playground::play(text).unwrap().recording;
    let line_of = |words: &str| {
        let step = recording
            .steps
            .iter()
            .find(|step| step.says.contains(words));
        step.expect(words).at
    };
    assert_eq!(line_of("“a” is scheduled on Asap"), Some([2, 2]));
    assert_eq!(line_of("prints “inside”"), Some([4, 4]));
    assert_eq!(line_of("prints “s next 1”"), Some([5, 6]));
    assert_eq!(recording.output, ["s next 1", "s complete", "a", "inside"]);
}
