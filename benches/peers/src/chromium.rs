//! Our schedulers in wasm against RxJS's, in Chromium.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::compare::{Times, in_turns};
use crate::rows::{RXJS, Row};
use crate::timing::{number_from, rxjs_folder};
use crate::{Effort, OURS};

pub struct Chromium(PathBuf);

impl Chromium {
    /// Builds our side. Returns `None`, and says why, if the comparison cannot be run.
    pub fn prepare() -> Result<Option<Self>> {
        let name = std::env::var_os("CHROMIUM").unwrap_or_else(|| "chromium".into());
        let Ok(program) = which::which(name) else {
            eprintln!("Chromium is not on PATH or in $CHROMIUM, so its rows are left out.");
            return Ok(None);
        };
        let build = Command::new("cargo")
            .args(["run", "--quiet", "--package=xtask-web", "--", "bench-page"])
            .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
            .status()?;
        if !build.success() {
            eprintln!("So the rows in Chromium are left out.");
        }
        Ok(build.success().then_some(Self(program)))
    }

    pub fn time(&self, row: &Row, effort: Effort) -> Result<Times> {
        let scheduler = row.workload.trim_start_matches("chromium_");
        in_turns(row.title, [OURS, RXJS], effort, |contender| {
            let mut node = Command::new("node");
            node.arg(rxjs_folder().join("chromium.js")).arg(&self.0);
            node.args([contender, scheduler]);
            number_from(node.args([row.n.to_string(), effort.seconds.to_string()]))
        })
    }
}
