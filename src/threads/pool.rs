use std::fmt;
use std::num::NonZero;
use std::sync::Arc;
use std::thread::{Builder, available_parallelism};

use super::queue::{JobQueue, Priority};
use super::runner::{self, Start};
use crate::line::Ticket;

/// A fixed number of threads for [`subscribe_on_pool`](super::ThreadOperators::subscribe_on_pool).
///
/// It serves any number of subscriptions, endless ones included. Each starts on whichever thread is
/// free and stays there. It uses that thread only while it has something to do, and an iterator
/// makes way for others every 2 ms. A closure that does not return, such as a loop in `create` or an
/// iterator that blocks, keeps the thread. Give that a thread of its own.
///
/// Work on a pool may subscribe on any pool, its own included. A thread that waits in a nested
/// loop, or in `create` for room, runs other jobs meanwhile: those that such a loop has subscribed
/// to, and, once it has waited for half a second, any. So a job must not wait there with a lock that others need.
///
/// Clones are handles to the same pool. Its threads end when the handles and the work have gone.
///
/// # Examples
///
/// ```
/// use rx_scheduler::{prelude::*, threads::Pool};
/// # static OUT: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
/// # macro_rules! println { ($($text:tt)*) => { OUT.lock().unwrap().push(format!($($text)*)) } }
///
/// let one_for_each_core = Pool::default();
/// let answer = of([6]).map(|n| n * 7).subscribe_on_pool(&one_for_each_core);
/// EventLoop::new().run(|| answer.subscribe(|n| println!("{n}")));
/// # assert_eq!(*OUT.lock().unwrap(), ["42"]);
/// ```
#[derive(Clone)]
pub struct Pool(Arc<Open>);

/// While this exists, more jobs may come.
struct Open(Arc<JobQueue<Start>>);

impl Drop for Open {
    fn drop(&mut self) {
        self.0.close();
    }
}

impl Pool {
    /// Starts `threads` threads.
    ///
    /// # Panics
    ///
    /// If `threads` is zero or over 65,535, or the system refuses a thread.
    #[track_caller]
    pub fn new(threads: usize) -> Self {
        assert!(
            (1..=usize::from(u16::MAX)).contains(&threads),
            "a pool needs at least one thread, and at most 65,535"
        );
        Self::start(threads, |n| Builder::new().name(format!("rx-pool-{n}")))
    }

    pub(super) fn of_its_own() -> Self {
        Self::start(1, |_| Builder::new())
    }

    fn start(threads: usize, builder: fn(usize) -> Builder) -> Self {
        let open = Open(Arc::new(JobQueue::new(threads)));
        for index in 0..threads {
            let queue = open.0.clone();
            let started = builder(index).spawn(move || runner::run(queue, index));
            started.expect("cannot start a worker's thread");
        }
        Self(Arc::new(open))
    }

    pub(super) fn push(&self, job: Start, priority: Priority) -> Queued {
        let queue = self.0.0.clone();
        let ticket = queue.push(job, priority);
        Queued(queue, priority, ticket)
    }
}

/// A job that a pool has been given.
pub(super) struct Queued(Arc<JobQueue<Start>>, Priority, Ticket);

impl Queued {
    /// Drops the job if it has not started, and returns whether that was so.
    pub(super) fn withdraw(&self) -> bool {
        self.0.withdraw(self.1, self.2).is_some()
    }
}

/// One thread for each core.
impl Default for Pool {
    fn default() -> Self {
        Self::new(available_parallelism().map_or(1, NonZero::get))
    }
}

impl fmt::Debug for Pool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pool").finish_non_exhaustive()
    }
}
