//! `group_by`: the open groups, and the timers that end those that are idle.

use std::collections::HashMap;
use std::hash::Hash;
use std::mem::take;
use std::rc::{Rc, Weak};
use std::time::Duration;

use super::group::{Feed, Group, Members};
use crate::first_panic::FirstPanic;
use crate::observable::{
    Guarded, Mailbox, Observable, Observer, Recipient, Subject, end, stateful,
};
use crate::operators::{Pauses, execute_schedule};
use crate::scheduler::{Async, Scheduler};
use crate::{Subscription, host};

/// The observable that [`group_by`](super::CombiningOperators::group_by) returns.
#[derive(Clone)]
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct GroupBy<S, F, Sch = Async> {
    pub(super) source: S,
    pub(super) key_of: F,
    pub(super) idle: Duration,
    pub(super) scheduler: Sch,
}

choose_scheduler!(GroupBy<S, F> { source, key_of, idle });

impl<S, F, Sch> GroupBy<S, F, Sch> {
    /// Completes and forgets a group that has had no value for `idle`. A later value with its key
    /// starts a new one.
    ///
    /// Time in which the source is paused does not count, unless it has sent 1,024 other values since
    /// the group's last.
    #[doc(alias = "duration")]
    pub fn expire_after(self, idle: Duration) -> Self {
        Self { idle, ..self }
    }
}

impl<S, K, F, Sch> Observable for GroupBy<S, F, Sch>
where
    S: Observable<Item: Clone, Error: Clone>,
    K: Clone + Eq + Hash + 'static,
    F: FnMut(&S::Item) -> K + 'static,
    Sch: Scheduler,
{
    type Item = Group<K, S::Item, S::Error>;
    type Error = S::Error;

    fn attach(self, observer: impl Observer<Self::Item, S::Error>, subscription: &Subscription) {
        let (out, feed) = (
            Guarded::new(observer, subscription),
            Feed::new(subscription),
        );
        let (source, mut key_of) = (feed.subscription.child(), self.key_of);
        let pauses = Rc::<Pauses>::default();
        if self.idle != Duration::MAX {
            host::end_with_host(&feed.subscription);
            Pauses::count(&pauses, &source, self.scheduler.clone());
            let last = pauses.clone();
            feed.subscription.add_teardown(move || last.forget());
        }
        let groups = |inbox| Groups {
            open: HashMap::new(),
            out: Some(out),
            feed: feed.clone(),
            count: 0,
            idle: self.idle,
            scheduler: self.scheduler,
            pauses: pauses.clone(),
            parked: Vec::new(),
            inbox,
        };
        let groups = Rc::new_cyclic(|this: &Weak<Mailbox<_, Groups<K, _, _, _, _>>>| {
            Mailbox::new(groups(this.clone()), None)
        });
        let observer = stateful(
            groups,
            move |groups, value| groups.send(Event::Next(key_of(&value), value)),
            |groups, ending| groups.send(Event::End(ending)),
        );
        self.source.attach(observer, &source);
    }
}

enum Event<K, T, E> {
    Next(K, T),
    /// That group's timer has fired.
    Due(K),
    Resumed,
    End(Result<(), E>),
}

/// The mailbox of [`Groups`], whose type could not be named inside it.
trait Inbox<K, T, E> {
    fn post(&self, event: Event<K, T, E>);
}

impl<K, T, E, R: Recipient<Event<K, T, E>>> Inbox<K, T, E> for Mailbox<Event<K, T, E>, R> {
    fn post(&self, event: Event<K, T, E>) {
        self.send(event);
    }
}

struct Groups<K, T: Clone + 'static, E: Clone + 'static, O, Sch> {
    open: HashMap<K, Open<T, E>>,
    out: Option<Guarded<O>>,
    feed: Rc<Feed>,
    /// How many values have come.
    count: u64,
    idle: Duration,
    scheduler: Sch,
    pauses: Rc<Pauses>,
    /// The groups whose timers fired during this pause, and how long each has left.
    parked: Vec<(K, Duration)>,
    inbox: Weak<dyn Inbox<K, T, E>>,
}

struct Open<T: Clone + 'static, E: Clone + 'static> {
    values: Subject<T, E>,
    members: Rc<Members>,
    /// The numbers of its first value and its last.
    first: u64,
    last: u64,
    /// When the last came, and how long the source had been paused by then.
    heard: (Duration, Duration),
}

/// After this many values for other groups, a group's silence is its own however the source paused.
/// Otherwise none would ever expire under a steady overload.
const SURELY_IDLE: u64 = 1024;

impl<K, T, E, O, Sch> Recipient<Event<K, T, E>> for Groups<K, T, E, O, Sch>
where
    K: Clone + Eq + Hash + 'static,
    T: Clone,
    E: Clone,
    O: Observer<Group<K, T, E>, E>,
    Sch: Scheduler,
{
    fn receive(&mut self, event: Event<K, T, E>) {
        let feed = self.feed.subscription.clone();
        feed.protect(|| match event {
            _ if feed.is_closed() => {}
            Event::Next(key, value) => self.route(key, value),
            Event::Due(key) => self.expire_if_idle(key),
            Event::Resumed => {
                for (key, left) in take(&mut self.parked) {
                    self.look_again(key, left);
                }
            }
            Event::End(ending) => self.end(ending),
        });
    }
}

impl<K, T, E, O, Sch> Groups<K, T, E, O, Sch>
where
    K: Clone + Eq + Hash + 'static,
    T: Clone,
    E: Clone,
    O: Observer<Group<K, T, E>, E>,
    Sch: Scheduler,
{
    fn route(&mut self, key: K, value: T) {
        self.count += 1;
        let expires = self.idle != Duration::MAX;
        let heard = if expires {
            self.time()
        } else {
            Default::default()
        };
        if let Some(group) = self.open.get_mut(&key) {
            (group.last, group.heard) = (self.count, heard);
            return group.send(value);
        }
        let Some(out) = self.out.as_mut().filter(|out| !out.is_closed()) else {
            return;
        };
        let group = Open {
            values: Subject::new(),
            members: Members::new(&self.feed),
            first: self.count,
            last: self.count,
            heard,
        };
        out.on_next(Group {
            key: key.clone(),
            values: group.values.clone().into_source(),
            members: group.members.clone(),
        });
        group.send(value);
        if expires {
            self.look_again(key.clone(), self.idle);
        }
        self.open.insert(key, group);
    }

    fn time(&self) -> (Duration, Duration) {
        let now = self.scheduler.now();
        (now, self.pauses.total(|| now))
    }

    fn look_again(&self, key: K, delay: Duration) {
        let (feed, inbox) = (&self.feed.subscription, self.inbox.upgrade());
        if let Some(inbox) = inbox.filter(|_| !feed.is_closed()) {
            trace!(feed.scheduling_for("group_by"));
            execute_schedule(feed, &self.scheduler, delay, move || {
                inbox.post(Event::Due(key))
            });
        }
    }

    fn expire_if_idle(&mut self, key: K) {
        let Some(group) = self.open.get(&key) else {
            return;
        };
        let (now, paused) = self.time();
        let mut waited = now.saturating_sub(group.heard.0);
        if self.count - group.last < SURELY_IDLE {
            waited = waited.saturating_sub(paused.saturating_sub(group.heard.1));
        }
        if waited >= self.idle {
            self.open
                .remove(&key)
                .iter()
                .for_each(|it| it.values.complete());
        } else if self.pauses.is_paused() {
            self.parked.push((key, self.idle - waited));
            let inbox = self.inbox.upgrade();
            (self.pauses).afterwards(move || inbox.iter().for_each(|it| it.post(Event::Resumed)));
        } else {
            self.look_again(key, self.idle - waited);
        }
    }

    fn end(&mut self, ending: Result<(), E>) {
        let mut groups = Vec::from_iter(take(&mut self.open).into_values());
        groups.sort_unstable_by_key(|group| group.first);
        let mut failure = FirstPanic::default();
        for group in groups {
            failure.catch(|| end(group.values, ending.clone()));
        }
        if let Some(out) = self.out.take() {
            failure.catch(|| end(out, ending));
        }
        failure.catch(|| self.feed.subscription.unsubscribe());
        failure.resume();
    }
}

impl<T: Clone, E: Clone> Open<T, E> {
    #[inline]
    fn send(&self, value: T) {
        self.values.next(value);
        self.members.delivered();
    }
}

debug_only!(GroupBy<S, F, Sch> { source: S });
