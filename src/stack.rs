//! Room on the stack for pipelines of any depth.
//!
//! A boxed pipeline is as deep as its program makes it, and an overflow would abort the process.
//! So where the stack runs low, we carry on in a new piece of it.

use std::cell::Cell;
use std::mem::MaybeUninit;

use stacker::{grow, remaining_stack};

/// Enough for the operators between two boxes, and for a panic's message.
const RESERVE: usize = 100 << 10;
const PIECE: usize = 2 << 20;
/// Endless recursion must stop before the memory does.
const MOST_PIECES: usize = 128;

thread_local! {
    static PIECES: Cell<usize> = const { Cell::new(0) };
    /// The start and length of a range of addresses on this piece that are known to have room below.
    /// Asking `stacker` costs more than most operators do.
    static ROOMY: Cell<(usize, usize)> = const { Cell::new((0, 0)) };
}

/// Runs `work`, which subscribes or delivers one level deeper.
#[inline(always)]
pub(crate) fn deeper(work: impl FnOnce()) {
    match is_low() {
        true => on_new_piece(work, MOST_PIECES),
        false => work(),
    }
}

/// The same for tidying up, which must never refuse.
#[inline(always)]
pub(crate) fn with_room(work: impl FnOnce()) {
    match is_low() {
        true => on_new_piece(work, usize::MAX),
        false => work(),
    }
}

#[inline(always)]
fn is_low() -> bool {
    let local = MaybeUninit::<u8>::uninit();
    let (here, (start, length)) = (std::ptr::from_ref(&local).addr(), ROOMY.get());
    here.wrapping_sub(start) >= length && measure(here)
}

/// Returns whether the stack is low at `here`, and notes how far down it is not.
#[cold]
#[inline(never)]
fn measure(here: usize) -> bool {
    let spare = remaining_stack().unwrap_or(here).saturating_sub(RESERVE);
    ROOMY.set((here.wrapping_sub(spare).wrapping_add(1), spare));
    spare == 0
}

#[cold]
#[inline(never)]
fn on_new_piece(work: impl FnOnce(), most: usize) {
    struct Counted;
    impl Drop for Counted {
        fn drop(&mut self) {
            PIECES.set(PIECES.get() - 1);
            ROOMY.take();
        }
    }
    assert!(
        PIECES.get() < most,
        "this pipeline is nested too deeply, past {} MiB of stack: join a list of sources with one \
         `concat(list)` or `merge(list)`, and poll with `repeat` in place of recursion",
        (MOST_PIECES * PIECE) >> 20
    );
    PIECES.set(PIECES.get() + 1);
    let _counted = Counted;
    grow(PIECE, work);
}
