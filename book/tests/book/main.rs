//! Verifies each chapter and the README. `cargo test -p book --test book -- asap` takes one alone.

mod grading;
mod guards;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::LazyLock;

use anyhow::Result;
use book::checks::{self, checkpoints};
use book::{Workspace, repository};
use libtest_mimic::{Arguments, Trial};

const TOOLS: &str = env!("CARGO_BIN_EXE_book-tools");
static WORKSPACE: LazyLock<Workspace> = LazyLock::new(|| Workspace::new(repository(), TOOLS));

fn main() -> Result<ExitCode> {
    let mut trials = vec![
        trial("summary", || checks::summary(&WORKSPACE)),
        trial("annotated", || checks::annotated(&WORKSPACE)),
        trial("checkpoints::size", || checkpoints::size(&WORKSPACE)),
        trial("checkpoints::same_text", || {
            checkpoints::same_text(&WORKSPACE)
        }),
        trial("checkpoints::nothing_unused", || {
            checkpoints::nothing_unused(&WORKSPACE)
        }),
    ];
    for file in checks::chapters(&WORKSPACE)?
        .into_iter()
        .chain([PathBuf::from("README.md")])
    {
        let name = file
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        trials.push(trial(&name, move || checks::chapter(&WORKSPACE, &file)));
    }
    trials.extend(grading::trials()?);
    trials.extend(guards::trials());
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

fn trial(name: &str, check: impl FnOnce() -> Result<()> + Send + 'static) -> Trial {
    Trial::test(name, || {
        check().map_err(|error| format!("{error:#}").into())
    })
}
