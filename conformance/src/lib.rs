//! The conformance interpreter.
