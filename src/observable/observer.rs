//! The receiving end of a stream.

use std::marker::PhantomData;

/// Receives any number of values, then at most one ending.
///
/// The signatures say so: `on_next` cannot be re-entered, and an ending uses the observer up.
///
/// # Examples
///
/// ```
/// use rx_scheduler::prelude::*;
/// # static OUT: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
/// # macro_rules! println { ($($text:tt)*) => { OUT.lock().unwrap().push(format!($($text)*)) } }
///
/// struct Total(u32);
///
/// impl<E> Observer<u32, E> for Total {
///     fn on_next(&mut self, value: u32) {
///         self.0 += value;
///     }
///     fn on_error(self, _error: E) {}
///     fn on_complete(self) {
///         println!("{} in all", self.0);
///     }
/// }
///
/// of([1, 2, 3]).subscribe_with(Total(0));
/// # assert_eq!(*OUT.lock().unwrap(), ["6 in all"]);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an observer of `{T}` with the error `{E}`",
    note = "closures go to `subscribe(next)` or `subscribe_all(next, error, complete)`"
)]
pub trait Observer<T, E>: Sized + 'static {
    /// Receives a value.
    #[doc(alias = "next")]
    fn on_next(&mut self, value: T);

    /// Receives the error that ended the stream.
    #[doc(alias = "error")]
    fn on_error(self, error: E);

    /// Hears that the stream has no more values.
    #[doc(alias = "complete")]
    fn on_complete(self);

    /// If `on_next` would only push the next values to a `Vec`, lends that to `fill`, and says for
    /// how many values it would.
    #[doc(hidden)]
    #[inline(always)]
    fn lend_buffer(&mut self, _fill: impl FnOnce(&mut Vec<T>, usize)) {}
}

/// One call to an [`Observer`], as a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(alias = "ObservableNotification")]
pub enum Notification<T, E> {
    /// A value.
    Next(T),
    /// The stream failed.
    Error(E),
    /// The stream has no more values.
    Complete,
}

/// Makes an [`Observer`] from three closures.
///
/// # Examples
///
/// ```
/// use rx_scheduler::{observable::observer, prelude::*};
/// # static OUT: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
/// # macro_rules! println { ($($text:tt)*) => { OUT.lock().unwrap().push(format!($($text)*)) } }
///
/// let printer = observer(|n| println!("{n}"), |_error| {}, || println!("done"));
/// of([1, 2]).subscribe_with(printer);
/// # assert_eq!(*OUT.lock().unwrap(), ["1", "2", "done"]);
/// ```
#[inline]
pub fn observer<T, E>(
    next: impl FnMut(T) + 'static,
    error: impl FnOnce(E) + 'static,
    complete: impl FnOnce() + 'static,
) -> impl Observer<T, E> {
    Closures(next, error, complete)
}

struct Closures<N, X, C>(N, X, C);

impl<T, E, N, X, C> Observer<T, E> for Closures<N, X, C>
where
    N: FnMut(T) + 'static,
    X: FnOnce(E) + 'static,
    C: FnOnce() + 'static,
{
    #[inline]
    fn on_next(&mut self, value: T) {
        (self.0)(value);
    }

    fn on_error(self, error: E) {
        (self.1)(error);
    }

    fn on_complete(self) {
        (self.2)();
    }
}

/// An observer that handles values with `next`, and passes either ending on to `destination`.
///
/// # Examples
///
/// [`operators`](crate::operators#an-operator-of-your-own) has a whole operator that is made with it.
#[inline]
pub fn forward<T, U: 'static, E, O: Observer<U, E>>(
    destination: O,
    next: impl FnMut(&mut O, T) + 'static,
) -> impl Observer<T, E> {
    Forward(destination, next, PhantomData)
}

struct Forward<O, F, U>(O, F, PhantomData<fn(U)>);

impl<T, U: 'static, E, O, F> Observer<T, E> for Forward<O, F, U>
where
    O: Observer<U, E>,
    F: FnMut(&mut O, T) + 'static,
{
    #[inline]
    fn on_next(&mut self, value: T) {
        (self.1)(&mut self.0, value);
    }

    fn on_error(self, error: E) {
        self.0.on_error(error);
    }

    fn on_complete(self) {
        self.0.on_complete();
    }
}

/// An observer that lends `state` to `next` for each value, and gives it to `end` with the ending.
///
/// # Examples
///
/// [`Alarm`](crate::operators::Alarm) has a whole operator that is made with it.
#[inline]
pub fn stateful<S: 'static, T, E>(
    state: S,
    next: impl FnMut(&mut S, T) + 'static,
    end: impl FnOnce(S, Result<(), E>) + 'static,
) -> impl Observer<T, E> {
    Stateful { state, next, end }
}

struct Stateful<S, N, X> {
    state: S,
    next: N,
    end: X,
}

impl<S: 'static, T, E, N, X> Observer<T, E> for Stateful<S, N, X>
where
    N: FnMut(&mut S, T) + 'static,
    X: FnOnce(S, Result<(), E>) + 'static,
{
    #[inline]
    fn on_next(&mut self, value: T) {
        (self.next)(&mut self.state, value);
    }

    fn on_error(self, error: E) {
        (self.end)(self.state, Err(error));
    }

    fn on_complete(self) {
        (self.end)(self.state, Ok(()));
    }
}

/// Gives `observer` either ending.
///
/// # Examples
///
/// [`Guarded`](super::Guarded) has one.
pub fn end<T, E>(observer: impl Observer<T, E>, ending: Result<(), E>) {
    match ending {
        Ok(()) => observer.on_complete(),
        Err(error) => observer.on_error(error),
    }
}
