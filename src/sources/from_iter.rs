use std::convert::Infallible;
use std::rc::Rc;

use crate::Subscription;
use crate::observable::{Guarded, Observable, Observer, Pace, Waiter};
use crate::subscription::{Container, Kind};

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
        let mut out = Some(Guarded::new(observer, subscription));
        let (mut items, mut pace) = (self.0.into_iter(), Pace::new());
        if let Some(gate) = send(&mut items, &mut out, &mut pace) {
            let go_on = move || send(&mut items, &mut out, &mut pace);
            Waiter::new(&Container::of(subscription)).wait_each_time(&gate, Kind::Iterator, go_on);
        }
    }
}

/// Sends items until the stream is over, or until it comes to a closed gate, which it returns.
#[inline(always)]
fn send<I: Iterator>(
    items: &mut I,
    observer: &mut Option<Guarded<impl Observer<I::Item, Infallible>>>,
    pace: &mut Pace,
) -> Option<Rc<Container>> {
    let out = observer.as_mut()?;
    while !out.is_closed() {
        if let Some(gate) = pace.gate_in_loop(out.part()) {
            if items.size_hint().1 != Some(0) {
                Pace::note_pause();
                return Some(gate);
            }
        }
        match items.next() {
            Some(item) => out.on_next(item),
            None => break,
        }
    }
    observer.take()?.on_complete();
    None
}
