//! Fields and choices edited by hand. Each edit writes a migration into the draft and carries the source along. The
//! check is the judge: an edit that does not pass it changes nothing.

mod add;
mod choices;
mod clashes;
mod flow;
mod migration;
mod queries;
mod record;
mod remove;
mod rename;
mod spec;
mod tree;
mod types;
mod uses;

use parking_lot::Mutex;
use whittle_gate::{Caller, Place};
use whittle_locale::fold;
use whittle_store::{AppId, Clock, Code, Error, Result};

pub use types::*;

use self::{
    choices::Change,
    rename::shown_label,
    tree::{Edits, Tree},
};
use crate::{
    Apps, Kind, Problem, Source,
    activate::MIGRATION_TIME,
    check::{self, EXAMPLES},
    data::{
        Data,
        migrate::Migration,
        schema::{Schema, Table},
    },
    locale::{Locale, label, plain},
    manifest::Manifest,
    problem::suggest,
    sheets::names::Names,
};

const MAX_LABEL_CHARS: usize = 80;
/// How often the examples are eased and the check is run again.
const MAX_ROUNDS: usize = 8;

/// What an edit comes to, besides its changes to the source.
struct Plan {
    summary: String,
    /// For the migration's name.
    slug: String,
    sql: String,
    notes: Vec<String>,
}

/// The table that is being edited, as the draft has it.
struct Subject<'a> {
    source: &'a Source,
    clock: &'a Clock,
    data: &'a Data,
    schema: &'a Schema,
    schema_sql: String,
    table: &'a Table,
    /// The first attempt failed the check. The second leaves the app's queries alone where it can, and in the
    /// examples, which are run, takes whatever is spelled like the field or choice to mean it.
    is_retry: bool,
}

impl Apps {
    pub fn app_fields(&self, app: &AppId) -> Result<AppFields> {
        self.get(app)?;
        let draft = self.draft(app)?;
        let (data, tree) = (migrated(&draft, &self.store.clock)?, Tree::new(&draft));
        let is_link = |table: &Table| data.schema.tables.iter().flat_map(|it| &it.tags).any(|it| it.link == table.name);
        let describe = |table: &Table| TableFields {
            name: table.name.clone(),
            label: label(&table.name),
            fields: fields(&tree, table),
        };
        let mut tables: Vec<_> = data.schema.tables.iter().filter(|table| !is_link(table)).map(describe).collect();
        // The schema's own order changes whenever a table is made again.
        tables.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(AppFields { tables, waiting: self.waiting_edits(app, &draft)? })
    }

    /// Adds one edit to the draft. It reads none of the app's data.
    pub fn reshape(&self, place: Place, app: &AppId, table: &str, edit: &FieldEdit) -> Result<Reshaped> {
        // Two at once would give their migrations the same number.
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = TURN.lock();
        self.get(app)?;
        let (base, clock) = (self.draft(app)?, &self.store.clock);
        let (data, tree) = (migrated(&base, clock)?, Tree::new(&base));
        let (schema, table) = (&data.schema, find_table(&data.schema, table)?);
        let locale = Locale::new(self.region(), Manifest::read(&base)?.currency(), &clock.local());
        let mut tried: Option<(Source, Reshaped)> = None;
        for is_retry in [false, true] {
            let schema_sql = data.schema_sql()?;
            let subject = Subject { source: &base, clock, data: &data, schema, schema_sql, table, is_retry };
            let field = edit.field().map(|field| find_field(&tree, subject.table, field)).transpose()?;
            let (field, mut edits) = (field.as_deref().unwrap_or_default(), Edits::new(&tree));
            let mut choose = |change| choices::plan(&mut edits, &subject, field, change);
            let Plan { summary, slug, sql, notes } = match edit {
                FieldEdit::AddChoice { choice, .. } => choose(Change::Add(choice)),
                FieldEdit::RenameChoice { choice, to, .. } => choose(Change::Rename(choice, to)),
                FieldEdit::RemoveChoice { choice, to, .. } => choose(Change::Remove(choice, to.as_deref())),
                FieldEdit::Add(new) => add::plan(&mut edits, &subject, new, &locale),
                FieldEdit::Rename { label, .. } => rename::plan(&mut edits, &subject, field, label),
                FieldEdit::Remove { .. } => remove::plan(&mut edits, &subject, field),
            }?;
            let blocked = |reason: &str, lines| Reshaped::Blocked {
                reason: format!("{reason} Nothing was changed."),
                lines,
                request: format!("{summary}."),
            };
            let mut source = match edits.finish()? {
                Ok(source) => source,
                Err(lines) => return Ok(blocked("Whittle cannot safely rewrite these lines.", lines)),
            };
            let (file, sql) = (next_migration(&base, &slug)?, format!("-- {summary}.\n{sql}"));
            source.set(&file, sql.clone())?;
            if tried.as_ref().is_some_and(|(first, _)| *first == source) {
                break;
            }
            match self.judge(&base, source.clone(), matches!(edit, FieldEdit::Add(_)))? {
                Ok(source) => {
                    self.record_edit(app, &base, &source, record::Edit { file, sql, summary: summary.clone() })?;
                    self.save_draft_from(Caller::Person(place), app, &base, &source, &summary)?;
                    return Ok(Reshaped::Drafted { summary, notes });
                }
                Err(lines) => match self.check(&base).problems {
                    own if own.is_empty() => tried = Some((source, blocked("The app would fail its check.", lines))),
                    own => return Ok(blocked("The draft has problems of its own, to mend or discard first.", own)),
                },
            }
        }
        Ok(tried.expect("the first attempt was judged").1)
    }

    /// An example that expects exactly a row's fields cannot know of a new one, so where `grows` it is eased.
    fn judge(&self, base: &Source, mut source: Source, grows: bool) -> Result<Result<Source, Vec<Problem>>> {
        let mut round = 0;
        loop {
            let problems = check::check(&self.sandbox, &source, Some(base)).problems;
            if problems.is_empty() {
                return Ok(Ok(source));
            }
            let fails = |at: usize| problems.iter().any(|it| it.file == EXAMPLES && it.line == Some(at as u32 + 1));
            let examples = source.get(EXAMPLES).unwrap_or_default();
            let ease = |(at, line): (usize, &str)| match fails(at) {
                true => line.replace(".toEqual(", ".toMatchObject(").replace(".toStrictEqual(", ".toMatchObject("),
                false => line.to_owned(),
            };
            let eased: String = examples.split_inclusive('\n').enumerate().map(ease).collect();
            round += 1;
            if !grows || eased == examples || round == MAX_ROUNDS {
                return Ok(Err(problems));
            }
            source.set(EXAMPLES, eased)?;
        }
    }
}

impl FieldEdit {
    fn field(&self) -> Option<&str> {
        match self {
            Self::Add(_) => None,
            Self::Rename { field, .. }
            | Self::Remove { field }
            | Self::AddChoice { field, .. }
            | Self::RenameChoice { field, .. }
            | Self::RemoveChoice { field, .. } => Some(field),
        }
    }
}

impl Subject<'_> {
    /// A scratch database of the draft's schema, after `sql`.
    fn probing(&self, sql: &str) -> Result<Data> {
        let data = migrated(self.source, self.clock)?;
        data.prepare_to_probe(sql)?;
        Ok(data)
    }

    /// The name and the label for what the person typed. The field may keep its `own` name.
    fn new_name(&self, typed: &str, is_reference: bool, own: Option<&str>) -> Result<(String, String)> {
        let said = words(typed, "label")?;
        if !said.contains(char::is_alphanumeric) {
            return Err(invalid("label", "A field’s name needs a letter or a digit."));
        }
        let name = match Names::new("field")?.give(&said) {
            name if name.ends_with("_in_file") => {
                return Err(invalid("label", format!("Whittle keeps “{said}” itself. Choose another name.")));
            }
            // Only a reference's name ends so, and any other that did would be hidden.
            name if name.ends_with("_id") && !is_reference => name + "_",
            name if is_reference && !name.ends_with("_id") => format!("{}_id", name.trim_end_matches('_')),
            name => name,
        };
        let others = self.table.column_names().chain(self.table.tags.iter().map(|tags| tags.name.as_str()));
        let is_same = |other: &str| other.eq_ignore_ascii_case(&name) || fold(&label(other)) == fold(&said);
        if others.filter(|other| Some(*other) != own).any(is_same) {
            return Err(invalid("label", format!("{} has a field called “{said}” already.", label(&self.table.name))));
        }
        // A label that was typed in lower case still begins with a capital.
        Ok(if label(&name).trim_end() == said || label(&name).to_lowercase() == said {
            (name.clone(), label(&name))
        } else {
            (name, said)
        })
    }
}

fn fields(tree: &Tree<'_>, table: &Table) -> Vec<StoredField> {
    let field = |name: &str, kind| StoredField {
        name: name.to_owned(),
        label: shown_label(tree, &table.name, name),
        kind,
        required: false,
        choices: Vec::new(),
        references: None,
    };
    let columns = table.columns.iter().filter(|column| !table.keeps(column)).map(|column| StoredField {
        required: column.not_null && column.kind != Kind::Boolean,
        choices: column.choices.iter().map(plain).collect(),
        references: column.references.clone(),
        ..field(&column.name, column.kind)
    });
    columns.chain(table.tags.iter().map(|tags| field(&tags.name, Kind::Tags))).collect()
}

fn find_table<'a>(schema: &'a Schema, typed: &str) -> Result<&'a Table> {
    let found = schema.table(typed).or_else(|| schema.tables.iter().find(|it| fold(&label(&it.name)) == fold(typed)));
    let unknown = || format!("There is no table {typed}. {}", suggest(typed, schema.table_names()));
    found.ok_or_else(|| Error::new(Code::NotFound, unknown()))
}

fn find_field(tree: &Tree<'_>, table: &Table, typed: &str) -> Result<String> {
    let all = fields(tree, table);
    let found = all.iter().find(|it| it.name == typed).or_else(|| all.iter().find(|it| fold(&it.label) == fold(typed)));
    let names = all.iter().map(|field| &field.name);
    let unknown = || format!("{} has no field {typed} that can be edited. {}", table.name, suggest(typed, names));
    found.map(|field| field.name.clone()).ok_or_else(|| Error::new(Code::NotFound, unknown()))
}

fn migrated(source: &Source, clock: &Clock) -> Result<Data> {
    let mut data = Data::scratch(clock.clone())?;
    data.migrate(&Migration::all(source)?, MIGRATION_TIME).map_err(Error::from)?;
    Ok(data)
}

fn next_migration(source: &Source, slug: &str) -> Result<String> {
    let last = Migration::all(source)?.last().map(|last| &last.file["migrations/".len()..]).unwrap_or_default();
    let number: u64 = last.split(|c: char| !c.is_ascii_digit()).next().and_then(|it| it.parse().ok()).unwrap_or(0);
    let slug: String = slug.chars().filter(|&c| c.is_alphanumeric() || c == '_').take(60).collect();
    Ok(format!("migrations/{:03}_{slug}.sql", number.saturating_add(1)))
}

/// A label or a choice, on one line.
fn words(typed: &str, part: &str) -> Result<String> {
    let said = typed.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    match said.collect::<Vec<_>>().join(" ") {
        said if said.is_empty() => Err(invalid(part, "Type a name.")),
        said if said.chars().count() > MAX_LABEL_CHARS => {
            Err(invalid(part, format!("A name has {MAX_LABEL_CHARS} characters at most.")))
        }
        said => Ok(said),
    }
}

fn invalid(part: &str, message: impl Into<String>) -> Error {
    Error::new(Code::Invalid, message).on_field(part)
}
