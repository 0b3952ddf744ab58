//! Back-pressure. A consumer that is behind closes a gate on the subscription that it gave its
//! source, and a source that can wait looks up the tree of parts for one.

use std::cell::{Cell, OnceCell, RefCell};
use std::iter::successors;
use std::rc::{Rc, Weak};

use super::Container;
use super::lineup::{Key, Lineup, Resume};
use crate::first_panic::FirstPanic;

thread_local! {
    /// How many gates are closed on this thread. While none is, no source need look.
    static CLOSED: Cell<usize> = const { Cell::new(0) };
}

/// How many values queue at a consumer before it pauses a source whose timing matters.
pub(crate) const SLACK: u8 = 16;

/// Why a consumer is behind.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(not(all(feature = "futures", feature = "threads")), allow(dead_code))]
pub(crate) enum Behind {
    /// Values pile up only because their source has not returned. So only iterators need wait.
    Burst,
    /// It has as much work as it may take on.
    Busy,
    /// A channel has no room.
    Full,
    /// A buffer has no room, and its reader is somewhere else.
    Unread,
    /// It wants nothing more, whoever else does.
    Paused,
}

impl Behind {
    const ALL: [Self; 5] = [
        Self::Burst,
        Self::Busy,
        Self::Full,
        Self::Unread,
        Self::Paused,
    ];
}

/// The two kinds of source that wait.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    /// It would have sent all its values in one call, so it keeps the order of the call stack.
    Iterator,
    /// It takes turns with others, once the iterators have finished.
    Stream,
}

/// A consumer on another thread. News of it comes by way of the loop, unless somebody asks.
pub(crate) trait Remote {
    /// Opens its gate if there is room. With `wait`, it may block the thread until there is.
    fn catch_up(&self, wait: bool);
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
    #[inline]
    pub(crate) fn close(&self, behind: Behind) {
        if self.behind.get() != Some(behind) {
            self.lift();
            self.behind.set(Some(behind));
            self.part.gates().count(behind, 1);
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

    /// Closes it, and says how many values are queuing at the consumer.
    #[inline]
    pub(crate) fn close_with(&self, behind: Behind, queued: usize) {
        self.close(behind);
        self.part.gates().queued.set(queued);
    }

    pub(crate) fn set_cause(&self, cause: &Rc<Container>) {
        self.part.gates().cause.replace(Rc::downgrade(cause));
    }

    #[cfg(feature = "threads")]
    pub(crate) fn set_remote(&self, remote: Weak<dyn Remote>) {
        self.part.gates().remote.get_or_init(|| remote);
    }

    /// Says that it will never open, so that what waits for it is freed.
    pub(crate) fn jam(&self) {
        let gates = self.part.gates();
        gates.is_jammed.set(true);
        drop(gates.lines.take());
    }

    #[inline]
    fn lift(&self) {
        if let Some(behind) = self.behind.take() {
            self.part.gates().count(behind, -1);
        }
    }
}

impl Drop for Gate {
    #[inline]
    fn drop(&mut self) {
        self.lift();
    }
}

#[inline(always)]
pub(crate) fn is_any_gate_closed() -> bool {
    CLOSED.get() > 0
}

#[inline(always)]
pub(crate) fn closed_gate_count() -> usize {
    CLOSED.get()
}

/// The gates of one part, and the sources that wait at them.
#[derive(Default)]
pub(super) struct Gates {
    /// How many are closed, for each reason.
    closed: [Cell<u32>; Behind::ALL.len()],
    /// One for each [`Kind`].
    lines: RefCell<[Lineup; 2]>,
    issued: Cell<i64>,
    /// Negative while a source is being resumed, and smaller each time. An iterator that pauses
    /// meanwhile so goes ahead of those that were below it on the stack.
    rank: Cell<i64>,
    queued: Cell<usize>,
    /// The gate for which a fork has closed this one.
    cause: RefCell<Weak<Container>>,
    remote: OnceCell<Weak<dyn Remote>>,
    is_jammed: Cell<bool>,
}

impl Gates {
    #[inline(always)]
    fn count(&self, behind: Behind, change: i32) {
        let closed = &self.closed[behind as usize];
        closed.set(closed.get().wrapping_add_signed(change));
        CLOSED.set(CLOSED.get().wrapping_add_signed(change as isize));
    }

    #[inline(always)]
    fn is_closed(&self, counts: impl Fn(Behind) -> bool) -> bool {
        let is_closed = |behind: Behind| self.closed[behind as usize].get() > 0 && counts(behind);
        Behind::ALL.into_iter().any(is_closed)
    }

    fn resume(&self) {
        // A call further down the stack is at it already.
        if self.rank.get() < 0 {
            return;
        }
        let mut failure = FirstPanic::default();
        while let Some(resume) = self.next() {
            self.rank.set(-self.issue());
            failure.catch(|| resume.resume());
        }
        self.rank.set(0);
        failure.resume();
    }

    #[inline(always)]
    fn next(&self) -> Option<Box<dyn Resume>> {
        if self.is_closed(|_| true) {
            return None;
        }
        let mut lines = self.lines.borrow_mut();
        lines.iter_mut().find_map(Lineup::pop_first)
    }

    #[inline(always)]
    fn insert(&self, kind: Kind, key: Key, resume: Box<dyn Resume>) {
        if !self.is_jammed.get() {
            self.lines.borrow_mut()[kind as usize].insert(key, resume);
        }
    }

    #[inline]
    fn issue(&self) -> i64 {
        self.issued.update(|count| count + 1);
        self.issued.get()
    }
}

impl Container {
    #[inline]
    fn gates(&self) -> &Gates {
        self.gates.get_or_init(Box::default)
    }

    /// Whether a gate of this very part is closed for one of the reasons that `counts`.
    #[inline]
    pub(crate) fn is_behind(&self, counts: impl Fn(Behind) -> bool) -> bool {
        self.gates.get().is_some_and(|it| it.is_closed(counts))
    }

    // ANCHOR: closed_gate
    /// The nearest part, from this one up, at which a source must wait.
    #[inline(always)]
    pub(crate) fn closed_gate(self: &Rc<Self>, kind: Kind) -> Option<Rc<Self>> {
        is_any_gate_closed().then(|| self.nearest_closed_gate(kind))?
    }

    #[inline]
    fn nearest_closed_gate(self: &Rc<Self>, kind: Kind) -> Option<Rc<Self>> {
        match self.stops(kind, 0) {
            true => Some(self.clone()),
            false => self.closed_gates(kind).next(),
        }
    }

    #[inline]
    pub(crate) fn closed_gates(self: &Rc<Self>, kind: Kind) -> impl Iterator<Item = Rc<Self>> {
        let mut slack = 0;
        self.path().filter(move |part| {
            let stops = part.stops(kind, slack);
            slack = slack.max(part.flags.slack.get().into());
            stops
        })
    }
    // ANCHOR_END: closed_gate

    /// A stream waits out a burst only if it would overtake an iterator, perhaps one of its own.
    #[inline]
    fn stops(&self, kind: Kind, slack: usize) -> bool {
        self.is_behind(|behind| match behind {
            Behind::Burst => kind == Kind::Iterator || !self.gates().lines.borrow()[0].is_empty(),
            _ => slack == 0 || self.queued() >= slack,
        })
    }

    /// How far behind the consumer at this part is, in values.
    pub(crate) fn queued(&self) -> usize {
        match self.gates.get() {
            _ if self.is_behind(|behind| behind == Behind::Paused) => usize::MAX,
            Some(gates) if self.is_behind(|behind| behind != Behind::Burst) => gates.queued.get(),
            _ => 0,
        }
    }

    /// This closed gate, and those beyond any forks that it is closed for.
    pub(crate) fn causes(self: Rc<Self>) -> impl Iterator<Item = Rc<Self>> {
        let cause = |gate: &Rc<Self>| gate.gates().cause.borrow().upgrade();
        successors(Some(self), cause).take_while(|gate| gate.is_behind(|_| true))
    }

    /// For a source that may never return to its loop. See [`Remote::catch_up`].
    #[cold]
    pub(crate) fn catch_up(self: &Rc<Self>, wait: bool) {
        if self.closed_gate(Kind::Stream).is_some() {
            let remotes = self.path();
            let remotes = remotes.filter_map(|it| it.gates.get()?.remote.get()?.upgrade());
            remotes.for_each(|remote| remote.catch_up(wait));
        }
    }

    /// Has `resume` called when this part's gates are open and its turn has come.
    #[inline(always)]
    pub(crate) fn line_up(self: &Rc<Self>, kind: Kind, resume: Box<dyn Resume>) -> Spot {
        let gates = self.gates();
        let key = match kind {
            Kind::Iterator => (gates.rank.get(), gates.issue()),
            Kind::Stream => (0, gates.issue()),
        };
        gates.insert(kind, key, resume);
        Spot(Rc::downgrade(self), kind, key)
    }

    pub(crate) fn has_line(&self) -> bool {
        let lines = self.gates().lines.borrow();
        lines.iter().any(|line| !line.is_empty())
    }
}

/// Where one source waits.
#[derive(Clone)]
pub(crate) struct Spot(Weak<Container>, Kind, Key);

impl Spot {
    /// Puts `resume` back in this place of the line.
    pub(crate) fn take(&self, resume: Box<dyn Resume>) {
        if let Some(part) = self.0.upgrade() {
            part.gates().insert(self.1, self.2, resume);
        }
    }

    pub(crate) fn gate(&self) -> Option<Rc<Container>> {
        self.0.upgrade()
    }

    /// Drops what was to be resumed, if it is still there.
    pub(crate) fn leave(self) {
        if let Some(part) = self.0.upgrade() {
            let _resume = part.gates().lines.borrow_mut()[self.1 as usize].remove(self.2);
        }
    }
}
