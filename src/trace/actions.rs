//! Reports of what happens to an action.

use std::cell::{OnceCell, RefCell};
use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread::panicking;
use std::time::Duration;

use tracing::span::EnteredSpan;
use tracing::{Level, field};

use super::fields::{Now, Origin, millis, scheduler_name};

const TARGET: &str = "rx_scheduler::action";

/// The number of the next action to be reported.
pub(super) static NEXT: AtomicU64 = AtomicU64::new(1);

/// What every report of an action says. A task has one only if its `scheduled` was listened to.
#[derive(Clone, Copy)]
pub(crate) struct Tag {
    pub(crate) action: u64,
    policy: &'static str,
    notification: Option<&'static str>,
    origin: Origin,
}

/// An event or a span with a tag's fields.
macro_rules! tagged {
    (span $name:literal, $tag:expr, $($rest:tt)*) => {
        tagged!(@debug_span [target: TARGET, $name], $tag, $($rest)*)
    };
    ($name:literal, $tag:expr, $($rest:tt)*) => {
        tagged!(@event [name: $name, target: TARGET, Level::DEBUG], $tag, $($rest)* $name)
    };
    (@$report:ident [$($first:tt)*], $tag:expr, $($rest:tt)*) => {
        tracing::$report!(
            $($first)*, action = $tag.action, scheduler = scheduler_name($tag.policy),
            operator = $tag.origin.operator, notification = $tag.notification,
            at = $tag.origin.at.map(field::display), $($rest)*
        )
    };
}

/// An action gets its first pending run. Returns its tag, if anybody listens.
pub(crate) fn scheduled(
    policy: &'static str,
    notification: Option<&'static str>,
    origin: Origin,
    delay: Duration,
    now: Now<'_>,
) -> Option<Tag> {
    let new_tag = || Tag {
        action: NEXT.fetch_add(1, Ordering::Relaxed),
        policy,
        notification,
        origin,
    };
    let tag = OnceCell::new();
    tagged!(
        "scheduled",
        tag.get_or_init(new_tag),
        delay_ms = millis(delay),
        now_ms = now().map(millis),
    );
    tag.into_inner()
}

impl Tag {
    pub(crate) fn rescheduled(self, origin: Origin, delay: Duration, now: Now<'_>) -> Self {
        let tag = Self { origin, ..self };
        tagged!(
            "rescheduled",
            tag,
            delay_ms = millis(delay),
            now_ms = now().map(millis),
        );
        tag
    }

    pub(crate) fn cancelled(self, now: Now<'_>) {
        tagged!("cancelled", self, now_ms = now().map(millis),);
    }

    pub(crate) fn run(self, now: Now<'_>) -> Run {
        Run {
            tag: self,
            was_panicking: panicking(),
            _span: tagged!(span "run", self, now_ms = now().map(millis)).entered(),
        }
    }
}

/// A run that has begun. It ends when this is dropped, and has failed if a panic drops it.
pub(crate) struct Run {
    tag: Tag,
    was_panicking: bool,
    _span: EnteredSpan,
}

impl Drop for Run {
    fn drop(&mut self) {
        if panicking() && !self.was_panicking {
            tagged!("failed", self.tag,);
        }
    }
}

/// The tags of a task that waits in line many times, from the oldest turn that has one.
#[derive(Default)]
pub(crate) struct Tags(RefCell<VecDeque<Option<Tag>>>);

impl Tags {
    #[inline]
    pub(crate) fn push(&self, tag: Option<Tag>) {
        let mut tags = self.0.borrow_mut();
        if tag.is_some() || !tags.is_empty() {
            tags.push_back(tag);
        }
    }

    /// Takes the tag of the oldest turn, which has `behind` more after it.
    #[inline]
    pub(crate) fn take_oldest(&self, behind: usize) -> Option<Tag> {
        let mut tags = self.0.borrow_mut();
        (tags.len() > behind).then(|| tags.pop_front())??
    }

    pub(crate) fn take_all(&self) -> impl Iterator<Item = Tag> {
        self.0.take().into_iter().flatten()
    }
}
