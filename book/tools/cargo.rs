//! Runs cargo on this repository.

use std::path::PathBuf;
use std::{fs, process::Command};

use anyhow::{ensure, Context, Result};
use serde::Deserialize;

use crate::repository;

/// The features of the library that build outside a browser.
const NATIVE_FEATURES: [&str; 4] = ["tokio", "futures", "threads", "tracing"];

/// Runs cargo and returns its stdout.
pub fn run(args: &[&str]) -> Result<String> {
    let output = Command::new(env!("CARGO"))
        .args(args)
        .current_dir(repository())
        .output()
        .context("cannot start cargo")?;
    ensure!(
        output.status.success(),
        "`cargo {}` failed:\n{}",
        args.join(" "),
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(String::from_utf8(output.stdout)?)
}

/// The option that turns on the native features that the library declares.
pub fn native_features() -> Result<String> {
    let manifest: toml::Table = fs::read_to_string(repository().join("Cargo.toml"))?.parse()?;
    let declared = |name: &&str| {
        manifest
            .get("features")
            .and_then(|all| all.get(name))
            .is_some()
    };
    let names = NATIVE_FEATURES.into_iter().filter(declared);
    let names: Vec<String> = names.map(|name| format!("rx-scheduler/{name}")).collect();
    Ok(format!("--features={}", names.join(",")))
}

/// The parts of `cargo metadata` that the book needs.
#[derive(Deserialize)]
pub struct Metadata {
    pub target_directory: PathBuf,
    pub packages: Vec<Package>,
}

#[derive(Deserialize)]
pub struct Package {
    pub name: String,
    pub manifest_path: PathBuf,
}

pub fn metadata(options: &[&str]) -> Result<Metadata> {
    let json = run(&[&["metadata", "--format-version=1"], options].concat())?;
    Ok(serde_json::from_str(&json)?)
}
