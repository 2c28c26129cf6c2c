//! `whittle inbox ACTION`: what a capture becomes.

use std::{collections::BTreeMap, process::ExitCode};

use clap::{CommandFactory, Subcommand, error::ErrorKind};
use whittle_api::{Client, commands::*};
use whittle_apps::view::{Submission, Typed};
use whittle_inbox::{Capture, CaptureEdit, CaptureId, Filed, TypedCommitment};
use whittle_store::{AppId, Classification, Code, Error, Result, Root};

use super::{Within, text};
use crate::{
    args::Cli,
    follow::{Follower, on_terminal},
    launch::reach,
    memory::with_flag,
    output::Output,
};

#[derive(Subcommand)]
pub(crate) enum Action {
    /// Print the whole of a capture
    Show { capture: u32 },
    /// Make it a commitment. Its first line is the text, and the rest the notes
    Commitment {
        capture: u32,
        /// Other words for it
        text: Option<String>,
        /// Such as friday, "in 2 weeks", "15 March" or none
        #[arg(long)]
        due: Option<String>,
        #[command(flatten)]
        within: Within,
    },
    /// File it as a note in the Library, under its classification
    Note {
        capture: u32,
        /// Its first line, unless you give another
        #[arg(long)]
        title: Option<String>,
    },
    /// Add it to an app as a row
    Row {
        capture: u32,
        app: AppId,
        /// A table or an operation, where the app has several
        to: Option<String>,
        /// A field as you would type it in the form, such as amount=12.50
        #[arg(long, value_name = "FIELD=VALUE", value_parser = setting)]
        set: Vec<(String, String)>,
        /// Confirm that the app's classification is lower
        #[arg(long)]
        lower: bool,
    },
    /// Build an app from it, as `whittle build` does, under its classification
    Idea {
        capture: u32,
        /// Skip the interview, and approve a spec that needs no capability
        #[arg(long)]
        yes: bool,
    },
    /// Change its words, classification or project
    Edit {
        capture: u32,
        #[arg(required_unless_present_any = ["classification", "project"])]
        text: Option<String>,
        #[arg(long)]
        classification: Option<Classification>,
        /// Confirm a lower classification
        #[arg(long)]
        lower: bool,
        #[command(flatten)]
        within: Within,
    },
    /// Put a filed capture back in the inbox. What was made of it stays
    Back { capture: u32 },
    /// Delete it for good
    Delete { capture: u32 },
}

pub(super) fn run(root: &Root, action: Action, output: Output) -> Result<ExitCode> {
    let host = &mut reach(root)?;
    let said = |capture: Capture, state: &str| {
        let state = capture
            .filed
            .as_ref()
            .filter(|_| state.is_empty())
            .map_or(state.into(), |it| format!("became {}", text::made(it)));
        output.done(&capture, |it| format!("Capture {} {state}.", it.id.0))
    };
    match action {
        Action::Show { capture } => {
            output.done(&host.call(GetCapture { capture: CaptureId(capture) })?, |it| it.text.clone())
        }
        Action::Commitment { capture, text, due, within } => {
            let capture = CaptureId(capture);
            let usual = host.call(CaptureAsCommitment { capture })?;
            let project = within.choice(host)?.map_or(usual.project, |choice| choice.id);
            let typed = match text {
                Some(text) => TypedCommitment { text, due, project, notes: format!("{}\n{}", usual.text, usual.notes) },
                None => TypedCommitment { due, project, ..usual },
            };
            let made = host.call(CaptureToCommitment { capture, typed })?;
            output.done(&made, |it| format!("Capture {} became {}.", capture.0, text::commitment(it)))
        }
        Action::Note { capture, title } => said(host.call(CaptureToNote { capture: CaptureId(capture), title })?, ""),
        Action::Row { capture, app, to, set, lower } => {
            let (capture, operation) = (CaptureId(capture), operation(host, &app, to)?);
            let form = GetCaptureForm { capture, app: app.clone(), operation, confirmed: lower };
            let submission = filled(host.call(form).map_err(with_flag)?.action, set)?;
            host.call(Submit { app: app.clone(), stage: None, submission }).map_err(with_field)?;
            said(host.call(MarkCaptureFiled { capture, filed: Filed::Row { app } })?, "")
        }
        Action::Idea { capture, yes } => build(root, CaptureId(capture), yes, output),
        Action::Edit { capture, text, classification, lower, within } => {
            let edit = CaptureEdit { text, classification, project: within.choice(host)? };
            said(
                host.call(EditCapture { capture: CaptureId(capture), edit, confirmed: lower }).map_err(with_flag)?,
                "is saved",
            )
        }
        Action::Back { capture } => said(host.call(PutCaptureBack { capture: CaptureId(capture) })?, "is in the inbox"),
        Action::Delete { capture } => said(host.call(DeleteCapture { capture: CaptureId(capture) })?, "is deleted"),
    }
}

fn build(root: &Root, id: CaptureId, yes: bool, output: Output) -> Result<ExitCode> {
    if !yes && !on_terminal() {
        let message = "The interview needs a terminal. Pass --yes to build without one.";
        return Ok(crate::misuse(output, &Cli::command().error(ErrorKind::MissingRequiredArgument, message)));
    }
    let mut follower = Follower::open(root, yes)?;
    let Capture { text, classification, project, .. } = follower.host.call(GetWaitingCapture { capture: id })?;
    let confirmed = follower.clear(None, classification, "The capture and your answers")?;
    let build = whittle_engineer::NewBuild {
        request: text,
        project,
        terms: whittle_engineer::Terms { classification, confirmed, yes, model: None, approach: None, relayed: false },
    };
    let build = follower.host.call(BuildStart { build })?;
    follower.host.call(MarkCaptureFiled { capture: id, filed: Filed::Idea })?;
    crate::build::finish(follower, build, output)
}

fn operation(host: &mut Client, app: &AppId, to: Option<String>) -> Result<String> {
    let targets = host.call(ListCaptureTargets {})?;
    let all: Vec<_> = targets.into_iter().filter(|it| it.app == *app).map(|it| it.operation).collect();
    let adds: Vec<_> = match &to {
        Some(to) => all.iter().filter(|name| *name == to || name.strip_suffix(".create") == Some(to)).collect(),
        None => all.iter().filter(|name| all.len() == 1 || name.ends_with(".create")).collect(),
    };
    match adds[..] {
        [only] => Ok(only.clone()),
        _ if all.is_empty() => {
            Err(Error::new(Code::NotFound, format!("There is no app {app} that takes rows. See `whittle apps`.")))
        }
        _ => Err(Error::new(Code::Invalid, format!("Say where in {app} it goes: {}.", all.join(", ")))),
    }
}

fn filled(action: whittle_apps::view::Action, set: Vec<(String, String)>) -> Result<Submission> {
    let mut typed: BTreeMap<_, _> =
        action.fields.iter().map(|field| (field.name.clone(), field.initial.clone())).collect();
    for (name, value) in set {
        let Some(field) = action.fields.iter().find(|field| field.name == name) else {
            let known = typed.into_keys().collect::<Vec<_>>().join(", ");
            return Err(Error::new(Code::Invalid, format!("The form has no field {name}. It has {known}.")));
        };
        let many = || Typed::Many(value.split(',').map(|item| item.trim().to_owned()).collect());
        typed.insert(name, if field.many { many() } else { Typed::One(value.clone()) });
    }
    Ok(Submission { operation: action.operation, input: action.input, typed, then: None })
}

fn with_field(error: Error) -> Error {
    match &error.field {
        Some(field) => Error { message: format!("{error} Pass --set {field}=VALUE."), ..error },
        None => error,
    }
}

fn setting(typed: &str) -> Result<(String, String), &'static str> {
    typed.split_once('=').map(|(name, value)| (name.into(), value.into())).ok_or("it needs a field, = and a value")
}
