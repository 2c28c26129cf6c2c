//! Speech to text, by OpenAI's `audio/transcriptions`, which Groq, Mistral and local Whisper servers also answer.

use reqwest::{
    Method,
    multipart::{Form, Part},
};

use super::{Link, Meter};
use crate::{Audio, Ending, ModelError, ModelId, Reply};

pub(crate) async fn transcribe(
    link: &Link<'_>,
    model: &ModelId,
    audio: &Audio,
    meter: &mut Meter,
) -> Result<Reply, ModelError> {
    // Servers tell the format by the name. The file's own name is the person's business.
    let file = Part::bytes(audio.bytes.to_vec()).file_name(format!("recording.{}", audio.extension));
    let file = file.mime_str(audio.media_type).expect("a fixed media type");
    let form = Form::new().text("model", model.model().to_owned()).part("file", file);
    let request = link.request(Method::POST, "audio/transcriptions", &[]).multipart(form);
    let answer = link.json(link.send(request, None).await?).await?;
    let Some(text) = answer["text"].as_str() else {
        // whisper.cpp says that it failed with a 200.
        return Err(match answer["error"].as_str() {
            Some(said) => ModelError::Provider { route: link.route.name.clone(), detail: link.quote(said) },
            None => link.route.stranger(),
        });
    };
    meter.is_taken = true;
    meter.note(&answer);
    meter.note_seconds(answer["usage"]["seconds"].as_f64().map(|seconds| seconds.ceil() as u32).or(audio.seconds));
    if link.route.is_openrouter {
        meter.note_cost(&answer["usage"]);
    }
    Ok(Reply { text: prose(text), calls: Vec::new(), usage: meter.usage(), ending: Ending::Finished, echo: None })
}

/// Whisper ends a line wherever it cut the sound, even within a word, and marks silence.
fn prose(text: &str) -> String {
    let is_cut = text.ends_with('\n');
    let text = if is_cut { text.replace('\n', "") } else { text.to_owned() };
    text.replace(" [BLANK_AUDIO]", "").replace("[BLANK_AUDIO]", "").trim().to_owned()
}
