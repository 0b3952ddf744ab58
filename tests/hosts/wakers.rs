//! How wakers keep our own loop alive.

use std::future::{pending, poll_fn};
use std::rc::Rc;
use std::sync::mpsc;
use std::task::Poll;
use std::thread;

use rx_scheduler::futures::from_future;
use rx_scheduler::{host, prelude::*};

use crate::harness::*;

#[test]
fn a_future_that_nothing_can_wake_keeps_no_loop_alive() {
    for event_loop in [EventLoop::virtual_time(), EventLoop::new()] {
        let subscription = event_loop.run(|| from_future(pending::<()>()).subscribe(drop));
        assert!(event_loop.is_idle() && !subscription.is_closed());
        drop(event_loop);
        assert!(subscription.is_closed());
    }
}

#[test]
fn a_waiting_loop_returns_when_the_last_waker_is_dropped() {
    let event_loop = EventLoop::virtual_time();
    let never_woken = Rc::new(|| unreachable!());
    let waker = event_loop.enter(|| host::current().waker(never_woken, &Subscription::new()));
    assert!(!event_loop.is_idle());
    thread::spawn(move || {
        thread::sleep(ms(10));
        drop(waker);
    });
    event_loop.run_until_idle();
    assert!(event_loop.is_idle());
}

#[test]
fn the_waker_from_an_earlier_poll_still_works() {
    let (wakers, handed_out) = mpsc::channel();
    let mut polls = 0;
    let future = poll_fn(move |cx| {
        polls += 1;
        match polls {
            1 => wakers.send(cx.waker().clone()).unwrap(),
            3 => return Poll::Ready(()),
            _ => {}
        }
        Poll::Pending
    });
    let event_loop = EventLoop::virtual_time();
    let subscription = event_loop.enter(|| from_future(future).subscribe(drop));
    event_loop.step();
    let waker = handed_out.recv().unwrap();
    for _ in 0..2 {
        waker.wake_by_ref();
        event_loop.step();
    }
    assert!(subscription.is_closed());
}

#[test]
fn waking_a_loop_that_has_gone_is_harmless() {
    let (work, is_held) = probe();
    let until = Subscription::new();
    let waker = EventLoop::new().enter(|| host::current().waker(Rc::new(work), &until));
    waker.wake();
    assert!(!is_held());
}
