//! Names on the command line, and the reader's folder.

use std::fs;
use std::path::Path;

use exercise_folder::{EXERCISES, Exercise, Folder};
use pretty_assertions::assert_eq;

#[test]
fn the_readers_files_are_never_overwritten() {
    let parent = tempfile::tempdir().unwrap();
    for exercise in &EXERCISES {
        let folder = Folder::prepare(parent.path(), exercise).unwrap();
        assert!(folder.is_new);
        assert_eq!(fs::read_to_string(&folder.work).unwrap(), exercise.skeleton);

        let files = fs::read_dir(folder.work.parent().unwrap()).unwrap();
        let files = Vec::from_iter(files.map(|file| file.unwrap().path()));
        for text in ["my work", ""] {
            files.iter().for_each(|file| fs::write(file, text).unwrap());
            assert!(!Folder::prepare(parent.path(), exercise).unwrap().is_new);
            for file in &files {
                assert_eq!(fs::read_to_string(file).unwrap(), text);
            }
        }
    }
}

#[test]
fn deleting_the_file_starts_the_exercise_again() {
    let parent = tempfile::tempdir().unwrap();
    let prepare = || Folder::prepare(parent.path(), &EXERCISES[0]).unwrap();
    fs::remove_file(prepare().work).unwrap();
    assert!(prepare().is_new);
}

#[test]
fn other_spellings_name_the_same_exercise() {
    let found = ["frame", "animation_frame", "observe_on"].map(|n| Exercise::find(n).unwrap().name);
    assert_eq!(found, ["animation-frame", "animation-frame", "observe-on"]);
}

#[test]
fn a_wrong_name_lists_the_exercises() {
    let text = Exercise::find("../asap").unwrap_err().to_string();
    assert!(EXERCISES.iter().all(|e| text.contains(e.name)), "{text}");
}

/// `saved/` is a solved exercise, as an earlier version of the command wrote and built it.
#[test]
fn a_folder_that_a_reader_saved_long_ago_is_graded_and_left_alone() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(2)
        .unwrap();
    let manifest = include_str!("saved/Cargo.toml.txt")
        .replace("ROOT", &root.to_string_lossy().replace('\\', "/"));
    let files = [
        ("Cargo.toml", &*manifest),
        ("grade.rs", include_str!("saved/grade.rs.txt")),
        ("queue.rs", include_str!("saved/queue.rs.txt")),
    ];
    let parent = tempfile::tempdir().unwrap();
    let saved = parent.path().join("queue");
    fs::create_dir(&saved).unwrap();
    fs::write(
        saved.join("Cargo.lock"),
        include_str!("saved/Cargo.lock.txt"),
    )
    .unwrap();
    for (name, text) in files {
        fs::write(saved.join(name), text).unwrap();
    }

    let folder = Folder::prepare(parent.path(), Exercise::find("queue").unwrap()).unwrap();
    let output = folder.command().output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(
        output.status.success() && text.contains(" 0 failed"),
        "{text}"
    );
    for (name, text) in files {
        assert_eq!(fs::read_to_string(saved.join(name)).unwrap(), text);
    }
}
