//! An observable that is fed by hand, and shares each value among its subscribers.

use std::convert::Infallible;
use std::rc::{Rc, Weak};

use super::mailbox::{Mailbox, Recipient};
use super::{BoxObserver, Guarded, Observable, Observer};
use crate::first_panic::FirstPanic;
use crate::line::{Line, Ticket};
use crate::Subscription;

/// An observable that is fed by hand. Each subscriber gets the values pushed after it joined.
///
/// Clones are handles to the same subject. A value pushed during a delivery waits until every
/// subscriber has the current one. A subscriber that panics is unsubscribed, the others still get
/// their values, and then the panic goes on to whoever pushed.
///
/// Dropping the last handle drops the subscribers, without an ending. A pipeline that keeps a
/// handle to its own source, as `retry` and `repeat` must, lives until it ends or is unsubscribed.
///
/// # Examples
///
/// ```
/// use rx_scheduler::prelude::*;
///
/// let clicks = Subject::new();
/// clicks.next("missed");
/// clicks.clone().subscribe(|click| assert_eq!(click, "seen"));
/// clicks.next("seen");
/// ```
pub struct Subject<T: Clone + 'static, E: Clone + 'static = Infallible>(Rc<Inbox<T, E>>);

type Inbox<T, E> = Mailbox<Box<SubjectState<T, E>>>;

struct SubjectState<T: Clone + 'static, E: Clone + 'static> {
    observers: Line<BoxObserver<T, E>>,
    ending: Option<Result<(), E>>,
    inbox: Weak<Inbox<T, E>>,
}

/// Joining and leaving queue up with the values, so `observers` never changes in mid-delivery.
enum Message<T, E> {
    Next(T),
    End(Result<(), E>),
    Join(BoxObserver<T, E>, Subscription),
    Leave(Ticket),
}

impl<T: Clone, E: Clone> Recipient for Box<SubjectState<T, E>> {
    type Message = Message<T, E>;

    #[inline]
    fn receive(&mut self, message: Message<T, E>) {
        match message {
            Message::Next(value) => self.deliver(&value),
            Message::End(ending) => self.end(ending),
            Message::Join(observer, subscription) => self.join(observer, &subscription),
            Message::Leave(ticket) => drop(self.observers.remove(ticket)),
        }
    }
}

impl<T: Clone, E: Clone> SubjectState<T, E> {
    #[inline]
    fn deliver(&mut self, value: &T) {
        let mut failure = FirstPanic::default();
        self.observers
            .for_each_mut(|observer| failure.catch(|| observer.on_next(value.clone())));
        failure.resume();
    }

    fn end(&mut self, ending: Result<(), E>) {
        let ending = self.ending.get_or_insert(ending);
        let mut failure = FirstPanic::default();
        while let Some(observer) = self.observers.pop_front() {
            failure.catch(|| observer.end(ending.clone()));
        }
        failure.resume();
    }

    fn join(&mut self, observer: BoxObserver<T, E>, subscription: &Subscription) {
        if let Some(ending) = &self.ending {
            return observer.end(ending.clone());
        }
        let (ticket, inbox) = (self.observers.push_back(observer), self.inbox.clone());
        subscription.add_teardown(move || {
            if let Some(inbox) = inbox.upgrade() {
                inbox.send(Message::Leave(ticket));
            }
        });
    }
}

impl<T: Clone, E: Clone> Subject<T, E> {
    /// Makes a subject with no subscribers.
    pub fn new() -> Self {
        Self(Rc::new_cyclic(|inbox| {
            Mailbox::new(Box::new(SubjectState {
                observers: Line::new(),
                ending: None,
                inbox: inbox.clone(),
            }))
        }))
    }

    /// Sends `value` to every subscriber.
    #[inline]
    pub fn next(&self, value: T) {
        self.0.send(Message::Next(value));
    }

    /// Ends the stream with an error, for present and future subscribers.
    pub fn error(&self, error: E) {
        self.0.send(Message::End(Err(error)));
    }

    /// Ends the stream, for present and future subscribers.
    pub fn complete(&self) {
        self.0.send(Message::End(Ok(())));
    }
}

impl<T: Clone, E: Clone> Observable for Subject<T, E> {
    type Item = T;
    type Error = E;

    fn attach(self, observer: impl Observer<T, E>, subscription: &Subscription) {
        let observer = BoxObserver::new(Guarded::new(observer, subscription));
        self.0.send(Message::Join(observer, subscription.clone()));
    }
}

impl<T: Clone, E: Clone> Observer<T, E> for Subject<T, E> {
    fn on_next(&mut self, value: T) {
        Subject::next(self, value);
    }

    fn on_error(self, error: E) {
        self.error(error);
    }

    fn on_complete(self) {
        self.complete();
    }
}

impl<T: Clone, E: Clone> Clone for Subject<T, E> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: Clone, E: Clone> Default for Subject<T, E> {
    fn default() -> Self {
        Self::new()
    }
}

debug_only!(Subject<T: Clone, E: Clone> {});
