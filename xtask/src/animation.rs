use std::fs;

use anyhow::Result;

use crate::{root, serve::serve, wasm};

/// Builds the browser example, examples/animation, and serves it on loopback.
#[derive(clap::Args)]
pub struct Args {
    /// The port to listen on; 0 takes any free one.
    #[arg(long, default_value_t = 3001)]
    port: u16,
}

pub fn run(args: Args) -> Result<()> {
    serve("the animation", args.port, || {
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
    })
}
