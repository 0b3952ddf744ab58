use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::marker::PhantomData;
use std::rc::Rc;

use super::Either;
use crate::Subscription;
use crate::observable::{Observable, Observer, Subscriber, on_behalf_of, stateful};
use crate::subscription::{Behind, Container, Gate};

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
    /// Runs at most `limit` inner observables at once. While that many run, a source that can wait
    /// is paused. The values of any other queue, without a bound but for a
    /// [`backlog`](crate::operators::SchedulingOperators::backlog).
    ///
    /// # Panics
    ///
    /// If `limit` is zero.
    #[track_caller]
    #[doc(alias = "concurrent")]
    pub fn limit(self, limit: usize) -> Self {
        let limit = checked_limit(limit);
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
        let out = Subscriber::new(observer, subscription);
        merge_into::<Onward, _, _>(self.source, self.project, self.limit, out);
    }
}

#[track_caller]
pub(crate) fn checked_limit(limit: usize) -> usize {
    assert!(limit > 0, "`limit` must be at least 1");
    limit
}

/// Where an inner observable's values go: back among those of the source, or to the subscriber.
pub(super) trait Route<V, T>: 'static {
    fn route(value: T) -> Either<V, T>;
}

struct Onward;

impl<V, T> Route<V, T> for Onward {
    #[inline(always)]
    fn route(value: T) -> Either<V, T> {
        Either::Second(value)
    }
}

pub(super) fn merge_into<R: Route<S::Item, N::Item>, S: Observable, N>(
    source: S,
    project: impl FnMut(S::Item) -> N + 'static,
    limit: usize,
    out: Subscriber<N::Item, S::Error>,
) where
    N: Observable<Error = S::Error>,
{
    let part = out.subscription().child();
    let merger = Rc::new(Merger {
        out,
        gate: Gate::new(Container::of(&part)),
        project: RefCell::new(project),
        waiting: RefCell::default(),
        limit,
        active: Cell::new(0),
        lost: Cell::new(0),
        depth: Cell::new(0),
        source_done: Cell::new(false),
        ended: Cell::new(None),
        spare: Cell::new(None),
        route: PhantomData::<R>,
    });
    let observer = stateful(
        merger,
        |merger, value| merger.accept(value),
        |merger, ending| {
            merger.source_done.set(true);
            merger.carry_on(ending);
        },
    );
    source.attach(observer, &part);
}

/// As in RxJS, the next inner observable starts from inside the completion of the last, which
/// decides the order of queue work. Past this depth a loop takes over, so the stack is bounded.
const MAX_DEPTH: usize = 16;

struct Merger<V, N: Observable, F, R> {
    out: Subscriber<N::Item, N::Error>,
    gate: Gate,
    /// Borrowed while it runs. A value that it causes meanwhile waits.
    project: RefCell<F>,
    waiting: RefCell<VecDeque<V>>,
    limit: usize,
    active: Cell<usize>,
    /// How many of those can never end.
    lost: Cell<usize>,
    /// How many calls of `start` are on the stack.
    depth: Cell<usize>,
    source_done: Cell<bool>,
    /// The parts of two inner observables that have ended. The later is still held by whoever is
    /// ending it when the next one starts, so that gets the one before.
    ended: Cell<Option<Rc<Container>>>,
    spare: Cell<Option<Rc<Container>>>,
    route: PhantomData<R>,
}

impl<V: 'static, N: Observable, F, R> Merger<V, N, F, R>
where
    F: FnMut(V) -> N + 'static,
    R: Route<V, N::Item>,
{
    #[inline]
    fn accept(self: &Rc<Self>, value: V) {
        if self.waiting.borrow().is_empty() && self.can_start() {
            self.start(value);
        } else {
            self.waiting.borrow_mut().push_back(value);
        }
        self.advance();
    }

    /// Starts as many waiting values as the limit allows, and completes if nothing is left.
    #[inline(always)]
    fn advance(self: &Rc<Self>) {
        while let Some(value) = self.next_waiting() {
            self.start(value);
        }
        // ANCHOR: advance
        let queued = self.waiting.borrow().len();
        if self.active.get() >= self.limit || queued > 0 {
            self.gate.close_with(Behind::Busy, queued);
        } else if self.source_done.get() && self.active.get() == 0 {
            self.out.complete();
        } else if self.depth.get() == 0 && !self.out.is_closed() {
            self.gate.open();
        }
        // ANCHOR_END: advance
    }

    /// What came round too deep to start at once would have gone before the `older` values.
    fn put_newest_first(&self, older: usize) {
        let mut waiting = self.waiting.borrow_mut();
        let newer = waiting.len().saturating_sub(older);
        waiting.rotate_right(newer);
    }

    #[inline(always)]
    fn next_waiting(&self) -> Option<V> {
        let mut waiting = self.waiting.borrow_mut();
        (!waiting.is_empty() && self.can_start()).then(|| waiting.pop_front())?
    }

    #[inline(always)]
    fn can_start(&self) -> bool {
        self.active.get() < self.limit
            && self.depth.get() < MAX_DEPTH
            && self.project.try_borrow_mut().is_ok()
            && !self.out.is_closed()
    }

    fn start(self: &Rc<Self>, value: V) {
        let depth = self.depth.replace(self.depth.get() + 1);
        self.active.update(|count| count + 1);
        let ended = self.ended.take();
        let part = match ended.and_then(|it| self.spare.replace(Some(it))) {
            Some(spare) => self.out.part().child_from(spare),
            None => self.out.part().child(),
        };
        let project = || self.project.borrow_mut()(value);
        let inner = if self.limit == usize::MAX {
            project()
        } else {
            part.note_inner();
            on_behalf_of(&part, project)
        };
        let before = self.waiting.borrow().len();
        self.attach(inner, part);
        if depth + 1 == MAX_DEPTH && self.limit == usize::MAX {
            self.put_newest_first(before);
        }
        self.depth.set(depth);
    }

    #[inline(always)]
    fn attach(self: &Rc<Self>, inner: N, part: Rc<Container>) {
        let subscription = part.handle();
        let observer = stateful(
            Running(self.clone(), part),
            |Running(merger, _), value| match R::route(value) {
                Either::First(value) => merger.accept(value),
                Either::Second(value) => merger.out.next(value),
            },
            |Running(ref merger, ref part), ending| {
                if ending.is_ok() {
                    // Its teardowns come before whatever takes its place.
                    part.unsubscribe();
                    merger.active.update(|count| count - 1);
                    if merger.depth.get() == 0 {
                        merger.ended.set(Some(part.clone()));
                    }
                }
                merger.carry_on(ending);
            },
        );
        inner.attach(observer, &subscription);
    }

    #[inline]
    fn carry_on(self: &Rc<Self>, ending: Result<(), N::Error>) {
        match ending {
            Ok(()) => self.advance(),
            Err(error) => self.out.error(error),
        }
    }
}

/// What an inner observable holds until it ends.
struct Running<V, N: Observable, F, R>(Rc<Merger<V, N, F, R>>, Rc<Container>);

/// One that lets go without an ending, as `never` does, keeps its place for good.
impl<V, N: Observable, F, R> Drop for Running<V, N, F, R> {
    #[inline]
    fn drop(&mut self) {
        let Self(merger, part) = self;
        if !part.is_closed() && merger.lost.replace(merger.lost.get() + 1) + 1 == merger.limit {
            merger.gate.jam();
        }
    }
}

debug_only!(MergeMap<S, F> { source: S });
