//! Prints what the playground answers natively, for the browser test to compare with WebAssembly.

use conformance::{CASE_FILES, cases};
use playground::{limits, menu, play};
use serde_json::json;

fn main() {
    for mut case in CASE_FILES.iter().flat_map(|(file, _)| cases(file)) {
        case.program.cancel_batch = false;
        let text = case.program.to_string();
        if !text.contains("fail with") {
            print(&text, Some(&case.expect));
        }
    }
    for preset in menu().presets {
        print(preset.text, None);
    }
    deepest().iter().for_each(|text| print(text, None));
}

fn print(text: &str, expect: Option<&[String]>) {
    let played = play(text).expect(text);
    println!(
        "{}",
        json!({"text": text, "played": played, "expect": expect})
    );
}

/// Programs that take the stack as deep as the limits allow.
fn deepest() -> Vec<String> {
    let operators = [
        "observe_on(queue)",
        "subscribe_on(queue)",
        "window_time(queue)",
        "repeat(2)",
        "start_with(0)",
    ];
    let chain = |operator| format!(".{operator}").repeat(limits::PARTS - 2);
    let mut texts = Vec::from(operators.map(|it| format!("subscribe s to of([1]){}", chain(it))));
    let relay = |n| {
        format!(
            "subscribe s to subject(x{n})\n on value 1:\n  push 1 into x{}\n",
            n + 1
        )
    };
    texts.push(String::from_iter((0..limits::PARTS / 3).map(relay)) + "push 1 into x0");
    texts
}
