//! The same random operations on the reader's plain part and on the library's tuned one.

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;
use std::time::Duration;

use fastrand::Rng;
use pretty_assertions::assert_eq;

#[test]
fn the_tuned_line_does_what_the_plain_one_does() {
    use rx_scheduler::scheduler::{Line, Ticket};
    for seed in 0..200 {
        let mut random = Rng::with_seed(seed);
        let (mut line, mut model) = (Line::default(), plain::Line::default());
        // Some lines are seldom popped, so that holes pile up.
        let pops = [0, 1, 30][seed as usize % 3];
        for next in 0..1000_u64 {
            assert_eq!(line.next_ticket().0, model.next_ticket().0);
            assert_eq!(line.push_back(next).0, model.push_back(next).0);
            let (near, any) = (
                next.saturating_sub(random.u64(0..2)),
                random.u64(0..next + 3),
            );
            for ticket in [near, next, any] {
                if random.u8(0..10) < 8 {
                    let removed = model.remove(plain::Ticket(ticket));
                    assert_eq!(line.remove(Ticket(ticket)), removed);
                }
            }
            if random.u8(0..100) < pops {
                let first = model.pop_before(plain::Ticket(any));
                assert_eq!(line.pop_before(Ticket(any)), first);
            }
            assert_eq!(
                (line.len(), line.is_empty()),
                (model.len(), model.is_empty())
            );
        }
        while let Some(entry) = model.pop_front() {
            assert_eq!(line.pop_front(), Some(entry));
        }
        assert_eq!(line.pop_front(), None);
    }
}

/// A random program of intervals, microtasks and frames. Each callback notes that it ran, and then
/// asks for more, withdraws others, or panics.
struct Script {
    random: RefCell<Rng>,
    /// How many callbacks may still be asked for.
    fuel: Cell<usize>,
    withdrawals: RefCell<Vec<Rc<dyn Fn()>>>,
    trace: RefCell<Vec<String>>,
}

impl Script {
    fn below(&self, end: usize) -> usize {
        self.random.borrow_mut().usize(0..end)
    }

    fn withdraw(&self, index: usize) {
        let withdraw = self.withdrawals.borrow()[index].clone();
        withdraw();
    }
}

/// The trace of a script on one crate's loop. The two have the same names, but no type in common.
macro_rules! trace_on {
    ($library:ident, $seed:expr) => {{
        use $library::{EventLoop, host};

        fn ask(script: &Rc<Script>) {
            let (this, index) = (script.clone(), script.withdrawals.borrow().len());
            let task = Rc::new(move || callback(&this, index));
            let host = host::current();
            let withdraw: Rc<dyn Fn()> = match script.below(6) {
                0 => {
                    let id = host.queue_microtask(task);
                    Rc::new(move || host.cancel_microtask(id))
                }
                1 => {
                    let id = host.request_frame(task);
                    Rc::new(move || host.cancel_frame(id))
                }
                _ => {
                    let period = [0, 1, 5, 16, 32, script.below(100)][script.below(6)];
                    let id = host.set_interval(Duration::from_millis(period as u64), task);
                    Rc::new(move || host.clear_interval(id))
                }
            };
            script.withdrawals.borrow_mut().push(withdraw);
        }

        fn act(script: &Rc<Script>) {
            // Bursts, since the tuned loop orders those in other ways than a few.
            let count = [script.below(3), 200][usize::from(script.below(100) == 0)];
            let count = count.min(script.fuel.get());
            script.fuel.set(script.fuel.get() - count);
            (0..count).for_each(|_| ask(script));
            for _ in 0..script.below(count + 2) / 2 {
                let asked = script.withdrawals.borrow().len();
                script.withdraw(asked - 1 - script.below(asked.min(250)));
            }
        }

        fn callback(script: &Rc<Script>, index: usize) {
            let line = format!("{index} at {:?}", host::current().now());
            script.trace.borrow_mut().push(line);
            act(script);
            if script.below(2) == 0 {
                script.withdraw(index);
            }
            if script.below(50) == 0 {
                resume_unwind(Box::new(()));
            }
        }

        let script = Rc::new(Script {
            random: RefCell::new(Rng::with_seed($seed)),
            fuel: Cell::new(600),
            withdrawals: RefCell::default(),
            trace: RefCell::default(),
        });
        let event_loop = EventLoop::virtual_time();
        event_loop.enter(|| (0..5).for_each(|_| ask(&script)));
        while catch_unwind(AssertUnwindSafe(|| event_loop.run(|| ()))).is_err() {
            script.trace.borrow_mut().push("uncaught".to_owned());
        }
        let idle = event_loop.enter(|| host::current().now());
        (script.trace.take(), idle)
    }};
}

#[test]
fn the_tuned_loop_does_what_the_plain_one_does() {
    let mut callbacks = 0;
    for seed in 0..300 {
        let expected = trace_on!(plain, seed);
        assert_eq!(trace_on!(rx_scheduler, seed), expected, "seed {seed}");
        callbacks += expected.0.len();
    }
    assert!(callbacks > 100_000, "only {callbacks} callbacks ran");
}
