//! Several inputs that lead to one observer.

use std::cell::Cell;
use std::rc::Rc;

use crate::Subscription;
use crate::observable::{Observable, Observer, Subscriber};

/// Fails as soon as any input fails, and completes when the last one has.
pub(crate) struct Junction<T: 'static, E: 'static> {
    out: Subscriber<T, E>,
    open_inputs: Cell<usize>,
}

impl<T, E> Junction<T, E> {
    /// Subscribes to one more input, and hands its values to `next`.
    pub(crate) fn join<S: Observable<Error = E>>(
        self: &Rc<Self>,
        input: S,
        next: impl FnMut(&Rc<Self>, S::Item) + 'static,
    ) {
        self.open_inputs.update(|count| count + 1);
        let junction = self.clone();
        input.attach(Input { junction, next }, &self.out.subscription().child());
    }

    fn leave(&self) {
        self.open_inputs.update(|count| count - 1);
        if self.open_inputs.get() == 0 {
            self.out.complete();
        }
    }

    pub(crate) fn new(observer: impl Observer<T, E>, subscription: &Subscription) -> Rc<Self> {
        Rc::new(Self {
            out: Subscriber::new(observer, subscription),
            open_inputs: Cell::new(0),
        })
    }

    /// Makes a junction that waits for `count` inputs, each of which must then be connected.
    pub(crate) fn expecting(
        count: usize,
        observer: impl Observer<T, E>,
        subscription: &Subscription,
    ) -> Rc<Self> {
        let junction = Self::new(observer, subscription);
        junction.open_inputs.set(count);
        if count == 0 {
            junction.out.complete();
        }
        junction
    }

    /// Subscribes to an input that is already counted, and sends its values on.
    pub(crate) fn connect(self: &Rc<Self>, input: impl Observable<Item = T, Error = E>) {
        self.open_inputs.update(|count| count - 1);
        self.join(input, |junction, value| junction.next(value));
    }

    pub(crate) fn next(&self, value: T) {
        self.out.next(value);
    }
}

struct Input<T: 'static, E: 'static, F> {
    junction: Rc<Junction<T, E>>,
    next: F,
}

impl<V, T, E, F: FnMut(&Rc<Junction<T, E>>, V) + 'static> Observer<V, E> for Input<T, E, F> {
    fn on_next(&mut self, value: V) {
        (self.next)(&self.junction, value);
    }

    fn on_error(self, error: E) {
        self.junction.out.error(error);
    }

    fn on_complete(self) {
        self.junction.leave();
    }
}
