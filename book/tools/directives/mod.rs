//! The `{{#name arguments}}` lines of a chapter. A directive is a file here and a line below.

pub mod annotated;
mod example;
mod figures;
mod listing;
mod marbles;
mod output;
pub mod stepper;
mod svg;
mod traces;

use anyhow::{Context, Result, bail};

use crate::Workspace;
use crate::page::Claim;

/// What stands in a directive's place, and what the test must verify about it.
pub struct Expansion {
    pub markdown: String,
    pub claim: Option<Claim>,
}

impl From<String> for Expansion {
    fn from(markdown: String) -> Self {
        Self {
            markdown,
            claim: None,
        }
    }
}

pub fn expand(workspace: &Workspace, name: &str, arguments: &str) -> Result<Expansion> {
    let directive = match name {
        "annotated" => annotated::expand,
        "example" => example::expand,
        "figures" => figures::expand,
        "listing" => listing::expand,
        "marbles" => marbles::expand,
        "output" => output::expand,
        "svg" => svg::expand,
        "traces" => traces::expand,
        _ => bail!("unknown directive `{name}`; book/README.md lists the known ones"),
    };
    directive(workspace, arguments).with_context(|| format!("{name} {arguments}"))
}
