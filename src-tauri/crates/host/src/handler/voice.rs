//! Recording speech, and turning it into text.

use base64::{Engine, prelude::BASE64_STANDARD};
use whittle_api::commands::*;
use whittle_models::ListedModel;
use whittle_store::{Code, Error, Result};
use whittle_voice::{Recording, Transcript};

use super::Session;

impl VoiceCommands for Session<'_> {
    fn voice_models(&self, VoiceModels { route }: VoiceModels) -> Result<Vec<ListedModel>> {
        self.host.runtime.block_on(self.host.models.list_for_voice(&route))
    }

    fn voice_model_set(&self, VoiceModelSet { model }: VoiceModelSet) -> Result<()> {
        self.host.models.set_voice(model.as_ref())
    }

    fn recordings(&self, _: ListRecordings) -> Result<Vec<Recording>> {
        Ok(self.host.voice.recordings.list())
    }

    fn recording_keep(&self, KeepRecording { name, classification, sound }: KeepRecording) -> Result<()> {
        let sound = BASE64_STANDARD.decode(sound).map_err(|_| Error::new(Code::Invalid, "The sound is not base64."))?;
        self.host.voice.recordings.keep(&name, classification, &sound)
    }

    fn recording_transcribe(&self, TranscribeRecording { name, order }: TranscribeRecording) -> Result<Transcript> {
        self.host.voice.transcribe(&self.host.voice.recordings.to_send(&name, order.classification)?, &order)
    }

    fn recording_discard(&self, DiscardRecording { name }: DiscardRecording) -> Result<()> {
        self.host.voice.recordings.discard(&name)
    }

    fn file_transcribe(&self, TranscribeFile { file, order }: TranscribeFile) -> Result<Transcript> {
        self.host.voice.transcribe(&self.named(file)?, &order)
    }

    fn transcription_stop(&self, StopTranscription { job }: StopTranscription) -> Result<()> {
        self.host.voice.stop(job);
        Ok(())
    }
}
