use std::net::Ipv4Addr;
use std::path::PathBuf;

use anyhow::{Context, Result};
use axum::Router;
use tokio::{net::TcpListener, runtime};
use tower_http::services::{ServeDir, ServeFile};

use crate::{book, root};

/// Builds the book and serves it on loopback.
#[derive(clap::Args)]
pub struct Args {
    /// The port to listen on; 0 takes any free one.
    #[arg(long, default_value_t = 3000)]
    port: u16,
}

pub fn run(args: Args) -> Result<()> {
    serve("the book", args.port, || {
        book::run(book::Args {})?;
        Ok(root().join("target/book"))
    })
}

/// Serves the folder that `build` makes on loopback, until the process is stopped.
pub fn serve(name: &str, port: u16, build: impl FnOnce() -> Result<PathBuf>) -> Result<()> {
    let runtime = runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    runtime.block_on(async {
        // A port that is taken shows before the build, not after it.
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .await
            .with_context(|| format!("cannot listen on port {port}; choose another with --port"))?;
        let site = build()?;
        let files = ServeDir::new(&site).not_found_service(ServeFile::new(site.join("404.html")));
        println!("Serving {name} at http://{}/", listener.local_addr()?);
        Ok(axum::serve(listener, Router::new().fallback_service(files)).await?)
    })
}
