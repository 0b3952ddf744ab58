//! A TCP server on loopback that answers lines in batches and hangs up on silent clients.
//!
//! With no argument it talks to two clients of its own and stops. Given a port, it serves until
//! it is interrupted: `cargo run --example line_server 7878`, then `nc 127.0.0.1 7878`.

use futures_lite::{Stream, StreamExt, stream};
use rx_scheduler::futures::{from_try_future, from_try_stream};
use rx_scheduler::{host::TokioLoop, prelude::*};
use std::{error::Error, io, net::Ipv4Addr, time::Duration};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream, tcp::OwnedReadHalf};

const WINDOW: Duration = Duration::from_millis(100);
const LONGEST_LINE: u64 = 1024;

// ANCHOR: session
async fn session(socket: TcpStream, patience: Duration) -> io::Result<()> {
    let (reader, mut writer) = socket.into_split();
    let mut batches = from_try_stream(lines(reader))
        .timeout(patience)
        .buffer_time(WINDOW)
        .max_size(3)
        .filter(|batch| !batch.is_empty())
        // While a client does not read its replies, we do not read its lines.
        .into_stream(16);
    while let Some(batch) = batches.next().await {
        let reply = match batch {
            Ok(lines) => format!("batch: {}\n", lines.join(", ")),
            Err(error) => format!("goodbye: {error}\n"),
        };
        writer.write_all(reply.as_bytes()).await?;
    }
    Ok(())
}
// ANCHOR_END: session

/// Unlike tokio's `lines`, this has a limit, so one endless line cannot fill the memory.
fn lines(reader: OwnedReadHalf) -> impl Stream<Item = io::Result<String>> {
    stream::try_unfold(BufReader::new(reader), |mut reader| async {
        let mut line = String::new();
        let mut limited = (&mut reader).take(LONGEST_LINE + 1);
        match limited.read_line(&mut line).await? as u64 {
            0 => Ok(None),
            1..=LONGEST_LINE => Ok(Some((line.trim_end().to_owned(), reader))),
            _ => Err(io::Error::other(format!(
                "a line is over {LONGEST_LINE} bytes"
            ))),
        }
    })
}

async fn serve(listener: TcpListener, patience: Duration) -> io::Result<()> {
    loop {
        let (socket, client) = listener.accept().await?;
        let report = move |error| eprintln!("{client}: {error}");
        from_try_future(session(socket, patience)).subscribe_all(drop, report, || {});
    }
}

/// One client says its piece and leaves. The other falls silent.
async fn demonstrate(listener: TcpListener) -> io::Result<()> {
    let mut polite = TcpStream::connect(listener.local_addr()?).await?;
    polite.write_all(b"one\ntwo\nthree\nfour\n").await?;
    polite.shutdown().await?;
    let mut silent = TcpStream::connect(listener.local_addr()?).await?;
    silent.write_all(b"hello\n").await?;

    let clients = tokio::spawn(async {
        for (name, mut client) in [("polite", polite), ("silent", silent)] {
            let mut replies = String::new();
            client.read_to_string(&mut replies).await?;
            replies
                .lines()
                .for_each(|line| println!("{name} <- {line}"));
        }
        Ok(())
    });
    tokio::select! {
        failed = serve(listener, Duration::from_secs(1)) => failed,
        finished = clients => finished?,
    }
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let port = std::env::args().nth(1).map(|port| port.parse());
    let port = port
        .transpose()
        .map_err(|_| "give a port from 0 to 65535")?;
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port.unwrap_or(0))).await?;
    let tokio_loop = TokioLoop::new();
    if port.is_none() {
        return Ok(tokio_loop.run_async(demonstrate(listener)).await?);
    }
    println!("Listening on {}", listener.local_addr()?);
    let patience = Duration::from_secs(10);
    Ok(tokio_loop.run_async(serve(listener, patience)).await?)
}
