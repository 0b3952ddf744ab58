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

pub use edit::{insert, Edit};
pub use fault::Fault;
pub use language::{parse, Parsed};
pub use menu::{menu, Group, Menu, Preset, Snippet};
pub use play::{compare, play, Played, Trace, Variant};
