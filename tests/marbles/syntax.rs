//! What each helper accepts in a marble.

use pretty_assertions::assert_eq;
use rx_scheduler::testing::{Marbles, marbles};

use crate::failure;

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
