//! Reads and writes Markdown as mdBook understands it.

use html_escape::encode_text;
use pulldown_cmark::Options;

pub const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_HEADING_ATTRIBUTES)
    .union(Options::ENABLE_GFM);

/// The number of the line that holds byte `offset`.
pub fn line_at(text: &str, offset: usize) -> usize {
    text[..offset].matches('\n').count() + 1
}

/// A code block whose fence is longer than any run of backticks in its lines.
pub fn fenced(tags: &str, lines: impl IntoIterator<Item: AsRef<str>>) -> String {
    let code: String = (lines.into_iter())
        .flat_map(|line| [line.as_ref().to_owned(), "\n".to_owned()])
        .collect();
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{tags}\n{code}{fence}\n")
}

/// A code block under a label.
pub fn labelled(label: &str, tags: &str, code: &str) -> String {
    format!(
        "<figure class=\"listing\">\n<figcaption>{}</figcaption>\n\n{}\n</figure>\n",
        encode_text(label),
        fenced(tags, code.trim_end().lines())
    )
}

/// What [`labelled`] gave, under another label.
pub fn relabelled(listing: &str, label: &str) -> String {
    let (opening, caption) = listing.split_once("<figcaption>").unwrap_or_default();
    let rest = caption.trim_start_matches(|c| c != '<');
    format!("{opening}<figcaption>{}{rest}", encode_text(label))
}
