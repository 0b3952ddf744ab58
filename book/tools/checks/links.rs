//! Links that stay inside the book or the repository must lead somewhere.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Result, anyhow, ensure};
use pulldown_cmark::{BrokenLink, Event, LinkType, Parser, Tag, TagEnd};
use regex::Regex;
use steps::CHAPTERS;

use crate::Workspace;
use crate::markdown::{OPTIONS, line_at};
use crate::page::Faults;

static ADDRESS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"\s(?:href|src)="([^"]*)""#).unwrap());
static ID: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"\sid="([^"]*)""#).unwrap());

pub fn check(workspace: &Workspace, file: &Path, text: &str, faults: &mut Faults) {
    let mut undefined = Vec::new();
    let on_undefined = |link: BrokenLink| {
        // Plain `[words]` are prose, but [`Name`] was meant as a link.
        if link.link_type != LinkType::Shortcut || link.reference.starts_with('`') {
            undefined.push((link.span.start, link.reference.to_string()));
        }
        None
    };
    let parser = Parser::new_with_broken_link_callback(text, OPTIONS, Some(on_undefined));
    for (event, range) in parser.into_offset_iter() {
        let mut note = |result: Result<()>| faults.note(line_at(text, range.start), result);
        match event {
            Event::Start(Tag::Link {
                link_type: LinkType::Email,
                ..
            }) => {}
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                note(follow(workspace, file, &dest_url));
            }
            Event::Html(html) | Event::InlineHtml(html) => {
                for address in ADDRESS.captures_iter(&html) {
                    note(follow(workspace, file, &address[1]));
                }
                if html.contains("<pre") {
                    note(Err(anyhow!("untagged block: write a fence, not <pre>")));
                }
            }
            _ => {}
        }
    }
    for (offset, name) in undefined {
        faults.note(
            line_at(text, offset),
            Err(anyhow!("broken link: [{name}] is not defined")),
        );
    }
}

pub fn follow(workspace: &Workspace, from: &Path, address: &str) -> Result<()> {
    // An `api:` link is checked as it is resolved.
    if ["https://", "http://", "mailto:", "api:"]
        .iter()
        .any(|scheme| address.starts_with(scheme))
    {
        return Ok(());
    }
    let (path, fragment) = address.split_once('#').unwrap_or((address, ""));
    let path = path.split('?').next().unwrap_or(path);
    let mut target = if path.is_empty() {
        from.to_owned()
    } else {
        from.with_file_name(path)
    };
    if from.starts_with(CHAPTERS) {
        ensure!(
            !path.contains(".."),
            "broken link: {address} leaves the site"
        );
        if path.ends_with(".html") {
            target.set_extension("md");
        }
    }
    ensure!(
        !address.is_empty() && workspace.root().join(&target).exists(),
        "broken link: nothing is at `{address}`"
    );
    if !fragment.is_empty() && target.extension().is_some_and(|end| end == "md") {
        let ids = ids(&workspace.read(&target)?);
        ensure!(
            ids.contains(fragment),
            "broken link: {address} names none of {ids:?}"
        );
    }
    Ok(())
}

/// The ids on a page: those written in it, and those that mdBook gives its headings.
fn ids(text: &str) -> BTreeSet<String> {
    let mut ids = BTreeSet::new();
    let mut heading = None;
    for event in Parser::new_ext(text, OPTIONS) {
        match event {
            Event::Start(Tag::Heading { id: Some(id), .. }) => ids.extend([id.to_string()]),
            Event::Start(Tag::Heading { .. }) => heading = Some(String::new()),
            Event::Text(words) | Event::Code(words) => {
                heading = heading.map(|start| start + &words)
            }
            Event::End(TagEnd::Heading(_)) => {
                let Some(slug) = heading.take().as_deref().map(slug) else {
                    continue;
                };
                let numbered = (1..).map(|count| format!("{slug}-{count}"));
                let free = [slug.clone()]
                    .into_iter()
                    .chain(numbered)
                    .find(|id| !ids.contains(id));
                ids.extend(free);
            }
            Event::Html(html) | Event::InlineHtml(html) => {
                ids.extend(ID.captures_iter(&html).map(|id| id[1].to_owned()));
            }
            _ => {}
        }
    }
    ids
}

pub fn slug(heading: &str) -> String {
    let heading = heading
        .trim()
        .to_lowercase()
        .replace(char::is_whitespace, "-");
    heading.replace(|c: char| !c.is_alphanumeric() && c != '-' && c != '_', "")
}
