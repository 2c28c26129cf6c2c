//! What the person is shown before a variant leaves the Lab.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_models::ModelId;
use whittle_repos::RepoPatch;
use whittle_store::Error;

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct SkillsRepository {
    pub folder: String,
    /// What a new branch starts from, such as "main".
    pub base: Option<String>,
    pub remote: Option<String>,
    /// Why nothing can be committed there.
    pub problem: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Promotion {
    pub results: Vec<VariantResult>,
    /// There is either a commit or a refusal.
    pub commit: Option<PlannedCommit>,
    pub refusal: Option<Error>,
}

/// How the variant did on one model.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct VariantResult {
    pub model: ModelId,
    pub passed: u32,
    /// The checks that passed or failed, over all its runs.
    pub judged: u32,
    /// Numbers and Whittle's own words, with nothing from an input or an answer.
    pub words: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PlannedCommit {
    pub repository: String,
    /// What the branch starts from, in words.
    pub base: String,
    /// A name that is free.
    pub branch: String,
    pub message: String,
    pub patches: Vec<RepoPatch>,
    pub notes: Vec<String>,
    /// With any, committing needs `confirmed`.
    pub warnings: Vec<String>,
    /// Give it back, so that nothing is committed but what was shown.
    pub seen: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(optional_fields = nullable)]
pub struct PromoteChoice {
    pub branch: Option<String>,
    pub seen: Option<String>,
    pub confirmed: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct MadeCommit {
    pub repository: String,
    pub branch: String,
    pub commit: String,
    pub paths: Vec<String>,
}
