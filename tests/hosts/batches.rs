//! A stream fills the buffer of a `buffer_time` directly. A `map` between them turns that off, so
//! the same random program must do the same with one and without.

use std::cell::RefCell;
use std::rc::Rc;
use std::task::Poll;
use std::time::Duration;

use pretty_assertions::assert_eq;
use rx_scheduler::futures::from_try_stream;
use rx_scheduler::prelude::*;

type Trace = Rc<RefCell<Vec<String>>>;

fn note(trace: &Trace, what: String) {
    trace
        .borrow_mut()
        .push(format!("{what} at {:?}", Async.now()));
}

/// Numbers, from a stream that now and then waits, ends, or meddles with its own subscription.
fn meddler(
    mut random: fastrand::Rng,
    subscription: Subscription,
    trace: Trace,
) -> impl Observable<Item = u32, Error = &'static str> {
    let mut numbers = 0..2000;
    from_try_stream(futures_lite::stream::poll_fn(move |cx| {
        note(&trace, "polled".into());
        let later = Duration::from_millis(random.u64(0..4));
        match random.u32(0..2000) {
            0 => return Poll::Ready(Some(Err("lost"))),
            1 => subscription.unsubscribe(),
            2 => panic!("the stream's own fault"),
            3..20 => {
                let pause = subscription.pause();
                Async.schedule_after(later, move || drop(pause));
            }
            20..40 => {
                let waker = cx.waker().clone();
                Async.schedule_after(later, move || waker.wake());
                return Poll::Pending;
            }
            40..50 => {
                let trace = trace.clone();
                Asap.schedule(move || note(&trace, "the loop's turn".into()));
            }
            _ => {}
        }
        Poll::Ready(numbers.next().map(Ok))
    }))
}

fn batch(
    source: impl Observable<Item = u32, Error = &'static str>,
    mut random: fastrand::Rng,
    subscription: &Subscription,
    trace: Trace,
) {
    let millis = Duration::from_millis;
    let size = [1, 2, 3, 100, 128, usize::MAX][random.usize(0..6)];
    let mut buffers = source.buffer_time(millis(3)).max_size(size);
    if random.bool() {
        buffers = buffers.every(millis(random.u64(2..5)));
    }
    let work = millis(random.u64(0..2));
    let handled = buffers.concat_map(move |buffer| of([buffer]).fallible().delay(work));
    let observer = rx_scheduler::observable::stateful(
        trace,
        |trace, buffer| note(trace, format!("{buffer:?}")),
        |trace, ending| note(&trace, format!("{ending:?}")),
    );
    handled.attach(observer, subscription);
}

fn trace_of(seed: u64, is_direct: bool) -> Vec<String> {
    let (mut random, trace) = (fastrand::Rng::with_seed(seed), Trace::default());
    let (event_loop, subscription) = (EventLoop::virtual_time(), Subscription::new());
    let source = meddler(random.fork(), subscription.clone(), trace.clone());
    event_loop.enter(|| match is_direct {
        true => batch(source, random, &subscription, trace.clone()),
        false => batch(source.map(|it| it), random, &subscription, trace.clone()),
    });
    let run = std::panic::AssertUnwindSafe(|| event_loop.run_until_idle());
    let has_panicked = std::panic::catch_unwind(run).is_err();
    assert!(subscription.is_closed(), "seed {seed}");
    trace.borrow_mut().push(format!("panicked: {has_panicked}"));
    trace.take()
}

#[test]
fn filling_a_buffer_directly_changes_nothing() {
    for seed in 0..300 {
        assert_eq!(trace_of(seed, true), trace_of(seed, false), "seed {seed}");
    }
}
