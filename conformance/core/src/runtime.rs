//! What the interpreter needs from the crate that a program runs on.

use std::fmt::Display;
use std::rc::Rc;
use std::time::Duration;

use serde_json::Value;

use crate::streams::Pipeline;
use crate::{Kind, Step};

/// An action's work. It gets a handle to its own action.
pub type Work = Box<dyn FnMut(Rc<dyn Handle>)>;

/// What a program can do with an id.
pub trait Handle {
    /// Does nothing, unless this is an action.
    fn reschedule(&self, _delay: Duration) {}
    fn cancel(&self);
}

/// What a `subscribe` step does with each kind of notification.
pub struct Handlers {
    pub next: Box<dyn FnMut(Value)>,
    pub error: Box<dyn FnOnce(String)>,
    pub complete: Box<dyn FnOnce()>,
}

/// A host, its schedulers and its observables. The provided methods let it watch or limit a program.
pub trait Runtime {
    fn now(&self) -> Duration;
    fn queue_microtask(&self, work: Box<dyn FnOnce()>);
    fn set_timeout(&self, delay: Duration, work: Box<dyn FnOnce()>);
    fn schedule(&self, on: Kind, delay: Duration, work: Work) -> Rc<dyn Handle>;
    fn subscribe(&self, to: &Pipeline, handlers: Handlers) -> Rc<dyn Handle>;
    fn push(&self, subject: &str, value: Value);

    /// Gets each line of the trace but the final `idle`. Returns whether to keep it.
    fn line(&self, text: &dyn Display) -> bool;

    /// Must call `perform` once, which performs `step`.
    fn step(&self, _step: &Step, perform: &dyn Fn()) {
        perform();
    }

    /// May call `work`, which goes `depth` stages of a pipeline further into the stack.
    fn nest(&self, _depth: u64, work: &mut dyn FnMut()) {
        work();
    }
}
