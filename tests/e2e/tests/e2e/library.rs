//! The corpora, and searching them.
