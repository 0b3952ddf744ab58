//! The subscription, host and scheduler layers, through the public API.

mod actions;
mod event_loop;
mod line;
mod policies;
mod properties;
mod small_stack;
mod subscriptions;
mod support;
