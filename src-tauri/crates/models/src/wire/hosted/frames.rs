//! What a stream's raw frames hold and genai leaves out or misreads: refusals, reasoning that must be sent back, and
//! the whole of a chat completion, which compatible servers each spell a little differently.

use std::time::Instant;

use genai::chat::{ContentPart, CustomPart};
use serde_json::Value;
use whittle_net::{Fault, MAX_BODY_BYTES};

use crate::ToolCall;

#[derive(Default)]
pub(super) struct Frames {
    bytes: usize,
    /// The last that held data.
    pub last: String,
    /// Since when the stream has said nothing.
    pub idle_since: Option<Instant>,
    /// A completion's text, or on the Responses wire its refusal.
    pub text: String,
    pub is_refused: bool,
    pub finish_reason: Option<String>,
    calls: Vec<Call>,
    /// Reasoning that a compatible server wants back, in the field in which it came.
    reasoning: String,
    reasoning_details: Vec<Value>,
}

#[derive(Default)]
struct Call {
    index: Option<u64>,
    id: String,
    name: String,
    arguments: String,
}

impl Frames {
    /// Gives the frame as JSON, which is null for a keep-alive.
    pub fn note(&mut self, frame: String) -> Result<Value, Fault> {
        self.bytes += frame.len();
        if self.bytes > MAX_BODY_BYTES {
            return Err(Fault::TooLarge);
        }
        let json: Value = serde_json::from_str(&frame).unwrap_or_default();
        if !frame.is_empty() {
            self.last = frame;
        }
        self.idle_since = is_idle(&json).then(|| self.idle_since.unwrap_or_else(Instant::now));
        let (choice, delta) = (&json["choices"][0], &json["choices"][0]["delta"]);
        // Mistral sends a list of parts, with its reasoning among them.
        let parts = list(&delta["content"]).filter(|part| part["type"] == "text").map(|part| text(&part["text"]));
        self.text.extend(parts.chain([text(&delta["content"])]));
        let refusal = text(if json["type"] == "response.refusal.delta" { &json["delta"] } else { &delta["refusal"] });
        self.text += refusal;
        self.is_refused |= !refusal.is_empty() || json["response"]["incomplete_details"]["reason"] == "content_filter";
        self.reasoning += text(&delta["reasoning_content"]);
        list(&delta["reasoning_details"]).for_each(|detail| self.note_reasoning(detail));
        list(&delta["tool_calls"]).for_each(|piece| self.note_call(piece));
        if let Some(reason) = choice["finish_reason"].as_str().filter(|reason| !reason.is_empty()) {
            self.finish_reason = Some(reason.into());
        }
        Ok(json)
    }

    /// Indexes may start at 1, be missing, or all be 0, so a new id also begins a call.
    fn note_call(&mut self, piece: &Value) {
        let (index, id, function) = (piece["index"].as_u64(), text(&piece["id"]), &piece["function"]);
        let name = text(&function["name"]);
        let is_new = |call: &Call| {
            !name.is_empty() && !call.name.is_empty() && if id.is_empty() { index.is_none() } else { id != call.id }
        };
        let open = self.calls.iter().rposition(|call| call.index == index).filter(|&open| !is_new(&self.calls[open]));
        let open = open.unwrap_or_else(|| {
            self.calls.push(Call { index, ..Call::default() });
            self.calls.len() - 1
        });
        let call = &mut self.calls[open];
        for (field, value) in [(&mut call.id, id), (&mut call.name, name)] {
            if field.is_empty() {
                *field = value.into();
            }
        }
        match &function["arguments"] {
            whole @ Value::Object(_) => call.arguments = whole.to_string(),
            more => call.arguments += text(more),
        }
    }

    /// OpenRouter streams a block of reasoning in pieces, and its signature last.
    fn note_reasoning(&mut self, piece: &Value) {
        let goes_on = |block: &&mut Value| {
            [&block["type"], &piece["type"]] == ["reasoning.text"; 2] && text(&block["signature"]).is_empty()
        };
        let Some(block) = self.reasoning_details.last_mut().filter(goes_on) else {
            return self.reasoning_details.push(piece.clone());
        };
        match &mut block["text"] {
            Value::String(so_far) => *so_far += text(&piece["text"]),
            none => *none = piece["text"].clone(),
        }
        block["signature"] = piece["signature"].clone();
    }

    pub fn calls(&mut self) -> Vec<ToolCall> {
        self.calls.drain(..).map(|call| ToolCall::new(call.id, call.name, call.arguments.into())).collect()
    }

    /// Of the details, only what is sealed or signed: a provider refuses the rest, or has no use for it.
    pub fn reasoning(self) -> impl Iterator<Item = ContentPart> {
        let is_kept = |block: &Value| block["type"] == "reasoning.encrypted" || !text(&block["signature"]).is_empty();
        let details = self.reasoning_details.into_iter().filter(is_kept);
        let plain = (!self.reasoning.is_empty()).then_some(ContentPart::ReasoningContent(self.reasoning));
        plain.into_iter().chain(details.map(|data| CustomPart { model_iden: None, data }.into()))
    }
}

/// Whether a frame only keeps the connection open.
fn is_idle(json: &Value) -> bool {
    let is_blank = |(name, value): (&String, &Value)| name == "role" || value.is_null() || value == "";
    json.is_null()
        || matches!(text(&json["type"]), "ping" | "keepalive")
        || json["choices"][0]["delta"].as_object().is_some_and(|delta| delta.iter().all(is_blank))
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}
