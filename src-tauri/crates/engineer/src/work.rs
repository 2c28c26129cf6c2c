//! What a build and a change have in common: the model, the log, the cost, and how the work ended.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_gate::Usage;
use whittle_models::{Cleared, Confirmation, ModelId, Models};
use whittle_store::{Classification, Code, Error, Result};

use crate::{Approach, Plan, PlanState, StepState, Terms};

/// How many earlier attempts the model is told of.
const MOST_RECALLED: usize = 4;

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Work {
    /// Work is going on now and can be stopped. Otherwise it is over, or waits for the person.
    pub working: bool,
    /// While it waits for its turn, how many runs are ahead of it.
    pub queued: Option<u32>,
    pub model: ModelId,
    pub classification: Classification,
    /// What the model has said so far in its present call.
    pub streaming: String,
    pub log: Vec<LogEntry>,
    pub usage: Usage,
    pub started_at: i64,
    /// Time spent on finished work, without the time spent waiting for the person.
    pub worked_ms: i64,
    /// When the present work began. Add the time since then to `workedMs` for a running total.
    pub working_since: Option<i64>,
    pub failure: Option<BuildFailure>,
    /// What the person asked for, until a plan has started.
    #[serde(default)]
    pub approach: Approach,
    pub plan: Option<Plan>,
    /// Some run of this work has read the web. It is never unset.
    #[serde(default)]
    pub read_web: bool,
    /// Each part of the request that the engineer says it could not do.
    #[serde(default)]
    pub not_done: Vec<String>,
    /// The person's yes to this model's cloud route.
    #[ts(skip)]
    pub(crate) confirmation: Option<Confirmation>,
    #[ts(skip)]
    pub(crate) web: crate::web::WebUse,
    /// The attempts that came to nothing. The model is told of them, so they hold none of the person's values.
    #[ts(skip)]
    pub(crate) tried: Vec<String>,
}

impl Work {
    pub(crate) fn new(models: &Models, terms: &Terms, now: i64) -> Result<Self> {
        let cleared = models.clear(terms.model.as_ref(), terms.classification, terms.confirmed)?;
        Ok(Self {
            working: false,
            queued: None,
            model: cleared.model().clone(),
            classification: terms.classification,
            streaming: String::new(),
            log: Vec::new(),
            usage: Usage::default(),
            started_at: now,
            worked_ms: 0,
            working_since: None,
            failure: None,
            approach: terms.approach.unwrap_or_default(),
            plan: None,
            read_web: false,
            not_done: Vec::new(),
            confirmation: cleared.confirmation().cloned(),
            web: crate::web::WebUse::new(terms.relayed),
            tried: Vec::new(),
        })
    }

    /// A new app ends at a review, where it would otherwise go live.
    pub fn needs_review(&self) -> bool {
        self.read_web || self.plan.is_some() || !self.not_done.is_empty()
    }

    /// Why a yes that was given ahead does not activate this draft.
    pub fn needs_reading(&self) -> Option<&'static str> {
        let steps = || self.plan.iter().flat_map(|plan| &plan.steps);
        if self.read_web {
            Some("The engineer read the web, so it needs your review.")
        } else if !self.not_done.is_empty() {
            Some("Part of the request was not done, so it needs your review.")
        } else if steps().any(|step| step.state.is_left_out()) {
            Some("A step was left out, so it needs your review.")
        } else if steps().any(|step| step.state == StepState::Done && step.criteria.iter().all(|it| it.already)) {
            Some("A step showed nothing that the app did not do before, so it needs your review.")
        } else if steps().any(|step| !step.accepted.is_empty()) {
            Some("An earlier example was changed, so it needs your review.")
        } else {
            None
        }
    }

    /// The plan, if it is what the present work should run.
    pub fn running_plan(&self) -> Option<&Plan> {
        self.plan.as_ref().filter(|plan| plan.state == PlanState::Running)
    }

    pub(crate) fn resume(&mut self, cleared: &Cleared, now: i64) {
        (self.model, self.confirmation) = (cleared.model().clone(), cleared.confirmation().cloned());
        self.web.refused = false;
        (self.working, self.working_since, self.failure) = (true, Some(now), None);
    }

    pub(crate) fn rest(&mut self, now: i64) {
        (self.working, self.queued) = (false, None);
        self.worked_ms += self.working_since.take().map_or(0, |since| (now - since).max(0));
    }

    pub(crate) fn fail(&mut self, error: &Error) {
        let (code, message, tried) = (error.code, error.message.clone(), self.tried.clone());
        self.failure = Some(BuildFailure { code, message, tried });
    }

    pub(crate) fn note(&mut self, at: i64, level: LogLevel, text: impl Into<String>) {
        self.log.push(LogEntry { at, level, text: text.into(), detail: None });
    }

    pub(crate) fn left_undone(&self) -> Option<String> {
        let parts = self.not_done.join("\n");
        let how = "If your edit does one after all, list its first few words in `retires`.";
        (!parts.is_empty()).then(|| format!("The person has been told that this is not done:\n{parts}\n{how}"))
    }

    pub(crate) fn recalled(&self) -> Option<String> {
        let recent = &self.tried[self.tried.len().saturating_sub(MOST_RECALLED)..];
        (!recent.is_empty()).then(|| format!("Tried already:\n{}", recent.join("\n")))
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
pub struct Retry {
    /// The same model as before, if none is named.
    #[ts(optional = nullable)]
    pub model: Option<ModelId>,
    /// The person has said yes to a cloud route. An earlier yes holds only for the route that it was given for.
    #[serde(default)]
    pub confirmed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum LogLevel {
    Info,
    Ok,
    Warn,
    Fail,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct LogEntry {
    pub at: i64,
    pub level: LogLevel,
    /// For someone who does not program.
    pub text: String,
    /// File names and the check's report, as preformatted text.
    pub detail: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct BuildFailure {
    pub code: Code,
    pub message: String,
    /// Each attempt and what came of it, oldest first.
    pub tried: Vec<String>,
}
