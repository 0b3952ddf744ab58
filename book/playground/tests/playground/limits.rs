use playground::limits::{self, grouped};
use playground::{compare, link, play};
use pretty_assertions::assert_eq;

use crate::{PAGE, output, refusal};

fn stop(text: &str) -> String {
    let played = play(text).unwrap();
    assert!(played.recording.cut_short && played.trace.lines.len() <= limits::LINES);
    played.trace.stopped.expect(text)
}

#[test]
fn an_endless_program_stops_at_the_limit_that_it_names() {
    let wide = "w".repeat(limits::WORD);
    #[rustfmt::skip]
    let programs = [
        ("interval(async, 1 ms)".to_owned(), "500 lines of output"),
        ("interval(queue)".to_owned(), "500 lines of output"),
        ("interval(asap).collect()".to_owned(), "2,000 callbacks"),
        ("interval(queue).collect()".to_owned(), "2,000 callbacks"),
        ("never().sample_time(queue)".to_owned(), "2,000 callbacks"),
        ("animation_frames().collect()".to_owned(), "2,000 callbacks"),
        ("empty().repeat(4294967295)".to_owned(), "2,000 callbacks"),
        (format!("never(){}.collect()", ".window_time(queue, 1 ms)".repeat(50)), "20,000 values"),
        (format!("of([{wide}]).repeat(999)"), "50,000 bytes of output"),
        ("interval(asap).with_latest_from(interval(queue).take(500).collect()).collect()".to_owned(), "20,000 values"),
    ];
    for (source, limit) in programs {
        let text = format!("subscribe s to {source}");
        assert_eq!(
            stop(&text),
            format!("Stopped at the limit of {limit}."),
            "{text}"
        );
    }
}

#[test]
fn subjects_that_multiply_their_values_stop() {
    let pipeline = ".merge_map(subject(x))".repeat(30);
    let pushes = "push 1 into x\n".repeat(100);
    let text = format!("subscribe s to subject(x){pipeline}.collect()\n{pushes}");
    assert!(stop(&text).starts_with("Stopped at the limit"));
}

#[test]
fn a_stopped_program_shows_how_it_began_and_spoils_nothing() {
    let trace = play("subscribe s to interval(async, 5 ms)").unwrap().trace;
    assert_eq!(trace.lines[..2], ["5 s next 0", "10 s next 1"]);
    assert_eq!(output("schedule a on queue"), ["0 a", "0 idle"]);
}

#[test]
fn a_stopped_program_is_recorded_up_to_the_stop() {
    let played = play("schedule a on async\nsubscribe s to empty().repeat(9999)").unwrap();
    let story = Vec::from_iter(played.recording.steps.iter().map(|step| &*step.says));
    assert_eq!(
        story[1..],
        [
            "“a” is scheduled on Async and gets a 0 ms timer of its own from the host.",
            "The program goes on, but the recording stops here."
        ]
    );
}

#[test]
fn only_an_endless_stream_with_no_take_is_told_to_add_one() {
    let advice = |text: &str| {
        let hint = play(text).unwrap().hint.unwrap();
        (hint.line, hint.message.contains("`.take(3)`"))
    };
    let taken = "subscribe s to interval(async, 1 ms).take(1000)";
    assert_eq!(advice(taken), (None, false));
    assert_eq!(advice("subscribe s to of([1]).repeat(999)"), (None, false));
    let second = format!("{taken}\nsubscribe t to timer(async, 1 ms, period: 1 ms)");
    assert_eq!(advice(&second), (Some(2), true));
}

#[test]
fn a_long_recording_is_cut_short_and_the_output_is_not() {
    let played = play("subscribe s to interval(asap).take(400)").unwrap();
    let recording = played.recording;
    assert!(recording.cut_short && recording.steps.len() == recorder::STEP_LIMIT);
    assert_eq!(played.trace.lines.len(), 402);
}

#[test]
fn a_text_runs_at_each_limit_and_is_refused_past_it() {
    type Text = fn(usize) -> String;
    #[rustfmt::skip]
    let shapes: [(usize, Text, &str); 8] = [
        (limits::TEXT, |n| " ".repeat(n), "0: The program is 8,001 bytes long, and the limit is 8,000."),
        (limits::WORD, |n| format!("log \"{}\"", "é".repeat(n)), "1: A name, number or text may have 100"),
        (limits::PARTS, |n| "cancel a\n".repeat(n), "201: A program may have 200 steps"),
        (limits::PARTS, |n| format!("subscribe s to never(){}", ".skip(0)".repeat(n - 2)), "1: A program may have 200"),
        (limits::PARTS, |n| format!("subscribe s to cold([{}])", "[1, next, 1],".repeat(n - 2)), "1: A program may have 200"),
        (limits::NESTING, |n| format!("push {}{} into x", "[".repeat(n), "]".repeat(n)), "1: Brackets may nest 16"),
        (limits::NESTING, |n| (0..=n).map(|i| " ".repeat(i) + "in a microtask:\n").collect(), "18: Steps may be indented 16"),
        (limits::OCCASION, |n| format!("schedule a on asap\n on run {n}:"), "2: Expected a number from 1 to 100"),
    ];
    for (limit, text, start) in shapes {
        output(&text(limit));
        let refusal = refusal(&text(limit + 1));
        assert!(refusal.starts_with(start), "{refusal}");
    }
}

#[test]
fn a_swap_that_takes_the_text_past_its_limit_says_so() {
    let text = format!("{:1$}", "schedule a on asap", limits::TEXT);
    let variants = compare(&text, None).unwrap();
    let ran = variants
        .iter()
        .map(|variant| variant.trace.stopped.is_none());
    assert_eq!(Vec::from_iter(ran), [false, true, false, false]);
}

#[test]
fn the_page_states_each_limit() {
    let rows = [
        ("Text, in bytes", limits::TEXT),
        (
            "Steps, sources, operators and events of `cold`",
            limits::PARTS,
        ),
        ("Characters in a name, number or quoted text", limits::WORD),
        ("Levels of indentation, or of brackets", limits::NESTING),
        ("`N` in `on run N:`", limits::OCCASION),
        ("Callbacks", limits::CALLBACKS as usize),
        (
            "Values, counted at each source and operator",
            limits::VALUES,
        ),
        ("Lines of output", limits::LINES),
        ("Bytes of output", limits::OUTPUT),
        ("Steps in the stepper", recorder::STEP_LIMIT),
        ("Characters in a link, after `#`", link::LONGEST),
    ];
    for (name, limit) in rows {
        let row = format!("| {name} | {} |", grouped(limit));
        assert!(PAGE.contains(&row), "{row}");
    }
}
