//! The Anthropic, OpenAI, Gemini and OpenAI-compatible wires, through genai. It is given its target and its HTTP
//! client, so it guesses no provider from a model's name and reads nothing from the environment.

mod frames;
mod prompt;

use frames::Frames;
use futures::StreamExt;
use genai::{
    ModelIden, ServiceTarget,
    adapter::AdapterKind,
    chat::{ChatOptions, ChatStreamEvent, ContentPart, JsonSpec, ReasoningEffort, StopReason, StreamEnd},
    resolver::{AuthData, Endpoint},
};
use prompt::Kept;
use reqwest::header::HeaderMap;
use serde_json::{Value, json};
use tokio::sync::mpsc;
use tracing::{instrument::WithSubscriber, subscriber::NoSubscriber};
use whittle_net::Fault;
use whittle_store::content_hash;

use super::{Link, Meter};
use crate::{Echo, Ending, ModelError, ModelId, Progress, Reply, Request, RouteKind, ToolCall, Usage};

/// Keep-alives may stand for hidden reasoning, so they buy this many times the route's limit on silence.
const IDLE_SILENCES: u32 = 6;

pub(crate) async fn chat(
    link: &Link<'_>,
    model: &ModelId,
    request: &Request,
    meter: &mut Meter,
    on: &mut (dyn FnMut(Progress) + Send),
) -> Result<Reply, ModelError> {
    // genai's events leave out keep-alives and the detail of some errors. Its raw frames have both.
    let (tap, mut tapped) = mpsc::unbounded_channel();
    let options =
        options(link, model, request).with_raw_frame_fn(move |_, frame| drop(tap.send(frame.data.to_owned())));
    let mut frames = Frames::default();
    let (target, prompt) = (target(link, model), prompt::of(request, model, link.route.kind));
    let is_completion = matches!(target.model.adapter_kind, AdapterKind::OpenAI | AdapterKind::OpenRouter);
    let start = async {
        let client = genai::Client::builder().with_reqwest(link.client.clone()).build()?;
        client.exec_chat_stream(target, prompt, Some(&options)).await
    };
    let mut events = start.await.map_err(|error| failure(link, model, &error, ""))?.stream;
    let end = loop {
        let event = tokio::select! {
            biased;
            Some(frame) = tapped.recv() => {
                hear(link, frame, &mut frames, meter, on)?;
                continue;
            }
            // genai logs error bodies, which can repeat the key or the prompt.
            event = events.next().with_subscriber(NoSubscriber::new()) => event,
        };
        while let Ok(frame) = tapped.try_recv() {
            hear(link, frame, &mut frames, meter, on)?;
        }
        match event {
            Some(Ok(ChatStreamEvent::Chunk(chunk))) if !is_completion => {
                meter.heard += chunk.content.len();
                on(Progress::Text(chunk.content));
            }
            Some(Ok(ChatStreamEvent::ReasoningChunk(chunk))) => meter.heard += chunk.content.len(),
            Some(Ok(ChatStreamEvent::End(end))) if !is_completion => break end,
            // Not every server sends `[DONE]` after the reason.
            Some(Ok(ChatStreamEvent::End(_))) | None if is_completion => {
                let reason = frames.finish_reason.take().or((frames.last == "[DONE]").then(|| "stop".into()));
                break StreamEnd { captured_stop_reason: reason.map(StopReason::from), ..StreamEnd::default() };
            }
            Some(Ok(_)) => {}
            Some(Err(genai::Error::ChatResponse { .. })) if is_harmless(&frames.last) => {}
            Some(Err(error)) => return Err(failure(link, model, &error, &frames.last)),
            None => return Err(link.route.fault(Fault::Broken)),
        }
    };
    reply(link, model, end, frames, meter.usage())
}

fn hear(
    link: &Link<'_>,
    frame: String,
    frames: &mut Frames,
    meter: &mut Meter,
    on: &mut (dyn FnMut(Progress) + Send),
) -> Result<(), ModelError> {
    let said = frames.text.len();
    let json = frames.note(frame).map_err(|fault| link.route.fault(fault))?;
    let after = link.route.silence * IDLE_SILENCES;
    if frames.idle_since.is_some_and(|since| since.elapsed() > after) {
        return Err(ModelError::Silence { route: link.route.name.clone(), after });
    }
    meter.is_taken |= json.is_object() && json["error"].is_null();
    meter.note(&json);
    if link.route.is_openrouter {
        meter.note_cost(&json["usage"]);
    }
    // Groq says here why it stopped a stream early, and may still end it as if it were whole.
    if let Some(cause) = json["x_groq"]["error"].as_str() {
        return Err(ModelError::Busy { route: link.route.name.clone(), detail: link.quote(cause), retry_after: None });
    }
    let more = &frames.text[said..];
    meter.heard += more.len();
    on(if more.is_empty() { Progress::Alive } else { Progress::Text(more.into()) });
    Ok(())
}

/// genai takes these for errors: a chunk with `"error": null`, and one of Gemini's with only counts or ratings.
fn is_harmless(frame: &str) -> bool {
    serde_json::from_str::<Value>(frame).is_ok_and(|json| {
        json.is_object()
            && json["type"] != "error"
            && json["error"].is_null()
            && json["promptFeedback"]["blockReason"].is_null()
    })
}

fn target(link: &Link<'_>, model: &ModelId) -> ServiceTarget {
    let adapter = match link.route.kind {
        RouteKind::Anthropic => AdapterKind::Anthropic,
        RouteKind::Gemini => AdapterKind::Gemini,
        // OpenAI's newer models need its Responses wire.
        RouteKind::Openai => match AdapterKind::from_model(model.model()) {
            Ok(AdapterKind::OpenAIResp) => AdapterKind::OpenAIResp,
            _ => AdapterKind::OpenAI,
        },
        // Plain chat completions, without the fields that only OpenAI accepts.
        _ => AdapterKind::OpenRouter,
    };
    let auth = match &link.key {
        Some(key) => AuthData::from_single(key.reveal()),
        None => AuthData::RequestOverride { url: link.route.endpoint("chat/completions"), headers: Default::default() },
    };
    // genai drops all before the first `::`, and the names of fine-tuned models hold one.
    let name = if model.model().contains("::") { format!("::{}", model.model()) } else { model.model().to_owned() };
    ServiceTarget {
        endpoint: Endpoint::from_owned(link.route.endpoint("")),
        auth,
        model: ModelIden::new(adapter, name),
    }
}

/// Anthropic demands a limit on output. Where the request has none, genai knows each model's most.
fn options(link: &Link<'_>, model: &ModelId, request: &Request) -> ChatOptions {
    // Mistral counts without being asked, and refuses the field that asks.
    let mut options = ChatOptions::default().with_capture_usage(!link.route.is_mistral()).with_capture_content(true);
    options.capture_tool_calls = Some(true);
    options.max_tokens = request.max_output_tokens;
    options.response_format = request.schema.clone().map(|schema| JsonSpec::new("reply", schema).into());
    // Sends nothing, and keeps genai from reading the end of `mistral-medium` as an effort and cutting it off.
    let whole_name = ReasoningEffort::Budget(0);
    match link.route.kind {
        RouteKind::Anthropic => options.with_capture_reasoning_content(true),
        RouteKind::Gemini => options,
        RouteKind::Openai => {
            options.with_reasoning_effort(whole_name).with_prompt_cache_key(content_hash([&request.system]))
        }
        _ if link.route.is_openrouter && model.model().starts_with("anthropic/") => {
            options.with_reasoning_effort(whole_name).with_extra_body(json!({"cache_control": {"type": "ephemeral"}}))
        }
        _ => options.with_reasoning_effort(whole_name),
    }
}

fn ending(link: &Link<'_>, reason: Option<&StopReason>) -> Result<Ending, ModelError> {
    let again = |detail: &str| {
        Err(ModelError::Busy { route: link.route.name.clone(), detail: detail.into(), retry_after: None })
    };
    // genai ends a cut stream like a whole one, but for the reason.
    match reason.ok_or_else(|| link.route.fault(Fault::Broken))? {
        StopReason::MaxTokens(_) => Ok(Ending::CutOff),
        StopReason::ContentFilter(_) => Ok(Ending::Refused),
        StopReason::Other(reason) => match reason.as_str() {
            "CONTINUATION" => Ok(Ending::CutOff),
            "MALFORMED_FUNCTION_CALL"
            | "UNEXPECTED_TOOL_CALL"
            | "TOO_MANY_TOOL_CALLS"
            | "schema_enforcement_failed" => again("the model made a malformed tool call or reply"),
            "error" | "OTHER" | "insufficient_system_resource" => again("the reply ended in an error"),
            _ => Ok(Ending::Finished),
        },
        _ => Ok(Ending::Finished),
    }
}

fn reply(
    link: &Link<'_>,
    model: &ModelId,
    end: StreamEnd,
    mut frames: Frames,
    usage: Usage,
) -> Result<Reply, ModelError> {
    let ending = ending(link, end.captured_stop_reason.as_ref())?;
    let ending = if frames.is_refused { Ending::Refused } else { ending };
    let (mut text, mut calls, mut kept) = (String::new(), frames.calls(), Kept::default());
    for part in end.captured_content.into_iter().flatten() {
        match part {
            ContentPart::Text(more) => text += &more,
            ContentPart::ToolCall(call) => {
                kept.signatures.push(call.thought_signatures);
                calls.push(ToolCall::new(call.call_id, call.fn_name, call.fn_arguments));
            }
            reasoning => kept.reasoning.push(reasoning),
        }
    }
    text += &frames.text;
    // A filter may have stopped it halfway through one.
    if ending == Ending::Refused {
        calls.clear();
    }
    kept.reasoning.extend(frames.reasoning());
    let echo = (!kept.reasoning.is_empty()).then(|| Echo { model: model.clone(), parts: json!(kept) });
    Ok(Reply { text, calls, usage, ending, echo })
}

fn failure(link: &Link<'_>, model: &ModelId, error: &genai::Error, last_frame: &str) -> ModelError {
    let provider = |detail| ModelError::Provider { route: link.route.name.clone(), detail };
    match error {
        genai::Error::HttpError { status, headers, body, .. } => {
            link.refusal(Some(*status), headers, body, Some(model))
        }
        genai::Error::WebStream { error, .. } => match error.downcast_ref() {
            Some(inner) => failure(link, model, inner, last_frame),
            None => link.route.fault(error.downcast_ref::<reqwest::Error>().map_or(Fault::Broken, Fault::from)),
        },
        genai::Error::ChatResponse { .. } | genai::Error::StreamParse { .. } => {
            match serde_json::from_str::<Value>(last_frame).map(|frame| frame["promptFeedback"]["blockReason"].clone())
            {
                Ok(Value::String(reason)) => {
                    provider(format!("its filter blocked the prompt ({})", link.quote(&reason)))
                }
                Ok(_) => link.refusal(None, &HeaderMap::new(), last_frame, Some(model)),
                // Half a frame.
                Err(_) => link.route.fault(Fault::Broken),
            }
        }
        other => provider(link.quote(&other.to_string())),
    }
}
