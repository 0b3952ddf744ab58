//! `{{#svg FILE}}`: the picture that a program prints, inline so that it follows the theme.

use anyhow::{Result, ensure};

use super::Expansion;
use crate::{Workspace, source};

pub fn expand(workspace: &Workspace, file: &str) -> Result<Expansion> {
    let printed = workspace
        .programs()?
        .stdout(&source::program(workspace, file)?)?;
    ensure!(
        printed.trim_start().starts_with("<svg"),
        "the program prints no <svg>"
    );
    // A blank line would end the HTML block.
    let lines: Vec<&str> = printed
        .lines()
        .filter(|line| !line.trim().is_empty())
        .collect();
    Ok(format!(
        "<figure class=\"picture\" tabindex=\"0\">\n{}\n</figure>\n",
        lines.join("\n")
    )
    .into())
}
