//! One stream of `group_by`, and when its subscribers pause the source that all groups share.

use std::cell::{Cell, RefCell};
use std::convert::Infallible;
use std::fmt;
use std::rc::{Rc, Weak};

use crate::observable::{Fork, Observable, Observer, Subject};
use crate::short_line::ShortLine;
use crate::subscription::{Behind, Container, Kind, SLACK, is_any_gate_closed};
use crate::{Subscription, SubscriptionGuard};

/// The values with one key, from [`group_by`](super::CombiningOperators::group_by).
///
/// Like a subject, it sends only what comes after subscribing. So subscribe as soon as you get it,
/// as `merge_map` does.
#[derive(Clone)]
#[must_use = "an observable does nothing until it is subscribed to"]
#[doc(alias = "GroupedObservable")]
pub struct Group<K, T: Clone + 'static, E: Clone + 'static = Infallible> {
    pub(super) key: K,
    pub(super) values: Subject<T, E>,
    pub(super) members: Rc<Members>,
}

impl<K, T: Clone, E: Clone> Group<K, T, E> {
    /// What its values have in common.
    pub fn key(&self) -> &K {
        &self.key
    }
}

impl<K: 'static, T: Clone, E: Clone> Observable for Group<K, T, E> {
    type Item = T;
    type Error = E;

    fn attach(self, observer: impl Observer<T, E>, subscription: &Subscription) {
        self.values.attach(observer, subscription);
        let (members, part) = (self.members, Rc::downgrade(&Container::of(subscription)));
        members.feed.fork.add(subscription);
        let lease = members.feed.lease.upgrade();
        let ticket = members.parts.borrow_mut().push_back(part);
        subscription.add_teardown(move || {
            members.parts.borrow_mut().remove(ticket);
            drop(lease);
        });
    }
}

impl<K: fmt::Debug, T: Clone, E: Clone> fmt::Debug for Group<K, T, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut out = f.debug_struct("Group");
        out.field("key", &self.key).field("values", &self.values);
        out.finish()
    }
}

/// What all the groups have in common.
pub(super) struct Feed {
    pub(super) subscription: Subscription,
    /// The source stays for as long as the stream of groups, or any group, has a subscriber.
    lease: Weak<SubscriptionGuard>,
    /// Only for its news of pauses. To ask every group for each value would be too slow.
    fork: Rc<Fork>,
    outer: Weak<Container>,
    is_pausing: Cell<bool>,
}

impl Feed {
    pub(super) fn new(outer: &Subscription) -> Rc<Self> {
        let (fork, subscription, lease) = Fork::leased(outer);
        Rc::new(Self {
            subscription,
            lease,
            fork,
            outer: Rc::downgrade(&Container::of(outer)),
            is_pausing: Cell::new(false),
        })
    }

    /// Whether `gate` stands behind the place where the groups come together again.
    fn is_common(&self, gate: &Rc<Container>) -> bool {
        let outer = self.outer.upgrade();
        outer.is_some_and(|it| it.path().any(|part| Rc::ptr_eq(&part, gate)))
    }

    /// Where to wait for a subscriber, if it is far enough behind.
    fn gate_for(&self, part: &Rc<Container>) -> Option<Rc<Container>> {
        let gates = || part.closed_gates(Kind::Iterator);
        let is_far_behind = |gate: &Rc<Container>| {
            gate.is_behind(|behind| behind == Behind::Burst)
                || gate.queued() >= MOST_QUEUED && !self.fork.serves(gate)
        };
        let common = (gates().flat_map(Container::causes))
            .find(|it| it.queued() >= SLACK.into() && self.is_common(it));
        common.or_else(|| gates().find(is_far_behind))
    }

    fn wait_at(self: &Rc<Self>, gate: Rc<Container>) {
        self.is_pausing.set(true);
        let (this, pause) = (self.clone(), self.subscription.pause());
        // A teardown, since a gate that can never open drops what waits at it.
        let waiting = gate.handle().child();
        waiting.add_teardown(move || {
            this.is_pausing.set(false);
            drop(pause);
        });
        waiting.clone().when_resumed(move || waiting.unsubscribe());
    }
}

/// How many values may queue for one group. Until then the others go on.
const MOST_QUEUED: usize = 128;

/// The subscribers of one group.
pub(super) struct Members {
    feed: Rc<Feed>,
    parts: RefCell<ShortLine<Weak<Container>, 1>>,
}

impl Members {
    pub(super) fn new(feed: &Rc<Feed>) -> Rc<Self> {
        let (feed, parts) = (feed.clone(), RefCell::default());
        Rc::new(Self { feed, parts })
    }

    /// Called when they have had a value.
    #[inline]
    pub(super) fn delivered(&self) {
        if !is_any_gate_closed() || self.feed.is_pausing.get() {
            return;
        }
        let mut gate = None;
        self.parts.borrow_mut().for_each_mut(|part| {
            gate = gate.take().or_else(|| self.feed.gate_for(&part.upgrade()?));
        });
        gate.into_iter().for_each(|gate| self.feed.wait_at(gate));
    }
}
