mod editing;
mod fuzz;
mod language;
mod limits;
mod links;
mod presets;

/// The output of a program that must run to its end.
fn output(text: &str) -> Vec<String> {
    let played = playground::play(text).unwrap_or_else(|fault| panic!("{fault:?} in\n{text}"));
    assert_eq!(played.trace.stopped, None, "{text}");
    played.trace.lines
}

/// Why a program is refused, as `LINE: MESSAGE`.
fn refusal(text: &str) -> String {
    let fault = playground::play(text).expect_err(text);
    format!("{}: {}", fault.line.unwrap_or(0), fault.message)
}

/// The page, whose tables and examples are claims.
const PAGE: &str = include_str!("../../../src/playground.md");
