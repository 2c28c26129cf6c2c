//! Plans, from the command line.
