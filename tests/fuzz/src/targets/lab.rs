//! An experiment's file, and the JSON in a model's answer. No model is called.

use std::sync::{Arc, LazyLock};

use tokio::runtime::{Builder, Runtime};
use whittle_costs::Costs;
use whittle_gate::Gate;
use whittle_lab::{
    Lab,
    checks::{Check, CheckKind, Outcome, judge},
    transcript::Transcript,
};
use whittle_models::{Environment, Models};
use whittle_runner::Runs;

use crate::input::{accepted, file, saved_both_ways, store, text, texts};

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Builder::new_current_thread().build().unwrap());
static LAB: LazyLock<Arc<Lab>> = LazyLock::new(|| {
    let (store, runtime) = (store(), RUNTIME.handle().clone());
    let (gate, models) = (Gate::open(store.clone()).unwrap(), Models::new(store.clone(), Environment::default()));
    let costs = Costs::open(store.clone(), gate.clone()).unwrap();
    Lab::new(Runs::new(store, gate, models, costs, runtime).parts())
});

/// It is the same experiment, or the same refusal, however the file was saved.
pub fn experiment(bytes: &[u8]) {
    let [clean, windows] = saved_both_ways(&text(bytes)).map(|source| {
        let read = LAB.experiment_at(file("experiment.toml", source));
        accepted(read.clone());
        format!("{read:?}")
    });
    assert_eq!(clean, windows);
}

/// A check and its opposite never both pass, and prose around a list or an object changes nothing.
pub fn answer(bytes: &[u8]) {
    let [path, answer] = texts(bytes);
    let passes = |answer: &str, not| {
        let (name, path) = ("json".into(), Some(path.clone()));
        let check = Check { name, kind: CheckKind::JsonMatches, path, not, ..Check::default() };
        judge(&check, &Transcript { answer: answer.into(), ..Transcript::default() }, None).outcome == Outcome::Pass
    };
    let passed = passes(&answer, false);
    assert!(!(passed && passes(&answer, true)));
    if serde_json::from_str(&answer).is_ok_and(|json: serde_json::Value| json.is_array() || json.is_object()) {
        assert_eq!(passes(&format!("Here it is:\n```json\n{answer}\n```\nAnything else?"), false), passed);
    }
}
