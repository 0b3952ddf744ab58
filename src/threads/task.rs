//! The tokio task that goes with a spawned pipeline.

use std::future::{Future, poll_fn};
use std::sync::Arc;
use std::task::Poll;

use send_wrapper::SendWrapper;

use super::pipe::{Ending, Pipe};
use super::{ThreadOperators, spawn};
use crate::host::TokioLoop;
use crate::observable::Observable;

/// A runtime that shuts down drops its tasks, and this one then cuts its stream short.
pub(super) struct Task<T, E>(Arc<Pipe<T, E>>);

impl<T, E> Drop for Task<T, E> {
    fn drop(&mut self) {
        self.0.end(Ending::CutShort);
    }
}

impl<T, E> Task<T, E> {
    pub(super) fn new(pipe: Arc<Pipe<T, E>>) -> Self {
        Self(pipe)
    }

    /// For a pipeline that runs on a pool.
    pub(super) async fn stand_by(self) {
        let mut watch = None;
        poll_fn(|cx| {
            watch.get_or_insert_with(|| self.0.watch(cx.waker()));
            match self.0.is_closed() {
                true => Poll::Ready(()),
                false => Poll::Pending,
            }
        })
        .await;
    }

    /// Tokio wants every task to be `Send`, even on a runtime with no other thread to send it to.
    pub(super) async fn run(self, source: impl Observable<Item = T, Error = E>) {
        let pipe = self.0.clone();
        let mut run = SendWrapper::new(Box::pin(async move {
            let (tokio_loop, sender) = (TokioLoop::new(), spawn::sender(pipe.clone()));
            let subscription = tokio_loop.enter(|| source.send_to(sender));
            let mut idle = std::pin::pin!(tokio_loop.run_until_idle());
            poll_fn(|cx| {
                // A wake-up would say so too, but endless microtasks can starve that.
                if pipe.is_unwanted() {
                    tokio_loop.enter(|| subscription.unsubscribe());
                }
                idle.as_mut().poll(cx)
            })
            .await;
        }));
        poll_fn(|cx| run.as_mut().poll(cx)).await;
    }
}
