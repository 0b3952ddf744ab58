//! Tests of the marble-testing module itself.

mod running;
