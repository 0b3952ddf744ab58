//! Runs one `async fn` on each host. Tests on real clocks assert order and "never early" only,
//! so a loaded machine cannot fail them.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use rx_scheduler::host;
use rx_scheduler::prelude::*;

/// Makes a test on each host from each `async fn`. Those under `native` need a caught panic or a
/// thread, and the browser lists them as ignored.
macro_rules! on_every_host {
    (all: [$($name:ident),* $(,)?] $(, native: [$($native:ident),* $(,)?])? $(,)?) => {
        #[cfg(not(target_family = "wasm"))]
        on_native_hosts!($($name,)* $($($native,)*)?);

        #[cfg(target_family = "wasm")]
        mod chromium {
            use wasm_bindgen_test::wasm_bindgen_test;
            $(#[wasm_bindgen_test]
            async fn $name() {
                rx_scheduler::host::install_browser();
                super::$name().await;
            })*
            $($(#[wasm_bindgen_test]
            #[ignore = "needs a caught panic or a thread"]
            async fn $native() {
                super::$native().await;
            })*)?
        }
    };
}

#[cfg(not(target_family = "wasm"))]
macro_rules! on_native_hosts {
    ($($name:ident),* $(,)?) => {
        on_native_hosts!(@virtual_clock $($name)*);
        on_native_hosts!(@real_clock $($name)*);
        on_native_hosts!(@driven $($name)*);
        #[cfg(feature = "tokio")]
        on_native_hosts!(@tokio_running $($name)*);
        #[cfg(feature = "tokio")]
        on_native_hosts!(@tokio_paused $($name)*);
    };
    (@$host:ident $($name:ident)*) => {
        mod $host {
            $(#[test]
            fn $name() {
                crate::harness::native::$host(super::$name());
            })*
        }
    };
}

#[cfg(not(target_family = "wasm"))]
pub mod native {
    use std::future::Future;
    use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

    use rx_scheduler::futures::from_future;

    use super::*;

    pub fn virtual_clock(test: impl Future<Output = ()> + 'static) {
        on_loop(&EventLoop::virtual_time(), test);
    }

    pub fn real_clock(test: impl Future<Output = ()> + 'static) {
        on_loop(&EventLoop::new(), test);
    }

    /// An application that draws at 144 Hz, and sleeps whenever it may.
    pub fn driven(test: impl Future<Output = ()> + 'static) {
        let ((rouse, roused), began) = (std::sync::mpsc::channel(), std::time::Instant::now());
        let driven = host::DrivenLoop::new().on_wake(move || _ = rouse.send(()));
        let finished = driven.enter(|| start(test));
        finish(&finished, || {
            let refresh = Duration::from_secs(1) / 144;
            let mut next_frame = driven.now() + refresh;
            while !driven.is_idle() {
                let frame = driven.wants_frame().then_some(next_frame);
                let due = driven.next_deadline().into_iter().chain(frame).min();
                _ = roused
                    .recv_timeout(due.unwrap_or(Duration::MAX).saturating_sub(began.elapsed()));
                match began.elapsed() {
                    now if now < next_frame => driven.tick(now),
                    now => {
                        next_frame = now + refresh;
                        driven.frame(now);
                    }
                }
            }
        });
    }

    fn on_loop(event_loop: &EventLoop, test: impl Future<Output = ()> + 'static) {
        let finished = event_loop.enter(|| start(test));
        finish(&finished, || event_loop.run_until_idle());
    }

    #[cfg(feature = "tokio")]
    pub fn tokio_running(test: impl Future<Output = ()> + 'static) {
        let mut builder = tokio::runtime::Builder::new_multi_thread();
        on_tokio(builder.worker_threads(1), test);
    }

    #[cfg(feature = "tokio")]
    pub fn tokio_paused(test: impl Future<Output = ()> + 'static) {
        let mut builder = tokio::runtime::Builder::new_current_thread();
        on_tokio(builder.start_paused(true), test);
    }

    #[cfg(feature = "tokio")]
    fn on_tokio(builder: &mut tokio::runtime::Builder, test: impl Future<Output = ()> + 'static) {
        let runtime = builder.enable_time().build().unwrap();
        let tokio_loop = runtime.block_on(async { host::TokioLoop::new() });
        let finished = tokio_loop.enter(|| start(test));
        finish(&finished, || runtime.block_on(tokio_loop.run_until_idle()));
    }

    fn start(test: impl Future<Output = ()> + 'static) -> Log<()> {
        let finished = Log::new();
        from_future(test).subscribe(finished.sink());
        finished
    }

    /// Runs the loop again after each panic that a test has planted. Every test must leave it idle.
    fn finish(finished: &Log<()>, run: impl Fn()) {
        while let Err(panic) = catch_unwind(AssertUnwindSafe(&run)) {
            match panic.downcast::<Planted>() {
                Ok(planted) => CAUGHT.with(|caught| caught.push(planted.0)),
                Err(failure) => resume_unwind(failure),
            }
        }
        assert_eq!(
            finished.take(),
            [()],
            "the loop stopped before the test did"
        );
        assert_eq!(caught(), [""; 0], "the test did not expect these panics");
    }
}

struct Planted(#[cfg_attr(target_family = "wasm", expect(dead_code))] &'static str);

thread_local!(static CAUGHT: Log<&'static str> = Log::new());

/// Panics in a way that the harness notes and survives.
pub fn fail(name: &'static str) {
    std::panic::resume_unwind(Box::new(Planted(name)));
}

/// The planted panics that have come out of the loop since the last call.
pub fn caught() -> Vec<&'static str> {
    CAUGHT.with(Log::take)
}

pub struct Log<T>(Rc<RefCell<Vec<T>>>);

impl<T: 'static> Log<T> {
    pub fn new() -> Self {
        Self(Rc::default())
    }

    pub fn push(&self, entry: T) {
        self.0.borrow_mut().push(entry);
    }

    pub fn take(&self) -> Vec<T> {
        self.0.take()
    }

    pub fn sink(&self) -> impl Fn(T) + 'static {
        let log = self.clone();
        move |entry| log.push(entry)
    }

    pub fn note(&self, entry: T) -> impl Fn() + 'static
    where
        T: Clone,
    {
        let log = self.clone();
        move || log.push(entry.clone())
    }
}

impl<T> Clone for Log<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

pub fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

pub fn now() -> Duration {
    host::current().now()
}

pub async fn sleep(delay: Duration) {
    timer(delay).first_value().await.unwrap();
}

/// Waits until `subscription` has closed.
pub async fn end_of(subscription: Subscription) {
    let ended = create(move |out: Subscriber<()>| subscription.add_teardown(move || out.next(())));
    ended.first_value().await.unwrap();
}

/// A closure that does nothing, and one that says whether it is still held.
pub fn probe() -> (impl Fn() + 'static, impl Fn() -> bool) {
    let token = Rc::new(());
    let weak = Rc::downgrade(&token);
    let work = move || {
        let _held = &token;
    };
    (work, move || weak.strong_count() > 0)
}

#[cfg(not(target_family = "wasm"))]
pub fn panic_message(work: impl FnOnce()) -> String {
    let panic = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).unwrap_err();
    match panic.downcast::<String>() {
        Ok(message) => *message,
        Err(panic) => panic.downcast::<&str>().unwrap().to_string(),
    }
}
