//! The reader's folder for one exercise: a small package outside the workspace.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use anyhow::{Context, Result};

use crate::Exercise;

/// Where the reader works on one exercise.
#[derive(Debug)]
pub struct Folder {
    /// The file that the reader edits.
    pub work: PathBuf,
    /// Whether that file has just been copied from the skeleton.
    pub is_new: bool,
    manifest: PathBuf,
}

impl Folder {
    /// Writes whichever of the exercise's files are missing under `parent`, and changes no others.
    ///
    /// # Errors
    ///
    /// If a file cannot be written.
    pub fn prepare(parent: &Path, exercise: &Exercise) -> Result<Self> {
        let path = parent.join(exercise.name);
        fs::create_dir_all(&path).with_context(|| format!("cannot create {}", path.display()))?;
        let (work, manifest) = (path.join(exercise.file_name()), path.join("Cargo.toml"));
        // The same versions as the workspace, so that its downloads and builds serve here too.
        let lockfile = fs::read_to_string(root().join("Cargo.lock"))?;
        create(&path.join("Cargo.lock"), &lockfile)?;
        create(&manifest, &manifest_text(&path, exercise)?)?;
        create(&path.join("grade.rs"), &main_text(exercise))?;
        Ok(Self {
            is_new: create(&work, exercise.skeleton)?,
            work,
            manifest,
        })
    }

    /// The command that compiles the reader's file and grades it.
    pub fn command(&self) -> Command {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["run", "--quiet", "--manifest-path"]);
        cargo.arg(&self.manifest);
        if std::env::var_os("CARGO_TARGET_DIR").is_none() {
            cargo.arg("--target-dir").arg(root().join("target"));
        }
        // Cargo goes by timestamps, and would grade its last build if an older file were moved in.
        cargo.env("EXERCISE_RUN", format!("{:?}", SystemTime::now()));
        cargo
    }
}

fn root() -> &'static Path {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    package
        .ancestors()
        .nth(3)
        .expect("it is in book/exercises/folder")
}

/// Writes the file unless it exists, and returns whether it did.
fn create(path: &Path, text: &str) -> Result<bool> {
    match fs::File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes())) {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
        Err(error) => Err(error).with_context(|| format!("cannot write {}", path.display())),
    }
}

fn manifest_text(folder: &Path, exercise: &Exercise) -> Result<String> {
    // Relative inside the repository, so that it can be moved with the reader's work in it.
    let library = match folder.canonicalize()?.strip_prefix(root().canonicalize()?) {
        Ok(inside) => inside.iter().map(|_| "..").collect(),
        Err(_) => root().to_owned(),
    };
    let grader = toml_string(&library.join("book/exercises"));
    let library = toml_string(&library);
    let name = exercise.name;
    Ok(format!(
        r#"[package]
name = "my-{name}"
edition = "2021"

[[bin]]
name = "my-{name}"
path = "grade.rs"

[dependencies]
exercises = {{ path = {grader} }}
rx-scheduler = {{ path = {library} }}

# Apart from the book's workspace, so that unfinished work here breaks nothing there.
[workspace]

[profile.dev]
debug = "line-tables-only"

[profile.dev.package."*"]
debug = false
"#
    ))
}

fn toml_string(path: &Path) -> String {
    let escaped = path
        .to_string_lossy()
        .replace('\\', r"\\")
        .replace('"', r#"\""#);
    format!("\"{escaped}\"")
}

fn main_text(exercise: &Exercise) -> String {
    let (file, entry) = (exercise.file_name(), exercise.entry);
    format!(
        r#"//! Hands {file} to the grader. There is nothing to edit here.

#[allow(dead_code)]
#[path = "{file}"]
mod work;

// Changes with every `cargo xtask exercise`, so that each one compiles afresh.
const _: Option<&str> = option_env!("EXERCISE_RUN");

fn main() -> impl std::process::Termination {{
    exercises::main(exercises::Submission::{entry}(work::{entry}))
}}
"#
    )
}
