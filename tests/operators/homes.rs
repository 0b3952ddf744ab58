//! A stream belongs to the host that it was subscribed on, and ends with it.
//! `faults.rs` tries the same on every operator.

use std::cell::{Cell, RefCell};
use std::panic::{self, Location};
use std::rc::Rc;

use pretty_assertions::assert_eq;
use rx_scheduler::{host, prelude::*};

use crate::support::{Log, ms, on_drop, panic_message};

fn logged<T: ToString>(log: &Log) -> impl FnMut(T) + 'static {
    let log = log.clone();
    move |value| log.push(value)
}

#[test]
fn a_push_from_outside_starts_inner_streams_on_the_loop() {
    let (event_loop, keys, log) = (EventLoop::virtual_time(), Subject::new(), Log::default());
    event_loop.enter(|| {
        keys.clone().debounce_time(ms(5)).subscribe(logged(&log));
        let later = keys.clone().switch_map(|n: u32| of([n + 1]).delay(ms(9)));
        later.subscribe(logged(&log));
    });
    keys.next(1);
    event_loop.run_until_idle();
    assert_eq!(log.take(), "1 2");
}

#[test]
fn every_source_that_can_be_pushed_finds_its_way_home() {
    let (event_loop, log) = (EventLoop::virtual_time(), Log::default());
    let (replay, behavior) = (ReplaySubject::new(), BehaviorSubject::new(0));
    let out = Rc::new(Cell::new(None));
    let slot = out.clone();
    let windowed = event_loop.enter(|| ReplaySubject::new().window(ms(5)));
    event_loop.enter(|| {
        let created = create(move |out: Subscriber<u32>| slot.set(Some(out)));
        let subjects = replay.clone().merge(behavior.clone().skip(1));
        let all = subjects.merge(windowed.clone()).merge(created);
        all.delay(ms(1)).subscribe(logged(&log))
    });
    replay.next(1);
    behavior.next(2);
    windowed.next(3);
    out.take().unwrap().next(4);
    event_loop.run_until_idle();
    assert_eq!(log.take(), "1 2 3 4");
}

#[test]
fn a_paused_loops_streams_do_not_run_on_the_clock_of_whoever_pushes() {
    let (game, ui) = (EventLoop::virtual_time(), EventLoop::virtual_time());
    let (click, log) = (Subject::new(), Log::default());
    game.enter(|| {
        click.clone().delay(ms(1)).subscribe(logged(&log));
        click.clone().debounce_time(ms(1)).subscribe(logged(&log));
        click.clone().observe_on(Async).subscribe(logged(&log));
    });
    ui.run(|| click.next("x"));
    assert_eq!(log.take(), "");
    game.run_until_idle();
    assert_eq!(log.take(), "x x x");
}

#[test]
fn finalize_runs_at_home_whoever_unsubscribes() {
    let (event_loop, log) = (EventLoop::virtual_time(), Log::default());
    let save = log.says("saved");
    let stream = never().finalize(|| drop(Asap.schedule(save)));
    event_loop.enter(|| stream.subscribe(|()| {})).unsubscribe();
    event_loop.run_until_idle();
    assert_eq!(log.take(), "saved");
}

#[test]
fn a_stream_that_was_subscribed_on_no_host_uses_the_pushers() {
    let (keys, log) = (Subject::new(), Log::default());
    let stream = keys.clone().debounce_time(ms(5)).subscribe(logged(&log));
    for key in [1, 2] {
        EventLoop::virtual_time().run(|| keys.next(key));
    }
    assert_eq!((log.take().as_str(), stream.is_closed()), ("1 2", false));
    EventLoop::virtual_time().enter(|| keys.next(3));
    assert!(stream.is_closed(), "its value went with that loop");
}

#[test]
fn a_dropped_loop_ends_every_stream_that_depends_on_it() {
    let quiet = Subject::<u64>::new();
    let kept = Rc::new(RefCell::new(Vec::new()));
    let keep = kept.clone();
    let streams = [
        interval(ms(1000)).boxed(),
        scheduled([0], Asap).boxed(),
        animation_frames().map(|_| 0).boxed(),
        quiet.clone().merge(timer(ms(5))).boxed(),
        quiet.clone().subscribe_on(Async).boxed(),
        // These have nothing pending, and could never send again.
        quiet.clone().delay(ms(1)).boxed(),
        quiet.clone().observe_on(Asap).boxed(),
        quiet.clone().debounce_time(ms(1)).boxed(),
        quiet.clone().timestamp().map(|it| it.value).boxed(),
        // The loop has the only handle to this one's subscriber.
        create(|out| drop(Async.schedule(move || out.next(0)))).boxed(),
        // And not to this one's, but it has its action.
        create(move |out: Subscriber<u64>| {
            out.subscription().add(Async.schedule(|| {}));
            keep.borrow_mut().push(out);
        })
        .boxed(),
    ];
    for (index, stream) in streams.into_iter().enumerate() {
        let (event_loop, log) = (EventLoop::virtual_time(), Log::default());
        let stream = event_loop.enter(|| stream.finalize(log.says("finalized")).subscribe(drop));
        drop(event_loop);
        assert_eq!((index, stream.is_closed()), (index, true));
        assert_eq!(log.take(), "finalized");
    }
}

#[test]
fn a_dropped_loop_leaves_alone_what_does_not_depend_on_it() {
    let (keys, log, collection) = (Subject::new(), Log::default(), Subscription::new());
    EventLoop::virtual_time().enter(|| {
        keys.clone().map(|n| n + 1).subscribe(logged(&log));
        keys.clone().observe_on(Queue).subscribe(logged(&log));
        let log = log.clone();
        keys.clone()
            .subscribe(move |_| drop(Asap.schedule(log.says("asap"))));
        collection.add(Async.schedule(|| {}));
    });
    EventLoop::virtual_time().run(|| keys.next(1));
    assert_eq!(log.take(), "2 1 asap");
    assert!(!collection.is_closed());
}

#[test]
fn a_share_starts_again_after_its_loop_has_gone() {
    let (ticks, log) = (interval(ms(5)).share(), Log::default());
    let other = EventLoop::virtual_time();
    let first = EventLoop::virtual_time().enter(|| {
        let first = ticks.clone().subscribe(drop);
        [first, other.enter(|| ticks.clone().subscribe(drop))]
    });
    assert!(first.iter().all(Subscription::is_closed));
    other.run(|| ticks.take(2).subscribe(logged(&log)));
    assert_eq!(log.take(), "0 1");
}

#[test]
fn a_loop_in_a_thread_local_ends_its_streams_as_the_thread_exits() {
    thread_local!(static LOOP: EventLoop = EventLoop::virtual_time());
    let (report, reports) = std::sync::mpsc::channel();
    let pend = move |event_loop: &EventLoop| {
        let flush = on_drop(|| drop(Asap.schedule(|| {})));
        let finalize = move || drop(Queue.schedule(move || report.send(Async.now()).unwrap()));
        event_loop.enter(|| {
            Async.schedule_after(ms(9), move || drop(flush));
            interval(ms(9)).finalize(finalize).subscribe(drop);
        });
        event_loop.run_for(ms(5));
    };
    std::thread::spawn(|| LOOP.with(pend)).join().unwrap();
    assert_eq!(reports.try_recv(), Ok(ms(5)));
}

#[test]
fn with_no_host_the_panic_names_the_users_line_and_the_fix() {
    thread_local!(static BLAMED: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) });
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        let place = panic.location().unwrap();
        BLAMED.with_borrow_mut(|all| all.push(format!("{}:{}", place.file(), place.line())));
        usual(panic);
    }));
    #[track_caller]
    fn blames_this_line<R>(work: impl FnOnce() -> R) {
        let (message, here) = (panic_message(work), Location::caller());
        assert_eq!(BLAMED.take(), [format!("{}:{}", here.file(), here.line())]);
        for part in [
            "no host",
            "EventLoop::new()",
            "TokioLoop",
            "install_browser",
        ] {
            assert!(message.contains(part), "{message}");
        }
    }
    let keys = Subject::<u32>::new();
    keys.clone().debounce_time(ms(1)).subscribe(drop);
    blames_this_line(|| keys.next(1));
    blames_this_line(|| Async.schedule(|| {}));
    blames_this_line(|| Asap.action(|_, ()| {}));
    blames_this_line(|| Queue.schedule_after(ms(1), || {}));
    blames_this_line(|| AnimationFrame.now());
    blames_this_line(|| host::set_timeout(ms(1), || {}));
    blames_this_line(|| timer(ms(1)).boxed().subscribe(drop));
    blames_this_line(|| of([1]).delay(ms(1)).subscribe(drop));
}

#[test]
fn retry_and_repeat_do_not_keep_a_subject_of_any_kind_alive() {
    let token = Rc::new(());
    let hold = || {
        let token = token.clone();
        move |_: u8| drop(token.clone())
    };
    Subject::new().retry(1).subscribe(hold());
    Subject::new().map(|n| n).repeat(2).subscribe(hold());
    ReplaySubject::new().retry(1).subscribe(hold());
    BehaviorSubject::new(1).repeat(2).subscribe(hold());
    Subject::new().share().retry(1).subscribe(hold());
    assert_eq!(Rc::strong_count(&token), 1);
}

#[test]
fn a_handle_that_a_closure_pushes_through_keeps_the_subscribers() {
    let (seen, log) = (Subject::new(), Log::default());
    seen.clone().retry(1).subscribe(logged(&log));
    of([1])
        .tap(move |n| seen.next(*n))
        .repeat(2)
        .subscribe(drop);
    assert_eq!(log.take(), "1 1");
}

#[test]
fn a_window_that_was_handed_out_fills_and_ends_after_take() {
    let (event_loop, log) = (EventLoop::virtual_time(), Log::default());
    let windows = interval(ms(30)).window_time(ms(100)).take(2);
    let lists = windows.merge_map(|window| window.collect::<Vec<_>>());
    let lists = lists.map(|list| format!("{list:?}"));
    event_loop.run(|| lists.subscribe_all(logged(&log), drop, log.says("|")));
    assert_eq!(log.take(), "[0, 1, 2] [3, 4, 5] |");
    assert_eq!(event_loop.now(), ms(200));
}

#[test]
fn a_window_holds_the_source_only_while_somebody_holds_the_window() {
    let end = |windows: fn(BoxObservable<BoxObservable<u64>>) -> Subscription| {
        let event_loop = EventLoop::virtual_time();
        let source = interval(ms(30)).window_time(ms(100)).every(ms(40));
        event_loop.run(|| windows(source.take(1).boxed()));
        event_loop.now()
    };
    assert_eq!(end(|it| it.subscribe(drop)), ms(0));
    assert_eq!(
        end(|it| it.merge_map(|w| w.take(1)).subscribe(drop)),
        ms(30)
    );
    assert_eq!(
        end(|it| it.delay(ms(50)).merge_map(|w| w).subscribe(drop)),
        ms(100)
    );
}

#[test]
fn a_subject_that_waits_in_a_concat_is_not_kept_alive() {
    let (token, keys) = (Rc::new(()), Subject::<u8>::new());
    let held = token.clone();
    concat([keys.clone(), keys]).subscribe(move |_| drop(held.clone()));
    assert_eq!(Rc::strong_count(&token), 1);
}

#[test]
fn a_dropped_loop_spares_the_streams_that_it_only_fed() {
    let (dropped, other) = (EventLoop::virtual_time(), EventLoop::virtual_time());
    let (setting, online, log) = (BehaviorSubject::new(1), Subject::new(), Log::default());
    let ticks = interval(ms(10)).with_latest_from(setting.clone());
    other.enter(|| ticks.map(|it| it.1).subscribe(logged(&log)));
    let work = |on| if on { of([2]).boxed() } else { never().boxed() };
    online.clone().switch_map(work).subscribe(logged(&log));

    let signal = online.clone();
    let pending = dropped.enter(|| Async.schedule_after(ms(99), move || setting.next(9)));
    pending.add_teardown(move || signal.next(false));
    drop(dropped);
    other.run_for(ms(25));
    online.next(true);
    assert_eq!(log.take(), "1 1 2");
}

#[test]
fn a_stream_ends_when_it_turns_out_to_need_a_loop_that_has_gone() {
    let keys = Subject::<u64>::new();
    let streams = [
        keys.clone().tap(|_| drop(Async.schedule(|| {}))).boxed(),
        keys.clone().switch_map(|_| timer(ms(1))).boxed(),
        keys.clone().delay_when(|_| timer(ms(1))).boxed(),
        keys.clone().map(|n| n).boxed(),
    ];
    let streams = EventLoop::virtual_time().run(|| streams.map(|it| it.subscribe(drop)));
    keys.next(1);
    assert_eq!(streams.map(|it| it.is_closed()), [true, true, true, false]);
}

#[test]
fn a_window_whose_loop_has_gone_closes_a_late_subscriber() {
    let (event_loop, held) = (EventLoop::virtual_time(), Rc::new(RefCell::new(None)));
    let (windows, keep) = (interval(ms(3)).window_time(ms(99)), held.clone());
    event_loop.enter(|| windows.subscribe(move |window| *keep.borrow_mut() = Some(window)));
    drop(event_loop);
    assert!(held.take().unwrap().subscribe(drop).is_closed());
}

#[test]
fn a_replay_window_goes_on_expiring_on_its_next_loop() {
    let (news, log) = (ReplaySubject::<u32>::new().window(ms(10)), Log::default());
    for start in [1000, 0] {
        let event_loop = EventLoop::virtual_time();
        event_loop.run_for(ms(start));
        event_loop.enter(|| news.next(1));
        if start == 0 {
            event_loop.run_for(ms(100));
            event_loop.enter(|| news.next(2));
            event_loop.enter(|| news.clone().subscribe(logged(&log)));
        }
    }
    assert_eq!(log.take(), "2");
}
