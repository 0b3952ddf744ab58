//! Every operator, on a source that completes, one that fails, and one that is cancelled.

use rx_scheduler::prelude::*;
use rx_scheduler::testing::{Source, marbles};

use crate::support::ms;

type Error = &'static str;

const COMPLETES: &str = "-a-b-----c---|";
const FAILS: &str = "    -a-b-----c-#";
const CANCELLED: &str = "^---------!";

#[track_caller]
fn check<S>(operator: impl Fn(Source) -> S, expected: [&str; 3])
where
    S: Observable<Item = char, Error = Error>,
{
    let paths = [
        (COMPLETES, "^", "^------------!"),
        (FAILS, "^", "^----------!"),
        (COMPLETES, CANCELLED, CANCELLED),
    ];
    for ((input, during, subscription), expected) in paths.into_iter().zip(expected) {
        marbles(|m| {
            let source = m.cold(input);
            m.expect_during(operator(source.clone()), during)
                .to_be(expected);
            m.expect_subscriptions(&source, [subscription]);
        });
    }
}

fn digit(number: impl TryInto<u32>) -> char {
    char::from_digit(number.try_into().ok().unwrap(), 10).unwrap()
}

fn after(delay: u64, value: char) -> impl Observable<Item = char, Error = Error> {
    timer(ms(delay)).map(move |_| value).fallible()
}

const UNCHANGED: [&str; 3] = [COMPLETES, FAILS, "-a-b-----c"];
const DELAYED: [&str; 3] = ["----a-b-----c|", "----a-b----#", "----a-b"];
const LAST_OF_BURST: [&str; 3] = ["------b-----c|", "------b----#", "------b"];
const SAMPLED: [&str; 3] = ["----b-------c|", "----b------#", "----b"];
const WITHOUT_B: [&str; 3] = ["-a-------c---|", "-a-------c-#", "-a-------c"];
const COUNTED: [&str; 3] = ["----2---0---1(0|)", "----2---0--#", "----2---0"];

macro_rules! paths {
    ($($name:ident: $operator:expr => $expected:expr;)*) => {$(
        #[test]
        fn $name() {
            check($operator, $expected);
        }
    )*};
}

paths! {
    map: |s| s.map(|c| c.to_ascii_uppercase()) => ["-A-B-----C---|", "-A-B-----C-#", "-A-B-----C"];
    backlog: |s| s.backlog(0).drop_newest() => UNCHANGED;
    filter: |s| s.filter(|c| *c != 'b') => WITHOUT_B;
    tap: |s| s.tap(|c| assert!(c.is_lowercase())) => UNCHANGED;
    tap_all: |s| s.tap_all(|_| {}, |_| {}, || {}) => UNCHANGED;
    filter_map: |s| s.filter_map(|c| (c != 'b').then_some(c)) => WITHOUT_B;
    pairwise: |s| s.pairwise().map(|pair| pair.0) => ["---a-----b---|", "---a-----b-#", "---a-----b"];
    buffer_count: |s| s.buffer_count(2).map(|all| digit(all.len()))
        => ["---2---------(1|)", "---2-------#", "---2"];
    reduce: |s| s.reduce(0, |count, _| count + 1).map(digit) => ["-------------(3|)", "-----------#", "-"];
    take: |s| s.take(4) => UNCHANGED;
    take_while: |s| s.take_while(|c| *c != 'd') => UNCHANGED;
    skip: |s| s.skip(1) => ["---b-----c---|", "---b-----c-#", "---b-----c"];
    distinct_until_changed: |s| s.map(|c| if c == 'b' { 'a' } else { c }).distinct_until_changed()
        => WITHOUT_B;
    start_with: |s| s.start_with('s') => ["sa-b-----c---|", "sa-b-----c-#", "sa-b-----c"];
    scan: |s| s.scan(0, |count, _| count + 1).map(digit)
        => ["-1-2-----3---|", "-1-2-----3-#", "-1-2-----3"];
    collect: |s| s.collect::<String>().map(|all| digit(all.len()))
        => ["-------------(3|)", "-----------#", "-"];
    map_err: |s| s.map_err(str::len).map_err(|length| &"errors"[..length]) => UNCHANGED;

    delay: |s| s.delay(ms(3)) => DELAYED;
    delay_when: |s| s.delay_when(|_| after(3, 'x')) => DELAYED;
    observe_on: |s| s.observe_on(Async).after(ms(3))
        => ["----a-b-----c---|", "----a-b-----c-#", "----a-b"];
    subscribe_on: |s| s.subscribe_on(Asap) => UNCHANGED;

    debounce_time: |s| s.debounce_time(ms(3)) => LAST_OF_BURST;
    throttle_time: |s| s.throttle_time(ms(3)) => WITHOUT_B;
    throttle_time_trailing: |s| s.throttle_time(ms(3)).trailing(true)
        => ["-a--b----c---|", "-a--b----c-#", "-a--b----c"];
    audit_time: |s| s.audit_time(ms(3)) => SAMPLED;
    sample_time: |s| s.sample_time(ms(4)) => SAMPLED;
    buffer_time: |s| s.buffer_time(ms(4)).map(|all| digit(all.len())) => COUNTED;
    window_time: |s| s.window_time(ms(4)).merge_map(|w| w.collect::<String>()).map(|w| digit(w.len()))
        => COUNTED;
    timeout: |s| s.timeout(ms(7)).fall_back(throw("late")) => UNCHANGED;
    timestamp: |s| s.timestamp().map(|it| digit(it.timestamp.as_millis()))
        => ["-1-3-----9---|", "-1-3-----9-#", "-1-3-----9"];
    time_interval: |s| s.time_interval().map(|it| digit(it.interval.as_millis()))
        => ["-1-2-----6---|", "-1-2-----6-#", "-1-2-----6"];

    merge_two: |s| s.merge(after(5, 'x')) => ["-a-b-x---c---|", "-a-b-x---c-#", "-a-b-x---c"];
    merge_many: |s| merge([s]) => UNCHANGED;
    concat_two: |s| s.concat(after(1, 'x')) => ["-a-b-----c----(x|)", FAILS, "-a-b-----c"];
    concat_many: |s| concat([s]) => UNCHANGED;
    combine_latest_two: |s| s.combine_latest(after(5, 'x')).map(|pair| pair.0)
        => ["-----b---c---|", "-----b---c-#", "-----b---c"];
    combine_latest_many: |s| combine_latest([s]).map(|all| all[0]) => UNCHANGED;
    with_latest_from: |s| s.with_latest_from(after(2, 'x')).map(|pair| pair.1)
        => ["---x-----x---|", "---x-----x-#", "---x-----x"];
    take_until: |s| s.take_until(after(20, 'x')) => UNCHANGED;
    skip_until: |s| s.skip_until(after(2, 'x')) => ["---b-----c---|", "---b-----c-#", "---b-----c"];
    buffer: |s| s.buffer(interval(ms(4)).fallible()).map(|all| digit(all.len())) => COUNTED;
    zip_two: |s| s.zip(from_iter(1..).fallible()).map(|pair: (_, u8)| digit(pair.1))
        => ["-1-2-----3---|", "-1-2-----3-#", "-1-2-----3"];
    zip_many: |s| zip([s]).map(|row| row[0]) => UNCHANGED;
    fork_join_two: |s| s.fork_join(after(1, 'x')).map(|pair| pair.0)
        => ["-------------(c|)", "-----------#", "-"];
    race_two: |s| s.race(after(2, 'x')) => UNCHANGED;
    exhaust_map: |s| s.exhaust_map(|c| after(3, c)) => ["----a-------c|", "----a------#", "----a"];
    expand: |s| s.expand(|c| after(1, 'x').filter(move |_| c == 'b'))
        => ["-a-bx----c---|", "-a-bx----c-#", "-a-bx----c"];
    group_by: |s| s.group_by(|c| *c == 'b').merge_map(|group| group.filter(|c| *c != 'b')) => WITHOUT_B;
    share_replay: |s| s.share_replay(1) => UNCHANGED;
    switch_map: |s| s.switch_map(|c| after(3, c)) => LAST_OF_BURST;
    merge_map: |s| s.merge_map(|c| after(3, c)) => DELAYED;
    concat_map: |s| s.concat_map(|c| after(3, c)) => ["----a--b----c|", "----a--b---#", "----a--b"];
    share: |s| s.share() => UNCHANGED;

    catch_error: |s| s.catch_error(|_| after(1, 'x')) => [COMPLETES, "-a-b-----c--(x|)", "-a-b-----c"];
    retry: |s| s.retry(0) => UNCHANGED;
    repeat: |s| s.repeat(1) => UNCHANGED;
    finalize: |s| s.finalize(|| {}) => UNCHANGED;
    deferred: |s| defer(|| s) => UNCHANGED;
}
