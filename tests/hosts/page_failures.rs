//! JavaScript exceptions and panics in a page, where neither runs a destructor.

use std::cell::Cell;
use std::hint::black_box;
use std::rc::Rc;
use std::time::Duration;

use pretty_assertions::assert_eq;
use rx_scheduler::futures::{AwaitError, from_future};
use rx_scheduler::scheduler::{AnyScheduler, CancelBatch};
use rx_scheduler::{host, prelude::*};
use wasm_bindgen::prelude::*;

use crate::harness::*;

#[wasm_bindgen(module = "/tests/hosts/spy.js")]
extern "C" {
    fn spy(name: &str, work: &mut dyn FnMut());
    fn calls() -> u32;
    fn fire() -> bool;
    fn raise(message: &str);
    /// The messages of the errors that have reached the page since the last call.
    fn uncaught() -> Vec<String>;
    /// Has the page call `listener` for each of `times` events.
    fn dispatch(times: u32, listener: &dyn Fn());
    /// The same for one event, from a timer, with no Rust below it on the stack.
    fn dispatch_later(listener: &Closure<dyn Fn()>);
}

#[derive(Clone, Copy)]
enum Fault {
    Exception,
    Panic,
}

impl Fault {
    fn strike(self) {
        match self {
            Self::Exception => raise("planted"),
            // Traps as `panic!` does, but without the test runner's slow hook.
            Self::Panic => std::panic::resume_unwind(Box::new(())),
        }
    }

    #[track_caller]
    fn assert_reached_the_page(self, times: usize) {
        let message = match self {
            Self::Exception => "planted",
            Self::Panic => "unreachable",
        };
        let errors = uncaught();
        assert_eq!(errors.iter().find(|error| *error != message), None);
        assert_eq!(errors.len(), times);
    }
}

macro_rules! with_each_fault {
    ($($name:ident),* $(,)?) => {
        with_each_fault!(@exception Exception $($name)*);
        with_each_fault!(@panic Panic $($name)*);
    };
    (@$module:ident $fault:ident $($name:ident)*) => {
        mod $module {
            $(#[wasm_bindgen_test::wasm_bindgen_test]
            async fn $name() {
                rx_scheduler::host::install_browser();
                super::uncaught();
                super::$name(super::Fault::$fault).await;
            })*
        }
    };
}

with_each_fault![
    the_rest_of_a_batch_and_later_batches_run,
    a_failed_action_is_cancelled,
    a_failed_timer_clears_its_interval,
    a_failed_request_closes,
    cancel_batch_cancels_the_rest,
    queue_finishes_its_line_and_fails_its_caller,
    a_subject_goes_on_without_the_failed_subscriber,
    a_failed_subscriber_closes,
    a_failure_that_the_page_catches_ends_only_its_own_stream,
    a_failed_stream_tells_its_reader,
    a_shared_source_ends_its_subscribers_and_starts_anew,
    every_teardown_runs,
    a_virtual_loop_gives_the_page_back,
    a_stream_of_a_virtual_loop_gives_the_page_back,
    failures_in_callbacks_use_up_no_stack,
    failures_in_listeners_leave_enough_stack,
];

fn schedulers() -> [AnyScheduler; 4] {
    [
        AnyScheduler::new(Queue),
        AnyScheduler::new(Async),
        AnyScheduler::new(Asap),
        AnyScheduler::new(AnimationFrame),
    ]
}

/// Waits for the work that is pending on any scheduler. It ends even if that work never closes.
async fn settle() {
    sleep(ms(2)).await;
    end_of(host::request_frame(|| {})).await;
}

async fn in_listener(listener: impl Fn() + 'static) {
    let listener = Closure::new(listener);
    dispatch_later(&listener);
    settle().await;
}

async fn the_rest_of_a_batch_and_later_batches_run(fault: Fault) {
    for scheduler in schedulers() {
        let (log, failed) = (Log::new(), Log::new());
        let (inner, rest, keep) = (scheduler.clone(), log.clone(), failed.sink());
        scheduler.schedule_after(ms(1), move || {
            for n in 0..2 {
                keep(inner.schedule(move || fault.strike()));
                inner.schedule(rest.note(n));
            }
        });
        settle().await;
        settle().await;
        scheduler.schedule(log.note(2));
        settle().await;
        assert_eq!(log.take(), [0, 1, 2]);
        assert!(failed.take().iter().all(Subscription::is_closed));
        fault.assert_reached_the_page(2);
    }
}

async fn a_failed_action_is_cancelled(fault: Fault) {
    for scheduler in schedulers() {
        for delay in [Duration::ZERO, ms(1)] {
            let log = Log::new();
            let note = log.note("ran");
            let action = scheduler.action(move |action, ()| {
                note();
                action.schedule_after(delay, ());
                fault.strike();
            });
            action.subscription().add_teardown(log.note("ended"));
            in_listener(move || action.schedule_after(delay, ())).await;
            settle().await;
            assert_eq!(log.take(), ["ran", "ended"]);
            fault.assert_reached_the_page(1);
        }
    }
}

async fn a_failed_timer_clears_its_interval(fault: Fault) {
    let long = Duration::from_secs(60);
    let timers: [&dyn Fn(); 3] = [
        &|| drop(Async.schedule_after(long, move || fault.strike())),
        &|| drop(Async.schedule_with(long, (), move |_, ()| fault.strike())),
        &|| drop(host::set_timeout(long, move || fault.strike())),
    ];
    for mut start in timers {
        spy("setInterval", &mut start);
        spy("clearInterval", &mut || assert!(!fire()));
        assert_eq!(calls(), 1);
    }
}

async fn a_failed_request_closes(fault: Fault) {
    let microtask = host::queue_microtask(move || fault.strike());
    let frame = host::request_frame(move || fault.strike());
    settle().await;
    assert!(microtask.is_closed() && frame.is_closed());
    fault.assert_reached_the_page(2);
}

async fn cancel_batch_cancels_the_rest(fault: Fault) {
    let log = Log::new();
    CancelBatch(Asap).schedule(move || fault.strike());
    let victim = CancelBatch(Asap).schedule(log.note("cancelled"));
    settle().await;
    assert!(victim.is_closed());
    CancelBatch(Asap).schedule(log.note("later"));
    settle().await;
    assert_eq!(log.take(), ["later"]);
    fault.assert_reached_the_page(1);
}

async fn queue_finishes_its_line_and_fails_its_caller(fault: Fault) {
    let log = Log::new();
    let inner = log.clone();
    in_listener(move || {
        let rest = inner.note("the rest");
        Queue.schedule(move || {
            Queue.schedule(rest);
            fault.strike();
        });
        inner.push("the caller goes on");
    })
    .await;
    Queue.schedule(log.note("later"));
    assert_eq!(log.take(), ["the rest", "later"]);
    fault.assert_reached_the_page(1);
}

async fn a_subject_goes_on_without_the_failed_subscriber(fault: Fault) {
    for from_listener in [true, false] {
        let (subject, log) = (Subject::<u32>::new(), Log::new());
        let (again, first) = (subject.clone(), subject.clone());
        let failed = subject.clone().subscribe(move |_| {
            again.next(2);
            fault.strike();
        });
        subject.clone().subscribe(log.sink());
        if from_listener {
            in_listener(move || first.next(1)).await;
        } else {
            Async.schedule(move || first.next(1));
            settle().await;
        }
        subject.next(3);
        assert_eq!((log.take(), failed.is_closed()), (vec![1, 2, 3], true));
        fault.assert_reached_the_page(1);
    }
}

async fn a_failed_subscriber_closes(fault: Fault) {
    let (handles, (work, is_held)) = (Log::new(), probe());
    create::<(), _, _>(handles.sink()).subscribe(move |()| {
        work();
        fault.strike();
    });
    let out: Subscriber<()> = handles.take().remove(0);
    dispatch(2, &|| out.next(()));
    assert!(out.is_closed() && !is_held());
    fault.assert_reached_the_page(1);
}

async fn a_failure_that_the_page_catches_ends_only_its_own_stream(fault: Fault) {
    let (log, inner) = (Log::new(), Log::new());
    let (note, keep) = (log.sink(), inner.sink());
    of([1, 2]).subscribe(move |n| {
        let subscription = Subscription::new();
        keep(subscription.clone());
        dispatch(1, &|| {
            let failing = of([()]).map(move |()| fault.strike());
            failing.attach(Subject::new(), &subscription);
        });
        note(n);
    });
    assert_eq!(log.take(), [1, 2]);
    assert!(inner.take().iter().all(Subscription::is_closed));
    fault.assert_reached_the_page(2);
}

async fn a_failed_stream_tells_its_reader(fault: Fault) {
    let values = [
        from_future(async move { fault.strike() }).last_value(),
        timer(ms(1)).map(move |_| fault.strike()).last_value(),
        (animation_frames().map(move |_| fault.strike())).last_value(),
    ];
    let log = Log::new();
    for value in values {
        from_future(value).subscribe(log.sink());
    }
    settle().await;
    settle().await;
    assert_eq!(log.take(), [const { Err(AwaitError::Interrupted) }; 3]);
    fault.assert_reached_the_page(3);
}

async fn a_shared_source_ends_its_subscribers_and_starts_anew(fault: Fault) {
    let (source, log) = (Subject::<bool>::new(), Log::new());
    let checked = source.clone().map(move |ok| ok || (fault.strike(), ok).1);
    let shared = checked.share();
    let (first, inner) = (shared.clone().subscribe(log.sink()), source.clone());
    in_listener(move || inner.next(false)).await;
    shared.subscribe(log.sink());
    source.next(true);
    assert_eq!((first.is_closed(), log.take()), (true, vec![true]));
    fault.assert_reached_the_page(1);
}

async fn every_teardown_runs(fault: Fault) {
    let (subscription, log) = (Subscription::new(), Log::new());
    subscription.add_teardown(move || fault.strike());
    subscription.add_teardown(log.note("second"));
    in_listener(move || drop(subscription.clone().guard())).await;
    assert_eq!(log.take(), ["second"]);
    fault.assert_reached_the_page(1);
}

async fn a_virtual_loop_gives_the_page_back(fault: Fault) {
    let (event_loop, page, log) = (EventLoop::virtual_time(), host::current(), Log::new());
    event_loop.enter(|| {
        Async.schedule(move || fault.strike());
        Async.schedule(log.note("the rest"));
    });
    dispatch(2, &|| event_loop.run_until_idle());
    assert!(Rc::ptr_eq(&host::current(), &page));
    assert_eq!(log.take(), ["the rest"]);
    fault.assert_reached_the_page(1);
}

async fn a_stream_of_a_virtual_loop_gives_the_page_back(fault: Fault) {
    let (event_loop, page) = (EventLoop::virtual_time(), host::current());
    let subject = Subject::<()>::new();
    let failed = event_loop.enter(|| subject.clone().subscribe(move |()| fault.strike()));
    in_listener(move || subject.next(())).await;
    assert!(Rc::ptr_eq(&host::current(), &page) && failed.is_closed());
    fault.assert_reached_the_page(1);
}

/// Where the stack that Rust keeps in the module's memory has got to. It grows downwards.
#[inline(never)]
fn stack_position() -> usize {
    std::ptr::from_ref(black_box(&black_box(0_u8))).addr()
}

async fn failures_in_callbacks_use_up_no_stack(fault: Fault) {
    let log = Log::new();
    for _ in 0..2000 {
        let note = log.sink();
        host::queue_microtask(move || {
            note(stack_position());
            fault.strike();
        });
    }
    settle().await;
    let positions = log.take();
    assert_eq!(positions[0], positions[1999]);
    fault.assert_reached_the_page(2000);
}

async fn failures_in_listeners_leave_enough_stack(fault: Fault) {
    let (runs, log) = (Rc::new(Cell::new(0)), Log::new());
    let (count, note) = (runs.clone(), log.sink());
    let listener = move || {
        // Together these frames are twice the whole stack.
        let frame = black_box([0_u8; 1024]);
        note(stack_position());
        let count = count.clone();
        Queue.schedule(move || {
            count.set(count.get() + 1);
            fault.strike();
        });
        black_box(&frame);
    };
    // Returning from this call gives the stack back, for the other tests.
    dispatch(2000, &listener);
    let positions = log.take();
    assert!(positions[0] - positions[1999] < 300 * 1024);
    assert_eq!(runs.get(), 2000);
    fault.assert_reached_the_page(2000);
}
