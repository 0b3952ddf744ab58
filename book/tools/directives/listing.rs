//! `{{#listing FILE:ANCHOR}}`: part of a real file, or all of it if there is no anchor.

use anyhow::Result;

use super::Expansion;
use crate::page::Claim;
use crate::{markdown, source, Workspace};

pub fn expand(workspace: &Workspace, arguments: &str) -> Result<Expansion> {
    let (file, anchor) = match arguments.split_once(':') {
        Some((file, anchor)) => (file, Some(anchor)),
        None => (arguments, None),
    };
    let text = workspace.read(file)?;
    let (language, text, claim) = match file.rsplit_once('.').map_or("text", |(_, end)| end) {
        "rs" => (
            "rust",
            source::shown(&text),
            Some(Claim::Listing(file.to_owned())),
        ),
        other => (other, text, None),
    };
    let markdown = markdown::labelled(file, language, &source::cut(&text, anchor)?);
    Ok(Expansion { markdown, claim })
}
