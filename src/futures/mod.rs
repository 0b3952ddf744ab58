//! Observables from and into futures and streams.

/// Operators that involve futures.
pub trait FutureOperators {}
