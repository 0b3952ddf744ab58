//! `empty`, `never` and `throw`: sources with no values. They take any types that are wanted.

use std::fmt;
use std::marker::PhantomData;

use crate::Subscription;
use crate::observable::{Guarded, Observable, Observer};

/// Completes at once.
///
/// # Examples
///
/// ```
/// use rx_scheduler::{prelude::*, testing::marbles};
///
/// marbles(|m| {
///     m.expect(empty::<char, ()>()).to_be("|");
/// });
/// ```
#[doc(alias = "EMPTY")]
pub fn empty<T, E>() -> Silent<T, E> {
    Silent {
        completes: true,
        types: PhantomData,
    }
}

/// Sends nothing, and never ends.
///
/// # Examples
///
/// ```
/// use rx_scheduler::prelude::*;
///
/// assert!(!never().subscribe(|()| panic!("no values")).is_closed());
/// ```
#[doc(alias = "NEVER")]
pub fn never<T, E>() -> Silent<T, E> {
    Silent {
        completes: false,
        ..empty()
    }
}

/// The observable that [`empty`] and [`never()`] return.
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct Silent<T, E> {
    completes: bool,
    types: PhantomData<fn() -> (T, E)>,
}

impl<T: 'static, E: 'static> Observable for Silent<T, E> {
    type Item = T;
    type Error = E;

    fn attach(self, observer: impl Observer<T, E>, subscription: &Subscription) {
        if self.completes {
            Guarded::new(observer, subscription).on_complete();
        }
    }
}

impl<T, E> Clone for Silent<T, E> {
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

impl<T, E> fmt::Debug for Silent<T, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.completes { "Empty" } else { "Never" })
    }
}

/// Fails at once with `error`.
///
/// # Examples
///
/// ```
/// use rx_scheduler::{prelude::*, testing::marbles};
///
/// marbles(|m| {
///     m.expect(throw::<char, _>("refused")).to_be("#").error("refused");
/// });
/// ```
#[doc(alias = "throwError")]
pub fn throw<T, E>(error: E) -> Throw<T, E> {
    Throw(error, PhantomData)
}

/// The observable that [`throw`] returns.
#[derive(Debug)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct Throw<T, E>(E, PhantomData<fn() -> T>);

impl<T: 'static, E: 'static> Observable for Throw<T, E> {
    type Item = T;
    type Error = E;

    fn attach(self, observer: impl Observer<T, E>, subscription: &Subscription) {
        Guarded::new(observer, subscription).on_error(self.0);
    }
}

impl<T, E: Clone> Clone for Throw<T, E> {
    fn clone(&self) -> Self {
        throw(self.0.clone())
    }
}
