//! One source with several subscribers: as slow as the slowest, and never a deadlock.

use futures_lite::StreamExt;
use pretty_assertions::assert_eq;
use rx_scheduler::futures::from_future;
use rx_scheduler::prelude::*;

use crate::support::*;

const MANY: usize = 5000;

/// How far one subscriber may fall behind another, and the two values that are on their way.
const LAG: usize = 1024 + 2;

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
        .tap(move |n| assert!(made.get() <= n + LAG));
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
    assert_eq!(fast.get(), 1 + 1024);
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
fn however_many_values_queue_meanwhile() {
    let inners: [fn(BoxObservable<usize>) -> Numbers; 3] = [
        |last| last.boxed_once(),
        |last| {
            from_future(last.first_value())
                .map(Result::unwrap)
                .boxed_once()
        },
        |last| from_future(async { last.first_value().await.unwrap() }).boxed_once(),
    ];
    for inner in inners {
        let source = shared(&Count::default());
        let last = source.clone().filter(|n| *n == MANY - 1).boxed();
        let answered = source.concat_map(move |_| inner(last.clone()));
        assert_eq!(all(answered.take(1)), [MANY - 1]);
    }
}

#[test]
fn it_can_wait_for_a_value_that_another_subscriber_passes_on() {
    let (source, event_loop) = (shared(&Count::default()), EventLoop::virtual_time());
    let (reply, answer) = tokio::sync::oneshot::channel();
    let (mut reply, mut answer) = (Some(reply), Some(answer));
    let last = replies(&source).filter(|n| *n == MANY - 5);
    event_loop.enter(|| last.subscribe(move |n| reply.take().unwrap().send(n).unwrap()));
    let answered = requests(&source).concat_map(move |_| from_future(answer.take().unwrap()));
    assert_eq!(all_on(&event_loop, answered.take(1)), [Ok(MANY - 5)]);
}

#[test]
fn a_signal_to_stop_gets_past_a_subscriber_that_is_behind() {
    let source = shared(&Count::default());
    let jobs = requests(&source).concat_map(|_| interval(ms(1000)));
    assert_eq!(all(jobs.take_until(replies(&source).skip(100))), []);
}

#[test]
fn a_quick_subscriber_does_not_let_the_source_run_away_from_any_kind_of_slow_one() {
    let slow: [fn(BoxObservable<usize>) -> Numbers; 3] = [
        |s| {
            let stop = Subject::<()>::new();
            s.concat_map(move |n| after(1, n).take_until(stop.clone()))
                .boxed_once()
        },
        |s| {
            let stop = never::<(), _>().share();
            s.concat_map(move |n| after(1, n).take_until(stop.clone()))
                .boxed_once()
        },
        |s| {
            let read = defer(|| rx_scheduler::futures::from_stream(s.into_stream(1)));
            read.concat_map(|n| after(1, n.unwrap())).boxed_once()
        },
    ];
    for slow in slow {
        let made = Count::default();
        let source = shared(&made);
        let both = source.clone().filter(|_| false).merge(slow(source));
        assert_eq!(
            all(both.tap(move |n| assert!(made.get() <= n + LAG + 2))).len(),
            MANY
        );
    }
}

#[test]
fn the_work_for_each_subscriber_does_not_grow_with_their_number() {
    let bytes = |subscribers: usize| {
        let source = defer(|| ready(0..20)).share();
        let slow = merge(vec![source.concat_map(|n| after(1, n)); subscribers]);
        allocation_counter::measure(|| assert_eq!(all(slow).len(), 20 * subscribers)).bytes_total
    };
    assert!(bytes(500) < 15 * bytes(50));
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
    assert_eq!(sizes, [vec![10; MANY / 10], vec![0]].concat());
}

#[test]
fn a_slow_reader_of_a_window_pauses_the_source() {
    let made = Count::default();
    let windows = ready(made.numbers(MANY)).window_time(ms(100_000));
    let slow = windows.merge_map(|window| window.concat_map(|n| after(1, n)));
    assert_eq!(
        all(slow.tap(move |n| assert!(made.get() <= n + LAG))).len(),
        MANY
    );
}
