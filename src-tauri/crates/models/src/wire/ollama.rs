//! Ollama's own wire. Its OpenAI-compatible one cannot set the context, and silently cuts a prompt to fit.

use reqwest::header::HeaderMap;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use whittle_net::Fault;

use super::{Link, Meter};
use crate::{Echo, Ending, Message, ModelError, ModelId, Progress, Reply, Request, ToolCall, route::Route};

/// Room for a build, without the memory that a model's full context takes. It is the same for every call, because
/// changing it reloads the model.
const NUM_CTX: u32 = 32_768;
const BYTES_PER_TOKEN: usize = 4;

/// What Ollama knows of one model.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Card {
    capabilities: Option<Vec<String>>,
    model_info: Option<Map<String, Value>>,
    remote_host: String,
}

impl Card {
    /// Presumed where Ollama does not say.
    pub fn can(&self, capability: &str) -> bool {
        self.capabilities.as_ref().is_none_or(|all| all.iter().any(|one| one == capability))
    }

    fn context_length(&self) -> Option<u32> {
        let (_, length) = self.model_info.as_ref()?.iter().find(|(name, _)| name.ends_with(".context_length"))?;
        length.as_u64()?.try_into().ok()
    }
}

/// The context that a model is loaded with, given the most that it can take.
pub(crate) fn context(route: &Route, most: Option<u32>) -> u32 {
    route.num_ctx.unwrap_or(NUM_CTX).min(most.unwrap_or(u32::MAX))
}

/// Also tells the policy whether the model runs on another host.
pub(crate) async fn card(link: &Link<'_>, model: &ModelId) -> Result<Card, ModelError> {
    let shown = link.json(link.post("show", &json!({"model": model.model()}), model).await?).await?;
    let card: Card = serde_json::from_value(shown).map_err(|_| link.route.stranger())?;
    link.models.note_window(model, card.context_length().map(u64::from));
    let mut forwarded = link.models.forwarded.lock();
    if card.remote_host.is_empty() {
        forwarded.remove(model);
    } else {
        forwarded.insert(model.clone());
    }
    Ok(card)
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Chunk {
    error: Option<Value>,
    message: Value,
    done: bool,
    done_reason: String,
    prompt_eval_count: u32,
}

pub(crate) async fn chat(
    link: &Link<'_>,
    model: &ModelId,
    card: &Card,
    request: &Request,
    meter: &mut Meter,
    on: &mut (dyn FnMut(Progress) + Send),
) -> Result<Reply, ModelError> {
    if !request.tools.is_empty() && !card.can("tools") {
        return Err(ModelError::NoTools { model: model.clone() });
    }
    let most = card.context_length().unwrap_or(u32::MAX);
    let num_ctx = context(link.route, card.context_length());
    let oversized = || {
        let hint = if num_ctx < most { ", which `num_ctx` on its route can raise" } else { "" };
        ModelError::Oversized { model: model.clone(), detail: format!("its context is {num_ctx} tokens{hint}") }
    };
    let body = body(model, request, num_ctx);
    // Refused here as well as by `truncate`, which an older Ollama ignores.
    if (body["messages"].to_string().len() + body["tools"].to_string().len()) / BYTES_PER_TOKEN > num_ctx as usize {
        return Err(oversized());
    }
    let mut lines = link.post("chat", &body, model).await.map_err(|error| match error {
        ModelError::Oversized { .. } => oversized(),
        other => other,
    })?;
    meter.is_taken = true;
    let (mut text, mut thinking, mut calls) = (String::new(), String::new(), Vec::new());
    while let Some(line) = lines.line().await.map_err(|fault| link.route.fault(fault))? {
        let chunk = match serde_json::from_str::<Chunk>(&line) {
            Ok(chunk) if chunk.error.is_none() => chunk,
            Ok(_) => return Err(link.refusal(None, &HeaderMap::new(), &line, Some(model))),
            // A blank line, or the last one of a cut stream.
            Err(cause) if cause.is_eof() => continue,
            Err(_) => return Err(link.route.stranger()),
        };
        let string = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let more = string(&chunk.message["content"]);
        text += &more;
        thinking += &string(&chunk.message["thinking"]);
        meter.heard = text.len() + thinking.len();
        on(if more.is_empty() { Progress::Alive } else { Progress::Text(more) });
        for call in chunk.message["tool_calls"].as_array().into_iter().flatten() {
            let function = &call["function"];
            calls.push(ToolCall::new(string(&call["id"]), string(&function["name"]), function["arguments"].clone()));
        }
        if chunk.done {
            meter.note(&serde_json::from_str(&line).unwrap_or_default());
            if chunk.prompt_eval_count >= num_ctx {
                return Err(oversized());
            }
            let ending = if chunk.done_reason == "length" { Ending::CutOff } else { Ending::Finished };
            // A model goes on from its thinking once its calls are answered.
            let echo = (!thinking.is_empty() && !calls.is_empty())
                .then(|| Echo { model: model.clone(), parts: thinking.into() });
            return Ok(Reply { text, calls, usage: meter.usage(), ending, echo });
        }
    }
    Err(link.route.fault(Fault::Broken))
}

fn body(model: &ModelId, request: &Request, num_ctx: u32) -> Value {
    let system = (!request.system.is_empty()).then(|| json!({"role": "system", "content": request.system}));
    let mut open: &[ToolCall] = &[];
    let turns = request.messages.iter().map(|message| match message {
        Message::User { text } => json!({"role": "user", "content": text}),
        Message::Assistant { text, calls, echo } => {
            open = calls;
            let call = |call: &ToolCall| {
                json!({"id": call.id, "function": {"name": call.name, "arguments": call.sendable_arguments()}})
            };
            let calls: Value = calls.iter().map(call).collect();
            let mut turn = json!({"role": "assistant", "content": text, "tool_calls": calls});
            if let Some(echo) = echo.as_ref().filter(|echo| echo.model == *model && echo.parts.is_string()) {
                turn["thinking"] = echo.parts.clone();
            }
            turn
        }
        Message::Tool { call, text } => {
            let name = open.iter().find(|open| open.id == *call).map(|open| &open.name);
            json!({"role": "tool", "tool_call_id": call, "tool_name": name, "content": text})
        }
    });
    let mut body = json!({
        "model": model.model(),
        "messages": system.into_iter().chain(turns).collect::<Value>(),
        "stream": true,
        // Fail on a long prompt, and stop at a full context, where Ollama would drop the oldest part.
        "truncate": false,
        "shift": false,
        "options": {"num_ctx": num_ctx},
    });
    if let Some(most) = request.max_output_tokens {
        body["options"]["num_predict"] = most.into();
    }
    if !request.tools.is_empty() {
        let tools = request.tools.iter().map(|tool| {
            let function = json!({"name": tool.name, "description": tool.description, "parameters": tool.parameters});
            json!({"type": "function", "function": function})
        });
        body["tools"] = tools.collect();
    }
    if let Some(schema) = &request.schema {
        body["format"] = schema.clone();
    }
    body
}
