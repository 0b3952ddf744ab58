//! Runs conformance programs on the reader's crate, using only what `api` lists.

#![forbid(unsafe_code)]

#[cfg(feature = "scheduler-and-action")]
#[macro_use]
mod actions;
mod api;
// Always compiled, so that it is linted with the rest.
#[cfg_attr(feature = "scheduler-and-action", allow(dead_code))]
mod intervals;
#[cfg(feature = "scheduler-and-action")]
mod scenarios;
#[cfg(feature = "observables")]
mod streams;

use std::fmt::Display;
use std::rc::Rc;
use std::time::Duration;

use grader::programs::streams::Pipeline;
use grader::programs::{
    Handle, Handlers, Interpreter, Kind, Millis, Program, Runtime, Value, Work,
};
use grader::worker::{self, Allocator, Attempt};
use reader::{EventLoop, host};

#[cfg(feature = "scheduler-and-action")]
use actions::schedule;
#[cfg(not(feature = "scheduler-and-action"))]
use intervals::schedule;

#[global_allocator]
static ALLOCATOR: Allocator = worker::allocator();

fn main() {
    worker::work_if_asked(&ALLOCATOR, attempt);
}

fn attempt(program: &Program) -> Attempt {
    #[cfg(feature = "scheduler-and-action")]
    if let Some(trace) = grader::scenario_name(program).map(scenarios::run) {
        return Attempt { trace, flaw: None };
    }
    let event_loop = EventLoop::virtual_time();
    let host = event_loop.run(host::current);
    let interpreter = Interpreter::new(Rc::new(Reader {
        now: Box::new(move || host.now()),
        #[cfg(feature = "observables")]
        subjects: streams::Subjects::default(),
    }));
    let mut is_idle =
        interpreter.attempt(|| event_loop.run(|| interpreter.perform(&program.steps)));
    // After a panic of its own, the reader's loop may never get any further.
    while !is_idle && !worker::has_panicked() {
        is_idle = interpreter.attempt(|| event_loop.run(|| ()));
    }
    Attempt {
        trace: interpreter.finish().lines(),
        flaw: None,
    }
}

struct Reader {
    now: Box<dyn Fn() -> Duration>,
    #[cfg(feature = "observables")]
    subjects: streams::Subjects,
}

impl Runtime for Reader {
    fn now(&self) -> Duration {
        (self.now)()
    }

    fn queue_microtask(&self, work: Box<dyn FnOnce()>) {
        host::queue_microtask(work);
    }

    fn set_timeout(&self, delay: Duration, work: Box<dyn FnOnce()>) {
        host::set_timeout(delay, work);
    }

    fn schedule(&self, on: Kind, delay: Duration, work: Work) -> Rc<dyn Handle> {
        schedule(on, delay, work)
    }

    fn subscribe(&self, _to: &Pipeline, _handlers: Handlers) -> Rc<dyn Handle> {
        #[cfg(feature = "observables")]
        return streams::subscribe(_to, _handlers, &self.subjects);
        #[cfg(not(feature = "observables"))]
        not_covered()
    }

    fn push(&self, _subject: &str, _value: Value) {
        #[cfg(feature = "observables")]
        self.subjects.get(_subject).next(_value);
    }

    fn line(&self, text: &dyn Display) -> bool {
        worker::note_line(format_args!("{} {text}", Millis(self.now())));
        true
    }
}

fn not_covered() -> ! {
    unreachable!("the grader sends only programs that the chapter covers")
}
