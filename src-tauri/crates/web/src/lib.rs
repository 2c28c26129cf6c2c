//! Searching the web and reading its pages, as text.
