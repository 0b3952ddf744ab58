use std::cell::RefCell;
use std::rc::Rc;

use super::Either;
use crate::Subscription;
use crate::observable::{Guarded, Observable, Observer, Subscriber, forward};
use crate::subscription::Container;

/// Follows whichever source sends a value first, and unsubscribes from the others.
///
/// As in RxJS, one that completes or fails before then ends the stream, and with no sources it never
/// ends. For two sources of different types, there is the method
/// [`race`](super::CombiningOperators::race).
///
/// # Examples
///
/// ```
/// use rx_scheduler::{prelude::*, testing::marbles};
///
/// marbles(|m| {
///     let mirrors = [m.cold("---a|"), m.cold("--b---c|"), m.cold("----#")];
///     m.expect(race(mirrors)).to_be("--b---c|");
/// });
/// ```
#[doc(alias = "amb", alias = "select")]
pub fn race<S: Observable>(sources: impl IntoIterator<Item = S>) -> RaceAll<S> {
    RaceAll(sources.into_iter().map(S::into_source).collect())
}

/// The observable that the function [`race`] returns.
#[derive(Clone, Debug)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct RaceAll<S>(Vec<S>);

impl<S: Observable> Observable for RaceAll<S> {
    type Item = S::Item;
    type Error = S::Error;

    fn attach(self, observer: impl Observer<S::Item, S::Error>, subscription: &Subscription) {
        let out = Subscriber::new(observer, subscription);
        // A pause must not decide who wins, so only the winner is ever paused.
        let parts = Vec::from_iter(self.0.iter().map(|_| subscription.unpaused_child()));
        // Empty once there is a winner.
        let running = Rc::new(RefCell::new(parts.clone()));
        let entrants = self.0.into_iter().zip(parts).enumerate();
        for (index, (source, part)) in entrants.take_while(|(_, (_, part))| !part.is_closed()) {
            let running = running.clone();
            let observer = forward(out.clone(), move |out, value| {
                for (other, part) in running.take().into_iter().enumerate() {
                    match other == index {
                        true => Container::of(&part).heed_gates_above(),
                        false => part.unsubscribe(),
                    }
                }
                out.next(value);
            });
            source.attach(Guarded::new(observer, &part), &part);
        }
    }
}

/// The observable that the method [`race`](super::CombiningOperators::race) returns.
#[derive(Clone, Debug)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct Race<A, B>(pub(super) A, pub(super) B);

impl<A: Observable, B: Observable<Item = A::Item, Error = A::Error>> Observable for Race<A, B> {
    type Item = A::Item;
    type Error = A::Error;

    fn attach(self, observer: impl Observer<A::Item, A::Error>, subscription: &Subscription) {
        race([Either::First(self.0), Either::Second(self.1)]).attach(observer, subscription);
    }
}
