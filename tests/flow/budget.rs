//! Tokio lets a task do 128 things in one poll.

use futures_lite::stream::poll_fn;
use pretty_assertions::assert_eq;
use rx_scheduler::futures::{from_future, from_stream};
use rx_scheduler::host::TokioLoop;
use rx_scheduler::prelude::*;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use crate::support::*;

fn filled(count: usize) -> UnboundedReceiver<usize> {
    let (sender, receiver) = unbounded_channel();
    (0..count).for_each(|n| sender.send(n).unwrap());
    receiver
}

fn stream(count: usize) -> impl Observable<Item = usize, Error = Infallible> {
    let mut receiver = filled(count);
    from_stream(poll_fn(move |cx| receiver.poll_recv(cx)))
}

async fn drain(count: usize, seen: Count) {
    let mut receiver = filled(count);
    while receiver.recv().await.is_some() {
        seen.add();
    }
}

#[test]
fn a_loop_that_blocks_a_task_never_runs_out() {
    let all = in_time(|| on_tokio(false, async { all_on(&EventLoop::new(), stream(1000)) }));
    assert_eq!(all.len(), 1000);
}

#[test]
fn a_busy_stream_or_future_leaves_some_for_the_others() {
    let busy: [fn(&Count) -> Subscription; 2] = [
        |seen| stream(100_000).subscribe(seen.each()),
        |seen| from_future(drain(100_000, seen.clone())).subscribe(drop),
    ];
    for start in busy {
        let (seen, tokio_loop) = (Count::default(), TokioLoop::new());
        tokio_loop.enter(|| start(&seen));
        let waited = async { stream(1).map(move |_| seen.get()).last_value().await };
        let waited = on_tokio(false, tokio_loop.run_async(waited)).unwrap();
        assert!(waited < 1000, "{waited}");
    }
}

#[test]
fn so_does_the_program_that_runs_beside_the_loop() {
    let (seen, tokio_loop, done) = (Count::default(), TokioLoop::new(), Count::default());
    let watched = seen.clone();
    let early = stream(1).filter(move |_| watched.get() < 1000);
    tokio_loop.enter(|| early.subscribe(done.each()));
    on_tokio(false, tokio_loop.run_async(drain(100_000, seen)));
    assert_eq!(done.get(), 1);
}
