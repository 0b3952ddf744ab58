//! The hooks that `trace!` calls.
//!
//! An action has no room for a number or a location, so they are kept here under its address,
//! and only if a subscriber was listening when it was scheduled.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, VecDeque};
use std::panic::Location;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread::panicking;
use std::time::Duration;

use tracing::span::EnteredSpan;
use tracing::{field, Level};

use super::millis;
use crate::observable::Notification;
use crate::scheduler::Policy;

const TARGET: &str = "rx_scheduler::action";

thread_local! {
    /// One tag for an action, and one for each waiting notification of an `observe_on`.
    static TAGS: RefCell<BTreeMap<usize, VecDeque<Tag>>> = const { RefCell::new(BTreeMap::new()) };
    /// The scheduler that is finding a task a place.
    static PLACING: Cell<Option<&'static str>> = const { Cell::new(None) };
}

#[derive(Clone, Copy)]
struct Tag {
    action: u64,
    scheduler: &'static str,
    notification: Option<&'static str>,
    at: &'static Location<'static>,
}

/// An event or a span with a tag's fields.
macro_rules! tagged {
    (span $name:literal, $tag:ident, $($rest:tt)*) => {
        tracing::debug_span!(
            target: TARGET, $name,
            action = $tag.action, scheduler = $tag.scheduler, notification = $tag.notification,
            at = field::display($tag.at), $($rest)*
        )
    };
    ($name:literal, $tag:ident, $($rest:tt)*) => {
        tracing::event!(
            name: $name, target: TARGET, Level::DEBUG,
            action = $tag.action, scheduler = $tag.scheduler, notification = $tag.notification,
            at = field::display($tag.at), $($rest)* $name
        )
    };
}

impl Tag {
    #[track_caller]
    fn new(policy: &(impl Policy + ?Sized), notification: Option<&'static str>) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self {
            action: NEXT.fetch_add(1, Ordering::Relaxed),
            scheduler: scheduler_name(policy.name()),
            notification,
            at: Location::caller(),
        }
    }

    fn scheduled(self, delay: Duration, now_ms: Option<f64>) {
        tagged!("scheduled", self, delay_ms = millis(delay), now_ms,);
    }

    fn cancelled(self, now_ms: Option<f64>) {
        tagged!("cancelled", self, now_ms,);
    }

    fn run(self, now_ms: Option<f64>) -> Run {
        Run {
            tag: self,
            was_panicking: panicking(),
            _span: tagged!(span "run", self, now_ms).entered(),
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
        let tag = self.tag;
        if panicking() && !self.was_panicking {
            tagged!("failed", tag,);
        }
    }
}

/// An action is about to get a pending run.
#[inline]
#[track_caller]
pub(crate) fn scheduled<T>(action: &T, policy: &(impl Policy + ?Sized), delay: Duration) {
    if !is_enabled() {
        return;
    }
    let at = Location::caller();
    let moved = edit(action, |tags| {
        tags.front_mut()?.at = at;
        tags.front().copied()
    });
    if let Some(tag) = moved {
        let now_ms = now(policy);
        tagged!("rescheduled", tag, delay_ms = millis(delay), now_ms,);
    } else {
        let tag = Tag::new(policy, None);
        keep(action, tag);
        tag.scheduled(delay, now(policy));
    }
}

/// An action's work is about to be called.
#[inline]
pub(crate) fn run<T>(action: &T, policy: &(impl Policy + ?Sized)) -> Option<Run> {
    Some(newest(action)?.run(now(policy)))
}

/// An action is closing. That is a cancellation only if it loses a pending run.
#[inline]
pub(crate) fn closed<T>(action: &T, policy: &(impl Policy + ?Sized), was_pending: bool) {
    if let Some(tag) = newest(action).filter(|_| was_pending) {
        tag.cancelled(now(policy));
    }
}

/// An `observe_on` is about to take a place for a notification.
#[inline]
#[track_caller]
pub(crate) fn sent<T, V, E>(
    task: &T,
    policy: &(impl Policy + ?Sized),
    delay: Duration,
    notification: &Notification<V, E>,
) {
    // Once one notification has a tag, all behind it need one, to keep the two lines in step.
    if is_enabled() || edit(task, |_| Some(())).is_some() {
        let kind = match notification {
            Notification::Next(_) => "next",
            Notification::Error(_) => "error",
            Notification::Complete => "complete",
        };
        let tag = Tag::new(policy, Some(kind));
        keep(task, tag);
        tag.scheduled(delay, now(policy));
    }
}

/// The oldest notification is about to be delivered, and `behind` more are waiting.
#[inline]
pub(crate) fn delivered<T>(
    task: &T,
    policy: &(impl Policy + ?Sized),
    behind: usize,
) -> Option<Run> {
    Some(take_oldest(task, behind)?.run(now(policy)))
}

/// The oldest notification has been given up, and `behind` more are waiting.
pub(crate) fn abandoned<T>(task: &T, behind: usize) {
    if let Some(tag) = take_oldest(task, behind) {
        tag.cancelled(current_time());
    }
}

/// Every waiting notification is about to be withdrawn.
pub(crate) fn all_withdrawn<T>(task: &T) {
    while let Some(tag) = take_oldest(task, 0) {
        tag.cancelled(current_time());
    }
}

/// A task is being dropped, and its address may soon be another's.
#[inline]
pub(crate) fn dropped<T>(task: &T) {
    let _ = TAGS.try_with(|tags| tags.borrow_mut().remove(&address(task)));
}

/// Until the result is dropped, whatever the host is asked for is asked for by this policy.
#[inline]
pub(crate) fn placing(policy: &(impl Policy + ?Sized)) -> Option<Placing> {
    let name = || Some(scheduler_name(policy.name()));
    super::host::is_enabled().then(|| Placing(PLACING.replace(name())))
}

pub(crate) struct Placing(Option<&'static str>);

impl Drop for Placing {
    fn drop(&mut self) {
        PLACING.set(self.0);
    }
}

/// The scheduler and the action, if any, on whose behalf the host is being given `task`.
pub(super) fn scheduled_by<T: ?Sized>(task: &T) -> (Option<&'static str>, Option<u64>) {
    (PLACING.get(), newest(task).map(|tag| tag.action))
}

#[inline]
fn is_enabled() -> bool {
    tracing::enabled!(target: TARGET, Level::DEBUG)
}

fn now(policy: &(impl Policy + ?Sized)) -> Option<f64> {
    policy.host().map(|host| millis(host.now()))
}

fn current_time() -> Option<f64> {
    crate::host::try_current().map(|host| millis(host.now()))
}

/// Our policies go by their scheduler's name, and any other by its own.
fn scheduler_name(policy: &'static str) -> &'static str {
    let short = |path: &'static str| {
        let path = path.split(['<', '>']).next().unwrap_or(path);
        path.rsplit("::").next().unwrap_or(path)
    };
    let is_ours = policy.starts_with(concat!(env!("CARGO_CRATE_NAME"), "::"));
    match (short(policy), policy.split_once('<')) {
        ("Intervals", _) if is_ours => "Async",
        ("Trampoline", _) if is_ours => "Queue",
        ("Batch", Some((_, parameter))) if is_ours => short(parameter),
        (name, _) => name,
    }
}

fn address<T: ?Sized>(task: &T) -> usize {
    std::ptr::from_ref(task).addr()
}

fn keep<T>(task: &T, tag: Tag) {
    let _ = TAGS.try_with(|tags| {
        let mut tags = tags.borrow_mut();
        tags.entry(address(task)).or_default().push_back(tag);
    });
}

/// `try_with`, because a loop that is kept in a thread-local may be dropped after the tags.
#[inline]
fn edit<T: ?Sized, R>(task: &T, edit: impl FnOnce(&mut VecDeque<Tag>) -> Option<R>) -> Option<R> {
    TAGS.try_with(|tags| edit(tags.borrow_mut().get_mut(&address(task))?))
        .ok()?
}

#[inline]
fn newest<T: ?Sized>(task: &T) -> Option<Tag> {
    edit(task, |tags| tags.back().copied())
}

/// Notifications from before the subscriber came have no tag.
#[inline]
fn take_oldest<T>(task: &T, behind: usize) -> Option<Tag> {
    edit(task, |tags| {
        (tags.len() > behind).then(|| tags.pop_front())?
    })
}
