//! Building the driver on the reader's crate.
//!
//! Each check builds in an empty folder, so none can see a stale build or another's. That is cheap
//! because the driver links to this package as the workspace has already compiled it.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;

use crate::chapter::Chapter;
use crate::diagnostics::{self, Diagnostic};

/// A name that no reader's crate is likely to have.
const DRIVER: &str = "driver-of-the-grader";
const SOURCES: [(&str, &str); 6] = [
    ("main.rs", include_str!("../driver/src/main.rs")),
    ("actions.rs", include_str!("../driver/src/actions.rs")),
    ("api.rs", diagnostics::API),
    ("intervals.rs", include_str!("../driver/src/intervals.rs")),
    ("scenarios.rs", include_str!("../driver/src/scenarios.rs")),
    ("streams.rs", include_str!("../driver/src/streams.rs")),
];
const MANIFEST: &str = r#"
[package]
name = "driver-of-the-grader"
edition = "2024"

[workspace]

[profile.dev]
debug = false
incremental = false
"#;

/// The parts of cargo's JSON messages that matter here.
#[derive(Deserialize)]
struct Message {
    target: Target,
    #[serde(default)]
    filenames: Vec<PathBuf>,
    executable: Option<PathBuf>,
    message: Option<Diagnostic>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
}

/// Builds in `scratch`. Gives the executable, or tells the reader why there is none.
pub(crate) fn driver(
    chapter: Chapter,
    dir: &Path,
    scratch: &Path,
) -> Result<Result<PathBuf, String>> {
    write_package(scratch)?;
    // Cargo reads the package's name, and the driver knows it by another.
    let added = output(
        cargo("add", scratch)
            .args(["--rename=reader", "--path"])
            .arg(dir),
    )?;
    if !added.status.success() {
        return Ok(Err(cargo_failure(&added)));
    }
    let mut rustc = cargo("rustc", scratch);
    for variable in ["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"] {
        rustc.env(variable, scratch.join("target"));
    }
    rustc.args(["--message-format=json", "--", "--cap-lints=allow"]);
    rustc.args(
        chapter
            .so_far()
            .iter()
            .map(|name| format!("--cfg=feature={name:?}")),
    );
    Ok(executable(&output(rustc.args(link_flags()?))?))
}

fn write_package(scratch: &Path) -> Result<()> {
    fs::write(scratch.join("Cargo.toml"), MANIFEST)?;
    // If the reader's crate shares a dependency with the workspace, it needs no download.
    fs::copy(root().join("Cargo.lock"), scratch.join("Cargo.lock"))?;
    fs::create_dir(scratch.join("src"))?;
    for (name, text) in SOURCES {
        fs::write(scratch.join("src").join(name), text)?;
    }
    Ok(())
}

fn executable(built: &Output) -> Result<PathBuf, String> {
    let (mut theirs, mut ours) = (Vec::new(), Vec::new());
    for message in messages(built) {
        let error = message.message.filter(Diagnostic::is_error);
        match (message.target.name == DRIVER, message.executable) {
            (true, Some(path)) => return Ok(path),
            (true, None) => ours.extend(error),
            (false, _) => theirs.extend(error),
        }
    }
    let why = diagnostics::in_crate(&theirs).or_else(|| diagnostics::in_driver(&ours));
    Err(why.unwrap_or_else(|| cargo_failure(built)))
}

fn cargo_failure(output: &Output) -> String {
    let message = String::from_utf8_lossy(&output.stderr);
    format!("Cargo cannot build your crate:\n\n{}", message.trim_end())
}

/// What rustc needs to find this package and its dependencies.
fn link_flags() -> Result<&'static [OsString]> {
    static FLAGS: OnceLock<Result<Vec<OsString>>> = OnceLock::new();
    FLAGS
        .get_or_init(find_link_flags)
        .as_deref()
        .map_err(|error| anyhow!("{error:#}"))
}

fn find_link_flags() -> Result<Vec<OsString>> {
    // As a dependency of the binary, the library keeps a file name that no other build reuses.
    let args = ["--package=grader", "--bin=check", "--message-format=json"];
    let built = output(cargo("build", root()).args(args))?;
    let errors = String::from_utf8_lossy(&built.stderr);
    ensure!(built.status.success(), "cannot build the grader:\n{errors}");
    let flag = |prefix: &str, path: &Path| OsString::from_iter([prefix.as_ref(), path.as_os_str()]);
    let mut flags = Vec::new();
    for message in messages(&built) {
        for file in &message.filenames {
            flags.extend(file.parent().map(|folder| flag("-Ldependency=", folder)));
            if message.target.name == "grader" && file.extension() == Some("rlib".as_ref()) {
                flags.push(flag("--extern=grader=", file));
            }
        }
    }
    flags.sort();
    flags.dedup();
    Ok(flags)
}

/// Always run at the root, so that every build has the same compiler and configuration.
fn cargo(subcommand: &str, package: &Path) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args([subcommand, "--quiet", "--manifest-path"]);
    cargo.arg(package.join("Cargo.toml")).current_dir(root());
    cargo
}

fn output(cargo: &mut Command) -> Result<Output> {
    cargo.output().context("cannot run cargo")
}

fn messages(output: &Output) -> impl Iterator<Item = Message> + '_ {
    let lines = output.stdout.split(|byte| *byte == b'\n');
    lines.filter_map(|line| serde_json::from_slice(line).ok())
}

fn root() -> &'static Path {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    package.ancestors().nth(2).expect("it is in book/grader")
}
