//! The spec: what the person approves, and what the model hands over through a typed tool call.
//! The comments on these types are the model's instructions too, by way of the tool's schema.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_apps::grants::{CapabilityKind, Declared, ProposedSchedule};

use crate::plan::proposal::ProposedStep;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Spec {
    /// One to three words.
    pub name: String,
    pub icon: String,
    /// One sentence.
    pub purpose: String,
    /// ISO 4217 code, if the app has money.
    #[serde(default)]
    pub currency: Option<String>,
    pub records: Vec<SpecRecord>,
    pub pages: Vec<SpecPage>,
    /// The topics that the pages need.
    #[serde(default)]
    pub topics: Vec<String>,
    #[serde(default)]
    pub capabilities: Declared,
    #[serde(default)]
    pub schedules: Vec<ProposedSchedule>,
    /// What to remind them of, and when.
    #[serde(default)]
    pub reminders: Vec<String>,
    /// Acceptance criteria.
    #[serde(default)]
    pub criteria: Vec<String>,
    // Only on its way in from the model. They are kept as the build's plan.
    #[serde(default, skip_serializing)]
    #[schemars(!skip_serializing)]
    #[ts(skip)]
    pub(crate) steps: Vec<ProposedStep>,
    #[serde(default, alias = "non_goals")]
    pub non_goals: Vec<String>,
}

impl Spec {
    /// The topics of the reference that building it takes. Those that no model could guess come first.
    pub(crate) fn reading(&self) -> Vec<String> {
        let topic = |kind| match kind {
            CapabilityKind::Host | CapabilityKind::Secret => "network",
            CapabilityKind::Addresses => "feeds",
            CapabilityKind::Folder => "files",
            CapabilityKind::Notify => "notify",
            CapabilityKind::Model => "model",
            CapabilityKind::App => "apps",
        };
        let needed = self.capabilities.asked().into_iter().map(|asked| topic(asked.kind));
        let needed = needed.chain(self.schedules.first().map(|_| "schedules"));
        let needed = needed.chain(self.reminders.first().map(|_| "reminders"));
        needed.map(String::from).chain(self.topics.clone()).collect()
    }
}

/// One table. It gets an `id` by itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
pub struct SpecRecord {
    /// Plural, snake_case.
    pub name: String,
    /// The one that names a row comes first.
    #[serde(default)]
    pub fields: Vec<SpecField>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
pub struct SpecField {
    /// snake_case. A reference ends in _id. A field of tags holds any number of names, and its own is a plural.
    pub name: String,
    /// A time is a time of day with no date, never a duration.
    #[serde(rename = "type")]
    pub kind: SpecFieldKind,
    #[serde(default)]
    pub required: bool,
    /// For a choice: the values, as shown.
    #[serde(default)]
    pub choices: Vec<String>,
    /// For a reference: the record's name.
    #[serde(default)]
    pub references: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SpecFieldKind {
    #[serde(alias = "string")]
    Text,
    Markdown,
    Integer,
    #[serde(alias = "number")]
    Real,
    Money,
    Boolean,
    Date,
    Datetime,
    Time,
    File,
    Image,
    Link,
    Rating,
    Tags,
    #[serde(alias = "enum")]
    Choice,
    Reference,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
pub struct SpecPage {
    pub title: String,
    /// What the person sees and does there.
    pub shows: String,
}
