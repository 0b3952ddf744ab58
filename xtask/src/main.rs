//! The project's commands: `cargo xtask NAME`.

mod wasm;

use std::path::Path;
use std::process;

use anyhow::{ensure, Result};
use clap::Parser;

/// Declares each subcommand: a module with `Args`, whose rustdoc is its help, and `run`.
macro_rules! subcommands {
    ($($variant:ident => $module:ident,)*) => {
        $(mod $module;)*

        /// The project's commands.
        #[derive(Parser)]
        #[command(bin_name = "cargo xtask")]
        enum Command {
            $($variant($module::Args),)*
        }

        fn main() -> Result<()> {
            match Command::parse() {
                $(Command::$variant(args) => $module::run(args),)*
            }
        }
    };
}

subcommands! {
    Animation => animation,
    Bench => bench,
    Book => book,
    Exercise => exercise,
    Playground => playground,
    Serve => serve,
}

/// The root of the repository.
fn root() -> &'static Path {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    package.parent().expect("the package is in a workspace")
}

/// Runs cargo at the root. Heavy tools are packages of their own, built only when they are run.
fn cargo(args: &[&str]) -> Result<()> {
    let status = process::Command::new(env!("CARGO"))
        .args(args)
        .current_dir(root())
        .status()?;
    ensure!(status.success(), "`cargo {}` failed", args.join(" "));
    Ok(())
}
