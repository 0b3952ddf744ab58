//! An observer with its type erased.

use super::{Observer, end};

/// Any observer, behind one type.
pub(crate) struct BoxObserver<T, E>(Box<dyn Erased<T, E>>);

trait Erased<T, E> {
    fn next(&mut self, value: T);
    fn end(self: Box<Self>, ending: Result<(), E>);
}

impl<T, E, O: Observer<T, E>> Erased<T, E> for O {
    fn next(&mut self, value: T) {
        self.on_next(value);
    }

    fn end(self: Box<Self>, ending: Result<(), E>) {
        end(*self, ending);
    }
}

impl<T, E> BoxObserver<T, E> {
    pub(crate) fn new(observer: impl Observer<T, E>) -> Self {
        Self(Box::new(observer))
    }

    pub(crate) fn end(self, ending: Result<(), E>) {
        self.0.end(ending);
    }
}

impl<T: 'static, E: 'static> Observer<T, E> for BoxObserver<T, E> {
    #[inline]
    fn on_next(&mut self, value: T) {
        Erased::next(&mut *self.0, value);
    }

    fn on_error(self, error: E) {
        self.end(Err(error));
    }

    fn on_complete(self) {
        self.end(Ok(()));
    }
}
