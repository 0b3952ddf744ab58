//! Waiting causes no fault of its own.

use futures_lite::{StreamExt, future::block_on, stream};
use pretty_assertions::assert_eq;
use rx_scheduler::futures::from_stream;
use rx_scheduler::prelude::*;

use crate::support::*;

/// A stream with a value after each of these waits, which count from when it is asked.
fn paced(waits: Vec<u64>) -> impl Observable<Item = usize, Error = Infallible> {
    let wait = |(n, wait)| async move { after::<_, ()>(wait, n).last_value().await.unwrap() };
    from_stream(stream::iter(waits).enumerate().then(wait))
}

/// When a stream fails, in milliseconds.
fn time_of_error(source: impl Observable) -> Vec<u128> {
    all(source
        .filter(|_| false)
        .map(|_| 0)
        .catch_error(|_| of([Async.now().as_millis()])))
}

#[test]
fn a_paused_source_does_not_time_out() {
    let sources: [fn() -> Numbers; 4] = [
        || ready(0..300).boxed_once(),
        || from_iter(0..300).boxed_once(),
        || defer(|| ready(0..300)).share().boxed_once(),
        || {
            ready(0..300)
                .window_time(ms(7))
                .merge_map(|window| window)
                .boxed_once()
        },
    ];
    for source in sources {
        let slow = source().timeout(ms(10)).concat_map(|n| after(50, n));
        assert_eq!(all(slow), Vec::from_iter(0..300));
    }
}

#[test]
fn a_source_that_falls_silent_times_out_on_time_however_slow_its_consumer() {
    let stalls = ready(0..1).concat(never()).timeout(ms(10));
    assert_eq!(time_of_error(stalls.concat_map(|n| after(1000, n))), [10]);
    let resumed = ready(0..2).concat(never()).timeout(ms(10));
    assert_eq!(
        time_of_error(resumed.concat_map(|n| after(1000, n))),
        [1010]
    );
    let cannot_wait = interval(ms(5)).take(3).concat(never()).timeout(ms(10));
    assert_eq!(
        time_of_error(cannot_wait.concat_map(|n| after(1000, n))),
        [25]
    );
}

#[test]
fn a_slow_consumer_itself_can_time_out() {
    let slow = ready(0..9).concat_map(|n| after::<_, Infallible>(1000, n));
    assert_eq!(time_of_error(slow.timeout(ms(10))), [10]);
}

#[test]
fn a_paused_source_has_not_gone_quiet() {
    // The second burst is one, although a pause splits it.
    let (event_loop, seen) = (EventLoop::virtual_time(), ReplaySubject::new());
    let quiet = paced(vec![0, 20, 1, 1, 1, 1, 20]).debounce_time(ms(10));
    let subscription = event_loop.enter(|| quiet.subscribe_with(seen.clone()));
    event_loop.run_for(ms(22));
    let pause = subscription.pause();
    event_loop.run_for(ms(100));
    event_loop.run(|| drop(pause));
    assert_eq!(all(seen), [0, 5, 6]);
}

#[test]
fn operators_that_pick_values_by_their_timing_pick_the_same_for_a_slow_consumer() {
    let pickers: [fn(Numbers) -> Numbers; 4] = [
        |s| s.debounce_time(ms(15)).boxed_once(),
        |s| s.throttle_time(ms(55)).boxed_once(),
        |s| s.audit_time(ms(55)).boxed_once(),
        |s| s.sample_time(ms(55)).boxed_once(),
    ];
    for pick in pickers {
        let picked = |values| pick(paced([10, 10, 20].repeat(values)).boxed_once());
        let slowly = |values| picked(values).concat_map(|n| after(1000, n));
        assert_eq!(all(slowly(15)), all(picked(15)));

        let (event_loop, made) = (EventLoop::virtual_time(), Count::default());
        let counted = made.clone();
        let stuck = picked(1000).tap(move |_| counted.add());
        event_loop.enter(|| stuck.concat_map(|_| never::<(), _>()).subscribe(drop));
        event_loop.run_for(ms(60_000));
        assert!((17..=18).contains(&made.get()), "{}", made.get());
    }
}

#[test]
fn a_paused_source_gives_no_empty_spans() {
    let sizes = |spans: Numbers| all(spans.concat_map(|size| after(100, size)));
    let buffers = ready(0..9)
        .buffer_time(ms(1))
        .max_size(2)
        .map(|it| it.len());
    assert_eq!(sizes(buffers.boxed_once()), [2, 2, 2, 2, 1]);
    let windows = ready(0..9).window_time(ms(1)).max_size(2);
    let windows = windows
        .merge_map(|it| it.collect::<Vec<_>>())
        .map(|it| it.len());
    assert_eq!(sizes(windows.boxed_once()), [2, 2, 2, 2, 1]);
    let overlapping = paced(vec![1; 30])
        .buffer_time(ms(4))
        .every(ms(2))
        .map(|it| it.len());
    assert!(!sizes(overlapping.boxed_once())[..5].contains(&0));
}

#[test]
fn delay_does_not_throttle_its_source() {
    let event_loop = EventLoop::virtual_time();
    let delayed = ready(0..50_000).merge(from_iter(0..50_000)).delay(ms(1000));
    assert_eq!(all_on(&event_loop, delayed).len(), 100_000);
    let framed = ready(0..50_000).observe_on(AnimationFrame);
    assert_eq!(all_on(&event_loop, framed).len(), 50_000);
    assert_eq!(event_loop.now(), ms(1008));
}

#[test]
fn a_signal_to_stop_is_not_kept_waiting() {
    let event_loop = EventLoop::virtual_time();
    let stopped = Count::default();
    let source = ready(0..).finalize({
        let stopped = stopped.clone();
        move || stopped.add()
    });
    let slow = source
        .take_until(paced(vec![5]))
        .concat_map(|n: u64| after(1000, n));
    event_loop.enter(|| slow.subscribe(drop));
    event_loop.run_for(ms(5));
    assert_eq!(stopped.get(), 1);
}

#[test]
fn no_gap_opens_in_front_of_a_subject() {
    let programs: [fn(Subject<usize>) -> Numbers; 5] = [
        |s| of([0, 0, 0]).concat(s).skip(3).boxed_once(),
        |s| s.start_with(0).start_with(0).skip(2).boxed_once(),
        |s| s.take(1).repeat(500).boxed_once(),
        |s| {
            s.switch_map(|n| of([n, n]))
                .distinct_until_changed()
                .boxed_once()
        },
        |s| {
            merge((0..=200).map(move |n| s.clone().filter(move |_| n == 200).start_with(0)))
                .skip(201)
                .boxed_once()
        },
    ];
    for program in programs {
        let subject = Subject::new();
        // Behind from the start.
        let items = of([0]).merge(program(subject.clone())).into_stream(1);
        (1..=500).for_each(|n| subject.next(n));
        subject.complete();
        assert!(
            block_on(items.collect::<Vec<_>>())
                .into_iter()
                .eq((0..=500).map(Ok))
        );
    }
}
