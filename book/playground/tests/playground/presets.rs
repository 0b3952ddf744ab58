use pretty_assertions::assert_eq;

use crate::output;

/// What each preset's comment says, as a trace.
#[rustfmt::skip]
const LESSONS: [(&str, &str); 12] = [
    ("Nested work", "0 outer, 0 outer ends, 0 first, 0 second, 0 program ends, 0 timer, 0 idle"),
    ("All four at once", "0 before, 0 now, 0 after, 0 soon, 0 later, 16 paint, 16 idle"),
    ("Asap’s batches", "0 a, 0 b, 0 microtask, 0 c, 0 idle"),
    ("The trampoline", "0 count, 0 run 1 ends, 0 count, 0 run 2 ends, 0 other, 0 count, 0 after, 0 idle"),
    ("Frames", "16 draw, 16 latecomer, 32 draw, 48 draw, 48 idle"),
    ("An action that repeats", "10 tick, 20 tick, 45 tick, 45 idle"),
    ("Cancelling", "0 a, 0 idle"),
    ("observe_on and subscribe_on", "0 pushed, 0 observer next 1, 10 latecomer next 2, 10 observer next 2, 10 idle"),
    ("delay and errors", "5 a error boom, 20 b next 1, 25 b error boom, 25 idle"),
    ("Debounce and friends", "0 throttle next 1, 25 audit next 3, 45 debounce next 3, 45 idle"),
    ("Search as you type", "130 results next \"found\", 130 idle"),
    ("Breadth first", "0 plain next [2,\"a\"], 0 plain next [2,\"b\"], 0 plain complete, 0 start, \
        0 turns next [1,\"a\"], 0 turns next [2,\"a\"], 0 turns next [2,\"b\"], 0 turns complete, 0 idle"),
];

#[test]
fn each_preset_shows_its_lesson() {
    let presets = playground::menu().presets;
    let shown = presets
        .iter()
        .map(|preset| (preset.title, output(preset.text).join(", ")));
    assert_eq!(
        Vec::from_iter(shown),
        LESSONS.map(|(title, trace)| (title, trace.to_owned()))
    );
}
