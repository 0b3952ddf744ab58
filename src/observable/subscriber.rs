//! An observer that several callbacks can share.

use std::cell::Cell;
use std::convert::Infallible;
use std::fmt;
use std::rc::Rc;

use super::guarded::pushable;
use super::mailbox::{Mailbox, Recipient};
use super::{Notification, Observer, end};
use crate::Subscription;
use crate::host::blame_caller;
use crate::line::Ticket;
use crate::subscription::{Container, Gate, Release};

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
pub struct Subscriber<T: 'static, E: 'static = Infallible> {
    shared: Rc<dyn Erased<T, E>>,
    /// Its subscription, in the form that is quick to ask.
    part: Rc<Container>,
}

/// The observer and its mailbox, in one allocation and behind one virtual call.
struct Shared<T, E, O> {
    mailbox: Mailbox<Notification<T, E>, Destination<O>>,
    subscription: Subscription,
    /// An ending closes the subscription, which sends another. That one would have to queue.
    has_ended: Cell<bool>,
}

trait Erased<T, E> {
    fn next(&self, value: T);
    fn end(&self, ending: Result<(), E>);
    fn hold(&self, work: &mut dyn FnMut());
    fn subscription(&self) -> &Subscription;
}

impl<T, E, O: Observer<T, E>> Erased<T, E> for Shared<T, E, O> {
    fn next(&self, value: T) {
        self.mailbox.send_as(Notification::Next, value);
    }

    fn end(&self, ending: Result<(), E>) {
        if !self.has_ended.replace(true) {
            let ending = ending.map_or_else(Notification::Error, |()| Notification::Complete);
            self.mailbox.send(ending);
        }
    }

    fn hold(&self, work: &mut dyn FnMut()) {
        self.mailbox.hold(|_| work());
    }

    fn subscription(&self) -> &Subscription {
        &self.subscription
    }
}

struct Destination<O>(Option<O>);

impl<T, E, O: Observer<T, E>> Recipient<Notification<T, E>> for Destination<O> {
    #[inline(always)]
    fn receive(&mut self, notification: Notification<T, E>) {
        match (notification, &mut self.0) {
            (_, None) => {}
            (Notification::Next(value), Some(observer)) => observer.on_next(value),
            (Notification::Error(error), _) => self.end(Err(error)),
            (Notification::Complete, _) => self.end(Ok(())),
        }
    }
}

impl<O> Destination<O> {
    #[inline(never)]
    fn end<T, E>(&mut self, ending: Result<(), E>)
    where
        O: Observer<T, E>,
    {
        if let Some(observer) = self.0.take() {
            end(observer, ending);
        }
    }
}

/// By now the guard lets nothing through, so an ending merely drops the observer.
impl<T: 'static, E: 'static, O: Observer<T, E>> Release for Shared<T, E, O> {
    fn release(&self, _: Ticket) {
        self.end(Ok(()));
    }
}

impl<T, E> Subscriber<T, E> {
    /// Shares `observer`. It is dropped when `subscription` closes, and an ending closes that.
    pub fn new(observer: impl Observer<T, E>, subscription: &Subscription) -> Self {
        let part = Container::of(subscription);
        let destination = Destination(Some(pushable(observer, &part.handle())));
        let shared = Rc::new(Shared {
            mailbox: Mailbox::new(destination, Some(Gate::new(part.clone()))),
            subscription: subscription.clone(),
            has_ended: Cell::new(false),
        });
        let keeper = Rc::downgrade(&shared);
        part.release_at_end(keeper, Ticket(0));
        Self { shared, part }
    }

    /// Sends a value.
    #[inline]
    #[track_caller]
    pub fn next(&self, value: T) {
        blame_caller(
            #[inline(always)]
            || self.shared.next(value),
        );
    }

    /// Ends the stream with an error.
    #[track_caller]
    pub fn error(&self, error: E) {
        self.end(Err(error));
    }

    /// Ends the stream.
    #[track_caller]
    pub fn complete(&self) {
        self.end(Ok(()));
    }

    /// Sends any of the three.
    #[inline]
    #[track_caller]
    pub fn notify(&self, notification: Notification<T, E>) {
        match notification {
            Notification::Next(value) => self.next(value),
            Notification::Error(error) => self.error(error),
            Notification::Complete => self.complete(),
        }
    }

    /// Whether the stream has ended or been cancelled. A source with a loop should ask.
    #[inline]
    pub fn is_closed(&self) -> bool {
        self.part.is_closed()
    }

    /// The stream's subscription, to give it teardowns and children.
    pub fn subscription(&self) -> &Subscription {
        self.shared.subscription()
    }

    #[inline]
    pub(crate) fn part(&self) -> &Rc<Container> {
        &self.part
    }

    /// Sends either ending.
    #[track_caller]
    pub fn end(&self, ending: Result<(), E>) {
        blame_caller(|| self.shared.end(ending));
    }

    /// Makes whatever is sent during `work` wait until it has returned.
    pub(crate) fn hold(&self, work: impl FnOnce()) {
        let mut work = Some(work);
        self.shared
            .hold(&mut || work.take().into_iter().for_each(|it| it()));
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
        Self {
            shared: self.shared.clone(),
            part: self.part.clone(),
        }
    }
}

impl<T, E> fmt::Debug for Subscriber<T, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Subscriber")
            .field("closed", &self.is_closed())
            .finish()
    }
}
