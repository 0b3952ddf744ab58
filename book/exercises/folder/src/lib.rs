//! The exercises, and the folder in which a reader works on one.
//!
//! It is apart from `exercises`, so that the library and the grader are compiled only once: for
//! the reader's package.

#![forbid(unsafe_code)]

mod catalogue;
mod folder;

pub use catalogue::{EXERCISES, Exercise};
pub use folder::Folder;
