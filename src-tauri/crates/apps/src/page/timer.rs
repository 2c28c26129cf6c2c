//! `Timer`.

use std::fmt::{self, Display, Formatter};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_store::Result;

use super::component::{Component, Drawing, Drawn};
use crate::view::Node;

#[derive(Deserialize)]
pub(super) struct Props {
    id: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(rename = "TimerNode")]
pub struct Timer {
    pub id: String,
}

impl Component for Props {
    fn id(&self) -> Option<&str> {
        Some(&self.id)
    }

    fn draw(&self, _: &Drawing<'_>) -> Result<Node> {
        Ok(Node::Timer(Timer { id: self.id.clone() }))
    }
}

impl Drawn for Timer {
    fn id(&self) -> Option<&str> {
        Some(&self.id)
    }

    fn name(&self) -> (&'static str, Option<&String>) {
        ("timer", None)
    }
}

impl Display for Timer {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.id)
    }
}
