//! Recording speech, and turning it into text.

use std::path::PathBuf;

use whittle_models::{ListedModel, ModelId};
use whittle_store::Classification;
use whittle_voice::{Recording, RecordingName, Transcript, Transcription};

use crate::table::commands;

commands! {
    VoiceCommands:

    /// The route's models that turn speech into text.
    voice_models: VoiceModels { route: String } -> Vec<ListedModel>;
    voice_model_set: VoiceModelSet { model: Option<ModelId> } -> ();

    recordings: ListRecordings {} -> Vec<Recording>;
    /// `sound` is base64 of little-endian 16-bit samples, at 16 kHz.
    recording_keep: KeepRecording { name: RecordingName, classification: Option<Classification>, sound: String } -> ();
    /// The recording stays until it is discarded, as the window that asked may have closed.
    recording_transcribe: TranscribeRecording { name: RecordingName, order: Transcription } -> Transcript;
    recording_discard: DiscardRecording { name: RecordingName } -> ();

    file_transcribe: TranscribeFile { file: PathBuf, order: Transcription } -> Transcript;
    transcription_stop: StopTranscription { job: String } -> ();
}
