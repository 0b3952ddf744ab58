use std::error::Error;
use std::future::{Future, IntoFuture};
use std::pin::pin;
use std::time::Duration;

use axum::extract::{DefaultBodyLimit, State};
use axum::{Json, Router, http::StatusCode, routing::post};
use rx_scheduler::threads::{Sender, channel, spawn_pipeline};
use tokio::{net::TcpListener, sync::oneshot, time::timeout};

use crate::{Event, Sink, pipeline};

pub const CAPACITY: usize = 500;
pub const MAX_BODY: usize = 1024;
/// How long open connections get to finish, once everything is written.
const LINGER: Duration = Duration::from_secs(1);

// ANCHOR: accept
async fn accept(State(inbox): State<Sender<Event>>, Json(event): Json<Event>) -> StatusCode {
    match inbox.try_send(event) {
        Ok(()) => StatusCode::ACCEPTED,
        // Full, or shutting down. To wait for room would only move the queue here.
        Err(_) => StatusCode::SERVICE_UNAVAILABLE,
    }
}

fn router(inbox: Sender<Event>) -> Router {
    Router::new()
        .route("/events", post(accept))
        .layer(DefaultBodyLimit::max(MAX_BODY))
        .with_state(inbox)
}
// ANCHOR_END: accept

/// Serves until `stop`, gives the sink `grace` to catch up, and returns how many events it took.
// ANCHOR: serve
pub async fn serve(
    listener: TcpListener,
    sink: impl Sink,
    stop: impl Future,
    grace: Duration,
) -> Result<usize, Box<dyn Error + Send + Sync>> {
    let (sender, events) = channel(CAPACITY);
    let mut written = pin!(spawn_pipeline(|| pipeline(events, sink)).last_value());
    let (open, closed) = oneshot::channel::<()>();
    let server = axum::serve(listener, router(sender.clone()));
    let server = server.with_graceful_shutdown(async { _ = closed.await });
    let server = tokio::spawn(server.into_future());
    tokio::select! {
        _ = stop => drop(open),
        Err(panicked) = &mut written => return Err(panicked.into()),
    }
    // Each operator now flushes what it holds. A stalled client's clone cannot prevent that.
    sender.complete();
    let written = timeout(grace, written).await;
    _ = timeout(LINGER, server).await;
    Ok(written.map_err(|_| "the sink did not catch up: accepted events may be lost")??)
}
// ANCHOR_END: serve
