//! The hooks that tell [`trace`](crate::trace) about an action, whose tag is kept in its links.

use std::time::Duration;

use super::Policy;
use crate::subscription::Links;
use crate::trace::actions::{self, Run};
use crate::trace::fields::Origin;
use crate::trace::scope;

/// An operator's action stays that operator's, for a subscriber that comes between two runs too.
#[inline]
pub(super) fn keep_origin(links: &Links) {
    if let Some(origin) = scope::take_origin() {
        links.set_origin(origin);
    }
}

/// An action is about to get a pending run.
#[inline]
#[track_caller]
pub(super) fn scheduled<P: Policy + ?Sized>(
    links: &Links,
    policy: &P,
    delay: Duration,
) -> impl Sized {
    let origin = scope::take_origin().or_else(|| links.origin());
    let (origin, now) = (origin.unwrap_or(Origin::caller()), &|| now(policy));
    let tag = match links.tag() {
        Some(tag) => Some(tag.rescheduled(origin, delay, now)),
        None => actions::scheduled(policy.name(), None, origin, delay, now),
    };
    if let Some(tag) = tag {
        links.set_tag(tag);
    }
    scope::about_to_place(tag.map(|tag| tag.action))
}

/// An action's work is about to be called.
#[inline]
pub(super) fn run(links: &Links, policy: &(impl Policy + ?Sized)) -> Option<Run> {
    Some(links.tag()?.run(&|| now(policy)))
}

/// An action is about to lose its pending run.
#[inline]
pub(super) fn cancelled(links: &Links, policy: &(impl Policy + ?Sized)) {
    if let Some(tag) = links.tag() {
        tag.cancelled(&|| now(policy));
    }
}

pub(crate) fn now(policy: &(impl Policy + ?Sized)) -> Option<Duration> {
    Some(policy.host()?.now())
}
