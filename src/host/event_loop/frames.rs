//! Frame callbacks, on a display that refreshes every 16 ms.

use std::rc::Rc;
use std::time::Duration;

use super::clock::{NEVER, next_tick};
use crate::host::{FrameId, Task};
use crate::line::{Line, Ticket};

const FRAME: Duration = Duration::from_millis(16);

pub(super) struct Frames {
    callbacks: Line<Rc<dyn Task>>,
    /// Callbacks before this ticket belong to the frame that has begun.
    end_of_current: Ticket,
    due: Option<Duration>,
}

impl Frames {
    pub(super) fn add(&mut self, now: Duration, task: Rc<dyn Task>) -> FrameId {
        self.due
            .get_or_insert_with(|| next_tick(Duration::ZERO, FRAME, now));
        FrameId(self.callbacks.push_back(task).0)
    }

    /// Begins a frame. Whatever is requested from now on waits for the next one.
    pub(super) fn begin(&mut self) {
        self.end_of_current = self.callbacks.next_ticket();
        self.due = None;
    }

    /// Every frame has a callback, so no two end at the same ticket.
    pub(super) fn number(&self) -> u64 {
        self.end_of_current.0
    }

    pub(super) fn pop_current(&mut self) -> Option<Rc<dyn Task>> {
        self.callbacks.pop_before(self.end_of_current)
    }

    /// Returns the task, for the caller to drop once its borrow has ended.
    pub(super) fn cancel(&mut self, id: FrameId) -> Option<Rc<dyn Task>> {
        let task = self.callbacks.remove(Ticket(id.0));
        if self.callbacks.is_empty() {
            self.due = None;
        }
        task
    }

    pub(super) fn len(&self) -> usize {
        self.callbacks.len()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.callbacks.is_empty()
    }

    pub(super) fn next_due(&mut self) -> Option<Duration> {
        self.due = self.due.filter(|_| !self.callbacks.is_empty());
        self.due.filter(|due| *due != NEVER)
    }

    pub(super) fn take_all(&mut self) -> impl Iterator<Item = Rc<dyn Task>> + '_ {
        std::iter::from_fn(|| self.callbacks.pop_front())
    }
}

impl Default for Frames {
    fn default() -> Self {
        Self {
            callbacks: Line::new(),
            end_of_current: Ticket(0),
            due: None,
        }
    }
}
