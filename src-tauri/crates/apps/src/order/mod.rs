//! Sorting and searching large tables.
