//! The projects and their hubs.
