//! What git knows of a folder. It knows nothing of projects or the library.
