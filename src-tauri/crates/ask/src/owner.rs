//! A conversation that belongs to a bot, or to the app whose reminder began it, works with that owner's model and sources.

use whittle_models::{Confirmation, ModelId};
use whittle_runner::Scope;
use whittle_store::{Classification, Code, Error, Result};

use crate::{Ask, AskChoice, Owner, record::Record};

/// An owner as it is now. It is looked up for each turn, so a source that was taken from a bot is not read again.
#[derive(Clone, Debug)]
pub struct Profile {
    pub name: String,
    /// A bot's, in the person's words.
    pub focus: Option<String>,
    /// With none, the default.
    pub model: Option<ModelId>,
    pub classification: Classification,
    /// The person's yes to a bot's cloud route.
    pub confirmation: Option<Confirmation>,
    pub scope: Scope,
}

impl Ask {
    pub(crate) fn profile(&self, record: &Record) -> Result<Option<Profile>> {
        let Some(owner) = &record.owner else { return Ok(None) };
        self.subjects.profile(owner).map(Some).map_err(|error| match error.code {
            Code::NotFound => {
                let message =
                    format!("{} has been removed, so this cannot go on. Start a new conversation.", record.speaker);
                Error::new(Code::NotFound, message)
            }
            _ => error,
        })
    }

    /// Of the conversation's owner, or of the bot that a new one is to be with.
    pub(crate) fn chosen_profile(&self, record: Option<&Record>, choice: &AskChoice) -> Result<Option<Profile>> {
        match (record, choice.owner()) {
            (None, owner) => owner.map(|owner| self.subjects.profile(&owner)).transpose(),
            (Some(record), owner) if owner.is_none() || owner == record.owner => self.profile(record),
            (Some(record), _) => {
                let message =
                    format!("This conversation is with {}. Start a new one to talk to another.", record.speaker);
                Err(Error::new(Code::Invalid, message).on_field("bot"))
            }
        }
    }
}

impl AskChoice {
    pub(crate) fn owner(&self) -> Option<Owner> {
        self.bot.map(|bot| Owner::Bot { bot })
    }
}
