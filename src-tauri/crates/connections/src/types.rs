//! What the window and the command line see of connections, and what they send.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;
use whittle_mcp::client::Fault;
use whittle_store::{Classification, Error};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[ts(rename = "ConnectionTarget")]
pub enum Target {
    /// `command` is quoted as for a shell, though none runs it. With no `folder`, it runs in the home folder.
    Program {
        command: String,
        folder: Option<String>,
    },
    Http {
        url: String,
    },
}

impl Target {
    pub fn line(&self) -> &str {
        match self {
            Self::Program { command: line, .. } | Self::Http { url: line } => line,
        }
    }
}

/// An environment variable of a program, or a header for an address.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(rename = "ConnectionValueName")]
pub struct ValueName {
    pub name: String,
    /// Such as `${GITHUB_TOKEN}`, if it only points into the person's environment. Otherwise the keychain has it.
    pub reference: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "ConnectionState")]
pub enum State {
    Off,
    NotRun,
    Testing,
    SigningIn,
    SignedOut,
    Failed,
    Ok,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Connection {
    pub id: u32,
    pub name: String,
    pub target: Target,
    pub values: Vec<ValueName>,
    /// In seconds: how long a call may go without a sign of life.
    pub timeout: u32,
    pub classification: Classification,
    pub is_on: bool,
    pub is_signed_in: bool,
    pub state: State,
    /// While a sign-in waits for the browser.
    pub sign_in_page: Option<String>,
    pub tried_at: Option<i64>,
    pub fault: Option<Fault>,
    pub tools: u32,
    /// The tools that are on, and new or changed.
    pub unreviewed: u32,
}

/// It has no `Debug`, as it holds secrets.
#[derive(Clone, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(rename = "ConnectionForm")]
pub struct Form {
    pub name: String,
    pub target: Target,
    pub values: Vec<FormValue>,
    pub timeout: Option<u32>,
    pub classification: Classification,
}

#[derive(Clone, Serialize, Deserialize, TS)]
#[ts(rename = "ConnectionValue")]
pub struct FormValue {
    pub name: String,
    /// None keeps the one that it has.
    pub value: Option<String>,
}

/// What the person can decide about a tool.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "ToolAccess")]
pub enum Access {
    /// It runs unasked, and a reader may use it.
    Read,
    Asks,
    /// No model is offered it.
    Off,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "ToolReview")]
pub enum Review {
    New,
    Changed,
    Reviewed,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "ConnectionTool")]
pub struct Tool {
    pub name: String,
    pub title: Option<String>,
    pub description: String,
    pub schema: Value,
    /// Of all that the server says of it. A review names this, so that it counts only for what was shown.
    pub hash: String,
    pub review: Review,
    /// What holds now. It is never `read` unless the tool is reviewed.
    pub access: Access,
    /// What a review starts from.
    pub suggested: Access,
    /// The server's hints, in words.
    pub claim: Option<String>,
    /// The description that was reviewed, if it is now another.
    pub was: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(rename = "ToolVerdict")]
pub struct Verdict {
    pub name: String,
    pub hash: String,
    pub access: Access,
}

/// A server in another program's config.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "ConnectionOffer")]
pub struct Offer {
    pub id: String,
    pub name: String,
    /// Such as "Cursor".
    pub source: String,
    pub target: Option<Target>,
    /// The names of its environment variables or headers.
    pub values: Vec<String>,
    pub is_added: bool,
    /// Why it cannot be imported.
    pub problem: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[ts(rename = "ConnectionOffers")]
pub struct Offers {
    pub offers: Vec<Offer>,
    /// A sentence for each config that could not be read.
    pub problems: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[ts(rename = "ImportedConnections")]
pub struct Imported {
    pub added: Vec<Connection>,
    pub failures: Vec<Error>,
}
