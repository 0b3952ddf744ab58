//! What one layer knows and a report from a lower one needs. It passes through thread-locals,
//! since the calls between the two are public and have no argument for it.

use std::cell::Cell;
use std::thread::LocalKey;

use super::fields::Origin;

thread_local! {
    static NEXT_ORIGIN: Cell<Option<Origin>> = const { Cell::new(None) };
    static NEXT_ACTION: Cell<Option<u64>> = const { Cell::new(None) };
    static PLACING: Cell<Option<Placing>> = const { Cell::new(None) };
}

/// A policy that is finding a task a place.
#[derive(Clone, Copy)]
struct Placing {
    policy: &'static str,
    task: *const (),
    action: Option<u64>,
}

/// Gives a thread-local its old value back when it is dropped.
struct Restore<T: 'static>(&'static LocalKey<Cell<Option<T>>>, Option<T>);

impl<T> Drop for Restore<T> {
    #[inline]
    fn drop(&mut self) {
        self.0.set(self.1.take());
    }
}

#[inline]
fn set<T>(key: &'static LocalKey<Cell<Option<T>>>, value: Option<T>) -> Restore<T> {
    Restore(key, key.replace(value))
}

/// The next action to be scheduled, before the result is dropped, is `origin`'s.
#[inline]
pub(crate) fn scheduling_for(origin: Origin) -> impl Sized {
    set(&NEXT_ORIGIN, Some(origin))
}

/// The same for the caller, unless an operator has given its name already.
#[track_caller]
pub(crate) fn scheduling_for_caller() -> impl Sized {
    scheduling_for(take_origin().unwrap_or(Origin::caller()))
}

/// Taken, so that work which the queue scheduler runs at once does not inherit it.
#[inline]
pub(crate) fn take_origin() -> Option<Origin> {
    NEXT_ORIGIN.take()
}

/// The next task to be placed, before the result is dropped, has this number.
#[inline]
pub(crate) fn about_to_place(action: Option<u64>) -> impl Sized {
    set(&NEXT_ACTION, action)
}

/// Until the result is dropped, whatever the host is asked for is asked for by `policy`.
#[inline]
pub(crate) fn placing(policy: &'static str, task: *const ()) -> impl Sized {
    let placing = Placing {
        policy,
        task,
        action: NEXT_ACTION.take(),
    };
    set(&PLACING, Some(placing))
}

pub(super) fn placing_policy() -> Option<&'static str> {
    Some(PLACING.get()?.policy)
}

/// The number of the action that is being placed, if `task` is that action and not its batch.
pub(super) fn placed_action(task: *const ()) -> Option<u64> {
    PLACING.get().filter(|placing| placing.task == task)?.action
}
