//! A new app made by a plan: the scaffold, then the steps, then one review.

use whittle_apps::Source;
use whittle_gate::{Caller, Place, RunKind};
use whittle_store::{AppId, Result};

use crate::{
    Criterion, LogLevel, Plan, PlanState, Spec,
    building::Outcome,
    construct::{PROMPT, objections},
    job::Job,
    plan::site::{Footing, Planned, Site, Trial},
    proof::{Problems, Proof},
    scaffold::{SPEC_FILE, markdown},
    state::State,
    turn::Brief,
};

const MANIFEST: &str = "app.toml";

impl Job<State> {
    pub(crate) fn construct_by_steps(&self, place: Place, app: &AppId, spec: &Spec) -> Result<Outcome> {
        let (apps, caller) = (&self.engineer.apps, Caller::Person(place));
        self.scaffold(caller, app, spec)?;
        let plan = Site { job: self, app, place }.run_steps(|plan| {
            let before = apps.draft(app)?;
            let mut after = if plan.current().is_none() { State::so_far(plan, &before) } else { before.clone() };
            after.set(SPEC_FILE, spec_file(spec, plan))?;
            if after != before {
                apps.save_draft_from(caller, app, &before, &after, "Bring the spec in line with the plan")?;
            }
            Ok(())
        })?;
        let proof = Proof::of(apps, &apps.draft(app)?, spec)?;
        let yes = self.update(|state| {
            state.build.criteria = proof.criteria;
            state.build.summaries = plan.summaries();
            state.build.work.plan.iter_mut().for_each(|plan| plan.state = PlanState::Finished);
            state.yes.take().map(|place| (place, state.build.work.needs_reading()))
        })?;
        match yes {
            Some((_, Some(reason))) => {
                self.log(LogLevel::Warn, format!("The app was not activated. {reason}"), None)?
            }
            Some((place, None)) if self.go_live(place)? => return Ok(Outcome::Live),
            _ => {}
        }
        self.await_review()
    }
}

/// The person may have edited the criteria since the scaffold was made, or left some out.
fn spec_file(spec: &Spec, plan: &Plan) -> String {
    let left_out = plan.steps.iter().filter(|step| step.state.is_left_out()).flat_map(|step| &step.criteria);
    match left_out.map(|criterion| criterion.number.to_string()).collect::<Vec<_>>().join(", ") {
        numbers if numbers.is_empty() => markdown(spec),
        numbers => format!("{}\n## Not built\n\nThese criteria were left out: {numbers}.\n", markdown(spec)),
    }
}

impl Plan {
    /// The current step is the last, and the app will be all that its spec says.
    fn completes_the_spec(&self) -> bool {
        self.steps.iter().filter(|step| step.state != crate::StepState::Done).count() <= 1
            && self.steps.iter().all(|step| !step.state.is_left_out())
    }
}

impl Planned for State {
    const KIND: RunKind = RunKind::Build;
    const PROMPT: &'static str = PROMPT;
    const IS_SCAFFOLDED: bool = true;

    fn footing(&mut self) -> &mut Footing {
        &mut self.footing
    }

    fn mirror(&mut self) {
        let criteria = self.build.work.plan.iter().flat_map(|plan| &plan.steps).flat_map(|step| &step.criteria);
        let criteria = criteria.map(|it| Criterion { number: it.number, text: it.text.clone(), state: it.state });
        self.build.criteria = criteria.collect();
        self.build.criteria.sort_by_key(|criterion| criterion.number);
    }

    fn brief(site: &Site<'_, Self>, source: Source) -> Result<Brief> {
        let build = site.job.state()?.build;
        let request = crate::interview::transcript(&build);
        let text = [request.clone()].into_iter().chain(build.work.recalled()).collect::<Vec<_>>().join("\n\n");
        Ok(Brief { request, topics: build.spec.iter().flat_map(Spec::reading).collect(), source, text })
    }

    fn objections(_: &Site<'_, Self>, before: &Source, after: &Source) -> Result<Vec<String>> {
        Ok(objections(before, after))
    }

    /// The scaffold proposes every schedule at once, and the check refuses one whose operation is not written yet.
    fn so_far(plan: &Plan, source: &Source) -> Source {
        let mut trimmed = source.clone();
        let mut manifest: toml::Table = source.get(MANIFEST).and_then(|text| text.parse().ok()).unwrap_or_default();
        let schedules = manifest.get_mut("schedules").and_then(toml::Value::as_array_mut);
        // The scaffold may also be older than the removal of a step.
        let is_whole = plan.completes_the_spec() && plan.removed.is_empty();
        let Some(schedules) = schedules.filter(|_| !is_whole) else { return trimmed };
        let is_written = |name: &str| source.files().any(|(_, text)| text.contains(&format!("const {name} =")));
        let all = schedules.len();
        schedules.retain(|schedule| schedule.get("operation").and_then(toml::Value::as_str).is_none_or(is_written));
        if schedules.len() < all && trimmed.set(MANIFEST, manifest.to_string()).is_ok() {
            trimmed
        } else {
            source.clone()
        }
    }

    fn dues(site: &Site<'_, Self>, _: Caller, trial: &Trial<'_>, problems: &mut Problems) -> Result<()> {
        if let Some(spec) = &site.job.state()?.build.spec {
            problems.overreach(trial.source, spec);
            if trial.checked && trial.plan.completes_the_spec() {
                problems.reminders(trial.source, spec);
            }
        }
        Ok(())
    }
}
