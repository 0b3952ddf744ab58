//! A fifth scheduler, on the public API alone: urgent work overtakes the rest.

// ANCHOR: imports
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use rx_scheduler::host::{self, Host, Local, Task, TimerId};
use rx_scheduler::prelude::*;
use rx_scheduler::scheduler::{FirstPanic, Line, Place, Policy, Ticket};
// ANCHOR_END: imports

fn main() {
    // ANCHOR: main
    EventLoop::new().run(|| {
        Priority::Low.schedule_with(Duration::ZERO, 1, |action, page| {
            println!("index page {page}");
            if page < 3 {
                action.schedule(page + 1);
            }
        });
        Priority::Normal.schedule(|| println!("save the draft"));
        let spinner = Priority::High.schedule(|| println!("show a spinner"));
        spinner.unsubscribe();

        // A key press, which reaches us as a callback from the host.
        host::set_timeout(Duration::ZERO, || {
            println!("key pressed");
            Priority::High.schedule(|| println!("echo the key"));
        });
    });
    // ANCHOR_END: main
}

// ANCHOR: board
#[derive(Clone, Copy)]
enum Priority {
    High,
    Normal,
    Low,
}

/// All the work that waits on one host.
struct Board {
    host: Rc<dyn Host>,
    /// One line for each priority, the most urgent first.
    lines: [RefCell<Line<Rc<dyn Task>>>; 3],
    /// Armed exactly while some line has a task.
    timer: Cell<Option<TimerId>>,
}

impl Board {
    fn is_empty(&self) -> bool {
        self.lines.iter().all(|line| line.borrow().is_empty())
    }

    fn stop_if_empty(&self) {
        if let (true, Some(timer)) = (self.is_empty(), self.timer.get()) {
            self.timer.set(None);
            self.host.clear_interval(timer);
        }
    }
}
// ANCHOR_END: board

// ANCHOR: policy
/// One priority's way on to the board.
struct Lane {
    board: Rc<Board>,
    index: usize,
}

impl Policy for Lane {
    fn host(&self) -> Option<&dyn Host> {
        Some(&*self.board.host)
    }

    fn request(&self, task: Rc<dyn Task>) -> Place {
        let board = &self.board;
        let was_empty = board.is_empty();
        let ticket = board.lines[self.index].borrow_mut().push_back(task);
        if was_empty {
            let timer = board.host.set_interval(Duration::ZERO, board.clone());
            board.timer.set(Some(timer));
        }
        Place::Line(ticket)
    }

    fn recycle(&self, ticket: Ticket) {
        let _task = self.board.lines[self.index].borrow_mut().remove(ticket);
        self.board.stop_if_empty();
    }
}
// ANCHOR_END: policy

// ANCHOR: execute
impl Board {
    fn most_urgent(&self) -> Option<Rc<dyn Task>> {
        let mut lines = self.lines.iter();
        lines.find_map(|line| line.borrow_mut().pop_front())
    }
}

impl Task for Board {
    fn execute(self: Rc<Self>) {
        let task = self.most_urgent();
        self.stop_if_empty();
        if let Some(task) = task {
            task.execute();
        }
    }

    fn abandon(&self) {
        let mut failure = FirstPanic::default();
        while let Some(task) = self.most_urgent() {
            failure.catch(move || task.abandon());
        }
        failure.resume();
    }
}
// ANCHOR_END: execute

// ANCHOR: scheduler
impl Scheduler for Priority {
    type Policy = Lane;

    fn policy(&self) -> Rc<Lane> {
        thread_local!(static BOARD: Local<Board> = const { Local::new() });
        let board = host::local(&BOARD, || {
            Rc::new(Board {
                host: host::current(),
                lines: Default::default(),
                timer: Cell::new(None),
            })
        });
        let index = *self as usize;
        Rc::new(Lane { board, index })
    }
}
// ANCHOR_END: scheduler

#[cfg(test)]
mod tests {
    use std::panic::{AssertUnwindSafe, catch_unwind};

    use rx_scheduler::testing::marbles;

    use super::*;

    // ANCHOR: test
    #[test]
    fn urgent_values_overtake_and_equals_keep_their_order() {
        marbles(|m| {
            let chores = of(['a', 'b']).observe_on(Priority::Low);
            let alarms = of(['x', 'y']).observe_on(Priority::High);
            m.expect(chores.merge(alarms)).to_be("(xyab|)");
        });
    }
    // ANCHOR_END: test

    #[test]
    fn delayed_work_competes_only_if_it_waits_first() {
        marbles(|m| {
            let wait = m.time("-|");
            let work = [('a', Priority::Low), ('b', Priority::High)];
            let on_timers = of(work).merge_map(move |(name, on)| of([name]).delay(wait).on(on));
            let in_lines =
                of(work).merge_map(move |(name, on)| of([name]).delay(wait).observe_on(on));
            m.expect(on_timers).to_be("-(ab|)");
            m.expect(in_lines).to_be("-(ba|)");
        });
    }

    #[test]
    fn cancelling_the_last_task_leaves_the_host_idle() {
        let event_loop = EventLoop::virtual_time();
        let work = event_loop.enter(|| Priority::Normal.schedule(|| {}));
        assert!(!event_loop.is_idle());
        work.unsubscribe();
        assert!(event_loop.is_idle());
    }

    #[test]
    fn a_panic_loses_no_other_work() {
        let event_loop = EventLoop::virtual_time();
        let rest = event_loop.enter(|| {
            Priority::High.schedule(|| panic!("a faulty task"));
            Priority::Low.schedule(|| {})
        });
        assert!(catch_unwind(AssertUnwindSafe(|| event_loop.run_until_idle())).is_err());
        assert!(!rest.is_closed());
        event_loop.run_until_idle();
        assert!(rest.is_closed());
    }

    #[test]
    fn dropping_the_loop_cancels_what_waits() {
        let work = EventLoop::virtual_time().enter(|| Priority::Low.schedule(|| unreachable!()));
        assert!(work.is_closed());
    }
}
