//! Says what a step did.

use whittle_locale::counted;

use super::{
    bulk::Range,
    image::{decode, stored},
};
use crate::{Kind, data::schema::Table, locale::label};

const MAX_CLAUSES: usize = 4;
const MAX_NAME_CHARS: usize = 40;

pub(super) struct RowChange<'a> {
    pub table: &'a Table,
    pub before: &'a [u8],
    pub after: &'a [u8],
}

impl RowChange<'_> {
    fn verb(&self) -> (&'static str, &'static str) {
        match (self.before, self.after) {
            ([], _) => ("added", "to"),
            (_, []) => ("deleted", "from"),
            _ => ("changed", "in"),
        }
    }

    fn name(&self) -> Option<String> {
        let known_by = Some(self.table.name_column()).filter(|column| column.kind == Kind::Text)?;
        let at = stored(self.table).position(|column| column.name == known_by.name)?;
        let values = decode(if self.before.is_empty() { self.after } else { self.before })?;
        let name = values.get(at)?.as_str().ok()?.trim();
        let short: String = name.chars().take_while(|c| !c.is_control()).take(MAX_NAME_CHARS).collect();
        (!short.is_empty()).then(|| format!("“{short}{}”", if short.len() < name.len() { "…" } else { "" }))
    }
}

/// Such as `deleted “Fern” from plants, deleted 2 rows from waterings`.
pub(super) fn describe<'a>(imported: &[Range], changes: impl Iterator<Item = RowChange<'a>>) -> String {
    let mut groups = Vec::<(RowChange<'a>, usize)>::new();
    for change in changes {
        let is_like = |first: &RowChange<'_>| first.table.name == change.table.name && first.verb() == change.verb();
        match groups.iter_mut().find(|(first, _)| is_like(first)) {
            Some((_, count)) => *count += 1,
            None => groups.push((change, 1)),
        }
    }
    let clause = |(first, count): &(RowChange<'_>, usize)| {
        let (verb, preposition) = first.verb();
        let rows = if *count == 1 { first.name().unwrap_or_else(|| "a row".into()) } else { format!("{count} rows") };
        format!("{verb} {rows} {preposition} {}", label(&first.table.name).to_lowercase())
    };
    let imported = imported.iter().map(|Range { table, count, .. }| {
        format!("imported {} into {}", counted(*count, "row"), label(table).to_lowercase())
    });
    let mut clauses: Vec<_> = imported.chain(groups.iter().map(clause)).collect();
    if clauses.len() > MAX_CLAUSES {
        clauses.truncate(MAX_CLAUSES);
        clauses.push("and more".into());
    }
    clauses.join(", ")
}
