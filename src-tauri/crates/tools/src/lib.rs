//! Whittle's own tools for a model: the person's apps, and the runs.
