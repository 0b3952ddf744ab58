//! The graph of parents and children. No user code runs while a part of it is borrowed.

use std::mem::ManuallyDrop;
use std::rc::{Rc, Weak};

use super::members::{Member, Release, release};
use super::{Container, Subscription};
use crate::first_panic::FirstPanic;
use crate::line::Ticket;

/// Those that have given a container a ticket. Few have more than one.
pub(super) struct Parents {
    last: Option<Parent>,
    #[expect(clippy::box_collection, reason = "one word, where it is not used")]
    earlier: Option<Box<Vec<Parent>>>,
}

/// A parent, and the child's ticket among its members.
type Parent = (Weak<Container>, Ticket);

impl Parents {
    pub(super) const NONE: Self = Self {
        last: None,
        earlier: None,
    };

    #[inline(always)]
    fn push(&mut self, parent: Parent) {
        if let Some(last) = self.last.replace(parent) {
            self.keep(last);
        }
    }

    #[cold]
    fn keep(&mut self, parent: Parent) {
        let earlier = self.earlier.get_or_insert_default();
        if earlier.len() == earlier.capacity() {
            // Forget parents that were dropped, and leave room so that this stays rare.
            earlier.retain(|(parent, _)| parent.strong_count() > 0);
            earlier.reserve(earlier.len());
        }
        earlier.push(parent);
    }

    fn iter(&self) -> impl Iterator<Item = &Parent> {
        let earlier = self.earlier.iter().flat_map(|it| it.iter());
        earlier.chain(&self.last)
    }
}

impl Container {
    /// Closes it and ends all that it holds, unless it has closed already.
    #[inline(always)]
    pub(crate) fn unsubscribe(&self) {
        if !self.is_closed() {
            self.close();
            self.end_members();
        }
    }

    /// Leaves every parent. The caller goes on to end the members.
    #[inline(always)]
    pub(super) fn close(&self) {
        self.flags.closed.set(true);
        if self.parents.borrow().last.is_some() {
            self.leave_parents();
        }
    }

    fn leave_parents(&self) {
        let mut parents = self.parents.borrow_mut();
        if let Some(last) = parents.last.take() {
            leave(&last);
        }
        if parents.earlier.is_some() {
            parents
                .earlier
                .take()
                .iter()
                .flat_map(|it| it.iter())
                .for_each(leave);
        }
    }

    // ANCHOR: child
    /// A new part of the same stream, which ends with this one.
    #[inline]
    pub(crate) fn child(self: &Rc<Self>) -> Rc<Self> {
        if let Some(newest) = &mut self.members.borrow_mut().newest {
            // If the last part has ended and nobody holds it, it can simply begin again.
            if Rc::get_mut(newest).is_some_and(|part| !self.is_closed() && part.reopen()) {
                return newest.clone();
            }
        }
        self.append(self.new_part())
    }
    // ANCHOR_END: child

    /// Like `child`, with an earlier one to use again if that can be done.
    #[inline]
    pub(crate) fn child_from(self: &Rc<Self>, mut earlier: Rc<Self>) -> Rc<Self> {
        if !self.is_closed() && Rc::get_mut(&mut earlier).is_some_and(Self::reopen) {
            return self.append(earlier);
        }
        drop(earlier);
        self.child()
    }

    fn append(self: &Rc<Self>, part: Rc<Self>) -> Rc<Self> {
        if self.is_closed() {
            part.close();
        } else {
            self.settle_newest();
            self.members.borrow_mut().newest = Some(part.clone());
        }
        part
    }

    /// Makes way for a later member.
    #[inline(always)]
    fn settle_newest(self: &Rc<Self>) {
        let newest = self.members.borrow_mut().newest.take();
        if let Some(part) = newest {
            self.settle(part);
        }
    }

    #[inline]
    fn settle(self: &Rc<Self>, part: Rc<Self>) {
        if !part.is_closed() {
            self.link(&part, part.handle());
        }
    }

    /// Has `keeper` let go of `ticket` when this ends, or now if it already has.
    #[inline(always)]
    pub(crate) fn release_at_end(self: &Rc<Self>, keeper: Weak<dyn Release>, ticket: Ticket) {
        match self.is_closed() {
            true => release(keeper, ticket),
            false => self.push(Member::Release(keeper, ticket)),
        }
    }

    #[inline(always)]
    pub(super) fn push(self: &Rc<Self>, member: Member) {
        let member = ManuallyDrop::new(member); // As in `Line::push_back`.
        self.settle_newest();
        (self.members.borrow_mut().line).push_back(ManuallyDrop::into_inner(member));
    }

    pub(super) fn adopt(self: &Rc<Self>, child: &Subscription) {
        self.settle_newest();
        let container = child.container();
        let is_known = (container.parents.borrow().last.iter()).any(|last| self.is(last));
        if !is_known && !Rc::ptr_eq(self, container) {
            self.link(container, child.clone());
        }
    }

    #[inline(always)]
    fn link(self: &Rc<Self>, container: &Self, child: Subscription) {
        let child = ManuallyDrop::new(child);
        let line = &mut self.members.borrow_mut().line;
        let ticket = line.push_back(Member::Child(ManuallyDrop::into_inner(child)));
        (container.parents.borrow_mut()).push((Rc::downgrade(self), ticket));
    }

    pub(super) fn disown(self: &Rc<Self>, child: &Self) {
        self.settle_newest();
        for parent in child.parents.replace(Parents::NONE).iter() {
            match self.is(parent) {
                true => leave(parent),
                false => child.parents.borrow_mut().push(parent.clone()),
            }
        }
    }

    fn is(self: &Rc<Self>, (parent, _): &Parent) -> bool {
        parent.as_ptr() == Rc::as_ptr(self)
    }

    /// Ends each stream that this has been added to.
    pub(crate) fn end_streams_above(&self) {
        let parents = Vec::from_iter(self.parents.borrow().iter().filter_map(|it| it.0.upgrade()));
        let mut failure = FirstPanic::default();
        for stream in parents.iter().filter(|parent| parent.is_stream()) {
            failure.catch(|| stream.end_stream());
        }
        failure.resume();
    }
}

/// Whoever calls this holds the child, so dropping the parent's handle to it runs no user code.
#[inline(always)]
fn leave((parent, ticket): &Parent) {
    if let Some(parent) = parent.upgrade().filter(|parent| !parent.is_closed()) {
        parent.members.borrow_mut().line.remove(*ticket);
    }
}
