//! Which parts of a stream listen to a source that is pushed into.

use std::cell::RefCell;
use std::mem::{replace, ManuallyDrop};
use std::rc::Rc;

use crate::first_panic::with_guard;
use crate::subscription::Container;

thread_local! {
    /// The part for which a closure or a future is running. It is empty again before the thread ends.
    static PATRON: RefCell<ManuallyDrop<Option<Rc<Container>>>> =
        const { RefCell::new(ManuallyDrop::new(None)) };
}

/// Runs `work` for `part`. What it subscribes to, as with `first_value`, `part` listens to as well.
#[inline(always)]
pub(crate) fn on_behalf_of<R>(part: &Rc<Container>, work: impl FnOnce() -> R) -> R {
    struct Restore(Option<Rc<Container>>);
    impl Drop for Restore {
        #[inline]
        fn drop(&mut self) {
            let _part = PATRON.with_borrow_mut(|it| replace(&mut **it, self.0.take()));
        }
    }
    let before = PATRON.with_borrow_mut(|it| it.replace(part.clone()));
    with_guard(Some(Restore(before)), work)
}

/// `part`, and the part on whose behalf it is being subscribed to.
#[inline]
pub(super) fn listeners(part: &Rc<Container>) -> impl Iterator<Item = Rc<Container>> {
    let patron = PATRON.with_borrow(|it| Option::clone(it));
    patron.into_iter().chain([part.clone()])
}

/// Notes that `part` has a source that would not wait for it to subscribe again.
#[inline]
pub(crate) fn note_listener(part: &Rc<Container>) {
    listeners(part).for_each(|it| it.start_listening());
}
