//! Runs a program on the library's virtual event loop, within a budget.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt::Display;
use std::rc::Rc;
use std::time::Duration;

use conformance_core::{Handlers, Interpreter, Runtime};
use rx_scheduler::host::{self, Host};
use rx_scheduler::prelude::*;
use rx_scheduler::scheduler::AnyScheduler;
use serde_json::Value;

use crate::budget::{Budget, Cost, SUBSCRIBING, weight};
use crate::streams::{self, Pipeline, Stream};
use crate::{CALLBACK_LIMIT, Watcher};
use crate::{Handle, Kind, Millis, Program, Schedulers, Step, TooLong, Work};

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
    let interpreter = Interpreter::new(world.clone());
    interpreter.attempt(|| event_loop.enter(|| interpreter.perform(&program.steps)));
    while !event_loop.is_idle() && world.budget.spend(Cost::HostCallback) {
        interpreter.attempt(|| event_loop.step());
    }
    let trace = interpreter.finish();
    drop(event_loop);
    interpreter.drop_handles();
    // Subjects hold closures that hold the world.
    drop(world.subjects.take());
    world.budget.check().map(|()| trace.lines())
}

/// The library's side of one program.
pub(crate) struct World {
    pub(crate) parts: Box<dyn Schedulers>,
    pub(crate) budget: Rc<Budget>,
    host: Rc<dyn Host>,
    schedulers: [AnyScheduler; 4],
    subjects: RefCell<HashMap<String, Subject<Value, String>>>,
}

impl World {
    fn new(
        limit: u64,
        cancel_batch: bool,
        parts: impl Schedulers,
        watcher: Option<Rc<dyn Watcher>>,
    ) -> Rc<Self> {
        let budget = Budget::new(limit, watcher);
        Rc::new(Self {
            schedulers: Kind::ALL.map(|kind| budget.meter(parts.scheduler(kind, cancel_batch))),
            parts: Box::new(parts),
            budget,
            host: host::current(),
            subjects: RefCell::default(),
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
        let budget = self.budget.clone();
        defer(move || {
            budget.work(SUBSCRIBING);
            stage.filter(move |value| {
                let watched = |watcher: &Rc<dyn Watcher>| budget.ask(|| watcher.value(value));
                budget.work(weight(value)) && budget.watcher.as_ref().is_none_or(watched)
            })
        })
        .boxed()
    }
}

impl Runtime for World {
    fn now(&self) -> Duration {
        self.host.now()
    }

    fn queue_microtask(&self, work: Box<dyn FnOnce()>) {
        host::queue_microtask(work);
    }

    fn set_timeout(&self, delay: Duration, work: Box<dyn FnOnce()>) {
        host::set_timeout(delay, work);
    }

    fn schedule(&self, on: Kind, delay: Duration, work: Work) -> Rc<dyn Handle> {
        self.parts.schedule(on, &self.scheduler(on), delay, work)
    }

    fn subscribe(&self, to: &Pipeline, on: Handlers) -> Rc<dyn Handle> {
        let stream = streams::build(to, self);
        Rc::new(Subscribed(stream.subscribe_all(
            on.next,
            on.error,
            on.complete,
        )))
    }

    fn push(&self, subject: &str, value: Value) {
        self.subject(subject).next(value);
    }

    fn line(&self, text: &dyn Display) -> bool {
        self.budget.watcher.as_ref().is_none_or(|watcher| {
            let now = Millis(self.host.now());
            self.budget.ask(|| watcher.line(now, &text.to_string()))
        })
    }

    fn step(&self, step: &Step, perform: &dyn Fn()) {
        match &self.budget.watcher {
            Some(watcher) => watcher.step(step, perform),
            None => perform(),
        }
    }

    fn nest(&self, depth: u64, work: &mut dyn FnMut()) {
        self.budget.nest(depth, work);
    }
}

struct Subscribed(Subscription);

impl Handle for Subscribed {
    fn cancel(&self) {
        self.0.unsubscribe();
    }
}
