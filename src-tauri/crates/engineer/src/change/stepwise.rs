//! A change made by a plan: the steps, each tried on a copy of the data, and then the proof of the whole.

use whittle_apps::Source;
use whittle_gate::{Caller, Place, RunKind};
use whittle_store::{AppId, Code, Error, ReleaseId, Result};

use super::{
    State,
    brief::{brief, said},
    revise::{PROMPT, objections},
    verdict::{STALE_SPEC, Verdict},
};
use crate::{
    PlanState,
    job::Job,
    plan::site::{Footing, Planned, Site, Trial},
    proof::Problems,
    scaffold::SPEC_FILE,
    turn::Brief,
};

impl Job<State> {
    pub(super) fn revise_by_steps(&self, place: Place, app: &AppId) -> Result<ReleaseId> {
        let plan = Site { job: self, app, place }.run_steps(|_| Ok(()))?;
        let verdict = self.judge(Caller::Person(place), app, &self.engineer.apps.draft(app)?)?;
        self.update(|state| {
            state.answered = state.heard;
            state.change.summaries.extend(plan.summaries());
            state.change.work.plan.iter_mut().for_each(|plan| plan.state = PlanState::Finished);
        })?;
        match verdict {
            Verdict::Done(draft) => Ok(draft),
            // As when the draft was edited by hand, or the data has changed, since the last step.
            Verdict::Short(problems) => {
                self.setback("The change as a whole falls short.", &problems.listed().join("\n\n"))?;
                let message = "The steps are over, but the change as a whole falls short. Retry to have that mended.";
                Err(Error::new(Code::CheckFailed, message))
            }
        }
    }
}

impl Planned for State {
    const KIND: RunKind = RunKind::Change;
    const PROMPT: &'static str = PROMPT;
    const IS_SCAFFOLDED: bool = false;

    fn footing(&mut self) -> &mut Footing {
        &mut self.footing
    }

    /// What the person has said since the plan was made waits for a turn of its own, after the steps.
    fn brief(site: &Site<'_, Self>, source: Source) -> Result<Brief> {
        let (State { mut change, heard, answered, .. }, apps) = (site.job.state()?, &site.job.engineer.apps);
        change.requests.truncate(heard);
        let text = brief(&change, answered, &apps.live_source(site.app)?, &apps.schema_sql(site.app)?, &source);
        let request = change.requests.iter().map(said).collect::<Vec<_>>().join(" ");
        Ok(Brief { request, topics: Vec::new(), source, text })
    }

    fn objections(site: &Site<'_, Self>, before: &Source, after: &Source) -> Result<Vec<String>> {
        Ok(objections(&site.job.engineer.apps.live_source(site.app)?, before, after))
    }

    fn dues(site: &Site<'_, Self>, caller: Caller, trial: &Trial<'_>, problems: &mut Problems) -> Result<()> {
        if trial.source.get(SPEC_FILE).is_some_and(|spec| trial.base.get(SPEC_FILE) == Some(spec)) {
            problems.object(STALE_SPEC.into());
        }
        if trial.checked {
            let comparison = site.job.engineer.apps.compare(site.app, trial.source)?;
            site.job.try_on_rows(caller, site.app, &comparison, problems)?;
        }
        Ok(())
    }
}
