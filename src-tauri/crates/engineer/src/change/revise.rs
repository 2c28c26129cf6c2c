//! From a request to a draft that is ready for review: the model edits until code finds the change proven.

use whittle_apps::{Accepted, Activation, EDIT_DRAFT, PREVIEW, Source};
use whittle_gate::{Caller, RunKind, StandingAnswer};
use whittle_runner::{AnyTool, Runner, Step, Tool, ToolError};
use whittle_store::{AppId, Code, Error, ReleaseId, Result};

use super::{
    State,
    brief::{brief, migrations, said},
    verdict::Verdict,
};
use crate::{
    Approach, LogLevel,
    edit::Edit,
    job::Job,
    losses::Loss,
    proof::Problems,
    scaffold::SPEC_FILE,
    turn::{Brief, Orders, Turn},
};

const REPLIES: u32 = 12;
pub const PROMPT: &str = include_str!("../../prompts/change.md");

/// Where a job leaves its change.
pub enum Outcome {
    Planned,
    Review,
    Live,
}

/// A live app's draft, as one run may change it. Its turn yields the proven draft, or none if it has made a plan.
struct Draft<'a> {
    job: &'a Job<State>,
    app: &'a AppId,
    caller: Caller,
    turn: Turn<'a, State, Option<ReleaseId>>,
}

impl Job<State> {
    pub(super) fn revise(&self) -> Result<Outcome> {
        let State { change, place, .. } = self.state()?;
        let app = &change.app;
        self.take_over(app)?;
        if change.work.running_plan().is_some() {
            return self.activate_if_told_to(&self.revise_by_steps(place, app)?);
        }
        let draft = self.run(RunKind::Change, |runner| {
            let (run, operations, reason) = (runner.run, &[EDIT_DRAFT, PREVIEW], "Asked for the change");
            self.engineer.gate.stand(&StandingAnswer { run, app, operations, reason, place })?;
            Draft { job: self, app, caller: Caller::Ai(run), turn: Turn::new(self, app) }.complete(runner)
        })?;
        draft.map_or(Ok(Outcome::Planned), |draft| self.activate_if_told_to(&draft))
    }

    /// The draft may hold the person's own edits. What those took back is not the model's to answer for.
    fn take_over(&self, app: &AppId) -> Result<()> {
        let apps = &self.engineer.apps;
        let (live, source) = (apps.live_source(app)?, apps.draft(app)?);
        if let Some(path) = rewritten(&live, &source).next() {
            let advice = "Put it back as it was and retry, or discard the draft.";
            let message = format!("{path} has been applied, and is changed or gone in the workspace. {advice}");
            return Err(Error::new(Code::Conflict, message));
        }
        if self.state()?.heard == 0 {
            let losses = if source == live { Vec::new() } else { Loss::all(&apps.compare(app, &source)?) };
            self.update(|state| state.footing.retired = losses.iter().map(|loss| loss.name().to_owned()).collect())?;
        }
        Ok(())
    }

    /// The run is over by now: this is the person's own `yes`, and no tool of the model's.
    fn activate_if_told_to(&self, draft: &ReleaseId) -> Result<Outcome> {
        let (state, apps) = (self.state()?, &self.engineer.apps);
        if !state.yes {
            return Ok(Outcome::Review);
        }
        let (app, place) = (&state.change.app, state.place);
        let unread = state.change.work.needs_reading();
        let mut reason = unread.unwrap_or("It would lose or overwrite stored values, which needs your yes.").to_owned();
        if unread.is_none() && apps.review(place, app, false)?.is_some_and(|review| review.impact.loss.is_none()) {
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
    fn complete(&self, runner: &Runner<'_>) -> Result<Option<ReleaseId>> {
        let (state, live, source) = (self.job.state()?, self.live()?, self.source()?);
        // What an earlier run left may lack nothing, but a draft that no request has reached yet proves nothing.
        let mut left = None;
        if state.answered == state.change.requests.len() && source != live {
            self.job.log(LogLevel::Info, "Going on from the saved draft.", None)?;
            match self.judge(&source)? {
                Verdict::Done(draft) => return Ok(Some(draft)),
                Verdict::Short(problems) => left = Some(problems),
            }
        }
        // Work that is begun is finished as it was begun.
        let planner = self.job.planner(None)?.filter(|_| left.is_none());
        let edits = planner.is_none() || state.change.work.approach != Approach::Planned;
        let mut tools: Vec<&dyn AnyTool<_>> = if edits { vec![self] } else { Vec::new() };
        tools.extend(planner.iter().map(|planner| planner as &dyn AnyTool<_>));
        let orders = Orders {
            prompt: PROMPT,
            tools: &tools,
            replies: REPLIES,
            reminder: match edits {
                true => "The change is not done, and only tool calls count. Call `edit`, or `cannot`.",
                false => "Only tool calls count. Call `plan`, or `cannot`.",
            },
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
        self.job.log(LogLevel::Info, if edits { "Writing the change." } else { "Making a plan." }, None)?;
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
        parts.extend(self.job.planning_note()?);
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

    fn judge(&self, source: &Source) -> Result<Verdict> {
        self.job.judge(self.caller, self.app, source)
    }

    fn source(&self) -> Result<Source> {
        self.job.engineer.apps.draft(self.app)
    }

    fn live(&self) -> Result<Source> {
        self.job.engineer.apps.live_source(self.app)
    }
}

/// What an edit may not do to a live app.
pub(super) fn objections(live: &Source, before: &Source, after: &Source) -> Vec<String> {
    let applied = "it has been applied, so it cannot be edited or removed. Make the change in a new migration.";
    let mut faults: Vec<_> = rewritten(live, after).map(|path| format!("{path}: {applied}")).collect();
    if before.get(SPEC_FILE).is_some() && after.get(SPEC_FILE).is_none_or(|spec| spec.trim().is_empty()) {
        faults.push(format!("{SPEC_FILE}: it cannot be removed. Edit it to say what the app does now."));
    }
    faults
}

/// The applied migrations that `draft` no longer has as they were.
pub fn rewritten<'a>(live: &'a Source, draft: &Source) -> impl Iterator<Item = &'a str> {
    migrations(live).filter(|(path, sql)| draft.get(path).map(str::trim) != Some(sql.trim())).map(|(path, _)| path)
}

impl Tool for Draft<'_> {
    type Input = Edit;
    type Output = Option<ReleaseId>;
    const NAME: &'static str = "edit";
    const EXAMPLE: &'static str = Edit::EXAMPLE;
    const DESCRIPTION: &'static str = Edit::DESCRIPTION;

    fn run(&self, edit: Edit) -> Result<Step<Self::Output>, ToolError> {
        let (live, before) = (self.live()?, self.source()?);
        let summary = edit.summary().unwrap_or_else(|| "Mended the draft".into());
        let saved = match edit.only_declares() && before != live {
            true => before,
            false => {
                let after = self.job.fit(&edit, &before, |after| objections(&live, &before, after))?;
                self.job.save(self.caller, self.app, &before, &after, &summary)?
            }
        };
        self.job.update(|state| {
            state.answered = state.heard;
            state.footing.retired.extend_from_slice(&edit.retires);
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
            Verdict::Done(draft) => Ok(Step::Finish(Some(draft), "Saved.".into())),
            Verdict::Short(problems) => self.turn.falls_short(&summary, &saved, &problems),
        }
    }
}
