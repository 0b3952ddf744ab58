//! What ends with a subscription. Members may have members of their own, and are walked with a
//! list, never by recursion, so a chain of any depth can be cancelled or dropped on a small stack.

use std::rc::{Rc, Weak};

use smallvec::SmallVec;

use super::{Container, Handle, Subscription};
use crate::first_panic::FirstPanic;
use crate::line::Ticket;
use crate::short_line::ShortLine;
use crate::stack::with_room;

pub(super) enum Member {
    Child(Subscription),
    Teardown(Box<dyn FnOnce()>),
    Release(Weak<dyn Release>, Ticket),
}

/// A teardown that needs no box, since it is a method of something that is in an `Rc` already.
pub(crate) trait Release: 'static {
    /// Lets go of whatever it keeps under `ticket`, for a subscription that has ended.
    fn release(&self, ticket: Ticket);
}

/// In the order in which they were added.
#[derive(Default)]
pub(super) struct Members {
    /// Nothing may join it while there is a `newest`.
    pub(super) line: ShortLine<Member, 2>,
    /// The last member, if that is a part. It has no ticket, and stays here when it ends.
    pub(super) newest: Option<Rc<Container>>,
}

impl Members {
    #[inline(always)]
    fn pop(&mut self) -> Option<Member> {
        let child = |part| Member::Child(Subscription(Handle::Part(part)));
        (self.line.pop_front()).or_else(|| self.newest.take().map(child))
    }

    #[inline(always)]
    fn take_lone_release(&mut self) -> Option<(Weak<dyn Release>, Ticket)> {
        let is_it = |it: &Member| self.newest.is_none() && matches!(it, Member::Release(..));
        match self.line.take_lone(is_it) {
            Some(Member::Release(keeper, ticket)) => Some((keeper, ticket)),
            _ => None,
        }
    }
}

/// The containers that a walk has entered and not finished, innermost last.
type Path = SmallVec<Rc<Container>, 8>;

impl Container {
    #[inline(always)]
    fn has_members(&self) -> bool {
        let members = self.members.borrow();
        !members.line.is_bare() || members.newest.is_some()
    }

    /// Ends every member, although some may panic.
    #[inline(always)]
    pub(super) fn end_members(&self) {
        if self.has_members() {
            self.end_each();
        }
    }

    fn end_each(&self) {
        if !self.end_lone_release() {
            self.walk(Member::end);
        }
    }

    /// Most subscriptions hold just this: the way out of one source.
    #[inline(always)]
    fn end_lone_release(&self) -> bool {
        let lone = self.members.borrow_mut().take_lone_release();
        let Some((keeper, ticket)) = lone else {
            return false;
        };
        with_room(|| release(keeper, ticket));
        true
    }

    #[inline(never)]
    fn walk(&self, visit: impl Fn(Member, &mut Path)) {
        let (mut failure, mut path) = (FirstPanic::default(), Path::new());
        with_room(|| {
            loop {
                let current = path.last().map_or(self, Rc::as_ref);
                let member = current.members.borrow_mut().pop();
                match member {
                    Some(member) => failure.catch(|| visit(member, &mut path)),
                    None if path.pop().is_some() => {}
                    None => break,
                }
            }
        });
        failure.resume();
    }
}

impl Member {
    /// A child is only closed. It is left on the path, for the walk to end its members.
    #[inline(always)]
    fn end(self, path: &mut Path) {
        match self {
            Self::Teardown(teardown) => teardown(),
            Self::Release(keeper, ticket) => release(keeper, ticket),
            Self::Child(child) if child.is_closed() => {}
            Self::Child(Subscription(Handle::Part(part))) => {
                part.close();
                if !part.end_lone_release() && part.has_members() {
                    path.push(part);
                }
            }
            Self::Child(Subscription(Handle::Action(action))) => {
                trace!(action.report_closing());
                if let Some(links) = action.links().get() {
                    links.close();
                    path.push(links.clone());
                }
                action.close();
            }
        }
    }

    /// The same for a parent that is freed without having ended.
    fn free(self, path: &mut Path) {
        match &self {
            Self::Child(Subscription(Handle::Part(part))) if Rc::strong_count(part) == 1 => {
                path.push(part.clone());
            }
            Self::Child(Subscription(Handle::Action(it))) if Rc::strong_count(it) == 1 => {
                path.extend(it.links().get().cloned());
            }
            _ => {}
        }
    }
}

#[inline(always)]
pub(super) fn release(keeper: Weak<dyn Release>, ticket: Ticket) {
    if let Some(keeper) = keeper.upgrade() {
        keeper.release(ticket);
    }
}

impl Drop for Container {
    #[inline]
    fn drop(&mut self) {
        if self.has_members() {
            self.walk(Member::free);
        }
    }
}
