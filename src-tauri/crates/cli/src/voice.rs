//! `whittle transcribe` and `whittle voice`: speech to text, and the model that does it.

use std::{path::PathBuf, process::ExitCode, thread};

use clap::Subcommand;
use whittle_api::commands::*;
use whittle_models::{ModelId, RoutingVerdict};
use whittle_store::{Classification, Code, Error, Result, Root};
use whittle_voice::{Transcript, Transcription};

use crate::{
    follow::{Event, Follower, on_terminal},
    launch::reach,
    output::{Output, tell},
};

#[derive(Subcommand)]
pub(crate) enum VoiceVerb {
    /// Print the words that are spoken in a sound file
    Transcribe {
        /// WAV, MP3, M4A, FLAC, Ogg or WebM, up to 25 MB
        file: PathBuf,
        #[arg(long, default_value_t)]
        classification: Classification,
        /// Confirm the voice model's cloud route
        #[arg(long)]
        yes: bool,
    },
    /// Show or set the model that turns speech into text
    Voice {
        /// As ROUTE:MODEL
        model: Option<ModelId>,
        /// Use none
        #[arg(long, conflicts_with = "model")]
        off: bool,
    },
}

pub(crate) fn run(root: &Root, verb: VoiceVerb, output: Output) -> Result<ExitCode> {
    match verb {
        VoiceVerb::Transcribe { file, classification, yes } => {
            let file = std::path::absolute(&file).map_err(Error::file("find", &file))?;
            output.done(&transcribe(root, file, classification, yes)?, |transcript| transcript.text.clone())
        }
        VoiceVerb::Voice { model, off } => {
            let mut host = reach(root)?;
            if off || model.is_some() {
                host.call(VoiceModelSet { model })?;
            }
            let settings = host.call(GetModelSettings {})?;
            settings.config_error.map_or(Ok(()), Err)?;
            output.done(&settings.voice_model, |model| match model {
                Some(model) => format!("The voice model is {model}."),
                None => "There is no voice model. `whittle voice ROUTE:MODEL` sets one.".into(),
            })
        }
    }
}

pub(crate) fn transcribe(root: &Root, file: PathBuf, classification: Classification, yes: bool) -> Result<Transcript> {
    let mut follower = Follower::open(root, yes)?;
    let model = follower.host.call(GetModelSettings {})?.voice_model;
    let confirmed = match &model {
        Some(model) => clear(&mut follower, model, classification)?,
        None => false,
    };
    let job = crate::job::fresh_id();
    let order = Transcription { model, classification, confirmed, job: job.clone() };
    thread::spawn(move || {
        while matches!(follower.next(), Event::Changed(_)) {}
        follower.host.call(StopTranscription { job })
    });
    reach(root)?.call(TranscribeFile { file, order })
}

/// As [`Follower::clear`], whose `--yes` is for the default model.
fn clear(follower: &mut Follower, model: &ModelId, classification: Classification) -> Result<bool> {
    let routing = follower.host.call(PreviewRouting { model: Some(model.clone()), classification })?;
    if routing.verdict == RoutingVerdict::Confirm && follower.yes {
        tell(&format!("Model {model} (cloud), classification {classification}."));
        return Ok(true);
    }
    if routing.verdict == RoutingVerdict::Confirm && !on_terminal() {
        let message = format!("{} is a cloud route. Pass --yes to send it the recording.", model.route());
        return Err(Error::new(Code::Unconfirmed, message));
    }
    follower.clear(Some(model), classification, "The sounds in this file")
}
