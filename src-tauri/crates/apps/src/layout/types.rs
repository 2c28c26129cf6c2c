//! What the window and the command line are told of a layout, and how they change it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::kept::Origin;
use crate::view::Arrangement;

/// A component or a column as it can be arranged, hidden or not.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
pub struct LayoutPart {
    /// A component's id or a column's name. A component with no id has a key that is made from its words.
    pub key: String,
    /// Such as "table".
    pub kind: String,
    /// What the app calls it.
    pub label: String,
    /// What the person calls it.
    pub name: Option<String>,
    pub renamable: bool,
    pub shown: bool,
    /// Both are in the person's order.
    pub children: Vec<LayoutPart>,
    pub columns: Vec<LayoutPart>,
    #[serde(skip)]
    pub(crate) origin: Option<Origin>,
    /// The app shows it.
    #[serde(skip)]
    pub(crate) usual: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct PageLayout {
    /// Its path as it is declared.
    pub page: String,
    pub parts: Vec<LayoutPart>,
    /// Something is renamed, hidden, shown or moved.
    pub changed: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum LayoutEdit {
    /// A blank gives the app's own name back.
    Rename {
        name: String,
    },
    Show {
        shown: bool,
    },
    /// The keys of it and its siblings, as they are to be.
    Move {
        order: Vec<String>,
    },
    /// It also keeps the query of the page's address. A `Filter` has no arrangement.
    SaveView {
        name: String,
        arrangement: Option<Arrangement>,
        replace: bool,
    },
    RenameView {
        name: String,
        to: String,
    },
}

/// A named state of a table and of its page's filters.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct SavedView {
    /// The declared path of its page.
    pub page: String,
    pub component: String,
    pub name: String,
    pub arrangement: Option<Arrangement>,
    /// This page's address, with the view's query.
    pub address: String,
    /// Why it cannot be shown as it was saved.
    pub missing: Option<String>,
}

/// A component's setting, unless it names one of its columns or views.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct SettingId {
    pub page: String,
    pub component: String,
    pub column: Option<String>,
    pub view: Option<String>,
}

/// One setting or view, in words.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct LayoutEntry {
    pub id: SettingId,
    pub page_title: String,
    /// Where it was made.
    pub address: String,
    /// Such as: The column “Notes” of the table “Books” is hidden.
    pub text: String,
    /// What it needs that is no longer there.
    pub missing: Option<String>,
}
