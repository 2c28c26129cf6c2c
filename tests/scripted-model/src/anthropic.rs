//! A scripted reply as Anthropic's Messages API streams it.

use serde_json::json;

use crate::turn::{End, halves};

pub const PATH: &str = "/v1/messages";

pub fn events(number: usize, model: &str, text: &str, calls: &[(String, String)], end: End) -> String {
    let usage = json!({"input_tokens": 60, "cache_read_input_tokens": 40, "output_tokens": 1});
    let id = format!("msg_{number}");
    let message =
        json!({"id": id, "type": "message", "role": "assistant", "model": model, "content": [], "usage": usage});
    let mut events = vec![json!({"type": "message_start", "message": message})];
    let words = text.split_inclusive(' ').map(|word| json!({"type": "text_delta", "text": word}));
    let text = (!text.is_empty()).then(|| (json!({"type": "text", "text": ""}), words.collect()));
    let uses = calls.iter().enumerate().map(|(index, (name, arguments))| {
        let block = json!({"type": "tool_use", "id": format!("toolu_{number}_{index}"), "name": name, "input": {}});
        (block, halves(arguments).map(|piece| json!({"type": "input_json_delta", "partial_json": piece})).to_vec())
    });
    for (index, (block, deltas)) in text.into_iter().chain(uses).enumerate() {
        events.push(json!({"type": "content_block_start", "index": index, "content_block": block}));
        events
            .extend(deltas.iter().map(|delta| json!({"type": "content_block_delta", "index": index, "delta": delta})));
        events.push(json!({"type": "content_block_stop", "index": index}));
    }
    let reason = match end {
        End::Cut => None,
        End::OutOfTokens => Some("max_tokens"),
        End::Whole if calls.is_empty() => Some("end_turn"),
        End::Whole => Some("tool_use"),
    };
    if let Some(reason) = reason {
        events.push(json!({"type": "message_delta", "delta": {"stop_reason": reason}, "usage": {"output_tokens": 20}}));
        events.push(json!({"type": "message_stop"}));
    }
    events.iter().map(|event| format!("event: {}\ndata: {event}\n\n", event["type"].as_str().unwrap())).collect()
}
