//! The runs that an experiment is made of. Each is known by a hash of what decides its answer, so a rename keeps
//! its result, and an edit loses only the results that it touches.

use std::collections::HashMap;

use serde_json::json;
use whittle_models::ModelId;
use whittle_store::{Result, content_hash};

use crate::{
    Lab, agent,
    checks::{Check, CheckKind},
    experiment::{Experiment, HeldFile, Input, Mode, Variant},
    stand_in::StandIns,
};

pub(super) struct Plan {
    pub experiment: Experiment,
    /// In agent mode.
    pub stand_ins: Option<StandIns>,
    /// Repeat by repeat, so that a batch which is stopped leaves its variants with as many runs each.
    pub slots: Vec<Slot>,
    grader: Option<ModelId>,
    /// The keys of the checks that all inputs have, and of each input's own.
    check_keys: (Vec<String>, Vec<Vec<String>>),
}

/// The place of one run.
pub(super) struct Slot {
    pub key: String,
    pub variant: usize,
    pub model: usize,
    pub input: usize,
    pub repeat: u32,
}

impl Plan {
    pub fn new(lab: &Lab, experiment: Experiment) -> Result<Self> {
        let it = &experiment;
        let stand_ins = (it.mode == Mode::Agent).then(|| lab.stand_ins(it)).transpose()?;
        let setting = stand_ins.as_ref().map_or_else(String::new, |stand_ins| {
            let tools = (&it.tools, agent::absent(&it.tools).len());
            let named = json!([it.artifact, it.artifact_name, tools, stand_ins.fingerprint()]);
            content_hash([named.to_string(), of_files(agent::seeds(it).map(|(_, file)| file))])
        });
        let variants = told_apart(it.variants.iter().map(|variant| {
            let files = if it.mode == Mode::Agent { of_files(&*variant.files) } else { String::new() };
            content_hash([&setting, &variant.text, &files])
        }));
        let inputs =
            told_apart(it.inputs.iter().map(|input| content_hash([&input.text].into_iter().chain(&input.turns))));
        let mut slots = Vec::new();
        for repeat in 1..=it.repeats {
            for (model, id) in it.models.iter().enumerate() {
                let call = format!("{id} {repeat}");
                for (input, said) in inputs.iter().enumerate() {
                    slots.extend(variants.iter().enumerate().map(|(variant, text)| Slot {
                        key: content_hash([text, said, &call]),
                        variant,
                        model,
                        input,
                        repeat,
                    }));
                }
            }
        }
        let grader = it.graded_by().cloned();
        let key = |check: &Check| {
            let grader = grader.as_ref().filter(|_| check.kind == CheckKind::Rubric);
            content_hash([json!([Check { name: String::new(), ..check.clone() }, grader]).to_string()])
        };
        let keys = |checks: &[Check]| checks.iter().map(key).collect();
        let check_keys = (keys(&it.checks), it.inputs.iter().map(|input| keys(&input.checks)).collect());
        Ok(Self { experiment, stand_ins, slots, grader, check_keys })
    }

    pub fn variant(&self, slot: &Slot) -> &Variant {
        &self.experiment.variants[slot.variant]
    }

    pub fn model(&self, slot: &Slot) -> &ModelId {
        &self.experiment.models[slot.model]
    }

    pub fn input(&self, slot: &Slot) -> &Input {
        &self.experiment.inputs[slot.input]
    }

    /// Each with the key of its verdict.
    pub fn checks(&self, slot: &Slot) -> impl Iterator<Item = (&String, &Check)> {
        let keys = self.check_keys.0.iter().chain(&self.check_keys.1[slot.input]);
        keys.zip(self.experiment.checks_of(self.input(slot)))
    }

    /// For a rubric.
    pub fn grader(&self, check: &Check) -> Option<&ModelId> {
        self.grader.as_ref().filter(|_| check.kind == CheckKind::Rubric)
    }
}

/// Two that are alike still get calls of their own, which is how one sees what noise looks like.
fn told_apart(hashes: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = HashMap::<_, u32>::new();
    hashes
        .map(|hash| format!("{} {hash}", seen.entry(hash.clone()).and_modify(|count| *count += 1).or_default()))
        .collect()
}

fn of_files<'a>(files: impl IntoIterator<Item = &'a HeldFile>) -> String {
    let one = |file: &HeldFile| content_hash([file.path.as_bytes(), &file.bytes, &[file.is_executable.into()]]);
    content_hash(files.into_iter().map(one))
}
