//! Reports what the schedulers do.
