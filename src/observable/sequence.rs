//! One source after another, for `concat`, `start_with` and `catch_error`, in constant stack.

use std::mem::take;

use super::plan::{List, Shape, Source};
use super::{Guarded, Handover, Observable, Observer, OnceObservable, Pace, stateful};
use crate::Subscription;
use crate::subscription::{Container, Kind};

/// How many sources may start, each inside the completion of the one before.
const MAX_DEPTH: usize = 16;

/// It belongs to whichever source is running, and then moves on.
pub(super) struct Sequence<T, E, O> {
    out: Guarded<O>,
    stream: Subscription,
    /// What comes before the rest.
    next: Option<Shape<T, E>>,
    /// The `concat`s that have sources left, innermost last, each with the run that began it.
    rest: Vec<(List<T, E>, u64)>,
    /// Counts the calls of `run`.
    runs: u64,
    /// The run that began the innermost `concat` or `start_with` round the running source.
    began_in: Option<u64>,
    depth: usize,
    pace: Pace,
    /// Whether it stands between two sources, and a gap there would miss nothing.
    may_pause: bool,
}

impl<T: 'static, E: 'static, O: Observer<T, E>> Sequence<T, E, O> {
    pub(super) fn start(first: Shape<T, E>, observer: O, stream: &Subscription) {
        Self::run(Box::new(Self {
            out: Guarded::new(observer, stream),
            stream: stream.clone(),
            next: Some(first),
            rest: Vec::new(),
            runs: 0,
            began_in: None,
            depth: 0,
            pace: Pace::new(),
            may_pause: false,
        }));
    }

    /// Goes on until a source is left running. One that ends at once comes back to this loop.
    fn run(mut self: Box<Self>) {
        self.runs += 1;
        let mut next = Some(self);
        while let Some(this) = next {
            next = this.step();
        }
    }

    fn step(mut self: Box<Self>) -> Option<Box<Self>> {
        if take(&mut self.may_pause) && (self.next.is_some() || !self.rest.is_empty()) {
            if let Some(gate) = self.pace.gate(self.out.part()) {
                let waiter = self.pace.pause(self.out.part());
                // When this gate opens, one further up may be closed.
                self.may_pause = true;
                waiter.wait(&gate, Kind::Iterator, move || self.run());
                return None;
            }
        }
        match self.next.take() {
            // What a closure has made is subscribed to in any case, so that its `finalize` runs.
            Some(Shape::Source(source)) => return self.subscribe(source, Err),
            Some(Shape::Catch(source)) => return self.subscribe(source, Ok),
            Some(Shape::Later(next)) => self.next = Some(next.into_plan().0),
            _ if self.out.is_closed() => return None,
            Some(Shape::Concat(list)) => self.take_from(list, self.runs),
            Some(Shape::StartWith(value, source)) => {
                self.out.on_next(value);
                self.next = (!self.out.is_closed()).then_some(Shape::Later(source));
                (self.began_in, self.may_pause) = (Some(self.runs), true);
            }
            None => {
                let Some((list, run)) = self.rest.pop() else {
                    self.out.on_complete();
                    return None;
                };
                self.take_from(list, run);
            }
        }
        Some(self)
    }

    /// A list is let go as its last source starts, so endless recursion piles nothing up.
    fn take_from(&mut self, mut list: List<T, E>, run: u64) {
        (self.next, self.began_in) = (list.next().map(|plan| plan.0), Some(run));
        if self.next.is_some() && list.size_hint().1 != Some(0) {
            self.rest.push((list, run));
        }
    }

    /// `recover` makes the source's error into what comes next, or into the stream's error.
    fn subscribe<X: 'static>(
        self: Box<Self>,
        source: Source<T, X>,
        recover: fn(X) -> Result<OnceObservable<T, E>, E>,
    ) -> Option<Box<Self>> {
        let part = self.stream.child();
        let finished = part.clone();
        Handover::during(|handover| {
            let end = move |mut this: Box<Self>, ending: Result<(), X>| {
                match ending.map_err(recover) {
                    Ok(()) if this.began_in.is_none() => return this.out.on_complete(),
                    Ok(()) => {}
                    Err(Ok(next)) => this.next = Some(Shape::Later(next)),
                    Err(Err(error)) => return this.out.on_error(error),
                }
                // Its teardowns come before whatever takes its place.
                finished.unsubscribe();
                this.may_pause = !Container::of(&finished).listens();
                this.carry_on(handover);
            };
            let observer = stateful(self, |this, value| this.out.on_next(value), end);
            source.attach(observer, &part);
        })
    }

    /// As in RxJS, an operator that is still being subscribed to waits for its source's `attach`
    /// to return, and so for any queue work that this has started. A later source does not wait.
    fn carry_on(mut self: Box<Self>, handover: Handover<Box<Self>>) {
        let waits = self.next.is_some() || self.began_in == Some(self.runs);
        if !handover.is_open() {
            self.depth = 0;
        } else if !waits && self.depth < MAX_DEPTH {
            self.depth += 1;
            return self.run();
        }
        handover.pass(self, Self::run);
    }
}
