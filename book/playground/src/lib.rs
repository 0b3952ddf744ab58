//! Everything that the book's playground page does, apart from drawing.
//!
//! The page's own text, `book/src/playground.md`, describes the language, the limits and the links.

#![forbid(unsafe_code)]

mod edit;
mod fault;
mod hints;
mod language;
pub mod limits;
pub mod link;
mod menu;
mod play;
#[cfg(target_family = "wasm")]
mod wasm;

pub use edit::{Edit, insert};
pub use fault::Fault;
pub use language::{Parsed, parse};
pub use menu::{Group, Menu, Preset, Snippet, menu};
pub use play::{Played, Trace, Variant, compare, play};
