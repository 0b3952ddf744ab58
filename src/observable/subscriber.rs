//! An observer that several callbacks can share.

use std::convert::Infallible;
use std::fmt;
use std::rc::Rc;

use super::guarded::pushable;
use super::mailbox::{Mailbox, Recipient};
use super::{BoxObserver, Notification, Observer};
use crate::host::blame_caller;
use crate::subscription::{Container, Gate, Node};
use crate::Subscription;

/// A handle to one observer, which timers and other callbacks can share by cloning it.
///
/// A notification sent while the observer is running waits until it returns. One sent after an
/// ending, or after unsubscribing, is dropped. Wherever it is sent from, the observer runs on the
/// host that was current when the subscriber was made.
///
/// # Examples
///
/// ```
/// use rx_scheduler::prelude::*;
/// # static OUT: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
/// # macro_rules! println { ($($text:tt)*) => { OUT.lock().unwrap().push(format!($($text)*)) } }
///
/// let greeting = create(|out: Subscriber<&str>| {
///     out.next("now");
///     let later = out.clone();
///     out.subscription().add(Asap.schedule(move || later.next("and later")));
/// });
/// EventLoop::new().run(|| greeting.subscribe(|text| println!("{text}")));
/// # assert_eq!(*OUT.lock().unwrap(), ["now", "and later"]);
/// ```
pub struct Subscriber<T: 'static, E: 'static = Infallible>(Rc<Shared<T, E>>);

struct Shared<T: 'static, E: 'static> {
    mailbox: Mailbox<Destination<T, E>>,
    subscription: Subscription,
    /// The same subscription, in the form that is quick to ask.
    container: Rc<Container>,
}

struct Destination<T, E>(Option<BoxObserver<T, E>>);

impl<T: 'static, E: 'static> Recipient for Destination<T, E> {
    type Message = Notification<T, E>;

    #[inline]
    fn receive(&mut self, notification: Notification<T, E>) {
        let ending = match (notification, &mut self.0) {
            (_, None) => return,
            (Notification::Next(value), Some(observer)) => return observer.on_next(value),
            (Notification::Error(error), _) => Err(error),
            (Notification::Complete, _) => Ok(()),
        };
        if let Some(observer) = self.0.take() {
            observer.end(ending);
        }
    }
}

impl<T, E> Subscriber<T, E> {
    /// Shares `observer`. It is dropped when `subscription` closes, and an ending closes that.
    pub fn new(observer: impl Observer<T, E>, subscription: &Subscription) -> Self {
        let observer = pushable(observer, subscription);
        let container = Container::of(subscription);
        let gate = Gate::new(container.clone());
        let shared = Rc::new(Shared {
            mailbox: Mailbox::new(Destination(Some(observer)), Some(gate)),
            subscription: subscription.clone(),
            container,
        });
        let weak = Rc::downgrade(&shared);
        // By now the guard lets nothing through, so an ending merely drops the observer.
        subscription.add_teardown(move || {
            if let Some(shared) = weak.upgrade() {
                Self(shared).complete();
            }
        });
        Self(shared)
    }

    /// Sends a value.
    #[inline]
    #[track_caller]
    pub fn next(&self, value: T) {
        self.notify(Notification::Next(value));
    }

    /// Ends the stream with an error.
    #[track_caller]
    pub fn error(&self, error: E) {
        self.notify(Notification::Error(error));
    }

    /// Ends the stream.
    #[track_caller]
    pub fn complete(&self) {
        self.notify(Notification::Complete);
    }

    /// Sends any of the three.
    #[inline]
    #[track_caller]
    pub fn notify(&self, notification: Notification<T, E>) {
        blame_caller(
            #[inline(always)]
            || self.0.mailbox.send(notification),
        );
    }

    /// Whether the stream has ended or been cancelled. A source with a loop should ask.
    #[inline]
    pub fn is_closed(&self) -> bool {
        self.0.container.is_closed()
    }

    /// The stream's subscription, to give it teardowns and children.
    pub fn subscription(&self) -> &Subscription {
        &self.0.subscription
    }

    /// Sends either ending.
    #[track_caller]
    pub fn end(&self, ending: Result<(), E>) {
        self.notify(ending.map_or_else(Notification::Error, |()| Notification::Complete));
    }

    /// Makes whatever is sent during `work` wait until it has returned.
    pub(crate) fn hold(&self, work: impl FnOnce()) {
        self.0.mailbox.hold(work);
    }
}

impl<T, E> Observer<T, E> for Subscriber<T, E> {
    #[inline]
    #[track_caller]
    fn on_next(&mut self, value: T) {
        Subscriber::next(self, value);
    }

    #[track_caller]
    fn on_error(self, error: E) {
        self.error(error);
    }

    #[track_caller]
    fn on_complete(self) {
        self.complete();
    }
}

impl<T, E> Clone for Subscriber<T, E> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T, E> fmt::Debug for Subscriber<T, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Subscriber")
            .field("closed", &self.is_closed())
            .finish()
    }
}
