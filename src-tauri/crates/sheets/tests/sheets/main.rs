//! Files in, typed rows out, and back.

mod delimited;
mod json;
mod layout;
mod limits;
mod types;
mod workbooks;
mod writing;

use jiff::tz::TimeZone;
use tempfile::TempDir;
use whittle_sheets::{Book, Options, Settings, Sheet, Type, Value, Want, inspect};
use whittle_store::Result;

fn settings() -> Settings {
    Settings { zone: TimeZone::posix("CET-1CEST,M3.5.0,M10.5.0/3").unwrap(), decimals: 2 }
}

struct Opened {
    book: Book,
    folder: TempDir,
}

fn open_with(name: &str, bytes: impl AsRef<[u8]>, options: &Options) -> Result<Opened> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    Ok(Opened { book: inspect(&folder.path().join(name), options, &mut |_| true)?, folder })
}

fn open(name: &str, bytes: impl AsRef<[u8]>) -> Opened {
    open_with(name, bytes, &Options::default()).unwrap()
}

fn csv(bytes: impl AsRef<[u8]>) -> Opened {
    open("file.csv", bytes)
}

fn refusal(name: &str, bytes: impl AsRef<[u8]>) -> whittle_store::Error {
    open_with(name, bytes, &Options::default()).err().expect("the file is refused")
}

fn want(column: usize, kind: Type) -> Want {
    Want { column, kind, mark: None, order: None }
}

impl Opened {
    fn sheet(&self) -> &Sheet {
        &self.book.sheets[0]
    }

    /// Each column's name and type.
    fn columns(&self) -> String {
        let columns = self.sheet().columns.iter().map(|column| format!("{}: {:?}", column.name, column.kind));
        columns.collect::<Vec<_>>().join(", ")
    }

    fn left_out(&self) -> Vec<String> {
        self.sheet().left_out.iter().map(|left| format!("{} {:?}", left.row, left.reason)).collect()
    }

    fn read(&self, sheet: usize, wants: &[Want]) -> Result<Vec<String>> {
        let mut rows = Vec::new();
        let count = self.book.read(sheet, wants, &settings(), &mut |_| true, &mut |number, values| {
            rows.push(values.iter().map(|value| show(number, value)).collect::<Vec<_>>().join("|"));
            Ok(())
        })?;
        assert_eq!(count, self.book.sheets[sheet].rows);
        Ok(rows)
    }

    /// A sheet's rows, as the guessed types.
    fn rows_of(&self, sheet: usize) -> Vec<String> {
        let columns = self.book.sheets[sheet].columns.iter().enumerate();
        self.read(sheet, &columns.map(|(at, column)| want(at, column.kind)).collect::<Vec<_>>()).unwrap()
    }

    fn rows(&self) -> Vec<String> {
        self.rows_of(0)
    }
}

fn show(row: u64, value: &Value) -> String {
    match value {
        Value::Null => "∅".into(),
        Value::Text(text) => text.to_string(),
        Value::Integer(whole) => whole.to_string(),
        Value::Real(real) => format!("{real:?}"),
        Value::Money(minor) => format!("{minor}c"),
        Value::Boolean(is) => is.to_string(),
        Value::Date(date) => date.to_string(),
        Value::Datetime(moment) => moment.to_string(),
        Value::Bad(sentence) => format!("row {row}: {sentence}"),
    }
}
