//! Turning rustc's errors into something that the reader can act on.

use serde::Deserialize;

pub(crate) const API: &str = include_str!("../driver/src/api.rs");

const UNRESOLVED_IMPORT: &str = "E0432";
/// rustc's codes for a name that it cannot find.
const NOT_FOUND: [&str; 8] = [
    UNRESOLVED_IMPORT,
    "E0220",
    "E0405",
    "E0412",
    "E0425",
    "E0433",
    "E0576",
    "E0599",
];
const ERRORS_SHOWN: usize = 5;

/// One of rustc's JSON messages.
#[derive(Deserialize)]
pub(crate) struct Diagnostic {
    level: String,
    message: String,
    code: Option<Code>,
    spans: Vec<Span>,
    rendered: Option<String>,
}

#[derive(Deserialize)]
struct Code {
    code: String,
}

#[derive(Deserialize)]
struct Span {
    file_name: String,
    line_start: usize,
    is_primary: bool,
    label: Option<String>,
}

impl Diagnostic {
    pub(crate) fn is_error(&self) -> bool {
        self.level == "error"
    }

    fn code(&self) -> &str {
        self.code.as_ref().map_or("", |code| &code.code)
    }

    fn text(&self) -> &str {
        self.rendered.as_ref().unwrap_or(&self.message).trim_end()
    }

    fn span_in_api(&self) -> Option<&Span> {
        let is_in_api = |span: &&Span| span.file_name.replace('\\', "/") == "src/api.rs";
        self.spans
            .iter()
            .filter(is_in_api)
            .find(|span| span.is_primary)
    }

    /// Names the item that the failing line of [`API`] needs.
    fn explain(&self, span: &Span) -> Option<String> {
        let above = |marker| {
            let lines = API.lines().take(span.line_start);
            lines
                .filter_map(|line| line.trim().strip_prefix(marker))
                .last()
        };
        let (item, chapter) = (above("// Needs ")?, above("// Chapter ")?);
        let missing =
            format!("error: your crate has no {item}, which the chapter `{chapter}` adds");
        let label = span.label.as_deref().unwrap_or_default();
        let is_unimplemented = self.code() == "E0277" && item.starts_with("`impl ");
        Some(match NOT_FOUND.contains(&self.code()) || is_unimplemented {
            true => missing,
            false => format!(
                "error: the chapter `{chapter}` adds {item}, and yours differs from it\n  \
                 rustc says: {} ({label})",
                self.message
            ),
        })
    }
}

/// The errors in the reader's own code, in rustc's words.
pub(crate) fn in_crate(errors: &[Diagnostic]) -> Option<String> {
    let shown = Vec::from_iter(errors.iter().take(ERRORS_SHOWN).map(Diagnostic::text));
    let more = match errors.len() - shown.len() {
        0 => String::new(),
        count => format!("\n\n`cargo build` shows {count} more."),
    };
    (!shown.is_empty()).then(|| {
        format!(
            "Your crate does not compile:\n\n{}{more}",
            shown.join("\n\n")
        )
    })
}

/// What the driver could not find in the reader's crate.
pub(crate) fn in_driver(errors: &[Diagnostic]) -> Option<String> {
    let mut in_api = Vec::from_iter(errors.iter().filter_map(|it| Some((it, it.span_in_api()?))));
    in_api.sort_by_key(|(_, span)| span.line_start);
    // Any other error may only follow from the first, but an import stands alone.
    let is_import = |error: &Diagnostic| error.code() == UNRESOLVED_IMPORT;
    let shown = in_api
        .iter()
        .enumerate()
        .filter(|(index, (error, _))| *index == 0 || is_import(error));
    let lines = Vec::from_iter(shown.filter_map(|(_, (error, span))| error.explain(span)));
    if !lines.is_empty() {
        return Some(lines.join("\n"));
    }
    let first = errors.first()?.text();
    Some(format!(
        "Your crate has every name, but a signature is not the book's. \
         The grader's use of it fails here:\n\n{first}"
    ))
}
