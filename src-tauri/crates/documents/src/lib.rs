//! Files as text and as a tree that is safe to draw. It knows nothing of the index.
