//! Takes events by HTTP, debounces them for each key, and writes them in batches to a slow sink.
//!
//! An event that gets a 202 reaches the sink, unless a later one with its key does. If shutdown
//! cannot keep that promise, [`serve`] fails.

mod pipeline;
mod server;

use std::future::Future;
use std::io;

pub use pipeline::*;
pub use server::*;

#[derive(Clone, Debug, serde::Deserialize)]
pub struct Event {
    pub key: String,
    pub value: String,
    /// Its place in the order of acceptance, from 1 in each run.
    #[serde(skip)]
    pub sequence: u64,
}

pub trait Sink: Clone + Send + 'static {
    /// Batches may come twice and out of order, so keep the highest `sequence` of each key.
    fn write(&self, batch: &[Event]) -> impl Future<Output = io::Result<()>>;
}
