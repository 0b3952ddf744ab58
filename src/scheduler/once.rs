//! Work that runs once. It has no state and cannot be rescheduled, so it needs less than an action.

use std::cell::Cell;
use std::hint::black_box;
use std::rc::Rc;
use std::time::Duration;

#[cfg(feature = "tracing")]
use super::report;
use super::{Place, Policy};
use crate::first_panic::{CleanUp, protect};
use crate::host::{self, Task};
use crate::subscription::{Links, Node};

/// A closure, the task that runs it and the subscription that cancels it, in one allocation.
pub(crate) struct Once<F, P: ?Sized> {
    work: Cell<Option<F>>,
    stage: Cell<Stage>,
    policy: Rc<P>,
    links: Links,
}

#[derive(Clone, Copy)]
enum Stage {
    /// Not scheduled yet, or out of the line and running.
    Unplaced,
    /// In a line, or on an interval, which stays armed until the run is over.
    Placed(Place),
    /// Finished or cancelled.
    Closed,
}

impl<F: FnOnce() + 'static, P: Policy + ?Sized> Once<F, P> {
    #[inline(always)]
    pub(crate) fn new(policy: Rc<P>, work: F) -> Rc<Self> {
        // Unlike `Rc::new`, this allocates first, so the value is built in place and not copied.
        Rc::new_cyclic(|_| Self {
            work: Cell::new(Some(work)),
            stage: Cell::new(Stage::Unplaced),
            policy,
            links: Links::default(),
        })
    }

    /// A step of its own, since the queue scheduler runs the work before this returns.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn schedule(self: &Rc<Self>, delay: Duration) {
        let Stage::Unplaced = self.stage.get() else {
            return;
        };
        trace!(report::scheduled(&self.links, &*self.policy, delay));
        let place = Place::request(&*self.policy, self.clone(), delay);
        // A host that has shut down abandons the task on the spot.
        if let Stage::Unplaced = self.stage.get() {
            self.stage.set(Stage::Placed(place));
            place.flush(&*self.policy);
        }
    }

    #[inline(always)]
    fn run(self: &Rc<Self>) {
        let Some(work) = self.work.take() else { return };
        protect(self, || {
            trace!(report::run(&self.links, &*self.policy));
            work();
            self.links.end(|| self.release());
        });
    }

    /// Gives back the place, if there is one, and drops work that has not run.
    #[inline(always)]
    fn release(&self) {
        let work = self.work.take();
        if let Stage::Placed(place) = self.stage.replace(Stage::Closed) {
            place.recycle(&*self.policy);
        }
        drop(work);
    }
}

impl<F: FnOnce() + 'static, P: Policy + ?Sized> Task for Once<F, P> {
    fn execute(self: Rc<Self>) {
        match self.stage.get() {
            Stage::Placed(Place::Line(_)) => {
                self.stage.set(Stage::Unplaced);
                self.run();
            }
            Stage::Placed(Place::Timer(_)) => self.policy.fire(&|| self.run()),
            Stage::Unplaced | Stage::Closed => {}
        }
    }

    fn abandon(&self) {
        host::abandon(self);
    }

    fn touch(&self) {
        black_box((self.stage.get(), self.links.is_made()));
    }
}

impl<F: FnOnce() + 'static, P: Policy + ?Sized> CleanUp for Once<F, P> {
    fn clean_up(&self) {
        self.unsubscribe();
    }
}

impl<F: FnOnce() + 'static, P: Policy + ?Sized> Node for Once<F, P> {
    #[inline]
    fn is_closed(&self) -> bool {
        matches!(self.stage.get(), Stage::Closed)
    }

    fn close(&self) {
        self.release();
    }

    fn restart(&self, delay: Duration) -> bool {
        let (Stage::Placed(Place::Timer(id)), Some(host)) = (self.stage.get(), self.policy.host())
        else {
            return false;
        };
        let id = host::restart_interval(host, id, delay);
        id.inspect(|id| self.stage.set(Stage::Placed(Place::Timer(*id))))
            .is_some()
    }

    #[inline]
    fn links(&self) -> &Links {
        &self.links
    }

    #[cfg(feature = "tracing")]
    fn report_closing(&self) {
        let work = self.work.take();
        let is_pending = work.is_some();
        self.work.set(work);
        if is_pending {
            report::cancelled(&self.links, &*self.policy);
        }
    }
}
