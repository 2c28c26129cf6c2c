//! Stand-ins, called as a model would call them.
