//! Many to many. A table of just two references gives its owner a field that holds the names of the other's rows.

use serde_json::Value;
use whittle_gate::Effect;
use whittle_locale::fold;
use whittle_store::{Code, Error, Result};

use crate::{
    Kind,
    builtin::Verb,
    data::{
        Data, Sql,
        schema::{Column, Schema, Table},
        tokens::quote,
    },
    locale::{label, plain},
    manifest::Manifest,
};

pub(crate) const MAX_TAGS: usize = 200;
/// Invisible. It follows a comma that is part of a name, to tell it from one between names.
const JOINER: char = '\u{2060}';

#[derive(Clone, Debug)]
pub(crate) struct Tags {
    /// What the owner's field is called.
    pub name: String,
    /// The linking table.
    pub link: String,
    /// The table of the named rows.
    pub table: String,
    /// Whether the built-ins may write links.
    pub editable: bool,
    /// Whether a new name makes its row.
    pub grows: bool,
    /// The rest are columns, quoted: the link's two references, and the named table's key and name.
    to_owner: String,
    to_tag: String,
    key: String,
    name_column: String,
}

impl Schema {
    pub(crate) fn find_tags(&mut self) {
        let found: Vec<_> = self.tables.iter().filter_map(|link| Tags::through(self, link)).collect();
        for (owner, mut tags) in found {
            let Some(owner) = self.tables.iter_mut().find(|table| table.name == owner) else { continue };
            let is_free = |name: &&String| owner.column(name).is_none() && owner.tags_called(name).is_none();
            let name = [&tags.table, &tags.link].into_iter().find(is_free).cloned();
            if let Some(name) = name {
                tags.name = name;
                owner.tags.push(tags);
            }
        }
    }

    /// A built-in that app.toml turns off guards a rule, so the field must not do its work.
    pub(crate) fn limit_tags(&mut self, manifest: &Manifest) {
        for tags in self.tables.iter_mut().flat_map(|table| &mut table.tags) {
            tags.editable &= [Verb::Create, Verb::Delete].into_iter().all(|verb| manifest.offers(&tags.link, verb));
            tags.grows &= manifest.offers(&tags.table, Verb::Create);
        }
    }
}

impl Table {
    pub(crate) fn tags_called(&self, name: &str) -> Option<&Tags> {
        self.tags.iter().find(|tags| tags.name == name)
    }
}

impl Tags {
    /// The owner's name and its field, if `link` is a linking table.
    fn through(schema: &Schema, link: &Table) -> Option<(String, Self)> {
        let own: Vec<_> = link.columns.iter().filter(|column| !link.keeps(column)).collect();
        let [first, second] = own[..] else { return None };
        // Where one reference is the whole key, a row has one link at most.
        if link.only_key().is_some_and(|key| key.references.is_some()) {
            return None;
        }
        let target = |column: &Column| schema.table(column.references.as_deref()?);
        let is_named = |table: &Table| {
            let name = table.name_column();
            name.kind == Kind::Text && name.references.is_none() && !name.generated
        };
        let needs_only_a_name = |table: &Table| {
            let is_needed = |column: &&Column| column.not_null && column.default.is_none() && !column.generated;
            let mut needed = table.columns.iter().filter(is_needed).filter(|column| !table.keeps(column));
            needed.all(|column| column.name == table.name_column().name)
        };
        // `book_tags` belongs to books, whichever reference it declares first.
        let leads = |table: &Table| link.name.starts_with(table.name.trim_end_matches('s'));
        let ends = [(first, target(first)?), (second, target(second)?)];
        let ways = [(ends[1], ends[0]), (ends[0], ends[1])].into_iter().filter(|(_, (_, named))| is_named(named));
        let ((to_owner, owner), (to_tag, named)) = ways.max_by_key(|((_, owner), _)| leads(owner))?;
        let tags = Self {
            name: named.name.clone(),
            link: link.name.clone(),
            table: named.name.clone(),
            editable: true,
            grows: needs_only_a_name(named),
            to_owner: quote(&to_owner.name),
            to_tag: quote(&to_tag.name),
            key: quote(&named.only_key()?.name),
            name_column: quote(&named.name_column().name),
        };
        (owner.name != named.name).then(|| (owner.name.clone(), tags))
    }

    /// The named rows of the owner whose key is the expression `owner`, as `"tag row"`.
    fn linked(&self, owner: &str) -> String {
        let Self { to_owner, to_tag, key, .. } = self;
        let (link, table) = (quote(&self.link), quote(&self.table));
        format!(
            r#"from {link} "tag link" join {table} "tag row" on "tag row".{key} = "tag link".{to_tag}
               where "tag link".{to_owner} = {owner}"#
        )
    }

    /// SQL for the owner's names as one text, such as `Classic, Fiction`. [`split`] is its inverse.
    pub fn text(&self, owner: &str) -> String {
        let name = format!(r#""tag row".{}"#, self.name_column);
        let each = format!("replace({name}, ',', ',{JOINER}')");
        format!("(select group_concat({each}, ', ' order by _whittle_fold({name}), {name}) {})", self.linked(owner))
    }

    /// SQL for whether the owner has the name that fills its one parameter.
    pub fn has(&self, owner: &str) -> String {
        let name = &self.name_column;
        format!(r#"exists (select 1 {} and _whittle_fold("tag row".{name}) = _whittle_fold(?))"#, self.linked(owner))
    }

    /// Makes these the owner's only names. The caller holds the transaction.
    pub fn set(&self, data: &Data, owner: &Value, names: &[String]) -> Result<()> {
        let Self { to_owner, to_tag, key, name_column, .. } = self;
        let link = quote(&self.link);
        let held = format!(r#"select "tag row".{key}, "tag row".{name_column} {}"#, self.linked("?"));
        let held = data.select(&Sql::new(held, [owner.clone()]))?.rows;
        let is_called = |row: &[Value], name: &str| fold(plain(&row[1]).trim()) == fold(name);
        // A link that stays is left alone, so it keeps its row even where another has the same name.
        for gone in held.iter().filter(|row| !row[1].is_null() && !names.iter().any(|name| is_called(row, name))) {
            let delete = format!("delete from {link} where {to_owner} = ? and {to_tag} = ?");
            data.run(&Sql::new(delete, [owner.clone(), gone[0].clone()]), Effect::Write)?;
        }
        for name in names.iter().filter(|name| !held.iter().any(|row| is_called(row, name))) {
            let insert = format!("insert into {link} ({to_owner}, {to_tag}) values (?, ?)");
            data.run(&Sql::new(insert, [owner.clone(), self.find_or_make(data, name)?]), Effect::Write)
                .map_err(|error| error.on_field(&self.name))?;
        }
        Ok(())
    }

    /// For an owner about to be deleted, whose links may not cascade.
    pub fn clear(&self, data: &Data, owner: &Value) -> Result<()> {
        let delete = format!("delete from {} where {} = ?", quote(&self.link), self.to_owner);
        data.run(&Sql::new(delete, [owner.clone()]), Effect::Write).map(drop)
    }

    fn find_or_make(&self, data: &Data, name: &str) -> Result<Value> {
        let (Self { key, name_column, .. }, table) = (self, quote(&self.table));
        let find = format!(
            "select {key}, {name_column} from {table} where _whittle_fold(trim({name_column})) = _whittle_fold(?)"
        );
        let mut found = data.select(&Sql::new(find, [name.into()]))?.rows;
        if found.iter().any(|row| row[1] == name) {
            found.retain(|row| row[1] == name);
        }
        let refuse = |message: String| Err(Error::new(Code::Invalid, message).on_field(&self.name));
        let kind = label(&self.table).to_lowercase();
        match &found[..] {
            [row] => Ok(row[0].clone()),
            [] if self.grows => {
                let insert = format!("insert into {table} ({name_column}) values (?) returning {key}");
                data.value(&Sql::new(insert, [name.into()]), Effect::Write).map_err(|error| error.on_field(&self.name))
            }
            [] => refuse(format!("None of the {kind} is called “{name}”. Add it there first.")),
            _ => refuse(format!("Several of the {kind} are called “{name}”. Rename one of them first.")),
        }
    }
}

/// The names in a text that has commas between them.
pub(crate) fn split(text: &str) -> Vec<String> {
    let guarded = text.replace(&format!(",{JOINER}"), "\0");
    distinct(guarded.split(',').map(|name| name.replace('\0', ",")))
}

/// The names in a list or a text. None if it is neither.
pub(crate) fn names(value: &Value) -> Option<Vec<String>> {
    match value {
        Value::Null => Some(Vec::new()),
        Value::String(text) => Some(split(text)),
        Value::Array(items) => {
            items.iter().map(|item| item.as_str().map(str::to_owned)).collect::<Option<Vec<_>>>().map(distinct)
        }
        _ => None,
    }
}

/// As code sees the field.
pub(crate) fn list(value: &Value) -> Value {
    names(value).unwrap_or_default().into()
}

fn distinct(names: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    let trimmed = names.into_iter().map(|name| name.trim().to_owned());
    trimmed.filter(|name| !name.is_empty() && seen.insert(fold(name).into_owned())).collect()
}

/// The fields that a query's rows have: those of the table whose key it selects first, with that column's name.
pub(crate) fn of<'a>(data: &'a Data, sql: &Sql) -> Result<Vec<(String, &'a Tags)>> {
    if data.schema.tables.iter().all(|table| table.tags.is_empty()) {
        return Ok(Vec::new());
    }
    let columns = data.origins(sql)?;
    let keys = columns.iter().filter_map(|(name, origin)| {
        let (table, column) = origin.as_ref()?;
        let table = data.schema.table(table)?;
        (table.only_key()?.name == *column).then_some((name, table))
    });
    // A key under another name is more likely that of a joined row.
    let owner = keys.min_by_key(|(name, table)| table.only_key().is_some_and(|key| key.name != **name));
    let is_free = |tags: &&Tags| columns.iter().all(|(name, _)| !name.eq_ignore_ascii_case(&tags.name));
    Ok(owner
        .iter()
        .flat_map(|(key, table)| table.tags.iter().filter(is_free).map(|tags| ((*key).clone(), tags)))
        .collect())
}

/// The same rows in the same order, with one more column for each field.
pub(crate) fn widen(sql: Sql, fields: &[(String, &Tags)]) -> Sql {
    if fields.is_empty() {
        return sql;
    }
    let column = |(key, tags): &(String, &Tags)| {
        format!(", {} as {}", tags.text(&format!(r#""tag owner".{}"#, quote(key))), quote(&tags.name))
    };
    let columns: String = fields.iter().map(column).collect();
    Sql::new(format!(r#"select "tag owner".*{columns} from {} "tag owner""#, sql.nested()), sql.values)
}
