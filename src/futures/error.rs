use std::convert::Infallible;
use std::error::Error;
use std::fmt;

/// Why awaiting an observable gave no value.
///
/// # Examples
///
/// ```
/// use futures_lite::future::block_on;
/// use rx_scheduler::{futures::AwaitError, prelude::*};
///
/// let nothing = of([1]).filter(|n| *n > 1);
/// assert_eq!(block_on(nothing.first_value()), Err(AwaitError::Empty));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(alias = "EmptyError")]
#[non_exhaustive]
pub enum AwaitError<E = Infallible> {
    /// The observable ended with this error.
    Source(E),
    /// It completed before it had a value for `first_value` or `last_value`.
    Empty,
    /// It has not ended and never can: its loop or subject was dropped, or a closure panicked.
    Interrupted,
}

impl<E: fmt::Display> fmt::Display for AwaitError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Source(error) => return write!(f, "{error:#}"),
            Self::Empty => "the observable completed without a value",
            Self::Interrupted => "the observable stopped without ending",
        })
    }
}

/// Whatever `E` is, so that `?` also works with a `String` or an `anyhow::Error` inside.
impl<E: fmt::Debug + fmt::Display> Error for AwaitError<E> {}
