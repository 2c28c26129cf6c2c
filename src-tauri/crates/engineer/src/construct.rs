//! From an approved spec to a live app: scaffold, let the model edit until the proof is complete, activate.

use whittle_apps::{EDIT_DRAFT, FIRST_ACTIVATION, Installed, Source};
use whittle_gate::{Caller, Place, RunKind, StandingAnswer};
use whittle_runner::{Runner, Step, Tool, ToolError};
use whittle_store::{AppId, Classification, Code, Error, Result};

use crate::{
    BuildStatus, CriterionState, LogLevel, Spec,
    building::Outcome,
    edit::{Edit, changes},
    interview::transcript,
    job::Job,
    proof::Proof,
    scaffold::{SAMPLE_FILE, SPEC_FILE, scaffold},
    state::State,
    turn::{Brief, Orders, Turn},
};

const REPLIES: u32 = 20;
pub const PROMPT: &str = include_str!("../prompts/build.md");

/// One app's draft, as one run may change it.
struct Draft<'a> {
    job: &'a Job<State>,
    app: &'a AppId,
    spec: &'a Spec,
    caller: Caller,
    /// Where the person approved the spec.
    place: Place,
    turn: Turn<'a, State, Outcome>,
}

impl Job<State> {
    pub fn construct(&self, place: Place, reason: &str) -> Result<Outcome> {
        let state = self.state()?;
        let spec = &state.build.spec.ok_or_else(|| Error::new(Code::Internal, "The approved spec is missing."))?;
        // A request that is free to go anywhere says nothing of the rows that the app will hold.
        let data = state.build.work.classification.max(Classification::default());
        let app = &state.build.app.map_or_else(|| self.engineer.apps.reserve(&spec.name, data), Ok)?;
        self.update(|state| state.build.app = Some(app.clone()))?;
        // Also one that was cut off after its last step, as a direct turn would build the steps that were left out.
        if state.build.work.plan.is_some() {
            return self.construct_by_steps(place, app, spec);
        }
        self.run(RunKind::Build, |runner| {
            let operations = &[EDIT_DRAFT, FIRST_ACTIVATION];
            self.engineer.gate.stand(&StandingAnswer { run: runner.run, app, operations, reason, place })?;
            let draft =
                Draft { job: self, app, spec, caller: Caller::Ai(runner.run), place, turn: Turn::new(self, app) };
            let proof = draft.prepare()?;
            if state.no_tools || proof.as_ref().is_some_and(Proof::is_complete) {
                return draft.activate();
            }
            draft.complete(runner, proof.as_ref())
        })
    }

    /// Leaves a draft that has files as it is.
    pub(crate) fn scaffold(&self, caller: Caller, app: &AppId, spec: &Spec) -> Result<()> {
        let source = self.engineer.apps.draft(app)?;
        if source.files().next().is_some() {
            return Ok(());
        }
        let first = scaffold(spec)?;
        self.unless_stopped()?;
        self.engineer.apps.save_draft(caller, app, &first, "Scaffold the spec's records")?;
        self.log(LogLevel::Ok, "Set up the records, with lists and forms.", Some(&changes(&source, &first)))
    }

    pub(crate) fn await_review(&self) -> Result<Outcome> {
        self.log(LogLevel::Ok, "The app is ready for you to review.", None).map(|()| Outcome::Review)
    }
}

/// What an edit may not do to a new app.
pub fn objections(before: &Source, after: &Source) -> Vec<String> {
    let fixed = "the person approved it, so it cannot be edited. If part of it is impossible, call `cannot`.";
    Vec::from_iter((after.get(SPEC_FILE) != before.get(SPEC_FILE)).then(|| format!("{SPEC_FILE}: {fixed}")))
}

impl Draft<'_> {
    /// Scaffolds an empty draft, or checks the one that an earlier run left.
    fn prepare(&self) -> Result<Option<Proof>> {
        let source = self.source()?;
        if source.files().next().is_some() {
            self.job.log(LogLevel::Info, "Going on from the saved draft.", None)?;
            return self.check(&source).map(Some);
        }
        self.job.scaffold(self.caller, self.app, self.spec).map(|()| None)
    }

    fn complete(&self, runner: &Runner<'_>, proof: Option<&Proof>) -> Result<Outcome> {
        let orders = Orders {
            prompt: PROMPT,
            tools: &[self],
            replies: REPLIES,
            reminder: "The app is not done, and only tool calls count. Call `edit`, or `cannot`.",
            recap: &|| self.brief(Some(&self.check(&self.source()?)?)),
            news: &|| Ok(None),
        };
        self.job.log(LogLevel::Info, "Writing the app.", None)?;
        Ok(self.turn.work(runner, &orders, self.brief(proof)?)?)
    }

    /// All that the model needs, so that it never has to read: the person's words, the files and what is left to do.
    fn brief(&self, proof: Option<&Proof>) -> Result<Brief> {
        let (state, source) = (self.job.state()?, self.source()?);
        let request = transcript(&state.build);
        let mut parts = vec![request.clone()];
        if let Some(proof) = proof {
            parts.extend(state.build.work.recalled());
            parts.push(format!("{}\n\n{}", proof.headline(), proof.details()));
        }
        Ok(Brief { request, topics: self.spec.reading(), source, text: parts.join("\n\n") })
    }

    fn source(&self) -> Result<Source> {
        self.job.engineer.apps.draft(self.app)
    }

    fn check(&self, source: &Source) -> Result<Proof> {
        self.job.update(|state| state.build.status = BuildStatus::Checking)?;
        let (mut proof, first) = (Proof::of(&self.job.engineer.apps, source, self.spec)?, scaffold(self.spec)?);
        let mut files = source.files().filter(|(path, _)| !["examples.ts", SAMPLE_FILE].contains(path));
        if proof.is_complete() && files.all(|(path, text)| first.get(path) == Some(text)) {
            proof.problems.object("The app is still the scaffold. Build the pages that the spec describes.".into());
        }
        self.job.update(|state| {
            state.build.criteria.clone_from(&proof.criteria);
            if !proof.is_complete() {
                state.build.status = BuildStatus::Building;
            }
        })?;
        Ok(proof)
    }

    fn activate(&self) -> Result<Outcome> {
        self.job.unless_stopped()?;
        if self.job.state()?.build.work.needs_review() {
            return self.job.await_review();
        }
        self.job.update(|state| state.build.status = BuildStatus::Checking)?;
        if let Installed::Failed { report } = self.job.engineer.apps.activate_first(self.caller, self.app)? {
            self.job.setback("The last check before going live failed.", &report.to_string())?;
            return Err(Error::new(
                Code::CheckFailed,
                "The app did not pass its last check, so it is not live. Retry.",
            ));
        }
        self.job.engineer.apps.grants().grant(self.place, self.app, &self.spec.capabilities.all())?;
        let criteria = self.job.state()?.build.criteria;
        let unshown = criteria.iter().filter(|criterion| criterion.state != CriterionState::Met);
        let unshown: Vec<_> = unshown.map(|criterion| format!("{}. {}", criterion.number, criterion.text)).collect();
        if !unshown.is_empty() {
            let text = format!("The app has only lists and forms. Not shown to be met: {}", unshown.join(" "));
            self.job.log(LogLevel::Warn, text, None)?;
        }
        self.job.log(LogLevel::Ok, format!("{} is live.", self.spec.name), None)?;
        Ok(Outcome::Live)
    }
}

impl Tool for Draft<'_> {
    type Input = Edit;
    type Output = Outcome;
    const NAME: &'static str = "edit";
    const EXAMPLE: &'static str = Edit::EXAMPLE;
    const DESCRIPTION: &'static str = Edit::DESCRIPTION;

    fn run(&self, edit: Edit) -> Result<Step<Outcome>, ToolError> {
        let before = self.source()?;
        let after = self.job.fit(&edit, &before, |after| objections(&before, after))?;
        let summary = edit.summary().unwrap_or_else(|| "Changed the app".into());
        let after = self.job.save(self.caller, self.app, &before, &after, &summary)?;

        let proof = self.check(&after)?;
        if proof.is_complete() {
            self.job.log(LogLevel::Ok, proof.headline(), None)?;
            return Ok(Step::Finish(self.activate()?, proof.headline()));
        }
        let reading = proof.failure().and_then(|_| self.turn.reading.missed(&after));
        self.job.falls_short(&summary, proof.headline(), &proof.details(), proof.failure(), reading)
    }
}
