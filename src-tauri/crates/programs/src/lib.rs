//! Finds and starts other programs. None outlives the host.
