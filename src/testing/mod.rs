//! Marble tests on virtual time.
