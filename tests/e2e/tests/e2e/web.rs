//! The engineer on the web.
