//! What the page offers: programs to start from, and snippets to add.

use serde::Serialize;

use crate::language::calls::{Call, OPERATORS, SOURCES};

#[derive(Debug, Serialize)]
pub struct Menu {
    pub presets: Vec<Preset>,
    pub groups: Vec<Group>,
}

#[derive(Debug, Serialize)]
pub struct Preset {
    pub title: &'static str,
    pub text: &'static str,
}

#[derive(Debug, Serialize)]
pub struct Group {
    pub title: &'static str,
    pub snippets: Vec<Snippet>,
}

/// Something for [`insert`](crate::insert).
#[derive(Debug, Serialize)]
pub struct Snippet {
    pub title: &'static str,
    pub text: String,
}

macro_rules! presets {
    ($($file:literal: $title:literal,)*) => {
        vec![$(Preset {
            title: $title,
            text: include_str!(concat!("../presets/", $file, ".txt")),
        }),*]
    };
}

#[rustfmt::skip]
const STEPS: [(&str, &str); 9] = [
    ("Log a text", "log \"hello\""),
    ("Schedule an action", "schedule {new} on asap"),
    ("Schedule with a delay", "schedule {new} on async after 10 ms"),
    ("Schedule with nested steps", "schedule {new} on asap\n  on run 1:\n    log \"inside {new}\""),
    ("Reschedule", "reschedule {old} after 10 ms"),
    ("Cancel", "cancel {old}"),
    ("Queue a microtask", "in a microtask:\n  log \"microtask\""),
    ("Set a timer", "in a timer, after 10 ms:\n  log \"timer\""),
    ("Push into a subject", "push 1 into x"),
];

pub fn menu() -> Menu {
    let step = |(title, text): (_, &str)| Snippet {
        title,
        text: text.to_owned(),
    };
    let source = |call: Call| Snippet {
        title: call.name,
        text: match call.name {
            "interval" | "animation_frames" => {
                format!("subscribe {{new}} to {}.take(3)", call.example())
            }
            _ => format!("subscribe {{new}} to {}", call.example()),
        },
    };
    let operator = |call: Call| Snippet {
        title: call.name,
        text: format!(".{}", call.example()),
    };
    let group = |title, snippets| Group { title, snippets };
    Menu {
        presets: presets! {
            "nested": "Nested work",
            "four": "All four at once",
            "batches": "Asap’s batches",
            "trampoline": "The trampoline",
            "frames": "Frames",
            "interval": "An action that repeats",
            "cancel": "Cancelling",
            "moving": "observe_on and subscribe_on",
            "delay": "delay and errors",
            "debounce": "Debounce and friends",
            "search": "Search as you type",
            "breadth": "Breadth first",
        },
        groups: vec![
            group("Steps", STEPS.map(step).into()),
            group("Subscribe to a source", SOURCES.map(source).into()),
            group("Operators", OPERATORS.map(operator).into()),
        ],
    }
}
