//! What the project's commands share.
//!
//! A reader's first command waits for this package to build. So heavy tools are packages of their
//! own, built only when they are run.

use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";

/// The root of the repository.
pub fn root() -> &'static Path {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    package.parent().expect("the package is in a workspace")
}

/// Runs cargo at the root.
pub fn cargo(args: &[&str]) -> Result<()> {
    let status = Command::new(env!("CARGO"))
        .args(args)
        .current_dir(root())
        .status()?;
    ensure!(status.success(), "`cargo {}` failed", args.join(" "));
    Ok(())
}

/// Runs a package of the workspace in the caller's folder, and in place of this process: its last
/// line and its status are the command's, and stopping the command stops it.
pub fn hand_over(package: &str, args: impl IntoIterator<Item: AsRef<OsStr>>) -> Result<()> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["run", "--quiet", "--package", package, "--manifest-path"]);
    cargo.arg(root().join("Cargo.toml")).arg("--").args(args);
    #[cfg(unix)]
    let error = std::os::unix::process::CommandExt::exec(&mut cargo);
    #[cfg(not(unix))]
    let error = match cargo.status() {
        Ok(status) => std::process::exit(status.code().unwrap_or(1)),
        Err(error) => error,
    };
    Err(error).context("cannot run cargo")
}

/// Whether the compiler has the standard library for wasm.
pub fn has_wasm_target() -> Result<bool> {
    let output = Command::new("rustc")
        .args(["--print=target-libdir", "--target", WASM_TARGET])
        .current_dir(root())
        .output()
        .context("cannot run rustc")?;
    Ok(Path::new(String::from_utf8(output.stdout)?.trim_end()).is_dir())
}
