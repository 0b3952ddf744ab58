use std::rc::Rc;

use pretty_assertions::assert_eq;
use rx_scheduler::prelude::*;

use crate::support::*;

fn logging(log: &Log, text: &'static str) -> Subscription {
    let subscription = Subscription::new();
    subscription.add_teardown(log.says(text));
    subscription
}

#[test]
fn members_end_once_depth_first_in_the_order_added() {
    let log = Log::default();
    let (parent, child) = (logging(&log, "a"), logging(&log, "b"));
    parent.add(child.clone());
    parent.add_teardown(log.says("d"));
    child.add(logging(&log, "c"));
    assert_eq!(log.take(), "");
    parent.unsubscribe();
    parent.unsubscribe();
    assert_eq!(log.take(), "a b c d");
    assert!(parent.is_closed() && child.is_closed());
}

#[test]
fn what_is_added_after_the_end_ends_at_once() {
    let (log, closed) = (Log::default(), Subscription::default());
    closed.unsubscribe();
    closed.add_teardown(log.says("teardown"));
    closed.add(logging(&log, "child"));
    assert_eq!(log.take(), "teardown child");
    assert!(closed.child().is_closed());
}

#[test]
fn a_child_ends_without_its_parents_and_only_once_with_them() {
    let log = Log::default();
    let parents = [(); 5].map(|()| Subscription::new());
    let child = logging(&log, "child");
    parents.iter().for_each(|parent| parent.add(child.clone()));
    parents[3].unsubscribe();
    assert_eq!(
        parents.each_ref().map(Subscription::is_closed),
        [false, false, false, true, false]
    );
    parents.iter().for_each(Subscription::unsubscribe);
    assert_eq!(log.take(), "child");
}

#[test]
fn remove_unties_one_parent_however_often_it_was_added() {
    let (first, second, child) = (
        Subscription::new(),
        Subscription::new(),
        Subscription::new(),
    );
    for parent in [&first, &first, &second, &first] {
        parent.add(child.clone());
    }
    first.remove(&child);
    first.unsubscribe();
    assert!(!child.is_closed());
    second.unsubscribe();
    assert!(child.is_closed());
}

#[test]
fn cycles_end() {
    let log = Log::default();
    let (a, b) = (logging(&log, "a"), logging(&log, "b"));
    a.add(a.clone());
    a.add(b.clone());
    b.add(a.clone());
    b.unsubscribe();
    assert_eq!(log.take(), "b a");
}

#[test]
fn dropping_frees_without_cancelling() {
    let (log, held) = (Log::default(), Rc::new(()));
    let (parent, kept, copy) = (logging(&log, "parent"), logging(&log, "kept"), held.clone());
    parent.add(parent.clone());
    parent.child().add_teardown(move || drop(copy));
    parent.add(kept.clone());
    drop(parent);
    assert_eq!((log.take().as_str(), Rc::strong_count(&held)), ("", 1));
    kept.unsubscribe();
    assert_eq!(log.take(), "kept");
}

#[test]
fn a_panicking_teardown_spares_the_rest_and_the_first_goes_on() {
    let (log, parent) = (Log::default(), Subscription::new());
    parent.child().add_teardown(|| fail("first"));
    parent.add_teardown(|| fail("second"));
    parent.add_teardown(log.says("ran"));
    assert_eq!(panic_message(|| parent.unsubscribe()), "first");
    assert_eq!(log.take(), "ran");
}

#[test]
fn a_teardown_may_use_its_own_family() {
    let (log, parent) = (Log::default(), Subscription::new());
    let (this, later, inner) = (parent.clone(), logging(&log, "later"), log.clone());
    let sibling = later.clone();
    parent.add_teardown(move || {
        this.unsubscribe();
        this.add_teardown(inner.says("added"));
        sibling.unsubscribe();
    });
    parent.add(later);
    parent.unsubscribe();
    assert_eq!(log.take(), "added later");
}

#[test]
fn a_guard_unsubscribes_and_never_panics_twice() {
    let failing = || {
        let subscription = Subscription::new();
        subscription.add_teardown(|| fail("teardown"));
        subscription.guard()
    };
    assert_eq!(panic_message(|| drop(failing())), "teardown");
    let unwinding = || {
        let _guard = failing();
        fail("body");
    };
    assert_eq!(panic_message(unwinding), "body");
}

#[test]
fn a_panic_in_one_part_ends_the_whole_stream_and_nothing_above_it() {
    let (bag, subject) = (Subscription::new(), Subject::new());
    let stream = subject
        .clone()
        .tap(|()| fail("boom"))
        .observe_on(Queue)
        .observe_on(Queue)
        .subscribe(|()| {});
    bag.add(stream.clone());
    assert_eq!(panic_message(|| subject.next(())), "boom");
    assert!(stream.is_closed() && !bag.is_closed());
}

#[test]
fn a_stream_can_be_attached_to_an_action() {
    let (log, subject) = (Log::default(), Subject::<u8>::new());
    let action = Queue.action(|_, ()| {});
    let seen = log.clone();
    let observer = rx_scheduler::observable::observer(move |n| seen.push(n), |_| {}, || {});
    subject.clone().attach(observer, &action.subscription());
    subject.next(1);
    subject.complete();
    assert_eq!(log.take(), "1");
    assert!(action.is_closed());
}

#[test]
fn debug_shows_the_state() {
    assert_eq!(
        format!("{:?}", Subscription::new()),
        "Subscription { closed: false }"
    );
    assert_eq!(
        format!("{:?}", Queue.action(|_, ()| {})),
        "Action { closed: false }"
    );
    let event_loop = EventLoop::virtual_time();
    assert_eq!(
        format!("{event_loop:?}"),
        "EventLoop { now: 0ns, virtual: true, .. }"
    );
    event_loop.run(|| {
        Asap.schedule(|| {});
        let context = rx_scheduler::host::HostContext::new(rx_scheduler::host::current());
        let all = format!("{:?}", (Asap.policy(), Queue.policy(), Async.policy(), &all_schedulers()[0], context));
        let expected = "(Batch { waiting: 1, .. }, Trampoline { waiting: 0, .. }, Intervals { .. }, AnyScheduler { .. }, HostContext { .. })";
        assert_eq!(all, expected);
    });
}

#[test]
fn a_part_that_panics_while_its_stream_is_ending_gets_nothing_more() {
    let (log, subject, stream) = (Log::default(), Subject::<u8>::new(), Subscription::new());
    let (input, seen) = (subject.clone(), log.clone());
    stream.add_teardown(move || {
        assert_eq!(panic_message(|| input.next(1)), "boom");
        input.next(2);
    });
    let next = move |n| {
        seen.push(n);
        fail("boom");
    };
    subject.attach(
        rx_scheduler::observable::observer(next, |_| {}, || {}),
        &stream.child(),
    );
    stream.unsubscribe();
    assert_eq!(log.take(), "1");
}

#[test]
fn a_part_that_somebody_holds_stays_closed_when_the_next_is_made() {
    let parent = Subscription::new();
    let first = parent.child();
    first.unsubscribe();
    let second = parent.child();
    assert_eq!([first.is_closed(), second.is_closed()], [true, false]);

    second.unsubscribe();
    drop(second);
    let third = parent.child();
    assert!(!third.is_closed());
    parent.unsubscribe();
    assert!(third.is_closed() && parent.child().is_closed());
}

#[test]
fn parts_children_and_teardowns_end_in_the_order_of_adding_whichever_have_left() {
    for seed in 0..2000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let ended = std::rc::Rc::new(std::cell::RefCell::new(Vec::new()));
        let (parent, mut members) = (Subscription::new(), Vec::new());
        for name in 0..random.usize(1..12) {
            let member = [Subscription::child, |_: &_| Subscription::new()][random.usize(0..2)];
            let (member, ended) = (member(&parent), ended.clone());
            member.add_teardown(move || ended.borrow_mut().push(name));
            match random.u8(0..3) {
                0 => parent.add(member.clone()),
                1 if members.is_empty() => {
                    let member = member.clone();
                    parent.add_teardown(move || member.unsubscribe());
                }
                _ => {
                    parent.remove(&member);
                    parent.add(member.clone());
                }
            }
            members.push((name, member));
            if random.u8(0..3) == 0 {
                let (_, leaver) = members.remove(random.usize(0..members.len()));
                leaver.unsubscribe();
            }
        }
        ended.take();
        parent.unsubscribe();
        assert_eq!(ended.take(), Vec::from_iter(members.iter().map(|it| it.0)));
    }
}
