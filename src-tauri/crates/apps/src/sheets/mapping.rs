//! Which of a file's columns feeds which of a table's: as the person says, as last time, or by name.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use whittle_sheets::{Sheet, Type};
use whittle_store::Result;

use super::{
    book::{bare, cell_type, header_at, position},
    types::*,
};
use crate::{
    Kind,
    data::{
        EarlierImport,
        schema::{Column, Table},
    },
    fields::tags::Tags,
    locale::label,
};

/// What banks call money in and money out.
const IN_AND_OUT: [(&str, &str); 9] = [
    ("moneyin", "moneyout"),
    ("paidin", "paidout"),
    ("in", "out"),
    ("credit", "debit"),
    ("creditamount", "debitamount"),
    ("deposit", "withdrawal"),
    ("inflow", "outflow"),
    ("haben", "soll"),
    ("bij", "af"),
];
const SYNONYMS: [&[&str]; 3] =
    [&["description", "details", "narrative", "memo", "payee", "merchant"], &["day", "date"], &["name", "title"]];

/// Something of a table that a file can fill.
#[derive(Clone, Copy)]
pub(super) enum Field<'a> {
    Column(&'a Column),
    Tags(&'a Tags),
}

impl<'a> Field<'a> {
    pub fn name(self) -> &'a str {
        match self {
            Self::Column(column) => &column.name,
            Self::Tags(tags) => &tags.name,
        }
    }

    pub fn kind(self) -> Kind {
        self.column().map_or(Kind::Tags, |column| column.kind)
    }

    pub fn column(self) -> Option<&'a Column> {
        if let Self::Column(column) = self { Some(column) } else { None }
    }
}

/// What is remembered of an import besides its mapping.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Manner {
    pub answers: SheetAnswers,
    /// The headers whose cells make a row's print. They stay as the first import had them, so that mapping one more
    /// column does not make every row new.
    pub printed: Vec<String>,
    /// How each is read for it, so that a file saved again with 4.8 for 4.80 has the same prints.
    pub printed_as: Vec<Type>,
    /// Rows deleted before this import no longer count.
    pub afresh: bool,
}

impl Manner {
    pub fn of(import: &EarlierImport) -> Self {
        serde_json::from_str(&import.manner).unwrap_or_default()
    }
}

pub(super) struct Mapping<'a> {
    pub feeds: Vec<(Field<'a>, ColumnFeed)>,
    /// For each, whether it was given or remembered, and so is no guess.
    pub chosen: Vec<bool>,
}

/// The same for two files with the same headers, in any order.
pub(super) fn shape(sheet: &Sheet) -> String {
    let mut headers: Vec<_> = sheet.columns.iter().map(|column| bare(&column.name)).collect();
    headers.sort();
    whittle_store::content_hash(headers)
}

impl<'a> Mapping<'a> {
    pub fn new(table: &'a Table, sheet: &Sheet, last: Option<&EarlierImport>, given: &[ColumnMapping]) -> Result<Self> {
        let columns = table.columns.iter().filter(|column| !column.generated).map(Field::Column);
        let fields: Vec<_> = columns.chain(table.tags.iter().filter(|tags| tags.editable).map(Field::Tags)).collect();
        let mut remembered: BTreeMap<String, ColumnFeed> =
            last.and_then(|last| serde_json::from_str(&last.mapping).ok()).unwrap_or_default();
        let mut feeds: Vec<_> = fields.iter().map(|field| remembered.remove(field.name())).collect();
        for ColumnMapping { column, feed } in given {
            let names = || fields.iter().map(|field| field.name());
            let by_label = |error| names().position(|name| bare(&label(name)) == bare(column)).ok_or(error);
            feeds[position(names(), "column", column).or_else(by_label)?] = Some(feed.clone());
        }
        let chosen = feeds.iter().map(Option::is_some).collect();
        let mut free: Vec<_> = sheet.columns.iter().collect();
        for header in feeds.iter_mut().flatten().flat_map(ColumnFeed::headers_mut) {
            header.clone_from(&sheet.columns[header_at(sheet, header)?].name);
            free.retain(|column| column.name != *header);
        }

        // From the surest rule to the least, each over the fields and headers that are still free.
        for rule in 0..6 {
            for (field, feed) in fields.iter().zip(&mut feeds).filter(|(_, feed)| feed.is_none()) {
                *feed = guess(rule, table, *field, &free);
                let taken: Vec<_> = feed.iter().flat_map(ColumnFeed::headers).collect();
                free.retain(|column| !taken.contains(&column.name.as_str()));
            }
        }
        let feeds = feeds.into_iter().map(|feed| feed.unwrap_or(ColumnFeed::Nothing));
        Ok(Self { feeds: fields.into_iter().zip(feeds).collect(), chosen })
    }

    pub fn fed(&self) -> impl Iterator<Item = (Field<'a>, &ColumnFeed)> {
        self.feeds.iter().filter(|(_, feed)| *feed != ColumnFeed::Nothing).map(|(field, feed)| (*field, feed))
    }

    /// The headers and types of a first import's prints. A time is taken as written, as the person's zone may change.
    pub fn printed(&self) -> (Vec<String>, Vec<Type>) {
        let printed = self.fed().flat_map(|(field, feed)| {
            let is_name = field.column().is_some_and(|column| column.references.is_some());
            let kind = if is_name || field.kind() == Kind::Datetime { Type::Text } else { cell_type(field.kind()) };
            let second = if matches!(feed, ColumnFeed::Signed { .. }) { Type::Text } else { kind };
            feed.headers().into_iter().map(str::to_owned).zip([kind, second])
        });
        printed.unzip()
    }

    pub fn to_json(&self) -> Result<String> {
        Ok(serde_json::to_string(
            &self.feeds.iter().map(|(field, feed)| (field.name(), feed)).collect::<BTreeMap<_, _>>(),
        )?)
    }

    pub fn columns(&self, table: &Table) -> Vec<ImportColumn> {
        let describe = |(field, feed): &(Field<'_>, ColumnFeed)| ImportColumn {
            column: field.name().to_owned(),
            label: label(field.name()),
            kind: field.kind(),
            required: field.column().is_some_and(|column| is_required(table, column)),
            references: field.column().and_then(|column| column.references.clone()),
            feed: feed.clone(),
        };
        self.feeds.iter().map(describe).collect()
    }
}

fn is_required(table: &Table, column: &Column) -> bool {
    column.not_null && column.default.is_none() && !table.keeps(column)
}

fn guess(rule: u8, table: &Table, field: Field<'_>, free: &[&whittle_sheets::Column]) -> Option<ColumnFeed> {
    let name = field.name();
    let called = |wanted: &str| {
        free.iter().find(|column| bare(&column.name).trim_end_matches('s') == wanted.trim_end_matches('s'))
    };
    let own = field.column().filter(|column| !table.keeps(column) && column.references.is_none());
    let found = match rule {
        // Another program's ids are not this table's, so they have to be asked for.
        _ if field.column().is_some_and(|column| column.key && table.keeps(column)) => {
            free.iter().find(|column| column.name == name && (column.kind == Type::Integer || column.filled == 0))
        }
        0 => free.iter().find(|column| column.name == name),
        1 => free.iter().find(|column| bare(&column.name) == bare(name)),
        2 => called(&bare(&label(name))).or_else(|| called(&bare(field.column()?.references.as_ref()?))),
        3 => SYNONYMS.iter().find(|words| words.contains(&name))?.iter().find_map(|word| called(word)),
        4 if field.kind() == Kind::Money => {
            let pair = |(one, other): &(&str, &str)| Some((called(one)?.name.clone(), called(other)?.name.clone()));
            let (money_in, money_out) = IN_AND_OUT.iter().find_map(pair).filter(|_| is_foremost(table, own))?;
            return Some(ColumnFeed::InOut { money_in, money_out });
        }
        // The only date or amount that the file has, for a table that cannot do without one.
        5 if own?.not_null && is_foremost(table, own) => {
            let fits = |kind| {
                matches!(
                    (field.kind(), kind),
                    (Kind::Date, Type::Date) | (Kind::Datetime, Type::Datetime) | (Kind::Money, Type::Money)
                )
            };
            let mut fitting = free.iter().filter(|column| fits(column.kind));
            fitting.next().filter(|_| fitting.next().is_none())
        }
        _ => None,
    };
    found.map(|column| ColumnFeed::Header { header: column.name.clone() })
}

/// Whether it is the first of its kind in the table.
fn is_foremost(table: &Table, column: Option<&Column>) -> bool {
    column.is_some_and(|column| {
        table.columns.iter().find(|other| other.kind == column.kind).is_some_and(|first| first.name == column.name)
    })
}

impl ColumnFeed {
    pub fn headers(&self) -> Vec<&str> {
        match self {
            Self::Header { header } => vec![header],
            Self::InOut { money_in, money_out } => vec![money_in, money_out],
            Self::Signed { amount, direction } => vec![amount, direction],
            Self::Nothing | Self::Fixed { .. } => Vec::new(),
        }
    }

    fn headers_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::Header { header } => vec![header],
            Self::InOut { money_in, money_out } => vec![money_in, money_out],
            Self::Signed { amount, direction } => vec![amount, direction],
            Self::Nothing | Self::Fixed { .. } => Vec::new(),
        }
    }
}
