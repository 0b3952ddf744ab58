//! The book as its search should see it. mdBook indexes all that is on a page, so the index is
//! taken from a second rendering.

use std::sync::LazyLock;

use mdbook_preprocessor::book::Book;
use regex::{Captures, Regex};

use crate::checks::links::slug;

/// Steppers, the source of diagrams, pictures, whole files and the playground's controls.
static NOT_PROSE: LazyLock<Regex> = LazyLock::new(|| {
    let parts = [
        r#"<div class="stepper".*"#,
        r#"(?s:<pre class="mermaid">.*?</pre>)"#,
        r"(?s:<svg.*?</svg>)",
        r#"(?s:<details class="file">.*?</details>)"#,
        r#"(?s:<div class="annotated">.*?```\n\n</div>\n)"#,
        r#"(?s:<div class="rx-playground">.*?</script>)"#,
        r#"<p class="twin">.*"#,
    ];
    Regex::new(&parts.join("|")).unwrap()
});
static TEACHES: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^(#+) (.+)\n\n?<!-- teaches: (.+) -->$").unwrap());

/// `book` has been through the preprocessors.
pub fn to_index(mut book: Book) -> Book {
    book.for_each_chapter_mut(|chapter| {
        let prose = NOT_PROSE.replace_all(&chapter.content, "");
        chapter.content = TEACHES.replace_all(&prose, heading).into_owned();
    });
    book
}

/// Words in a heading count for most, so those that a section teaches are put there.
fn heading(parts: &Captures) -> String {
    let (level, title, words) = (&parts[1], &parts[2], &parts[3]);
    format!("{level} {title} · {words} {{#{}}}", slug(title))
}
