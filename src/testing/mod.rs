//! Marble tests: draw what goes in and what should come out, and run it on virtual time.
//!
//! ```
//! use rx_scheduler::{prelude::*, testing::marbles};
//!
//! marbles(|m| {
//!     let source = m.cold("-a-b---|");
//!     let delay = m.time("  --|    ");
//!     let expected = "     ---a-b-|";
//!     m.expect(source.clone().delay(delay)).to_be(expected);
//!     m.expect_subscriptions(&source, ["^------!"]);
//! });
//! ```
//!
//! A marble source may fail, with a `&str`. [`error`](Source::error) gives it another type of error,
//! and [`infallible`](Source::infallible) suits code that takes a stream that cannot fail.
//!
//! # Syntax
//!
//! It is that of RxJS's `TestScheduler.run`. Each character takes 1 ms unless the table says not.
//!
//! | Write | For |
//! |---|---|
//! | `-` | nothing happens |
//! | `a`, `7`, `🙂` | a value: the character itself, or what [`values`](Source::values) maps it to |
//! | <code>&#124;</code> | completion |
//! | `#` | an error: `"error"`, or what [`error`](Source::error) sets |
//! | `(ab)` | several things at the time of the `(`. All four characters still take their 1 ms |
//! | `10ms`, `1.5s`, `2m` | that much time. It needs a space after it, and one before unless it is first |
//! | a space | nothing, and no time |
//! | `^` | time zero in a hot source, and subscribing in a subscription marble |
//! | `!` | unsubscribing, in a subscription marble. It takes no time |
//!
//! As in RxJS, time zero is found by counting the characters before `^`, so put no spaces
//! (but leading ones), durations or emoji there.
//!
//! # Order within one instant
//!
//! This too is RxJS's. Whatever was scheduled first goes first: cold sources schedule their values
//! when they are subscribed to, expectations schedule their subscribing and unsubscribing when
//! they are written, and hot sources schedule theirs last, when the test is flushed. When it is the
//! turn of a scheduler's work, microtasks go before timers, and older timers before newer ones.
//! [`set_timeout`](crate::host::set_timeout) is a timer like any other here, where RxJS would put
//! it after every interval.

mod draw;
mod error;
mod expect;
mod host;
mod idle;
mod parse;
#[cfg(test)]
mod parse_tests;
mod recording;
mod report;
mod source;
mod test;

use error::MarbleError;
pub use expect::{Expect, Expected};
use parse::Timeline;
pub use recording::Recording;
pub use source::Source;
pub use test::{Marbles, marbles};
