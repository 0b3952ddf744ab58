//! Runs a pipeline for the `marbles` directive, which replaces the marked lines.
//!
//! Each notification is printed as its row, its time in milliseconds and its text.

use std::fmt::Debug;
use std::time::Duration;

use rx_scheduler::{prelude::*, testing::marbles};

fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

fn note(row: &str, text: &str) {
    println!("{row}\t{}\t{text}", Async.now().as_millis());
}

fn watch(row: &str, stream: impl Observable<Item: Debug>) {
    let [next, error, complete] = [row; 3].map(str::to_owned);
    stream.subscribe_all(
        move |value| note(&next, &format!("{value:?}").replace(['\'', '"'], "")),
        move |_| note(&error, "#"),
        move || note(&complete, "|"),
    );
}

/// Gives each inner stream a row of its own.
fn watch_nested(row: &str, stream: impl Observable<Item: Observable<Item: Debug>>) {
    let mut count = 0;
    let numbers = stream.map(move |inner| {
        count += 1;
        let row = format!("window {count}");
        note(&row, "^");
        watch(&row, inner);
        count
    });
    watch(row, numbers);
}

fn main() {
    marbles(|m| {
        let source = m.cold("-a|"); // SOURCE
        watch("source", source.clone());
        watch_nested("result", source.window_time(ms(2))); // RESULT
    });
}
