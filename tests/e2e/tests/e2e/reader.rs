//! Reading an entry of the library.
