//! Speech to text. A recording is kept from before it is sent until its words have been taken, so no failure loses it.

mod file;
mod recordings;

use std::{collections::HashMap, path::Path, sync::Arc};

use parking_lot::Mutex;
pub use recordings::{Recording, RecordingName, Recordings};
use serde::{Deserialize, Serialize};
use tokio_util::sync::CancellationToken;
use ts_rs::TS;
use whittle_gate::{RunKind, Tier};
use whittle_models::{ModelId, Models};
use whittle_runner::{Launch, Runs, Urgency};
use whittle_store::{Classification, Code, Error, Result, Root, RunId};

/// Where the person was told that a recording would go.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Transcription {
    /// The voice model, if none is named.
    pub model: Option<ModelId>,
    pub classification: Classification,
    /// The person's yes to a cloud route, for this recording.
    pub confirmed: bool,
    /// The caller's own name for it, by which it can be stopped.
    pub job: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Transcript {
    pub text: String,
    pub run: RunId,
}

pub struct Voice {
    pub recordings: Recordings,
    models: Arc<Models>,
    runs: Arc<Runs>,
    going: Mutex<HashMap<String, CancellationToken>>,
}

impl Voice {
    /// Touches no file.
    pub fn new(root: &Root, models: Arc<Models>, runs: Arc<Runs>) -> Self {
        Self { recordings: Recordings::of(root), models, runs, going: Mutex::default() }
    }

    /// Blocks until the model has answered.
    pub fn transcribe(&self, path: &Path, order: &Transcription) -> Result<Transcript> {
        let stop = self.going.lock().entry(order.job.clone()).or_default().clone();
        let transcript = self.run(path, order, &stop);
        self.going.lock().remove(&order.job);
        transcript
    }

    /// It may come before the job has begun.
    pub fn stop(&self, job: String) {
        self.going.lock().entry(job).or_default().cancel();
    }

    fn run(&self, path: &Path, order: &Transcription, stop: &CancellationToken) -> Result<Transcript> {
        let audio = file::read(path)?;
        let launch = Launch {
            kind: RunKind::Transcription,
            title: "Transcribe a recording".into(),
            app: None,
            conversation: None,
            subject: None,
            cleared: self.models.clear_voice(order.model.as_ref(), order.classification, order.confirmed)?,
            tier: Tier::Reader,
            untrusted: false,
            standing: false,
            urgency: Urgency::Asked,
            stop,
            watch: &|_| {},
        };
        let transcript =
            self.runs.run(launch, |runner| Ok(Transcript { text: runner.transcribe(audio)?, run: runner.run }))?;
        if transcript.text.is_empty() {
            return Err(Error::new(Code::Model, "The model heard no words. Record again, or choose another model."));
        }
        Ok(transcript)
    }
}
