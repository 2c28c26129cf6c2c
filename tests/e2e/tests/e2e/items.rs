//! Items and Needs you.
