//! A pipeline whose outermost joints can be seen, although its type is erased.
//!
//! Paging and reconnecting are recursion: a `concat` or a `catch_error` whose last part is another.
//! Subscribing to each inside the one before would take ever more stack, and each value ever more
//! calls. So such operators only say what they are, and one [`Sequence`] runs them all.

use super::sequence::Sequence;
use super::{BoxObserver, Observable, Observer, OnceObservable};
use crate::Subscription;
use crate::stack::{deeper, with_room};

/// What subscribing to an [`Observable`] comes to. It is sealed, since users cannot name it.
pub struct Plan<T, E>(pub(crate) Shape<T, E>);

pub(crate) enum Shape<T, E> {
    /// Anything that is none of the others.
    Source(Source<T, E>),
    /// Whatever this turns out to be.
    Later(OnceObservable<T, E>),
    Concat(List<T, E>),
    StartWith(T, OnceObservable<T, E>),
    /// A source whose error is what to go on with.
    Catch(Source<T, OnceObservable<T, E>>),
}

pub(crate) type List<T, E> = Box<dyn Iterator<Item = Plan<T, E>>>;

impl<T: 'static, E: 'static> Plan<T, E> {
    pub(crate) fn attach(mut self, observer: impl Observer<T, E>, subscription: &Subscription) {
        loop {
            self = match self.0 {
                Shape::Later(next) => next.into_plan(),
                Shape::Source(source) => return source.attach(observer, subscription),
                joined => return Sequence::start(joined, observer, subscription),
            };
        }
    }
}

debug_only!(Plan < T, E > {});

/// Any pipeline, to be subscribed to as a whole. Every level of a deep one passes through here.
pub(crate) struct Source<T, E>(Box<Attach<T, E>>);

type Attach<T, E> = dyn FnOnce(BoxObserver<T, E>, &Subscription);

impl<T: 'static, E: 'static> Source<T, E> {
    pub(crate) fn new(source: impl Observable<Item = T, Error = E>) -> Self {
        Self(Box::new(|observer, subscription| {
            deeper(|| source.attach(observer, subscription));
        }))
    }

    pub(super) fn attach(self, observer: impl Observer<T, E>, subscription: &Subscription) {
        (self.0)(BoxObserver::new(Deep(Some(observer))), subscription);
    }
}

/// An observer that may have any number of others behind it.
struct Deep<O>(Option<O>);

impl<T, E, O: Observer<T, E>> Observer<T, E> for Deep<O> {
    #[inline]
    fn on_next(&mut self, value: T) {
        if let Some(observer) = &mut self.0 {
            deeper(|| observer.on_next(value));
        }
    }

    fn on_error(mut self, error: E) {
        deeper(|| self.0.take().map_or((), |it| it.on_error(error)));
    }

    fn on_complete(mut self) {
        deeper(|| self.0.take().map_or((), O::on_complete));
    }
}

impl<O> Drop for Deep<O> {
    fn drop(&mut self) {
        if self.0.is_some() {
            with_room(|| self.0 = None);
        }
    }
}
