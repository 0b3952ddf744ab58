//! A solution to `observe-on`.

use std::time::Duration;

use rx_scheduler::observable::Notification;
use rx_scheduler::prelude::*;

#[derive(Clone)]
pub struct MyObserveOn<S, Sch> {
    source: S,
    scheduler: Sch,
    delay: Duration,
}

pub fn observe_on<S, Sch>(source: S, scheduler: Sch, delay: Duration) -> MyObserveOn<S, Sch> {
    MyObserveOn {
        source,
        scheduler,
        delay,
    }
}

impl<S: Observable, Sch: Scheduler> Observable for MyObserveOn<S, Sch> {
    type Item = S::Item;
    type Error = S::Error;

    fn attach(self, destination: impl Observer<S::Item, S::Error>, subscription: &Subscription) {
        let relay = Relay {
            out: Subscriber::new(destination, subscription),
            scheduler: self.scheduler,
            delay: self.delay,
        };
        // The source closes what it is given when it ends, and notifications may still be waiting.
        self.source.attach(relay, &subscription.child());
    }
}

struct Relay<T: 'static, E: 'static, Sch> {
    out: Subscriber<T, E>,
    scheduler: Sch,
    delay: Duration,
}

impl<T, E, Sch: Scheduler> Relay<T, E, Sch> {
    fn send(&self, notification: Notification<T, E>) {
        let out = self.out.clone();
        let action = self.scheduler.action(move |action, notification| {
            out.notify(notification);
            // A closed action leaves its parent, so a long stream piles nothing up.
            action.unsubscribe();
        });
        // The parent has it first, since the queue scheduler may run it at once.
        self.out.subscription().add(action.clone());
        action.schedule_after(self.delay, notification);
    }
}

impl<T, E, Sch: Scheduler> Observer<T, E> for Relay<T, E, Sch> {
    fn on_next(&mut self, value: T) {
        self.send(Notification::Next(value));
    }

    fn on_error(self, error: E) {
        self.send(Notification::Error(error));
    }

    fn on_complete(self) {
        self.send(Notification::Complete);
    }
}
