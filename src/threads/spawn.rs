//! Pipelines for code that must be `Send`, such as a tokio task or a request handler.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::{Arc, LazyLock};
use std::task::{Context, Poll, ready};

use futures_core::{FusedStream, Stream};

use super::job;
use super::pipe::{Ending, Pipe};
use super::queue::Priority;
use super::sender::Fate;
use super::{Pool, Receiver, Sender};
use crate::futures::AwaitError;
use crate::observable::Observable;
use crate::sources::defer;

/// How many values the pipeline may be ahead of its reader.
const CAPACITY: usize = 128;

/// Starts the pipeline that `make` returns, and gives its values as a `Stream` that is `Send`.
/// Needs the `futures` feature too.
///
/// The pipeline is made where it runs, so only `make`, the values and the error need be `Send`. It
/// has a loop of its own, and pauses when it is 128 values ahead. Dropping the stream cancels it.
///
/// | Called | It runs |
/// |---|---|
/// | On a single-threaded tokio runtime, as in `#[tokio::test]` | In a task there, on tokio's clock, so paused time works |
/// | Anywhere else | On a shared [`Pool`], with one thread for each core |
///
/// With the `tokio` feature, its futures can use the caller's runtime. Like a task, it must not block,
/// and it is cancelled when the runtime shuts down.
///
/// # Examples
///
/// ```
/// use rx_scheduler::{prelude::*, threads::spawn_pipeline};
/// use std::time::Duration;
///
/// # #[tokio::main]
/// # async fn main() {
/// let task = tokio::spawn(async {
///     let ticks = || interval(Duration::from_millis(1)).take(3);
///     spawn_pipeline(ticks).last_value().await
/// });
/// assert_eq!(task.await.unwrap(), Ok(2));
/// # }
/// ```
#[doc(alias = "spawn", alias = "Send")]
pub fn spawn_pipeline<S, F>(make: F) -> Spawned<S::Item, S::Error>
where
    S: Observable<Item: Send, Error: Send>,
    F: FnOnce() -> S + Send + 'static,
{
    static SHARED: LazyLock<Pool> = LazyLock::new(Pool::default);
    let (pipe, results) = Spawned::new();
    #[cfg(feature = "tokio")]
    if let Ok(runtime) = tokio::runtime::Handle::try_current() {
        let task = super::task::Task::new(pipe.clone());
        if runtime.runtime_flavor() == tokio::runtime::RuntimeFlavor::CurrentThread {
            runtime.spawn(task.run(defer(make)));
            return results;
        }
        runtime.spawn(task.stand_by());
    }
    SHARED.push(job::prepare(defer(make), pipe, false), Priority::Ordinary);
    results
}

/// For `send_to`. If it is dropped before that, the stream was cut short.
pub(super) fn sender<T, E>(pipe: Arc<Pipe<T, E>>) -> Sender<T, E> {
    Sender::new(pipe).with_fate(Fate::Panicked)
}

/// The stream that [`spawn_pipeline`] returns. A panic in the pipeline, or the end of its runtime,
/// ends it with [`AwaitError::Interrupted`].
#[must_use = "dropping the stream cancels the pipeline"]
pub struct Spawned<T, E = std::convert::Infallible>(Option<Receiver<T, E>>);

impl<T, E> Spawned<T, E> {
    pub(super) fn new() -> (Arc<Pipe<T, E>>, Self) {
        let pipe = Arc::new(Pipe::new(CAPACITY));
        (pipe.clone(), Self(Some(Receiver::new(pipe))))
    }

    /// Waits for the first value, and then cancels the pipeline.
    ///
    /// # Errors
    ///
    /// If the pipeline fails, is interrupted, or completes without a value.
    pub async fn first_value(mut self) -> Result<T, AwaitError<E>> {
        self.next_item().await.unwrap_or(Err(AwaitError::Empty))
    }

    /// Waits for the pipeline to complete, and gives its last value. It reads only while it is
    /// polled, so `tokio::spawn` it to keep a long pipeline going.
    ///
    /// # Errors
    ///
    /// If the pipeline fails, is interrupted, or completes without a value.
    pub async fn last_value(mut self) -> Result<T, AwaitError<E>> {
        let mut last = None;
        while let Some(item) = self.next_item().await {
            last = Some(item?);
        }
        last.ok_or(AwaitError::Empty)
    }

    async fn next_item(&mut self) -> Option<Result<T, AwaitError<E>>> {
        poll_fn(|cx| Pin::new(&mut *self).poll_next(cx)).await
    }
}

impl<T, E> Stream for Spawned<T, E> {
    type Item = Result<T, AwaitError<E>>;

    fn poll_next(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        let Some(receiver) = &mut self.0 else {
            return Poll::Ready(None);
        };
        // A reader that never has to wait must still let other tasks run.
        #[cfg(feature = "tokio")]
        let budget = ready!(tokio::task::coop::poll_proceed(cx));
        let next = ready!(receiver.poll_next(cx.waker()));
        #[cfg(feature = "tokio")]
        budget.made_progress();
        self.0.take_if(|_| next.is_err());
        Poll::Ready(match next {
            Ok(value) => Some(Ok(value)),
            Err(Ending::Complete) => None,
            Err(Ending::Error(error)) => Some(Err(AwaitError::Source(error))),
            Err(Ending::CutShort | Ending::Silent) => Some(Err(AwaitError::Interrupted)),
        })
    }
}

impl<T, E> FusedStream for Spawned<T, E> {
    fn is_terminated(&self) -> bool {
        self.0.is_none()
    }
}

/// It never pins a value.
impl<T, E> Unpin for Spawned<T, E> {}

debug_only!(Spawned < T, E > {});
