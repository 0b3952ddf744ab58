//! Sources, expectations and the helpers around them.

use rx_scheduler::{prelude::*, testing::marbles};

#[test]
fn a_cold_source_starts_again_for_each_subscriber() {
    marbles(|m| {
        let source = m.cold("-a-b|");
        m.expect(source.clone()).to_be("-a-b|");
        m.expect_during(source.clone(), "--^--!").to_be("---a");
        m.expect_subscriptions(&source, ["^---!", "--^--!"]);
    });
}

#[test]
fn a_hot_source_plays_once() {
    marbles(|m| {
        let source = m.hot("a-^-b-c-#");
        m.expect(source.clone()).to_be("--b-c-#");
        m.expect_during(source.clone(), "---^").to_be("----c-#");
        m.expect_during(source.clone(), "9ms ^").to_be("9ms #");
        m.expect_subscriptions(&source, ["^-----!", "---^--!", "9ms (^!)"]);
    });
}

#[test]
fn the_ready_made_schedulers_run_unchanged() {
    marbles(|m| {
        let source = m.cold("-a|");
        m.expect(source.clone().observe_on(Queue)).to_be("-a|");
        m.expect(source.clone().observe_on(Asap)).to_be("-a|");
        m.expect(source.clone().observe_on(Async)).to_be("-a|");
        m.expect(source.observe_on(AnimationFrame))
            .to_be("16ms (a|)");
    });
}
