//! Performs a program's steps, and writes down what happens.

use std::any::Any;
use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt::{Arguments, Display, Write};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;

use crate::streams::Pipeline;
use crate::{Handle, Handlers, Kind, Millis, Runtime, Step, Steps};

/// One buffer, since an endless program writes millions of lines that nobody will read.
#[derive(Default)]
pub struct Trace {
    text: String,
    ends: Vec<usize>,
}

impl Trace {
    pub fn lines(&self) -> Vec<String> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts
            .zip(&self.ends)
            .map(|(start, end)| self.text[start..*end].to_owned())
            .collect()
    }
}

/// Everything that the steps of one program share. Its caller runs the event loop.
pub struct Interpreter {
    runtime: Rc<dyn Runtime>,
    handles: RefCell<HashMap<Rc<str>, Rc<dyn Handle>>>,
    trace: RefCell<Trace>,
}

impl Interpreter {
    pub fn new(runtime: Rc<dyn Runtime>) -> Rc<Self> {
        Rc::new(Self {
            runtime,
            handles: RefCell::default(),
            trace: RefCell::default(),
        })
    }

    pub fn perform(self: &Rc<Self>, steps: &[Step]) {
        for step in steps {
            self.runtime.step(step, &|| self.step(step));
        }
    }

    /// Traces a failure that reaches the host, so that the loop can carry on.
    /// Returns whether `callback` returned.
    pub fn attempt<R>(&self, callback: impl FnOnce() -> R) -> bool {
        let outcome = catch_unwind(AssertUnwindSafe(callback));
        if let Err(panic) = &outcome {
            self.log(format_args!("uncaught {}", message(&**panic)));
        }
        outcome.is_ok()
    }

    /// Ends the trace with `idle`, and hands it over.
    pub fn finish(&self) -> Trace {
        self.write("idle");
        self.trace.take()
    }

    /// Breaks the cycle of handles, which hold closures, which hold the interpreter.
    pub fn drop_handles(&self) {
        drop(self.handles.take());
    }

    fn log(&self, text: impl Display) {
        if self.runtime.line(&text) {
            self.write(text);
        }
    }

    fn write(&self, text: impl Display) {
        let trace = &mut *self.trace.borrow_mut();
        write!(trace.text, "{} {text}", Millis(self.runtime.now()))
            .expect("a string takes any text");
        trace.ends.push(trace.text.len());
    }

    fn step(self: &Rc<Self>, step: &Step) {
        match step {
            Step::Log { text } => self.log(text),
            Step::Schedule { id, on, ms, runs } => self.schedule(id, *on, *ms, runs),
            Step::Reschedule { id, ms } => self.with_handle(id, |handle| handle.reschedule(ms.0)),
            Step::Cancel { id } => self.with_handle(id, |handle| handle.cancel()),
            // Not `panic!`, whose hook would print what the trace is about to say.
            Step::Fail { text } => resume_unwind(Box::new(text.clone())),
            Step::Microtask { body } => self.runtime.queue_microtask(self.later(body)),
            Step::Timeout { ms, body } => self.runtime.set_timeout(ms.0, self.later(body)),
            Step::Subscribe { id, to, runs } => self.subscribe(id, to, runs),
            Step::Next { name, value } => self.runtime.push(name, value.clone()),
        }
    }

    fn schedule(self: &Rc<Self>, id: &Rc<str>, on: Kind, delay: Millis, runs: &Rc<[Steps]>) {
        let (this, name, mut next_run) = (self.clone(), id.clone(), self.each_run(runs));
        let work = Box::new(move |action| {
            this.remember(&name, action);
            this.log(&name);
            next_run();
        });
        self.remember(id, self.runtime.schedule(on, delay.0, work));
    }

    fn subscribe(self: &Rc<Self>, id: &Rc<str>, to: &Pipeline, runs: &Rc<[Steps]>) {
        let depth = to.depth();
        self.runtime.nest(depth, &mut || {
            let handlers = self.handlers(id, depth, runs);
            self.remember(id, self.runtime.subscribe(to, handlers));
        });
    }

    fn handlers(self: &Rc<Self>, id: &Rc<str>, depth: u64, runs: &Rc<[Steps]>) -> Handlers {
        let (this, name, mut next_run) = (self.clone(), id.clone(), self.each_run(runs));
        let say = move |what: Arguments| this.log(format_args!("{name} {what}"));
        let (say_next, say_error, runtime) = (say.clone(), say.clone(), self.runtime.clone());
        Handlers {
            next: Box::new(move |value| {
                say_next(format_args!("next {value}"));
                runtime.nest(depth, &mut next_run);
            }),
            error: Box::new(move |error| say_error(format_args!("error {error}"))),
            complete: Box::new(move || say(format_args!("complete"))),
        }
    }

    /// A closure whose nth call performs `runs[n]`.
    fn each_run(self: &Rc<Self>, runs: &Rc<[Steps]>) -> impl FnMut() + use<> {
        let (this, runs, mut count) = (self.clone(), runs.clone(), 0);
        move || {
            count += 1;
            if let Some(steps) = runs.get(count - 1) {
                this.perform(steps);
            }
        }
    }

    fn later(self: &Rc<Self>, steps: &Steps) -> Box<dyn FnOnce()> {
        let (this, steps) = (self.clone(), steps.clone());
        Box::new(move || this.perform(&steps))
    }

    fn remember(&self, id: &Rc<str>, handle: Rc<dyn Handle>) {
        let _replaced = self.handles.borrow_mut().insert(id.clone(), handle);
    }

    fn with_handle(&self, id: &str, act: impl FnOnce(&dyn Handle)) {
        let handle = self.handles.borrow().get(id).cloned();
        if let Some(handle) = handle {
            act(&*handle);
        }
    }
}

fn message(panic: &(dyn Any + Send)) -> &str {
    let owned = panic.downcast_ref::<String>().map(String::as_str);
    owned
        .or(panic.downcast_ref::<&str>().copied())
        .unwrap_or("a panic with no message")
}
