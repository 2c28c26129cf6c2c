//! Items that apps raise with no model.
