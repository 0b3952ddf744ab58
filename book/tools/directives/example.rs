//! `{{#example FILE}}`: a whole program, which the test runs.

use anyhow::Result;

use super::Expansion;
use crate::page::{Claim, Program};
use crate::programs::Ending;
use crate::{Workspace, markdown, source};

pub fn expand(workspace: &Workspace, file: &str) -> Result<Expansion> {
    let code = source::cut(&workspace.read(file)?, None)?;
    let source = source::program(workspace, file)?;
    Ok(Expansion {
        markdown: markdown::labelled(file, "rust", &code),
        claim: Some(Claim::Program(Program::new(source, Ending::Success))),
    })
}
