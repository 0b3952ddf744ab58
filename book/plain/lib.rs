//! The reader's finished crate, made from the book's pages. The library's tuned parts are tested
//! against it.

include!(concat!(env!("OUT_DIR"), "/crate/src/lib.rs"));

pub use line::{Line, Ticket};
