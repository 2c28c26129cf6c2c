//! Whether a change is done. Code decides that, by setting the draft against the live release.

use whittle_apps::{Comparison, Evidence, ExampleState, Source};
use whittle_gate::Caller;
use whittle_store::{AppId, ReleaseId, Result};

use super::State;
use crate::{LogLevel, job::Job, losses::Loss, proof::Problems, scaffold::SPEC_FILE};

const EXAMPLES_FILE: &str = "examples.ts";
const UNPROVEN: &str = "No example shows this change. Add one to examples.ts that asserts on the app's answers, fails \
                        on the live release and passes on the draft. A `migration(…)` example counts.";
pub const STALE_SPEC: &str = "SPEC.md does not tell of this change. Edit it to say what the app does now.";
const UNTIDY: &str = "You cannot see their rows. Allow for nulls, blanks, duplicates and odd values.";

pub enum Verdict {
    Done(ReleaseId),
    Short(Problems),
}

impl Job<State> {
    /// Everything in a verdict may reach the model, so of the person's data it holds only outlines.
    pub(super) fn judge(&self, caller: Caller, app: &AppId, source: &Source) -> Result<Verdict> {
        let comparison = self.engineer.apps.compare(app, source)?;
        let mut problems = Problems::of(&comparison.report, source);
        let (mut losses, state) = (Loss::all(&comparison), self.state()?);
        let is_direct = state.change.work.running_plan().is_none();
        // The live release knows nothing of what a plan's steps added.
        if let Some(reviewed) = state.reviewed.as_ref().filter(|_| is_direct && !state.footing.earned.is_empty()) {
            let mut more = Loss::all(&self.engineer.apps.compare_sources(reviewed, source));
            more.retain(|loss| losses.iter().all(|known| known.name() != loss.name()));
            losses.extend(more);
        }
        for loss in losses.iter().filter(|loss| !loss.is_among(&state.footing.retired)) {
            problems.object(loss.objection());
        }
        let checked = comparison.report.passed();
        if checked && comparison.evidence == Evidence::Unproven {
            problems.object(UNPROVEN.into());
        } else if checked && is_direct && comparison.evidence == Evidence::LookOnly {
            let is_new =
                |name: &str| comparison.examples.iter().any(|it| it.name == name && it.state == ExampleState::New);
            for example in comparison.report.examples.iter().filter(|example| example.blind && is_new(&example.name)) {
                problems.vacuous(&example.name);
            }
        }
        // A later request is set against the last review, or the proof of an earlier one would stand for it too.
        let unproven = state.change.requests.get(state.proven..state.answered).unwrap_or_default();
        if checked && is_direct && !unproven.is_empty() {
            let before = state.reviewed.clone().map_or_else(|| self.engineer.apps.live_source(app), Ok)?;
            let request = unproven.iter().map(|message| message.request.as_str()).collect::<Vec<_>>().join("\n");
            problems.idle(&before, source, &request);
        }
        if self.spec_is_stale(app, source, &comparison)? {
            problems.object(STALE_SPEC.into());
        }
        // Also where other things are lacking, so that the model hears of everything at once.
        if checked {
            self.try_on_rows(caller, app, &comparison, &mut problems)?;
        }
        if problems.count() > 0 {
            return Ok(Verdict::Short(problems));
        }
        let taken_back: Vec<_> = losses.iter().map(Loss::told).collect();
        if is_direct && !losses.is_empty() {
            self.log(LogLevel::Warn, taken_back.join(" "), None)?;
        }
        let text = match comparison.evidence {
            Evidence::Proven => "The check passes, and an example shows the change.",
            Evidence::LookOnly if !comparison.changes_reach() && losses.is_empty() => {
                "The check passes, and only the look has changed."
            }
            _ => "The check passes.",
        };
        self.log(LogLevel::Ok, text, None)?;
        self.update(|state| {
            (state.reviewed, state.proven) = (Some(source.clone()), state.heard);
            state.change.taken_back = taken_back;
            state.change.work.tried.clear();
        })?;
        Ok(Verdict::Done(comparison.draft))
    }

    /// What a draft that passes the check owes to the rows that are stored.
    pub(super) fn try_on_rows(
        &self,
        caller: Caller,
        app: &AppId,
        comparison: &Comparison,
        problems: &mut Problems,
    ) -> Result<()> {
        for file in &comparison.unproven_conversions {
            problems.object(format!("{file} converts stored rows. Add a `migration(…)` example for it."));
        }
        self.unless_stopped()?;
        self.log(LogLevel::Info, "Trying it on a copy of your data.", None)?;
        for outline in self.engineer.apps.rehearse(caller, app)? {
            problems.object(format!("{outline}\n  {UNTIDY}"));
        }
        Ok(())
    }

    /// Since the live release the evidence tells whether behaviour changed, and since the last review the examples do.
    fn spec_is_stale(&self, app: &AppId, source: &Source, comparison: &Comparison) -> Result<bool> {
        let same = |other: &Source, path| other.get(path) == source.get(path);
        let (live, reviewed) = (self.engineer.apps.live_source(app)?, self.state()?.reviewed);
        let behaves_anew = match comparison.report.passed() {
            true => comparison.evidence != Evidence::LookOnly,
            false => !same(&live, EXAMPLES_FILE),
        };
        let since_review =
            reviewed.is_some_and(|reviewed| same(&reviewed, SPEC_FILE) && !same(&reviewed, EXAMPLES_FILE));
        Ok(source.get(SPEC_FILE).is_some() && behaves_anew && (same(&live, SPEC_FILE) || since_review))
    }
}
