//! Import, export, and an app made from a file.

mod again;
mod exports;
mod from_file;
mod imports;
mod signs;
mod undo;

use std::path::PathBuf;

use serde_json::{Value, json};
use whittle_apps::sheets::{ImportRequest, Imported};
use whittle_gate::Place;
use whittle_store::Result;

use crate::support::World;

const BANK: &str = "
    create table categories (id integer primary key, name text not null);
    create table spending (
      id integer primary key, day date not null, payee text not null, amount money not null,
      category_id integer references categories,
      state text not null default 'New' check (state in ('New', 'Paid')), created_at datetime);";
const MARCH: &str = "Date,Payee,Amount\n2026-03-02,Bakery,-4.80\n2026-03-02,Bakery,-4.80\n2026-03-15,Films,-12.99\n";

impl World {
    fn file(&self, name: &str, text: &str) -> PathBuf {
        let path = self.folder.path().join(name);
        std::fs::write(&path, text).unwrap();
        path
    }

    fn import_file(&self, table: &str, file: &std::path::Path, options: Value, preview: bool) -> Result<Imported> {
        let options = serde_json::from_value(options).unwrap();
        self.apps.import_rows(
            Place::CommandLine,
            &self.id,
            ImportRequest { table, file, options: &options, preview, job: Some("job") },
        )
    }

    fn import_with(&self, table: &str, text: &str, options: Value) -> Imported {
        self.import_file(table, &self.file("rows.csv", text), options, false).unwrap()
    }

    /// How many rows were added, were there already, and had been deleted.
    #[track_caller]
    fn import_text(&self, table: &str, text: &str) -> [u64; 3] {
        let report = self.import_with(table, text, json!({}));
        assert!(report.saved, "{report:#?}");
        [report.added, report.already_there, report.deleted_since]
    }

    fn rows_in(&self, table: &str) -> Value {
        self.select(&format!("select count(*) from {table}"))[0][0].clone()
    }
}

/// Enough for the rows to be added many at a time.
fn long_file(rows: std::ops::Range<usize>) -> String {
    let lines: String = rows.map(|row| format!("2026-03-{:02},Shop {row},{row}.50\n", row % 28 + 1)).collect();
    format!("Date,Payee,Amount\n{lines}")
}

fn problems(report: &Imported) -> Vec<String> {
    assert!(!report.saved);
    let line = |problem: &whittle_apps::sheets::CellProblem| {
        format!("{} {}: {}", problem.row.unwrap_or(0), problem.header.as_deref().unwrap_or("-"), problem.message)
    };
    report.problems.iter().map(line).collect()
}
