//! What each piece of a marble means, and how a bad one is refused.

use pretty_assertions::assert_eq;
use rx_scheduler::observable::Notification;
use rx_scheduler::testing::{marbles, Marbles, Timeline};

use crate::failure;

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
        assert_eq!(error.index(), index, "{error}");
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
fn each_helper_refuses_what_it_cannot_use() {
    fn refused<R>(test: impl FnOnce(&Marbles) -> R, character: usize, problem: &str) {
        let message = failure(|m| drop(test(m)));
        let start = format!("bad marble at character {character}: ");
        assert!(
            message.starts_with(&start) && message.contains(problem),
            "{message}"
        );
    }
    let during = |marble| move |m: &Marbles| drop(m.expect_during(m.cold(""), marble));
    refused(|m| m.cold("-^a"), 2, "use `hot`");
    refused(|m| m.hot("-a!"), 3, "subscription marble");
    refused(|m| m.cold("ab").values([('a', 1)]), 2, "no entry");
    refused(|m| m.cold("a-#").infallible(), 3, "cannot fail");
    refused(|m| m.animate("-x|"), 3, "neither complete nor fail");
    refused(|m| m.time("---"), 4, "needs a `|`");
    refused(|m| m.time("10ms |"), 1, "use a `Duration`");
    refused(
        |m| m.expect_subscriptions(&m.cold(""), ["^a"]),
        2,
        "only `^`",
    );
    refused(|m| drop(m.expect(m.cold("")).to_be("a^")), 1, "only a hot");
    refused(
        |m| drop(m.expect(m.cold("")).to_be("a").values([])),
        1,
        "no entry",
    );
    refused(during("^-!-!"), 5, "already a `!`");
    refused(during("!-^"), 1, "comes before");
}

#[test]
fn time_counts_up_to_the_bar() {
    marbles(|m| {
        let times = ["|", "   ---|  ", "-a-|-"].map(|marble| m.time(marble).as_millis());
        assert_eq!(times, [0, 3, 3]);
    });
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
