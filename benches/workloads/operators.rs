//! Every source, operator and subject, as written and behind `boxed`.

use std::convert::Infallible;

use rx_scheduler::prelude::*;

use super::schedulers::on_virtual_time;
use super::{MS, SUBSCRIBERS, Workload, hit, in_burst, scattered};

/// Each line is `name: callbacks for n, |n| pipeline;`, and makes two workloads.
macro_rules! pipelines {
    ($($name:ident: $callbacks:expr, |$n:ident| $pipeline:expr;)*) => {
        &[$(
            Workload {
                name: stringify!($name),
                callbacks: $callbacks,
                prepare: || on_virtual_time(|$n| drain($pipeline)),
            },
            Workload {
                name: concat!(stringify!($name), "_boxed"),
                callbacks: $callbacks,
                prepare: || on_virtual_time(|$n| drain($pipeline.boxed_once())),
            },
        )*]
    };
}

const ALL: fn(u64) -> u64 = |n| n;
const HALF: fn(u64) -> u64 = |n| n / 2;
const ONE_A_BURST: fn(u64) -> u64 = |n| n / 10;

pub const WORKLOADS: &[Workload] = pipelines! {
    map_filter_scan: HALF, |n| count(n).map(|i| i * 3).filter(|i| i % 2 == 0).scan(0, u64::wrapping_add);
    tap_skip_take: HALF, |n| count(n).tap(|_| {}).skip(n as usize / 2).take(n as usize / 2);
    take_while: ALL, |n| from_iter(0..).take_while(move |i| *i < n);
    distinct_until_changed: HALF, |n| count(n).map(|i| i / 2).distinct_until_changed();
    start_with: ALL, |n| count(n - 1).start_with(0);
    collect: |_| 1, |n| count(n).collect::<Vec<_>>();
    filter_map_tap_all: HALF, |n| count(n).filter_map(|i| (i % 2 == 0).then_some(i / 2)).tap_all(|_| {}, |_| {}, || {});
    pairwise: |n| n - 1, |n| count(n).pairwise();
    reduce: |_| 1, |n| count(n).map(std::hint::black_box).reduce(0, u64::wrapping_add);
    buffer_count: ONE_A_BURST, |n| count(n).buffer_count(10);
    buffer_count_every: HALF, |n| count(n).buffer_count(4).every(2);
    map_err_finalize: ALL, |n| count(n).map_err(|never| never).finalize(|| {});
    create: ALL, |n| create(move |out: Subscriber<u64>| (0..n).for_each(|i| out.next(i)));

    scheduled: ALL, |n| scheduled(0..n, Asap);
    interval: ALL, |n| interval(MS).take(n as usize);
    animation_frames: ALL, |n| animation_frames().take(n as usize);
    subscribe_on: ALL, |n| count(n).merge_map(|i| of([i]).subscribe_on(Asap));
    observe_on: ALL, |n| count(n).observe_on(Queue);
    observe_on_asap: ALL, |n| count(n).observe_on(Asap);
    observe_on_async: ALL, |n| count(n).observe_on(Async);

    delay: ALL, |n| steady(n).delay(10 * MS);
    delay_all_at_once: ALL, |n| count(n).delay(10 * MS);
    delay_when: ALL, |n| count(n).delay_when(|i| timer(scattered(*i)));
    debounce_time: ONE_A_BURST, |n| fed(n, in_burst).debounce_time(3 * MS);
    throttle_time: ONE_A_BURST, |n| fed(n, in_burst).throttle_time(7 * MS);
    audit_time: ONE_A_BURST, |n| fed(n, in_burst).audit_time(7 * MS);
    sample_time: ONE_A_BURST, |n| fed(n, in_burst).sample_time(10 * MS);
    buffer_time: ALL, |n| steady(n).buffer_time(10 * MS).max_size(7).merge_map(from_iter);
    window_time: ALL, |n| steady(n).window_time(10 * MS).merge_map(|window| window);
    timeout: ALL, |n| steady(n).timeout(10 * MS);
    timestamp: ALL, |n| steady(n).timestamp();
    time_interval: ALL, |n| steady(n).time_interval();

    merge: ALL, |n| count(n / 2).merge(count(n / 2));
    merge_many: ALL, |n| merge((0..n).map(|_| timer(MS)));
    concat_many: ALL, |n| concat((0..n).map(|i| of([i])));
    combine_latest: ALL, |n| of([0]).combine_latest(count(n));
    with_latest_from: ALL, |n| count(n).with_latest_from(of([0]));
    take_until: ALL, |n| count(n).take_until(never::<(), _>());
    skip_until: ALL, |n| count(n).skip_until(of([()]));
    buffer: ALL, |n| steady(n).buffer(interval(10 * MS)).merge_map(from_iter);
    zip: ALL, |n| count(n).zip(count(n));
    fork_join: |_| 1, |n| fork_join((0..n).map(|i| of([i])));
    race: ALL, |n| never().race(count(n));
    exhaust_map: ALL, |n| count(n).exhaust_map(|i| of([i]));
    expand: ALL, |n| of([0]).expand(|i: u64| of([i + 1])).take(n as usize);
    group_by: ALL, |n| count(n).group_by(|i| i % 100).merge_map(|group| group);
    group_by_expiring: ALL, |n| steady(n).group_by(|i| i / 10).expire_after(10 * MS).merge_map(|group| group);
    share_replay: ALL, |n| count(n).share_replay(1);
    switch_map: |_| 1, |n| count(n).switch_map(|_| timer(MS));
    merge_map: ALL, |n| count(n).merge_map(|i| defer(move || of([i])));
    merge_map_limit: ALL, |n| count(n).merge_map(|_| timer(MS)).limit(10);
    concat_map: ALL, |n| count(n).concat_map(|i| of([i]));
    backlog: ALL, |n| count(n).backlog(n as usize).drop_oldest().concat_map(|_| timer(MS));
    catch_error: ALL, |n| throw(()).catch_error(move |()| count(n));
    repeat: ALL, |n| of([0]).repeat(n as usize);
    repeat_after: ALL, |n| of([0]).repeat(n as usize).after(MS);
    retry: ALL, |n| throw(()).start_with(0).retry(n as usize - 1);
    retry_back_off: ALL, |n| throw(()).start_with(0).retry(n as usize - 1).back_off(MS, 100 * MS);
    share: ALL, |n| count(n).share();
    behavior_subject: |n| n + 1, |n| pushed(BehaviorSubject::<u64>::new(0), n);
    replay_subject: ALL, |n| pushed(ReplaySubject::<u64>::new().window(10 * MS), n);
};

pub const SUBJECT: Workload = Workload {
    name: "subject",
    callbacks: ALL,
    prepare: || Box::new(subject),
};

fn subject(n: u64) {
    let subject = Subject::<u64>::new();
    for _ in 0..SUBSCRIBERS {
        subject.clone().subscribe(hit);
    }
    (0..n / SUBSCRIBERS).for_each(|i| subject.next(i));
}

fn drain(pipeline: impl Observable) {
    pipeline.subscribe_all(hit, |_| {}, || {});
}

fn count(n: u64) -> impl Observable<Item = u64, Error = Infallible> + Clone {
    from_iter(0..n)
}

fn steady(n: u64) -> Subject<u64> {
    fed(n, |_| true)
}

/// A subject that gets the wanted numbers below `n`, each in a millisecond of its own.
fn fed(n: u64, wanted: fn(u64) -> bool) -> Subject<u64> {
    let subject = Subject::new();
    let input = subject.clone();
    Async.schedule_with(MS, 0, move |action, i| {
        if i == n {
            return input.complete();
        }
        if wanted(i) {
            input.next(i);
        }
        action.schedule_after(MS, i + 1);
    });
    subject
}

fn pushed<S: Observer<u64, Infallible> + Clone>(subject: S, n: u64) -> S {
    steady(n).subscribe_with(subject.clone());
    subject
}
