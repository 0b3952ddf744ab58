//! Names on the command line, and the reader's folder.

use std::fs;
use std::process::Command;

use exercises::{Exercise, Folder, EXERCISES};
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
fn no_name_or_a_wrong_one_lists_the_exercises() {
    let parent = tempfile::tempdir().unwrap();
    for name in [None, Some("../asap")] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_exercise"));
        let output = command.arg(parent.path()).args(name).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(EXERCISES.iter().all(|e| text.contains(e.name)), "{text}");
        assert_eq!(output.status.success(), name.is_none());
    }
    assert_eq!(fs::read_dir(parent.path()).unwrap().count(), 0);
}
