//! Which operator a report names, and which line.

use std::collections::BTreeSet;
use std::panic::Location;

use pretty_assertions::assert_eq;
use rx_scheduler::operators::{execute_schedule, execute_schedule_repeat};
use rx_scheduler::{prelude::*, testing::marbles};
use tracing::Level;

use super::{MS, printed};

/// Each operator (`-` for none) in `text`, with the file and line that it is reported at.
fn origins(text: &str) -> BTreeSet<(String, String)> {
    let origin = |report: &str| {
        let field = |name| report.split(' ').find_map(|word| word.strip_prefix(name));
        let operator = field("operator=").unwrap_or("-").replace('"', "");
        let (line, _column) = field("at=").unwrap().rsplit_once(':').unwrap();
        (operator, line.to_owned())
    };
    text.split("action=").skip(1).map(origin).collect()
}

/// Every report of `program` must be at the caller's line, and of one of `operators`.
#[track_caller]
fn check<R>(operators: &[&str], program: impl FnOnce() -> R) {
    let run = || drop(EventLoop::virtual_time().run(program));
    let here = format!("{}:{}", file!(), Location::caller().line());
    let expected = BTreeSet::from_iter(operators.iter().map(|it| (it.to_string(), here.clone())));
    assert_eq!(origins(&printed(Level::DEBUG, run)), expected);
}

/// The same for a stream, whose subscription is made at the caller's line.
#[track_caller]
fn check_stream(operators: &[&str], stream: impl Observable) {
    let subscription = Subscription::new();
    let ignore = rx_scheduler::observable::observer(drop, drop, || {});
    check(operators, || stream.attach(ignore, &subscription));
}

fn ticks() -> impl Observable<Item = u64, Error = std::convert::Infallible> + Clone {
    interval(2 * MS).take(4)
}

#[test]
fn sources_are_named() {
    check_stream(&["timer"], timer(MS).period(MS).take(3));
    check_stream(&["timer_at"], timer_at(MS).on(Asap));
    check_stream(&["interval"], ticks());
    check_stream(&["scheduled"], scheduled([1, 2], Queue));
}

#[test]
fn operators_are_named_apart_from_their_sources() {
    let with_ticks = |operator| [operator, "interval"];
    check_stream(&with_ticks("delay"), ticks().delay(MS));
    check_stream(&with_ticks("timer"), ticks().delay_when(|_| timer(MS)));
    check_stream(&with_ticks("subscribe_on"), ticks().subscribe_on(Queue));
    check_stream(&with_ticks("observe_on"), ticks().observe_on(Asap));
    check_stream(&with_ticks("debounce_time"), ticks().debounce_time(3 * MS));
    check_stream(&with_ticks("throttle_time"), ticks().throttle_time(MS));
    check_stream(&with_ticks("audit_time"), ticks().audit_time(MS));
    check_stream(&with_ticks("sample_time"), ticks().sample_time(MS));
    check_stream(
        &with_ticks("buffer_time"),
        ticks().buffer_time(MS).every(MS),
    );
    check_stream(&with_ticks("window_time"), ticks().window_time(MS));
    check_stream(&with_ticks("timeout"), ticks().timeout(3 * MS));
    check_stream(&with_ticks("repeat"), ticks().repeat(2).after(MS));
    check_stream(&["retry"], throw::<(), _>("down").retry(2).after(MS));
}

#[test]
fn inner_and_shared_streams_are_at_the_line_of_the_subscription() {
    check_stream(&["interval", "timer"], ticks().switch_map(|_| timer(MS)));
    check_stream(&["interval", "delay"], ticks().delay(MS).boxed().share());
}

#[test]
fn work_that_an_operator_runs_is_not_the_operators() {
    let queued = of([1]).map(|_| Asap.schedule(|| {})).subscribe_on(Queue);
    let line = line!() - 1;
    let run = || drop(EventLoop::virtual_time().run(|| queued.subscribe(drop)));
    let origins = origins(&printed(Level::DEBUG, run));
    let at = |operator: &str, line| (operator.to_owned(), format!("{}:{line}", file!()));
    assert_eq!(
        origins,
        [at("-", line), at("subscribe_on", line + 2)].into()
    );
}

#[test]
fn an_operator_of_the_users_is_at_its_own_line() {
    let (parent, stop) = {
        let parent = Subscription::new();
        (parent.clone(), move || parent.unsubscribe())
    };
    check(&["-"], || execute_schedule(&parent, &Async, MS, || {}));
    let (it, mut rounds) = (&parent, 0..2);
    let work = move || rounds.next().map_or_else(&stop, drop);
    check(&["-"], || execute_schedule_repeat(it, &Async, MS, work));
}

#[test]
fn a_marble_test_is_at_the_line_of_its_expectation() {
    let (wait, zero) = (timer(MS), "-(0|)");
    check(&["timer"], || marbles(|m| _ = m.expect(wait).to_be(zero)));
}

#[cfg(feature = "futures")]
#[test]
fn an_awaited_stream_is_at_the_line_that_asked_for_it() {
    check(&["timer"], || timer(MS).first_value());
    check(&["timer"], || timer(MS).last_value());
    check(&["timer"], || timer(MS).into_stream(1));
}

#[cfg(all(feature = "threads", not(target_family = "wasm")))]
#[test]
fn a_stream_that_crosses_threads_is_at_the_users_line() {
    let (sender, _receiver) = rx_scheduler::threads::channel(1);
    check(&["timer"], || timer(MS).send_to(sender));

    // The worker's thread has no subscriber until the pipeline sets one there.
    let log = super::Log::default();
    let theirs = log.clone();
    let source = defer(move || {
        let guard = tracing::subscriber::set_default(theirs.subscriber(Level::DEBUG));
        timer(MS).finalize(move || drop(guard))
    });
    let line = line!() + 1;
    let run = || source.subscribe_on_thread().subscribe(drop);
    printed(Level::DEBUG, || drop(EventLoop::new().run(run)));
    let at = format!("{}:{line}", file!());
    assert_eq!(origins(&log.text()), [("timer".to_owned(), at)].into());
}
