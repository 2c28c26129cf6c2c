//! Keep working: one more turn on a new app's draft, proven against the draft that was reviewed.

use whittle_apps::{Comparison, EDIT_DRAFT, Evidence, Source};
use whittle_gate::{Caller, Place, RunKind, StandingAnswer};
use whittle_runner::{Step, Tool, ToolError};
use whittle_store::{AppId, Code, Error, Result};

use super::Reviewed;
use crate::{
    LogLevel,
    building::Outcome,
    change::{brief::said, revise::PROMPT},
    edit::Edit,
    job::Job,
    losses::Loss,
    proof::{Problems, Proof},
    state::State,
    turn::{Brief, Orders, Turn},
};

const REPLIES: u32 = 12;
const NEVER_LIVE: &str = "This app is not live yet and has no rows, so edit its migrations in place. \
                          `[capabilities]` is fixed.";
const UNPROVEN: &str = "No example shows this change. Add one to examples.ts that fails without it.";

struct Further<'a> {
    job: &'a Job<State>,
    app: &'a AppId,
    caller: Caller,
    reviewed: &'a Reviewed,
    turn: Turn<'a, State, Outcome>,
}

impl Job<State> {
    pub(crate) fn go_further(&self, place: Place, reviewed: &Reviewed) -> Result<Outcome> {
        let app = &self.state()?.build.app_in_review()?;
        self.run(RunKind::Build, |runner| {
            let (run, operations, reason) = (runner.run, &[EDIT_DRAFT], "Asked for the change");
            self.engineer.gate.stand(&StandingAnswer { run, app, operations, reason, place })?;
            let further = Further { job: self, app, caller: Caller::Ai(run), reviewed, turn: Turn::new(self, app) };
            let orders = Orders {
                prompt: PROMPT,
                tools: &[&further],
                replies: REPLIES,
                reminder: "The change is not done, and only tool calls count. Call `edit`, or `cannot`.",
                recap: &|| further.brief(),
                news: &|| Ok(None),
            };
            self.log(LogLevel::Info, "Writing the change.", None)?;
            Ok(further.turn.work(runner, &orders, further.brief()?)?)
        })
    }
}

impl Further<'_> {
    fn brief(&self) -> Result<Brief> {
        let (build, source) = (self.job.state()?.build, self.job.engineer.apps.draft(self.app)?);
        let requests: Vec<_> = build.requests[self.reviewed.answered..].iter().map(said).collect();
        let mut parts = vec![NEVER_LIVE.to_owned()];
        parts.extend(build.work.recalled());
        parts.extend(requests.iter().map(|request| format!("The request: {request}")));
        if source != self.reviewed.source {
            let left = self.judge(&source)?.1.listed();
            parts.extend((!left.is_empty()).then(|| format!("Left to mend:\n\n{}", left.join("\n\n"))));
        }
        Ok(Brief { request: requests.join(" "), topics: Vec::new(), source, text: parts.join("\n\n") })
    }

    fn judge(&self, source: &Source) -> Result<(Comparison, Problems)> {
        let comparison = self.job.engineer.apps.compare_sources(&self.reviewed.source, source);
        let mut problems = Problems::of(&comparison.report, source);
        let state = self.job.state()?;
        let retired = state.reviewed.map(|reviewed| reviewed.retired).unwrap_or_default();
        for loss in Loss::all(&comparison).iter().filter(|loss| !loss.is_among(&retired)) {
            problems.object(loss.objection());
        }
        for more in state.build.overreach(source) {
            problems.object(more.to_string());
        }
        if comparison.report.passed() && comparison.evidence == Evidence::Unproven {
            problems.object(UNPROVEN.into());
        } else if comparison.report.passed() {
            let requests = state.build.requests[self.reviewed.answered..].iter().map(|message| &*message.request);
            problems.idle(&self.reviewed.source, source, &requests.collect::<Vec<_>>().join("\n"));
        }
        Ok((comparison, problems))
    }

    /// The review sets the draft against nothing, so what this turn took back is kept with its summaries.
    fn finish(&self, source: &Source, comparison: &Comparison) -> Result<()> {
        let taken_back: Vec<_> = Loss::all(comparison).iter().map(Loss::told).collect();
        let spec = self.job.state()?.build.spec;
        let proof = spec.map(|spec| Proof::of(&self.job.engineer.apps, source, &spec)).transpose()?;
        self.job.update(|state| {
            state.build.summaries.extend(taken_back);
            state.build.criteria = proof.map(|proof| proof.criteria).unwrap_or_default();
        })?;
        self.job.log(LogLevel::Ok, "The check passes. The app is ready for you to review.", None)
    }
}

impl Tool for Further<'_> {
    type Input = Edit;
    type Output = Outcome;
    const NAME: &'static str = "edit";
    const EXAMPLE: &'static str = Edit::EXAMPLE;
    const DESCRIPTION: &'static str = Edit::DESCRIPTION;

    fn run(&self, edit: Edit) -> Result<Step<Outcome>, ToolError> {
        let before = self.job.engineer.apps.draft(self.app)?;
        let summary = edit.summary().unwrap_or_else(|| "Mended the draft".into());
        let saved = match edit.only_declares() && before != self.reviewed.source {
            true => before,
            false => {
                let after = self.job.fit(&edit, &before, |_| Vec::new())?;
                self.job.save(self.caller, self.app, &before, &after, &summary)?
            }
        };
        if saved == self.reviewed.source {
            let message = "The draft is as you reviewed it again. Ask for something else, or activate it.";
            return Err(ToolError::Fatal(Error::new(Code::Refused, message)));
        }
        self.job.update(|state| {
            state.reviewed.iter_mut().for_each(|reviewed| reviewed.retired.extend_from_slice(&edit.retires));
            let (told, summaries) = (edit.summary().map(|summary| format!("{summary}.")), &mut state.build.summaries);
            summaries.extend(told.filter(|told| !summaries.contains(told)));
        })?;
        let (comparison, problems) = self.judge(&saved)?;
        if problems.count() == 0 {
            self.finish(&saved, &comparison)?;
            return Ok(Step::Finish(Outcome::Review, "Saved.".into()));
        }
        self.turn.falls_short(&summary, &saved, &problems)
    }
}
