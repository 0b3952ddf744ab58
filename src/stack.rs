//! Room on the stack for pipelines of any depth.
//!
//! A boxed pipeline is as deep as its program makes it, and an overflow would abort the process.
//! So where the stack runs low, we carry on in a new piece of it.

use std::cell::Cell;
use std::mem::{DropGuard, MaybeUninit};

use stacker::{grow, remaining_stack};

const PIECE: usize = 16 << 20;
/// Endless recursion must stop before the memory does.
const MOST_PIECES: usize = 20;
/// We cannot know what the operators between two boxes need, so half of a piece is kept for them,
/// within these bounds.
const LEAST_RESERVE: usize = 100 << 10;
const MOST_RESERVE: usize = PIECE / 4;
/// A debug build copies a value into every frame that it passes through.
const COPIES: usize = 64;

thread_local! {
    static PIECES: Cell<usize> = const { Cell::new(0) };
    static RESERVE: Cell<usize> = const { Cell::new(LEAST_RESERVE) };
    /// The start and length of a range of addresses that are known to be above the reserve.
    /// Asking `stacker` costs more than most operators do.
    static ROOMY: Cell<(usize, usize)> = const { Cell::new((0, 0)) };
}

/// Runs `work`, which subscribes or delivers one level deeper.
#[inline(always)]
pub(crate) fn deeper<F: FnOnce()>(work: F) {
    match is_low::<F>() {
        true => on_new_piece(work, MOST_PIECES),
        false => work(),
    }
}

/// The same for tidying up, which must never refuse.
#[inline(always)]
pub(crate) fn with_room<F: FnOnce()>(work: F) {
    match is_low::<F>() {
        true => on_new_piece(work, usize::MAX),
        false => work(),
    }
}

/// What work needs beyond the reserve, if it carries a large value.
const fn extra<F>() -> usize {
    size_of::<F>() / 256 * 256 * COPIES
}

#[inline(always)]
fn is_low<F>() -> bool {
    let local = MaybeUninit::<u8>::uninit();
    let (here, (start, length)) = (std::ptr::from_ref(&local).addr(), ROOMY.get());
    !(extra::<F>()..length).contains(&here.wrapping_sub(start)) && measure(here) <= extra::<F>()
}

/// How far `here` is above the reserve.
#[cold]
#[inline(never)]
fn measure(here: usize) -> usize {
    let left = remaining_stack().unwrap_or(here);
    RESERVE.set((left / 2).clamp(RESERVE.get(), MOST_RESERVE));
    let spare = left.saturating_sub(RESERVE.get());
    ROOMY.set((here.wrapping_sub(spare).wrapping_add(1), spare));
    spare
}

#[cold]
#[inline(never)]
fn on_new_piece<F: FnOnce()>(work: F, most: usize) {
    assert!(
        PIECES.get() < most,
        "this pipeline is nested too deeply, past {} MiB of stack: join a list of sources with one \
         `concat(list)` or `merge(list)`, and poll with `repeat` in place of recursion",
        (MOST_PIECES * PIECE) >> 20
    );
    PIECES.update(|count| count + 1);
    let _return = DropGuard::new(RESERVE.get(), |reserve| {
        PIECES.update(|count| count - 1);
        RESERVE.set(reserve);
        ROOMY.take();
    });
    grow(PIECE + extra::<F>(), work);
}
