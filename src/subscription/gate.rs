//! Back-pressure. A consumer that is behind closes a gate on the subscription that it gave its
//! source, and a source that can wait looks up the tree of parts for one.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

use smallvec::SmallVec;

use super::Container;
use crate::first_panic::FirstPanic;

thread_local! {
    /// How many gates are closed on this thread. While none is, no source need look.
    static CLOSED: Cell<usize> = const { Cell::new(0) };
}

/// Why a consumer is behind.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(not(all(feature = "futures", feature = "threads")), allow(dead_code))]
pub(crate) enum Behind {
    /// Values pile up only because their source has not returned. So only iterators need wait.
    Burst,
    /// It has as much work as it may take on.
    Busy,
    /// The same, and that work may be waiting for another subscriber of a shared source.
    Listening,
    /// A channel has no room.
    Full,
    /// A buffer has no room, and its reader may be waiting for anything.
    Unread,
}

/// The two kinds of source that wait.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    /// It would have sent all its values in one call, so it keeps the order of the call stack.
    Iterator,
    /// It takes turns with others.
    Stream,
}

/// One consumer's hold on the sources below `part`.
pub(crate) struct Gate {
    part: Rc<Container>,
    behind: Cell<Option<Behind>>,
}

impl Gate {
    /// Makes an open gate. It allocates nothing until it first closes.
    #[inline]
    pub(crate) fn new(part: Rc<Container>) -> Self {
        let behind = Cell::new(None);
        Self { part, behind }
    }

    #[inline]
    pub(crate) fn part(&self) -> &Rc<Container> {
        &self.part
    }

    #[inline]
    pub(crate) fn behind(&self) -> Option<Behind> {
        self.behind.get()
    }

    // ANCHOR: gate
    pub(crate) fn close(&self, behind: Behind) {
        if self.behind.get() != Some(behind) {
            self.lift();
            self.behind.set(Some(behind));
            self.part.gates().closed.borrow_mut().push(behind);
            CLOSED.set(CLOSED.get() + 1);
        }
    }

    /// Lets the waiting sources go on, here and now, until a gate closes again.
    #[inline]
    pub(crate) fn open(&self) {
        if self.behind.get().is_some() {
            self.lift();
            self.part.gates().resume();
        }
    }
    // ANCHOR_END: gate

    /// Says that it will never open, so that what waits for it is freed.
    pub(crate) fn jam(&self) {
        let gates = self.part.gates();
        gates.is_jammed.set(true);
        drop(gates.lines.take());
    }

    fn lift(&self) {
        if let Some(behind) = self.behind.take() {
            let mut closed = self.part.gates().closed.borrow_mut();
            let index = closed.iter().position(|it| *it == behind);
            index.map(|index| closed.remove(index));
            CLOSED.set(CLOSED.get() - 1);
        }
    }
}

impl Drop for Gate {
    #[inline]
    fn drop(&mut self) {
        if self.behind.get().is_some() {
            self.lift();
        }
    }
}

#[inline(always)]
pub(crate) fn is_any_gate_closed() -> bool {
    CLOSED.get() > 0
}

/// The gates of one part, and the sources that wait at them.
#[derive(Default)]
pub(super) struct Gates {
    closed: RefCell<SmallVec<[Behind; 2]>>,
    /// One for each [`Kind`].
    lines: RefCell<[BTreeMap<Key, Resume>; 2]>,
    issued: Cell<i64>,
    /// Negative while a source is being resumed, and smaller each time. An iterator that pauses
    /// meanwhile so goes ahead of those that were below it on the stack.
    rank: Cell<i64>,
    /// Which line goes first next time.
    turn: Cell<usize>,
    is_jammed: Cell<bool>,
}

/// A rank, and then the order of coming.
type Key = (i64, i64);

type Resume = Box<dyn FnOnce()>;

impl Gates {
    fn resume(&self) {
        // A call further down the stack is at it already.
        if self.rank.get() < 0 {
            return;
        }
        let mut failure = FirstPanic::default();
        while let Some(resume) = self.next() {
            self.rank.set(-self.issue());
            failure.catch(resume);
        }
        self.rank.set(0);
        failure.resume();
    }

    fn next(&self) -> Option<Resume> {
        if !self.closed.borrow().is_empty() {
            return None;
        }
        let (mut lines, first) = (self.lines.borrow_mut(), self.turn.get());
        let line = first ^ usize::from(lines[first].is_empty());
        let (_, resume) = lines[line].pop_first()?;
        self.turn.set(line ^ 1);
        Some(resume)
    }

    fn issue(&self) -> i64 {
        self.issued.set(self.issued.get() + 1);
        self.issued.get()
    }
}

impl Container {
    fn gates(&self) -> &Gates {
        self.gates.get_or_init(Box::default)
    }

    /// Whether a gate of this very part is closed for one of the reasons that `counts`.
    #[inline]
    pub(crate) fn is_behind(&self, counts: impl Fn(Behind) -> bool) -> bool {
        let closed = |gates: &Gates| gates.closed.borrow().iter().any(|it| counts(*it));
        self.gates.get().is_some_and(|gates| closed(gates))
    }

    // ANCHOR: closed_gate
    /// The nearest part, from this one up, at which a source must wait.
    #[inline]
    pub(crate) fn closed_gate(self: &Rc<Self>, kind: Kind) -> Option<Rc<Self>> {
        if !is_any_gate_closed() {
            return None;
        }
        let counts = |behind| kind == Kind::Iterator || behind != Behind::Burst;
        self.path().find(|part| part.is_behind(counts))
    }
    // ANCHOR_END: closed_gate

    /// Has `resume` called when this part's gates are open and its turn has come.
    pub(crate) fn line_up(self: &Rc<Self>, kind: Kind, resume: Resume) -> Spot {
        let gates = self.gates();
        let key = match kind {
            Kind::Iterator => (gates.rank.get(), gates.issue()),
            Kind::Stream => (0, gates.issue()),
        };
        if !gates.is_jammed.get() {
            gates.lines.borrow_mut()[kind as usize].insert(key, resume);
        }
        Spot(Rc::downgrade(self), kind, key)
    }

    pub(crate) fn has_line(&self) -> bool {
        let lines = self.gates().lines.borrow();
        lines.iter().any(|line| !line.is_empty())
    }
}

/// Where one source waits.
pub(crate) struct Spot(Weak<Container>, Kind, Key);

impl Spot {
    /// Drops what was to be resumed, if it is still there.
    pub(crate) fn leave(self) {
        if let Some(part) = self.0.upgrade() {
            let _resume = part.gates().lines.borrow_mut()[self.1 as usize].remove(&self.2);
        }
    }
}
