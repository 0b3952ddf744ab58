//! The mdBook preprocessor `rx`.

use std::sync::Arc;

use anyhow::{Result, ensure};
use mdbook_preprocessor::book::Book;
use mdbook_preprocessor::{Preprocessor, PreprocessorContext};

use crate::Workspace;
use crate::page::Page;

/// Expands directives and `api:` links in every chapter.
pub struct Rx(pub Arc<Workspace>);

impl Preprocessor for Rx {
    fn name(&self) -> &str {
        "rx"
    }

    fn run(&self, _: &PreprocessorContext, mut book: Book) -> Result<Book> {
        let mut faults = Vec::new();
        book.for_each_chapter_mut(|chapter| {
            let path = chapter.source_path.clone().unwrap_or_default();
            let page = Page::expand(&self.0, &path, &chapter.content.replace("\r\n", "\n"));
            faults.extend(
                page.faults
                    .report(&path)
                    .err()
                    .map(|error| error.to_string()),
            );
            chapter.content = page.markdown;
        });
        ensure!(faults.is_empty(), faults.join("\n\n"));
        Ok(book)
    }
}
