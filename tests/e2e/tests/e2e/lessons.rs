//! Lessons and the Knowledge panel.
