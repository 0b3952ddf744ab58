//! Compiles and runs programs through skeptic, and remembers the good outcomes.

mod libraries;
mod outcome;
pub(crate) mod plain;
pub mod skeptic;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{fs, time::Duration};

use anyhow::Result;
use pretty_assertions::StrComparison;
use tempfile::NamedTempFile;

use libraries::Libraries;
pub use outcome::Ending;
use outcome::Outcome;
use skeptic::Mode;

/// How long a program may run. Compiling it does not count.
pub const TIME_LIMIT: Duration = Duration::from_secs(30);

/// Runs programs against one build of the library.
pub struct Programs {
    tools: PathBuf,
    libraries: Libraries,
}

impl Programs {
    pub(crate) fn new(tools: &Path) -> Result<Self> {
        Ok(Self {
            tools: tools.to_owned(),
            libraries: Libraries::build()?,
        })
    }

    /// The features that the library was built with.
    pub fn features(&self) -> &[String] {
        &self.libraries.features
    }

    /// Runs a program that must succeed, and returns what it printed.
    pub fn stdout(&self, source: &str) -> Result<String> {
        self.verify(source, &Ending::Success, None, TIME_LIMIT)
    }

    /// Runs a program, checks how it ends and what it prints, and returns what it printed.
    pub fn verify(
        &self,
        source: &str,
        ending: &Ending,
        output: Option<&str>,
        limit: Duration,
    ) -> Result<String> {
        let source = outcome::instrument(source, limit);
        self.cached(Mode::Run, &source, |outcome| {
            outcome.expect(ending)?;
            let printed = outcome.stdout.trim_end();
            let shown = output.map_or(printed, str::trim_end);
            anyhow::ensure!(
                shown == printed,
                "wrong output (left: the book, right: the program)\n{}",
                StrComparison::new(shown, printed)
            );
            Ok(())
        })
    }

    /// Checks that a program compiles.
    pub fn compile(&self, source: &str) -> Result<()> {
        self.cached(Mode::Compile, source, |outcome| {
            outcome.expect(&Ending::Success)
        })?;
        Ok(())
    }

    /// Only an outcome that `judge` accepts is kept, so a failure is always tried again.
    fn cached(
        &self,
        mode: Mode,
        source: &str,
        judge: impl Fn(&Outcome) -> Result<()>,
    ) -> Result<String> {
        let folder = &self.libraries.folder;
        let file = folder.join(format!("{}.json", digest((mode, source))));
        if file.exists() {
            let outcome: Outcome = serde_json::from_slice(&fs::read(&file)?)?;
            if judge(&outcome).is_ok() {
                return Ok(outcome.stdout);
            }
        }
        let outcome = skeptic::ask(&self.tools, mode, folder, source)?;
        judge(&outcome)?;
        let draft = NamedTempFile::new_in(folder)?;
        fs::write(&draft, serde_json::to_vec(&outcome)?)?;
        draft.persist(file)?;
        Ok(outcome.stdout)
    }
}

fn digest(value: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}
