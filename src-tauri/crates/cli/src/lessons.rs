//! `whittle lessons`: what the engineer has learned from its repairs.

mod text;

use std::{process::ExitCode, thread};

use clap::{Args, Subcommand};
use serde_json::json;
use whittle_api::{Client, Command, commands::*};
use whittle_engineer::{Knowledge, Retry};
use whittle_lessons::{Case, Lesson, WorkKind};
use whittle_models::ModelId;
use whittle_store::{Result, Root};

use crate::{
    follow::{Event, Follower},
    launch::reach,
    output::Output,
};

#[derive(Subcommand)]
pub(crate) enum LessonVerb {
    /// List what the engineer has learned from its repairs, or change it
    Lessons {
        #[command(subcommand)]
        action: Option<Action>,
    },
}

#[derive(Subcommand)]
pub(crate) enum Action {
    /// Show a lesson, with what came of it and its replays
    Show { lesson: u32 },
    /// Write a lesson of your own. It is sent to any route, so leave out anything personal
    Write {
        advice: String,
        /// Words that call it up when a request or a problem has them, such as "chart month"
        #[arg(long)]
        cues: String,
    },
    /// Retire a lesson for one in your own words
    Replace {
        lesson: u32,
        advice: String,
        /// By default, those of the old lesson
        #[arg(long)]
        cues: Option<String>,
    },
    /// Vouch for a lesson, or bring a retired one back
    Confirm { lesson: u32 },
    /// Stop serving a lesson
    Retire { lesson: u32 },
    /// Erase a lesson, with its servings and replays
    Delete { lesson: u32 },
    /// Have a model do a lesson's case again, with it and without. The app is not touched
    Replay {
        lesson: u32,
        #[command(flatten)]
        choice: Choice,
    },
    /// List the repairs that a lesson can be distilled from, or show one
    Cases {
        case: Option<u32>,
        /// Erase the case. Its lessons stay
        #[arg(long, requires = "case")]
        delete: bool,
    },
    /// Have a model draw a provisional lesson from a case
    #[command(alias = "distill")]
    Distil {
        case: u32,
        #[command(flatten)]
        choice: Choice,
    },
    /// List the mistakes that keep coming back
    Mistakes,
    /// Show what the latest turns were given
    Turns {
        #[arg(long, conflicts_with = "change")]
        build: Option<u32>,
        #[arg(long)]
        change: Option<u32>,
    },
    /// Serve lessons to the engineer
    On,
    /// Serve none. They are kept, and so are new cases
    Off,
}

#[derive(Args)]
pub(crate) struct Choice {
    /// As ROUTE:MODEL. By default, the default model
    #[arg(long)]
    model: Option<ModelId>,
    /// Confirm the default model's cloud route
    #[arg(long)]
    yes: bool,
}

pub(crate) fn run(root: &Root, LessonVerb::Lessons { action }: LessonVerb, output: Output) -> Result<ExitCode> {
    let mut host = reach(root)?;
    let known = host.call(GetKnowledge {})?;
    let Some(action) = action else { return output.done(&known, text::lessons) };
    let lesson = match action {
        Action::Show { lesson } => find_lesson(&known, lesson)?.clone(),
        Action::Write { advice, cues } => host.call(WriteLesson { cues, advice, replaces: None })?,
        Action::Replace { lesson, advice, cues } => {
            let cues = cues.unwrap_or(find_lesson(&known, lesson)?.cues.clone());
            host.call(WriteLesson { cues, advice, replaces: Some(lesson) })?
        }
        Action::Confirm { lesson } => host.call(ConfirmLesson { lesson })?,
        Action::Retire { lesson } => host.call(RetireLesson { lesson })?,
        Action::Distil { case, choice } => {
            let sent = "The problem and its repair, with the app's own words hidden,";
            study(root, find_case(&known, case)?, choice, sent, |choice| DistilCase { case, choice })?
        }
        Action::Replay { lesson, choice } => match find_lesson(&known, lesson)?.case {
            Some(case) => {
                let sent = "The case's request and source, but none of the app's rows,";
                study(root, find_case(&known, case)?, choice, sent, |choice| ReplayLesson { lesson, choice })?
            }
            // The host says why not.
            None => host.call(ReplayLesson { lesson, choice: None })?,
        },
        Action::Delete { lesson } => {
            return output.done(&host.call(DeleteLesson { lesson })?, |()| format!("Lesson {lesson} is deleted."));
        }
        Action::Cases { case: None, .. } => return output.done(&known.cases, |cases| text::cases(cases)),
        Action::Cases { case: Some(case), delete: true } => {
            return output.done(&host.call(DeleteCase { case })?, |()| format!("Case {case} is deleted."));
        }
        Action::Cases { case: Some(case), .. } => {
            let (evidence, case) = (host.call(GetCaseEvidence { case })?, find_case(&known, case)?);
            return output.done(&json!({ "case": case, "evidence": evidence }), |_| text::case(case, &evidence));
        }
        Action::Mistakes => return output.done(&known.recurring, |recurring| text::mistakes(recurring)),
        Action::Turns { build, change } => {
            let of = build.map(|id| (WorkKind::Build, id)).or(change.map(|id| (WorkKind::Change, id)));
            return output.done(&host.call(GetKnowledgeTurns { of })?, |turns| text::turns(turns));
        }
        Action::On => return turn(&mut host, true, output),
        Action::Off => return turn(&mut host, false, output),
    };
    output.done(&lesson, text::lesson)
}

fn turn(host: &mut Client, on: bool, output: Output) -> Result<ExitCode> {
    host.call(TurnLessons { on })?;
    output.done(&json!({ "on": on }), |_| format!("Lessons are {}.", if on { "on" } else { "off" }))
}

/// Shows the model and route first. Ctrl-C stops the run.
fn study<C: Command<Output = Lesson>>(
    root: &Root,
    case: &Case,
    Choice { model, yes }: Choice,
    sent: &str,
    command: impl FnOnce(Option<Retry>) -> C,
) -> Result<Lesson> {
    let mut follower = Follower::open(root, yes)?;
    let confirmed = follower.clear(model.as_ref(), case.classification, sent)?;
    let case = case.id;
    thread::spawn(move || {
        while matches!(follower.next(), Event::Changed(_)) {}
        follower.host.call(StopCase { case })
    });
    reach(root)?.call(command(Some(Retry { model, confirmed })))
}

fn find_lesson(known: &Knowledge, id: u32) -> Result<&Lesson> {
    known.lessons.iter().find(|lesson| lesson.id == id).ok_or_else(|| whittle_lessons::no_lesson(id))
}

fn find_case(known: &Knowledge, id: u32) -> Result<&Case> {
    known.cases.iter().find(|case| case.id == id).ok_or_else(|| whittle_lessons::no_case(id))
}
