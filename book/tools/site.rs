//! Writes the static site: the chapters, their search index, mermaid and the library's rustdoc.

use std::path::{Path, PathBuf};
use std::{fs, sync::Arc};

use anyhow::{Context, Result};
use mdbook_driver::MDBook;
use mdbook_html::HtmlHandlebars;
use mdbook_mermaid::Mermaid;
use mdbook_preprocessor::book::Book;
use mdbook_renderer::{RenderContext, Renderer};
use walkdir::WalkDir;

use crate::{Rx, Workspace, backlinks, cargo, search};

const MERMAID: &str = "mermaid.min.js";

/// Builds the site in the folder that `book.toml` names.
pub fn build(workspace: Workspace) -> Result<()> {
    let workspace = Arc::new(workspace);
    let mut book = MDBook::load(workspace.root())?;
    load_mermaid_on_demand(&mut book)?;
    book.with_preprocessor(Rx(workspace.clone()))
        .with_preprocessor(Mermaid);
    let (chapters, _) = book.preprocess_book(&HtmlHandlebars::new())?;

    let site = book.build_dir_for("html");
    render(&book, chapters.clone(), &site)?;
    fs::copy(mermaid_script()?, site.join(MERMAID))?;
    copy_folder(workspace.api()?.folder(), &site.join("api"))?;
    backlinks::add(&workspace, &book.book, &site)?;
    replace_search_index(&book, chapters, &site)?;
    println!("The book is in {}", site.display());
    Ok(())
}

fn render(book: &MDBook, chapters: Book, folder: &Path) -> Result<()> {
    let context = RenderContext::new(&book.root, chapters, book.config.clone(), folder);
    HtmlHandlebars::new().render(&context)
}

fn replace_search_index(book: &MDBook, chapters: Book, site: &Path) -> Result<()> {
    let folder = tempfile::tempdir()?;
    render(book, search::to_index(chapters), folder.path())?;
    fs::copy(search_index(folder.path())?, search_index(site)?)?;
    Ok(())
}

/// Its name has a hash in it.
fn search_index(site: &Path) -> Result<PathBuf> {
    let mut files = fs::read_dir(site)?.flatten();
    let index = files.find(|it| it.file_name().to_string_lossy().starts_with("searchindex"));
    Ok(index.context("mdBook wrote no search index")?.path())
}

/// Takes mermaid off every page. `mermaid-init.js` fetches it where there is a diagram.
fn load_mermaid_on_demand(book: &mut MDBook) -> Result<()> {
    const KEY: &str = "output.html.additional-js";
    let mut scripts: Vec<String> = book.config.get(KEY)?.unwrap_or_default();
    scripts.retain(|script| script != MERMAID);
    book.config.set(KEY, scripts)
}

/// The copy of mermaid that ships in the mdbook-mermaid crate.
fn mermaid_script() -> Result<PathBuf> {
    let packages = cargo::metadata(&["--filter-platform=host-tuple"])?.packages;
    let package = packages
        .iter()
        .find(|package| package.name == "mdbook-mermaid");
    let manifest = &package
        .context("mdbook-mermaid is not a dependency")?
        .manifest_path;
    Ok(manifest.with_file_name("src/bin/assets").join(MERMAID))
}

fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    for entry in WalkDir::new(from) {
        let entry = entry?;
        let copy = to.join(entry.path().strip_prefix(from)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(copy)?;
        } else {
            fs::copy(entry.path(), copy)?;
        }
    }
    Ok(())
}
