//! The part that the reader wrote, and which cases reach it.

use std::panic::resume_unwind;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use conformance::streams::Stream;
use conformance::{Case, Handle, Kind};
use rx_scheduler::host::{Host, Task};
use rx_scheduler::scheduler::{AnyScheduler, OnFailure, Place, Policy, Ticket};
use rx_scheduler::{Observable, Scheduler};
use serde_json::Value;

use crate::attempt::Outcome;
use crate::{AsyncAction, Work};

/// One part of the library, written again by the reader.
pub struct Submission(pub(crate) Part);

#[derive(Clone)]
pub(crate) enum Part {
    Action(Arc<MakeAction>),
    Policy(Kind, Arc<MakeScheduler>),
    ObserveOn(Arc<MakeOperator>),
}

type MakeAction = dyn Fn(Rc<dyn Host>, conformance::Work) -> Rc<dyn Handle> + Send + Sync;
type MakeScheduler = dyn Fn(Rc<dyn Host>, OnFailure) -> AnyScheduler + Send + Sync;
type MakeOperator = dyn Fn(Stream, AnyScheduler, Duration) -> Stream + Send + Sync;
type MakePolicy<P> = fn(Rc<dyn Host>, OnFailure) -> Rc<P>;

impl Submission {
    /// The action behind every `schedule` step on the async scheduler.
    pub fn async_action<A: AsyncAction>(new: fn(Rc<dyn Host>, Work<A>) -> Rc<A>) -> Self {
        Self(Part::Action(Arc::new(move |host, mut work| {
            let work: Work<A> = Box::new(move |action| work(Rc::new(Held(action.clone()))));
            Rc::new(Held(new(host, work)))
        })))
    }

    /// The asap scheduler's policy.
    pub fn asap<P: Policy>(new: MakePolicy<P>) -> Self {
        Self::policy(Kind::Asap, new)
    }

    /// The animation-frame scheduler's policy.
    pub fn animation_frame<P: Policy>(new: MakePolicy<P>) -> Self {
        Self::policy(Kind::Frame, new)
    }

    /// The queue scheduler's policy.
    pub fn queue<P: Policy>(new: MakePolicy<P>) -> Self {
        Self::policy(Kind::Queue, new)
    }

    /// The `observe_on` operator.
    pub fn observe_on<O>(new: fn(Stream, AnyScheduler, Duration) -> O) -> Self
    where
        O: Observable<Item = Value, Error = String> + Clone,
    {
        Self(Part::ObserveOn(Arc::new(
            move |source, scheduler, delay| new(source, scheduler, delay).boxed(),
        )))
    }

    fn policy<P: Policy>(kind: Kind, new: MakePolicy<P>) -> Self {
        let make = move |host, on_failure| scheduler(new(host, on_failure));
        Self(Part::Policy(kind, Arc::new(make)))
    }

    /// The cases that fail when this part is broken, and the others. Runs none of the reader's code.
    pub(crate) fn cases(&self) -> (Vec<Case>, Vec<Case>) {
        let broken = match self.0 {
            Part::Action(_) => Part::Action(Arc::new(|_, _| fail())),
            Part::Policy(kind, _) => Self::policy(kind, |host, _| Rc::new(Broken(host))).0,
            Part::ObserveOn(_) => Part::ObserveOn(Arc::new(|_, _, _| fail())),
        };
        let reaches = |case: &Case| Outcome::run(&case.program, Some(&broken)).trace != case.expect;
        grader::built_in_cases().into_iter().partition(reaches)
    }
}

/// The scheduler whose policy is always `policy`.
pub(crate) fn scheduler(policy: Rc<impl Policy>) -> AnyScheduler {
    AnyScheduler::new(Held(policy))
}

/// Gives the reader's action or policy the trait that the interpreter needs.
struct Held<T>(Rc<T>);

impl<T> Clone for Held<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<A: AsyncAction> Handle for Held<A> {
    fn reschedule(&self, delay: Duration) {
        self.0.schedule(delay);
    }

    fn cancel(&self) {
        self.0.cancel();
    }
}

impl<P: Policy> Scheduler for Held<P> {
    type Policy = P;

    fn policy(&self) -> Rc<P> {
        self.0.clone()
    }
}

/// A policy that fails when it is given work. Delays never reach it.
struct Broken(Rc<dyn Host>);

impl Policy for Broken {
    fn host(&self) -> Option<&dyn Host> {
        Some(&*self.0)
    }

    fn request(&self, _task: Rc<dyn Task>) -> Place {
        fail()
    }

    fn recycle(&self, _never_handed_out: Ticket) {}
}

/// Not `panic!`, whose hook would print.
fn fail() -> ! {
    resume_unwind(Box::new("broken"))
}
