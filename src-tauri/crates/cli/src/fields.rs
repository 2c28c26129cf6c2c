//! `whittle field` and `whittle choice`: edits to an app's draft that need no model.

use std::process::ExitCode;

use clap::{Subcommand, ValueEnum};
use whittle_api::{Client, commands::*};
use whittle_apps::{
    Kind,
    reshape::{AppFields, FieldEdit, NewField, Reshaped, StoredField},
};
use whittle_store::{AppId, Code, Error, Result};

use crate::{
    output::{Output, indent, table},
    review,
};

#[derive(Subcommand)]
pub(crate) enum FieldVerb {
    /// List each table's fields, as the draft has them
    List { app: AppId },
    /// Add a field
    Add {
        app: AppId,
        table: String,
        label: String,
        #[arg(long = "type", value_name = "TYPE", default_value = "text", conflicts_with_all = ["choices", "references"])]
        kind: Type,
        /// Make it a choice. Give this once for each
        #[arg(long = "choice", value_name = "CHOICE", conflicts_with = "references")]
        choices: Vec<String>,
        /// Make it a reference to a row of this table
        #[arg(long, value_name = "TABLE")]
        references: Option<String>,
        /// It cannot be blank, and so needs a default
        #[arg(long)]
        required: bool,
        /// The first value of new rows, and that of the rows already there
        #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
        default: Option<String>,
    },
    /// Rename a field
    Rename { app: AppId, table: String, field: String, label: String },
    /// Remove a field, with its values
    Remove { app: AppId, table: String, field: String },
}

#[derive(Subcommand)]
pub(crate) enum ChoiceVerb {
    /// Add a choice to a field
    Add { app: AppId, table: String, field: String, choice: String },
    /// Rename a choice, in the rows that hold it too
    Rename { app: AppId, table: String, field: String, choice: String, to: String },
    /// Remove a choice
    Remove {
        app: AppId,
        table: String,
        field: String,
        choice: String,
        /// The choice that its rows get [default: a blank]
        #[arg(long, value_name = "CHOICE")]
        to: Option<String>,
    },
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Type {
    Text,
    Multiline,
    Markdown,
    Integer,
    Real,
    Money,
    Boolean,
    Date,
    Datetime,
    Time,
    Link,
    Rating,
    Image,
    File,
    Tags,
}

impl Type {
    fn kind(self) -> Kind {
        match self {
            Self::Text | Self::Multiline => Kind::Text,
            Self::Markdown => Kind::Markdown,
            Self::Integer => Kind::Integer,
            Self::Real => Kind::Real,
            Self::Money => Kind::Money,
            Self::Boolean => Kind::Boolean,
            Self::Date => Kind::Date,
            Self::Datetime => Kind::Datetime,
            Self::Time => Kind::Time,
            Self::Link => Kind::Link,
            Self::Rating => Kind::Rating,
            Self::Image => Kind::Image,
            Self::File => Kind::File,
            Self::Tags => Kind::Tags,
        }
    }
}

pub(crate) fn field(host: &mut Client, verb: FieldVerb, output: Output) -> Result<ExitCode> {
    let (app, table, edit) = match verb {
        FieldVerb::List { app } => return output.done(&host.call(GetAppFields { app })?, listing),
        FieldVerb::Add { app, table, label, kind, choices, references, required, default } => {
            let (kind, multiline) = (kind.kind(), kind == Type::Multiline);
            (app, table, FieldEdit::Add(NewField { label, kind, multiline, choices, references, required, default }))
        }
        FieldVerb::Rename { app, table, field, label } => (app, table, FieldEdit::Rename { field, label }),
        FieldVerb::Remove { app, table, field } => (app, table, FieldEdit::Remove { field }),
    };
    send(host, Reshape { app, table, edit }, output)
}

pub(crate) fn choice(host: &mut Client, verb: ChoiceVerb, output: Output) -> Result<ExitCode> {
    let (app, table, edit) = match verb {
        ChoiceVerb::Add { app, table, field, choice } => (app, table, FieldEdit::AddChoice { field, choice }),
        ChoiceVerb::Rename { app, table, field, choice, to } => {
            (app, table, FieldEdit::RenameChoice { field, choice, to })
        }
        ChoiceVerb::Remove { app, table, field, choice, to } => {
            (app, table, FieldEdit::RemoveChoice { field, choice, to })
        }
    };
    send(host, Reshape { app, table, edit }, output)
}

fn send(host: &mut Client, command: Reshape, output: Output) -> Result<ExitCode> {
    let app = command.app.clone();
    let reshaped = host.call(command)?;
    match &reshaped {
        Reshaped::Drafted { notes, .. } => {
            let seen = review::fetch(host, &app)?;
            let notes: String = notes.iter().map(|note| format!("{note}\n\n")).collect();
            output.done(&reshaped, |_| {
                format!("{}\n{notes}{}", review::text(&seen, &review::Told::default()), review::next_moves(&app, &seen))
            })
        }
        Reshaped::Blocked { reason, lines, request } => {
            let lines: Vec<_> = lines.iter().map(ToString::to_string).collect();
            let quoted = request.replace('\'', r"'\''");
            let message = format!("{reason}\nTo ask the engineer:  whittle change {app} '{quoted}'");
            output.stopped(&reshaped, &lines.join("\n"), &Error::new(Code::CheckFailed, message))
        }
    }
}

fn listing(AppFields { tables, waiting }: &AppFields) -> String {
    let row = |field: &StoredField| {
        let kind = match &field.references {
            Some(table) => format!("one of {table}"),
            None if field.choices.is_empty() => format!("{:?}", field.kind).to_lowercase(),
            None => field.choices.join(" / "),
        };
        vec![field.name.clone(), field.label.clone(), if field.required { "required" } else { "" }.to_owned(), kind]
    };
    let tables = tables.iter().map(|each| format!("{}\n{}\n", each.name, indent(&table(each.fields.iter().map(row)))));
    let waiting =
        (!waiting.is_empty()).then(|| format!("In the draft, and not yet live\n{}", indent(&waiting.join("\n"))));
    tables.chain(waiting).collect::<Vec<_>>().join("\n")
}
