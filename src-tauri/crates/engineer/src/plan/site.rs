//! What running a plan needs of the build or the change that it belongs to.

use serde::{Deserialize, Serialize};
use whittle_apps::Source;
use whittle_gate::{Caller, Place, RunKind};
use whittle_store::{AppId, Result};

use crate::{Plan, StepId, job::Job, proof::Problems, records::Record, turn::Brief};

/// All that is stored of the work on a draft and is not shown.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Footing {
    /// The losses that edits have owned up to.
    pub retired: Vec<String>,
    /// The names of the examples that finished steps added.
    pub earned: Vec<String>,
    /// Of the step that has begun.
    pub base: Option<Base>,
}

/// Where a step began: what it is judged against, and what a revert goes back to.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Base {
    pub step: StepId,
    pub source: Source,
    pub retired: Vec<String>,
    pub not_done: Vec<String>,
    /// The criteria that the step's edits say were met before it.
    pub already: Vec<u32>,
}

pub trait Planned: Record + Sized {
    const KIND: RunKind;
    /// The system prompt of its direct turn, to which a step's rules are added.
    const PROMPT: &'static str;
    /// What the draft held before the first step is a scaffold, and free to replace.
    const IS_SCAFFOLDED: bool;

    fn footing(&mut self) -> &mut Footing;

    /// Carries the steps' progress over to the rest of the record.
    fn mirror(&mut self) {}

    /// The first message, but for the plan.
    fn brief(site: &Site<'_, Self>, source: Source) -> Result<Brief>;

    /// What an edit may not do.
    fn objections(site: &Site<'_, Self>, before: &Source, after: &Source) -> Result<Vec<String>>;

    /// The source to check, without what waits for a later step.
    fn so_far(_: &Plan, source: &Source) -> Source {
        source.clone()
    }

    /// Adds what a step still owes beyond its own criteria.
    fn dues(site: &Site<'_, Self>, caller: Caller, step: &Trial<'_>, problems: &mut Problems) -> Result<()>;
}

/// A step's draft, as it is being judged.
pub struct Trial<'a> {
    pub plan: &'a Plan,
    pub base: &'a Source,
    pub source: &'a Source,
    /// The check passes.
    pub checked: bool,
}

/// One app's draft, under a plan that the person started at `place`.
pub struct Site<'a, S> {
    pub job: &'a Job<S>,
    pub app: &'a AppId,
    pub place: Place,
}

impl Plan {
    /// What the finished steps did, for the review.
    pub(crate) fn summaries(&self) -> Vec<String> {
        self.steps.iter().filter_map(|step| step.summary.clone()).collect()
    }
}
