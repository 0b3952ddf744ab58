//! RxJS's schedulers in Rust.
