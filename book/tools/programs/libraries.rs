//! A target folder for skeptic that holds one build of each library.
//!
//! Skeptic guesses among the builds in a target folder, and the real one has many: other
//! features, clippy's, stale ones. So cargo names the right files, and we link them into a
//! folder of their own. Its name changes with them, which also retires the outcomes cached in it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use serde::Deserialize;

use super::digest;
use crate::cargo;

/// Another process may still be using a folder that is younger than this.
const KEEP_OTHERS_FOR: Duration = Duration::from_secs(60 * 60);

pub struct Libraries {
    pub folder: PathBuf,
    pub features: Vec<String>,
}

#[derive(Deserialize)]
struct Artifact {
    target: Target,
    features: Vec<String>,
    filenames: Vec<PathBuf>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
}

impl Libraries {
    /// Builds `book/scope`, and gathers it with its dependencies.
    pub fn build() -> Result<Self> {
        let format = "--message-format=json-render-diagnostics";
        let messages = cargo::run(&["build", "--package=book-scope", format])?;
        let artifacts: Vec<Artifact> = messages
            .lines()
            .filter_map(|line| serde_json::from_str(line).ok())
            .filter(|artifact: &Artifact| artifact.target.kind != ["custom-build"])
            .collect();
        let named = |name: &str| {
            let found = artifacts
                .iter()
                .find(|artifact| artifact.target.name == name);
            found.with_context(|| format!("cargo built no {name}"))
        };

        let mut versions = BTreeSet::new();
        for file in artifacts.iter().flat_map(|artifact| &artifact.filenames) {
            versions.insert((file, file.metadata()?.modified()?));
        }
        let cache = named("book_scope")?.filenames[0].with_file_name("book-cache");
        let folder = cache.join(digest(versions));
        if !folder.exists() {
            fs::create_dir_all(&cache)?;
            remove_old(&cache)?;
            let draft = tempfile::tempdir_in(&cache)?;
            lay_out(draft.path(), &artifacts)?;
            // Losing a race to another process leaves the same folder in place.
            if let Err(error) = fs::rename(&draft, &folder) {
                anyhow::ensure!(folder.exists(), error);
            }
        }
        Ok(Self {
            folder,
            features: named("rx_scheduler")?.features.clone(),
        })
    }
}

/// Skeptic links a library if it has a fingerprint, a file in `deps` and a package in the
/// workspace. Empty packages keep the `cargo metadata` that it runs for each program quick.
fn lay_out(folder: &Path, artifacts: &[Artifact]) -> Result<()> {
    fs::create_dir(folder.join("deps"))?;
    let mut members = BTreeSet::new();
    for (index, artifact) in artifacts.iter().enumerate() {
        let name = &artifact.target.name;
        // An rlib leaves its metadata to the rmeta beside it.
        for file in &artifact.filenames {
            let extension = file.extension().unwrap_or_default().to_string_lossy();
            let prefix = if extension == "dll" { "" } else { "lib" };
            let link = format!("deps/{prefix}{name}-{index}.{extension}");
            fs::hard_link(file, folder.join(link))?;
        }
        write(
            &folder.join(format!(".fingerprint/{name}-{index}/lib-{name}.json")),
            "{}",
        )?;
        let package =
            format!("[package]\nname = {name:?}\nedition = \"2021\"\n[lib]\npath = \"lib.rs\"\n");
        write(
            &folder.join(format!("packages/{name}/Cargo.toml")),
            &package,
        )?;
        members.insert(format!("packages/{name}"));
    }
    let members = Vec::from_iter(members);
    let manifest = folder.join("Cargo.toml");
    write(
        &manifest,
        &format!("[workspace]\nresolver = \"2\"\nmembers = {members:?}\n"),
    )?;
    cargo::run(&[
        "generate-lockfile",
        "--offline",
        &format!("--manifest-path={}", manifest.display()),
    ])?;
    Ok(())
}

fn write(file: &Path, text: &str) -> Result<()> {
    fs::create_dir_all(file.with_file_name(""))?;
    Ok(fs::write(file, text)?)
}

fn remove_old(cache: &Path) -> Result<()> {
    for entry in fs::read_dir(cache)? {
        let entry = entry?;
        if entry
            .metadata()?
            .modified()?
            .elapsed()
            .is_ok_and(|age| age > KEEP_OTHERS_FOR)
        {
            fs::remove_dir_all(entry.path())?;
        }
    }
    Ok(())
}
