//! A spec from a model with no tool calling. Every list and string is bounded, so the smallest model still comes to
//! an end, and whatever it yields is mended.

use schemars::JsonSchema;
use serde::Deserialize;
use whittle_runner::Runner;
use whittle_store::Result;

use crate::{
    Build, Speaker, Spec, SpecField, SpecFieldKind, SpecPage, SpecRecord,
    mend::mend,
    names::{label, words},
};

const PROMPT: &str = include_str!("../prompts/sketch.md");

#[derive(Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
struct Sketch {
    #[schemars(length(max = 30))]
    name: String,
    #[schemars(extend("enum" = *whittle_apps::ICONS))]
    icon: String,
    #[schemars(length(max = 140))]
    purpose: String,
    #[schemars(length(min = 1, max = 4))]
    records: Vec<Record>,
    #[schemars(length(min = 1, max = 5), inner(length(max = 140)))]
    criteria: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
struct Record {
    #[schemars(length(max = 24))]
    name: String,
    #[schemars(length(min = 1, max = 8))]
    fields: Vec<Field>,
}

#[derive(Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
struct Field {
    #[schemars(length(max = 24))]
    name: String,
    #[serde(rename = "type")]
    kind: SpecFieldKind,
}

pub fn spec(runner: &Runner<'_>, build: &Build, instructions: Option<String>) -> Result<Spec> {
    let said = build.conversation.iter().filter(|remark| remark.speaker == Speaker::Person);
    let prompt = said.fold(build.request.clone(), |prompt, remark| format!("{prompt}\nAlso: {}", remark.text));
    let prompt = Vec::from_iter([prompt].into_iter().chain(instructions)).join("\n\n");
    let Sketch { name, icon, purpose, records, criteria } = runner.structured(PROMPT, &prompt)?;
    let field = |(index, Field { name, kind })| SpecField {
        name,
        kind,
        required: index == 0,
        choices: Vec::new(),
        references: None,
    };
    let record =
        |Record { name, fields }| SpecRecord { name, fields: fields.into_iter().enumerate().map(field).collect() };
    let mut spec = Spec {
        steps: Vec::new(),
        name,
        icon,
        purpose,
        currency: None,
        records: records.into_iter().map(record).collect(),
        pages: Vec::new(),
        capabilities: Default::default(),
        schedules: Vec::new(),
        reminders: Vec::new(),
        criteria,
        topics: Vec::new(),
        non_goals: vec!["Anything beyond listing, adding, editing and deleting these records.".into()],
    };
    mend(&mut spec, &build.request);
    let page = |record: &SpecRecord| SpecPage {
        title: label(&record.name),
        shows: format!("All the {}.", words(&record.name)),
    };
    spec.pages = spec.records.iter().map(page).collect();
    Ok(spec)
}
