//! What a write would do to an app's rows, as a card shows it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_locale::counted;

/// What a dry run changed. The counts and the hash are of every row, however few are shown.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
pub struct RowChanges {
    pub tables: Vec<TableChanges>,
    #[serde(skip)]
    pub hash: String,
    /// The time and the seed that the dry run had, so that the real run can have them too.
    #[serde(skip)]
    pub replay: (i64, u64),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
pub struct TableChanges {
    pub label: String,
    pub added: u32,
    pub changed: u32,
    pub deleted: u32,
    /// The first few of each kind.
    pub rows: Vec<RowChange>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RowVerb {
    Added,
    Changed,
    Deleted,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct RowChange {
    pub verb: RowVerb,
    /// What the row is known by.
    pub name: String,
    /// Those that differ, with an absent row taken as empty.
    pub cells: Vec<CellChange>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct CellChange {
    pub label: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

impl RowChanges {
    pub(crate) fn in_words(&self) -> String {
        match &self.tables[..] {
            [] => "changes no rows".into(),
            tables => tables.iter().map(TableChanges::in_words).collect::<Vec<_>>().join(", "),
        }
    }

    /// Whether a row would be deleted, or a value emptied.
    pub(crate) fn loses(&self) -> bool {
        let empties = |row: &RowChange| row.cells.iter().any(|cell| cell.after.is_none());
        let unseen = |table: &TableChanges| {
            table.changed as usize > table.rows.iter().filter(|row| row.verb == RowVerb::Changed).count()
        };
        self.tables.iter().any(|table| table.deleted > 0 || unseen(table) || table.rows.iter().any(empties))
    }
}

impl TableChanges {
    fn counts(&self) -> impl Iterator<Item = (&'static str, u32)> {
        let counts = [("adds", self.added), ("changes", self.changed), ("deletes", self.deleted)];
        counts.into_iter().filter(|(_, count)| *count > 0)
    }

    pub(crate) fn in_words(&self) -> String {
        let clause = |(verb, count)| format!("{verb} {}", counted(count, "row"));
        format!("{} in {}", self.counts().map(clause).collect::<Vec<_>>().join(" and "), self.label)
    }
}

impl RowChange {
    pub(crate) fn in_words(&self) -> String {
        let cell = |CellChange { label, before, after }: &CellChange| {
            let [before, after] = [before, after].map(|value| value.as_deref().unwrap_or("(empty)"));
            match self.verb {
                RowVerb::Added => format!("{label}: {after}"),
                RowVerb::Changed => format!("{label}: {before} → {after}"),
                RowVerb::Deleted => format!("{label}: {before}"),
            }
        };
        let cells = self.cells.iter().map(cell).collect::<Vec<_>>().join(", ");
        match self.verb {
            RowVerb::Added => format!("+ {cells}"),
            RowVerb::Changed => format!("~ {}: {cells}", self.name),
            RowVerb::Deleted => format!("- {cells}"),
        }
    }
}
