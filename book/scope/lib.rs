//! The book's programs are compiled against this package and its dependencies.
