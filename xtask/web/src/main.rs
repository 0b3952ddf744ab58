//! The parts of `cargo xtask` that need a web server or wasm-bindgen.

mod serve;
mod wasm;

use std::path::PathBuf;
use std::{env, fs};

use anyhow::{Result, bail};
use xtask::root;

use serve::serve;

fn main() -> Result<()> {
    let args = Vec::from_iter(env::args().skip(1));
    match Vec::from_iter(args.iter().map(String::as_str))[..] {
        ["animation", port] => serve("the animation", port.parse()?, animation),
        ["bench-page"] => bench_page(),
        ["book", port] => serve("the book", port.parse()?, book),
        ["playground"] => playground(),
        _ => bail!("use `cargo xtask`, which runs this"),
    }
}

fn animation() -> Result<PathBuf> {
    let site = root().join("target/animation");
    let example = [
        "--package=rx-scheduler",
        "--example=animation",
        "--features=browser",
    ];
    wasm::build(&example, "animation", &site)?;
    let page = root().join("examples/animation/index.html");
    fs::copy(page, site.join("index.html"))?;
    Ok(site)
}

fn bench_page() -> Result<()> {
    let package = ["--package=bench-page", "--release"];
    wasm::build(&package, "page", &root().join("target/bench-page"))
}

fn book() -> Result<PathBuf> {
    xtask::cargo(&["xtask", "book"])?;
    Ok(root().join("target/book"))
}

fn playground() -> Result<()> {
    let folder = root().join("target/book/playground/wasm");
    let package = ["--package=playground", "--lib", "--profile=small"];
    wasm::build(&package, "playground", &folder)
}
