//! Facts that Ask remembers, once the person turns that on.
