use std::sync::Arc;

use rayon_core::{ThreadPool, ThreadPoolBuilder};

/// A fixed number of threads for [`subscribe_on_pool`](super::ThreadOperators::subscribe_on_pool).
///
/// A subscription holds one thread until its stream ends, and later ones wait their turn. So a
/// pool suits work that finishes; give an endless stream a thread of its own. A pipeline that
/// subscribes on the pool that it is running on gets an extra thread, and so cannot deadlock.
/// Pools are like locks in this, though: if work on one pool subscribes on a second, work on the
/// second must not subscribe on the first.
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
#[derive(Clone, Debug)]
pub struct Pool(Arc<ThreadPool>);

impl Pool {
    /// Starts `threads` threads.
    ///
    /// # Panics
    ///
    /// If `threads` is zero, or the system refuses a thread.
    pub fn new(threads: usize) -> Self {
        assert!(threads > 0, "a pool needs at least one thread");
        Self::start(ThreadPoolBuilder::new().num_threads(threads))
    }

    fn start(builder: ThreadPoolBuilder) -> Self {
        let pool = builder.thread_name(|n| format!("rx-pool-{n}")).build();
        Self(Arc::new(pool.expect("cannot start the pool's threads")))
    }

    pub(super) fn spawn(&self, job: impl FnOnce() + Send + 'static) {
        self.0.spawn_fifo(job);
    }

    pub(super) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// One thread for each core.
impl Default for Pool {
    fn default() -> Self {
        Self::start(ThreadPoolBuilder::new())
    }
}
