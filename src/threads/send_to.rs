//! `send_to`: an outlet that its loop attends to, and a sender that lasts as long as the stream.

use std::rc::{Rc, Weak};

use super::outlet::{EndingSlot, Outlet};
use super::pipe::Ending;
use super::sender::{Fate, Sender};
use crate::Subscription;
use crate::host::{self, Task};
use crate::observable::Observable;
use crate::subscription::Container;

#[track_caller]
pub(super) fn subscribe<S: Observable>(
    source: S,
    sender: Sender<S::Item, S::Error>,
) -> Subscription {
    let (subscription, slot) = (Subscription::new(), EndingSlot::default());
    let outlet = Outlet::new(sender.pipe().clone(), &subscription);
    let (sender, ending) = (sender.with_fate(Fate::Silent), slot.clone());
    let stream = Rc::downgrade(outlet.stream());
    subscription.add_teardown(move || finish(sender, ending.take(), &stream));
    if host::is_running() {
        outlet.wake_by(host::current().waker(outlet.clone(), &subscription));
    }
    host::blame_caller(|| outlet.subscribe(source, slot));
    subscription
}

fn finish<T, E>(sender: Sender<T, E>, ending: Option<Result<(), E>>, stream: &Weak<Container>) {
    let has_panicked = || {
        stream
            .upgrade()
            .is_some_and(|it| it.flags.has_panicked.get())
    };
    match ending {
        Some(Ok(())) => drop(sender.with_fate(Fate::Finished)),
        Some(Err(error)) => sender.error(error),
        None if has_panicked() || std::thread::panicking() => {
            drop(sender.with_fate(Fate::Panicked))
        }
        None => sender.pipe().end(Ending::CutShort),
    }
}

impl<T: 'static, E: 'static> Task for Outlet<T, E> {
    fn execute(self: Rc<Self>) {
        self.attend();
    }

    fn abandon(&self) {
        self.stream().unsubscribe();
    }
}
