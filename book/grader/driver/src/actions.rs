//! `schedule` steps, on the reader's schedulers.

use std::rc::Rc;
use std::time::Duration;

use grader::programs::{Handle, Kind, Work};
use reader::prelude::{Action, Scheduler};

/// Evaluates `$body` with the scheduler that `$kind` names. Each has a type of its own.
macro_rules! on {
    ($kind:expr, |$scheduler:ident| $body:expr) => {
        match $kind {
            Kind::Async => on!(@ Async, $scheduler, $body),
            #[cfg(feature = "asap")]
            Kind::Asap => on!(@ Asap, $scheduler, $body),
            #[cfg(feature = "animation-frame")]
            Kind::Frame => on!(@ AnimationFrame, $scheduler, $body),
            #[cfg(feature = "queue")]
            Kind::Queue => on!(@ Queue, $scheduler, $body),
            #[cfg(not(feature = "queue"))]
            _ => crate::not_covered(),
        }
    };
    (@ $name:ident, $scheduler:ident, $body:expr) => {{
        let $scheduler = reader::prelude::$name;
        $body
    }};
}

pub fn schedule(kind: Kind, delay: Duration, mut work: Work) -> Rc<dyn Handle> {
    let run = move |action: &Action<()>, ()| work(Rc::new(Scheduled(action.clone())));
    let action = on!(kind, |scheduler| scheduler.schedule_with(delay, (), run));
    Rc::new(Scheduled(action))
}

struct Scheduled(Action<()>);

impl Handle for Scheduled {
    fn reschedule(&self, delay: Duration) {
        // Both ways to reschedule get their turn.
        match delay {
            Duration::ZERO => self.0.schedule(()),
            _ => self.0.schedule_after(delay, ()),
        };
    }

    fn cancel(&self) {
        self.0.unsubscribe();
    }
}
