//! Builds and checks the book. `book/README.md` describes what authors can write.

mod api;
mod backlinks;
mod cargo;
pub mod checks;
mod directives;
mod fence;
mod markdown;
mod page;
mod pieces;
mod preprocessor;
pub mod programs;
mod question;
mod search;
pub mod site;
mod source;
mod step;
mod twin;
mod workspace;

pub use page::Page;
pub use preprocessor::Rx;
pub use steps::repository;
pub use workspace::Workspace;
