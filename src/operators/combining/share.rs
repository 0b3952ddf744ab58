//! `share` and `share_replay`: one subscription to a source, for any number of subscribers.

use std::cell::{Cell, OnceCell, RefCell};
use std::fmt;
use std::rc::Rc;
use std::time::Duration;

use super::Either::{self, First, Second};
use crate::first_panic::FirstPanic;
use crate::host::{self, Home};
use crate::observable::{
    Fork, Guarded, Observable, Observer, OnceObservable, ReplaySubject, Subject, end, shares_once,
    stateful,
};
use crate::operators::scheduling::keep_all;
use crate::scheduler::Scheduler;
use crate::subscription::Container;
use crate::{Subscription, SubscriptionGuard};

/// The observable that [`share`](super::CombiningOperators::share) returns. Its clones share.
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct Share<S: Observable<Item: Clone, Error: Clone>>(Rc<Shared<S>>);

/// The observable that [`share_replay`](super::CombiningOperators::share_replay) returns. Its
/// clones share.
#[must_use = "an observable does nothing until it is subscribed to"]
pub struct ShareReplay<S: Observable<Item: Clone, Error: Clone>>(Share<S>);

struct Shared<S: Observable<Item: Clone, Error: Clone>> {
    /// Gives the source for each run. One that cannot be cloned is given once.
    source: Box<dyn Fn() -> Option<S>>,
    can_restart: bool,
    memory: RefCell<Option<MakeMemory<S>>>,
    when_unused: Cell<Unused>,
    /// This handle to the hub does not feed it, since a subscriber may hold a clone of the `Share`.
    current: Cell<Option<Run<S>>>,
}

type Run<S> = (Hub<S>, Rc<Connection>);

/// An error of `None` says that the source has stopped without an ending.
type Hub<S> = Either<Subject<<S as Observable>::Item, Option<<S as Observable>::Error>>, Memory<S>>;

type Memory<S> = ReplaySubject<<S as Observable>::Item, Option<<S as Observable>::Error>>;

type MakeMemory<S> = Rc<dyn Fn() -> Memory<S>>;

/// What becomes of the source when its last subscriber leaves, while another could still come.
#[derive(Clone, Copy, PartialEq)]
enum Unused {
    Stops,
    Waits,
    GoesOn,
}

impl Unused {
    /// A source that could not be started again is paused, and not stopped.
    fn resetting(can_restart: bool) -> Self {
        match can_restart {
            true => Self::Stops,
            false => Self::Waits,
        }
    }
}

/// One subscription to the source. Subscribers hold this and not the hub, which holds them.
struct Connection {
    fork: Rc<Fork>,
    home: OnceCell<Home>,
    subscription: Subscription,
    subscribers: Cell<usize>,
    when_unused: Cell<Unused>,
    pause: Cell<Option<SubscriptionGuard>>,
    /// Once the source has ended: whether it completed.
    ending: Cell<Option<bool>>,
}

impl Connection {
    fn new(when_unused: Unused) -> Rc<Self> {
        let subscription = Subscription::new();
        Rc::new(Self {
            fork: Fork::new(&subscription),
            home: OnceCell::new(),
            subscription,
            subscribers: Cell::new(0),
            when_unused: Cell::new(when_unused),
            pause: Cell::new(None),
            ending: Cell::new(None),
        })
    }

    fn is_live(&self) -> bool {
        self.ending.get().is_none() && !self.subscription.is_closed()
    }

    fn keep_for(self: &Rc<Self>, subscriber: &Subscription) {
        self.subscribers.update(|count| count + 1);
        let this = self.clone();
        subscriber.add_teardown(move || {
            this.subscribers.update(|count| count - 1);
            this.settle();
        });
    }

    fn settle(&self) {
        match self.when_unused.get() {
            _ if self.subscribers.get() > 0 || !self.is_live() => {}
            Unused::Stops => self.subscription.unsubscribe(),
            Unused::Waits => self.pause.set(Some(self.subscription.pause())),
            Unused::GoesOn => {}
        }
    }

    /// Not in the middle of subscribing, where others may be about to join.
    fn resume_for(self: &Rc<Self>, subscriber: &Subscription) {
        let this = self.clone();
        let resume = move || drop(this.pause.take());
        match self.subscription.is_paused() && host::is_running() {
            true => subscriber.adopt(host::queue_microtask(resume)),
            false => resume(),
        }
    }

    fn start<S>(self: Rc<Self>, source: S, hub: Hub<S>, may_wait: bool)
    where
        S: Observable<Item: Clone, Error: Clone>,
    {
        let (subscription, unfed) = (self.subscription.clone(), hub.clone().into_source());
        subscription.add_teardown(move || unfed.on_error(None));
        let fork = self.fork.clone();
        let observer = stateful(
            hub,
            move |hub, value| {
                hub.on_next(value);
                fork.delivered();
            },
            move |hub, ending: Result<(), S::Error>| {
                // First, so that whoever subscribes on hearing of the end starts the source anew.
                self.ending.set(Some(ending.is_ok()));
                end(hub, ending.map_err(Some));
            },
        );
        // A child, so that only a panic or its host's end closes the connection while it is in use.
        let part = subscription.child();
        let observer = Guarded::new(observer, &part);
        part.protect(|| match may_wait {
            // Values that are on their way when the last subscriber leaves must wait too.
            true => keep_all(source, observer, &part),
            false => source.attach(observer, &part),
        });
    }
}

impl<S: Observable<Item: Clone, Error: Clone>> Share<S> {
    pub(super) fn new(source: S, copy: fn(&S) -> S) -> Self {
        Self::of(Box::new(move || Some(copy(&source))), true)
    }

    pub(crate) fn once(source: S) -> Self {
        let source = Cell::new(Some(source));
        Self::of(Box::new(move || source.take()), false)
    }

    fn of(source: Box<dyn Fn() -> Option<S>>, can_restart: bool) -> Self {
        Self(Rc::new(Shared {
            source,
            can_restart,
            memory: RefCell::default(),
            when_unused: Cell::new(Unused::resetting(can_restart)),
            current: Cell::new(None),
        }))
    }

    #[track_caller]
    pub(crate) fn replaying(self, size: usize) -> ShareReplay<S> {
        assert!(size > 0, "`share_replay` must remember at least one value");
        (self.0.memory).replace(Some(Rc::new(move || ReplaySubject::new().max_size(size))));
        self.0.when_unused.set(Unused::GoesOn);
        ShareReplay(self)
    }
}

impl<S: Observable<Item: Clone, Error: Clone>> Shared<S> {
    /// The run that a new subscriber joins, if there is one.
    fn joinable(&self) -> Option<Run<S>> {
        self.current.take().filter(|(hub, connection)| {
            let is_remembered = matches!(hub, Second(_)) && connection.ending.get() == Some(true);
            connection.is_live() || is_remembered || !self.can_restart
        })
    }

    fn new_hub(&self) -> Hub<S> {
        let memory = self.memory.borrow().clone();
        memory.map_or_else(|| First(Subject::new()), |make| Second(make()))
    }
}

/// Nobody can subscribe any more, so there is no use in keeping the source for them.
impl<S: Observable<Item: Clone, Error: Clone>> Drop for Shared<S> {
    fn drop(&mut self) {
        if let Some((_, connection)) = self.current.take() {
            connection.when_unused.set(Unused::Stops);
            let mut failure = FirstPanic::default();
            failure.catch(|| connection.settle());
            failure.resume_unless_unwinding();
        }
    }
}

impl<S: Observable<Item: Clone, Error: Clone>> Observable for Share<S> {
    type Item = S::Item;
    type Error = S::Error;

    fn attach(self, observer: impl Observer<S::Item, S::Error>, subscription: &Subscription) {
        let joinable = self.0.joinable();
        let is_first = joinable.is_none();
        let new_run = || (self.0.new_hub(), Connection::new(self.0.when_unused.get()));
        let (hub, connection) = joinable.unwrap_or_else(new_run);
        let run = (hub.clone().into_source(), connection.clone());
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
        hub.clone().attach(observer, subscription);
        connection.fork.add(subscription);
        if !self.0.can_restart && !subscription.is_closed() {
            connection.resume_for(subscription);
        }
        if is_first && connection.is_live() {
            trace!(connection.subscription.set_at(subscription.at()));
            let mut source = None;
            connection
                .subscription
                .protect(|| source = (self.0.source)());
            let may_wait = !self.0.can_restart;
            // A source that never returns must be able to see that this handle has gone.
            drop(self);
            source
                .into_iter()
                .for_each(|it| connection.clone().start(it, hub.clone(), may_wait));
        }
    }
}

impl<S: Observable<Item: Clone, Error: Clone>> ShareReplay<S> {
    /// Remembers a value only until it is `window` old.
    #[doc(alias = "windowTime")]
    pub fn window(self, window: Duration) -> Self {
        self.edit(move |memory| memory.window(window))
    }

    /// Measures the window by the clock of `scheduler`, in place of [`Async`](crate::scheduler::Async)'s.
    pub fn on(self, scheduler: impl Scheduler) -> Self {
        self.edit(move |memory| memory.on(scheduler.clone()))
    }

    /// Stops the source and forgets its values when the last subscriber leaves before it has
    /// completed. A source that could not be started again is paused instead.
    #[doc(alias = "refCount")]
    pub fn reset_when_unused(self) -> Self {
        let shared = &self.0.0;
        let unused = Unused::resetting(shared.can_restart);
        shared.when_unused.set(unused);
        self
    }

    fn edit(self, edit: impl Fn(Memory<S>) -> Memory<S> + 'static) -> Self {
        let memory = &self.0.0.memory;
        let edited = |make: MakeMemory<S>| Rc::new(move || edit(make())) as MakeMemory<S>;
        memory.replace(memory.take().map(edited));
        self
    }
}

impl<S: Observable<Item: Clone, Error: Clone>> Observable for ShareReplay<S> {
    type Item = S::Item;
    type Error = S::Error;

    fn attach(self, observer: impl Observer<S::Item, S::Error>, subscription: &Subscription) {
        self.0.attach(observer, subscription);
    }
}

shares_once!(OnceObservable<T, E>);

impl<S: Observable<Item: Clone, Error: Clone>> Clone for Share<S> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<S: Observable<Item: Clone, Error: Clone>> Clone for ShareReplay<S> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<S: Observable<Item: Clone, Error: Clone>> fmt::Debug for Share<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let run = self.0.current.take();
        self.0.current.set(run.clone());
        let mut out = f.debug_struct("Share");
        if let Some((hub, connection)) = run {
            let is_paused = Container::of(&connection.subscription).is_stalled();
            out.field("source_is_paused", &is_paused);
            match hub {
                First(subject) => out.field("hub", &subject),
                Second(subject) => out.field("hub", &subject),
            };
        }
        out.finish_non_exhaustive()
    }
}

impl<S: Observable<Item: Clone, Error: Clone>> fmt::Debug for ShareReplay<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ShareReplay").field(&self.0).finish()
    }
}
