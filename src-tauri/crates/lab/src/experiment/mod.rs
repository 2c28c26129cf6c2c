//! Experiments, and the plain files that hold them.
