//! Our reports beside the user's own, under layers with different filters.

use pretty_assertions::assert_eq;
use rx_scheduler::prelude::*;
use tracing::{Level, Metadata, Subscriber, info, info_span};
use tracing_subscriber::filter::{LevelFilter, Targets, dynamic_filter_fn, filter_fn};
use tracing_subscriber::layer::Filter;
use tracing_subscriber::{Registry, prelude::*, registry, reload};

use super::{Log, MS, with_subscriber};

/// Logs a line, or opens a span, straight after each kind of report.
fn program() {
    let _outer = info_span!("outer").entered();
    EventLoop::virtual_time().run(|| {
        let cancelled = Asap.schedule(|| {});
        info!("scheduled");
        cancelled.unsubscribe();
        info!("cancelled");
        Async.schedule_with(MS, true, |action, again| {
            info!("running");
            if again {
                action.schedule_after(2 * MS, false);
            }
            info_span!("inner").in_scope(|| info!("nested"));
        });
        let _span = info_span!("sending").entered();
        of([1])
            .observe_on(AnimationFrame)
            .subscribe(|_| info!("delivered"));
        info!("sent");
    });
    info!("done");
}

const PROGRAM_LOGS: &str = "outer: scheduled\nouter: cancelled\nouter:sending: sent\n\
    outer: running\nouter:inner: nested\nouter: running\nouter:inner: nested\n\
    outer: delivered\nouter: done\n";

/// What a layer with `filter` prints of the program. An `INFO` layer beside it must be unaffected.
#[track_caller]
fn beside_a_quiet_layer(filter: impl Filter<Registry> + Send + Sync + 'static) -> String {
    let (loud, quiet) = (Log::default(), Log::default());
    let layers = registry()
        .with(loud.layer().with_filter(filter))
        .with(quiet.layer().with_filter(LevelFilter::INFO));
    with_subscriber(layers, program);
    assert_eq!(quiet.text(), PROGRAM_LOGS);
    loud.text()
}

#[test]
fn a_louder_layer_takes_nothing_from_a_quiet_one() {
    for level in [LevelFilter::DEBUG, LevelFilter::TRACE] {
        assert!(beside_a_quiet_layer(level).contains("rescheduled action="));
    }
}

#[test]
fn a_filter_can_want_either_target_alone() {
    let only = |target| beside_a_quiet_layer(Targets::new().with_target(target, Level::TRACE));
    let (actions, host) = (only("rx_scheduler::action"), only("rx_scheduler::host"));
    assert!(actions.contains("cancelled action=") && !actions.contains("request="));
    assert!(host.contains("kind=\"microtask\" scheduler=\"Asap\"") && !host.contains("action="));
}

#[test]
fn a_filter_that_leaves_us_out_sees_only_the_users_lines() {
    let is_users = |metadata: &Metadata<'_>| !metadata.target().starts_with("rx_scheduler");
    assert_eq!(beside_a_quiet_layer(filter_fn(is_users)), PROGRAM_LOGS);
    let asked_each_time = dynamic_filter_fn(move |metadata, _| is_users(metadata));
    assert_eq!(beside_a_quiet_layer(asked_each_time), PROGRAM_LOGS);
}

#[test]
fn a_filter_can_leave_out_our_spans() {
    let text = beside_a_quiet_layer(filter_fn(|metadata| metadata.is_event()));
    assert!(text.contains("rescheduled action=") && !text.contains("run{"));
}

/// A subscriber that prints to `log`, and a way to change its level from `INFO`.
fn reloadable(log: &Log) -> (impl Subscriber + Send + Sync, impl Fn(LevelFilter)) {
    let (filter, handle) = reload::Layer::new(LevelFilter::INFO);
    let subscriber = registry().with(log.layer().with_filter(filter));
    (subscriber, move |level| handle.reload(level).unwrap())
}

#[test]
fn an_operator_that_began_before_the_level_was_raised_is_still_named() {
    let log = Log::default();
    let (subscriber, set_level) = reloadable(&log);
    let line = line!() + 3;
    with_subscriber(subscriber, || {
        let event_loop = EventLoop::virtual_time();
        event_loop.enter(|| interval(MS).take(2).subscribe(|n| info!("tick {n}")));
        set_level(LevelFilter::DEBUG);
        event_loop.run(|| {});
    });
    let text = log.text();
    let origin = format!("operator=\"interval\" at={}:{line}:", file!());
    assert!(text.starts_with("tick 0\nscheduled "), "{text}");
    assert_eq!(text.matches(&origin).count(), 2, "{text}");
}

#[test]
fn notifications_keep_their_own_tags_as_the_level_changes() {
    let log = Log::default();
    let (subscriber, set_level) = reloadable(&log);
    with_subscriber(subscriber, || {
        EventLoop::virtual_time().run(|| {
            let values = Subject::<&str>::new();
            values
                .clone()
                .observe_on(Asap)
                .subscribe(|text| info!("{text}"));
            for text in ["unheard", "heard", "unheard", "heard"] {
                set_level(match text {
                    "heard" => LevelFilter::DEBUG,
                    _ => LevelFilter::INFO,
                });
                values.next(text);
            }
        });
    });
    let text = log.text();
    let in_run = text.lines().skip(2).map(|line| line.starts_with("run{"));
    assert_eq!(Vec::from_iter(in_run), [false, true, false, true], "{text}");
}

#[cfg(not(target_family = "wasm"))]
#[test]
fn an_action_has_no_tag_if_only_other_targets_are_wanted() {
    let filter = Targets::new().with_target("elsewhere", Level::TRACE);
    let subscriber = registry().with(Log::default().layer().with_filter(filter));
    with_subscriber(subscriber, || {
        EventLoop::virtual_time().run(|| {
            let schedule = || (0..1000).for_each(|_| drop(Asap.schedule(|| {})));
            assert!(allocation_counter::measure(schedule).count_total < 1100);
        });
    });
}
