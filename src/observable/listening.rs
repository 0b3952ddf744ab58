//! Which parts of a stream listen to a source that is pushed into.

use std::rc::Rc;

use crate::ambient::Ambient;
use crate::subscription::Container;

thread_local! {
    /// The part for which a closure or a future is running.
    static PATRON: Ambient<Container> = const { Ambient::new() };
}

/// Runs `work` for `part`. What it subscribes to, as with `first_value`, `part` listens to as well.
#[inline(always)]
pub(crate) fn on_behalf_of<R>(part: &Rc<Container>, work: impl FnOnce() -> R) -> R {
    Ambient::enter(&PATRON, part, work)
}

/// `part`, and the part on whose behalf it is being subscribed to.
#[inline]
pub(super) fn listeners(part: &Rc<Container>) -> impl Iterator<Item = Rc<Container>> {
    let patron = PATRON.with(Ambient::get);
    patron.into_iter().chain([part.clone()])
}

/// Notes that `part` has a source that would not wait for it to subscribe again.
#[inline(always)]
pub(crate) fn note_listener(part: &Rc<Container>) {
    part.start_listening();
    if let Some(patron) = PATRON.with(Ambient::get) {
        patron.start_listening();
    }
}
