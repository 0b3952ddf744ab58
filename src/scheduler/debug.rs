//! `Debug` for the policies. It stands apart because the book's readers type their files.

use std::fmt::{Debug, Formatter, Result};

use super::{Batch, HostRequest, Intervals, Trampoline};

debug_only!(Intervals<> {});

impl<R: HostRequest> Debug for Batch<R> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        waiting(f, "Batch", self.waiting())
    }
}

impl Debug for Trampoline {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        waiting(f, "Trampoline", self.waiting())
    }
}

fn waiting(f: &mut Formatter<'_>, name: &str, count: usize) -> Result {
    f.debug_struct(name)
        .field("waiting", &count)
        .finish_non_exhaustive()
}
