//! The review of an app that has never been live.
