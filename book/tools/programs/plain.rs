//! Programs on the reader's crate. Skeptic takes one text, so the two are joined.

use std::path::Path;

use anyhow::Result;
use steps::Sources;

use crate::source::Inlined;

/// The crate with `programs` as modules of it, and a `main` that calls each of theirs.
pub fn joined(sources: &Sources, programs: &[&str]) -> Result<String> {
    let folder = tempfile::tempdir()?;
    sources.write(folder.path())?;
    join(folder.path(), programs)
}

/// The same, for the crate in `folder`.
pub fn join(folder: &Path, programs: &[&str]) -> Result<String> {
    let library = Inlined::read(folder, "src/lib.rs", str::to_owned)?.text;
    let (mut modules, mut calls) = (String::new(), String::new());
    for (index, program) in programs.iter().enumerate() {
        modules += &format!("mod program{index} {{\n{program}\npub fn start() {{ main() }} }}\n");
        calls += &format!("program{index}::start();");
    }
    Ok(format!(
        "{library}\nextern crate self as rx_scheduler;\n{modules}fn main() {{ {calls} }}\n"
    ))
}
