//! Seeded random marbles.

use rx_scheduler::testing::{marbles, Timeline};

use crate::failure;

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
fn any_text_parses_or_gets_an_error_that_points_into_it() {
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
                assert!(error.index() < marble.chars().count(), "{marble:?}");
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
        let message = failure(|m| drop(m.expect(m.cold(&sent)).to_be(&format!("{wrong}-z"))));
        let row = message
            .lines()
            .find_map(|line| line.strip_prefix("  actual: "));
        marbles(|m| drop(m.expect(m.cold(&sent)).to_be(row.unwrap())));
    }
}
