//! Feeds and the staged review.
