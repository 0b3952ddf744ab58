//! Skeptic prints what rustc and the program say, and returns none of it.
//! So it runs in a child process, whose output we read.

use std::io::{self, Write};
use std::path::Path;
use std::process::{self, Command, Stdio};

use anyhow::{Context, Result};
use clap::ValueEnum;

use super::outcome::Outcome;

/// How far skeptic takes a program.
#[derive(Clone, Copy, Hash, ValueEnum)]
pub enum Mode {
    /// Type-check it.
    Compile,
    /// Build it and run it.
    Run,
}

/// The parent's side.
pub(super) fn ask(tools: &Path, mode: Mode, libraries: &Path, source: &str) -> Result<Outcome> {
    let mode = mode.to_possible_value().context("unnamed mode")?;
    let mut child = Command::new(tools)
        .args(["skeptic", mode.get_name()])
        .arg(libraries)
        .env("RUST_BACKTRACE", "0")
        // The library reads this as it compiles, and here no cargo sets it.
        .env("CARGO_CRATE_NAME", "rx_scheduler")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .with_context(|| format!("cannot start {}", tools.display()))?;
    child
        .stdin
        .take()
        .context("no stdin")?
        .write_all(source.as_bytes())?;
    Ok(Outcome::new(&child.wait_with_output()?))
}

/// The child's side. `libraries` serves as both skeptic's package and its target folder.
pub fn serve(mode: Mode, libraries: &Path) -> Result<()> {
    let source = io::read_to_string(io::stdin())?;
    let root = libraries
        .to_str()
        .context("the target folder's path is not UTF-8")?;
    let out_dir = format!("{root}/build/book/out");
    std::panic::set_hook(Box::new(|panic| {
        // A failed command has already said what is wrong.
        if !panic.to_string().contains("Command failed") {
            eprintln!(
                "skeptic failed: {}",
                panic.payload_as_str().unwrap_or_default()
            );
        }
        let _ = io::stdout().flush();
        process::exit(1);
    }));
    let test = match mode {
        Mode::Compile => skeptic::rt::compile_test,
        Mode::Run => skeptic::rt::run_test,
    };
    test(root, &out_dir, env!("TARGET"), &source);
    Ok(())
}
