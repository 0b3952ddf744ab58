//! What each chapter adds to the reader's crate. This is compiled, and never run.
//!
//! The grader explains an error here by the `Needs` and `Chapter` comments above its line.

#![allow(dead_code, unused_imports, unused_must_use)]

use std::rc::Rc;
use std::time::Duration;

const DELAY: Duration = Duration::ZERO;

fn is_clone<T: Clone>() {}

// Chapter event-loop
mod event_loop {
    use super::*;

    // Needs `EventLoop` at its root
    use reader::EventLoop;
    // Needs public module `host`
    use reader::host;

    fn event_loop() {
        // Needs `EventLoop::virtual_time`
        let event_loop = EventLoop::virtual_time();
        // Needs `EventLoop::run`
        let _: u8 = EventLoop::run(&event_loop, || 0);
        // Needs `EventLoop::enter`
        let _: u8 = EventLoop::enter(&event_loop, || 0);
    }

    fn host(once: impl FnOnce() + Clone + 'static) {
        // Needs `host::current`
        let host = host::current();
        // Needs `now` on its host
        let _: Duration = host.now();
        // Needs `set_interval` on its host, for any `Fn()` closure
        let id = host.set_interval(DELAY, Rc::new(|| {}));
        // Needs `clear_interval` on its host
        host.clear_interval(id);
        // Needs `host::queue_microtask`
        host::queue_microtask(once.clone());
        // Needs `host::set_timeout`
        host::set_timeout(DELAY, once);
    }
}

// Chapter scheduler-and-action
#[cfg(feature = "scheduler-and-action")]
mod scheduler_and_action {
    use super::*;

    // Needs public module `prelude`
    use reader::prelude::*;
    // Needs `EventLoop` in its prelude
    use reader::prelude::EventLoop;
    // Needs `Subscription` in its prelude
    use reader::prelude::Subscription;
    // Needs `Scheduler` in its prelude
    use reader::prelude::Scheduler;
    // Needs `Action` in its prelude
    use reader::prelude::Action;
    // Needs `Async` in its prelude
    use reader::prelude::Async;

    fn subscription() {
        // Needs `Subscription::new`
        let subscription = Subscription::new();
        // Needs `Subscription::is_closed`
        let _: bool = subscription.is_closed();
        // Needs `Subscription::unsubscribe`
        subscription.unsubscribe();
        // Needs `Subscription::add`
        subscription.add(Subscription::new());
        // Needs `Subscription::add_teardown`
        subscription.add_teardown(|| {});
        // Needs `impl Clone for Subscription`
        is_clone::<Subscription>();
        // Needs `host::set_timeout` that returns a `Subscription`
        let _: Subscription = reader::host::set_timeout(DELAY, || {});
    }

    fn scheduler(scheduler: impl Scheduler) {
        // Needs `Scheduler::now`
        let _: Duration = scheduler.now();
        // Needs `Scheduler::action`
        let _: Action<u8> = scheduler.action(|_, _| {});
        // Needs `Scheduler::schedule_with`
        let _: Action<u8> = scheduler.schedule_with(DELAY, 0, |_, _| {});
        // Needs `Scheduler::schedule_after`
        scheduler.schedule_after(DELAY, || {});
        // Needs `Scheduler::schedule`
        scheduler.schedule(|| {});
        // Needs `impl Scheduler for Async`
        Scheduler::now(&Async);
    }

    fn action(action: Action<u8>) {
        // Needs `Action::schedule`
        action.schedule(0);
        // Needs `Action::schedule_after`
        action.schedule_after(DELAY, 0);
        // Needs `Action::unsubscribe`
        action.unsubscribe();
        // Needs `Action::is_closed`
        let _: bool = action.is_closed();
        // Needs `impl Clone for Action`
        is_clone::<Action<u8>>();
    }
}

// Chapter asap
#[cfg(feature = "asap")]
mod asap {
    // Needs `Asap` in its prelude
    use reader::prelude::Asap;

    fn scheduler() {
        // Needs `impl Scheduler for Asap`
        reader::prelude::Scheduler::now(&Asap);
    }
}

// Chapter animation-frame
#[cfg(feature = "animation-frame")]
mod animation_frame {
    // Needs `AnimationFrame` in its prelude
    use reader::prelude::AnimationFrame;

    fn scheduler() {
        // Needs `impl Scheduler for AnimationFrame`
        reader::prelude::Scheduler::now(&AnimationFrame);
    }
}

// Chapter queue
#[cfg(feature = "queue")]
mod queue {
    // Needs `Queue` in its prelude
    use reader::prelude::Queue;

    fn scheduler() {
        // Needs `impl Scheduler for Queue`
        reader::prelude::Scheduler::now(&Queue);
    }
}

// Chapter observables
#[cfg(feature = "observables")]
mod observables {
    use super::*;
    use reader::prelude::*;

    // Needs `Observable` in its prelude
    use reader::prelude::Observable;
    // Needs `Observer` in its prelude
    use reader::prelude::Observer;
    // Needs `Subscriber` in its prelude
    use reader::prelude::Subscriber;
    // Needs `Subject` in its prelude
    use reader::prelude::Subject;
    // Needs `create` in its prelude
    use reader::prelude::create;
    // Needs `from_iter` in its prelude
    use reader::prelude::from_iter;
    // Needs `of` in its prelude
    use reader::prelude::of;
    // Needs `BasicOperators` in its prelude
    use reader::prelude::BasicOperators;
    // Needs `Infallible` in its prelude
    use reader::prelude::Infallible;

    fn observer<O: Observer<u8, u8>>(mut first: O, second: O) {
        // Needs `Observer::on_next`
        first.on_next(0);
        // Needs `Observer::on_error`
        first.on_error(0);
        // Needs `Observer::on_complete`
        second.on_complete();
    }

    // Needs `Observable::Item`
    type Item<S> = <S as Observable>::Item;
    // Needs `Observable::Error`
    type Error<S> = <S as Observable>::Error;

    fn observable<S>(source: fn() -> S, observer: impl Observer<u8, Infallible>)
    where
        S: Observable<Item = u8, Error = Infallible>,
    {
        // Needs `Observable::attach`
        source().attach(observer, &Subscription::new());
        // Needs `Observable::subscribe`
        let _: Subscription = source().subscribe(|_| {});
        // Needs `Observable::subscribe_all`
        let _: Subscription = source().subscribe_all(|_| {}, |_| {}, || {});
        // Needs `BasicOperators::take`
        is_observable(source().take(1_usize));
    }

    fn subscriber(subscriber: fn() -> Subscriber<u8, u8>) {
        // Needs `Subscriber::next`
        subscriber().next(0);
        // Needs `Subscriber::error`
        subscriber().error(0);
        // Needs `Subscriber::complete`
        subscriber().complete();
        // Needs `Subscriber::subscription`
        subscriber().subscription();
        // Needs `impl Clone for Subscriber`
        is_clone::<Subscriber<u8, u8>>();
    }

    fn sources() {
        // Needs `create`
        is_observable(create(|_: Subscriber<u8, u8>| {}));
        // Needs `from_iter`
        is_observable(from_iter(0..1));
        // Needs `of`
        is_observable(of([0]));
        // Needs `Subject::new`
        let subject = Subject::<u8, u8>::new();
        // Needs `Subject::next`
        subject.next(0);
        // Needs `impl Clone for Subject`
        is_clone::<Subject<u8, u8>>();
        // Needs `impl Observable for Subject`
        is_observable(subject);
    }

    pub fn is_observable(_: impl Observable) {}
}

// Chapter subscribe-on-observe-on
#[cfg(feature = "subscribe-on-observe-on")]
mod subscribe_on_observe_on {
    use super::observables::is_observable;
    use super::*;
    use reader::prelude::*;

    // Needs `SchedulingOperators` in its prelude
    use reader::prelude::SchedulingOperators;

    fn operators() {
        // Needs `SchedulingOperators::subscribe_on`
        let source = of([0]).subscribe_on(Async);
        // Needs `after` on what `subscribe_on` returns
        is_observable(source.after(DELAY));
        // Needs `SchedulingOperators::observe_on`
        let source = of([0]).observe_on(Async);
        // Needs `after` on what `observe_on` returns
        is_observable(source.after(DELAY));
    }
}

// Chapter delay
#[cfg(feature = "delay")]
mod delay {
    use super::observables::is_observable;
    use super::*;
    use reader::prelude::*;

    // Needs `timer` in its prelude
    use reader::prelude::timer;
    // Needs `interval` in its prelude
    use reader::prelude::interval;

    fn operators() {
        // Needs `period` on what `timer` returns
        let source = timer(DELAY).period(DELAY);
        // Needs `on` on what `timer` returns
        is_observable(source.on(Asap));
        // Needs `on` on what `interval` returns
        is_observable(interval(DELAY).on(Asap));
        // Needs `SchedulingOperators::delay`
        let source = of([0]).delay(DELAY);
        // Needs `on` on what `delay` returns
        is_observable(source.on(Asap));
    }
}
