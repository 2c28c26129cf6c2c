//! Why a model's call did not finish the work. The ledger has it, so that the commonest cause can be found and mended.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::Runner;

/// Where a reply has several, it counts as the first of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Waste {
    Repeat,
    Malformed,
    Misfit,
    Sql,
    Types,
    Check,
    Page,
    Example,
    Proof,
    Refused,
    Denied,
    CutOff,
    Talk,
    Silence,
    Web,
    Read,
    Reference,
}

impl Waste {
    /// Of a model call's event.
    pub fn of(event: &whittle_gate::Event) -> Option<Self> {
        Self::deserialize(event.detail.get("waste")?).ok()
    }

    pub(crate) fn is_lookup(self) -> bool {
        matches!(self, Self::Web | Self::Read | Self::Reference)
    }
}

impl fmt::Display for Waste {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Repeat => "repeated a call",
            Self::Malformed => "malformed input",
            Self::Misfit => "an edit did not fit",
            Self::Sql => "check failed on SQL",
            Self::Types => "check failed on types",
            Self::Check => "check failed on the format",
            Self::Page => "check failed on a page",
            Self::Example => "an example failed",
            Self::Proof => "proof was lacking",
            Self::Refused => "a tool refused",
            Self::Denied => "a call was denied",
            Self::CutOff => "the reply was cut off",
            Self::Talk => "only talked",
            Self::Silence => "said nothing",
            Self::Web => "looked on the web",
            Self::Read => "read files",
            Self::Reference => "read the reference",
        })
    }
}

impl Runner<'_> {
    /// Of the latest call.
    pub(crate) fn wasted(&self, waste: Waste) {
        if let Err(error) = self.gate().ledger.note_reply(self.run, &json!({ "waste": waste })) {
            tracing::error!(%error, "could not record why a call was wasted");
        }
    }
}
