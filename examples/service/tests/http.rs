//! The real server, over loopback, on a multi-threaded runtime.

mod common;

use std::error::Error;
use std::{net::SocketAddr, time::Duration};

use common::{Reply, Store};
use service::{MAX_BODY, serve};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::{sync::oneshot, task::JoinHandle};

const AMPLE: Duration = Duration::from_secs(120);

type Outcome = Result<usize, Box<dyn Error + Send + Sync>>;

struct Server {
    address: SocketAddr,
    stop: oneshot::Sender<()>,
    task: JoinHandle<Outcome>,
}

impl Server {
    async fn start(store: &Store, grace: Duration) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap();
        let (stop, stopped) = oneshot::channel();
        let task = tokio::spawn(serve(listener, store.clone(), stopped, grace));
        Self {
            address,
            stop,
            task,
        }
    }

    async fn stop(self) -> Outcome {
        drop(self.stop);
        self.task.await.unwrap()
    }

    async fn post(&self, body: &str) -> u16 {
        let mut client = self.connect().await;
        send(&mut client, &(head(body, "") + body)).await
    }

    async fn connect(&self) -> TcpStream {
        TcpStream::connect(self.address).await.unwrap()
    }
}

fn json(key: &str, value: &str) -> String {
    format!(r#"{{"key": "{key}", "value": "{value}"}}"#)
}

fn head(body: &str, extra: &str) -> String {
    format!(
        "POST /events HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\n\
         content-length: {}\r\n{extra}\r\n",
        body.len()
    )
}

/// Returns the status of the reply.
async fn send(client: &mut TcpStream, text: &str) -> u16 {
    client.write_all(text.as_bytes()).await.unwrap();
    let (mut reader, mut reply) = (BufReader::new(client), String::new());
    while !reply.ends_with("\r\n\r\n") {
        assert_ne!(reader.read_line(&mut reply).await.unwrap(), 0);
    }
    reply[9..12].parse().unwrap()
}

#[tokio::test(flavor = "multi_thread")]
async fn shutdown_flushes_the_last_event_of_each_key() {
    let store = Store::replying([Reply::Fail], Reply::Slow(Duration::from_millis(10)));
    let server = Server::start(&store, AMPLE).await;
    for (key, value) in [("a", "1"), ("b", "2"), ("a", "3")] {
        assert_eq!(server.post(&json(key, value)).await, 202);
    }
    server.stop().await.unwrap();
    assert_eq!(store.values(), ["3", "2"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn overload_is_refused_and_all_that_was_accepted_is_written() {
    let store = Store::replying([], Reply::Hang);
    let server = Server::start(&store, AMPLE).await;
    let (mut client, mut accepted) = (server.connect().await, Vec::new());
    loop {
        let key = format!("{:05}", accepted.len());
        let body = json(&key, &key);
        match send(&mut client, &(head(&body, "") + &body)).await {
            202 => accepted.push(key),
            status => break assert_eq!(status, 503),
        }
        assert!(accepted.len() < 10_000, "nothing pushes back");
    }
    store.state().otherwise = Reply::Ok;
    assert_eq!(server.stop().await.unwrap(), accepted.len());
    assert_eq!(store.values(), accepted);
}

#[tokio::test(flavor = "multi_thread")]
async fn bad_bodies_are_refused() {
    let store = Store::default();
    let server = Server::start(&store, AMPLE).await;
    assert_eq!(server.post("{").await, 400);
    assert_eq!(server.post(r#"{"key": "a"}"#).await, 422);
    assert_eq!(server.post(&json("a", &"x".repeat(MAX_BODY))).await, 413);
    assert_eq!(server.post(&json("a", "good")).await, 202);
    server.stop().await.unwrap();
    assert_eq!(store.state().batches, [["good"]]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_stalled_client_neither_holds_up_shutdown_nor_is_accepted_after_it() {
    let store = Store::default();
    let server = Server::start(&store, AMPLE).await;
    assert_eq!(server.post(&json("a", "in time")).await, 202);
    let (mut client, body) = (server.connect().await, json("b", "late"));
    // The 100 shows that the server is waiting for the body.
    let head = head(&body, "expect: 100-continue\r\n");
    assert_eq!(send(&mut client, &head).await, 100);
    server.stop().await.unwrap();
    assert_eq!(send(&mut client, &body).await, 503);
    assert_eq!(store.values(), ["in time"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn shutdown_fails_if_the_sink_never_recovers() {
    let store = Store::replying([], Reply::Fail);
    let server = Server::start(&store, Duration::from_millis(100)).await;
    assert_eq!(server.post(&json("a", "1")).await, 202);
    let error = server.stop().await.unwrap_err();
    assert!(error.to_string().contains("may be lost"), "{error}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_panic_in_the_sink_stops_the_service() {
    let server = Server::start(&Store::replying([], Reply::Panic), AMPLE).await;
    assert_eq!(server.post(&json("a", "1")).await, 202);
    assert!(server.task.await.unwrap().is_err());
}
