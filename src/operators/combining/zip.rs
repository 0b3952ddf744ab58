//! `zip` and `fork_join`: one value from each source, together.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use super::Either::{self, First, Second};
use crate::Subscription;
use crate::observable::{Guarded, Observable, Observer, Subscriber, stateful};
use crate::operators::BasicOperators;
use crate::operators::basic::flush;
use crate::subscription::{Behind, Container, Gate};

/// Sends the first values of all the sources together, then the second, and so on.
///
/// It completes when a source has completed and all its values are used. A source that is 16 values
/// ahead is paused, if it can be. For two sources of different types, there is the method
/// [`zip`](super::CombiningOperators::zip).
///
/// # Examples
///
/// ```
/// use rx_scheduler::{prelude::*, testing::marbles};
///
/// marbles(|m| {
///     let rows = zip([m.cold("ab|"), m.cold("--1-2-3|")]);
///     m.expect(rows).to_be("--x-(y|)").values([('x', vec!['a', '1']), ('y', vec!['b', '2'])]);
/// });
/// ```
pub fn zip<S: Observable>(sources: impl IntoIterator<Item = S>) -> ZipAll<S> {
    ZipAll(sources.into_iter().map(S::into_source).collect())
}

/// Waits for every source to complete, and sends their last values together.
///
/// If one completes without a value, so does this, at once. For two sources of different types,
/// there is the method [`fork_join`](super::CombiningOperators::fork_join).
///
/// # Examples
///
/// ```
/// use rx_scheduler::{prelude::*, testing::marbles};
///
/// marbles(|m| {
///     let replies = fork_join([m.cold("---a|"), m.cold("-b|"), m.cold("-xc--|")]);
///     m.expect(replies).to_be("-----(r|)").values([('r', vec!['a', 'b', 'c'])]);
/// });
/// ```
#[doc(alias = "forkJoin", alias = "join_all")]
pub fn fork_join<S: Observable>(sources: impl IntoIterator<Item = S>) -> ZipAll<Last<S>> {
    zip(sources.into_iter().map(Last::new))
}

/// The observable that the functions [`zip`] and [`fork_join`] return.
#[derive(Clone, Debug)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct ZipAll<S>(Vec<S>);

impl<S: Observable> Observable for ZipAll<S> {
    type Item = Vec<S::Item>;
    type Error = S::Error;

    fn attach(self, observer: impl Observer<Self::Item, S::Error>, subscription: &Subscription) {
        let row = |inputs: &[Input<_>]| inputs.iter().filter_map(Input::pop).collect();
        Zipper::start(self.0, row, observer, subscription);
    }
}

/// The observable that the methods [`zip`](super::CombiningOperators::zip) and
/// [`fork_join`](super::CombiningOperators::fork_join) return.
#[derive(Clone, Debug)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct Zip<A, B>(pub(super) A, pub(super) B);

impl<A: Observable, B: Observable<Error = A::Error>> Observable for Zip<A, B> {
    type Item = (A::Item, B::Item);
    type Error = A::Error;

    fn attach(self, observer: impl Observer<Self::Item, A::Error>, subscription: &Subscription) {
        let pair = |inputs: &[Input<Either<_, _>>]| match (inputs[0].pop(), inputs[1].pop()) {
            (Some(First(first)), Some(Second(second))) => (first, second),
            _ => unreachable!("a row is made when each input has a value"),
        };
        let sources = vec![First(self.0.map(First)), Second(self.1.map(Second))];
        Zipper::start(sources, pair, observer, subscription);
    }
}

/// How many values of one source may wait for the others before it is paused.
const MOST_AHEAD: usize = 16;

struct Zipper<T, Row: 'static, E: 'static> {
    out: Subscriber<Row, E>,
    inputs: Vec<Input<T>>,
    /// How many of them have no value.
    empty: Cell<usize>,
    make_row: fn(&[Input<T>]) -> Row,
}

struct Input<T> {
    values: RefCell<VecDeque<T>>,
    gate: Gate,
    stage: Cell<Stage>,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Live,
    Completed,
    /// It has let go without an ending, as `never` does.
    Lost,
}

impl<T> Input<T> {
    fn pop(&self) -> Option<T> {
        self.values.borrow_mut().pop_front()
    }

    fn is_empty(&self) -> bool {
        self.values.borrow().is_empty()
    }
}

impl<T: 'static, Row, E> Zipper<T, Row, E> {
    fn start(
        sources: Vec<impl Observable<Item = T, Error = E>>,
        make_row: fn(&[Input<T>]) -> Row,
        observer: impl Observer<Row, E>,
        subscription: &Subscription,
    ) {
        let out = Subscriber::new(observer, subscription);
        if sources.is_empty() {
            return out.complete();
        }
        let input = |_| Input {
            values: RefCell::default(),
            gate: Gate::new(Container::of(&subscription.child())),
            stage: Cell::new(Stage::Live),
        };
        let zipper = Rc::new(Self {
            out,
            inputs: (0..sources.len()).map(input).collect(),
            empty: Cell::new(sources.len()),
            make_row,
        });
        let open = sources.into_iter().enumerate();
        for (index, source) in open.take_while(|_| !zipper.out.is_closed()) {
            let observer = stateful(Feed(zipper.clone(), index), Feed::push, Feed::end);
            let part = zipper.inputs[index].gate.part().clone();
            source.attach(observer, &part.handle());
        }
    }

    fn send_row(&self) {
        let row = (self.make_row)(&self.inputs);
        (self.empty).set(self.inputs.iter().filter(|it| it.is_empty()).count());
        self.out.next(row);
        self.inputs
            .iter()
            .for_each(|input| self.end_if_spent(input));
        for input in self.inputs.iter().filter(|it| it.is_empty()) {
            input.gate.open();
        }
    }

    fn end_if_spent(&self, input: &Input<T>) {
        match input.stage.get() {
            Stage::Completed if input.is_empty() => self.out.complete(),
            Stage::Lost if input.is_empty() => self.inputs.iter().for_each(|it| it.gate.jam()),
            _ => {}
        }
    }
}

/// What one source holds until it ends.
struct Feed<T: 'static, Row: 'static, E: 'static>(Rc<Zipper<T, Row, E>>, usize);

impl<T, Row, E> Feed<T, Row, E> {
    fn push(&mut self, value: T) {
        let (zipper, input) = (&self.0, &self.0.inputs[self.1]);
        (zipper.empty).set(zipper.empty.get() - usize::from(input.is_empty()));
        input.values.borrow_mut().push_back(value);
        if zipper.empty.get() == 0 {
            zipper.send_row();
        } else if input.values.borrow().len() >= MOST_AHEAD {
            // A count could stop a shared source, which an input that is pushed into may need.
            let listens = |it: &Input<T>| it.is_empty() && it.gate.part().listens();
            let is_needed = zipper.inputs.iter().any(listens);
            let queued = if is_needed {
                0
            } else {
                input.values.borrow().len()
            };
            input.gate.close_with(Behind::Busy, queued);
        }
    }

    fn end(self, ending: Result<(), E>) {
        self.0.inputs[self.1].stage.set(Stage::Completed);
        match ending {
            Ok(()) => self.0.end_if_spent(&self.0.inputs[self.1]),
            Err(error) => self.0.out.error(error),
        }
    }
}

impl<T, Row, E> Drop for Feed<T, Row, E> {
    fn drop(&mut self) {
        let input = &self.0.inputs[self.1];
        if input.stage.get() == Stage::Live && !input.gate.part().is_closed() {
            input.stage.set(Stage::Lost);
            self.0.end_if_spent(input);
        }
    }
}

/// A source of [`fork_join`], which sends only its last value.
#[derive(Clone, Debug)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct Last<S>(S);

impl<S: Observable> Last<S> {
    pub(super) fn new(source: S) -> Self {
        Self(source.into_source())
    }
}

impl<S: Observable> Observable for Last<S> {
    type Item = S::Item;
    type Error = S::Error;

    fn attach(self, observer: impl Observer<S::Item, S::Error>, subscription: &Subscription) {
        let (out, part) = (Guarded::new(observer, subscription), subscription.child());
        let source = part.clone();
        let end = move |last: Option<_>, ending: Result<(), _>| {
            // As in RxJS, the source's teardowns come before the result.
            if ending.is_ok() {
                source.unsubscribe();
            }
            flush(out, last, ending);
        };
        let keep = |last: &mut Option<_>, value| *last = Some(value);
        self.0.attach(stateful(None, keep, end), &part);
    }
}
