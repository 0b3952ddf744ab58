use playground::{compare, insert, menu, parse, play};
use pretty_assertions::assert_eq;

use crate::output;

#[test]
fn every_snippet_fits_on_every_line_of_every_preset() {
    let menu = menu();
    let snippets = Vec::from_iter(menu.groups.iter().flat_map(|group| &group.snippets));
    for text in menu.presets.iter().map(|preset| preset.text).chain([""]) {
        for line in 1..=text.lines().count() as u32 + 1 {
            for snippet in &snippets {
                match insert(text, line, &snippet.text) {
                    Ok(edit) => drop(parse(&edit.text).expect(&edit.text)),
                    Err(_) => {
                        assert!(snippet.text.starts_with('.') && !text.contains("subscribe "))
                    }
                }
            }
        }
    }
}

#[test]
fn every_snippet_runs_to_its_end() {
    for snippet in menu().groups.iter().flat_map(|group| &group.snippets) {
        output(
            &insert("subscribe s to of([1])", 1, &snippet.text)
                .unwrap()
                .text,
        );
    }
}

#[test]
fn a_snippet_goes_where_the_cursor_is_with_names_that_fit() {
    let text = "schedule a on asap\n  on run 1:\n    log \"x\"\nsubscribe b to never()";
    let added = |line, snippet| {
        let edit = insert(text, line, snippet).unwrap();
        let new = edit.text.lines().nth(edit.line as usize - 1).unwrap();
        format!("{}|{new}", edit.line)
    };
    assert_eq!(added(1, "schedule {new} on queue"), "4|schedule c on queue");
    assert_eq!(added(2, "cancel {old}"), "3|    cancel a");
    assert_eq!(added(4, "cancel {old}"), "5|cancel b");
    assert_eq!(added(1, ".take(1)"), "5|  .take(1)");
}

#[test]
fn a_swap_changes_schedulers_and_no_other_word() {
    let text = "schedule asap on asap // asap\nlog \"é asap\"\nsubscribe s to timer(frame)";
    assert_eq!(
        play(text).unwrap().mentions,
        ["asap, line 1", "timer, line 3"]
    );
    let on_queue = |mention| compare(text, mention).unwrap().remove(3).text;
    assert_eq!(on_queue(Some(1)), text.replace("frame", "queue"));
    assert_eq!(
        on_queue(None),
        on_queue(Some(1)).replace("on asap", "on queue")
    );
    assert!(compare(text, Some(2)).unwrap().is_empty());
    assert!(compare("log \"a\"", None).unwrap().is_empty());
}

#[test]
fn the_four_are_compared() {
    let variants = compare(
        "schedule a on asap\nin a microtask:\n log \"m\"\nlog \"end\"",
        None,
    );
    let summary =
        |it: &playground::Variant| format!("{}: {}", it.scheduler, it.trace.lines.join(", "));
    assert_eq!(
        Vec::from_iter(variants.unwrap().iter().map(summary)),
        [
            "async: 0 end, 0 m, 0 a, 0 idle",
            "asap: 0 end, 0 a, 0 m, 0 idle",
            "frame: 0 end, 0 m, 16 a, 16 idle",
            "queue: 0 a, 0 end, 0 m, 0 idle",
        ]
    );
}
