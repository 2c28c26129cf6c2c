//! The requests that an engineer is measured on, with rows to keep and checks that it never sees.
