//! A component's rows as one query, whether the page gave a table, a query or an array, so that SQLite does all the
//! paging, sorting and adding up.

mod union;

use std::cell::OnceCell;

use serde::Deserialize;
use serde_json::Value;
use whittle_store::{Result, like_containing};

use super::units::{Unit, Units};
use crate::{
    Kind, builtin,
    data::{
        Data, PEOPLE, Sql,
        schema::{Column, Table},
        tokens::{literal, quote, tokens},
    },
    fields::tags::{self, Tags},
    kind,
    locale::{Locale, plain},
    order::{self, Plain},
    problem::{fault, suggest},
    view::Object,
};

/// Where a component's rows come from.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Feed {
    pub table: Option<String>,
    pub r#where: Object,
    pub order: Option<String>,
    pub query: Option<Sql>,
    pub rows: Option<Vec<Object>>,
}

pub(super) struct Dataset<'a> {
    data: &'a Data,
    pub sql: Sql,
    /// The same rows, without the cost of a sort where that can be left out.
    unsorted: Sql,
    /// As the page gave it, without the tags.
    pub own: Sql,
    plain: Option<Plain<'a>>,
    /// Whether it names a large table.
    reads_much: bool,
    /// The last columns are these, each with the name of its owner's key.
    pub tagged: Vec<(String, &'a Tags)>,
    pub columns: Vec<Selected<'a>>,
    units: OnceCell<Units>,
}

pub(super) struct Selected<'a> {
    pub name: String,
    /// What it is called in a query made by [`Dataset::query`].
    pub alias: String,
    /// Missing where the value is computed.
    pub origin: Option<(&'a Table, &'a Column)>,
    /// The table whose rows it names.
    pub references: Option<&'a Table>,
    pub tags: Option<&'a Tags>,
}

impl<'a> Dataset<'a> {
    /// None for an empty array, which has no columns to speak of.
    pub fn new(data: &'a Data, feed: &Feed) -> Result<Option<Self>> {
        let is_narrowed = !feed.r#where.is_empty() || feed.order.is_some();
        let sql = match (&feed.query, &feed.rows, &feed.table) {
            (Some(_), Some(_), _) | (None, None, None) => return Err(fault("Give it one of table, query and rows.")),
            (Some(_), ..) | (_, Some(_), _) if is_narrowed => {
                return Err(fault("`where` and `order` go with `table`. With a query, write them in its SQL."));
            }
            (Some(query), ..) => query.clone(),
            (_, Some(rows), _) if rows.iter().all(|row| row.is_empty()) => return Ok(None),
            (_, Some(rows), _) => from_array(rows),
            (.., Some(name)) => from_table(table(data, name)?, feed)?,
        };
        let mut columns = Vec::<Selected<'a>>::new();
        for (at, (name, origin)) in data.origins(&sql)?.into_iter().enumerate() {
            let origin = origin.and_then(|(table, column)| {
                let table = data.schema.table(&table)?;
                Some((table, table.column(&column)?))
            });
            let references = origin.and_then(|(_, column)| data.schema.table(column.references.as_deref()?));
            columns.push(Selected { name, alias: format!("shown.c{at}"), origin, references, tags: None });
        }
        let (plain, reads_much) = (Plain::of(&data.schema, &sql), order::allow_for(data, &sql));
        let unsorted = plain.as_ref().map_or(&sql, |plain| &plain.unsorted).clone();
        let mut tagged = tags::of(data, &sql)?;
        let owner = |key: &String| columns.iter().find(|column| column.name == *key)?.origin;
        tagged.retain(|(key, _)| owner(key).is_some_and(|(table, _)| !union::may_mix(&data.schema, &sql.sql, table)));
        for (_, tags) in &tagged {
            let (name, alias) = (tags.name.clone(), format!("shown.c{}", columns.len()));
            columns.push(Selected { name, alias, origin: None, references: None, tags: Some(tags) });
        }
        let (own, sql, unsorted) = (sql.clone(), tags::widen(sql, &tagged), tags::widen(unsorted, &tagged));
        Ok(Some(Self { data, sql, unsorted, own, plain, reads_much, tagged, columns, units: OnceCell::new() }))
    }

    pub fn plain(&self) -> Option<&Plain<'a>> {
        self.plain.as_ref()
    }

    /// Whether it groups the rows of a large table, so that its first rows take as long to find as all of them.
    pub fn gathers_much(&self) -> bool {
        self.reads_much && tokens(&self.own.sql).any(|token| token.is("group"))
    }

    /// Whether its own order begins with this column, from the last to the first.
    pub fn descends_by(&self, column: &str) -> bool {
        let all: Vec<_> = tokens(&self.own.sql).collect();
        let order = all.rsplit(|token| token.is("order")).next().filter(|order| order.len() < all.len());
        let first = order.and_then(|order| order.split(|token| token.is(",")).next()).unwrap_or_default();
        first.iter().any(|token| token.names(column)) && first.iter().any(|token| token.is("desc"))
    }

    pub fn index(&self, name: &str) -> Result<usize> {
        self.columns.iter().position(|column| column.name == name).ok_or_else(|| {
            fault(format!("It has no column {name}. {}", suggest(name, self.columns.iter().map(|column| &column.name))))
        })
    }

    /// `select` reads from `shown`, and `values` fill its own parameters.
    pub fn query(&self, select: &str, values: impl IntoIterator<Item = Value>) -> Sql {
        self.over(&self.sql, select, values)
    }

    /// For a `select` that counts, or has an order of its own.
    pub fn query_unsorted(&self, select: &str, values: impl IntoIterator<Item = Value>) -> Sql {
        self.over(&self.unsorted, select, values)
    }

    fn over(&self, rows: &Sql, select: &str, values: impl IntoIterator<Item = Value>) -> Sql {
        let names: Vec<_> = (0..self.columns.len()).map(|at| format!("c{at}")).collect();
        let select = select.replacen("from shown", r#"from "shown rows" shown"#, 1);
        let sql = format!(r#"with "shown rows"({}) as {} {select}"#, names.join(", "), rows.nested());
        Sql::new(sql, rows.values.iter().cloned().chain(values))
    }

    /// Whether the keys of `table` may be mixed with others by a union, of which [`Selected::origin`] knows one part.
    pub fn may_mix(&self, table: &Table) -> bool {
        union::may_mix(&self.data.schema, &self.own.sql, table)
    }

    /// The kind that the schema gives a column, directly or through what it is computed from.
    pub fn declared(&self, at: usize) -> Option<Kind> {
        let column = &self.columns[at];
        let computed = || match self.unit(at)? {
            Unit::Money => Some(Kind::Money),
            Unit::Week => Some(Kind::Text),
            Unit::Number | Unit::Any => None,
        };
        column.origin.map(|(_, stored)| stored.kind).or(column.tags.map(|_| Kind::Tags)).or_else(computed)
    }

    /// Whether it is known to hold something other than money, such as a count.
    pub fn is_not_money(&self, at: usize) -> bool {
        self.declared(at).map_or_else(|| self.unit(at) == Some(Unit::Number), |kind| kind != Kind::Money)
    }

    fn unit(&self, at: usize) -> Option<Unit> {
        self.units.get_or_init(|| Units::new(&self.data.schema, &self.own.sql)).of(&self.columns[at].name)
    }

    /// A column's declared kind, or else the kind that its values have.
    pub fn kind(&self, at: usize) -> Result<Kind> {
        if let Some(kind) = self.declared(at) {
            return Ok(kind);
        }
        let alias = &self.columns[at].alias;
        let first = |test: String| {
            let select = format!("select {alias} from shown where {test} limit 1");
            order::recall_value(self.data, &self.query_unsorted(&select, []))
        };
        let value = first(format!("{alias} not null"))?;
        // 2027-05 is no month beside 2027-14.
        let is_month = kind_of(&value) == Kind::Date && plain(&value).len() == 7;
        let stray = format!("{alias} glob '????-[0-9][0-9]' and substr({alias}, 6) not between '01' and '12'");
        let is_refuted = is_month && !self.reads_much && !first(stray)?.is_null();
        Ok(if is_refuted { Kind::Text } else { kind_of(&value) })
    }
}

impl Selected<'_> {
    pub fn choices(&self) -> &[Value] {
        self.origin.map_or(&[], |(_, column)| &column.choices)
    }

    /// SQL for what the person sees: the other row's name, where this is a reference.
    pub fn visible(&self) -> String {
        self.references.map_or_else(|| self.alias.clone(), |table| table.name_of(&self.alias))
    }

    /// SQL to sort by. Choices go in the order they were declared.
    pub fn rank(&self) -> String {
        if self.choices().is_empty() {
            return format!("{} collate {PEOPLE}", self.visible());
        }
        let rank = |(at, choice): (usize, &Value)| {
            format!("when {} then {at}", choice.as_str().map_or_else(|| choice.to_string(), literal))
        };
        format!("case {} {} end", self.alias, self.choices().iter().enumerate().map(rank).collect::<Vec<_>>().join(" "))
    }
}

/// What to call the row of `table` that has this key and this value in its name column.
pub(super) fn row_name(table: &Table, key: &Value, name: &Value, locale: &Locale) -> String {
    let column = table.name_column();
    let is_nameless = name.is_null() || column.references.is_some() || table.keeps(column);
    if is_nameless && !key.is_null() { format!("#{}", plain(key)) } else { locale.show(name, column.kind) }
}

pub(super) fn table<'a>(data: &'a Data, name: &str) -> Result<&'a Table> {
    let missing = || match data.schema.views.iter().any(|(view, _)| view == name) {
        true => fault(format!("{name} is a view. Pass it as a query: sql`select * from {name}`.")),
        false => fault(format!("There is no table {name}. {}", suggest(name, data.schema.table_names()))),
    };
    data.schema.table(name).ok_or_else(missing)
}

pub(super) fn kind_of(value: &Value) -> Kind {
    match value {
        Value::Bool(_) => Kind::Boolean,
        Value::Number(_) => Kind::Real,
        Value::String(text) if kind::date(text).or_else(|| kind::date(&format!("{text}-01"))).is_some() => Kind::Date,
        Value::String(text) if kind::datetime(text).is_some() => Kind::Datetime,
        _ => Kind::Text,
    }
}

fn from_table(table: &Table, feed: &Feed) -> Result<Sql> {
    let column = |name: &str| {
        let missing = || fault(format!("{} has no column {name}. {}", table.name, suggest(name, table.column_names())));
        table.column(name).ok_or_else(missing)
    };
    feed.r#where.keys().filter(|name| table.tags_called(name).is_none()).try_for_each(|name| column(name).map(drop))?;
    // `order` may come from a page's parameters, so it is parsed and never pasted into the SQL.
    let mut terms = Vec::new();
    let mut direction = "";
    for term in feed.order.iter().flat_map(|order| order.split(',')) {
        let words: Vec<_> = term.split_whitespace().collect();
        direction = match words[..] {
            [_] => "",
            [_, word] if word.eq_ignore_ascii_case("asc") => "",
            [_, word] if word.eq_ignore_ascii_case("desc") => " desc",
            _ => return Err(fault("`order` lists columns, as in \"day desc, name\". For more, pass a query.")),
        };
        let column = column(words[0])?;
        let collation = if column.kind == Kind::Text { format!(" collate {PEOPLE}") } else { String::new() };
        let nulls = if column.not_null { "" } else { " nulls last" };
        terms.push(format!("{}{collation}{direction}{nulls}", quote(&column.name)));
    }
    terms.extend(table.keys().map(|key| format!("{}{direction}", quote(&key.name))));
    let mut sql = builtin::matching(table, &feed.r#where);
    sql.sql += &format!(" order by {}", terms.join(", "));
    Ok(sql)
}

fn from_array(rows: &[Object]) -> Sql {
    let names: Object = rows.iter().flat_map(|row| row.keys()).map(|name| (name.clone(), Value::Null)).collect();
    let columns: Vec<_> =
        names.keys().enumerate().map(|(at, name)| format!("value ->> {at} as {}", quote(name))).collect();
    let values: Value =
        rows.iter().map(|row| names.keys().map(|name| row.get(name).cloned()).collect::<Value>()).collect();
    Sql::new(format!("select {} from json_each(?)", columns.join(", ")), [values.to_string().into()])
}

/// The `like` pattern for what is typed in a picker.
pub(super) fn containing(part: &str) -> Value {
    like_containing(&String::from_iter(part.chars().take(60))).into()
}
