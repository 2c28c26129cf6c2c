//! How large a file may be. Anything past these is refused.

use whittle_store::{Code, Error};

/// Of a file, and of what a zipped one unpacks to.
pub const FILE_BYTES: u64 = 2 << 30;
pub const COLUMNS: usize = 2_000;
pub const SHEETS: usize = 200;
pub const CELL_BYTES: usize = 1 << 20;
pub const ROW_BYTES: usize = 16 << 20;
/// How many times its own size a zipped file may unpack to, once that is more than [`ZIP_FLOOR_BYTES`].
pub const ZIP_RATIO: u64 = 200;
pub const ZIP_FLOOR_BYTES: u64 = 16 << 20;
/// An XLSX file keeps its text and its styles in tables apart from the rows, and those have to be held in memory.
pub const XLSX_TABLE_BYTES: u64 = 256 << 20;
/// An ODS file can say "this cell, a million times". The copies may come to this many bytes.
pub const ODS_REPEAT_BYTES: u64 = 32 << 20;
/// Excel's own limits, which hold for writing XLSX. One row is the header.
pub const XLSX_ROWS: u32 = 1_048_576;
pub const XLSX_CELL_CHARACTERS: usize = 32_767;

pub(crate) fn passed(message: impl Into<String>) -> Error {
    Error::new(Code::Limit, message)
}

pub(crate) fn long_row(row: u64) -> Error {
    passed(format!("Row {row} holds more than {} MB, which is the limit. Shorten it, then try again.", ROW_BYTES >> 20))
}

pub(crate) fn long_cell(row: u64, column: usize) -> Error {
    let (column, limit) = (column + 1, CELL_BYTES >> 20);
    passed(format!(
        "Row {row}, column {column} holds more than {limit} MB, the limit for a cell. Shorten it, then try again."
    ))
}
