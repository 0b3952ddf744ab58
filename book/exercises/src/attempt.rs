//! Running one program with the reader's part in the place of the library's.

use std::cell::{Cell, OnceCell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::time::Duration;

use conformance::streams::Stream;
use conformance::{Handle, Kind, Library, Program, Schedulers, Work, run_within};
use grader::NEVER_IDLE;
use rx_scheduler::host::{Host, HostContext};
use rx_scheduler::scheduler::{AnyScheduler, Batch, OnFailure, Trampoline};
use rx_scheduler::{AnimationFrame, Asap, Async, Scheduler};

use crate::spy::{CALLBACK_LIMIT, Spy, Usage};
use crate::submission::{Part, scheduler};

/// Everything that is graded about one run of a program.
#[derive(Debug)]
pub(crate) struct Outcome {
    pub(crate) trace: Vec<String>,
    pub(crate) usage: Usage,
    /// Whether something still held the host when the program had been dropped.
    pub(crate) leaked: bool,
}

impl Outcome {
    /// Runs `program` on the library, but for `part`.
    pub(crate) fn run(program: &Program, part: Option<&Part>) -> Self {
        let usage = Rc::new(Cell::default());
        let parts = Parts {
            part: part.cloned(),
            usage: usage.clone(),
            spy: OnceCell::new(),
        };
        let run = AssertUnwindSafe(|| run_within(10 * CALLBACK_LIMIT, program, parts));
        let trace = match catch_unwind(run) {
            Ok(Ok(mut trace)) if usage.get().callbacks > CALLBACK_LIMIT => {
                trace.pop();
                trace.push(NEVER_IDLE.to_owned());
                trace
            }
            Ok(Ok(trace)) => trace,
            Ok(Err(_too_long)) => vec![NEVER_IDLE.to_owned()],
            Err(_outside_every_callback) => Vec::new(),
        };
        Self {
            trace,
            usage: usage.get(),
            leaked: Rc::strong_count(&usage) > 1,
        }
    }
}

/// The four schedulers and `observe_on`, all on a host that counts.
struct Parts {
    part: Option<Part>,
    usage: Rc<Cell<Usage>>,
    spy: OnceCell<Rc<Spy>>,
}

impl Parts {
    fn host(&self) -> Rc<dyn Host> {
        let spy = self.spy.get_or_init(|| Spy::new(self.usage.clone()));
        spy.clone()
    }
}

impl Schedulers for Parts {
    fn scheduler(&self, kind: Kind, cancel_batch: bool) -> AnyScheduler {
        let host = self.host();
        let on_failure = match cancel_batch {
            true => OnFailure::CancelTheRest,
            false => OnFailure::RunTheRest,
        };
        match (&self.part, kind) {
            (Some(Part::Policy(own, new)), _) if *own == kind => new(host, on_failure),
            (_, Kind::Async) => scheduler(HostContext::new(host).enter(|| Async.policy())),
            (_, Kind::Asap) => scheduler(Batch::<Asap>::new(host, on_failure)),
            (_, Kind::Frame) => scheduler(Batch::<AnimationFrame>::new(host, on_failure)),
            (_, Kind::Queue) => scheduler(Trampoline::new(Some(host), on_failure)),
        }
    }

    fn schedule(
        &self,
        kind: Kind,
        on: &AnyScheduler,
        delay: Duration,
        work: Work,
    ) -> Rc<dyn Handle> {
        let (Some(Part::Action(new)), Kind::Async) = (&self.part, kind) else {
            return Library.schedule(kind, on, delay, work);
        };
        let action = new(self.host(), work);
        action.reschedule(delay);
        action
    }

    fn observe_on(&self, source: Stream, scheduler: AnyScheduler, delay: Duration) -> Stream {
        match &self.part {
            Some(Part::ObserveOn(new)) => new(source, scheduler, delay),
            _ => Library.observe_on(source, scheduler, delay),
        }
    }
}
