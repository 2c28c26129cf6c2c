//! Spreadsheets: import, export, and an app made from one.
