//! `cargo run [port]`, then post `{"key": "a", "value": "1"}` to the address that it prints.

use std::error::Error;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::{env, io, time::Duration};

use service::{Event, Sink, serve};
use tokio::{net::TcpListener, signal::ctrl_c, time::sleep};

/// Prints each batch, slowly, and fails every third time.
#[derive(Clone)]
struct Demo;

impl Sink for Demo {
    async fn write(&self, batch: &[Event]) -> io::Result<()> {
        static CALLS: AtomicUsize = AtomicUsize::new(0);
        sleep(Duration::from_millis(300)).await;
        if CALLS.fetch_add(1, Relaxed) % 3 == 2 {
            return Err(io::Error::other("the sink is busy"));
        }
        println!("{batch:?}");
        Ok(())
    }
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error + Send + Sync>> {
    let port = env::args().nth(1).map_or(Ok(0), |port| port.parse())?;
    let listener = TcpListener::bind(("127.0.0.1", port)).await?;
    println!("http://{}/events", listener.local_addr()?);
    // After an overload, a full channel and many batches are waiting.
    let grace = Duration::from_secs(60);
    let written = serve(listener, Demo, ctrl_c(), grace).await?;
    println!("wrote {written} events");
    Ok(())
}
