//! The briefing on Today, and pins.
