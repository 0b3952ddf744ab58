//! Puts links to the book at the top of each page of the API reference.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use html_escape::encode_text;
use mdbook_preprocessor::book::Book;
use regex::Regex;
use walkdir::WalkDir;

use crate::Workspace;
use crate::directives::annotated;

const HEADING: &str = r#"<div class="main-heading">"#;

/// A page gets the chapters that link to it, and its file in the annotated source.
pub fn add(workspace: &Workspace, book: &Book, site: &Path) -> Result<()> {
    let mut chapters = Vec::new();
    for chapter in book.chapters() {
        let Some(path) = &chapter.path else { continue };
        let page = path.with_extension("html").display().to_string();
        chapters.push((&chapter.name, fs::read_to_string(site.join(&page))?, page));
    }
    let source_link = Regex::new(r#"class="src" href="[./]*src/rx_scheduler/([\w/]+\.rs)\.html"#)?;
    let mut changed = 0;
    for entry in WalkDir::new(site.join("api/rx_scheduler")) {
        let entry = entry?;
        if entry.path().extension().is_none_or(|end| end != "html") {
            continue;
        }
        let html = fs::read_to_string(entry.path())?;
        let address = entry
            .path()
            .strip_prefix(site)?
            .to_string_lossy()
            .replace('\\', "/");
        let root = "../".repeat(entry.depth() + 1);
        let link =
            |page: &str, name: &str| format!("<a href=\"{root}{page}\">{}</a>", encode_text(name));

        let mut links = vec![link("index.html", "The book")];
        let citing = chapters
            .iter()
            .filter(|(_, text, _)| text.contains(&address));
        links.extend(citing.map(|(name, _, page)| link(page, name)));
        if let Some(file) = source_link.captures(&html) {
            let page = annotated::address(workspace, &format!("src/{}", &file[1]), None)?;
            links.extend(page.map(|page| link(&page, "Annotated source")));
        }
        let bar = format!(
            "<div class=\"docblock\" id=\"book-links\" style=\"margin: 0\"><p>{}</p></div>{HEADING}",
            links.join(" · ")
        );
        changed += usize::from(html.contains(HEADING));
        fs::write(entry.path(), html.replacen(HEADING, &bar, 1))?;
    }
    ensure!(changed > 0, "rustdoc's pages no longer have {HEADING}");
    Ok(())
}
