use std::fmt;
use std::rc::Rc;

use super::receiver::DEFAULT_CAPACITY;
use super::sender::Fate;
use super::{SendError, Sender, channel};
use crate::host::queue_microtask;
use crate::observable::Observable;

type Job<S> = Box<dyn FnOnce(&S) + Send>;

/// Posts closures to a host from any thread, and wakes it.
///
/// Closures run in the order in which they were posted, with the host current, and a panic in one
/// comes out of the loop like any other. Up to 1,024 can wait. The host stays alive until every
/// clone of the handle has been dropped.
///
/// # Examples
///
/// ```
/// use rx_scheduler::{prelude::*, threads::Handle};
/// # static OUT: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
/// # macro_rules! println { ($($text:tt)*) => { OUT.lock().unwrap().push(format!($($text)*)) } }
///
/// EventLoop::new().run(|| {
///     let handle = Handle::current();
///     std::thread::spawn(move || {
///         handle.blocking_post(|| drop(Asap.schedule(|| println!("back on the loop"))))
///     });
/// });
/// # assert_eq!(*OUT.lock().unwrap(), ["back on the loop"]);
/// ```
pub struct Handle<S: 'static = ()>(Sender<Job<S>>);

impl Handle {
    /// Makes a handle to the current host.
    ///
    /// # Panics
    ///
    /// If no host is running.
    #[track_caller]
    pub fn current() -> Self {
        Self::sharing(())
    }
}

impl<S> Handle<S> {
    /// Makes a handle to the current host, whose questions get to see `state`. That stays on this
    /// thread, so it may hold subjects and `Rc`s.
    ///
    /// # Panics
    ///
    /// If no host is running.
    #[track_caller]
    pub fn sharing(state: S) -> Self {
        let ((sender, jobs), state) = (channel(DEFAULT_CAPACITY), Rc::new(state));
        jobs.subscribe(move |job: Job<S>| {
            let state = state.clone();
            // A microtask each, so that one job's panic does not end the stream of the others.
            queue_microtask(move || job(&state));
        });
        Self(sender.with_fate(Fate::Finished))
    }

    /// Has the loop subscribe to what `question` returns, and waits for its first value. Dropping
    /// the future, which is `Send`, unsubscribes. Needs the `futures` feature too.
    ///
    /// # Errors
    ///
    /// If that observable fails or completes without a value, or if the loop has gone.
    ///
    /// # Examples
    ///
    /// ```
    /// use rx_scheduler::{host::TokioLoop, prelude::*, threads::Handle};
    ///
    /// # #[tokio::main]
    /// # async fn main() {
    /// let tokio_loop = TokioLoop::new();
    /// let handle = tokio_loop.enter(|| Handle::sharing(BehaviorSubject::<u32>::new(7)));
    /// let task = tokio::spawn(async move { handle.ask(|total| total.clone()).await });
    /// tokio_loop.run_until_idle().await;
    /// assert_eq!(task.await.unwrap(), Ok(7));
    /// # }
    /// ```
    #[cfg(feature = "futures")]
    pub async fn ask<A: Observable<Item: Send, Error: Send>>(
        &self,
        question: impl FnOnce(&S) -> A + Send + 'static,
    ) -> Result<A::Item, crate::futures::AwaitError<A::Error>> {
        use super::{Spawned, ThreadOperators, spawn};
        use crate::operators::BasicOperators;

        let (pipe, answer) = Spawned::new();
        let sender = spawn::sender(pipe);
        let job = move |state: &S| drop(question(state).take(1).send_to(sender));
        // A job that is refused is dropped, and that interrupts the answer.
        drop(self.0.send(Box::new(job)).await);
        answer.first_value().await
    }

    /// Posts `work`, and suspends the task while too much is waiting. See [`Sender::send`].
    ///
    /// # Errors
    ///
    /// If the loop has gone.
    pub async fn post(&self, work: impl FnOnce() + Send + 'static) -> Result<(), SendError<()>> {
        self.0.send(job(work)).await.map_err(without_job)
    }

    /// Posts `work`, and blocks while too much is waiting. See [`Sender::blocking_send`].
    ///
    /// # Errors
    ///
    /// If the loop has gone.
    pub fn blocking_post(&self, work: impl FnOnce() + Send + 'static) -> Result<(), SendError<()>> {
        self.0.blocking_send(job(work)).map_err(without_job)
    }

    /// Posts `work` if there is room.
    ///
    /// # Errors
    ///
    /// If too much is waiting, or the loop has gone.
    pub fn try_post(&self, work: impl FnOnce() + Send + 'static) -> Result<(), SendError<()>> {
        self.0.try_send(job(work)).map_err(without_job)
    }
}

impl<S> Clone for Handle<S> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<S> fmt::Debug for Handle<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Handle").field(&self.0).finish()
    }
}

fn job<S>(work: impl FnOnce() + Send + 'static) -> Job<S> {
    Box::new(|_| work())
}

fn without_job<S>(error: SendError<Job<S>>) -> SendError<()> {
    match error {
        SendError::Full(_) => SendError::Full(()),
        SendError::Closed(_) => SendError::Closed(()),
    }
}
