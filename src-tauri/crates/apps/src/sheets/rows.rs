//! A file's rows as the values that the table will store.

use std::{collections::HashMap, fmt::Write, path::Path};

use rusqlite::types::ValueRef;
use serde_json::Value as Json;
use whittle_gate::Effect;
use whittle_locale::fold;
use whittle_sheets::{Book, Settings, Sheet, Type, Value, Want};
use whittle_store::{Code, Error, Result};

use super::{
    attachments,
    book::{cell_type, header_at},
    export,
    job::Job,
    mapping::{Field, Mapping},
    piles::Hash,
    references::{Lookup, holds_keys},
    signs,
    types::*,
};
use crate::{
    Kind,
    builtin::Verb,
    data::{
        Data, Sql,
        schema::{Column, Table},
    },
    kind,
    locale::{Locale, label, plain},
    order::json,
    running::Running,
};

/// The stored values of some rows, one after another, with all their text in one place.
#[derive(Default)]
pub(super) struct Rows {
    cells: Vec<Cell>,
    pub text: String,
}

#[derive(Clone, Copy)]
enum Cell {
    Null,
    Integer(i64),
    Real(f64),
    Text(usize, usize),
}

impl Rows {
    pub fn clear(&mut self) {
        self.cells.clear();
        self.text.clear();
    }

    pub fn values(&self) -> impl Iterator<Item = ValueRef<'_>> {
        self.cells.iter().map(|cell| match *cell {
            Cell::Null => ValueRef::Null,
            Cell::Integer(number) => ValueRef::Integer(number),
            Cell::Real(number) => ValueRef::Real(number),
            Cell::Text(from, to) => ValueRef::Text(&self.text.as_bytes()[from..to]),
        })
    }

    fn written(&mut self, write: impl FnOnce(&mut String)) -> Cell {
        let from = self.text.len();
        write(&mut self.text);
        Cell::Text(from, self.text.len())
    }

    fn text(&mut self, text: &str) -> Cell {
        self.written(|all| all.push_str(text))
    }

    fn json(&mut self, value: &Json, kind: Kind) -> Cell {
        match value {
            Json::String(text) => self.text(text),
            Json::Bool(yes) => Cell::Integer((*yes).into()),
            _ if let Some(number) = value.as_i64().filter(|_| kind != Kind::Real) => Cell::Integer(number),
            _ => value.as_f64().map_or(Cell::Null, Cell::Real),
        }
    }
}

/// Where among the cells that are read a field finds its own.
pub(super) enum Source {
    Cell(usize),
    InOut { money_in: usize, money_out: usize, out_is_signed: bool },
    Signed { amount: usize, direction: usize },
    Fixed(String),
}

impl Source {
    pub fn text<'a>(&'a self, cells: &[Value<'a>]) -> &'a str {
        match self {
            Self::Fixed(text) => text,
            Self::Cell(at) if let Value::Text(text) = cells[*at] => text,
            _ => "",
        }
    }
}

pub(super) struct Slot<'a> {
    pub column: &'a Column,
    pub header: Option<String>,
    pub source: Source,
    pub lookup: Option<Lookup<'a>>,
    /// By their spelling, and then without case or accents.
    choices: HashMap<String, &'a Json>,
    /// What a blank cell will be stored as.
    blank: Json,
}

pub(super) struct Reader<'a> {
    pub data: &'a Data,
    pub table: &'a Table,
    pub sheet: &'a Sheet,
    pub slots: Vec<Slot<'a>>,
    pub tags: Vec<(Field<'a>, Source)>,
    pub wants: Vec<Want>,
    /// The file has this table's own headers, so it is taken as it stands: keys as keys, and blanks as blanks.
    pub is_export: bool,
    pub locale: Locale,
    file: File<'a>,
    printed: Vec<usize>,
    /// Of the fixed values, which tell two accounts' files apart.
    first_print: Hash,
}

#[derive(Clone, Copy)]
pub(super) struct File<'a> {
    pub path: &'a Path,
    pub book: &'a Book,
    pub sheet: usize,
}

impl<'a> Reader<'a> {
    pub fn new(
        running: &'a Running,
        table: &'a Table,
        file: File<'a>,
        mapping: &Mapping<'a>,
        (printed, printed_as): (&[String], &[Type]),
        create_missing: bool,
    ) -> Result<Self> {
        let (data, sheet) = (&running.data, &file.book.sheets[file.sheet]);
        let is_export = export::is_of(data, table, sheet);
        let mut wants = Vec::<Want>::new();
        let mut want = |header: &str, kind: Type| -> Result<usize> {
            let column = header_at(sheet, header)?;
            Ok(wants.iter().position(|want| want.column == column && want.kind == kind).unwrap_or_else(|| {
                wants.push(Want { column, kind, mark: None, order: None });
                wants.len() - 1
            }))
        };
        let (mut slots, mut tags, mut first_print) = (Vec::new(), Vec::new(), Hash::EMPTY);
        for (field, feed) in mapping.fed() {
            let parent = field.column().and_then(|column| data.schema.table(column.references.as_ref()?));
            let kind = if parent.is_some() { Type::Text } else { cell_type(field.kind()) };
            let source = match feed {
                ColumnFeed::Nothing => continue,
                ColumnFeed::Header { header } => Source::Cell(want(header, kind)?),
                ColumnFeed::Fixed { text } => {
                    first_print = first_print.with(fold(text).as_ref().into());
                    Source::Fixed(text.clone())
                }
                ColumnFeed::InOut { .. } | ColumnFeed::Signed { .. }
                    if !signs::is_number(field.kind()) || parent.is_some() =>
                {
                    let message =
                        format!("{} is not a number, so it cannot be made of two columns.", label(field.name()));
                    return Err(Error::new(Code::Invalid, message));
                }
                ColumnFeed::Signed { amount, direction } => {
                    Source::Signed { amount: want(amount, kind)?, direction: want(direction, Type::Text)? }
                }
                ColumnFeed::InOut { money_in, money_out } => Source::InOut {
                    money_in: want(money_in, kind)?,
                    money_out: want(money_out, kind)?,
                    // Some banks write money out with a minus sign, and the others keep that for a refund.
                    out_is_signed: sheet.columns[header_at(sheet, money_out)?].is_negative,
                },
            };
            let Some(column) = field.column() else {
                tags.push((field, source));
                continue;
            };
            let header = feed.headers().first().map(|&header| header.to_owned());
            let by_key = header.as_ref().is_some_and(|header| is_export || holds_keys(sheet, header, column));
            let lookup = parent.map(|parent| {
                let may_grow = running.release.manifest.offers(&parent.name, Verb::Create);
                Lookup::new(data, parent, by_key, may_grow, create_missing)
            });
            let folded = column.choices.iter().map(|choice| (fold(&plain(choice)).into_owned(), choice));
            let choices = folded.chain(column.choices.iter().map(|choice| (plain(choice), choice))).collect();
            let blank = match column.default.as_ref().filter(|_| column.not_null || !is_export) {
                Some(default) => data.value(&Sql::new(format!("select ({default})"), []), Effect::Read)?,
                None => Json::Null,
            };
            slots.push(Slot { column, header, source, lookup, choices, blank });
        }
        let kind = |at| printed_as.get(at).copied().unwrap_or(Type::Text);
        let printed = printed.iter().enumerate().map(|(at, header)| want(header, kind(at))).collect::<Result<_>>()?;
        let locale = running.locale();
        Ok(Self { data, table, sheet, slots, tags, wants, is_export, locale, file, printed, first_print })
    }

    pub fn columns(&self) -> Vec<&'a Column> {
        self.slots.iter().map(|slot| slot.column).collect()
    }

    /// Whether the import can note this error and go on. After a rule that rolls back, a write would be for good.
    pub fn is_rows_fault(&self, error: &Error) -> bool {
        matches!(error.code, Code::Invalid | Code::Constraint | Code::Limit) && self.data.in_transaction()
    }

    /// Gives `each` every row of the file, with its number.
    pub fn read(
        &mut self,
        job: &Job<'_>,
        doing: &'static str,
        mut each: impl FnMut(&mut Self, u64, &[Value<'_>]) -> Result<()>,
    ) -> Result<()> {
        let settings = Settings { zone: self.locale.zone.clone(), decimals: self.locale.decimals() as u32 };
        let (File { book, sheet, .. }, wants) = (self.file, self.wants.clone());
        book.read(sheet, &wants, &settings, &mut job.stage(doing), &mut |number, cells| {
            if job.rows.get().is_multiple_of(1024) {
                self.data.renew_limits()?;
            }
            job.count_row();
            each(self, number, cells)
        })?;
        Ok(())
    }

    pub fn print(&self, cells: &[Value<'_>]) -> u64 {
        let value = |&at: &usize| match cells[at] {
            Value::Text(text) | Value::Bad(text) => text.into(),
            Value::Integer(number) | Value::Money(number) => ValueRef::Integer(number),
            Value::Real(number) => ValueRef::Real(number),
            Value::Boolean(yes) => ValueRef::Integer(yes.into()),
            Value::Date(day) => ValueRef::Integer(i64::from(day.year()) * 400 + i64::from(day.day_of_year())),
            Value::Datetime(moment) => ValueRef::Integer(moment.as_millisecond()),
            Value::Null => ValueRef::Null,
        };
        self.printed.iter().map(value).fold(self.first_print, Hash::with).0
    }

    /// Of one converted row, as the table would hold it.
    pub fn hash(&self, row: &Rows) -> u64 {
        let with = |hash: Hash, (value, slot): (ValueRef<'_>, &Slot<'_>)| {
            if value != ValueRef::Null || slot.blank.is_null() {
                return hash.with(value);
            }
            let mut blank = Rows::default();
            blank.cells = vec![blank.json(&slot.blank, slot.column.kind)];
            blank.values().fold(hash, Hash::with)
        };
        row.values().zip(&self.slots).fold(Hash::EMPTY, with).0
    }

    /// Adds the row to `rows`, or else gives what is wrong with it. Without `for_good`, no other row is made.
    pub fn convert(&mut self, cells: &[Value<'_>], rows: &mut Rows, for_good: bool) -> Result<Vec<CellProblem>> {
        let (mut problems, start) = (Vec::new(), rows.cells.len());
        for at in 0..self.slots.len() {
            match self.cell(at, cells, rows, for_good) {
                Ok(cell) => rows.cells.push(cell),
                Err(error) if self.is_rows_fault(&error) => {
                    problems.push(CellProblem {
                        row: None,
                        header: self.slots[at].header.clone(),
                        message: error.message,
                    });
                }
                Err(error) => return Err(error),
            }
        }
        if !problems.is_empty() {
            rows.cells.truncate(start);
        }
        Ok(problems)
    }

    /// The last of `rows` as the app will show it, by field.
    pub fn show(&self, cells: &[Value<'_>], rows: &Rows) -> HashMap<&'a str, String> {
        let show = |(value, slot): (ValueRef<'_>, &Slot<'a>)| {
            let shown = match value {
                _ if slot.lookup.is_some() => slot.source.text(cells).to_owned(),
                ValueRef::Null => self.locale.show(&slot.blank, slot.column.kind),
                value => self.locale.show(&json(value), slot.column.kind),
            };
            (slot.column.name.as_str(), shown)
        };
        let tags = self.tags.iter().map(|(field, source)| (field.name(), source.text(cells).to_owned()));
        rows.values().skip(rows.cells.len() - self.slots.len()).zip(&self.slots).map(show).chain(tags).collect()
    }

    fn cell(&mut self, at: usize, cells: &[Value<'_>], rows: &mut Rows, for_good: bool) -> Result<Cell> {
        let slot = &mut self.slots[at];
        let (column, kind) = (slot.column, slot.column.kind);
        let refuse = |message: String| Error::new(Code::Invalid, message);
        let value = match &slot.source {
            Source::Cell(at) => cells[*at],
            Source::InOut { money_in, money_out, out_is_signed } => {
                net(cells[*money_in], cells[*money_out], *out_is_signed)
            }
            Source::Signed { amount, direction } => signs::signed(cells[*amount], cells[*direction])?,
            Source::Fixed(text) if text.is_empty() => Value::Null,
            Source::Fixed(text) if slot.lookup.is_some() || cell_type(kind) == Type::Text => Value::Text(text),
            Source::Fixed(text) => {
                let wrong = |must| refuse(format!("{} must be {must}, not “{text}”.", label(&column.name)));
                return Ok(rows.json(&self.locale.read(text, kind).map_err(wrong)?, kind));
            }
        };
        let unfit = || refuse(format!("{} must be {}.", label(&column.name), column.expectation()));
        Ok(match value {
            Value::Bad(why) => return Err(refuse(why.to_owned())),
            Value::Null
                if self.is_export && column.not_null && !column.key && matches!(kind, Kind::Text | Kind::Markdown) =>
            {
                rows.text("")
            }
            // SQLite would let a key that is not a number be blank.
            Value::Null if column.key && column.default.is_none() && !self.table.keeps(column) => {
                return Err(refuse(format!("{} is required.", label(&column.name))));
            }
            Value::Null => Cell::Null,
            Value::Text(text) => match &mut slot.lookup {
                // The row may be further down the file, so this is settled at the end.
                Some(lookup) if for_good && lookup.table.name == self.table.name => match lookup.by_key {
                    true if kind == Kind::Integer => Cell::Integer(text.trim().parse().map_err(|_| unfit())?),
                    true => rows.text(text),
                    false => Cell::Null,
                },
                Some(lookup) => rows.json(&lookup.key(text, for_good)?, kind),
                None if !slot.choices.is_empty() => {
                    let choice = slot.choices.get(text).or_else(|| slot.choices.get(&*fold(text.trim())));
                    let all = || column.choices.iter().map(plain).collect::<Vec<_>>().join(", ");
                    rows.json(choice.ok_or_else(|| refuse(format!("“{text}” is not one of: {}.", all())))?, kind)
                }
                None if kind.is_attachment() => rows.text(&attachments::take(self.data, self.file.path, text)?),
                None if kind == Kind::Link && !self.is_export => {
                    rows.text(&kind::link(text).ok_or_else(|| refuse(format!("“{text}” is not a web address.")))?)
                }
                None if kind == Kind::Time => {
                    let wrong = |must| refuse(format!("“{text}” is not {must}."));
                    rows.json(&self.locale.read(text, kind).map_err(wrong)?, kind)
                }
                None if !column.admits(text.into()) => return Err(unfit()),
                None => rows.text(text),
            },
            Value::Integer(number) | Value::Money(number) if column.admits(ValueRef::Integer(number)) => {
                Cell::Integer(number)
            }
            Value::Real(number) if number.is_finite() => Cell::Real(number),
            Value::Boolean(yes) => Cell::Integer(yes.into()),
            Value::Date(day) if day.year() >= 0 => rows.written(|text| _ = write!(text, "{day}")),
            Value::Datetime(moment) => rows.text(&kind::spell(moment)),
            _ => return Err(unfit()),
        })
    }
}

fn net<'a>(money_in: Value<'a>, money_out: Value<'a>, out_is_signed: bool) -> Value<'a> {
    let sign: i8 = if out_is_signed { 1 } else { -1 };
    match (money_in, money_out) {
        (Value::Bad(_), _) | (_, Value::Null) => money_in,
        (Value::Real(plus), Value::Real(out)) => Value::Real(plus + f64::from(sign) * out),
        (_, Value::Real(out)) => Value::Real(f64::from(sign) * out),
        (_, Value::Money(out) | Value::Integer(out)) => {
            let plus = if let Value::Money(plus) | Value::Integer(plus) = money_in { plus } else { 0 };
            Value::Integer(plus.saturating_add(out.saturating_mul(sign.into())))
        }
        _ => money_out,
    }
}
