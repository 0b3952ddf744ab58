//! Turns what `rx-scheduler` reports through `tracing` into the steps of the book's stepper.
//!
//! It reads no clock, starts no thread and catches no panic, so it also runs on WebAssembly.
//!
//! ```
//! use rx_scheduler::prelude::*;
//!
//! let (recording, _) = recorder::record(|| {
//!     EventLoop::virtual_time().run(|| Asap.schedule(|| recorder::print("hello\n")))
//! });
//! assert_eq!(recording.output, ["hello"]);
//! assert_eq!(recording.steps[1].lines[0].waiting[0].label, "hello");
//! ```

#![forbid(unsafe_code)]

mod event;
pub mod inside;
mod listener;
mod names;
mod narrator;
mod recording;
mod world;

use event::Event;
pub use recording::{Item, Line, Recording, Step};

/// A recording stops after this many steps, and says so in [`Recording::cut_short`].
pub const STEP_LIMIT: usize = 500;

/// Runs `program`, which should use virtual time, and records what it does on this thread.
pub fn record<R>(program: impl FnOnce() -> R) -> (Recording, R) {
    let (tape, result) = listener::listen(program);
    (narrator::narrate(&tape), result)
}

/// Adds to the output. A line counts once its `\n` has come.
pub fn print(text: &str) {
    listener::print(text);
}

/// Ends the recording here, as one that is cut short.
pub fn stop() {
    listener::stop();
}

/// Says that the program has reached the statement on these lines, counted from 1.
pub fn at(first: u32, last: u32) {
    listener::note(Event::At([first, last]));
}

/// Names what the current statement schedules. Anything else is named after what it prints.
pub fn name(name: &str) {
    listener::note(Event::Name(name.to_owned()));
}

/// Marks a call. When the result is dropped, the current line is the caller's again.
#[must_use]
pub fn call() -> impl Sized {
    struct Call;
    impl Drop for Call {
        fn drop(&mut self) {
            listener::note(Event::Return);
        }
    }
    listener::note(Event::Call);
    Call
}
