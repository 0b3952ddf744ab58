//! Every operator as a function from a stream to the same type, for the tests of faults.

use std::rc::Rc;
use std::time::Duration;

use rx_scheduler::prelude::*;
use rx_scheduler::scheduler::AnyScheduler;

use crate::support::ms;

/// Counted, so that a test can tell who still holds one.
pub type Value = Rc<u32>;
pub type Stream = BoxObservable<Value, &'static str>;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Sends {
    /// Every value, before its source's call returns.
    AtOnce,
    /// Every value, in time.
    Later,
    /// Every value that is not followed closely by another.
    Some,
    /// Nothing until the source completes.
    AtTheEnd,
}

pub struct Operator {
    pub name: &'static str,
    pub sends: Sends,
    pub apply: Box<dyn Fn(Stream) -> Stream>,
}

fn one(value: Value) -> Stream {
    of([value]).fallible().boxed()
}

fn each(values: Vec<Value>) -> Stream {
    from_iter(values).fallible().boxed()
}

fn late(value: Value, time: Duration, on: &AnyScheduler) -> Stream {
    one(value).subscribe_on(on.clone()).after(time).boxed()
}

/// The operators, with `time` and `on` wherever they take a duration and a scheduler.
pub fn operators(time: Duration, on: &AnyScheduler) -> Vec<Operator> {
    // What repeats with no delay never lets time move.
    let period = time.max(ms(1));
    let patience = time.max(ms(60_000));
    macro_rules! table {
        ($($(#[$only:meta])? $sends:ident $name:literal: |$s:ident $(, $on:ident)?| $body:expr;)*) => {
            vec![$($(#[$only])? {
                $(let $on = on.clone();)?
                let apply = Box::new(move |$s: Stream| {
                    $(let $on = $on.clone();)?
                    $body.boxed()
                });
                Operator { name: $name, sends: Sends::$sends, apply }
            }),*]
        };
    }
    table! {
        AtOnce "map": |s| s.map(|value| value);
        AtOnce "filter": |s| s.filter(|_| true);
        AtOnce "tap": |s| s.tap(|_| {});
        AtOnce "tap_all": |s| s.tap_all(|_| {}, |_| {}, || {});
        AtOnce "filter_map": |s| s.filter_map(Some);
        AtOnce "pairwise": |s| s.start_with(Rc::new(0)).pairwise().map(|pair| pair.1);
        AtOnce "buffer_count": |s| s.buffer_count(1).concat_map(each);
        AtTheEnd "sliding buffers": |s| s.buffer_count(1000).every(1000).concat_map(each);
        AtTheEnd "reduce": |s| s.reduce(Rc::new(0), |_, value| value);
        AtOnce "take": |s| s.take(1000);
        AtOnce "take_while": |s| s.take_while(|_| true);
        AtOnce "skip, start_with": |s| s.start_with(Rc::new(0)).skip(1);
        AtOnce "distinct_until_changed": |s| s.distinct_until_changed();
        AtOnce "scan": |s| s.scan(Rc::new(0), |_, value| value);
        AtOnce "map_err": |s| s.map_err(|error| error);
        AtTheEnd "collect": |s| s.collect().concat_map(each);
        Later "delay": |s, on| s.delay(time).on(on);
        Later "delay_when": |s, on| s.delay_when(move |_| late(Rc::new(0), time, &on));
        Later "observe_on": |s, on| s.observe_on(on).after(time);
        Later "subscribe_on": |s, on| s.subscribe_on(on).after(time);
        Some "debounce_time": |s, on| s.debounce_time(time).on(on);
        Some "throttle_time": |s, on| s.throttle_time(time).trailing(true).on(on);
        Some "trailing throttle": |s, on| s.throttle_time(time).leading(false).trailing(true).on(on);
        Some "audit_time": |s, on| s.audit_time(time).on(on);
        Some "sample_time": |s, on| s.sample_time(period).on(on);
        Later "buffer_time": |s, on| s.buffer_time(period).on(on).concat_map(each);
        AtOnce "full buffers": |s, on| s.buffer_time(period).max_size(1).on(on).concat_map(each);
        AtOnce "window_time": |s, on| s.window_time(period).max_size(2).on(on).merge_map(|w| w);
        Later "closed windows": |s, on| s.window_time(period).on(on).merge_map(|w| w.collect()).concat_map(each);
        AtOnce "timeout": |s, on| s.timeout(patience).on(on).fall_back(throw("late"));
        AtOnce "timestamp": |s, on| s.timestamp().on(on).map(|it| it.value);
        AtOnce "time_interval": |s, on| s.time_interval().on(on).map(|it| it.value);
        AtOnce "merge": |s| s.merge(empty());
        AtOnce "concat": |s| empty().concat(s);
        AtOnce "combine_latest": |s| of([()]).fallible().combine_latest(s).map(|pair| pair.1);
        AtOnce "combine_latest of many": |s| combine_latest([s]).concat_map(each);
        AtOnce "with_latest_from": |s| s.with_latest_from(of([()]).fallible()).map(|pair| pair.0);
        AtOnce "take_until": |s| s.take_until(timer(patience).fallible());
        AtOnce "skip_until": |s| s.skip_until(of([()]).fallible());
        Later "buffer": |s, on| s.buffer(interval(period).on(on).fallible()).concat_map(each);
        AtOnce "zip": |s| from_iter(0..).fallible().zip(s).map(|pair: (u32, _)| pair.1);
        AtOnce "zip of many": |s| zip([s]).concat_map(each);
        AtTheEnd "fork_join": |s| s.fork_join(of([()]).fallible()).map(|pair| pair.0);
        AtOnce "race": |s| s.race(timer(patience).map(|_| Rc::new(0)).fallible());
        AtOnce "exhaust_map": |s| s.exhaust_map(one);
        AtOnce "expand": |s| s.expand(|_| empty());
        Later "slow expand": |s, on| s.map(Err).expand(move |value| match value {
            Err(value) => late(value, time, &on).map(Ok).boxed(),
            Ok(_) => empty().boxed(),
        }).limit(2).filter_map(Result::ok);
        AtOnce "group_by": |s| s.group_by(|value| **value % 2).merge_map(|group| group);
        AtOnce "expiring groups": |s, on| s.group_by(|value| **value % 2).expire_after(time).on(on).merge_map(|group| group);
        AtOnce "switch_map": |s| s.switch_map(one);
        Some "slow switch_map": |s, on| s.switch_map(move |value| late(value, time, &on));
        AtOnce "merge_map": |s| s.merge_map(one);
        Later "slow merge_map": |s, on| s.merge_map(move |value| late(value, time, &on)).limit(2);
        Later "concat_map": |s, on| s.concat_map(move |value| late(value, time, &on));
        AtOnce "backlog": |s| s.backlog(1000).drop_oldest();
        Later "slow backlog": |s, on| s.backlog(1000).map_err(|error| match error {
            BacklogError::Source(error) => error,
            BacklogError::Full => "full",
        }).concat_map(move |value| late(value, time, &on));
        AtOnce "share": |s| s.share();
        AtOnce "share_replay": |s| s.share_replay(1).reset_when_unused();
        AtOnce "share, once": |s| defer(|| s.boxed_once().share());
        AtOnce "share, kept for a replay": |s| defer(|| s.share_replay(1));
        AtOnce "a user's own": |s, on| crate::ergonomics::Lulls(s, period, on).filter_map(|it| it);
        #[cfg(feature = "futures")]
        Later "merge_map_async": |s| s.merge_map_async(|value| async { value }).limit(2);
        #[cfg(feature = "futures")]
        Later "try_concat_map_async": |s| s.try_concat_map_async(|value| async { Ok(value) });
        #[cfg(feature = "futures")]
        Some "try_switch_map_async": |s| s.try_switch_map_async(|value| async { Ok(value) });
        AtOnce "catch_error": |s| s.catch_error(throw);
        AtOnce "retry": |s, on| s.retry(1).after(time).on(on);
        AtOnce "repeat": |s| s.repeat(1);
        AtOnce "finalize": |s| s.finalize(|| {});
        AtOnce "defer": |s| defer(|| s);
    }
}
