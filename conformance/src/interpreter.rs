//! Performs a program's steps on a virtual event loop, and writes down what happens.

use std::any::Any;
use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt::{Display, Write};
use std::panic::{catch_unwind, resume_unwind, AssertUnwindSafe};
use std::rc::Rc;

use rx_scheduler::host::{self, Host};
use rx_scheduler::prelude::*;
use rx_scheduler::scheduler::AnyScheduler;
use serde_json::Value;

use crate::budget::{weight, Budget, Cost, SUBSCRIBING};
use crate::streams::{Pipeline, Stream};
use crate::{Handle, Kind, Millis, Program, Schedulers, Step, Steps, TooLong};
use crate::{Watcher, CALLBACK_LIMIT};

/// Runs `program` on `schedulers` and returns its trace.
///
/// # Errors
///
/// If it takes more than [`CALLBACK_LIMIT`] callbacks, or goes past another limit of [`TooLong`].
pub fn run(program: &Program, schedulers: impl Schedulers) -> Result<Vec<String>, TooLong> {
    run_within(CALLBACK_LIMIT, program, schedulers)
}

/// Like [`run`], with a limit of your own.
///
/// # Errors
///
/// If it takes more than `limit` callbacks.
pub fn run_within(
    limit: u64,
    program: &Program,
    schedulers: impl Schedulers,
) -> Result<Vec<String>, TooLong> {
    run_watched(limit, program, schedulers, None)
}

/// Like [`run_within`], and tells `watcher` what happens as it happens.
///
/// # Errors
///
/// If it takes more than `limit` callbacks, or the watcher stops it.
pub fn run_watched(
    limit: u64,
    program: &Program,
    schedulers: impl Schedulers,
    watcher: Option<Rc<dyn Watcher>>,
) -> Result<Vec<String>, TooLong> {
    let event_loop = EventLoop::virtual_time();
    let world = event_loop.enter(|| World::new(limit, program.cancel_batch, schedulers, watcher));
    world.attempt(|| event_loop.enter(|| world.perform(&program.steps)));
    while !event_loop.is_idle() && world.budget.spend(Cost::HostCallback) {
        world.attempt(|| event_loop.step());
    }
    world.write("idle");
    let trace = world.trace.take();
    // Handles and subjects hold closures that hold the world.
    drop(event_loop);
    drop((world.handles.take(), world.subjects.take()));
    world.budget.check().map(|()| trace.lines())
}

/// One buffer, since an endless program writes millions of lines that nobody will read.
#[derive(Default)]
struct Trace {
    text: String,
    ends: Vec<usize>,
}

impl Trace {
    fn lines(&self) -> Vec<String> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts
            .zip(&self.ends)
            .map(|(start, end)| self.text[start..*end].to_owned())
            .collect()
    }
}

/// Everything that the steps of one program share.
pub(crate) struct World {
    pub(crate) parts: Box<dyn Schedulers>,
    pub(crate) budget: Rc<Budget>,
    host: Rc<dyn Host>,
    schedulers: [AnyScheduler; 4],
    handles: RefCell<HashMap<Rc<str>, Rc<dyn Handle>>>,
    subjects: RefCell<HashMap<String, Subject<Value, String>>>,
    trace: RefCell<Trace>,
    watcher: Option<Rc<dyn Watcher>>,
}

impl World {
    fn new(
        limit: u64,
        cancel_batch: bool,
        parts: impl Schedulers,
        watcher: Option<Rc<dyn Watcher>>,
    ) -> Rc<Self> {
        let budget = Budget::new(limit);
        Rc::new(Self {
            schedulers: Kind::ALL.map(|kind| budget.meter(parts.scheduler(kind, cancel_batch))),
            parts: Box::new(parts),
            budget,
            host: host::current(),
            handles: RefCell::default(),
            subjects: RefCell::default(),
            trace: RefCell::default(),
            watcher,
        })
    }

    pub(crate) fn scheduler(&self, kind: Kind) -> AnyScheduler {
        self.schedulers[kind as usize].clone()
    }

    pub(crate) fn subject(&self, name: &str) -> Subject<Value, String> {
        self.subjects
            .borrow_mut()
            .entry(name.to_owned())
            .or_default()
            .clone()
    }

    /// One stage of a pipeline, which pays for its work and shows its values to any watcher.
    pub(crate) fn watch(&self, stage: Stream) -> Stream {
        let (budget, watcher) = (self.budget.clone(), self.watcher.clone());
        defer(move || {
            budget.work(SUBSCRIBING);
            stage.filter(move |value| {
                let watched = |watcher: &Rc<dyn Watcher>| budget.ask(|| watcher.value(value));
                budget.work(weight(value)) && watcher.as_ref().is_none_or(watched)
            })
        })
        .boxed()
    }

    fn log(&self, text: impl Display) {
        let may_write = self.watcher.as_ref().is_none_or(|watcher| {
            let now = Millis(self.host.now());
            self.budget.ask(|| watcher.line(now, &text.to_string()))
        });
        if may_write {
            self.write(text);
        }
    }

    fn write(&self, text: impl Display) {
        let trace = &mut *self.trace.borrow_mut();
        write!(trace.text, "{} {text}", Millis(self.host.now())).expect("a string takes any text");
        trace.ends.push(trace.text.len());
    }

    /// Traces a failure that reaches the host, so that the loop can carry on.
    fn attempt<R>(&self, callback: impl FnOnce() -> R) {
        if let Err(panic) = catch_unwind(AssertUnwindSafe(callback)) {
            self.log(format_args!("uncaught {}", message(&*panic)));
        }
    }

    fn perform(self: &Rc<Self>, steps: &[Step]) {
        for step in steps {
            match &self.watcher {
                Some(watcher) => watcher.step(step, &|| self.step(step)),
                None => self.step(step),
            }
        }
    }

    fn step(self: &Rc<Self>, step: &Step) {
        match step {
            Step::Log { text } => self.log(text),
            Step::Schedule { id, on, ms, runs } => self.schedule(id, *on, *ms, runs),
            Step::Reschedule { id, ms } => self.with_handle(id, |handle| handle.reschedule(ms.0)),
            Step::Cancel { id } => self.with_handle(id, |handle| handle.cancel()),
            // Not `panic!`, whose hook would print what the trace is about to say.
            Step::Fail { text } => resume_unwind(Box::new(text.clone())),
            Step::Microtask { body } => drop(host::queue_microtask(self.later(body))),
            Step::Timeout { ms, body } => drop(host::set_timeout(ms.0, self.later(body))),
            Step::Subscribe { id, to, runs } => self.subscribe(id, to, runs),
            Step::Next { name, value } => self.subject(name).next(value.clone()),
        }
    }

    fn schedule(self: &Rc<Self>, id: &Rc<str>, on: Kind, delay: Millis, runs: &Rc<[Steps]>) {
        let (world, name, mut next_run) = (self.clone(), id.clone(), self.each_run(runs));
        let work = Box::new(move |action| {
            world.remember(&name, action);
            world.log(&name);
            next_run();
        });
        self.remember(
            id,
            self.parts.schedule(on, &self.scheduler(on), delay.0, work),
        );
    }

    fn subscribe(self: &Rc<Self>, id: &Rc<str>, to: &Pipeline, runs: &Rc<[Steps]>) {
        let (world, name, mut next_run) = (self.clone(), id.clone(), self.each_run(runs));
        let say = move |what: std::fmt::Arguments| world.log(format_args!("{name} {what}"));
        let (say_next, say_error) = (say.clone(), say.clone());
        let (budget, depth) = (self.budget.clone(), to.depth());
        self.budget.nest(depth, || {
            let subscription = to.build(self).subscribe_all(
                move |value| {
                    say_next(format_args!("next {value}"));
                    budget.nest(depth, &mut next_run);
                },
                move |error| say_error(format_args!("error {error}")),
                move || say(format_args!("complete")),
            );
            self.remember(id, Rc::new(subscription));
        });
    }

    /// A closure whose nth call performs `runs[n]`.
    fn each_run(self: &Rc<Self>, runs: &Rc<[Steps]>) -> impl FnMut() + 'static {
        let (world, runs, mut count) = (self.clone(), runs.clone(), 0);
        move || {
            count += 1;
            if let Some(steps) = runs.get(count - 1) {
                world.perform(steps);
            }
        }
    }

    fn later(self: &Rc<Self>, steps: &Steps) -> impl FnOnce() + 'static {
        let (world, steps) = (self.clone(), steps.clone());
        move || world.perform(&steps)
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
