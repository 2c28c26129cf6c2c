//! Spreadsheet files, read as people really save them, and written.
