//! The life of an action: schedule, execute, cancel. It is the same under every scheduler.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

#[cfg(feature = "tracing")]
use super::report;
use super::{Action, Place, Policy};
use crate::first_panic::{CleanUp, protect};
use crate::host::{self, Task, TimerId};
use crate::subscription::{Links, Node};

pub(super) struct Body<S, F, P: ?Sized> {
    /// Taken out while it runs, so that no borrow is held, and dropped on cancellation.
    work: Cell<Option<F>>,
    /// The argument for the pending run.
    state: Cell<Option<S>>,
    stage: Cell<Stage>,
    policy: Rc<P>,
    links: Links,
}

#[derive(Clone, Copy)]
enum Stage {
    /// Not scheduled yet, or finished.
    Idle,
    /// One run is pending, in exactly one place.
    Pending(Place),
    /// Running, and not rescheduled so far.
    Running,
    /// The same, started by an interval that is still armed.
    Ticking(TimerId),
    /// Running, and to run again as soon as it returns.
    Again,
    /// Closed for good.
    Cancelled,
}

/// What an [`Action`] handle can do without knowing `F` and `P`.
pub(super) trait Reschedule<S>: Node + Task {
    /// `this` is a handle to it, which is cloned only if it needs a new place.
    #[track_caller]
    fn schedule(&self, this: &Action<S>, delay: Duration, state: S);
}

impl<S, F, P> Reschedule<S> for Body<S, F, P>
where
    S: 'static,
    F: FnMut(&Action<S>, S) + 'static,
    P: Policy + ?Sized,
{
    #[inline(always)]
    fn schedule(&self, this: &Action<S>, delay: Duration, state: S) {
        if self.is_closed() {
            return;
        }
        trace!(report::keep_origin(&self.links));
        trace!(report::scheduled(&self.links, &*self.policy, delay));
        // Dropped last, when the action is in order again: its destructor is user code.
        let _old_state = self.state.replace(Some(state));
        match self.shortcut(delay) {
            Some(stage) => self.stage.set(stage),
            None => self.wait(this.0.clone(), delay),
        }
    }
}

impl<S, F, P> Body<S, F, P>
where
    S: 'static,
    F: FnMut(&Action<S>, S) + 'static,
    P: Policy + ?Sized,
{
    #[inline]
    pub(super) fn new(policy: Rc<P>, work: F) -> Self {
        Self {
            work: Cell::new(Some(work)),
            state: Cell::new(None),
            stage: Cell::new(Stage::Idle),
            policy,
            links: Links::default(),
        }
    }

    /// An action can often be rescheduled with the interval that it has, or with no place at all.
    #[inline(always)]
    fn shortcut(&self, delay: Duration) -> Option<Stage> {
        match self.stage.get() {
            Stage::Ticking(id) if self.can_keep(id, delay) => {
                Some(Stage::Pending(Place::Timer(id)))
            }
            Stage::Pending(Place::Timer(id)) | Stage::Ticking(id) if !delay.is_zero() => {
                let id = host::restart_interval(self.policy.host()?, id, delay)?;
                Some(Stage::Pending(Place::Timer(id)))
            }
            Stage::Running if delay.is_zero() && self.policy.would_run_next() => Some(Stage::Again),
            _ => None,
        }
    }

    fn can_keep(&self, id: TimerId, delay: Duration) -> bool {
        self.policy.host().and_then(|host| host.period(id)) == Some(delay)
    }

    /// Gives up the old place, if there is one, and asks for a new one.
    #[inline(always)]
    #[track_caller]
    fn wait(&self, this: Rc<dyn Task>, delay: Duration) {
        self.recycle(Stage::Idle);
        let place = Place::request(&*self.policy, this, delay);
        // A host that has shut down abandons the action on the spot.
        if !self.is_closed() {
            self.stage.set(Stage::Pending(place));
            place.flush(&*self.policy);
        }
    }

    /// Moves to the stage `next`, and hands back the place or interval that the old one held.
    #[inline(always)]
    fn recycle(&self, next: Stage) {
        match self.stage.replace(next) {
            Stage::Pending(place) => place.recycle(&*self.policy),
            Stage::Ticking(id) => Place::Timer(id).recycle(&*self.policy),
            Stage::Idle | Stage::Running | Stage::Again | Stage::Cancelled => {}
        }
    }

    #[inline(always)]
    fn run(self: &Rc<Self>, stage: Stage) {
        let Some(mut work) = self.work.take() else {
            // Reached from inside its own run. That run will pick this one up.
            return self.stage.set(Stage::Again);
        };
        self.stage.set(stage);
        protect(self, || self.call(&mut work));
        match self.stage.get() {
            Stage::Cancelled => return,
            Stage::Running | Stage::Ticking(_) => self.recycle(Stage::Idle),
            Stage::Idle | Stage::Pending(_) | Stage::Again => {}
        }
        self.work.set(Some(work));
    }

    #[inline(always)]
    fn call(self: &Rc<Self>, work: &mut F) {
        let action = Action(self.clone());
        while let Some(state) = self.state.take() {
            trace!(report::run(&self.links, &*self.policy));
            work(&action, state);
            match self.stage.get() {
                Stage::Again => self.stage.set(Stage::Running),
                _ => break,
            }
        }
    }
}

impl<S, F, P> Task for Body<S, F, P>
where
    S: 'static,
    F: FnMut(&Action<S>, S) + 'static,
    P: Policy + ?Sized,
{
    fn execute(self: Rc<Self>) {
        match self.stage.get() {
            Stage::Pending(Place::Line(_)) => self.run(Stage::Running),
            Stage::Pending(Place::Timer(id)) => self.policy.fire(&|| self.run(Stage::Ticking(id))),
            _ => {}
        }
    }

    fn abandon(&self) {
        host::abandon(self);
    }
}

impl<S, F, P> CleanUp for Body<S, F, P>
where
    S: 'static,
    F: FnMut(&Action<S>, S) + 'static,
    P: Policy + ?Sized,
{
    fn clean_up(&self) {
        self.unsubscribe();
    }
}

impl<S, F, P> Node for Body<S, F, P>
where
    S: 'static,
    F: FnMut(&Action<S>, S) + 'static,
    P: Policy + ?Sized,
{
    #[inline]
    fn is_closed(&self) -> bool {
        matches!(self.stage.get(), Stage::Cancelled)
    }

    #[inline(always)]
    fn close(&self) {
        self.recycle(Stage::Cancelled);
        drop((self.work.take(), self.state.take()));
    }

    #[inline]
    fn links(&self) -> &Links {
        &self.links
    }

    #[cfg(feature = "tracing")]
    fn report_closing(&self) {
        if let Stage::Pending(_) | Stage::Again = self.stage.get() {
            report::cancelled(&self.links, &*self.policy);
        }
    }
}
