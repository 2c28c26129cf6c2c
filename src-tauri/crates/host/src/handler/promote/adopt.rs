//! Putting a variant to use, where its artifact is one that Whittle itself keeps.

use whittle_api::commands::{Adoption, ArtifactSource};
use whittle_checkins::Form;
use whittle_lab::experiment::{ArtifactKind, ExperimentId};
use whittle_store::{Code, Error, Result};

use super::Session;

impl Session<'_> {
    /// Also gives the new text.
    pub(super) fn plan_adoption(&self, id: ExperimentId, variant: &str) -> Result<Option<(Adoption, String)>> {
        let (experiment, origin) = (self.host.lab.draft(id)?, self.host.lab.summary(id)?.origin);
        let target = match (experiment.artifact, origin.and_then(|origin| serde_json::from_str(&origin).ok())) {
            (ArtifactKind::Engineer, _) => ArtifactSource::Engineer,
            (ArtifactKind::BotFocus, Some(bot @ ArtifactSource::Bot { .. })) => bot,
            _ => return Ok(None),
        };
        let (now, classification) = match self.beginning(&target) {
            // The bot has been removed.
            Err(error) if error.code == Code::NotFound => return Ok(None),
            found => found?,
        };
        let (what, readers) = match &target {
            ArtifactSource::Bot { bot } => (format!("the focus of {}", self.host.bots.name(*bot)?), "the bot's model"),
            _ => ("the engineer's extra instructions".into(), "the model of every build and change"),
        };
        let (before, after) = (now.text, experiment.variant(variant)?.text.replace("\r\n", "\n").trim().to_owned());
        let lines = |text: &str| text.lines().flat_map(|line| [line, "\n"]).collect::<String>().into_bytes();
        let patch = whittle_repos::patch_between(&what, Some(&lines(&before)), &lines(&after))?;
        let warning = (experiment.classification > classification.unwrap_or_default()).then(|| {
            let held = experiment.classification;
            format!("This experiment is {held}. Its text would go to {readers}, which may not be allowed that.")
        });
        let refusal = (before == after).then(|| Error::new(Code::Conflict, "This variant is in use already."));
        Ok(Some((Adoption { target, what, before, patch, warning, refusal }, after)))
    }

    pub(super) fn adopt_variant(&self, id: ExperimentId, variant: &str, confirmed: bool) -> Result<Adoption> {
        let other = "Only the engineer's extra instructions, or a focus that was opened from a bot that still exists, \
                     can be adopted. Promote it instead.";
        let (adoption, text) = self.plan_adoption(id, variant)?.ok_or_else(|| Error::new(Code::Invalid, other))?;
        if let Some(refusal) = adoption.refusal {
            return Err(refusal);
        }
        if let Some(warning) = adoption.warning.as_ref().filter(|_| !confirmed) {
            return Err(Error::new(Code::Unconfirmed, format!("{warning} Confirm to go on.")));
        }
        match adoption.target {
            ArtifactSource::Bot { bot } => {
                self.host.bots.edit(self.place()?, bot, Form { focus: Some(text), ..Form::default() })?;
            }
            _ => drop(self.host.engineer.set_instructions(&text)?),
        }
        Ok(adoption)
    }
}
