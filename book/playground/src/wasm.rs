//! What the page's worker calls. Each returns JSON, and a `Result` is `{"Ok": …}` or `{"Err": …}`.

use serde::Serialize;
use wasm_bindgen::prelude::wasm_bindgen;

fn json(answer: impl Serialize) -> String {
    serde_json::to_string(&answer).expect("an answer has no map and cannot fail")
}

#[wasm_bindgen]
pub fn menu() -> String {
    json(crate::menu())
}

#[wasm_bindgen]
pub fn play(text: &str) -> String {
    json(crate::play(text))
}

#[wasm_bindgen]
pub fn compare(text: &str, mention: Option<usize>) -> String {
    json(crate::compare(text, mention))
}

#[wasm_bindgen]
pub fn insert(text: &str, line: u32, snippet: &str) -> String {
    json(crate::insert(text, line, snippet))
}

#[wasm_bindgen(js_name = writeLink)]
pub fn write_link(text: &str) -> String {
    json(crate::link::write(text))
}

#[wasm_bindgen(js_name = readLink)]
pub fn read_link(fragment: &str) -> String {
    json(crate::link::read(fragment))
}
