//! The grader's scenarios, each of which returns its trace.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use reader::prelude::*;

const LATER: Duration = Duration::from_millis(5);

type Trace = Rc<RefCell<Vec<String>>>;

pub fn run(name: &str) -> Vec<String> {
    let (event_loop, trace) = (EventLoop::virtual_time(), Trace::default());
    match name {
        "work that runs once closes its subscription" => one_shots(&event_loop, &trace),
        #[cfg(feature = "async")]
        "a failure leaves the outer host current" => nested_failure(&event_loop, &trace),
        #[cfg(feature = "animation-frame")]
        "a dropped loop cancels what is pending" => dropped_loop(event_loop, &trace, true),
        #[cfg(feature = "animation-frame")]
        "a dropped loop cancels what comes later" => dropped_loop(event_loop, &trace, false),
        #[cfg(feature = "subscribe-on-observe-on")]
        "a failure above observe_on ends the whole stream" => failing_part(&event_loop, &trace),
        _ => crate::not_covered(),
    }
    trace.take()
}

fn note(trace: &Trace, name: &str, is_closed: bool) {
    let state = if is_closed { "closed" } else { "open" };
    trace.borrow_mut().push(format!("{name} is {state}"));
}

fn one_shots(event_loop: &EventLoop, trace: &Trace) {
    let log = |name: &'static str| {
        let trace = trace.clone();
        move || (trace.borrow_mut()).push(format!("{name} at {} ms", Async.now().as_millis()))
    };
    let a = event_loop.run(|| {
        let a = Async.schedule_after(LATER, log("a"));
        Async.schedule(log("b"));
        let parent = Subscription::new();
        parent.add(Async.schedule(log("c")));
        parent.unsubscribe();
        a
    });
    note(trace, "a", a.is_closed());
}

/// Runs a loop on which something fails. Not by `panic!`, which would count against the reader.
#[cfg(feature = "async")]
fn run_to_failure(event_loop: &EventLoop, program: impl FnOnce(fn())) {
    use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
    let run = || event_loop.run(|| program(|| resume_unwind(Box::new(()))));
    let _ = catch_unwind(AssertUnwindSafe(run));
}

#[cfg(feature = "async")]
fn nested_failure(event_loop: &EventLoop, trace: &Trace) {
    let trace = trace.clone();
    let later = move || {
        run_to_failure(&EventLoop::virtual_time(), |fail| fail());
        let line = format!("the clock says {} ms", Async.now().as_millis());
        trace.borrow_mut().push(line);
    };
    event_loop.run(|| Async.schedule_after(LATER, later));
}

#[cfg(feature = "animation-frame")]
fn dropped_loop(event_loop: EventLoop, trace: &Trace, is_pending: bool) {
    let actions = event_loop.enter(|| {
        [
            ("async", Async.action(|_, ()| {})),
            ("asap", Asap.action(|_, ()| {})),
            ("frame", AnimationFrame.action(|_, ()| {})),
        ]
    });
    if is_pending {
        actions.iter().for_each(|(_, action)| action.schedule(()));
    }
    drop(event_loop);
    for (name, action) in actions {
        if !is_pending {
            action.schedule(());
        }
        note(trace, name, action.is_closed());
    }
}

#[cfg(feature = "subscribe-on-observe-on")]
fn failing_part(event_loop: &EventLoop, trace: &Trace) {
    let mut stream = Subscription::new();
    run_to_failure(event_loop, |fail| {
        let source = create(move |_: Subscriber<()>| fail());
        stream = source.subscribe_on(Async).observe_on(Async).subscribe(drop);
    });
    note(trace, "s", stream.is_closed());
}
