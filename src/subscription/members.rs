//! What ends with a subscription. Members may have members of their own, and are walked with a
//! list, never by recursion, so a chain of any depth can be cancelled or dropped on a small stack.

use std::mem::ManuallyDrop;
use std::rc::{Rc, Weak};

use smallvec::SmallVec;

use super::{Container, Handle, Subscription};
use crate::first_panic::FirstPanic;
use crate::line::{Line, Ticket};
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

/// In the order in which they were added. Most have so few that nothing is allocated.
#[derive(Default)]
pub(super) struct Members {
    first: Option<Member>,
    second: Option<Member>,
    rest: Option<Box<Line<Member>>>,
    /// The last member, if that is a part. It has no ticket, and stays here when it ends.
    pub(super) newest: Option<Rc<Container>>,
}

const FIRST: Ticket = Ticket(u64::MAX);
const SECOND: Ticket = Ticket(u64::MAX - 1);

impl Members {
    /// There must be no `newest`.
    #[inline(always)]
    pub(super) fn push(&mut self, member: ManuallyDrop<Member>) -> Ticket {
        let (slot, ticket) = match self {
            Self {
                first: slot @ None,
                second: None,
                rest: None,
                ..
            } => (slot, FIRST),
            Self {
                second: slot @ None,
                rest: None,
                ..
            } => (slot, SECOND),
            Self { rest, .. } => {
                return rest
                    .get_or_insert_default()
                    .push_back(ManuallyDrop::into_inner(member))
            }
        };
        slot.get_or_insert(ManuallyDrop::into_inner(member));
        ticket
    }

    #[inline(always)]
    pub(super) fn remove(&mut self, ticket: Ticket) -> Option<Member> {
        match ticket {
            FIRST => self.first.take(),
            SECOND => self.second.take(),
            _ => self.rest.as_mut()?.remove(ticket),
        }
    }

    #[inline(always)]
    fn has_later(&self) -> bool {
        self.second.is_some() || self.rest.is_some() || self.newest.is_some()
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<Member> {
        if self.first.is_some() {
            return self.first.take();
        }
        if self.second.is_some() {
            return self.second.take();
        }
        if self.rest.as_ref().is_some_and(|rest| !rest.is_empty()) {
            return self.rest.as_mut()?.pop_front();
        }
        self.rest = None;
        let newest = self.newest.take()?;
        Some(Member::Child(Subscription(Handle::Part(newest))))
    }

    /// Most subscriptions hold just this: the way out of one source.
    #[inline(always)]
    fn take_lone_release(&mut self) -> Option<(Weak<dyn Release>, Ticket)> {
        let is_lone = !self.has_later();
        match (self.first).take_if(|first| is_lone && matches!(first, Member::Release(..))) {
            Some(Member::Release(keeper, ticket)) => Some((keeper, ticket)),
            _ => None,
        }
    }
}

/// The containers that a walk has entered and not finished, innermost last.
type Path = SmallVec<[Rc<Container>; 8]>;

impl Container {
    #[inline(always)]
    fn has_members(&self) -> bool {
        let members = self.members.borrow();
        members.first.is_some() || members.has_later()
    }

    /// Ends every member, although some may panic.
    #[inline(always)]
    pub(super) fn end_members(&self) {
        if self.has_members() {
            self.end_each();
        }
    }

    fn end_each(&self) {
        let lone = self.members.borrow_mut().take_lone_release();
        match lone {
            Some((keeper, ticket)) => with_room(|| release(keeper, ticket)),
            None => self.walk(Member::end),
        }
    }

    #[inline(never)]
    fn walk(&self, visit: impl Fn(Member, &mut Path)) {
        let (mut failure, mut path) = (FirstPanic::default(), Path::new());
        with_room(|| loop {
            let current = path.last().map_or(self, Rc::as_ref);
            let member = current.members.borrow_mut().pop();
            match member {
                Some(member) => failure.catch(|| visit(member, &mut path)),
                None if path.pop().is_some() => {}
                None => break,
            }
        });
        failure.resume();
    }
}

impl Member {
    /// A child is only closed. It is left on the path, for the walk to end its members.
    #[inline(always)]
    fn end(self, path: &mut Path) {
        let mut enter = |container: &Rc<Container>| {
            container.close();
            if container.has_members() {
                path.push(container.clone());
            }
        };
        match self {
            Self::Teardown(teardown) => teardown(),
            Self::Release(keeper, ticket) => release(keeper, ticket),
            Self::Child(child) if child.is_closed() => {}
            Self::Child(Subscription(Handle::Part(part))) => enter(&part),
            Self::Child(Subscription(Handle::Action(action))) => {
                trace!(action.report_closing());
                action.links().get().into_iter().for_each(enter);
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
