//! One source with several subscribers: as slow as the slowest, and never a deadlock.

use futures_lite::StreamExt;
use pretty_assertions::assert_eq;
use rx_scheduler::futures::from_future;
use rx_scheduler::prelude::*;

use crate::support::*;

const MANY: usize = 1000;

fn shared(made: &Count) -> BoxObservable<usize> {
    let numbers = made.numbers(MANY);
    defer(|| ready(numbers)).share().boxed()
}

/// A request is a multiple of ten, and its reply comes five values later.
fn requests(source: &BoxObservable<usize>) -> impl Observable<Item = usize, Error = Infallible> {
    source.clone().filter(|n| n % 10 == 0)
}

fn replies(source: &BoxObservable<usize>) -> BoxObservable<usize> {
    source.clone().filter(|n| n % 10 == 5).boxed()
}

fn all_replies() -> Vec<usize> {
    Vec::from_iter((5..MANY).step_by(10))
}

#[test]
fn the_slowest_subscriber_sets_the_pace_and_nobody_times_out() {
    let (made, fast) = (Count::default(), Count::default());
    let (source, event_loop) = (shared(&made), EventLoop::virtual_time());
    let patient = source.clone().timeout(ms(5));
    event_loop.enter(|| patient.subscribe_all(fast.each(), |error| panic!("{error}"), || {}));
    let slow = source
        .concat_map(|n| after(10, n))
        .tap(move |n| assert!(made.get() <= n + 2));
    assert_eq!(all_on(&event_loop, slow).len(), MANY);
    assert_eq!(fast.get(), MANY);
}

#[test]
fn the_others_go_on_when_the_slowest_leaves() {
    let (source, fast) = (shared(&Count::default()), Count::default());
    let event_loop = EventLoop::virtual_time();
    let stuck = event_loop.run(|| {
        source.clone().subscribe(fast.each());
        source.concat_map(|_| never::<(), _>()).subscribe(drop)
    });
    assert_eq!(fast.get(), 1);
    event_loop.run(|| stuck.unsubscribe());
    assert_eq!(fast.get(), MANY);
}

#[test]
fn an_inner_stream_can_wait_for_a_later_value_of_its_own_source() {
    let inners: [fn(BoxObservable<usize>) -> Numbers; 5] = [
        |reply| reply.take(1).boxed_once(),
        |reply| reply.take(1).subscribe_on(Async).after(ms(5)).boxed_once(),
        |reply| reply.share().take(1).boxed_once(),
        |reply| {
            from_future(reply.first_value())
                .map(Result::unwrap)
                .boxed_once()
        },
        |reply| from_future(async { reply.first_value().await.unwrap() }).boxed_once(),
    ];
    for inner in inners {
        let source = shared(&Count::default());
        let reply = replies(&source);
        let answered = requests(&source).concat_map(move |_| inner(reply.clone()));
        assert_eq!(all(answered.take(1)), [5]);
    }
    let source = shared(&Count::default());
    let reply = replies(&source);
    let answered = requests(&source).concat_map(move |_| reply.clone().take(1));
    assert_eq!(all(answered), all_replies());
}

#[test]
fn or_for_one_that_another_subscriber_passes_on() {
    for delay in [0, 5] {
        let (source, relay) = (shared(&Count::default()), Subject::new());
        let (event_loop, reply) = (EventLoop::virtual_time(), relay.clone());
        event_loop.enter(|| replies(&source).subscribe(move |n| relay.next(n)));
        let inner = move |_| {
            timer(ms(delay)).concat_map({
                let reply = reply.clone();
                move |_| reply.clone().take(1)
            })
        };
        assert_eq!(
            all_on(&event_loop, requests(&source).concat_map(inner).take(1)),
            [5]
        );
    }
}

#[test]
fn a_reader_can_await_another_subscriber() {
    let source = shared(&Count::default());
    let program = async move {
        let (mut requests, mut answers) = (requests(&source).into_stream(1), Vec::new());
        while requests.next().await.is_some() && answers.len() < 3 {
            answers.extend(replies(&source).first_value().await);
        }
        answers
    };
    assert_eq!(all(from_future(program))[0].len(), 3);
}

#[test]
fn windows_fill_while_the_stream_of_windows_is_behind() {
    let windows = ready(0..MANY).window_time(ms(1000)).max_size(10);
    let sizes = all(windows
        .concat_map(|it| it.collect::<Vec<_>>())
        .map(|it| it.len()));
    assert_eq!(sizes, [vec![10; 100], vec![0]].concat());
}

#[test]
fn a_slow_reader_of_a_window_pauses_the_source() {
    let made = Count::default();
    let windows = ready(made.numbers(MANY)).window_time(ms(100_000));
    let slow = windows.merge_map(|window| window.concat_map(|n| after(1, n)));
    assert_eq!(
        all(slow.tap(move |n| assert!(made.get() <= n + 2))).len(),
        MANY
    );
}
