//! Recording speech, and turning it into text.
