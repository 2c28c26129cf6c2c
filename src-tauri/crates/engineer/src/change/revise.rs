//! From a request to a draft that is ready for review: the model edits until code finds the change proven.

use whittle_apps::{Accepted, Activation, Comparison, EDIT_DRAFT, Evidence, PREVIEW, Source};
use whittle_gate::{Caller, RunKind, StandingAnswer};
use whittle_runner::{Runner, Step, Tool, ToolError};
use whittle_store::{AppId, Code, Error, ReleaseId, Result};

use super::{
    State,
    brief::{brief, migrations, said},
};
use crate::{
    LogLevel,
    edit::Edit,
    job::Job,
    names::counted,
    proof::Problems,
    scaffold::SPEC_FILE,
    turn::{Brief, Orders, Turn},
};

const REPLIES: u32 = 12;
pub const PROMPT: &str = include_str!("../../prompts/change.md");
const EXAMPLES_FILE: &str = "examples.ts";
const UNPROVEN: &str = "No example shows this change. Add one to examples.ts that fails on the live release and \
                        passes on the draft. A `migration(…)` example counts.";
const STALE_SPEC: &str = "SPEC.md does not tell of this change. Edit it to say what the app does now.";
const UNTIDY: &str = "You cannot see their rows. Allow for nulls, blanks, duplicates and odd values.";

/// Where a job leaves its change.
pub enum Outcome {
    Review,
    Live,
}

enum Verdict {
    Done(ReleaseId),
    Short(Problems),
}

/// A live app's draft, as one run may change it.
struct Draft<'a> {
    job: &'a Job<State>,
    app: &'a AppId,
    caller: Caller,
    turn: Turn<'a, State, ReleaseId>,
}

impl Job<State> {
    pub(super) fn revise(&self) -> Result<Outcome> {
        let State { change, place, .. } = self.state()?;
        let app = &change.app;
        let draft = self.run(RunKind::Change, |runner| {
            let (run, operations, reason) = (runner.run, &[EDIT_DRAFT, PREVIEW], "Asked for the change");
            self.engineer.gate.stand(&StandingAnswer { run, app, operations, reason, place })?;
            Draft { job: self, app, caller: Caller::Ai(run), turn: Turn::new(self, app) }.complete(runner)
        })?;
        self.activate_if_told_to(&draft)
    }

    /// The run is over by now: this is the person's own `yes`, and no tool of the model's.
    fn activate_if_told_to(&self, draft: &ReleaseId) -> Result<Outcome> {
        let (state, apps) = (self.state()?, &self.engineer.apps);
        if !state.yes {
            return Ok(Outcome::Review);
        }
        let (app, place) = (&state.change.app, state.place);
        let mut reason = "It would lose or overwrite stored values, which needs your yes.".to_owned();
        if apps.review(place, app, false)?.is_some_and(|review| review.impact.loss.is_none()) {
            self.unless_stopped()?;
            match apps.activate_draft(place, app, draft, Accepted::default(), &state.request())? {
                Activation::Live { app } => {
                    self.log(LogLevel::Ok, format!("The change to {} is live.", app.name), None)?;
                    return Ok(Outcome::Live);
                }
                Activation::Stopped { reason: given, .. } => reason = given,
            }
        }
        self.log(LogLevel::Warn, format!("The change was not activated. {reason}"), None)?;
        Ok(Outcome::Review)
    }
}

impl Draft<'_> {
    fn complete(&self, runner: &Runner<'_>) -> Result<ReleaseId> {
        let (state, live, source) = (self.job.state()?, self.live()?, self.source()?);
        if let Some(path) = rewritten(&live, &source).next() {
            let advice = "Put it back as it was and retry, or discard the draft.";
            let message = format!("{path} has been applied, and is changed or gone in the workspace. {advice}");
            return Err(Error::new(Code::Conflict, message));
        }
        // What an earlier run left may lack nothing, but a draft that no request has reached yet proves nothing.
        let mut left = None;
        if state.answered == state.change.requests.len() && source != live {
            self.job.log(LogLevel::Info, "Going on from the saved draft.", None)?;
            match self.judge(&source)? {
                Verdict::Done(draft) => return Ok(draft),
                Verdict::Short(problems) => left = Some(problems),
            }
        }
        let orders = Orders {
            prompt: PROMPT,
            tools: &[self],
            replies: REPLIES,
            reminder: "The change is not done, and only tool calls count. Call `edit`, or `cannot`.",
            recap: &|| {
                let (state, source) = (self.job.state()?, self.source()?);
                let is_begun = state.answered == state.heard && source != live;
                match is_begun.then(|| self.judge(&source)).transpose()? {
                    Some(Verdict::Short(problems)) => self.brief(Some(&problems)),
                    _ => self.brief(None),
                }
            },
            news: &|| self.news(),
        };
        self.job.log(LogLevel::Info, "Writing the change.", None)?;
        Ok(self.turn.work(runner, &orders, self.brief(left.as_ref())?)?)
    }

    fn brief(&self, left: Option<&Problems>) -> Result<Brief> {
        let (change, answered) = self.job.update(|state| {
            state.heard = state.change.requests.len();
            (state.change.clone(), state.answered)
        })?;
        let (source, schema) = (self.source()?, self.job.engineer.apps.schema_sql(self.app)?);
        let request = change.requests.iter().map(said).collect::<Vec<_>>().join(" ");
        let mut parts = vec![brief(&change, answered, &self.live()?, &schema, &source)];
        parts.extend(left.map(|problems| format!("Left to mend:\n\n{}", problems.listed().join("\n\n"))));
        Ok(Brief { request, topics: Vec::new(), source, text: parts.join("\n\n") })
    }

    fn news(&self) -> Result<Option<String>> {
        if !self.job.state()?.has_news() {
            return Ok(None);
        }
        self.job.update(|state| {
            let heard = std::mem::replace(&mut state.heard, state.change.requests.len());
            let new = state.change.requests[heard..].iter().map(|new| format!("The person adds: {}", said(new)));
            Some(new.collect::<Vec<_>>().join("\n\n"))
        })
    }

    /// Everything in a verdict may reach the model, so of the person's data it holds only outlines.
    fn judge(&self, source: &Source) -> Result<Verdict> {
        let apps = &self.job.engineer.apps;
        let comparison = apps.compare(self.app, source)?;
        let mut problems = Problems::of(&comparison.report, source);
        let checked = comparison.report.passed();
        if checked {
            if comparison.evidence == Evidence::Unproven {
                problems.object(UNPROVEN.into());
            }
            for file in &comparison.unproven_conversions {
                problems.object(format!("{file} converts stored rows. Add a `migration(…)` example for it."));
            }
        }
        if self.spec_is_stale(source, &comparison)? {
            problems.object(STALE_SPEC.into());
        }
        // Also where other things are lacking, so that the model hears of everything at once.
        if checked {
            self.job.unless_stopped()?;
            self.job.log(LogLevel::Info, "Trying it on a copy of your data.", None)?;
            for outline in apps.rehearse(self.caller, self.app)? {
                problems.object(format!("{outline}\n  {UNTIDY}"));
            }
        }
        if problems.count() > 0 {
            return Ok(Verdict::Short(problems));
        }
        let text = match comparison.evidence {
            Evidence::LookOnly if comparison.changes_reach() => "The check passes.",
            Evidence::LookOnly => "The check passes, and only the look has changed.",
            _ => "The check passes, and an example shows the change.",
        };
        self.job.log(LogLevel::Ok, text, None)?;
        self.job.update(|state| {
            state.reviewed = Some(source.clone());
            state.change.work.tried.clear();
        })?;
        Ok(Verdict::Done(comparison.draft))
    }

    /// Since the live release the evidence tells whether behaviour changed, and since the last review the examples do.
    fn spec_is_stale(&self, source: &Source, comparison: &Comparison) -> Result<bool> {
        let same = |other: &Source, path| other.get(path) == source.get(path);
        let (live, reviewed) = (self.live()?, self.job.state()?.reviewed);
        let behaves_anew = match comparison.report.passed() {
            true => comparison.evidence != Evidence::LookOnly,
            false => !same(&live, EXAMPLES_FILE),
        };
        let since_review =
            reviewed.is_some_and(|reviewed| same(&reviewed, SPEC_FILE) && !same(&reviewed, EXAMPLES_FILE));
        Ok(source.get(SPEC_FILE).is_some() && behaves_anew && (same(&live, SPEC_FILE) || since_review))
    }

    /// What an edit may not do to a live app.
    fn objections(&self, live: &Source, before: &Source, after: &Source) -> Vec<String> {
        let applied = "it has been applied, so it cannot be edited or removed. Make the change in a new migration.";
        let mut faults: Vec<_> = rewritten(live, after).map(|path| format!("{path}: {applied}")).collect();
        if before.get(SPEC_FILE).is_some() && after.get(SPEC_FILE).is_none_or(|spec| spec.trim().is_empty()) {
            faults.push(format!("{SPEC_FILE}: it cannot be removed. Edit it to say what the app does now."));
        }
        faults
    }

    fn source(&self) -> Result<Source> {
        self.job.engineer.apps.draft(self.app)
    }

    fn live(&self) -> Result<Source> {
        self.job.engineer.apps.live_source(self.app)
    }
}

/// The applied migrations that `draft` no longer has as they were.
pub fn rewritten<'a>(live: &'a Source, draft: &Source) -> impl Iterator<Item = &'a str> {
    migrations(live).filter(|(path, sql)| draft.get(path).map(str::trim) != Some(sql.trim())).map(|(path, _)| path)
}

impl Tool for Draft<'_> {
    type Input = Edit;
    type Output = ReleaseId;
    const NAME: &'static str = "edit";
    const EXAMPLE: &'static str = Edit::EXAMPLE;
    const DESCRIPTION: &'static str = "Change any number of files, all or nothing, and run the check.";

    fn run(&self, edit: Edit) -> Result<Step<ReleaseId>, ToolError> {
        let (live, before) = (self.live()?, self.source()?);
        let after = self.job.fit(&edit, &before, |after| self.objections(&live, &before, after))?;
        let summary = edit.summary().unwrap_or_else(|| "Mended the draft".into());
        let saved = self.job.save(self.caller, self.app, &before, &after, &summary)?;
        self.job.update(|state| {
            state.answered = state.heard;
            let told = edit.summary().map(|summary| format!("{summary}."));
            let summaries = &mut state.change.summaries;
            summaries.extend(told.filter(|told| !summaries.contains(told)));
        })?;
        if saved == live {
            let message = "The draft is the same as the live app again. Ask for something else, or discard it.";
            return Err(ToolError::Fatal(Error::new(Code::Refused, message)));
        }
        // An error from the copy may hold the person's values, so it ends the task and is never told to the model.
        match self.judge(&saved).map_err(ToolError::Fatal)? {
            Verdict::Done(draft) => Ok(Step::Finish(draft, "Saved.".into())),
            Verdict::Short(problems) => {
                let headline = format!("The check found {}.", counted(problems.count(), "problem"));
                let (details, reading) = (problems.listed().join("\n\n"), self.turn.reading.missed(&saved));
                self.job.falls_short(&summary, headline, &details, problems.failure(), reading)
            }
        }
    }
}
