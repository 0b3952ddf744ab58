//! The graph of parents and children. It is walked with a list of its own, never by recursion,
//! so a chain of any depth can be cancelled or dropped on a small stack.

use std::cell::Cell;
use std::rc::{Rc, Weak};

use smallvec::SmallVec;

use super::Node;
use crate::first_panic::FirstPanic;
use crate::line::{Line, Ticket};
use crate::stack::with_room;
#[cfg(feature = "tracing")]
use crate::trace::{actions::Tag, fields::Origin};

/// One word until it is used, since most actions have no parent and no teardown.
#[derive(Default)]
pub(crate) struct Links(Cell<Option<Box<Family>>>);

struct Family {
    parents: SmallVec<[Parent; 1]>,
    members: Line<Member>,
    /// What is reported of an action is here, because the action itself has no room.
    #[cfg(feature = "tracing")]
    tag: Option<Box<Tag>>,
    #[cfg(feature = "tracing")]
    origin: Option<Origin>,
}

/// A parent, and this node's ticket among its members.
type Parent = (Weak<dyn Node>, Ticket);

const NO_FAMILY: Family = Family {
    parents: SmallVec::new_const(),
    members: Line::new(),
    #[cfg(feature = "tracing")]
    tag: None,
    #[cfg(feature = "tracing")]
    origin: None,
};

pub(super) enum Member {
    Child(Rc<dyn Node>),
    Teardown(Box<dyn FnOnce()>),
}

/// The families that a walk has entered and not finished, innermost last.
type Path = SmallVec<[Box<Family>; 8]>;

impl Links {
    /// Leaves every parent, calls `close`, then ends the children and runs the teardowns.
    #[inline(always)]
    pub(crate) fn end(&self, close: impl Fn()) {
        match self.0.take() {
            None => close(),
            Some(family) => with_room(|| end_family(family, &close)),
        }
    }

    /// Ends each stream that this node is a child of.
    pub(crate) fn end_streams(&self) {
        let Some(family) = self.0.take() else { return };
        let parents = family
            .parents
            .iter()
            .filter_map(|(it, _)| it.upgrade()?.into_container());
        let streams = Vec::from_iter(parents.filter(|parent| parent.is_stream()));
        self.0.set(Some(family));
        let mut failure = FirstPanic::default();
        for stream in streams {
            failure.catch(|| stream.end_stream());
        }
        failure.resume();
    }

    #[inline(always)]
    pub(super) fn push(&self, member: Member) -> Ticket {
        self.edit(|family| family.members.push_back(member))
    }

    #[cfg(any(feature = "futures", feature = "threads"))]
    pub(super) fn remove(&self, ticket: Ticket) -> Option<Member> {
        self.edit(|family| family.members.remove(ticket))
    }

    /// `edit` must not run user code, so it hands back whatever it takes out.
    #[inline(always)]
    fn edit<R>(&self, edit: impl FnOnce(&mut Family) -> R) -> R {
        let mut family = self.0.take().unwrap_or_else(|| Box::new(NO_FAMILY));
        let result = edit(&mut family);
        self.0.set(Some(family));
        result
    }
}

#[cfg(feature = "tracing")]
impl Links {
    #[inline]
    pub(crate) fn tag(&self) -> Option<Tag> {
        self.read(|family| family.tag.as_deref().copied())
    }

    pub(crate) fn set_tag(&self, tag: Tag) {
        self.edit(|family| **family.tag.get_or_insert_with(|| Box::new(tag)) = tag);
    }

    #[inline]
    pub(crate) fn origin(&self) -> Option<Origin> {
        self.read(|family| family.origin)
    }

    pub(crate) fn set_origin(&self, origin: Origin) {
        self.edit(|family| family.origin = Some(origin));
    }

    /// Unlike `edit`, this makes no family.
    #[inline]
    fn read<R>(&self, read: impl FnOnce(&Family) -> Option<R>) -> Option<R> {
        let family = self.0.take()?;
        let result = read(&family);
        self.0.set(Some(family));
        result
    }
}

pub(super) fn adopt(parent: &Rc<dyn Node>, child: Rc<dyn Node>) {
    if Rc::ptr_eq(parent, &child) {
        return;
    }
    child.links().edit(|Family { parents, .. }| {
        if parents.last().is_some_and(|last| is(parent, last)) {
            return;
        }
        if parents.len() == parents.capacity() {
            // Forget parents that were dropped, and leave room so that this stays rare.
            parents.retain(|(parent, _)| parent.strong_count() > 0);
            parents.reserve(parents.len());
        }
        let ticket = parent.links().push(Member::Child(child.clone()));
        parents.push((Rc::downgrade(parent), ticket));
    });
}

pub(super) fn disown(parent: &Rc<dyn Node>, child: &dyn Node) {
    let named = child.links().edit(|Family { parents, .. }| {
        let named: SmallVec<[Parent; 1]>;
        (named, *parents) = parents.drain(..).partition(|it| is(parent, it));
        named
    });
    named.into_iter().for_each(leave);
}

fn is(node: &Rc<dyn Node>, (parent, _): &Parent) -> bool {
    std::ptr::addr_eq(Rc::as_ptr(node), parent.as_ptr())
}

#[inline]
fn leave((parent, ticket): Parent) {
    if let Some(parent) = parent.upgrade().filter(|parent| !parent.is_closed()) {
        drop(parent.links().edit(|family| family.members.remove(ticket)));
    }
}

fn end_family(family: Box<Family>, close: &dyn Fn()) {
    let mut failure = FirstPanic::default();
    let mut path = Path::new();
    failure.catch(|| enter(&mut path, Some(family), close));
    while let Some(member) = next_member(&mut path) {
        failure.catch(|| match member {
            Member::Teardown(teardown) => teardown(),
            Member::Child(child) if child.is_closed() => {}
            Member::Child(child) => {
                trace!(child.report_closing());
                enter(&mut path, child.links().0.take(), &|| child.close());
            }
        });
    }
    failure.resume();
}

/// Closes one node, and leaves its members on the path for the walk to end.
fn enter(path: &mut Path, family: Option<Box<Family>>, close: &dyn Fn()) {
    if let Some(mut family) = family {
        while let Some(parent) = family.parents.pop() {
            leave(parent);
        }
        path.push(family);
    }
    close();
}

fn next_member(path: &mut Path) -> Option<Member> {
    loop {
        match path.last_mut()?.members.pop_front() {
            Some(member) => return Some(member),
            None => path.pop(),
        };
    }
}

impl Drop for Links {
    #[inline]
    fn drop(&mut self) {
        if let Some(family) = self.0.take() {
            with_room(|| drop_family(family));
        }
    }
}

fn drop_family(family: Box<Family>) {
    let mut path = Path::from_iter([family]);
    while let Some(member) = next_member(&mut path) {
        match member {
            Member::Child(child) if Rc::strong_count(&child) == 1 => {
                path.extend(child.links().0.take())
            }
            _ => {}
        }
    }
}
