use std::convert::Infallible;

use crate::observable::{Guarded, Observable, Observer, Pace};
use crate::subscription::Kind;
use crate::Subscription;

/// Sends the values of an array while it is being subscribed to, then completes.
///
/// # Examples
///
/// ```
/// use rx_scheduler::prelude::*;
/// # static OUT: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
/// # macro_rules! println { ($($text:tt)*) => { OUT.lock().unwrap().push(format!($($text)*)) } }
///
/// let subscription = of([1, 2, 3]).subscribe(|n| println!("{n}"));
/// assert!(subscription.is_closed());
/// # assert_eq!(*OUT.lock().unwrap(), ["1", "2", "3"]);
/// ```
pub fn of<T, const N: usize>(values: [T; N]) -> FromIter<[T; N]> {
    from_iter(values)
}

/// Sends an iterator's items while it is being subscribed to, then completes.
///
/// It takes no more items once the subscription has closed, so the iterator may be endless.
///
/// After its first 128 items it pauses whenever its consumer is behind, and sends the rest when
/// there is room. It does not run ahead of a channel or an `into_stream` that it feeds directly,
/// or through only such operators as `map`, `filter` and `take`.
///
/// # Examples
///
/// ```
/// use rx_scheduler::{prelude::*, testing::marbles};
///
/// marbles(|m| {
///     m.expect(from_iter(1..).take(3)).to_be("(123|)");
/// });
/// ```
#[doc(alias = "from", alias = "range")]
pub fn from_iter<I: IntoIterator>(items: I) -> FromIter<I> {
    FromIter(items)
}

/// The observable that [`of`] and [`from_iter`] return.
#[derive(Clone, Debug)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct FromIter<I>(I);

impl<I: IntoIterator + 'static> Observable for FromIter<I> {
    type Item = I::Item;
    type Error = Infallible;

    #[inline]
    fn attach(self, observer: impl Observer<I::Item, Infallible>, subscription: &Subscription) {
        let observer = Guarded::new(observer, subscription);
        send(self.0.into_iter(), observer, Pace::new());
    }
}

#[inline]
fn send<I, O>(mut items: I, mut out: Guarded<O>, mut pace: Pace)
where
    I: Iterator + 'static,
    O: Observer<I::Item, Infallible>,
{
    while !out.is_closed() {
        if let Some(gate) = pace.gate_in_loop(out.part()) {
            if items.size_hint().1 != Some(0) {
                let waiter = pace.pause(out.part());
                return waiter.wait(&gate, Kind::Iterator, move || send(items, out, pace));
            }
        }
        match items.next() {
            Some(item) => out.on_next(item),
            None => return out.on_complete(),
        }
    }
}
