//! Building a package for the web.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use cargo_metadata::Message;
use wasm_bindgen_cli_support::Bindgen;
use xtask::{WASM_TARGET, root};

/// Runs `cargo build` with `args` for wasm, and writes the ES module `NAME.js` and its
/// `NAME_bg.wasm` to `folder`.
pub fn build(args: &[&str], name: &str, folder: &Path) -> Result<()> {
    let output = Command::new(env!("CARGO"))
        .args(["build", "--target", WASM_TARGET])
        .arg("--message-format=json-render-diagnostics")
        .args(args)
        .current_dir(root())
        .stderr(Stdio::inherit())
        .output()?;
    ensure!(
        output.status.success(),
        "the wasm build failed. If the target is missing, run `rustup target add {WASM_TARGET}`"
    );
    let module = Message::parse_stream(&output.stdout[..])
        .flat_map(|message| match message {
            Ok(Message::CompilerArtifact(artifact)) => artifact.filenames,
            _ => Vec::new(),
        })
        .filter(|file| file.extension() == Some("wasm"))
        .last()
        .context("cargo built no .wasm file")?;
    Bindgen::new()
        .input_path(module)
        .out_name(name)
        .web(true)?
        .remove_name_section(true)
        .omit_default_module_path(false)
        .generate(folder)
}
