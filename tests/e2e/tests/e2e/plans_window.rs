//! Plans and the Backlog in the real window.
