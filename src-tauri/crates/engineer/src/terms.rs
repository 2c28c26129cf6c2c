//! What a build and a change are both begun with, beside their request.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_models::ModelId;
use whittle_store::Classification;

use crate::Approach;

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
pub struct Terms {
    /// The default model, if none is named.
    #[ts(optional = nullable)]
    pub model: Option<ModelId>,
    /// Of what the person says. That of an app's data plays no part, as the model sees none of it.
    #[serde(default)]
    pub classification: Classification,
    /// The person has said yes to a cloud route for this conversation.
    #[serde(default)]
    pub confirmed: bool,
    /// A build skips its interview and approves its spec, and a change activates its draft. Neither does so if a
    /// capability would be added, or stored values lost or overwritten.
    #[serde(default)]
    pub yes: bool,
    /// Ask wrote the request, and may have put the person's data in it. Only the host sets this.
    #[serde(skip)]
    #[ts(skip)]
    pub relayed: bool,
    #[ts(optional = nullable)]
    pub approach: Option<Approach>,
}
