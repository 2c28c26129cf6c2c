//! `whittle review`, `activate` and `discard`, and a review worded for a terminal.

use std::process::ExitCode;

use serde::Serialize;
use serde_json::json;
use whittle_api::{Client, commands::*};
use whittle_apps::{Activation, Comparison, Evidence, ExampleChange, ExampleState, FileDiff, PartKind, Review};
use whittle_engineer::{AppChange, Criterion, CriterionState, StepState, Work};
use whittle_store::{AppId, Clock, Code, Error, Result};

use crate::{
    follow::{self, Follower, on_terminal},
    output::{Output, indent},
    text,
};

/// What the engineer's record adds to a review.
#[derive(Default)]
pub(crate) struct Told {
    summaries: Vec<String>,
    cautions: Vec<String>,
    /// Of a new app.
    criteria: Vec<Criterion>,
}

impl Told {
    pub fn of(host: &mut Client, change: &AppChange) -> Result<Self> {
        let build = change.build.map(|build| host.call(GetBuild { build })).transpose()?;
        let steps = change.work.plan.iter().flat_map(|plan| &plan.steps);
        let mut summaries: Vec<_> = steps.filter_map(|step| step.summary.clone()).collect();
        summaries.retain(|summary| !change.summaries.contains(summary));
        summaries.extend(change.summaries.iter().cloned());
        let criteria = build.map(|build| build.criteria).unwrap_or_default();
        Ok(Self { summaries, cautions: cautions(&change.work), criteria })
    }
}

fn cautions(work: &Work) -> Vec<String> {
    let web = "The engineer read the web. A page can mislead a model, so look at what it wrote.";
    let mut lines = Vec::from_iter(work.read_web.then(|| web.to_owned()));
    lines.extend(work.not_done.iter().map(|part| format!("Not done: {part}")));
    for (step, number) in work.plan.iter().flat_map(|plan| plan.steps.iter().zip(1..)) {
        match step.state {
            StepState::Reverted => lines.push(format!("Step {number} was left out: {}", step.title)),
            StepState::Skipped => lines.push(format!("Step {number} needed one that was left out: {}", step.title)),
            _ => {}
        }
        lines.extend(step.accepted.iter().map(|example| format!("You let step {number} change “{}”.", example.name)));
    }
    lines.iter().map(|line| format!("{}  {line}", text::WARN)).collect()
}

pub(crate) fn show(host: &mut Client, app: &AppId, fresh: bool, with_diff: bool, output: Output) -> Result<ExitCode> {
    let told = told(host, app)?;
    let review = host.call(GetReview { app: app.clone(), fresh: Some(fresh) })?;
    let has_preview = review.as_ref().is_some_and(Review::can_activate);
    let at_risk = if has_preview { crate::layout::at_risk(host, app)? } else { String::new() };
    output.done(&review, |review| {
        let Some(review) = review else { return no_draft(app).message };
        let diffs: String = review.comparison.files.iter().filter(|_| with_diff).map(diff).collect();
        format!("{diffs}{}{at_risk}\n{}", text(review, &told), next_moves(app, review))
    })
}

pub(crate) fn activate(
    host: &mut Client,
    app: AppId,
    accept_data_loss: bool,
    grant: bool,
    output: Output,
) -> Result<ExitCode> {
    let (told, asked_at) = (told(host, &app)?, Clock::system().now_ms());
    let review = fetch(host, &app)?;
    // Nothing can have been accepted in a review that this very command is the first to show.
    let was_shown = review.shown_at.is_some_and(|at| at < asked_at);
    let accepted_loss = review.impact.loss.filter(|_| accept_data_loss && was_shown);
    let accepted_terms = review.comparison.terms.filter(|_| grant && was_shown);
    let draft = review.comparison.draft;
    let activation = host.call(Activate { app: app.clone(), draft, accepted_loss, accepted_terms })?;
    match &activation {
        Activation::Live { app } => {
            let lacking = crate::grants::lacking(host, &app.id)?;
            output.done(&activation, |_| text::live(&app.name, &app.id) + &lacking)
        }
        Activation::Stopped { reason, review } => {
            let Error { code, message, .. } = not_activated(&app, review);
            output.stopped(&activation, &text(review, &told), &Error::new(code, format!("{reason}\n{message}")))
        }
    }
}

pub(crate) fn discard(host: &mut Client, app: &AppId, output: Output) -> Result<ExitCode> {
    let change = host.call(GetChange { app: app.clone() })?;
    if change.is_none() && !host.call(HasDraft { app: app.clone() })? {
        return Err(no_draft(app));
    }
    host.call(DraftDiscard { app: app.clone() })?;
    discarded(change.is_some_and(|change| change.build.is_some()), output)
}

pub(crate) fn discarded(is_new: bool, output: Output) -> Result<ExitCode> {
    let said = match is_new {
        true => "The new app is discarded, with its draft.",
        false => "The draft is discarded. It is still in the workspace's git history.",
    };
    output.done(&json!({ "status": "discarded" }), |_| said.into())
}

/// The last words of a command that leaves its draft at the review. Under `--yes` that is a failure.
pub(crate) fn left(
    follower: &mut Follower,
    value: &impl Serialize,
    change: &AppChange,
    review: &Review,
    output: Output,
) -> Result<ExitCode> {
    let cost = follow::cost(&change.work);
    let shown = format!("{}\n{cost}", text(review, &Told::of(&mut follower.host, change)?));
    if follower.yes {
        let Error { code, message, .. } = not_activated(&change.app, review);
        let error = match change.work.needs_reading() {
            Some(why) => Error::new(Code::Unconfirmed, format!("{why}\n{message}")),
            None => Error::new(code, message),
        };
        return output.stopped(value, &shown, &error);
    }
    // On a terminal the review came before the question.
    let shown = if on_terminal() { cost } else { shown };
    output.done(value, |_| format!("{shown}\n{}", next_moves(&change.app, review)))
}

pub(crate) fn fetch(host: &mut Client, app: &AppId) -> Result<Review> {
    host.call(GetReview { app: app.clone(), fresh: None })?.ok_or_else(|| no_draft(app))
}

fn told(host: &mut Client, app: &AppId) -> Result<Told> {
    match host.call(GetChange { app: app.clone() })? {
        Some(change) if change.work.working => {
            let message = format!("The engineer is still at work. Follow it with `whittle change {app} --resume`.");
            Err(Error::new(Code::Conflict, message))
        }
        Some(change) => Told::of(host, &change),
        None => Ok(Told::default()),
    }
}

fn no_draft(app: &AppId) -> Error {
    Error::new(Code::NotFound, format!("{app} has no draft: its workspace is the same as the live release."))
}

pub(crate) fn not_activated(app: &AppId, review: &Review) -> Error {
    let code = match review.impact.loss {
        _ if !review.can_activate() => Code::CheckFailed,
        Some(_) => Code::DataLoss,
        None if review.comparison.terms.is_some() => Code::Unconfirmed,
        None => Code::Conflict,
    };
    Error::new(code, format!("Nothing was activated. {}", next_moves(app, review)))
}

pub(crate) fn next_moves(app: &AppId, review: &Review) -> String {
    let mut moves = Vec::new();
    if review.can_activate() {
        let flag = if review.impact.loss.is_some() { " --accept-data-loss" } else { "" };
        let grant = if review.comparison.terms.is_some() { " --grant" } else { "" };
        moves.push(format!("Try it on a copy:  whittle page {app} --preview"));
        moves.push(format!("Activate:          whittle activate {app}{flag}{grant}"));
    }
    moves.push(format!("Keep working:      whittle change {app} \"REQUEST\""));
    moves.push(format!("Discard:           whittle discard {app}"));
    format!("The draft waits for you.\n{}", indent(&moves.join("\n")))
}

pub(crate) fn text(Review { comparison, impact, failures, copied_at, pages, .. }: &Review, told: &Told) -> String {
    let Comparison { first, report, added, gone, files, .. } = comparison;
    let files = format!("Files: {}", files.iter().map(|file| file.path.as_str()).collect::<Vec<_>>().join(", "));
    let added = added.iter().filter(|part| !first || part.kind != PartKind::Component);
    let added = added.map(|added| format!("New: {added}"));
    let (changed, capabilities) = match first {
        true => ("The new app", "Capabilities, which activating grants"),
        false => ("What changed", "New capabilities, which need your yes"),
    };
    let mut problems: Vec<_> = failures.iter().map(|failure| failure.problem.to_string()).collect();
    problems.extend((!report.passed()).then(|| report.to_string()));
    let mut data = vec![impact.to_string().trim_end().to_owned()];
    if impact.loss.is_some() {
        data.push(format!("{}  Stored values would be lost or overwritten.", text::WARN));
    }
    data.push(format!("Measured on a copy made at {}.", text::moment(*copied_at)));
    let sections = [
        ("Before you activate", told.cautions.clone()),
        (changed, told.summaries.iter().chain(&comparison.by_hand).cloned().chain(added).chain([files]).collect()),
        (capabilities, comparison.capabilities.iter().map(ToString::to_string).collect()),
        ("Capabilities given up", comparison.dropped_capabilities.iter().map(|asked| asked.title.clone()).collect()),
        ("New schedules, off until you turn them on", comparison.schedules.clone()),
        ("Problems", problems),
        ("Criteria", told.criteria.iter().map(criterion).collect()),
        ("Examples", if report.passed() { examples(comparison) } else { Vec::new() }),
        ("What is gone", gone.iter().map(ToString::to_string).collect()),
        // With no preview, nothing was measured.
        ("Data impact", if pages.is_empty() || *first { Vec::new() } else { data }),
    ];
    let filled = sections.iter().filter(|(_, lines)| !lines.is_empty());
    filled.map(|(title, lines)| format!("{title}\n{}\n", indent(&lines.join("\n")))).collect::<Vec<_>>().join("\n")
}

fn criterion(Criterion { number, text, state }: &Criterion) -> String {
    match state {
        CriterionState::Met => format!("{:<6}  {number}. {text}", text::OK),
        _ => format!("{}  Not shown to be met: {number}. {text}", text::WARN),
    }
}

fn examples(comparison: &Comparison) -> Vec<String> {
    if comparison.first {
        return comparison.examples.iter().map(|example| format!("{:<6}  {}", text::OK, example.name)).collect();
    }
    let Comparison { examples, evidence, unproven_conversions, only_by_hand, .. } = comparison;
    let mut lines: Vec<_> = examples.iter().filter_map(example).collect();
    let kept = examples.len() - lines.len();
    lines.extend((kept > 0).then(|| format!("{:<6}  Earlier examples that still pass: {kept}", text::OK)));
    match evidence {
        _ if *only_by_hand => {}
        Evidence::Proven => {}
        Evidence::LookOnly if comparison.changes_reach() => {}
        Evidence::LookOnly => lines.push("Only the look has changed.".into()),
        Evidence::Unproven => lines.push(format!("{}  No example shows this change.", text::WARN)),
    }
    let unproven = |file| format!("{}  {file} converts stored rows, and has no migration example.", text::WARN);
    lines.extend(unproven_conversions.iter().map(unproven));
    lines
}

fn example(ExampleChange { name, state, passes, fails_on_live, before, after }: &ExampleChange) -> Option<String> {
    let (status, state) = match state {
        ExampleState::Removed => (text::WARN, "Removed"),
        _ if !passes => (text::FAIL, "Fails"),
        ExampleState::Changed => (text::WARN, "Changed"),
        ExampleState::New if *fails_on_live => (text::OK, "New, and fails on the live release"),
        ExampleState::New => (text::OK, "New"),
        ExampleState::Same => return None,
    };
    let mut line = format!("{status:<6}  {state}: {name}");
    if let (Some(before), Some(after)) = (before, after) {
        line += &format!("\n{}", indent(&format!("Was:\n{}\nNow:\n{}", indent(before), indent(after))));
    }
    Some(line)
}

pub(crate) fn diff(FileDiff { path, hunks }: &FileDiff) -> String {
    let mut text = format!("{path}\n");
    for hunk in hunks {
        for line in hunk {
            let (number, sign) = match (line.before, line.after) {
                (Some(_), Some(after)) => (after, ' '),
                (Some(before), None) => (before, '-'),
                (None, after) => (after.unwrap_or_default(), '+'),
            };
            text += &format!("{number:>5} {sign} {}\n", line.text.trim_end());
        }
        text.push('\n');
    }
    text
}
