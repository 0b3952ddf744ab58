//! An observable that is fed by hand, and shares each value among its subscribers.

use std::convert::Infallible;
use std::fmt;
use std::rc::{Rc, Weak};

use super::guarded::{Listener, pushable};
use super::mailbox::{Mailbox, Recipient};
use super::{Observable, Observer, note_listener};
use crate::Subscription;
use crate::first_panic::FirstPanic;
use crate::host::blame_caller;
use crate::line::Ticket;
use crate::short_line::ShortLine;
use crate::subscription::{Container, Kind, Release};

/// An observable that is fed by hand. Each subscriber gets the values pushed after it joined.
///
/// Clones are handles to the same subject. A value pushed during a delivery waits until every
/// subscriber has the current one. A subscriber that panics is unsubscribed, the others still get
/// their values, and then the panic goes on to whoever pushed.
///
/// It cannot be paused, so its values queue at a consumer that is behind: see
/// [`backlog`](crate::operators::SchedulingOperators::backlog).
///
/// Its values and its error must be `Clone`. For an error that is not, such as `anyhow::Error`, put
/// `map_err(Arc::new)` before the subject. `{:?}` shows how many subscribers it has, and how many
/// of them are behind.
///
/// Each subscriber runs on the host that it was subscribed on, so a push needs no host of its own.
/// Dropping the last handle that could push drops the subscribers, without an ending. A handle
/// inside a closure, or in the list of a `merge` that is kept for a `retry`, counts as one that could.
///
/// # Examples
///
/// ```
/// use rx_scheduler::prelude::*;
/// # static OUT: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
/// # macro_rules! println { ($($text:tt)*) => { OUT.lock().unwrap().push(format!($($text)*)) } }
///
/// let clicks = Subject::new();
/// clicks.next("missed");
/// clicks.clone().subscribe(|click| println!("{click}"));
/// clicks.next("seen");
/// # assert_eq!(*OUT.lock().unwrap(), ["seen"]);
/// ```
pub struct Subject<T: Clone + 'static, E: Clone + 'static = Infallible> {
    /// Shared by the handles that can push. One inside a pipeline cannot. It is dropped first, so
    /// that the subscribers go by way of the inbox, which has room for a chain of any length.
    _feeder: Option<Rc<Feeder<T, E>>>,
    inbox: Rc<Inbox<T, E>>,
}

struct Feeder<T: Clone + 'static, E: Clone + 'static>(Weak<Inbox<T, E>>);

/// A subscriber may hold a handle, as `retry` does, so waiting for the last of those is not enough.
impl<T: Clone, E: Clone> Drop for Feeder<T, E> {
    fn drop(&mut self) {
        if let Some(inbox) = self.0.upgrade() {
            let mut failure = FirstPanic::default();
            failure.catch(|| inbox.send(Message::Unfed));
            failure.resume_unless_unwinding();
        }
    }
}

type Inbox<T, E> = Mailbox<Message<T, E>, SubjectState<T, E>>;

impl<T: Clone, E: Clone> Release for Inbox<T, E> {
    fn release(&self, ticket: Ticket) {
        self.send_as(Message::Leave, ticket);
    }
}

struct SubjectState<T: Clone + 'static, E: Clone + 'static> {
    observers: ShortLine<Box<dyn Listener<T, E>>, 1>,
    ending: Option<Result<(), E>>,
    is_fed: bool,
    inbox: Weak<Inbox<T, E>>,
}

/// Joining and leaving queue up with the values, so `observers` never changes in mid-delivery.
enum Message<T, E> {
    Next(T),
    End(Result<(), E>),
    Join(Box<dyn Listener<T, E>>),
    Leave(Ticket),
    /// Nobody can push any more.
    Unfed,
}

impl<T: Clone, E: Clone> Recipient<Message<T, E>> for SubjectState<T, E> {
    #[inline(always)]
    fn receive(&mut self, message: Message<T, E>) {
        match message {
            Message::Next(value) => self.deliver(&value),
            Message::End(ending) => self.end(ending),
            Message::Join(observer) => self.join(observer),
            Message::Leave(ticket) => drop(self.observers.remove(ticket)),
            Message::Unfed => self.drop_observers(),
        }
    }
}

impl<T: Clone, E: Clone> SubjectState<T, E> {
    #[inline]
    fn deliver(&mut self, value: &T) {
        let mut failure = FirstPanic::default();
        self.observers
            .for_each_mut(|observer| failure.catch(|| observer.next(value.clone())));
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

    fn drop_observers(&mut self) {
        self.is_fed = false;
        drop(std::mem::take(&mut self.observers));
    }

    #[inline]
    fn join(&mut self, observer: Box<dyn Listener<T, E>>) {
        if let Some(ending) = &self.ending {
            return observer.end(ending.clone());
        }
        if !self.is_fed {
            return;
        }
        let part = observer.part().clone();
        part.release_at_end(self.inbox.clone(), self.observers.push_back(observer));
    }
}

impl<T: Clone, E: Clone> Subject<T, E> {
    /// Makes a subject with no subscribers.
    pub fn new() -> Self {
        let inbox = Rc::new_cyclic(|inbox| {
            Mailbox::new(
                SubjectState {
                    observers: ShortLine::default(),
                    ending: None,
                    is_fed: true,
                    inbox: inbox.clone(),
                },
                None,
            )
        });
        let _feeder = Some(Rc::new(Feeder(Rc::downgrade(&inbox))));
        Self { inbox, _feeder }
    }

    /// Sends `value` to every subscriber.
    #[inline]
    #[track_caller]
    pub fn next(&self, value: T) {
        blame_caller(
            #[inline(always)]
            || self.inbox.send_as(Message::Next, value),
        );
    }

    /// Ends the stream with an error, for present and future subscribers.
    #[track_caller]
    pub fn error(&self, error: E) {
        blame_caller(|| self.inbox.send(Message::End(Err(error))));
    }

    /// Ends the stream, for present and future subscribers.
    #[track_caller]
    pub fn complete(&self) {
        blame_caller(|| self.inbox.send(Message::End(Ok(()))));
    }
}

impl<T: Clone, E: Clone> Observable for Subject<T, E> {
    type Item = T;
    type Error = E;

    #[inline]
    fn attach(self, observer: impl Observer<T, E>, subscription: &Subscription) {
        let observer: Box<dyn Listener<T, E>> = Box::new(pushable(observer, subscription));
        self.inbox.send_as(Message::Join, observer);
        note_listener(&Container::of(subscription));
    }

    fn into_source(self) -> Self {
        Self {
            _feeder: None,
            ..self
        }
    }
}

impl<T: Clone, E: Clone> Observer<T, E> for Subject<T, E> {
    #[track_caller]
    fn on_next(&mut self, value: T) {
        Subject::next(self, value);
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

impl<T: Clone, E: Clone> Clone for Subject<T, E> {
    fn clone(&self) -> Self {
        Self {
            inbox: self.inbox.clone(),
            _feeder: self._feeder.clone(),
        }
    }
}

impl<T: Clone, E: Clone> Default for Subject<T, E> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Clone, E: Clone> Subject<T, E> {
    /// Ends a subject's `Debug` with who is waiting for it, and for whom its values wait.
    pub(super) fn describe(&self, out: &mut fmt::DebugStruct<'_, '_>) -> fmt::Result {
        let Some((state, parts)) = self.inbox.peek(|it| (it.state(), it.parts())) else {
            let out = out.field("state", &format_args!("delivering"));
            return out.field("waiting", &self.inbox.waiting()).finish();
        };
        out.field("state", &format_args!("{state}"));
        out.field("subscribers", &parts.len());
        let gates = parts.iter().filter_map(|it| it.closed_gate(Kind::Iterator));
        let queues = Vec::from_iter(gates.map(|gate| gate.queued()));
        if !queues.is_empty() {
            // Not every consumer says how long its queue is.
            let queued = queues.iter().filter(|it| **it != usize::MAX).sum::<usize>();
            out.field("behind", &queues.len());
            if queued > 0 {
                out.field("queued_for_them", &queued);
            }
        }
        out.finish()
    }
}

impl<T: Clone, E: Clone> SubjectState<T, E> {
    fn state(&self) -> &'static str {
        match self.ending {
            Some(Ok(())) => "completed",
            Some(Err(_)) => "failed",
            None if self.is_fed => "open",
            None => "abandoned",
        }
    }

    fn parts(&mut self) -> Vec<Rc<Container>> {
        let mut parts = Vec::new();
        self.observers
            .for_each_mut(|it| parts.push(it.part().clone()));
        parts
    }
}

impl<T: Clone, E: Clone> fmt::Debug for Subject<T, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.describe(&mut f.debug_struct("Subject"))
    }
}
