//! Telling the operators behind a paused source that its silence is our doing.

use std::cell::{Cell, OnceCell};
use std::iter::successors;
use std::rc::Rc;

use smallvec::SmallVec;

use super::Container;
use crate::first_panic::FirstPanic;
use crate::stack::with_room;

/// Counts the paused sources below one part.
pub(super) struct Watch<F: ?Sized = dyn Fn(bool)> {
    stalls: Cell<usize>,
    /// Another that watches the same part, and counts nothing.
    next: OnceCell<Box<Watch>>,
    changed: F,
}

impl Container {
    /// Has `changed` told when the first source below this part pauses, and when the last goes on.
    pub(crate) fn watch(&self, changed: impl Fn(bool) + 'static) {
        let last = self.watches().last().map_or(&self.watch, |it| &it.next);
        let (stalls, next) = Default::default();
        last.get_or_init(|| {
            Box::new(Watch {
                stalls,
                next,
                changed,
            })
        });
    }

    fn watches(&self) -> impl Iterator<Item = &Watch> {
        successors(self.watch.get(), |it| it.next.get()).map(Box::as_ref)
    }

    #[inline]
    pub(crate) fn is_watched(&self) -> bool {
        self.watch.get().is_some()
    }

    /// Whether a source below this part, which must be watched, waits at a gate above it.
    #[inline]
    pub(crate) fn is_stalled(&self) -> bool {
        self.watch.get().is_some_and(|it| it.stalls.get() > 0)
    }
}

/// The watched parts between one paused source and its gate.
#[derive(Default)]
#[must_use = "the parts count as stalled until `end` is called"]
pub(crate) struct Stall(SmallVec<Rc<Container>, 1>);

impl Stall {
    /// An operator beyond the gate is not told: it waits for a slow consumer, as it would in RxJS.
    pub(crate) fn begin(source: &Rc<Container>, gate: Option<&Rc<Container>>) -> Self {
        let mut stall = Self::default();
        for part in source.path() {
            let is_last = gate.is_some_and(|gate| Rc::ptr_eq(gate, &part));
            if part.is_watched() {
                stall.0.push(part);
            }
            if is_last {
                break;
            }
        }
        stall.tell(true);
        stall
    }

    #[inline]
    pub(crate) fn end(self) {
        self.tell(false);
    }

    #[inline]
    fn tell(&self, is_stalled: bool) {
        if !self.0.is_empty() {
            self.tell_each(is_stalled);
        }
    }

    fn tell_each(&self, is_stalled: bool) {
        let mut failure = FirstPanic::default();
        for (part, watch) in self.0.iter().filter_map(|it| Some((it, it.watch.get()?))) {
            let others = watch.stalls.get() - usize::from(!is_stalled);
            watch.stalls.set(others + usize::from(is_stalled));
            for watch in part.watches().filter(|_| others == 0) {
                failure.catch(|| with_room(|| (watch.changed)(is_stalled)));
            }
        }
        failure.resume();
    }
}
