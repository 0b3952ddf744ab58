//! Programs on the reader's crate. Skeptic takes one text, so the two are joined.

use anyhow::Result;
use steps::Sources;

use crate::source::Inlined;

/// The crate with `programs` as modules of it, and a `main` that calls each of theirs.
pub fn joined(sources: &Sources, programs: &[&str]) -> Result<String> {
    let folder = tempfile::tempdir()?;
    sources.write(folder.path())?;
    let library = Inlined::read(folder.path(), "src/lib.rs", str::to_owned)?.text;
    let (mut modules, mut calls) = (String::new(), String::new());
    for (index, program) in programs.iter().enumerate() {
        modules += &format!("mod program{index} {{\n{program}\npub fn start() {{ main() }} }}\n");
        calls += &format!("program{index}::start();");
    }
    Ok(format!(
        "extern crate self as rx_scheduler;\n{library}\n{modules}fn main() {{ {calls} }}\n"
    ))
}
