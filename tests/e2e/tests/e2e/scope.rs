//! The project selector, and a project on runs, conversations and bots.
