//! `{{#output FILE}}`: what a program prints when the book is built.

use anyhow::{Result, ensure};

use super::Expansion;
use crate::{Workspace, markdown, source};

pub fn expand(workspace: &Workspace, file: &str) -> Result<Expansion> {
    let printed = workspace
        .programs()?
        .stdout(&source::program(workspace, file)?)?;
    ensure!(
        !printed.trim().is_empty(),
        "empty block: the program prints nothing"
    );
    Ok(markdown::fenced("text,output", printed.trim_end().lines()).into())
}
