//! What a change does to the data, as measured.

use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_locale::counted;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Impact {
    /// Only those that differ.
    pub tables: Vec<TableImpact>,
    /// Names exactly what would be lost, if anything would. To accept the loss is to pass this back.
    pub loss: Option<String>,
    /// Earlier code would now miss or misread values, so there is no going back to it with this data.
    #[serde(skip)]
    pub rewrites: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TableImpact {
    /// Its name on each side: a new table has no `before`, and a dropped one no `after`.
    pub before: Option<String>,
    pub after: Option<String>,
    /// How many rows it had.
    pub rows: u32,
    pub rows_added: u32,
    pub rows_lost: u32,
    /// Rows that are still there, under another key. They are counted as lost or changed too.
    pub rows_rekeyed: u32,
    /// A few of the lost rows, by name.
    pub lost_samples: Vec<String>,
    /// Only those that differ.
    pub columns: Vec<ColumnImpact>,
    /// Constraints and triggers that no longer hold, in words.
    pub lost_rules: Vec<String>,
}

/// Counts the values of the rows that are on both sides.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct ColumnImpact {
    pub before: Option<String>,
    pub after: Option<String>,
    /// Blanks that were filled, which is no loss.
    pub added: u32,
    pub changed: u32,
    pub lost: u32,
    pub samples: Vec<ValueSample>,
}

/// As the person would read them. A blank is empty.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ValueSample {
    pub row: String,
    pub before: String,
    pub after: String,
}

impl TableImpact {
    pub fn loses(&self) -> bool {
        self.loses_values() || !self.lost_rules.is_empty()
    }

    pub fn loses_values(&self) -> bool {
        self.rows_lost > 0 || self.columns.iter().any(|c| c.changed + c.lost > 0)
    }
}

impl fmt::Display for Impact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.tables.is_empty() {
            return writeln!(f, "The data is untouched.");
        }
        for table in &self.tables {
            let counts = [(table.rows_added, "added"), (table.rows_lost, "lost"), (table.rows_rekeyed, "rekeyed")];
            writeln!(f, "{}{}", name(&table.before, &table.after), listed("row", &counts))?;
            table.lost_samples.iter().try_for_each(|row| writeln!(f, "    {row}"))?;
            for column in &table.columns {
                let counts = [(column.added, "added"), (column.changed, "overwritten"), (column.lost, "lost")];
                writeln!(f, "  {}{}", name(&column.before, &column.after), listed("value", &counts))?;
                let shown = |text: &String| if text.is_empty() { "blank".to_owned() } else { text.clone() };
                let mut samples = column.samples.iter();
                samples.try_for_each(|s| writeln!(f, "    {}: {} → {}", s.row, shown(&s.before), shown(&s.after)))?;
            }
            table.lost_rules.iter().try_for_each(|rule| writeln!(f, "  no longer enforced: {rule}"))?;
        }
        Ok(())
    }
}

fn name(before: &Option<String>, after: &Option<String>) -> String {
    match (before, after) {
        (Some(before), Some(after)) if before != after => format!("{before} (renamed {after})"),
        (Some(before), None) => format!("{before} (removed)"),
        (None, Some(after)) => format!("{after} (new)"),
        _ => before.clone().unwrap_or_default(),
    }
}

fn listed(noun: &str, counts: &[(u32, &str)]) -> String {
    let each = counts.iter().filter(|(count, _)| *count > 0);
    let each: Vec<_> = each.map(|(count, what)| format!("{} {what}", counted(*count, noun))).collect();
    if each.is_empty() { String::new() } else { format!(": {}", each.join(", ")) }
}
