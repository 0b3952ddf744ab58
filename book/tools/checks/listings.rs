//! A listing is a fragment, so it is compiled in its place: in its crate, with every file
//! trimmed as listings are. All listings of a crate share that one cached compilation.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, ensure};

use crate::Workspace;
use crate::source::{Inlined, shown};

pub fn check(workspace: &Workspace, file: &str) -> Result<()> {
    let is_example = Path::new(file).parent() == Some(Path::new("examples"));
    if file.starts_with("src/") && !file.starts_with("src/host/browser") {
        library(workspace, file)
    } else if is_example && !workspace.read(file)?.contains("wasm_bindgen") {
        workspace
            .programs()?
            .compile(&Inlined::read(workspace.root(), file, shown)?.text)
    } else {
        // Cargo compiles these, in `cargo test` or in the wasm build.
        let parsed = syn::parse_file(&shown(&workspace.read(file)?));
        parsed
            .map(drop)
            .with_context(|| format!("{file} is not Rust as it is shown"))
    }
}

fn library(workspace: &Workspace, file: &str) -> Result<()> {
    let Inlined { mut text, files } = Inlined::read(workspace.root(), "src/lib.rs", shown)?;
    ensure!(
        files.iter().any(|module| module == Path::new(file)),
        "{file} is not a module of the library"
    );
    let programs = workspace.programs()?;
    // Skeptic passes no features, so their gates are opened in the text.
    for feature in programs.features() {
        text = text.replace(&format!("feature = \"{feature}\""), "all()");
    }
    // Chapters are checked in parallel: the first compiles, and the rest find its outcome.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    programs
        .compile(&(text + "\nfn main() {}\n"))
        .context("the library as listings show it")
}
