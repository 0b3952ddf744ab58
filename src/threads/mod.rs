//! Moving work between threads.

/// Operators that cross threads.
pub trait ThreadOperators {}
