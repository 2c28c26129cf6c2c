//! Ask: conversations with a model that can use the tools it is handed.
