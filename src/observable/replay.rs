//! Subjects that remember: [`ReplaySubject`] and [`BehaviorSubject`].

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::convert::Infallible;
use std::fmt;
use std::rc::Rc;
use std::time::Duration;

use super::{Observable, Observer, Subject, Subscriber, end};
use crate::Subscription;
use crate::host::{Home, blame_caller};
use crate::scheduler::{Async, Scheduler};

/// A [`Subject`] that first sends a new subscriber the values that it has missed, even after it
/// has ended.
///
/// It keeps them all, unless it is given a [`max_size`](Self::max_size) or a
/// [`window`](Self::window). Values past the window are freed at the next push or subscription.
///
/// # Examples
///
/// ```
/// use rx_scheduler::prelude::*;
/// use std::time::Duration;
/// # static OUT: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
/// # macro_rules! println { ($($text:tt)*) => { OUT.lock().unwrap().push(format!($($text)*)) } }
///
/// let event_loop = EventLoop::virtual_time();
/// let news = ReplaySubject::new().window(Duration::from_secs(60));
/// event_loop.enter(|| news.next("stale"));
/// event_loop.run_for(Duration::from_secs(60));
/// event_loop.enter(|| {
///     news.next("fresh");
///     news.subscribe(|item| println!("{item}")) // Only "fresh".
/// });
/// # assert_eq!(*OUT.lock().unwrap(), ["fresh"]);
/// ```
pub struct ReplaySubject<T: Clone + 'static, E: Clone + 'static = Infallible>(
    Rc<Memory<T, E>>,
    Subject<T, E>,
);

/// A [`Subject`] with a current value, which a new subscriber gets at once.
///
/// After an ending, a new subscriber gets only that.
///
/// # Examples
///
/// ```
/// use rx_scheduler::prelude::*;
/// # static OUT: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
/// # macro_rules! println { ($($text:tt)*) => { OUT.lock().unwrap().push(format!($($text)*)) } }
///
/// let volume = BehaviorSubject::new(3);
/// volume.next(7);
/// volume.clone().subscribe(|level| println!("{level}")); // Prints 7 at once.
/// assert_eq!(volume.value(), 7);
/// # assert_eq!(*OUT.lock().unwrap(), ["7"]);
/// ```
pub struct BehaviorSubject<T: Clone + 'static, E: Clone + 'static = Infallible>(
    Rc<Memory<T, E>>,
    Subject<T, E>,
);

struct Memory<T: Clone + 'static, E: Clone + 'static> {
    /// Each handle has another clone of this, through which it counts as able to push.
    live: Subject<T, E>,
    /// With the time of each push. In an `Rc`, so that `T::clone` runs with no borrow held.
    values: RefCell<VecDeque<(Rc<T>, Duration)>>,
    max_size: Cell<usize>,
    window: Cell<Option<Duration>>,
    clock: RefCell<Rc<dyn Fn() -> Duration>>,
    /// Whose clock that reads: the first host that the subject has met.
    home: Cell<Home>,
    ended: Cell<bool>,
}

impl<T: Clone, E: Clone> Memory<T, E> {
    fn new(max_size: usize, live: &Subject<T, E>) -> Rc<Self> {
        Rc::new(Self {
            live: live.clone().into_source(),
            home: Cell::default(),
            values: RefCell::default(),
            max_size: Cell::new(max_size),
            window: Cell::new(None),
            clock: RefCell::new(Rc::new(|| Async.now())),
            ended: Cell::new(false),
        })
    }

    /// Without a window the clock is not read, so no host is needed.
    fn now(&self) -> Duration {
        if self.window.get().is_none() {
            return Duration::ZERO;
        }
        let (now, home) = (self.clock.borrow().clone(), self.home.take().or_here());
        self.home.set(home.clone());
        let (now, mut values) = (home.enter(&*now), self.values.borrow_mut());
        // A new home's clock may be behind that of one which has gone.
        let ahead = values.iter_mut().rev().take_while(|it| it.1 > now);
        ahead.for_each(|it| it.1 = now);
        now
    }

    fn next(&self, value: T) {
        if self.ended.get() {
            return;
        }
        let (copy, now) = (Rc::new(value.clone()), self.now());
        self.values.borrow_mut().push_back((copy, now));
        // Dropped after the delivery, or a destructor that pushes would overtake this value.
        let _oldest = self.take_stale(now);
        self.live.next(value);
        self.forget_stale(now);
    }

    fn end(&self, ending: Result<(), E>) {
        self.ended.set(true);
        end(self.live.clone(), ending);
    }

    fn take_stale(&self, now: Duration) -> Option<Rc<T>> {
        let mut values = self.values.borrow_mut();
        let age = now.saturating_sub(values.front()?.1);
        let is_stale = values.len() > self.max_size.get()
            || self.window.get().is_some_and(|window| age >= window);
        Some(is_stale.then(|| values.pop_front())??.0)
    }

    fn forget_stale(&self, now: Duration) {
        while self.take_stale(now).is_some() {}
    }

    fn replay(&self, observer: impl Observer<T, E>, subscription: &Subscription) {
        self.forget_stale(self.now());
        let missed: Vec<_> = self.values.borrow().iter().map(|it| it.0.clone()).collect();
        let out = Subscriber::new(observer, subscription);
        // It joins before its handler first runs, so what that pushes comes after the replay.
        out.hold(|| {
            missed.iter().for_each(|value| out.next(T::clone(value)));
            self.live.clone().attach(out.clone(), &subscription.child());
        });
    }
}

impl<T: Clone, E: Clone> ReplaySubject<T, E> {
    /// Makes a subject that remembers every value.
    pub fn new() -> Self {
        let live = Subject::new();
        Self(Memory::new(usize::MAX, &live), live)
    }

    /// Remembers only the latest `max_size` values.
    ///
    /// # Panics
    ///
    /// If `max_size` is zero: that is a plain [`Subject`].
    #[must_use]
    #[track_caller]
    #[doc(alias = "bufferSize")]
    pub fn max_size(self, max_size: usize) -> Self {
        assert!(max_size > 0, "`max_size` must be at least 1");
        self.0.max_size.set(max_size);
        self
    }

    /// Remembers a value until it is `window` old, and at least for the instant of its push.
    ///
    /// Pushing and subscribing then read the clock of the first host that the subject meets.
    #[must_use]
    #[doc(alias = "windowTime")]
    pub fn window(self, window: Duration) -> Self {
        self.0.home.set(Home::here());
        let window = window.max(Duration::from_nanos(1));
        self.0
            .window
            .set(Some(window).filter(|it| *it != Duration::MAX));
        self
    }

    /// Uses the clock of `scheduler` in place of [`Async`]'s.
    #[must_use]
    pub fn on(self, scheduler: impl Scheduler) -> Self {
        self.0.clock.replace(Rc::new(move || scheduler.now()));
        self
    }
}

impl<T: Clone, E: Clone> Default for ReplaySubject<T, E> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Clone, E: Clone> Observable for ReplaySubject<T, E> {
    type Item = T;
    type Error = E;

    fn attach(self, observer: impl Observer<T, E>, subscription: &Subscription) {
        self.0.replay(observer, subscription);
    }

    fn into_source(self) -> Self {
        Self(self.0, self.1.into_source())
    }
}

impl<T: Clone, E: Clone> BehaviorSubject<T, E> {
    /// Makes a subject whose current value is `value`.
    pub fn new(value: T) -> Self {
        let live = Subject::new();
        let memory = Memory::new(1, &live);
        memory.next(value);
        Self(memory, live)
    }

    /// The last value that was pushed before any ending.
    #[doc(alias = "getValue")]
    pub fn value(&self) -> T {
        let latest = self.0.values.borrow()[0].0.clone();
        T::clone(&latest)
    }
}

impl<T: Clone, E: Clone> Observable for BehaviorSubject<T, E> {
    type Item = T;
    type Error = E;

    fn attach(self, observer: impl Observer<T, E>, subscription: &Subscription) {
        if self.0.ended.get() {
            self.0.live.clone().attach(observer, subscription);
        } else {
            self.0.replay(observer, subscription);
        }
    }

    fn into_source(self) -> Self {
        Self(self.0, self.1.into_source())
    }
}

/// The half of a subject that is fed, which is the same for both.
macro_rules! fed_by_hand {
    ($subject:ident) => {
        impl<T: Clone, E: Clone> $subject<T, E> {
            /// Remembers `value`, and sends it to every subscriber.
            #[track_caller]
            pub fn next(&self, value: T) {
                blame_caller(|| self.0.next(value));
            }

            /// Ends the stream with an error, for present and future subscribers.
            #[track_caller]
            pub fn error(&self, error: E) {
                blame_caller(|| self.0.end(Err(error)));
            }

            /// Ends the stream, for present and future subscribers.
            #[track_caller]
            pub fn complete(&self) {
                blame_caller(|| self.0.end(Ok(())));
            }
        }

        impl<T: Clone, E: Clone> Observer<T, E> for $subject<T, E> {
            #[track_caller]
            fn on_next(&mut self, value: T) {
                self.0.next(value);
            }

            #[track_caller]
            fn on_error(self, error: E) {
                self.0.end(Err(error));
            }

            #[track_caller]
            fn on_complete(self) {
                self.0.end(Ok(()));
            }
        }

        impl<T: Clone, E: Clone> Clone for $subject<T, E> {
            fn clone(&self) -> Self {
                Self(self.0.clone(), self.1.clone())
            }
        }

        impl<T: Clone, E: Clone> fmt::Debug for $subject<T, E> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let remembered = self.0.values.borrow().len();
                let mut out = f.debug_struct(stringify!($subject));
                self.1.describe(out.field("remembered", &remembered))
            }
        }
    };
}

fed_by_hand!(ReplaySubject);
fed_by_hand!(BehaviorSubject);
