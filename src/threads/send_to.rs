//! A pipeline's last observer on its own thread.

use std::rc::Rc;
use std::sync::Arc;

use super::backlog::Backlog;
use super::channel_state::{ChannelState, Failure};
use super::worker::is_worker;
use super::Sender;
use crate::host::{self, Task};
use crate::observable::{Guarded, Observable, Observer, Subscriber};
use crate::Subscription;

/// What to do if the pipeline stops without an ending.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unfinished {
    Report,
    /// A worker knows why its pipeline stopped, and reports that itself.
    LeaveToWorker,
}

#[track_caller]
pub(super) fn subscribe<S: Observable>(
    source: S,
    sender: Sender<S::Item, S::Error>,
    unfinished: Unfinished,
) -> Subscription {
    let subscription = Subscription::new();
    close_with(sender.state(), &subscription);
    let on_loop = host::try_current().filter(|_| host::is_running() && !is_worker());
    let on_loop = on_loop.map(|host| (host, sender.clone().ignoring_panics()));
    let observer = SendingObserver {
        sender,
        subscription: subscription.clone(),
        owes_ending: unfinished == Unfinished::Report,
    };
    let attach = || match on_loop {
        None => source.attach(Guarded::new(observer, &subscription), &subscription),
        Some((host, sender)) => {
            let backlog = Backlog::observer(sender, Subscriber::new(observer, &subscription), host);
            // A child, because the source may end while its values are still waiting.
            source.attach(backlog, &subscription.child());
        }
    };
    host::blame_caller(|| subscription.protect(attach));
    subscription
}

/// Carries cancellation to a source that is waiting on its host, with no value to send.
fn close_with<E: 'static>(state: &Arc<ChannelState<E>>, subscription: &Subscription) {
    if let Some(host) = host::try_current().filter(|_| host::is_running()) {
        let cancel = Rc::new(Cancel(subscription.clone()));
        let (state, key) = (state.clone(), state.watch(host.waker(cancel, subscription)));
        subscription.add_teardown(move || state.unwatch(key));
    }
}

struct Cancel(Subscription);

impl Task for Cancel {
    fn execute(self: Rc<Self>) {
        self.0.unsubscribe();
    }

    fn abandon(&self) {
        self.0.unsubscribe();
    }
}

struct SendingObserver<T, E> {
    sender: Sender<T, E>,
    subscription: Subscription,
    owes_ending: bool,
}

impl<T: 'static, E: 'static> Observer<T, E> for SendingObserver<T, E> {
    // ANCHOR: on_next
    #[inline]
    fn on_next(&mut self, value: T) {
        if self.sender.blocking_send(value).is_err() {
            self.subscription.unsubscribe();
        }
    }
    // ANCHOR_END: on_next

    fn on_error(self, error: E) {
        self.sender.state().fail(Failure::Error(error));
    }

    fn on_complete(mut self) {
        self.owes_ending = false;
    }
}

impl<T, E> Drop for SendingObserver<T, E> {
    fn drop(&mut self) {
        if self.owes_ending {
            self.sender.state().fail(Failure::Stopped);
        }
    }
}
