//! The host contract on every host, and what is particular to each.

#[macro_use]
mod harness;

#[cfg(all(feature = "tokio", not(target_family = "wasm")))]
mod awaiting;
#[cfg(not(target_family = "wasm"))]
mod batches;
#[cfg(all(feature = "browser", target_family = "wasm"))]
mod browser;
mod contract;
#[cfg(not(target_family = "wasm"))]
mod driven;
mod futures;
#[cfg(all(feature = "browser", target_family = "wasm"))]
mod page_failures;
#[cfg(all(feature = "threads", not(target_family = "wasm")))]
mod threads;
#[cfg(all(feature = "tokio", not(target_family = "wasm")))]
mod tokio_loop;
#[cfg(not(target_family = "wasm"))]
mod wakers;

#[cfg(target_family = "wasm")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);
