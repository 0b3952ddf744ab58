//! The command that `book.toml` and `cargo xtask book` run.

use std::{env, io, path::PathBuf};

use anyhow::Result;
use book::{Rx, Workspace, programs::skeptic, repository, site};
use clap::Parser;
use mdbook_preprocessor::{Preprocessor, parse_input};

/// Builds the book.
#[derive(Parser)]
enum Command {
    /// Writes the site to target/book.
    Build,
    /// Acts as an mdBook preprocessor.
    Preprocess {
        /// mdBook's `supports RENDERER` query. Every renderer is supported.
        query: Vec<String>,
    },
    /// Hands the program on stdin to skeptic.
    #[command(hide = true)]
    Skeptic {
        mode: skeptic::Mode,
        libraries: PathBuf,
    },
}

fn main() -> Result<()> {
    let workspace = Workspace::new(repository(), env::current_exe()?);
    match Command::parse() {
        Command::Build => site::build(workspace),
        Command::Preprocess { query } if !query.is_empty() => Ok(()),
        Command::Preprocess { .. } => {
            let (context, book) = parse_input(io::stdin())?;
            let book = Rx(workspace.into()).run(&context, book)?;
            Ok(serde_json::to_writer(io::stdout(), &book)?)
        }
        Command::Skeptic { mode, libraries } => skeptic::serve(mode, &libraries),
    }
}
