//! What the person agrees to when they run a workflow: what its steps do, and where they carry data.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_gate::Effect;
use whittle_store::{Classification, Result, content_hash};

use crate::{Definition, Source, Workflows};

/// A step, in the words of its app.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct StepAbout {
    pub app_name: String,
    pub description: String,
    /// Nothing, if the app or the operation is gone.
    pub effect: Option<Effect>,
}

pub(crate) struct Reach {
    pub steps: Vec<StepAbout>,
    /// A sentence for each step that carries data somewhere less guarded than where it came from.
    pub flows: Vec<String>,
    /// It changes with the definition, and with what any of the steps can reach.
    pub fingerprint: String,
}

impl Workflows {
    pub(crate) fn reach(&self, definition: &Definition) -> Result<Reach> {
        let (mut steps, mut flows, mut parts) = (Vec::new(), Vec::new(), vec![serde_json::to_string(definition)?]);
        // The most sensitive data that each step's result may hold, and the app that it came from.
        let mut carried: HashMap<&str, (Classification, String)> = HashMap::new();
        for (index, step) in definition.steps.iter().enumerate() {
            let app = self.apps.get(&step.app).ok();
            let operation = app.iter().flat_map(|app| &app.operations).find(|found| found.name == step.operation);
            let about = StepAbout {
                app_name: app.as_ref().map_or_else(|| step.app.to_string(), |app| app.name.clone()),
                description: operation.map_or(&step.operation, |found| &found.description).clone(),
                effect: operation.map(|found| found.effect),
            };
            let own = (app.as_ref().map(|app| app.classification).unwrap_or_default(), about.app_name.clone());
            // Whether a step runs at all tells something too, so its condition counts.
            let given = step.sources().flat_map(Source::steps).filter_map(|name| carried.get(name)).max().cloned();
            if let Some((class, from)) = &given {
                let lead = format!("{} takes {} data from {from}", step.title(index), class.word());
                match about.effect {
                    Some(Effect::External) if *class > Classification::LowSensitive => {
                        flows.push(format!("{lead}, and can send it outside {}.", own.1));
                    }
                    Some(Effect::Write) if *class > own.0 => {
                        flows.push(format!("{lead} into {}, whose data is {}.", own.1, own.0.word()));
                    }
                    _ => {}
                }
            }
            carried.insert(&step.name, given.filter(|(class, _)| *class > own.0).unwrap_or(own));
            parts.push(format!("{:?}", about.effect));
            if app.is_some() {
                parts.push(self.gate.standing.fingerprint(&step.app)?);
            }
            steps.push(about);
        }
        Ok(Reach { steps, fingerprint: content_hash(parts.iter().chain(&flows)), flows })
    }
}
