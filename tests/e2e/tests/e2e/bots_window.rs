//! Bots in the real window.
