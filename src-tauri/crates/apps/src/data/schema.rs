//! An app's tables as SQLite reports them, and the format's rules about them.

use rusqlite::{Connection, types::ValueRef};
use serde_json::Value;

use super::tokens::{Token, bracketed, find, quote, tokens};
use crate::{
    Kind,
    fields::tags::Tags,
    kind::{ADDRESS, MAX_STARS, MULTILINE, STARS},
};

/// The columns that the host keeps.
pub(crate) const TIMESTAMPS: [&str; 2] = ["created_at", "updated_at"];

#[derive(Debug, Default)]
pub(crate) struct Schema {
    pub tables: Vec<Table>,
    /// The name and SQL of each.
    pub views: Vec<(String, String)>,
}

#[derive(Debug)]
pub(crate) struct Table {
    pub name: String,
    pub columns: Vec<Column>,
    /// The name and expression of each `constraint NAME check (…)`.
    pub rules: Vec<(String, String)>,
    /// The definition of each generated column.
    pub formulas: Vec<String>,
    /// The fields that linking tables give it.
    pub tags: Vec<Tags>,
}

#[derive(Debug)]
pub(crate) struct Column {
    pub name: String,
    pub kind: Kind,
    pub not_null: bool,
    pub key: bool,
    pub generated: bool,
    /// An SQL expression.
    pub default: Option<String>,
    pub choices: Vec<Value>,
    /// The table whose primary key this holds.
    pub references: Option<String>,
    /// The row is deleted with the one it references.
    pub cascades: bool,
    /// The top of its scale, if it is a rating.
    pub stars: u8,
    pub multiline: bool,
    pub address: bool,
}

/// A rule of the format that a table breaks.
pub(crate) struct Breach {
    pub table: String,
    /// The column or index at fault, if not the table as a whole.
    pub part: Option<String>,
    pub message: String,
    pub fix: String,
}

impl Schema {
    pub(super) fn read(db: &Connection) -> rusqlite::Result<(Self, Vec<Breach>)> {
        let mut breaches = Vec::new();
        let mut schema = Self::default();
        for (name, _, sql) in objects(db, "table")? {
            schema.tables.push(Table::read(db, name, &sql, &mut breaches)?);
        }
        for at in 0..schema.tables.len() {
            schema.link(db, at, &mut breaches)?;
        }
        schema.find_tags();
        for (name, table, sql) in [objects(db, "table")?, objects(db, "trigger")?].concat() {
            // SQLite 3.55 corrupts an index when an update replaces the row that the updated one references.
            let is_tree =
                |table: &Table| table.columns.iter().any(|column| column.references.as_ref() == Some(&table.name));
            let words: Vec<_> = tokens(&sql).collect();
            let replaces = find(&words, &["update", "or", "replace"]).is_some()
                || (schema.table(&name).is_some_and(is_tree) && find(&words, &["conflict", "replace"]).is_some());
            if replaces {
                let message = format!("{name} could delete rows in the middle of an update.");
                breaches.push(Breach { table, part: Some(name), message, fix: "Do without `replace`.".to_owned() });
            }
        }
        for (index, table, sql) in objects(db, "index")? {
            breaches.extend(schema.table(&table).and_then(|table| table.local_time_in_index(index, &sql)));
        }
        for (trigger, table, sql) in objects(db, "trigger")? {
            breaches.extend(schema.table(&table).and_then(|table| table.fired_by_timestamps(trigger, &sql)));
        }
        schema.views = objects(db, "view")?.into_iter().map(|(name, _, sql)| (name, sql)).collect();
        Ok((schema, breaches))
    }

    pub fn table(&self, name: &str) -> Option<&Table> {
        self.tables.iter().find(|table| table.name.eq_ignore_ascii_case(name))
    }

    pub fn table_names(&self) -> impl Iterator<Item = &str> {
        self.tables.iter().map(|table| table.name.as_str())
    }

    /// Fills in one table's `references`.
    fn link(&mut self, db: &Connection, at: usize, breaches: &mut Vec<Breach>) -> rusqlite::Result<()> {
        let mut keys = db.prepare(
            r#"select "from", "table", "to", count(*), on_delete from pragma_foreign_key_list(?) group by id"#,
        )?;
        let name = self.tables[at].name.clone();
        let read = |row: &rusqlite::Row<'_>| <(String, String, Option<String>, u32, String)>::try_from(row);
        for key in keys.query_map([&name], read)? {
            let (from, parent, to, width, on_delete) = key?;
            let Some(parent) = self.table(&parent) else {
                let message = format!("{name}.{from} references {parent}, which is not a table of this app.");
                let fix = crate::problem::suggest(&parent, self.table_names());
                breaches.push(Breach { table: name.clone(), part: Some(from), message, fix });
                continue;
            };
            let to_key = parent.only_key().is_some_and(|key| to.is_none_or(|to| to.eq_ignore_ascii_case(&key.name)));
            let parent = (width == 1 && to_key).then(|| parent.name.clone());
            if let Some(column) = self.tables[at].columns.iter_mut().find(|column| column.name == from) {
                (column.references, column.cascades) = (parent, on_delete == "CASCADE");
            }
        }
        Ok(())
    }
}

impl Column {
    /// Whether the value is of its type. SQLite would let a key that is not an integer be null.
    pub fn admits(&self, value: ValueRef<'_>) -> bool {
        self.kind.admits(value, self.stars) && !(self.key && value == ValueRef::Null)
    }

    /// Completes "… must be".
    pub fn expectation(&self) -> String {
        self.kind.expectation_within(self.stars)
    }

    /// Whether it admits all that `other` does.
    pub fn is_as_wide_as(&self, other: &Self) -> bool {
        self.kind == other.kind && self.stars >= other.stars
    }
}

impl Table {
    fn read(db: &Connection, name: String, sql: &str, breaches: &mut Vec<Breach>) -> rusqlite::Result<Self> {
        let words: Vec<_> = tokens(sql).collect();
        let mut breach = |part: Option<&str>, message: String, fix: &str| {
            breaches.push(Breach { table: name.clone(), part: part.map(str::to_owned), message, fix: fix.to_owned() });
        };
        let mut columns = Vec::new();
        let mut info =
            db.prepare(r#"select name, type, "notnull", pk, hidden, dflt_value from pragma_table_xinfo(?)"#)?;
        for row in info.query_map([&name], |row| <(String, String, bool, bool, bool, Option<String>)>::try_from(row))? {
            let (column, declared, not_null, key, generated, default) = row?;
            let kind = Kind::declared(&declared);
            if kind.is_none() {
                let types = Kind::STORED.map(Kind::declaration).join(", ");
                let message = format!("{name}.{column} has the type `{declared}`, which the format does not have.");
                breach(Some(&column), message, &format!("Use one of: {types}, {MULTILINE}, {ADDRESS}."));
            } else if TIMESTAMPS.contains(&column.as_str()) && kind != Some(Kind::Datetime) {
                let message = format!("The host keeps {name}.{column}, as a datetime.");
                breach(Some(&column), message, "Declare it `datetime`, or give it another name.");
            }
            let (choices, kind) = (choices(&words, &column), kind.unwrap_or_default());
            let top = || choices.iter().filter_map(Value::as_u64).max().or_else(|| upper_bound(&words, &column));
            let stars = (kind == Kind::Rating).then(top).flatten().unwrap_or(STARS.into());
            if stars > MAX_STARS.into() {
                let message = format!("{name}.{column} has {stars} stars, and a rating has {MAX_STARS} at most.");
                breach(Some(&column), message, "Declare it `integer`.");
            }
            let choices = if matches!(kind, Kind::Boolean | Kind::Rating) { Vec::new() } else { choices };
            let not_null = not_null || key;
            columns.push(Column {
                name: column,
                kind,
                not_null,
                key,
                generated,
                default,
                choices,
                references: None,
                cascades: false,
                stars: stars.min(MAX_STARS.into()) as u8,
                multiline: declared.to_ascii_lowercase().starts_with("multiline"),
                address: declared.to_ascii_lowercase().starts_with("address"),
            });
        }
        let rule = |at: usize| {
            let [constraint, name, check, ..] = words[at..] else { return None };
            let expression =
                (constraint.is("constraint") && check.is("check")).then(|| bracketed(&words[at..]))?.pop()?;
            Some((name.unquoted(), sql[expression[0].start..expression.last()?.end()].to_owned()))
        };
        let rules = (0..words.len()).filter_map(rule).collect();
        let formula = |definition: &[Token<'_>]| {
            let is_generated = columns.iter().any(|column| column.generated && definition[0].names(&column.name));
            is_generated.then(|| sql[definition[0].start..definition[definition.len() - 1].end()].to_owned())
        };
        let formulas = bracketed(&words).into_iter().filter_map(formula).collect();
        let table = Self { name: name.clone(), columns, rules, formulas, tags: Vec::new() };
        if table.keys().next().is_none() {
            breach(None, format!("{name} has no primary key."), "Declare it with `id integer primary key`.");
        } else if table.serial().is_some() && find(&words, &["autoincrement"]).is_none() {
            breach(None, format!("{name} could reuse its ids."), "Declare it with a plain `id integer primary key`.");
        }
        Ok(table)
    }

    pub fn column(&self, name: &str) -> Option<&Column> {
        self.columns.iter().find(|column| column.name.eq_ignore_ascii_case(name))
    }

    pub fn column_names(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(|column| column.name.as_str())
    }

    pub fn keys(&self) -> impl Iterator<Item = &Column> {
        self.columns.iter().filter(|column| column.key)
    }

    pub fn only_key(&self) -> Option<&Column> {
        self.keys().next().filter(|_| self.keys().count() == 1)
    }

    /// The key, where SQLite numbers the rows.
    pub fn serial(&self) -> Option<&Column> {
        self.only_key().filter(|key| key.kind == Kind::Integer)
    }

    /// Whether the person never types this column.
    pub fn keeps(&self, column: &Column) -> bool {
        // An integer key of another name, such as `year`, means something.
        let is_id = column.name.eq_ignore_ascii_case("id") || column.name.ends_with("_id");
        let is_serial = is_id && column.key && column.references.is_none() && self.serial().is_some();
        is_serial || TIMESTAMPS.contains(&column.name.as_str())
    }

    /// The column that a person knows a row by.
    pub fn name_column(&self) -> &Column {
        let own = || self.columns.iter().filter(|column| column.references.is_none() && !self.keeps(column));
        let free_text = |column: &&Column| column.kind == Kind::Text && column.choices.is_empty() && !column.multiline;
        own()
            .find(|column| matches!(column.name.as_str(), "name" | "title" | "label"))
            .or_else(|| own().filter(|column| column.not_null).find(free_text))
            .or_else(|| own().find(|column| column.not_null && matches!(column.kind, Kind::Date | Kind::Datetime)))
            .or_else(|| own().find(free_text))
            .unwrap_or(&self.columns[0])
    }

    /// SQL for the name of the row whose key is the expression `key`.
    pub fn name_of(&self, key: &str) -> String {
        let id = self.only_key().map_or_else(|| "rowid".to_owned(), |key| quote(&key.name));
        format!(
            "(select named.{} from {} named where named.{id} = {key})",
            quote(&self.name_column().name),
            quote(&self.name)
        )
    }

    /// The host stamps a row with a second update, which would fire such a trigger again.
    fn fired_by_timestamps(&self, trigger: String, sql: &str) -> Option<Breach> {
        let is_stamped = self.column("updated_at").is_some()
            || self.column("created_at").is_some_and(|column| column.default.is_none());
        let header: Vec<_> = tokens(sql).take_while(|token| !token.is("begin")).collect();
        (is_stamped && find(&header, &["update", "on"]).is_some()).then(|| Breach {
            table: self.name.clone(),
            message: format!("The trigger {trigger} would also fire when the host sets the row's timestamps."),
            part: Some(trigger),
            fix: "Name its columns, as in `update of title, body on`. The host keeps `updated_at` by itself."
                .to_owned(),
        })
    }

    /// Such an index would no longer match its rows once the person changed time zone.
    fn local_time_in_index(&self, index: String, sql: &str) -> Option<Breach> {
        let words: Vec<_> = tokens(sql).collect();
        let is_moment = |token: &Token<'_>| {
            token.is("'now'") || self.column(&token.unquoted()).is_some_and(|column| column.kind == Kind::Datetime)
        };
        let call = ["date", "time", "datetime", "strftime"].iter().find_map(|name| find(&words, &[name, "("]))?;
        words[call..].iter().any(is_moment).then(|| Breach {
            table: self.name.clone(),
            message: format!("The index {index} depends on the time zone."),
            part: Some(index),
            fix: "Store the day in a `date` column, and index that.".to_owned(),
        })
    }
}

/// Name, table and SQL of each of the app's tables, indexes, triggers or views.
fn objects(db: &Connection, kind: &str) -> rusqlite::Result<Vec<(String, String, String)>> {
    let mut found = db.prepare(
        "select name, tbl_name, sql from sqlite_schema
         where type = ? and sql not null and tbl_name not glob 'sqlite_*' and name not glob '_whittle*'",
    )?;
    found.query_map([kind], |row| row.try_into())?.collect()
}

/// The largest whole number that `column between … and N`, `column <= N` or `column < N` allows.
fn upper_bound(table: &[Token<'_>], column: &str) -> Option<u64> {
    let bound = |at: usize| match table[at + 1..] {
        [between, _, and, top, ..] if between.is("between") && and.is("and") => top.text.parse().ok(),
        [less, equal, top, ..] if less.is("<") && equal.is("=") => top.text.parse().ok(),
        [less, top, ..] if less.is("<") => top.text.parse::<u64>().ok()?.checked_sub(1),
        _ => None,
    };
    (0..table.len()).filter(|&at| table[at].names(column)).find_map(bound)
}

/// The list in `check (column in (…))`, which may begin `column is null or`.
fn choices(table: &[Token<'_>], column: &str) -> Vec<Value> {
    let list = |at: usize| {
        let mut check = *bracketed(&table[at..]).first()?;
        if check[0].names(column) && find(check, &["is", "null", "or"]) == Some(1) {
            check = &check[4..];
        }
        let items = bracketed(check);
        let is_whole = check.len() == 3 + 2 * items.len() && check[0].names(column) && check[1].is("in");
        let value = |item: &&[Token<'_>]| match item[0].text {
            text if text.starts_with('\'') => Some(item[0].unquoted().into()),
            number => number.parse::<i64>().ok().map(Value::from),
        };
        is_whole.then(|| items.iter().map(value).collect())?
    };
    (0..table.len()).filter(|&at| table[at].is("check")).find_map(list).unwrap_or_default()
}
