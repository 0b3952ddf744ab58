//! What a subscriber sees, as tracing-subscriber prints it.

#![cfg(feature = "tracing")]

mod filters;
mod origins;

use std::cell::RefCell;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use pretty_assertions::assert_eq;
use rx_scheduler::scheduler::{AnyScheduler, CancelBatch};
use rx_scheduler::{host, prelude::*};
use tracing::Level;
use tracing_subscriber::fmt::format::{DefaultFields, FmtSpan, Format, Full};
use tracing_subscriber::{filter::LevelFilter, fmt, prelude::*, registry};

const MS: Duration = Duration::from_millis(1);

#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<u8>>>);

impl io::Write for Log {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Log {
    fn layer<S>(&self) -> fmt::Layer<S, DefaultFields, Format<Full, ()>, impl Fn() -> Self> {
        let log = self.clone();
        fmt::layer()
            .with_writer(move || log.clone())
            .without_time()
            .with_level(false)
            .with_target(false)
            .with_ansi(false)
    }

    fn subscriber(&self, level: Level) -> impl tracing::Subscriber + Send + Sync {
        let layer = self.layer().with_span_events(FmtSpan::ENTER);
        registry().with(layer).with(LevelFilter::from(level))
    }

    fn text(&self) -> String {
        String::from_utf8(self.0.lock().unwrap().clone()).unwrap()
    }
}

fn with_subscriber(subscriber: impl tracing::Subscriber + Send + Sync, program: impl FnOnce()) {
    // `tracing` caches each call site's interest for the whole process.
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    tracing::subscriber::with_default(subscriber, program);
}

fn printed(level: Level, program: impl FnOnce()) -> String {
    let log = Log::default();
    with_subscriber(log.subscriber(level), program);
    log.text()
}

/// Each event or entered span, without locations, and with numbers that start from one.
fn trace(level: Level, program: impl FnOnce()) -> Vec<String> {
    let mut seen = Vec::<String>::new();
    let mut renumber = |word: &str| {
        let Some((key @ ("action" | "request"), _)) = word.split_once('=') else {
            return word.replace('"', "");
        };
        if !seen.iter().any(|known| known == word) {
            seen.push(word.to_owned());
        }
        let mut of_this_key = seen.iter().filter(|known| known.starts_with(key));
        let number = of_this_key.position(|known| known == word).unwrap() + 1;
        format!("{key}={number}")
    };
    let text = printed(level, program);
    let lines = text.lines().map(|line| {
        let line = line.strip_suffix("}: enter").unwrap_or(line);
        let innermost = line.rsplit("}:").next().unwrap();
        let words = innermost.split([' ', '{']);
        let words = words.filter(|word| !word.is_empty() && !word.starts_with("at="));
        words.map(&mut renumber).collect::<Vec<_>>().join(" ")
    });
    lines.collect()
}

fn on_loop<R>(level: Level, program: impl FnOnce() -> R) -> Vec<String> {
    trace(level, || drop(EventLoop::virtual_time().run(program)))
}

#[test]
fn a_batch_shares_one_request() {
    let seen = on_loop(Level::TRACE, || {
        Asap.schedule(|| {});
        Asap.schedule(|| {});
        host::queue_microtask(|| {});
    });
    assert_eq!(
        seen,
        [
            "scheduled action=1 scheduler=Asap delay_ms=0.0 now_ms=0.0",
            "requested request=1 kind=microtask scheduler=Asap now_ms=0.0",
            "scheduled action=2 scheduler=Asap delay_ms=0.0 now_ms=0.0",
            "requested request=2 kind=microtask now_ms=0.0",
            "callback request=1 kind=microtask now_ms=0.0",
            "run action=1 scheduler=Asap now_ms=0.0",
            "run action=2 scheduler=Asap now_ms=0.0",
            "callback request=2 kind=microtask now_ms=0.0",
        ]
    );
}

#[test]
fn a_rescheduled_action_keeps_its_number_and_its_interval() {
    let seen = on_loop(Level::TRACE, || {
        Async.schedule_with(5 * MS, true, |action, again| {
            if again {
                action.schedule_after(5 * MS, false);
            }
        })
    });
    assert_eq!(
        seen,
        [
            "scheduled action=1 scheduler=Async delay_ms=5.0 now_ms=0.0",
            "requested request=1 kind=timer scheduler=Async action=1 period_ms=5.0 now_ms=0.0",
            "callback request=1 kind=timer now_ms=5.0",
            "run action=1 scheduler=Async now_ms=5.0",
            "rescheduled action=1 scheduler=Async delay_ms=5.0 now_ms=5.0",
            "callback request=1 kind=timer now_ms=10.0",
            "run action=1 scheduler=Async now_ms=10.0",
            "withdrawn request=1 kind=timer now_ms=10.0",
        ]
    );
}

#[test]
fn cancelling_the_last_action_withdraws_the_request() {
    let erased = AnyScheduler::new(AnimationFrame);
    assert_eq!(
        on_loop(Level::TRACE, || erased.schedule(|| {}).unsubscribe()),
        [
            "scheduled action=1 scheduler=AnimationFrame delay_ms=0.0 now_ms=0.0",
            "requested request=1 kind=frame scheduler=AnimationFrame now_ms=0.0",
            "cancelled action=1 scheduler=AnimationFrame now_ms=0.0",
            "withdrawn request=1 kind=frame now_ms=0.0",
        ]
    );
}

#[test]
fn queue_work_outside_every_host_has_no_time() {
    let seen = trace(Level::TRACE, || {
        for _ in 0..2 {
            Queue.schedule(|| {});
        }
    });
    assert_eq!(
        seen,
        [
            "scheduled action=1 scheduler=Queue delay_ms=0.0",
            "run action=1 scheduler=Queue",
            "scheduled action=2 scheduler=Queue delay_ms=0.0",
            "run action=2 scheduler=Queue",
        ]
    );
}

#[test]
fn a_failure_is_reported_before_what_it_cancels() {
    let seen = trace(Level::DEBUG, || {
        let program = || {
            CancelBatch(Asap).schedule(|| panic!("boom"));
            of([1]).observe_on(CancelBatch(Asap)).subscribe(|_| {});
        };
        catch_unwind(AssertUnwindSafe(|| EventLoop::virtual_time().run(program))).unwrap_err();
    });
    assert_eq!(
        seen[3..],
        [
            "run action=1 scheduler=Asap now_ms=0.0",
            "failed action=1 scheduler=Asap",
            "cancelled action=2 scheduler=Asap operator=observe_on notification=next now_ms=0.0",
            "cancelled action=3 scheduler=Asap operator=observe_on notification=complete now_ms=0.0",
        ]
    );
}

#[test]
fn each_notification_of_observe_on_is_reported_like_an_action() {
    let seen = on_loop(Level::DEBUG, || {
        of([1, 2]).observe_on(Asap).take(1).subscribe(|_| {})
    });
    assert_eq!(
        seen,
        [
            "scheduled action=1 scheduler=Asap operator=observe_on notification=next delay_ms=0.0 now_ms=0.0",
            "scheduled action=2 scheduler=Asap operator=observe_on notification=next delay_ms=0.0 now_ms=0.0",
            "scheduled action=3 scheduler=Asap operator=observe_on notification=complete delay_ms=0.0 now_ms=0.0",
            "run action=1 scheduler=Asap operator=observe_on notification=next now_ms=0.0",
            "cancelled action=2 scheduler=Asap operator=observe_on notification=next now_ms=0.0",
            "cancelled action=3 scheduler=Asap operator=observe_on notification=complete now_ms=0.0",
        ]
    );
}

#[test]
fn the_location_is_the_callers() {
    let mut line = 0;
    let text = printed(Level::DEBUG, || {
        line = line!() + 1;
        Queue.schedule(|| {});
    });
    let here = format!("at={}:{line}:15", file!());
    assert_eq!(text.matches(&here).count(), 2, "{text}");
}

#[test]
fn a_context_that_replaces_another_reports_each_request_once() {
    let event_loop = EventLoop::virtual_time();
    let replaced = host::HostContext::new(event_loop.enter(host::current));
    let context = host::HostContext::new(replaced.enter(host::current));
    let requests = || {
        trace(Level::TRACE, || {
            drop(context.enter(|| host::request_frame(|| {})))
        })
    };
    let with_both = requests().len();
    drop(replaced);
    assert_eq!(requests().len(), with_both - 1);
}

#[test]
fn a_subscriber_changes_no_order_of_runs_or_drops() {
    struct Noted(Rc<RefCell<Vec<String>>>, usize);
    impl Drop for Noted {
        fn drop(&mut self) {
            self.0.borrow_mut().push(format!("drop {}", self.1));
        }
    }
    let order = || {
        let log = Rc::new(RefCell::new(Vec::new()));
        let schedulers = [
            AnyScheduler::new(AnimationFrame),
            AnyScheduler::new(Async),
            AnyScheduler::new(Asap),
            AnyScheduler::new(Queue),
        ];
        EventLoop::virtual_time().run(|| {
            for (index, scheduler) in schedulers.iter().cycle().take(24).enumerate() {
                let noted = Noted(log.clone(), index);
                let delay = MS * (index % 3) as u32;
                let action = scheduler.schedule_with(delay, 2, move |action, left| {
                    noted.0.borrow_mut().push(format!("run {}", noted.1));
                    if left > 0 {
                        action.schedule_after(delay, left - 1);
                    }
                });
                if index % 5 == 0 {
                    action.unsubscribe();
                }
            }
        });
        log.take()
    };
    let (mut traced, mut silent) = (Vec::new(), Vec::new());
    assert_ne!(printed(Level::TRACE, || traced = order()), "");
    assert_eq!(printed(Level::INFO, || silent = order()), "");
    assert_eq!(traced, silent);
}
