//! The Anthropic, OpenAI, Gemini and OpenAI-compatible wires, through genai. It is given its target and its HTTP
//! client, so it guesses no provider from a model's name and reads nothing from the environment.

mod prompt;

use futures::StreamExt;
use genai::{
    ModelIden, ServiceTarget,
    adapter::AdapterKind,
    chat::{ChatOptions, ChatStreamEvent, ContentPart, CustomPart, JsonSpec, ReasoningEffort, StopReason, StreamEnd},
    resolver::{AuthData, Endpoint},
};
use prompt::Kept;
use reqwest::header::HeaderMap;
use serde_json::{Value, json};
use tokio::sync::mpsc;
use tracing::{instrument::WithSubscriber, subscriber::NoSubscriber};
use whittle_net::{Fault, MAX_BODY_BYTES};
use whittle_store::content_hash;

use super::Link;
use crate::{Echo, Ending, ModelError, ModelId, Progress, Reply, Request, RouteKind, ToolCall, Usage};

pub(crate) async fn chat(
    link: &Link<'_>,
    model: &ModelId,
    request: &Request,
    on: &mut (dyn FnMut(Progress) + Send),
) -> Result<Reply, ModelError> {
    // genai's events leave out keep-alives and the detail of some errors. Its raw frames have both.
    let (tap, mut tapped) = mpsc::unbounded_channel();
    let options =
        options(link, model, request).with_raw_frame_fn(move |_, frame| drop(tap.send(frame.data.to_owned())));
    let mut frames = Frames::default();
    let prompt = prompt::of(request, model, link.route.kind);
    let start = async {
        let client = genai::Client::builder().with_reqwest(link.client.clone()).build()?;
        client.exec_chat_stream(target(link, model), prompt, Some(&options)).await
    };
    let mut events = start.await.map_err(|error| failure(link, model, &error, ""))?.stream;
    loop {
        let event = tokio::select! {
            biased;
            Some(frame) = tapped.recv() => {
                frames.note(frame).map_err(|fault| link.route.fault(fault))?;
                on(Progress::Alive);
                continue;
            }
            // genai logs error bodies, which can repeat the key or the prompt.
            event = events.next().with_subscriber(NoSubscriber::new()) => event,
        };
        while let Ok(frame) = tapped.try_recv() {
            frames.note(frame).map_err(|fault| link.route.fault(fault))?;
        }
        match event.transpose().map_err(|error| failure(link, model, &error, &frames.last))? {
            Some(ChatStreamEvent::Chunk(chunk)) => on(Progress::Text(chunk.content)),
            Some(ChatStreamEvent::End(end)) => return reply(link, model, end, frames),
            Some(_) => on(Progress::Alive),
            None => return Err(link.route.fault(Fault::Broken)),
        }
    }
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
    let mut options = ChatOptions::default().with_capture_usage(true).with_capture_content(true);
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

#[derive(Default)]
struct Frames {
    bytes: usize,
    /// The last that held data.
    last: String,
    /// Reasoning that a compatible server wants back, in the field in which it came.
    reasoning: String,
    sealed_reasoning: Vec<Value>,
}

impl Frames {
    fn note(&mut self, frame: String) -> Result<(), Fault> {
        self.bytes += frame.len();
        if let Ok(json) = serde_json::from_str::<Value>(&frame) {
            let delta = &json["choices"][0]["delta"];
            self.reasoning += delta["reasoning_content"].as_str().unwrap_or_default();
            let details = delta["reasoning_details"].as_array().into_iter().flatten();
            self.sealed_reasoning.extend(details.filter(|detail| detail["type"] == "reasoning.encrypted").cloned());
        }
        if !frame.is_empty() {
            self.last = frame;
        }
        if self.bytes > MAX_BODY_BYTES { Err(Fault::TooLarge) } else { Ok(()) }
    }
}

fn reply(link: &Link<'_>, model: &ModelId, end: StreamEnd, frames: Frames) -> Result<Reply, ModelError> {
    let busy =
        |detail: &str| ModelError::Busy { route: link.route.name.clone(), detail: detail.into(), retry_after: None };
    let ending = match &end.captured_stop_reason {
        // On the Gemini and Responses wires, genai ends a cut stream like a whole one, but for the reason.
        None if frames.last != "[DONE]" => return Err(link.route.fault(Fault::Broken)),
        Some(StopReason::MaxTokens(_)) => Ending::CutOff,
        Some(StopReason::ContentFilter(_)) => Ending::Refused,
        Some(StopReason::Other(reason)) if reason == "MALFORMED_FUNCTION_CALL" => {
            return Err(busy("the model made a malformed tool call"));
        }
        Some(StopReason::Other(reason)) if reason == "error" => return Err(busy("the reply ended in an error")),
        _ => Ending::Finished,
    };
    let (mut text, mut calls, mut kept) = (String::new(), Vec::new(), Kept::default());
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
    kept.reasoning.extend((!frames.reasoning.is_empty()).then_some(ContentPart::ReasoningContent(frames.reasoning)));
    kept.reasoning.extend(frames.sealed_reasoning.into_iter().map(|data| CustomPart { model_iden: None, data }.into()));
    let echo = (!kept.reasoning.is_empty()).then(|| Echo { model: model.clone(), parts: json!(kept) });
    let counted = end.captured_usage.unwrap_or_default();
    let count = |tokens: Option<i32>| tokens.unwrap_or(0).max(0).unsigned_abs();
    let usage = Usage {
        model_calls: 1,
        input_tokens: count(counted.prompt_tokens),
        cached_tokens: count(counted.prompt_tokens_details.and_then(|details| details.cached_tokens)),
        output_tokens: count(counted.completion_tokens),
    };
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
