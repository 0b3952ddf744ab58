use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use crate::observable::{stateful, Observable, Observer, Subscriber};
use crate::Subscription;

/// The observable that [`merge_map`](super::CombiningOperators::merge_map) and
/// [`concat_map`](super::CombiningOperators::concat_map) return.
#[derive(Clone)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct MergeMap<S, F> {
    pub(super) source: S,
    pub(super) project: F,
    pub(super) limit: usize,
}

impl<S, F> MergeMap<S, F> {
    /// Runs at most `limit` inner observables at once. Further values wait, without a bound.
    ///
    /// # Panics
    ///
    /// If `limit` is zero.
    #[track_caller]
    #[doc(alias = "concurrent")]
    pub fn limit(self, limit: usize) -> Self {
        assert!(limit > 0, "`limit` must be at least 1");
        Self { limit, ..self }
    }
}

impl<S, N, F> Observable for MergeMap<S, F>
where
    S: Observable,
    N: Observable<Error = S::Error>,
    F: FnMut(S::Item) -> N + 'static,
{
    type Item = N::Item;
    type Error = S::Error;

    fn attach(self, observer: impl Observer<N::Item, S::Error>, subscription: &Subscription) {
        let merger = Rc::new(Merger {
            out: Subscriber::new(observer, subscription),
            project: Cell::new(Some(self.project)),
            waiting: RefCell::default(),
            limit: self.limit,
            active: Cell::new(0),
            depth: Cell::new(0),
            source_done: Cell::new(false),
        });
        let observer = stateful(
            merger,
            |merger, value| {
                merger.waiting.borrow_mut().push_back(value);
                merger.advance();
            },
            |merger, ending| {
                merger.source_done.set(true);
                merger.carry_on(ending);
            },
        );
        self.source.attach(observer, &subscription.child());
    }
}

/// As in RxJS, the next inner observable starts from inside the completion of the last, which
/// decides the order of queue work. Past this depth a loop takes over, so the stack is bounded.
const MAX_DEPTH: usize = 16;

struct Merger<V, N: Observable, F> {
    out: Subscriber<N::Item, N::Error>,
    /// Out of the cell while it runs.
    project: Cell<Option<F>>,
    waiting: RefCell<VecDeque<V>>,
    limit: usize,
    active: Cell<usize>,
    /// How many calls of `advance` are on the stack.
    depth: Cell<usize>,
    source_done: Cell<bool>,
}

impl<V: 'static, N: Observable, F: FnMut(V) -> N + 'static> Merger<V, N, F> {
    /// Starts as many waiting values as the limit allows, and completes if nothing is left.
    fn advance(self: &Rc<Self>) {
        let depth = self.depth.get();
        if depth == MAX_DEPTH {
            return;
        }
        self.depth.set(depth + 1);
        while let Some(inner) = self.next_inner() {
            self.start(inner);
        }
        self.depth.set(depth);
        if self.source_done.get() && self.active.get() == 0 && self.waiting.borrow().is_empty() {
            self.out.complete();
        }
    }

    fn next_inner(&self) -> Option<N> {
        if self.active.get() >= self.limit || self.out.is_closed() {
            return None;
        }
        let mut project = self.project.take()?;
        let value = self.waiting.borrow_mut().pop_front();
        let inner = value.map(|value| {
            self.active.set(self.active.get() + 1);
            project(value)
        });
        self.project.set(Some(project));
        inner
    }

    fn start(self: &Rc<Self>, inner: N) {
        let part = self.out.subscription().child();
        let observer = stateful(
            (self.clone(), part.clone()),
            |(merger, _), value| merger.out.next(value),
            |(merger, part), ending| {
                if ending.is_ok() {
                    // Its teardowns come before whatever takes its place.
                    part.unsubscribe();
                    merger.active.set(merger.active.get() - 1);
                }
                merger.carry_on(ending);
            },
        );
        inner.attach(observer, &part);
    }

    fn carry_on(self: &Rc<Self>, ending: Result<(), N::Error>) {
        match ending {
            Ok(()) => self.advance(),
            Err(error) => self.out.error(error),
        }
    }
}

debug_only!(MergeMap<S, F> { source: S });
