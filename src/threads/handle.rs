use super::receiver::DEFAULT_CAPACITY;
use super::sender::Fate;
use super::{channel, SendError, Sender};
use crate::host::queue_microtask;
use crate::observable::Observable;

type Job = Box<dyn FnOnce() + Send>;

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
#[derive(Clone, Debug)]
pub struct Handle(Sender<Job>);

impl Handle {
    /// Makes a handle to the current host.
    ///
    /// # Panics
    ///
    /// If no host is running.
    #[track_caller]
    pub fn current() -> Self {
        let (sender, jobs) = channel(DEFAULT_CAPACITY);
        // A microtask each, so that one job's panic does not end the stream of the others.
        jobs.subscribe(|job: Job| drop(queue_microtask(job)));
        Self(sender.with_fate(Fate::Finished))
    }

    /// Posts `work`, and suspends the task while too much is waiting. See [`Sender::send`].
    ///
    /// # Errors
    ///
    /// If the loop has gone.
    pub async fn post(&self, work: impl FnOnce() + Send + 'static) -> Result<(), SendError<()>> {
        self.0.send(Box::new(work)).await.map_err(without_job)
    }

    /// Posts `work`, and blocks while too much is waiting. See [`Sender::blocking_send`].
    ///
    /// # Errors
    ///
    /// If the loop has gone.
    pub fn blocking_post(&self, work: impl FnOnce() + Send + 'static) -> Result<(), SendError<()>> {
        self.0.blocking_send(Box::new(work)).map_err(without_job)
    }

    /// Posts `work` if there is room.
    ///
    /// # Errors
    ///
    /// If too much is waiting, or the loop has gone.
    pub fn try_post(&self, work: impl FnOnce() + Send + 'static) -> Result<(), SendError<()>> {
        self.0.try_send(Box::new(work)).map_err(without_job)
    }
}

fn without_job(error: SendError<Job>) -> SendError<()> {
    match error {
        SendError::Full(_) => SendError::Full(()),
        SendError::Closed(_) => SendError::Closed(()),
    }
}
