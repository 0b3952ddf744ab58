use crate::Subscription;
use crate::observable::{Guarded, Observable, Observer};

/// The observable that [`take`](super::BasicOperators::take) returns.
#[derive(Clone, Debug)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct Take<S> {
    pub(super) source: S,
    pub(super) count: usize,
}

impl<S: Observable> Observable for Take<S> {
    type Item = S::Item;
    type Error = S::Error;

    #[inline]
    fn attach(self, observer: impl Observer<S::Item, S::Error>, subscription: &Subscription) {
        // The guard closes the subscription when `take` completes, which stops the source.
        let observer = Guarded::new(observer, subscription);
        match self.count {
            0 => observer.on_complete(),
            left => self.source.attach(
                Countdown {
                    observer: Some(observer),
                    left,
                },
                subscription,
            ),
        }
    }
}

struct Countdown<O> {
    observer: Option<O>,
    left: usize,
}

impl<T, E, O: Observer<T, E>> Observer<T, E> for Countdown<O> {
    #[inline]
    fn on_next(&mut self, value: T) {
        if let Some(observer) = &mut self.observer {
            self.left -= 1;
            observer.on_next(value);
        }
        if let Some(observer) = self.observer.take_if(|_| self.left == 0) {
            observer.on_complete();
        }
    }

    fn on_error(self, error: E) {
        if let Some(observer) = self.observer {
            observer.on_error(error);
        }
    }

    fn on_complete(self) {
        if let Some(observer) = self.observer {
            observer.on_complete();
        }
    }
}
