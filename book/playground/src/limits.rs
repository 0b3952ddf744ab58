//! The most that a program may be and do. A test holds the page's table to these.

/// Bytes of text.
pub const TEXT: usize = 8_000;
/// Characters in a name, a number or a quoted text.
pub const WORD: usize = 100;
/// Steps, sources, operators and the events of `cold` together. Each step is performed once at
/// most, and a handler is never entered twice, so this also bounds the stack.
pub const PARTS: usize = 200;
/// Levels of indentation, and of brackets.
pub const NESTING: usize = 16;
/// The highest `on run N:` or `on value N:`.
pub const OCCASION: usize = 100;
/// Callbacks, as `conformance::run_within` counts them.
pub const CALLBACKS: u64 = 2_000;
/// Values that leave any source or operator. A list counts with all that is in it.
pub const VALUES: usize = 20_000;
/// Lines of output.
pub const LINES: usize = 500;
/// Bytes of output.
pub const OUTPUT: usize = 50_000;

/// Such as `8,000`.
pub fn grouped(number: impl ToString) -> String {
    let mut digits = number.to_string();
    for position in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(position, ',');
    }
    digits
}
