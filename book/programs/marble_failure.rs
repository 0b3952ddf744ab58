//! Prints what the failing test in the chapter on virtual time says, less its place.

use rx_scheduler::{prelude::*, testing::marbles};

fn main() {
    let failure = std::panic::catch_unwind(|| {
        marbles(|m| {
            m.expect(m.cold("-a-b-c|").take(2)).to_be("-a-b|");
        })
    });
    let message = failure.unwrap_err().downcast::<String>().unwrap();
    message.lines().skip(1).for_each(|line| println!("{line}"));
}
