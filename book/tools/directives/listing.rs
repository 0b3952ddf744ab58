//! `{{#listing FILE:ANCHOR}}`: part of a real file, or all of it if there is no anchor.

use anyhow::{Result, ensure};

use super::{Expansion, annotated};
use crate::page::Claim;
use crate::{Workspace, markdown, source};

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
    let code = source::cut(&text, anchor)?;
    ensure!(
        anchor.is_none() || !code.contains("fn main("),
        "this part looks like a whole program, and would not compile as one: leave out `fn main`"
    );
    let mut markdown = markdown::labelled(file, language, &code);
    if let Some(address) = annotated::address(workspace, file, anchor)? {
        let link = format!("<a href=\"{address}\">Whole file</a></figcaption>");
        markdown = markdown.replacen("</figcaption>", &link, 1);
    }
    Ok(Expansion { markdown, claim })
}
