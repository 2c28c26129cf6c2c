//! `Badge`: a word or two, set off from what is around it.

use std::fmt::{self, Display, Formatter};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;
use whittle_store::Result;

use super::component::{Component, Drawing, Drawn};
use crate::view::{Node, Tone, toned};

pub(super) type Props = Badge;

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(rename = "BadgeNode")]
pub struct Badge {
    pub id: Option<String>,
    pub text: String,
    pub tone: Option<Tone>,
}

impl Component for Badge {
    fn id(&self) -> Option<&str> {
        self.id.as_deref()
    }

    fn draw(&self, _: &Drawing<'_>) -> Result<Node> {
        Ok(Node::Badge(self.clone()))
    }
}

impl Drawn for Badge {
    fn id(&self) -> Option<&str> {
        self.id.as_deref()
    }

    fn name(&self) -> (&'static str, Option<&String>) {
        ("badge", Some(&self.text))
    }

    fn value(&self) -> Option<Value> {
        Some(self.text.clone().into())
    }
}

impl Display for Badge {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", toned(&self.text, self.tone))
    }
}
