//! The rules for classification, route and tier. The header and a send both go by the one decision made here.

use whittle_gate::Tier;
use whittle_models::{Cleared, Confirmation, RoutingVerdict};
use whittle_runner::Source;
use whittle_store::{Classification, Code, Error, Result};

use crate::{
    Ask, AskChoice, AskPreview, ConversationId,
    chips::MOST_CHIPS,
    record::{Edit, Record},
};

/// A choice that may be sent.
pub struct Decided {
    pub cleared: Cleared,
    pub preview: AskPreview,
    found: Found,
}

/// What was looked up in order to decide.
struct Found {
    /// The apps and corpora whose data the chips show.
    sources: Vec<Source>,
    speaker: Option<String>,
    /// The conversation's yes to the route, or else its bot's.
    earlier: Option<Confirmation>,
}

impl Decided {
    pub fn apply(&self, edit: &mut Edit<'_>) -> Result<()> {
        let model = self.cleared.model();
        (edit.record.model, edit.record.tier) = (model.clone(), self.preview.tier);
        edit.record.confirmed.extend(self.cleared.confirmation().map(|yes| (model.route().into(), yes.clone())));
        if let Some(speaker) = &self.found.speaker {
            edit.record.speaker.clone_from(speaker);
        }
        let chips = &self.preview.chips;
        chips.iter().filter_map(|label| label.chip.conversation()).try_for_each(|from| edit.inherit(from))?;
        let connections = chips.iter().filter_map(|label| label.chip.connection()).map(Source::Connection);
        let sources: Vec<_> = self.found.sources.iter().cloned().chain(connections).collect();
        edit.hold(self.cleared.classification(), chips.iter().any(|chip| chip.untrusted), &sources)
    }
}

impl Ask {
    pub fn preview(&self, id: Option<ConversationId>, choice: &AskChoice) -> Result<AskPreview> {
        let record = id.map(|id| self.record(id)).transpose()?;
        Ok(self.weigh(record.as_ref(), choice).0)
    }

    pub(crate) fn decide(&self, record: Option<&Record>, choice: &AskChoice) -> Result<Decided> {
        let (preview, found) = self.weigh(record, choice);
        let (model, classification) = (preview.routing.model.as_ref(), preview.routing.classification);
        if let Some(refusal) = preview.refusal {
            return Err(refusal);
        }
        if preview.lowering && !choice.lowering_confirmed {
            let message =
                format!("This would be {}. Confirm to send it as {}.", preview.suggested.word(), classification.word());
            return Err(Error::new(Code::Unconfirmed, message).on_field("classification"));
        }
        let cleared = self.models.resume(model, classification, found.earlier.as_ref(), choice.cloud_confirmed)?;
        Ok(Decided { cleared, preview, found })
    }

    fn weigh(&self, record: Option<&Record>, choice: &AskChoice) -> (AskPreview, Found) {
        let (mut refusals, mut chips, mut sources) = (Vec::new(), Vec::new(), Vec::new());
        let profile = self.chosen_profile(record, choice).unwrap_or_else(|gone| {
            refusals.push(gone);
            None
        });
        let profile = profile.as_ref();
        if choice.chips.len() > MOST_CHIPS {
            refusals.push(Error::new(Code::Limit, format!("A message takes {MOST_CHIPS} chips at most. Remove some.")));
        }
        for chip in choice.chips.iter().take(MOST_CHIPS) {
            match self.find(chip) {
                Ok(subject) => {
                    chips.push(subject.labelling(chip));
                    sources.extend(subject.apps.into_iter().map(Source::App).chain(subject.corpus.map(Source::Corpus)));
                }
                Err(missing) => refusals.push(missing.on_field("chips")),
            }
        }

        let held = record.map(|record| record.classification);
        let owned = profile.map(|profile| profile.classification);
        let project = choice.project().filter(|_| record.is_none());
        let of_project =
            project.and_then(|project| self.subjects.default_in(project).map_err(|gone| refusals.push(gone)).ok()?);
        let suggested = chips.iter().map(|chip| chip.classification).chain(held).chain(owned).chain(of_project);
        let suggested = suggested.max().unwrap_or_default();
        let of_chips = chips.iter().filter(|chip| chip.chip.is_classified());
        let of_chips =
            of_chips.map(|chip| (chip.classification, format!("{} is {}.", chip.label, chip.classification.word())));
        let of_history = held.map(|held| (held, format!("This conversation already holds what is {}.", held.word())));
        let of_owner =
            profile.zip(owned).map(|(owner, floor)| (floor, format!("{} holds what is {}.", owner.name, floor.word())));
        let (floor, why) = of_chips.chain(of_history).chain(of_owner).max_by_key(|(floor, _)| *floor).unzip();
        let floor = floor.unwrap_or(Classification::LowSensitive);
        let floor_reason = why.filter(|_| floor > Classification::LowSensitive);
        let wanted = choice.classification.unwrap_or(suggested);
        if let Some(why) = floor_reason.as_ref().filter(|_| wanted < floor) {
            let next = match Some(floor) {
                floor if floor == owned => "start a conversation with Ask itself",
                floor if floor == held => "start a new conversation",
                _ => "do not attach it",
            };
            let message = format!("{why} To send this as {}, {next}.", wanted.word());
            refusals.push(Error::new(Code::Denied, message).on_field("classification"));
        }
        let classification = wanted.max(floor);

        let may_act = record.is_none_or(|record| record.tier == Tier::Actor || !record.untrusted);
        let tier = choice.tier.or(record.map(|record| record.tier)).unwrap_or(Tier::Actor);
        if tier == Tier::Actor && !may_act {
            let message =
                "This reader has read untrusted content, so it cannot act. Continue as an actor from a summary.";
            refusals.push(Error::new(Code::Denied, message).on_field("tier"));
        }

        let model = choice.model.as_ref().or(record.map(|record| &record.model));
        let model = model.or(profile.and_then(|profile| profile.model.as_ref()));
        let earlier = record.zip(model).and_then(|(record, model)| record.confirmation(model));
        let earlier = earlier.or(profile.and_then(|profile| profile.confirmation.as_ref()));
        let routing = self.models.preview_resumed(model, classification, earlier);
        if !matches!(routing.verdict, RoutingVerdict::Allowed | RoutingVerdict::Confirm) {
            refusals.extend(self.models.clear(model, classification, true).err());
        }

        let (lowering, refusal) = (classification < suggested, refusals.into_iter().next());
        let found = Found { sources, speaker: profile.map(|profile| profile.name.clone()), earlier: earlier.cloned() };
        (AskPreview { routing, suggested, floor, floor_reason, lowering, tier, may_act, chips, refusal }, found)
    }
}
