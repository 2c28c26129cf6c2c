//! The rows that a step could leave referring to nothing. They are counted before it and after, as foreign keys are off.

use std::collections::{HashMap, HashSet};

use rusqlite::{Connection, params_from_iter};

use super::{bulk::Range, image::Address};
use crate::{
    Kind,
    data::{
        schema::{Column, Schema, Table},
        tokens::quote,
    },
};

/// What a step touches, by table.
pub(super) struct Touched<'a> {
    schema: &'a Schema,
    tables: HashMap<&'a str, Part<'a>>,
}

#[derive(Default)]
struct Part<'a> {
    rows: Vec<&'a Address<'a>>,
    /// The keys of those that come or go.
    keys: HashSet<i64>,
    /// All rows above this come or go too.
    floor: Option<i64>,
}

impl<'a> Touched<'a> {
    /// Each row is given with whether it comes or goes.
    pub fn new(schema: &'a Schema, rows: impl Iterator<Item = (&'a Address<'a>, bool)>, ranges: &'a [Range]) -> Self {
        let mut tables = HashMap::<_, Part<'_>>::new();
        for (address, comes_or_goes) in rows {
            let part = tables.entry(address.table.name.as_str()).or_default();
            part.rows.push(address);
            part.keys.extend(address.key[0].as_i64().ok().filter(|_| comes_or_goes));
        }
        for range in ranges {
            tables.entry(&range.table).or_default().floor = Some(range.floor);
        }
        Self { schema, tables }
    }

    /// Only the difference between two counts means anything.
    pub fn orphans(&self, db: &Connection) -> rusqlite::Result<i64> {
        let mut links = db.prepare(r#"select "table" from pragma_foreign_key_list(?)"#)?;
        let mut count = 0;
        for table in &self.schema.tables {
            let parents: Vec<String> = links.query_map([&table.name], |row| row.get(0))?.collect::<Result<_, _>>()?;
            let is_touched = |name: &String| self.tables.keys().any(|touched| touched.eq_ignore_ascii_case(name));
            if !parents.iter().chain([&table.name]).any(is_touched) {
                continue;
            }
            let by_serial = |column: &'a Column| {
                let parent = self.schema.table(column.references.as_deref()?)?;
                (column.kind == Kind::Integer).then_some((column, parent, parent.serial()?))
            };
            let usual: Vec<_> = table.columns.iter().filter_map(by_serial).collect();
            if usual.len() == parents.len() {
                count += usual.into_iter().map(|link| self.through(db, table, link)).sum::<rusqlite::Result<i64>>()?;
            } else {
                // Any other kind of key has SQLite's rules for types and collations, so SQLite reads the whole table.
                let all = "select count(*) from pragma_foreign_key_check(?)";
                count += db.query_row(all, [&table.name], |row| row.get::<_, i64>(0))?;
            }
        }
        Ok(count)
    }

    /// Those whose parent comes or goes, and then the other touched rows.
    fn through(
        &self,
        db: &Connection,
        child: &Table,
        (column, parent, key): (&Column, &Table, &Column),
    ) -> rusqlite::Result<i64> {
        let none = Part::default();
        let [children, parents] = [child, parent].map(|table| self.tables.get(&*table.name).unwrap_or(&none));
        let (from, own) = (quote(&child.name), format!("{}.{}", quote(&child.name), quote(&column.name)));
        let held = format!(
            r#"select 1 from {} "its parent" where "its parent".{} = {own}"#,
            quote(&parent.name),
            quote(&key.name)
        );
        let is_orphan = format!("{own} not null and not exists ({held})");

        let mut count = 0;
        let mut add = |sign: &str, key: i64| {
            let sql = format!("select count(*) from {from} where {own} {sign} ? and {is_orphan}");
            db.prepare_cached(&sql)?.query_row([key], |row| row.get(0)).map(|found: i64| count += found)
        };
        let is_above = |key: i64| parents.floor.is_some_and(|floor| key > floor);
        parents.keys.iter().filter(|&&key| !is_above(key)).try_for_each(|&key| add("=", key))?;
        parents.floor.into_iter().try_for_each(|floor| add(">", floor))?;

        let imported = children.floor.map(|floor| (format!("{from} where _rowid_ > {floor}"), &[][..]));
        for (rows, key) in children.rows.iter().map(|address| (address.the_row(), &address.key[..])).chain(imported) {
            let mut select = db.prepare_cached(&format!("select {own} from {rows} and {is_orphan}"))?;
            let mut found = select.query(params_from_iter(key))?;
            while let Some(row) = found.next()? {
                let is_counted = row.get_ref(0)?.as_i64().is_ok_and(|key| is_above(key) || parents.keys.contains(&key));
                count += i64::from(!is_counted);
            }
        }
        Ok(count)
    }
}
