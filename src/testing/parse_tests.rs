//! What each piece of a marble means, how a bad one is refused, and seeded random marbles.

use std::panic::catch_unwind;

use pretty_assertions::assert_eq;

use super::{Timeline, marbles};
use crate::observable::Notification;

/// Every event, as `symbol@milliseconds`.
fn read(marble: &str) -> String {
    let timeline: Timeline = marble.parse().unwrap();
    let history = timeline.history().map(|event| ("-", event));
    let all = history.chain(timeline.events().map(|event| ("", event)));
    let words = all.map(|(sign, (time, event))| {
        let symbol = match event {
            Notification::Next(value) => value,
            Notification::Error(()) => '#',
            Notification::Complete => '|',
        };
        format!("{symbol}@{sign}{}", time.as_nanos() as f64 / 1e6)
    });
    Vec::from_iter(words).join(" ")
}

#[test]
fn marbles_mean_what_they_do_in_rxjs() {
    for (marble, events) in [
        ("", ""),
        ("--a-b-|", "a@2 b@4 |@6"),
        ("  - a  -# ", "a@1 #@3"),
        ("-(ab)c", "a@1 b@1 c@5"),
        ("()a", "a@2"),
        ("a 10ms b 2s c 1m |", "a@0 b@11 c@2012 |@62013"),
        ("1.5s a 0.25ms b", "a@1500 b@1501.25"),
        ("0.0001m a", "a@6"),
        ("(a 5ms b)c", "a@0 b@0 c@9"),
        ("🙂-é|", "🙂@0 é@2 |@3"),
        ("  a-^-b", "a@-2 b@2"),
        ("a|b#", "a@0 |@1 b@2 #@3"),
    ] {
        assert_eq!(read(marble), events, "{marble:?}");
    }
}

#[test]
fn a_duration_without_its_spaces_is_a_run_of_values() {
    assert_eq!(read("a 1s"), "a@0 1@1 s@2");
    assert_eq!(read("a1s b"), "a@0 1@1 s@2 b@3");
    assert_eq!(read("1.s "), "1@0 .@1 s@2");
}

#[test]
fn time_zero_is_found_by_counting_characters_as_rxjs_does() {
    assert_eq!(read("a ^-b"), "a@-2 b@1");
    assert_eq!(read("🙂^-b"), "🙂@-2 b@1");
    assert_eq!(read("(ab)^c"), "a@-3 b@-2 c@1");
}

#[test]
fn a_malformed_marble_is_refused_at_the_character() {
    for (marble, index, problem) in [
        ("-(ab", 1, "never closed"),
        ("-a)", 2, "closes no group"),
        ("(a(b))", 2, "nested"),
        ("🙂-!", 2, "subscription marble"),
        ("^-^", 2, "already a `^`"),
        ("a 18446744073709551616s b", 2, "more time"),
        (
            "10000000000000000000s 10000000000000000000s ",
            22,
            "more time",
        ),
        (&format!("a {}m b", "9".repeat(500)), 2, "more time"),
    ] {
        let error = marble.parse::<Timeline>().unwrap_err();
        assert_eq!(error.index, index, "{error}");
        assert!(error.to_string().contains(problem), "{error}");
    }
}

#[test]
fn the_caret_allows_for_wide_characters() {
    let error = "🙂-)".parse::<Timeline>().unwrap_err().to_string();
    let expected = "bad marble at character 3: this `)` closes no group\n    🙂-)\n       ^";
    assert_eq!(error, expected);
}

#[test]
fn an_error_quotes_only_the_near_part_of_a_long_marble() {
    let marble = format!("{0}){0}", "-".repeat(100_000));
    let error = marble.parse::<Timeline>().unwrap_err().to_string();
    let lines = Vec::from_iter(error.lines());
    let column = |line: &str, symbol| line.chars().position(|c| c == symbol).unwrap();
    assert!(error.len() < 300);
    assert_eq!(column(lines[1], ')'), column(lines[2], '^'));
}

#[test]
fn long_gaps_print_as_durations() {
    for (marble, printed) in [
        ("3ms a 2ms |", "---a--|"),
        ("a 120s b", "a 2m b"),
        ("1.5s (a|)", "1500ms (a|)"),
        ("a 0.25ms b", "a 0.25ms b"),
        ("1s- 99ms b", "1s- 99ms b"),
    ] {
        assert_eq!(marble.parse::<Timeline>().unwrap().to_string(), printed);
    }
}

/// Strings of up to 15 of these pieces, the same on every run.
fn random_marbles(pieces: &'static str) -> impl Iterator<Item = String> {
    let pieces = Vec::from_iter(pieces.split(','));
    let mut seed = 1_u64;
    let mut below = move |limit: usize| {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1);
        (seed >> 33) as usize % limit
    };
    std::iter::repeat_with(move || {
        (0..below(16))
            .map(|_| pieces[below(pieces.len())])
            .collect()
    })
}

const WELL_FORMED: &str = "-,-,---, ,a,b,1,s,m,🙂,(ab),(1s),(), 40ms , 1.25ms , 2s , 3m ";

#[test]
fn fuzzed_text_parses_or_gets_an_error_that_points_into_it() {
    let pieces = "-, , ,(,),|,#,^,!,a,0,9,.,ms,s ,m ,🙂,\0,\n,\u{301},٣,18446744073709551615,\
                  99999999999999999999999999999999999999999";
    let (mut parsed, mut refused) = (0, 0);
    for marble in random_marbles(pieces).take(50_000) {
        match marble.parse::<Timeline>() {
            Ok(timeline) => {
                assert!(timeline.to_string().len() < 1000, "{marble:?}");
                parsed += 1;
            }
            Err(error) => {
                assert!(error.index < marble.chars().count(), "{marble:?}");
                assert_eq!(error.to_string().lines().count(), 3, "{marble:?}");
                refused += 1;
            }
        }
    }
    assert!(parsed > 10_000 && refused > 10_000, "{parsed} {refused}");
}

#[test]
fn printing_and_parsing_again_gives_the_same_events() {
    for marble in random_marbles(WELL_FORMED).take(20_000) {
        let timeline: Timeline = marble.parse().unwrap();
        let again: Timeline = timeline.to_string().parse().unwrap();
        assert!(
            timeline.events().eq(again.events()),
            "{marble:?} became {again}"
        );
    }
}

#[test]
fn the_actual_row_of_a_failure_can_be_pasted_in_as_the_expected_one() {
    let pairs = random_marbles(WELL_FORMED).zip(random_marbles(WELL_FORMED).skip(1));
    for (sent, wrong) in pairs.take(500) {
        let wrong = format!("{wrong}-z");
        let failure = catch_unwind(|| marbles(|m| drop(m.expect(m.cold(&sent)).to_be(&wrong))));
        let message = failure.unwrap_err().downcast::<String>().unwrap();
        let row = message
            .lines()
            .find_map(|line| line.strip_prefix("  actual: "));
        marbles(|m| drop(m.expect(m.cold(&sent)).to_be(row.unwrap())));
    }
}
