use std::marker::PhantomData;

use crate::Subscription;
use crate::observable::{Observable, Observer, Subscriber, forward, note_listener};
use crate::subscription::{Container, is_any_gate_closed};

/// Makes an observable that calls `start` when it is subscribed to.
///
/// Add whatever must be undone to the subscriber's [`subscription`](Subscriber::subscription). A source
/// that can wait for a slow consumer does so with [`when_resumed`](Subscription::when_resumed).
///
/// # Examples
///
/// ```
/// use rx_scheduler::prelude::*;
/// # static OUT: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
/// # macro_rules! println { ($($text:tt)*) => { OUT.lock().unwrap().push(format!($($text)*)) } }
///
/// let numbers = create(|out: Subscriber<u32>| {
///     out.subscription().add_teardown(|| println!("released"));
///     out.next(1);
///     out.complete();
/// });
/// numbers.subscribe(|n| println!("{n}"));
/// # assert_eq!(*OUT.lock().unwrap(), ["1", "released"]);
/// ```
#[doc(alias = "new Observable")]
pub fn create<T: 'static, E: 'static, F: FnOnce(Subscriber<T, E>)>(start: F) -> Create<F, T, E> {
    Create(start, PhantomData)
}

impl<T: 'static, E: 'static, F: FnOnce(Subscriber<T, E>) + 'static> Observable for Create<F, T, E> {
    type Item = T;
    type Error = E;

    fn attach(self, observer: impl Observer<T, E>, subscription: &Subscription) {
        let part = Container::of(subscription);
        note_listener(&part);
        let looping = part.clone();
        let observer = forward(observer, move |out, value| {
            // A loop that takes no notice of a gate can be stopped only by stopping its thread.
            if is_any_gate_closed() && looping.flags.is_starting.get() {
                looping.catch_up(true);
            }
            out.on_next(value);
        });
        part.flags.is_starting.set(true);
        (self.0)(Subscriber::new(observer, subscription));
        part.flags.is_starting.set(false);
    }
}

/// The observable that [`create`] returns.
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct Create<F, T, E>(F, PhantomData<fn() -> (T, E)>);

impl<F: Clone, T, E> Clone for Create<F, T, E> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

debug_only!(Create < F, T, E > {});
