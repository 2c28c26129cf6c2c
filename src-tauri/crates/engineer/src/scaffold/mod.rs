//! A working app made from a spec's records alone, so that the model writes only what is particular.
//! The spec must have been through [`crate::mend`]: its names are then safe in SQL and TypeScript as they are.

mod pages;
mod rows;

use whittle_apps::Source;
use whittle_store::Result;

use crate::{
    Spec, SpecField, SpecFieldKind as Kind, SpecRecord,
    names::{label, quoted, singular, words},
};

pub const SPEC_FILE: &str = "SPEC.md";
pub const SAMPLE_FILE: &str = "sample.sql";

pub fn scaffold(spec: &Spec) -> Result<Source> {
    let files = [
        ("app.toml", manifest(spec)),
        ("migrations/001_start.sql", tables(spec)),
        ("app.tsx", pages::pages(spec)),
        ("examples.ts", rows::examples(spec)),
        (SAMPLE_FILE, rows::sample(spec)),
        (SPEC_FILE, markdown(spec)),
    ];
    Source::new(files.map(|(path, text)| (path.to_owned(), text)))
}

fn manifest(spec: &Spec) -> String {
    let keys = [("name", &spec.name), ("icon", &spec.icon), ("description", &spec.purpose)];
    let keys = keys.into_iter().chain(spec.currency.iter().map(|code| ("currency", code)));
    let mut text: String =
        keys.map(|(key, value)| format!("{key} = {}\n", toml::Value::from(value.as_str()))).collect();
    let mut declared = toml::Table::try_from(&spec.capabilities).unwrap_or_default();
    declared.retain(|_, value| value.as_array().is_none_or(|entries| !entries.is_empty()));
    if !declared.is_empty() {
        text += "\n[capabilities]\n";
        text.extend(declared.iter().map(|(key, value)| format!("{key} = {value}\n")));
    }
    let schedules = spec.schedules.iter().flat_map(toml::to_string);
    text.extend(schedules.map(|schedule| format!("\n[[schedules]]\n{schedule}")));
    text
}

/// In an app that takes addresses, the first link is the one that the person types, and a required one comes first.
fn tables(spec: &Spec) -> String {
    let links = spec.records.iter().flat_map(|record| &record.fields).filter(|field| field.kind == Kind::Link);
    let address = links.min_by_key(|field| !field.required).filter(|_| spec.capabilities.addresses.is_some());
    spec.records.iter().map(|record| table(record, address)).chain(tag_tables(spec)).collect()
}

fn table(record: &SpecRecord, address: Option<&SpecField>) -> String {
    let is_address = |field| address.is_some_and(|address| std::ptr::eq(address, field));
    let stored = record.fields.iter().filter(|field| field.kind != Kind::Tags);
    let columns: String = stored.map(|field| format!(",\n  {}", column(field, is_address(field)))).collect();
    format!("create table {} (\n  id integer primary key{columns}\n);\n", quoted(&record.name))
}

/// For each field of tags, a table of their names unless there is one, and a table that links them to its rows.
fn tag_tables(spec: &Spec) -> Vec<String> {
    let (mut made, mut tables): (Vec<_>, _) = (spec.records.iter().map(|record| &record.name).collect(), Vec::new());
    for record in &spec.records {
        for tags in record.fields.iter().filter(|field| field.kind == Kind::Tags).map(|field| &field.name) {
            if !made.contains(&tags) {
                made.push(tags);
                let name = quoted(tags);
                tables.push(format!(
                    "create table {name} (\n  id integer primary key,\n  name text not null unique\n);\n"
                ));
            }
            let keys = [&record.name, tags].map(|table| format!("{}_id", singular(table)));
            let column = |at: usize, table| {
                format!("  {} integer not null references {} on delete cascade,\n", keys[at], quoted(table))
            };
            let (link, columns) =
                (format!("{}_{tags}", singular(&record.name)), column(0, &record.name) + &column(1, tags));
            tables.push(format!("create table {link} (\n{columns}  primary key ({})\n);\n", keys.join(", ")));
        }
    }
    tables
}

fn column(field: &SpecField, is_address: bool) -> String {
    let name = quoted(&field.name);
    let declared = if is_address { "address text" } else { field.kind.stored_as().declaration() };
    let mut column = format!("{name} {declared}");
    if field.required {
        column += " not null";
    }
    match field.kind {
        Kind::Boolean => column += " not null default false",
        Kind::Date if field.required => column += " default current_date",
        _ => {}
    }
    if !field.choices.is_empty() {
        let choices: Vec<_> = field.choices.iter().map(|choice| literal(field, choice)).collect();
        column += &format!(" check ({name} in ({}))", choices.join(", "));
    }
    if let Some(target) = &field.references {
        let action = if field.required { "cascade" } else { "set null" };
        column += &format!(" references {} on delete {action}", quoted(target));
    }
    column
}

/// One of the field's choices, in SQL.
fn literal(field: &SpecField, choice: &str) -> String {
    if field.kind == Kind::Integer { choice.to_owned() } else { format!("'{}'", choice.replace('\'', "''")) }
}

impl Kind {
    fn stored_as(self) -> whittle_apps::Kind {
        use whittle_apps::Kind as Stored;
        match self {
            Self::Text | Self::Choice => Stored::Text,
            Self::Integer | Self::Reference => Stored::Integer,
            Self::Markdown => Stored::Markdown,
            Self::Real => Stored::Real,
            Self::Money => Stored::Money,
            Self::Boolean => Stored::Boolean,
            Self::Date => Stored::Date,
            Self::Datetime => Stored::Datetime,
            Self::Time => Stored::Time,
            Self::File => Stored::File,
            Self::Image => Stored::Image,
            Self::Link => Stored::Link,
            Self::Rating => Stored::Rating,
            Self::Tags => Stored::Tags,
        }
    }
}

/// The spec as `SPEC.md` holds it.
pub fn markdown(spec: &Spec) -> String {
    let records = spec.records.iter().map(|record| {
        let fields: Vec<_> = record.fields.iter().map(describe).collect();
        format!("- **{}**: {}", label(&record.name), fields.join(", "))
    });
    let sections: [(&str, Vec<String>); 7] = [
        ("Records", records.collect()),
        ("Pages", spec.pages.iter().map(|page| format!("- **{}**: {}", page.title, page.shows)).collect()),
        ("Reminders", spec.reminders.iter().map(|reminder| format!("- {reminder}")).collect()),
        ("Capabilities", spec.capabilities.asked().iter().map(|asked| format!("- {asked}")).collect()),
        ("Schedules", spec.schedules.iter().map(|schedule| format!("- {}", schedule.words())).collect()),
        ("Acceptance criteria", spec.criteria.iter().zip(1..).map(|(text, n)| format!("{n}. {text}")).collect()),
        ("Non-goals", spec.non_goals.iter().map(|non_goal| format!("- {non_goal}")).collect()),
    ];
    let mut text = format!("# {}\n\n{}\n", spec.name, spec.purpose);
    for (title, lines) in sections.iter().filter(|(_, lines)| !lines.is_empty()) {
        text += &format!("\n## {title}\n\n{}\n", lines.join("\n"));
    }
    text
}

fn describe(field: &SpecField) -> String {
    let kind = match &field.references {
        Some(target) => format!("one of the {}", words(target)),
        None if field.choices.is_empty() => format!("{:?}", field.kind).to_lowercase(),
        None => field.choices.join(" / "),
    };
    format!("{} ({kind}{})", words(&field.name), if field.required { ", required" } else { "" })
}
