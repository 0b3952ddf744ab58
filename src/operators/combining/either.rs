use crate::Subscription;
use crate::observable::{Observable, Observer, Plan};

/// One of two sources or observers, or a value from one of two sources.
#[derive(Clone, Debug)]
pub(super) enum Either<A, B> {
    First(A),
    Second(B),
}

macro_rules! both {
    ($either:expr, $it:ident => $call:expr) => {
        match $either {
            Self::First($it) => $call,
            Self::Second($it) => $call,
        }
    };
}

impl<A: Observable, B: Observable<Item = A::Item, Error = A::Error>> Observable for Either<A, B> {
    type Item = A::Item;
    type Error = A::Error;

    fn attach(self, observer: impl Observer<A::Item, A::Error>, subscription: &Subscription) {
        both!(self, it => it.attach(observer, subscription));
    }

    fn into_source(self) -> Self {
        match self {
            Self::First(source) => Self::First(source.into_source()),
            Self::Second(source) => Self::Second(source.into_source()),
        }
    }

    fn into_plan(self) -> Plan<A::Item, A::Error> {
        both!(self, it => it.into_plan())
    }
}

impl<T, E, A: Observer<T, E>, B: Observer<T, E>> Observer<T, E> for Either<A, B> {
    #[inline]
    fn on_next(&mut self, value: T) {
        both!(self, it => it.on_next(value));
    }

    fn on_error(self, error: E) {
        both!(self, it => it.on_error(error));
    }

    fn on_complete(self) {
        both!(self, it => it.on_complete());
    }
}
