//! `List`.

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
#[ts(rename = "ListNode")]
pub struct List {
    pub id: String,
}

impl Component for Props {
    fn id(&self) -> Option<&str> {
        Some(&self.id)
    }

    fn draw(&self, _: &Drawing<'_>) -> Result<Node> {
        Ok(Node::List(List { id: self.id.clone() }))
    }
}

impl Drawn for List {
    fn id(&self) -> Option<&str> {
        Some(&self.id)
    }

    fn name(&self) -> (&'static str, Option<&String>) {
        ("list", None)
    }
}

impl Display for List {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.id)
    }
}
