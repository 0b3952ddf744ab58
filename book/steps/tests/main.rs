//! Applying steps, and the `checkpoint` command.

use std::fs;
use std::path::Path;
use std::process::Command;

use pretty_assertions::assert_eq;
use steps::{Sources, Step};

fn apply(blocks: &[(&str, &str)]) -> Result<String, String> {
    let mut sources = Sources::default();
    for (tags, code) in [("rust,new=src/a.rs", "a\nb\n\na\n")].iter().chain(blocks) {
        let applied = Step::parse(tags, code).and_then(|step| sources.apply(&step.unwrap()));
        applied.map_err(|error| format!("{error:#}"))?;
    }
    Ok(sources.text("src/a.rs").unwrap())
}

#[test]
fn steps_make_change_and_extend_a_file() {
    let change = ("diff,change=src/a.rs", "-a\n+c\n+d\n b\n@@\n\n+e\n a\n");
    let text = apply(&[change, ("rust,append=src/a.rs", "z\n")]);
    assert_eq!(text.unwrap(), "c\nd\nb\n\ne\na\n\nz\n");
}

#[test]
fn a_step_that_a_reader_could_not_follow_is_refused() {
    for (tags, code, complaint) in [
        ("diff,change=src/a.rs", " a\n+c\n", "2 places"),
        ("diff,change=src/a.rs", "-x\n+c\n", "0 places"),
        (
            "diff,change=src/a.rs",
            "+c\n b\n+d\n",
            "one place at a time",
        ),
        ("diff,change=src/a.rs", " b\n", "changes nothing"),
        ("diff,change=src/a.rs", "b\n+c\n", "does not start with"),
        ("rust,append=src/b.rs", "c\n", "no earlier step"),
        ("rust,new=src/a.rs", "c\n", "exists already"),
        ("rust,new=src/../b.rs", "c\n", "under src/"),
        ("rust,new=src/b.rs", "\n", "empty block"),
    ] {
        let error = apply(&[(tags, code)]).unwrap_err();
        assert!(error.contains(complaint), "{error}");
    }
}

#[test]
fn only_new_code_counts_as_typed() {
    let step = Step::parse(
        "diff,change=src/a.rs",
        " a\n-b\n+  // why\n+\n+c\n@@\n+d\n e\n",
    );
    assert_eq!(step.unwrap().unwrap().lines_of_code(), 2);
}

/// What the command says if it fails.
fn checkpoint(chapter: &str, folder: &Path) -> Result<(), String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_checkpoint"));
    let output = command.arg(chapter).arg(folder).output().unwrap();
    let complaint = String::from_utf8(output.stderr).unwrap();
    output.status.success().then_some(()).ok_or(complaint)
}

#[test]
fn a_checkpoint_has_its_chapter_and_not_the_next() {
    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join("my work/crate");
    checkpoint("animation_frame.md", &folder).unwrap();
    let has = |file| folder.join(file).exists();
    assert!(has("Cargo.toml") && has("src/scheduler/animation_frame.rs"));
    assert!(!has("src/scheduler/queue.rs"));
}

#[test]
fn a_checkpoint_is_never_written_over_or_among_other_files() {
    let folder = tempfile::tempdir().unwrap();
    let mine = folder.path().join("Cargo.toml");
    fs::write(&mine, "my work").unwrap();
    let complaint = checkpoint("asap", folder.path()).unwrap_err();
    assert!(complaint.contains("is not empty"), "{complaint}");
    assert!(checkpoint("asap", &mine).is_err());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    assert_eq!(fs::read_to_string(mine).unwrap(), "my work");
}

#[test]
fn a_wrong_name_lists_the_chapters_and_writes_nothing() {
    let parent = tempfile::tempdir().unwrap();
    let complaint = checkpoint("speed", &parent.path().join("crate")).unwrap_err();
    assert!(complaint.contains("  event-loop\n"), "{complaint}");
    assert_eq!(fs::read_dir(parent.path()).unwrap().count(), 0);
}
