use std::time::Duration;

use pretty_assertions::assert_eq;
use rx_scheduler::prelude::*;

use crate::support::*;

/// Each scheduler, with and without a delay, inside a queue action so that queue work waits too.
fn everywhere(test: fn(&rx_scheduler::scheduler::AnyScheduler, Duration, &Log), expected: &str) {
    for (index, scheduler) in all_schedulers().into_iter().enumerate() {
        for delay in [ms(0), ms(5)] {
            let (log, scheduler, event_loop) =
                (Log::default(), scheduler.clone(), EventLoop::virtual_time());
            let inner = log.clone();
            event_loop.run(|| Queue.schedule(move || test(&scheduler, delay, &inner)));
            assert_eq!(log.take(), expected, "scheduler {index}, delay {delay:?}");
        }
    }
}

#[test]
fn cancelling_drops_the_work_and_the_state_at_once() {
    everywhere(
        |scheduler, delay, log| {
            let captured = on_drop(log.says("work"));
            let action = scheduler.schedule_with(delay, on_drop(log.says("state")), move |_, _| {
                let _ = &captured;
                unreachable!();
            });
            action.unsubscribe();
            log.push("cancelled");
            action.schedule(on_drop(log.says("ignored")));
        },
        "work state cancelled ignored",
    );
}

#[test]
fn cancelling_from_inside_drops_the_work_after_the_run() {
    everywhere(
        |scheduler, delay, log| {
            let (captured, log) = (on_drop(log.says("dropped")), log.clone());
            let action = scheduler.schedule_with(delay, (), move |action, ()| {
                let _ = &captured;
                action.schedule_after(delay, ());
                action.unsubscribe();
                log.push("returns");
            });
            Async.schedule_after(ms(100), move || assert!(action.is_closed()));
        },
        "returns dropped",
    );
}

#[test]
fn a_finished_action_that_nobody_holds_is_freed() {
    everywhere(
        |scheduler, delay, log| {
            let captured = on_drop(log.says("freed"));
            scheduler.schedule_with(delay, (), move |_, ()| {
                let _ = &captured;
            });
            Async.schedule_after(ms(100), log.says("later"));
        },
        "freed later",
    );
}

#[test]
fn rescheduling_replaces_the_pending_state() {
    everywhere(
        |scheduler, delay, log| {
            let log = log.clone();
            let action = scheduler.schedule_with(delay, 1, move |action, n| {
                log.push(n);
                if n == 2 {
                    action.schedule_after(delay, 3);
                    action.schedule_after(delay, 4);
                }
            });
            action.schedule_after(delay, 2);
            Async.schedule_after(ms(100), move || action.schedule(5));
        },
        "2 4 5",
    );
}

#[test]
fn the_destructor_of_a_replaced_state_may_cancel_the_action() {
    everywhere(
        |scheduler, delay, log| {
            let action = scheduler.action(|_, _: OnDrop| unreachable!());
            let same = action.clone();
            action.schedule_after(delay, on_drop(move || same.unsubscribe()));
            action.schedule_after(delay, on_drop(log.says("dropped")));
        },
        "dropped",
    );
}

#[test]
fn a_one_shot_closes_when_it_has_run_and_runs_its_teardowns() {
    everywhere(
        |scheduler, delay, log| {
            scheduler
                .schedule_after(delay, log.says("ran"))
                .add_teardown(log.says("closed"))
        },
        "ran closed",
    );
}

#[test]
fn a_parent_cancels_its_actions() {
    everywhere(
        |scheduler, delay, log| {
            let parent = Subscription::new();
            parent.add(scheduler.schedule_after(delay, log.says("cancelled")));
            scheduler.schedule_after(delay, log.says("spared"));
            parent.unsubscribe();
        },
        "spared",
    );
}

#[test]
fn only_undelayed_queue_work_needs_no_host() {
    let log = Log::default();
    Queue.schedule(log.says("ran"));
    assert_eq!(log.take(), "ran");
    for scheduler in &all_schedulers()[..3] {
        assert!(panic_message(|| scheduler.schedule(|| {})).contains("EventLoop::new().run"));
    }
    assert!(panic_message(|| Queue.schedule_after(ms(1), || {})).contains("EventLoop::new().run"));
    assert!(panic_message(|| Queue.now()).contains("no host is running"));
}

#[test]
fn an_action_keeps_the_host_that_it_began_on() {
    for scheduler in &all_schedulers()[..3] {
        let (log, first, second) = (
            Log::default(),
            EventLoop::virtual_time(),
            EventLoop::virtual_time(),
        );
        let ran = log.says("ran");
        let action = first.enter(|| scheduler.action(move |_, ()| ran()));
        second.run(|| action.schedule(()));
        assert_eq!(log.take(), "");
        first.run_until_idle();
        assert_eq!(log.take(), "ran");
    }
}

#[test]
fn an_action_whose_loop_has_gone_is_cancelled() {
    for scheduler in all_schedulers() {
        let action = EventLoop::virtual_time().run(|| scheduler.action(|_, ()| unreachable!()));
        action.schedule_after(ms(1), ());
        assert!(action.is_closed());
    }
    for scheduler in &all_schedulers()[..3] {
        let action = EventLoop::virtual_time().run(|| scheduler.action(|_, ()| unreachable!()));
        action.schedule(());
        assert!(action.is_closed());
    }
}

#[test]
fn a_nested_loop_has_its_own_line_and_batches() {
    let log = Log::default();
    let inner = log.clone();
    EventLoop::virtual_time().run(|| {
        Asap.schedule(log.says("outer-asap"));
        Queue.schedule(move || {
            Queue.schedule(inner.says("outer-queue"));
            EventLoop::virtual_time().run(|| {
                Asap.schedule(inner.says("inner-asap"));
                Queue.schedule(inner.says("inner-queue"));
            });
            Asap.schedule(inner.says("outer-again"));
        });
    });
    assert_eq!(
        log.take(),
        "inner-queue inner-asap outer-queue outer-asap outer-again"
    );
}

#[test]
fn any_scheduler_tells_the_time() {
    let event_loop = EventLoop::virtual_time();
    event_loop.run_for(ms(7));
    event_loop.run(|| {
        assert_eq!(
            all_schedulers().map(|scheduler| scheduler.now()),
            [ms(7); 4]
        )
    });
}
