use std::cell::{Cell, OnceCell};
use std::fmt;
use std::rc::{Rc, Weak};

use crate::host::Home;
use crate::observable::{end, stateful, Fork, Observable, Observer, Subject};
use crate::Subscription;

/// The observable that [`share`](super::CombiningOperators::share) returns. Its clones share.
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct Share<S: Observable<Item: Clone, Error: Clone>>(Rc<Shared<S>>);

struct Shared<S: Observable<Item: Clone, Error: Clone>> {
    source: S,
    current: Cell<Option<Run<S>>>,
}

/// Only the running source owns the hub, since a subscriber may hold a clone of this `Share`.
type Run<S> = (Weak<Hub<S>>, Rc<Connection>);

/// An error of `None` says that a panic has stopped the source.
type Hub<S> = Subject<<S as Observable>::Item, Option<<S as Observable>::Error>>;

/// One subscription to the source. Subscribers hold this and not the hub, which holds them.
struct Connection {
    fork: Rc<Fork>,
    home: OnceCell<Home>,
    subscription: Subscription,
    subscribers: Cell<usize>,
    ended: Cell<bool>,
}

impl Default for Connection {
    fn default() -> Self {
        let subscription = Subscription::new();
        Self {
            fork: Fork::new(&subscription),
            home: OnceCell::new(),
            subscription,
            subscribers: Cell::new(0),
            ended: Cell::new(false),
        }
    }
}

impl Connection {
    fn is_live(&self) -> bool {
        !self.ended.get() && !self.subscription.is_closed()
    }

    fn keep_for(self: &Rc<Self>, subscriber: &Subscription) {
        self.subscribers.set(self.subscribers.get() + 1);
        let this = self.clone();
        subscriber.add_teardown(move || {
            this.subscribers.set(this.subscribers.get() - 1);
            if this.subscribers.get() == 0 && this.is_live() {
                this.subscription.unsubscribe();
            }
        });
    }
}

impl<S: Observable<Item: Clone, Error: Clone> + Clone> Share<S> {
    pub(super) fn new(source: S) -> Self {
        let current = Cell::new(None);
        Self(Rc::new(Shared { source, current }))
    }

    fn connect(&self, hub: Rc<Hub<S>>, connection: Rc<Connection>) {
        let (subscription, weak) = (connection.subscription.clone(), Rc::downgrade(&hub));
        subscription.add_teardown(move || weak.upgrade().iter().for_each(|hub| hub.error(None)));
        let fork = connection.fork.clone();
        let observer = stateful(
            hub,
            move |hub, value| {
                hub.next(value);
                fork.delivered();
            },
            move |hub, ending: Result<(), S::Error>| {
                // First, so that whoever subscribes on hearing of the end starts the source anew.
                connection.ended.set(true);
                end(Subject::clone(&hub), ending.map_err(Some));
            },
        );
        // A child, so that only a panic or its host's end closes the connection while it is in use.
        let part = subscription.child();
        part.protect(|| self.0.source.clone().attach(observer, &part));
    }
}

impl<S: Observable<Item: Clone, Error: Clone> + Clone> Observable for Share<S> {
    type Item = S::Item;
    type Error = S::Error;

    fn attach(self, observer: impl Observer<S::Item, S::Error>, subscription: &Subscription) {
        let live = self.0.current.take().filter(|(_, it)| it.is_live());
        let is_first = live.is_none();
        let (hub, connection) = live.unwrap_or_default();
        let hub = hub.upgrade().unwrap_or_default();
        let run = (Rc::downgrade(&hub), connection.clone());
        self.0.current.set(Some(run));
        connection.home.get_or_init(Home::here).welcome();
        connection.keep_for(subscription);
        let stream = subscription.clone();
        let observer = stateful(
            observer,
            Observer::on_next,
            move |observer, ending| match ending {
                Ok(()) => observer.on_complete(),
                Err(Some(error)) => observer.on_error(error),
                Err(None) => stream.end_stream(),
            },
        );
        Subject::clone(&hub).attach(observer, subscription);
        connection.fork.add(subscription);
        if is_first && connection.is_live() {
            trace!(connection.subscription.set_at(subscription.at()));
            self.connect(hub, connection);
        }
    }
}

impl<S: Observable<Item: Clone, Error: Clone>> Clone for Share<S> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<S: Observable<Item: Clone, Error: Clone>> fmt::Debug for Share<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Share").finish_non_exhaustive()
    }
}
