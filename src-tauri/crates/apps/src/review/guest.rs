//! A draft that somebody other than the person asks to make live.

use serde_json::json;
use whittle_gate::{Call, Caller, Effect, Permit, Stage, Wording};
use whittle_store::{AppId, Code, Error, Result};

use crate::{
    ACTIVATE, Apps, FIRST_ACTIVATION, Installed, Problem, Source,
    activate::{Accept, Switched},
};

/// It holds none of the person's values.
pub enum Proposed {
    Live,
    Failed(Vec<String>),
    /// Only the person's review can take it further, because it would do this.
    ForReview(&'static str),
}

const LOSES: Proposed = Proposed::ForReview("lose or overwrite stored values");

impl Apps {
    /// Asks about the draft as it is now, and activates no other.
    pub fn propose_draft(&self, caller: Caller, app: &AppId, request: &str, wording: Wording) -> Result<Proposed> {
        let source = self.draft(app)?;
        let input = json!({ "release": source.id() });
        let (stage, effect) = (Stage::Live, Effect::Write);
        let call = Call { caller, app, release: None, stage, operation: FIRST_ACTIVATION, effect, input: &input };
        let failed = |problems: &[Problem]| Proposed::Failed(problems.iter().map(Problem::to_string).collect());
        if self.find(app)?.is_none() {
            let report = self.check(&source);
            if !report.passed() {
                return Ok(failed(&report.problems));
            }
            return self.gate.confirm(call, wording, |permit| {
                self.still_the_draft(permit, &source)?;
                if self.has_release(app)? {
                    return Err(Error::new(Code::Conflict, format!("{app} is already live.")));
                }
                Ok(match self.activate(permit, &source, request, Accept::Loss(None))? {
                    Installed::Live { .. } => Proposed::Live,
                    Installed::Failed { report } => failed(&report.problems),
                })
            });
        }
        if source == self.live_source(app)? {
            return Err(Error::new(Code::Conflict, "The draft is the same as the live app. Edit it first."));
        }
        let review = self.try_on_copy(caller, app, &source)?;
        if !review.comparison.report.passed() {
            return Ok(failed(&review.comparison.report.problems));
        } else if !review.can_activate() {
            return Ok(Proposed::Failed(review.failures.into_iter().map(|failure| failure.outline).collect()));
        } else if review.impact.loss.is_some() {
            return Ok(LOSES);
        } else if !review.comparison.capabilities.is_empty() {
            return Ok(Proposed::ForReview("add a capability"));
        } else if !review.failures.is_empty() {
            return Ok(Proposed::ForReview("have a page that fails on the person's data"));
        }
        let call = Call { release: Some(&review.comparison.live), operation: ACTIVATE, ..call };
        self.gate.confirm(call, wording, |permit| {
            self.still_the_draft(permit, &source)?;
            Ok(match self.switch(permit, &source, request, Accept::Loss(None))? {
                Switched::Live(_) => Proposed::Live,
                Switched::Failed(_) => Proposed::Failed(vec!["A migration failed on rows added meanwhile.".into()]),
                Switched::WouldLose(_) => LOSES,
            })
        })
    }

    /// Otherwise the person may have looked at another draft than the one that they were asked about.
    fn still_the_draft(&self, permit: &Permit<'_>, asked: &Source) -> Result<()> {
        let changed = || Error::new(Code::Conflict, "The draft changed while the question waited. Ask again.");
        (self.draft(permit.call().app)? == *asked).then_some(()).ok_or_else(changed)
    }
}
