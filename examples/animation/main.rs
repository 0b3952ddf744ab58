//! Two balls in a web page: one moved in every frame, and one by a timer.
//!
//! `cargo xtask animation` builds the page and serves it.

#[cfg(all(feature = "browser", target_family = "wasm"))]
mod page;

fn main() {
    #[cfg(all(feature = "browser", target_family = "wasm"))]
    page::start();
    #[cfg(not(all(feature = "browser", target_family = "wasm")))]
    println!("This example runs in a web page. Start it with `cargo xtask animation`.");
}
