//! Seeded, so that a failure comes back. `PLAYGROUND_FUZZ_ROUNDS` sets how many inputs each test tries.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use playground::{compare, insert, limits, link, menu, play};

#[rustfmt::skip]
const SCRAPS: [&str; 36] = [
    "\n", "\r\n", "\n  ", " ", "\t", "\u{a0}", "\0", "\"", "\\", "\\u", "//", "(", ")", "[", "]", ",", ".", ":", "-",
    "é", "🦀", "“", "<b>", "{new}", "0", "0.0000001", "1e9", "4294967296", "18446744073709551615",
    "99999999999999999999999", "null", "fail", "queue", "ms", "on run 2:", "program=",
];

const TIMES: [&str; 5] = [
    "0 ms",
    "0.5 ms",
    "16 ms",
    "2147483648 ms",
    "18446744073709551615 ms",
];

fn for_each_seed(try_one: impl Fn(&mut Rng)) {
    let rounds = std::env::var("PLAYGROUND_FUZZ_ROUNDS").map_or(500, |text| text.parse().unwrap());
    for seed in 0..rounds {
        let outcome = catch_unwind(AssertUnwindSafe(|| try_one(&mut Rng::with_seed(seed))));
        assert!(outcome.is_ok(), "seed {seed}");
    }
}

/// A valid program, made as a reader would: a preset, additions from the menu, other times.
fn program(rng: &mut Rng) -> String {
    let menu = menu();
    let mut text = rng.choice(&menu.presets).unwrap().text.to_owned();
    for _ in 0..rng.usize(..12) {
        let snippets = &rng.choice(&menu.groups).unwrap().snippets;
        let snippet = (rng.choice(snippets).unwrap().text)
            .replace(
                "async",
                rng.choice(["async", "asap", "frame", "queue"]).unwrap(),
            )
            .replace(
                ["10 ms", "30 ms"][rng.usize(..2)],
                rng.choice(TIMES).unwrap(),
            );
        if let Ok(edit) = insert(&text, rng.u32(1..30), &snippet) {
            text = edit.text;
        }
    }
    text
}

fn damage(text: &str, rng: &mut Rng) -> String {
    let mut chars = Vec::from_iter(text.chars());
    for _ in 0..rng.usize(1..4) {
        let start = rng.usize(..=chars.len());
        let end = chars.len().min(start + rng.usize(..12));
        let new = match rng.u8(..8) {
            0 => String::new(),
            1 => String::from_iter(&chars[start..end]).repeat(rng.usize(..400)),
            2 => rng.char(..).to_string(),
            _ => rng.choice(SCRAPS).unwrap().to_owned(),
        };
        chars.splice(start..if rng.bool() { start } else { end }, new.chars());
    }
    String::from_iter(chars)
}

fn assert_answered(text: &str, rng: &mut Rng) {
    let line_count = text.split('\n').count() as u32;
    match play(text) {
        Ok(played) => {
            let lines = played.trace.lines;
            assert!(lines.len() <= limits::LINES + 1);
            // Natively, the interpreter catches the panic that would be a trap in the page.
            assert!(
                !lines.iter().any(|line| line.contains(" uncaught ")),
                "{text}"
            );
            let steps = played.recording.steps.iter();
            assert!(
                steps
                    .flat_map(|step| step.at)
                    .all(|[_, last]| last <= line_count)
            );
            compare(text, Some(rng.usize(..4))).unwrap();
        }
        Err(fault) => {
            let has_line = fault
                .line
                .is_some_and(|line| (1..=line_count).contains(&line));
            assert!(has_line || text.len() > limits::TEXT, "{fault:?}");
            assert!(
                fault.message.ends_with('.') && fault.message.len() < 1000,
                "{fault:?}"
            );
            assert!(!fault.message.starts_with("Cannot build"), "{fault:?}");
        }
    }
}

#[test]
fn programs_end_or_stop() {
    for_each_seed(|rng| {
        let text = program(rng);
        playground::parse(&text).expect(&text);
        assert_answered(&text, rng);
    });
}

#[test]
fn damaged_texts_run_or_are_refused_at_a_line() {
    for_each_seed(|rng| {
        let text = damage(&program(rng), rng);
        assert_answered(&text, rng);
        if let Ok(edit) = insert(&text, rng.u32(..50), "cancel {old}") {
            assert_eq!(edit.text.lines().count(), text.lines().count() + 1);
        }
    });
}

#[test]
fn links_give_back_their_text_or_nothing() {
    for_each_seed(|rng| {
        let text = damage(&program(rng), rng);
        let Ok(intact) = link::write(&text) else {
            return assert!(text.len() > limits::TEXT);
        };
        assert_eq!(link::read(&intact), Ok(Some(text)));
        let damaged = damage(&intact, rng);
        match link::read(&damaged) {
            Ok(Some(_)) => assert_eq!(damaged, intact),
            Ok(None) => assert!(!damaged.starts_with("program=")),
            Err(damage) => assert!(damage.message.starts_with("This link")),
        }
    });
}
