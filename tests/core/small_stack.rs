//! Chains a million deep, on a stack of 256 KiB.

use std::cell::Cell;
use std::rc::Rc;

use rx_scheduler::prelude::*;

use crate::support::*;

const DEEP: u32 = 1_000_000;

fn on_a_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new()
        .stack_size(256 << 10)
        .spawn(test)
        .unwrap()
        .join()
        .unwrap();
}

/// The first and last of a chain in which each is the parent of the next.
fn chain(link: impl Fn() -> Subscription) -> (Subscription, Subscription) {
    let first = link();
    let last = (0..DEEP).fold(first.clone(), |parent, _| {
        let child = link();
        parent.add(child.clone());
        child
    });
    (first, last)
}

#[test]
fn subscriptions_are_cancelled() {
    on_a_small_stack(|| {
        let (first, last) = chain(Subscription::new);
        first.unsubscribe();
        assert!(last.is_closed());
    });
}

#[test]
fn subscriptions_and_actions_are_dropped() {
    on_a_small_stack(|| {
        for link in [Subscription::new, || Queue.action(|_, ()| {}).into()] {
            let ((first, last), held) = (chain(link), Rc::new(()));
            let copy = held.clone();
            last.add_teardown(move || drop(copy));
            drop((last, first));
            assert_eq!(Rc::strong_count(&held), 1);
        }
    });
}

#[test]
fn actions_that_each_schedule_the_next_are_run() {
    fn link(scheduler: impl Scheduler, count: Rc<Cell<u32>>) {
        scheduler.clone().schedule(move || {
            count.set(count.get() + 1);
            if count.get() < DEEP {
                link(scheduler, count);
            }
        });
    }
    on_a_small_stack(|| {
        for scheduler in all_schedulers() {
            let count = Rc::default();
            EventLoop::virtual_time().run(|| link(scheduler, Rc::clone(&count)));
            assert_eq!(count.get(), DEEP);
        }
    });
}

#[test]
fn pending_actions_are_dropped_with_their_loop() {
    on_a_small_stack(|| {
        let event_loop = EventLoop::virtual_time();
        let (_first, last) = event_loop.enter(|| chain(|| Asap.schedule(|| unreachable!())));
        drop(event_loop);
        assert!(last.is_closed());
    });
}
