//! The files that the book quotes, and what is built from them on first use.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow};
use steps::Checkpoint;

use crate::api::Api;
use crate::directives::annotated;
use crate::programs::Programs;

/// What a chapter can draw on.
pub struct Workspace {
    root: PathBuf,
    tools: PathBuf,
    programs: OnceLock<Result<Programs>>,
    checkpoints: OnceLock<Result<Vec<Checkpoint>>>,
    annotated: OnceLock<Result<BTreeMap<String, String>>>,
    api: OnceLock<Result<Api>>,
}

impl Workspace {
    /// Reads files under `root`. `tools` is the path of the `book-tools` binary.
    pub fn new(root: impl Into<PathBuf>, tools: impl Into<PathBuf>) -> Self {
        Self {
            root: root.into(),
            tools: tools.into(),
            programs: OnceLock::new(),
            checkpoints: OnceLock::new(),
            annotated: OnceLock::new(),
            api: OnceLock::new(),
        }
    }

    /// The folder that paths in directives start from.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The text of a file, with Unix line ends.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<String> {
        read(&self.root, path.as_ref())
    }

    /// Compiles and runs programs against the library as it is now.
    pub fn programs(&self) -> Result<&Programs> {
        shared(self.programs.get_or_init(|| Programs::new(&self.tools)))
    }

    /// The chapters that build the reader's crate, in order.
    pub fn checkpoints(&self) -> Result<&[Checkpoint]> {
        let read = || steps::checkpoints(&self.root);
        Ok(shared(self.checkpoints.get_or_init(read))?)
    }

    /// The page that annotates each file, without its `.md`.
    pub(crate) fn annotated(&self) -> Result<&BTreeMap<String, String>> {
        shared(self.annotated.get_or_init(|| annotated::pages(self)))
    }

    pub(crate) fn api(&self) -> Result<&Api> {
        shared(self.api.get_or_init(Api::build))
    }
}

pub(crate) fn read(root: &Path, path: &Path) -> Result<String> {
    let text = fs::read_to_string(root.join(path))
        .with_context(|| format!("cannot read {}", path.display()))?;
    Ok(text.replace("\r\n", "\n"))
}

fn shared<T>(result: &Result<T>) -> Result<&T> {
    result.as_ref().map_err(|error| anyhow!("{error:#}"))
}
