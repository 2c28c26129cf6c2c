//! What a check asks of a transcript, and its verdict.
