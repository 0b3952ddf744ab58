//! What the schedulers ask of the host, and what a scheduler written outside the crate gets.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use pretty_assertions::assert_eq;
use rx_scheduler::host::{self, Delegate, FrameId, Host, Local, MicrotaskId, Task, TimerId};
use rx_scheduler::prelude::*;
use rx_scheduler::scheduler::{CancelBatch, Line, Place, Policy, Ticket};

use crate::support::*;

struct Spy(Rc<dyn Host>, Log);

macro_rules! spy_on {
    ($($name:ident($($argument:ident: $kind:ty),*) -> $result:ty, $word:literal;)*) => {
        impl Delegate for Spy {
            fn inner(&self) -> &dyn Host {
                &*self.0
            }
            $(fn $name(&self, $($argument: $kind),*) -> $result {
                self.1.push($word);
                self.0.$name($($argument),*)
            })*
        }
    };
}

spy_on! {
    set_interval(period: Duration, task: Rc<dyn Task>) -> TimerId, "set";
    clear_interval(id: TimerId) -> (), "clear";
    queue_microtask(task: Rc<dyn Task>) -> MicrotaskId, "request";
    cancel_microtask(id: MicrotaskId) -> (), "withdraw";
    request_frame(task: Rc<dyn Task>) -> FrameId, "request";
    cancel_frame(id: FrameId) -> (), "withdraw";
}

fn requests(program: impl FnOnce(&Log)) -> String {
    let log = Log::default();
    EventLoop::virtual_time()
        .delegate(|inner| Spy(inner, log.clone()))
        .run(|| program(&log));
    log.take()
}

#[test]
fn an_interval_is_kept_only_for_the_first_reschedule_at_the_same_delay() {
    let rescheduling = |delays: &'static [u64]| {
        requests(|log| {
            let log = log.clone();
            Async.schedule_with(ms(5), delays, move |action, delays| {
                log.push("run");
                delays
                    .iter()
                    .for_each(|delay| action.schedule_after(ms(*delay), &[]));
            });
        })
    };
    assert_eq!(rescheduling(&[]), "set run clear");
    assert_eq!(rescheduling(&[5]), "set run run clear");
    assert_eq!(rescheduling(&[6]), "set run clear set run clear");
    assert_eq!(rescheduling(&[5, 5]), "set run clear set run clear");
}

#[test]
fn a_batch_asks_once_and_withdraws_when_it_empties() {
    for scheduler in &all_schedulers()[1..3] {
        let asked = requests(|log| {
            let actions = [(); 3].map(|()| scheduler.schedule(|| unreachable!()));
            for action in actions {
                log.push("cancel");
                action.unsubscribe();
            }
            scheduler.schedule(log.says("a"));
            scheduler.schedule(log.says("b"));
        });
        assert_eq!(asked, "request cancel cancel cancel withdraw request a b");
    }
}

#[test]
fn cancel_batch_spares_the_plain_scheduler() {
    let (log, event_loop) = (Log::default(), EventLoop::virtual_time());
    let victim = event_loop.enter(|| {
        CancelBatch(Asap).schedule(log.says("before"));
        CancelBatch(Asap).schedule(|| fail("boom"));
        Asap.schedule(log.says("plain"));
        CancelBatch(Asap).schedule(log.says("victim"))
    });
    assert_eq!(panic_message(|| event_loop.run_until_idle()), "boom");
    event_loop.run_until_idle();
    assert_eq!(log.take(), "before plain");
    assert!(victim.is_closed());
}

/// Runs work inside `schedule`, even recursively.
#[derive(Default)]
struct Immediate(RefCell<Line<Rc<dyn Task>>>);

impl Policy for Immediate {
    fn host(&self) -> Option<&dyn Host> {
        None
    }

    fn request(&self, task: Rc<dyn Task>) -> Place {
        Place::Line(self.0.borrow_mut().push_back(task))
    }

    fn recycle(&self, _: Ticket) {}

    fn flush(&self) {
        let task = self.0.borrow_mut().pop_front();
        task.unwrap().execute();
    }
}

#[derive(Clone)]
struct Recursive;

impl Scheduler for Recursive {
    type Policy = Immediate;

    fn policy(&self) -> Rc<Immediate> {
        thread_local!(static POLICY: Local<Immediate> = Local::default());
        host::local(&POLICY, Rc::default)
    }
}

#[test]
fn no_policy_can_make_an_action_reenter_itself() {
    let log = Log::default();
    let inner = log.clone();
    Recursive.schedule_with(ms(0), 1, move |action, n| {
        if n < 3 {
            action.schedule(n + 1);
        }
        inner.push(n);
    });
    assert_eq!(log.take(), "1 2 3");
}

#[test]
fn a_queue_action_runs_again_in_place_only_if_nobody_is_waiting() {
    let log = Log::default();
    let inner = log.clone();
    Queue.schedule_with(ms(0), 1, move |action, n| {
        inner.push(n);
        if n == 2 {
            Queue.schedule(inner.says("other"));
        }
        if n < 3 {
            action.schedule(n + 1);
            inner.push(Queue.policy().would_run_next());
        }
    });
    assert_eq!(log.take(), "1 true 2 false other 3");
}

#[test]
fn a_local_shows_no_value() {
    assert_eq!(format!("{:?}", Local::<u8>::new()), "Local { .. }");
}

#[test]
fn a_delegate_passes_on_what_it_does_not_override() {
    struct Plain(Rc<dyn Host>);
    impl rx_scheduler::host::Delegate for Plain {
        fn inner(&self) -> &dyn Host {
            &*self.0
        }
    }
    let event_loop = EventLoop::virtual_time().delegate(Plain);
    for scheduler in &all_schedulers()[..3] {
        event_loop.enter(|| scheduler.schedule(|| unreachable!()).unsubscribe());
        assert!(event_loop.is_idle());
    }
}

#[test]
fn a_request_is_withdrawn_only_if_it_has_not_run() {
    type Request = fn(fn()) -> Subscription;
    let kinds: [Request; 2] = [host::queue_microtask, host::request_frame];
    for request in kinds {
        assert_eq!(requests(|_| drop(request(|| {}))), "request");
        assert_eq!(
            requests(|_| request(|| {}).unsubscribe()),
            "request withdraw"
        );
    }
    let frames = requests(|_| drop(animation_frames().take(2).subscribe(|_| {})));
    assert_eq!(frames, "request request");
    let timer = requests(|_| drop(host::set_timeout(Duration::ZERO, || {})));
    assert_eq!(timer, "set clear");
}
