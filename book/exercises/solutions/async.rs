//! A solution to `async`.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use exercises::{AsyncAction, Work};
use rx_scheduler::host::{Host, Task, TimerId};
use rx_scheduler::scheduler::FirstPanic;

pub struct MyAction {
    host: Rc<dyn Host>,
    work: Cell<Option<Work<Self>>>,
    stage: Cell<Stage>,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Idle,
    Pending(TimerId),
    /// Running and not rescheduled so far, with the interval that started it still armed.
    Running(TimerId),
    Cancelled,
}

pub fn async_action(host: Rc<dyn Host>, work: Work<MyAction>) -> Rc<MyAction> {
    Rc::new(MyAction {
        host,
        work: Cell::new(Some(work)),
        stage: Cell::new(Stage::Idle),
    })
}

impl MyAction {
    fn request(self: &Rc<Self>, delay: Duration) {
        let id = self.host.set_interval(delay, self.clone());
        self.recycle(Stage::Pending(id));
    }

    /// Moves to the stage `next`, and clears the interval that the old one held.
    fn recycle(&self, next: Stage) {
        if let Stage::Pending(id) | Stage::Running(id) = self.stage.replace(next) {
            self.host.clear_interval(id);
        }
    }
}

impl AsyncAction for MyAction {
    fn schedule(self: &Rc<Self>, delay: Duration) {
        match self.stage.get() {
            Stage::Cancelled => {}
            Stage::Running(id) if self.host.period(id) == Some(delay) => {
                self.stage.set(Stage::Pending(id));
            }
            _ => self.request(delay),
        }
    }

    fn cancel(&self) {
        self.recycle(Stage::Cancelled);
        self.work.take();
    }
}

impl Task for MyAction {
    fn execute(self: Rc<Self>) {
        let Stage::Pending(id) = self.stage.get() else {
            return;
        };
        self.stage.set(Stage::Running(id));
        // Taken out, so that the work can call `schedule` and `cancel` with nothing borrowed.
        let mut work = self.work.take().expect("a pending action has its work");
        let mut failure = FirstPanic::default();
        failure.catch(|| work(&self));
        self.work.set(Some(work));

        if failure.has_failed() || self.stage.get() == Stage::Cancelled {
            self.cancel();
        } else if self.stage.get() == Stage::Running(id) {
            self.recycle(Stage::Idle);
        }
        failure.resume();
    }
}
