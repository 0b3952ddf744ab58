//! Serving a folder of files.

use std::net::Ipv4Addr;
use std::path::PathBuf;

use anyhow::{Context, Result};
use axum::Router;
use tokio::{net::TcpListener, runtime};
use tower_http::services::{ServeDir, ServeFile};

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
