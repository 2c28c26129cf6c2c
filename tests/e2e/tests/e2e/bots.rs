//! Bots and their check-ins.
