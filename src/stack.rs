//! Room on the stack for pipelines of any depth.
//!
//! A boxed pipeline is as deep as its program makes it, and an overflow would abort the process.
//! So where the stack runs low, we carry on in a new piece of it.

use std::cell::Cell;

/// Enough for the operators between two boxes, and for a panic's message.
#[cfg(not(target_family = "wasm"))]
const RESERVE: usize = 100 << 10;
const PIECE: usize = 2 << 20;
/// Endless recursion must stop before the memory does.
const MOST_PIECES: usize = 128;

thread_local! {
    static PIECES: Cell<usize> = const { Cell::new(0) };
}

/// Runs `work`, which subscribes or delivers one level deeper.
#[inline(always)]
pub(crate) fn deeper(work: impl FnOnce()) {
    if !is_low() {
        return work();
    }
    assert!(
        PIECES.get() < MOST_PIECES,
        "this pipeline is nested too deeply, past {} MiB of stack: join a list of sources with one \
         `concat(list)` or `merge(list)`, and poll with `repeat` in place of recursion",
        (MOST_PIECES * PIECE) >> 20
    );
    on_new_piece(work);
}

/// The same for tidying up, which must never refuse.
#[inline(always)]
pub(crate) fn with_room(work: impl FnOnce()) {
    match is_low() {
        true => on_new_piece(work),
        false => work(),
    }
}

#[inline(always)]
fn is_low() -> bool {
    #[cfg(not(target_family = "wasm"))]
    return stacker::remaining_stack().is_some_and(|left| left < RESERVE);
    // There the engine owns the call stack, and throws an exception if it overflows.
    #[cfg(target_family = "wasm")]
    return false;
}

#[cold]
#[inline(never)]
fn on_new_piece(work: impl FnOnce()) {
    struct Counted;
    impl Drop for Counted {
        fn drop(&mut self) {
            PIECES.set(PIECES.get() - 1);
        }
    }
    PIECES.set(PIECES.get() + 1);
    let _counted = Counted;
    #[cfg(not(target_family = "wasm"))]
    stacker::grow(PIECE, work);
    #[cfg(target_family = "wasm")]
    work();
}
