//! Every source, operator and subject: marble tests, and each kind of fault across all of them.

mod combining;
mod depth;
mod ergonomics;
mod faults;
mod groups;
mod homes;
mod joining;
mod paths;
mod properties;
mod recovery;
mod sources;
mod subjects;
#[allow(dead_code, reason = "it is shared with the tests of the core")]
#[path = "../core/support.rs"]
mod support;
mod table;
mod time;
