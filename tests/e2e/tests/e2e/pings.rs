//! Pings on the desktop and beyond it.
