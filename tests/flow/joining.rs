//! Back-pressure through `zip`, `expand`, `buffer`, `group_by` and a share of a single-use source.

use pretty_assertions::assert_eq;
use rx_scheduler::futures::{from_future, from_stream};
use rx_scheduler::prelude::*;
use rx_scheduler::threads::channel;

use crate::support::*;

#[test]
fn zip_pauses_the_source_that_is_ahead() {
    let made = Count::default();
    let paced = ready(made.numbers(usize::MAX))
        .zip(interval(ms(1)))
        .take(1000);
    let checked = paced.tap(move |(n, _)| assert!(made.get() <= n + 17));
    assert!(
        all(checked)
            .into_iter()
            .eq((0..1000).map(|n| (n, n as u64)))
    );
    assert_eq!(all(from_iter(0..).zip(from_iter(0..5000))).len(), 5000);
}

#[test]
fn but_not_a_shared_source_that_the_other_needs() {
    let source = ready(0..5000).boxed_once().share();
    assert_eq!(all(source.clone().zip(source.skip(4999))), [(0, 4999)]);
}

#[test]
fn a_zip_that_can_never_go_on_is_freed() {
    let token = std::rc::Rc::new(());
    let held = token.clone();
    let endless = from_iter(0..).map(move |_: u64| held.clone());
    endless.zip(of([1]).concat(never())).subscribe(drop);
    assert_eq!(std::rc::Rc::strong_count(&token), 1);
}

#[test]
fn expand_fetches_no_page_that_its_consumer_has_no_room_for() {
    let fetched = Count::default();
    let counted = fetched.clone();
    let pages = of([0]).expand(move |n: usize| {
        let counted = counted.clone();
        from_future(async move { (counted.add(), n + 1).1 })
    });
    let saved = pages.concat_map(|n| after(1, n)).take(1000);
    let checked = saved.tap(move |n| assert!(fetched.get() <= (*n).max(128)));
    assert!(all(checked).into_iter().eq(0..1000));
}

#[test]
fn a_paused_source_gives_no_empty_buffers() {
    let (event_loop, sizes) = (EventLoop::virtual_time(), ReplaySubject::new());
    let batches = ready(0..20).buffer(interval(ms(5))).map(|it| it.len());
    let pause = event_loop.enter(|| batches.subscribe_with(sizes.clone()).pause());
    event_loop.run_for(ms(102));
    event_loop.run(|| drop(pause));
    assert_eq!(all(sizes), [20]);
}

#[test]
fn batches_that_are_cut_by_time_stay_full_behind_a_slow_sink() {
    let cutters: [fn(Numbers) -> Numbers; 2] = [
        |s| s.buffer(interval(ms(10))).map(|it| it.len()).boxed_once(),
        |s| s.buffer_time(ms(10)).map(|it| it.len()).boxed_once(),
    ];
    for cut in cutters {
        let made = Count::default();
        let steady = ready(made.numbers(5000)).concat_map(|n| after(1, n));
        let saved = cut(steady.boxed_once()).concat_map(|size| after(100, size));
        let totals = saved.scan(0, |total, size| total + size);
        let totals = all(totals.tap(move |total| assert!(made.get() <= total + 200)));
        assert!(
            totals.len() < 600 && totals.last() == Some(&5000),
            "{}",
            totals.len()
        );
    }
}

#[test]
fn a_pause_does_not_decide_a_race_and_then_holds_the_winner() {
    let call = |_| ready(0..1).race(timer(ms(20)).map(|_| 99));
    let replies = interval(ms(1)).take(4).merge_map(call);
    assert_eq!(all(replies.concat_map(|n| after(100, n))), [0; 4]);
}

#[test]
fn brief_pauses_only_put_a_silent_keys_timeout_off_by_their_length() {
    let bursts = timer(ms(0))
        .period(ms(50))
        .take(100)
        .merge_map(|n| from_iter([n.min(1); 40]));
    let source = defer(|| {
        let (sender, keys) = channel(64);
        bursts.send_to(sender);
        keys
    });
    let watch = |group: rx_scheduler::operators::Group<u64, u64>| {
        let silent = group.timeout(ms(100)).map(|_| None);
        silent.catch_error(|_| of([Some(Async.now())]))
    };
    let saved = source
        .group_by(|n| *n)
        .merge_map(watch)
        .concat_map(|it| after(1, it));
    let times = all(saved.filter_map(|it| it));
    assert!(times.len() == 1 && times[0] < ms(400), "{times:?}");
}

#[test]
fn a_zip_inside_a_group_pauses_the_source() {
    let made = Count::default();
    let groups = ready(made.numbers(5000)).group_by(|n| n % 2);
    let paced = groups.merge_map(|group| group.zip(interval(ms(1))));
    assert_eq!(
        all(paced.tap(move |it| assert!(made.get() <= it.0 + 260))).len(),
        5000
    );
}

#[test]
fn groups_run_side_by_side_until_one_is_far_behind() {
    let (made, event_loop) = (Count::default(), EventLoop::virtual_time());
    let groups = ready(made.numbers(10_000)).group_by(|n| n % 10);
    let saved = groups.merge_map(|group| group.concat_map(|n| after(1, n)));
    let checked = saved.tap(move |n| assert!(made.get() <= n + 10 * 130));
    assert_eq!(all_on(&event_loop, checked).len(), 10_000);
    assert!(event_loop.now() < ms(1100), "{:?}", event_loop.now());
}

#[test]
fn a_consumer_of_all_the_groups_pauses_the_source_and_no_group_takes_that_for_silence() {
    let made = Count::default();
    let groups = ready(made.numbers(3000))
        .group_by(|n| n % 100)
        .expire_after(ms(5));
    let opened = Count::default();
    let counted = opened.clone();
    let watched = groups
        .tap(move |_| counted.add())
        .merge_map(|group| group.timeout(ms(3)).map_err(|_| panic!("timed out")));
    let saved = watched.concat_map(|n| after(10, n));
    let checked = saved.tap(move |n| assert!(made.get() <= n + 18));
    assert!(all(checked).into_iter().eq(0..3000));
    assert_eq!(opened.get(), 100);
}

#[test]
fn groups_still_expire_under_a_steady_overload() {
    let (opened, closed) = (Count::default(), Count::default());
    let (counted, closing) = (opened.clone(), closed.clone());
    let groups = ready(0..20_000).group_by(|n| *n).expire_after(ms(5));
    let values = groups.merge_map(move |group| {
        let closing = closing.clone();
        counted.add();
        group.finalize(move || closing.add())
    });
    let saved = values.concat_map(|n| after(1, n));
    let checked = saved.tap(move |_| assert!(opened.get() - closed.get() < 1100));
    assert_eq!(all(checked).len(), 20_000);
}

#[test]
fn the_cost_of_a_value_does_not_grow_with_the_number_of_groups() {
    let bytes = |keys: usize| {
        let groups = ready(0..4000).group_by(move |n| n % keys);
        let saved = groups.merge_map(|it| it).concat_map(|n| after(1, n));
        allocation_counter::measure(|| assert_eq!(all(saved).len(), 4000)).bytes_total
    };
    assert!(bytes(1000) < 3 * bytes(20), "{} {}", bytes(1000), bytes(20));
}

#[test]
fn a_group_that_holds_up_the_others_still_gets_its_values() {
    let groups = ready(0..5000).group_by(|n| *n);
    let first = groups.concat_map(|group| group.collect::<Vec<_>>()).take(1);
    assert_eq!(all(first), [[0]]);
}

#[test]
fn a_shared_channel_or_stream_loses_nothing_between_subscribers() {
    let (sender, numbers) = channel(8);
    (0..6).for_each(|n| sender.try_send(n).unwrap());
    drop(sender);
    let from_channel = numbers.share().boxed();
    let unclonable = std::sync::Mutex::new(0..6);
    let next = move |_: &mut std::task::Context| unclonable.lock().unwrap().next().into();
    let from_a_stream = from_stream(futures_lite::stream::poll_fn(next))
        .share()
        .boxed();
    let running_ahead = from_iter(0..6).boxed_once().share().boxed();
    let in_flight = ready(0..6).observe_on(Asap).boxed_once().share().boxed();
    for shared in [from_channel, from_a_stream, running_ahead, in_flight] {
        let in_turns = shared
            .clone()
            .take(2)
            .concat(shared.subscribe_on(Async).after(ms(5)));
        assert_eq!(all(in_turns), [0, 1, 2, 3, 4, 5]);
    }
}

#[test]
fn the_source_of_groups_pauses_whatever_stands_between_them_and_their_consumer() {
    type Group = rx_scheduler::operators::Group<usize, usize>;
    let between: [fn(Group) -> Numbers; 3] = [
        |group| group.boxed_once(),
        |group| group.window_time(ms(2000)).merge_map(|it| it).boxed_once(),
        |group| group.share().boxed_once(),
    ];
    let consumers: [fn(usize) -> Numbers; 2] = [
        |n| after(1_000_000, n).boxed_once(),
        |_| never().boxed_once(),
    ];
    for (each, consumer) in between
        .into_iter()
        .flat_map(|it| consumers.map(|c| (it, c)))
    {
        let (made, event_loop) = (Count::default(), EventLoop::virtual_time());
        let source = ready(made.numbers(5000)).concat_map(|n| after(2, n));
        let groups = source.group_by(|n| *n).expire_after(ms(1)).merge_map(each);
        event_loop.enter(|| groups.concat_map(consumer).subscribe(drop));
        event_loop.run_for(ms(10_000));
        assert!(made.get() <= 19, "{}", made.get());
    }
}
