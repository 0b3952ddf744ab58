//! Writes the last checkpoint where `lib.rs` includes it.

use std::path::Path;
use std::{env, fs};

use anyhow::{Context, Result};

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=../src");
    let folder = Path::new(&env::var("OUT_DIR")?).join("crate");
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    let last = steps::checkpoints(steps::repository())?.pop();
    last.context("the book has no steps")?.after.write(&folder)
}
