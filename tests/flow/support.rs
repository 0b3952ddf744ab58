use std::cell::RefCell;
use std::future::Future;
use std::panic::resume_unwind;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;
use std::time::Duration;

use rx_scheduler::futures::from_stream;
use rx_scheduler::prelude::*;

pub type Numbers = rx_scheduler::observable::OnceObservable<usize>;

pub fn ms(ms: u64) -> Duration {
    Duration::from_millis(ms)
}

/// A count that any thread can raise.
#[derive(Clone, Default)]
pub struct Count(Arc<AtomicUsize>);

impl Count {
    pub fn get(&self) -> usize {
        self.0.load(SeqCst)
    }

    pub fn add(&self) {
        self.0.fetch_add(1, SeqCst);
    }

    /// A closure that counts its calls.
    pub fn each<T>(&self) -> impl Fn(T) + Clone + Send + 'static {
        let count = self.clone();
        move |_| count.add()
    }

    /// The numbers below `end`, counted as they are taken.
    pub fn numbers(&self, end: usize) -> impl Iterator<Item = usize> + Clone + Send + 'static {
        let count = self.clone();
        (0..end).inspect(move |_| count.add())
    }
}

/// A stream that is always ready.
pub fn ready<I: Iterator + 'static>(
    items: I,
) -> impl Observable<Item = I::Item, Error = Infallible> {
    from_stream(futures_lite::stream::iter(items))
}

/// Sends `value` after `delay` milliseconds.
pub fn after<T: 'static, E: 'static>(delay: u64, value: T) -> impl Observable<Item = T, Error = E> {
    of([value]).delay(ms(delay)).fallible()
}

/// Runs a stream, which must complete, on `event_loop`.
#[track_caller]
pub fn all_on<S: Observable<Error: std::fmt::Debug>>(
    event_loop: &EventLoop,
    source: S,
) -> Vec<S::Item> {
    let all = Rc::new(RefCell::new(None));
    let slot = all.clone();
    let keep = move |values| drop(slot.replace(Some(values)));
    event_loop.run(|| {
        source
            .collect()
            .subscribe_all(keep, |error| panic!("{error:?}"), || {})
    });
    all.take().expect("the stream should have completed")
}

/// The same on virtual time.
#[track_caller]
pub fn all<S: Observable<Error: std::fmt::Debug>>(source: S) -> Vec<S::Item> {
    all_on(&EventLoop::virtual_time(), source)
}

/// Turns a hang into a failure. The limit is far beyond what a loaded machine needs.
pub fn in_time<R: Send + 'static>(test: impl FnOnce() -> R + Send + 'static) -> R {
    let (alive, ended) = channel::<()>();
    let test = thread::spawn(move || (test(), alive).0);
    let outcome = ended.recv_timeout(Duration::from_secs(120));
    assert_ne!(outcome, Err(RecvTimeoutError::Timeout), "it hangs");
    test.join().unwrap_or_else(|panic| resume_unwind(panic))
}

pub fn on_tokio<F: Future>(is_paused: bool, test: F) -> F::Output {
    let mut builder = tokio::runtime::Builder::new_current_thread();
    let runtime = builder.enable_time().start_paused(is_paused).build();
    runtime.unwrap().block_on(test)
}

/// Panics without the hook's noise.
pub fn fail(message: &'static str) {
    resume_unwind(Box::new(message))
}

pub fn fail_if(is_due: bool, message: &'static str) {
    if is_due {
        fail(message);
    }
}

#[track_caller]
pub fn panic_message<R>(work: impl FnOnce() -> R) -> String {
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
    let panic = outcome.err().expect("it should have panicked");
    let text = panic.downcast_ref::<&str>().map(|text| text.to_string());
    text.or_else(|| panic.downcast_ref().cloned()).unwrap()
}
