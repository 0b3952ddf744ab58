//! The Rust peers, each doing our workloads in its own fastest form.

mod futures_util;
mod local_pool;
mod rx_core;
mod rxrust;
mod tokio;

use std::rc::Rc;

use futures::channel::oneshot;

use crate::workloads::{Run, hit};

/// The name of a workload, and how this peer does it.
pub type Entry = (&'static str, fn() -> Run);

pub const PEERS: &[(&str, &[Entry])] = &[
    ("tokio", tokio::TOKIO),
    ("DelayQueue", tokio::DELAY_QUEUE),
    ("LocalPool", local_pool::LOCAL_POOL),
    ("futures", futures_util::FUTURES),
    ("tokio-stream", futures_util::TOKIO_STREAM),
    ("rxrust", rxrust::RXRUST),
    ("rx_core", rx_core::RX_CORE),
    (
        "crossbeam",
        &[("observe_on_threads", || Box::new(bare_channel))],
    ),
];

fn bare_channel(n: u64) {
    let (sender, receiver) = crossbeam_channel::bounded(1024);
    std::thread::spawn(move || (0..n).try_for_each(|i| sender.send(i)));
    receiver.into_iter().for_each(hit);
}

/// Tells a waiting task when its last clone is dropped, more cheaply than joining every task.
#[derive(Clone)]
struct Done {
    _sender: Rc<oneshot::Sender<()>>,
}

impl Done {
    async fn wait_for(start: impl FnOnce(Self)) {
        let (sender, dropped) = oneshot::channel();
        start(Self {
            _sender: Rc::new(sender),
        });
        let _ = dropped.await;
    }
}
