//! Letting Claude Code ask its model once, and reading the reply with what it cost.

use std::{mem, time::Duration};

use serde_json::{Value, json};
use whittle_gate::Usage;
use whittle_models::{Ending, Request, Spent, ToolCall};
use whittle_store::{Code, Error, Result};

use super::process::{PREFIX, Process, SILENCE, Stage, items, silent, text};
use crate::{Conversation, Event, call::ModelCall};

/// Its total is worth only a short wait.
const COUNTING: Duration = Duration::from_secs(2);
/// It starts on calls while the reply still streams. If the stream breaks then, it waits for them and says nothing.
const BROKEN_OFF: Duration = Duration::from_secs(30);

pub(super) struct Reply {
    pub text: String,
    pub calls: Vec<ToolCall>,
    pub ending: Ending,
    /// Of the attempts that are over, and the latest counts of the one under way.
    spent: Spent,
    counts: Option<Value>,
    /// Whether the attempt under way has reached its end.
    whole: bool,
    total: Option<f64>,
}

impl Reply {
    fn count_attempt(&mut self) {
        let Some(counts) = self.counts.take() else { return };
        let count = |name: &str| counts[name].as_u64().and_then(|count| u32::try_from(count).ok()).unwrap_or(0);
        let (cached_tokens, cache_write_tokens) =
            (count("cache_read_input_tokens"), count("cache_creation_input_tokens"));
        self.spent.cut |= !self.whole;
        self.spent.usage += Usage {
            model_calls: 1,
            input_tokens: count("input_tokens").saturating_add(cached_tokens).saturating_add(cache_write_tokens),
            cached_tokens,
            cache_write_tokens,
            output_tokens: count("output_tokens"),
            ..Usage::default()
        };
    }
}

impl Process<'_> {
    /// The reply holds what there was of it, however it ended.
    pub fn reply(&mut self, say: Option<String>, conversation: &mut Conversation) -> (Reply, Result<()>) {
        let (text, calls, spent) = Default::default();
        let mut reply = Reply { text, calls, ending: Ending::Finished, spent, counts: None, whole: false, total: None };
        let outcome = self.costed(say, conversation, &mut reply);
        (reply, outcome)
    }

    fn costed(&mut self, say: Option<String>, conversation: &mut Conversation, reply: &mut Reply) -> Result<()> {
        let (runner, system, tools) = (self.runner, self.system.clone(), self.specs.clone());
        runner.runs.models.recheck(&runner.cleared())?;
        let request = Request { system, messages: conversation.messages.clone(), tools, ..Request::default() };
        let mut call = runner.begin_call(&request)?;
        // Said during a pause, it joins the results of the calls.
        say.iter().for_each(|words| self.link.say(words));
        if let Stage::Paused(pause) = mem::replace(&mut self.stage, Stage::Working) {
            self.link.respond(&pause, Ok(json!({})));
        }
        let outcome = self.listen(&mut call, reply);
        if outcome.as_ref().is_err_and(|error| error.code == Code::Limit) {
            // The next turn starts a session from the latest part of the conversation.
            conversation.claude = None;
        }
        reply.text = mem::take(&mut call.text);
        reply.count_attempt();
        reply.spent.cut |= outcome.as_ref().is_err_and(|error| error.code == Code::Cancelled);
        let total = reply.total.or_else(|| outcome.is_ok().then(|| self.ask_total()).flatten());
        let cost = total.zip(mem::replace(&mut self.total, total)).map(|(now, before)| (now - before) * 1e6);
        reply.spent.usage.cost_micros = cost.filter(|cost| *cost > 0.0).map(|cost| cost.round() as u64);
        call.end(reply.spent, &reply.text, &reply.calls, outcome.as_ref().err())?;
        outcome
    }

    pub fn ask_total(&mut self) -> Option<f64> {
        let response = self.ask(json!({ "subtype": "get_usage", "skip_behaviors": true }), COUNTING).ok()??;
        response["response"]["session"]["total_cost_usd"].as_f64()
    }

    fn listen(&mut self, call: &mut ModelCall<'_>, reply: &mut Reply) -> Result<()> {
        let (mut earlier, mut fault) = (mem::take(&mut self.held), String::new());
        loop {
            let patience = if self.held.is_empty() { SILENCE } else { BROKEN_OFF };
            let message = match earlier.pop_front().map_or_else(|| self.receive(patience), |it| Ok(Some(it)))? {
                Some(message) => message,
                None if reply.calls.is_empty() => return Err(silent()),
                None => break,
            };
            let event = &message["event"];
            let kind = [&event["type"], &message["subtype"]].map(text).concat();
            match (text(&message["type"]), kind.as_str()) {
                ("control_request", _) => self.held.push_back(message),
                // It has asked again by itself, as after a reply that was empty or too long.
                ("stream_event", "message_start") if reply.whole => {
                    self.held.push_back(message);
                    break;
                }
                ("stream_event", "message_start") => {
                    self.discard(reply);
                    call.text.clear();
                    reply.counts = Some(event["message"]["usage"].clone());
                }
                ("stream_event", "content_block_delta") => call.heard(text(&event["delta"]["text"])),
                ("stream_event", "message_delta") => {
                    if let (Some(Value::Object(counts)), Some(latest)) = (&mut reply.counts, event["usage"].as_object())
                    {
                        counts.extend(latest.clone().into_iter().filter(|(_, count)| !count.is_null()));
                    }
                    reply.whole = true;
                    reply.ending = match text(&event["delta"]["stop_reason"]) {
                        "refusal" => Ending::Refused,
                        "max_tokens" | "model_context_window_exceeded" => Ending::CutOff,
                        _ => Ending::Finished,
                    };
                }
                ("stream_event", "message_stop") if reply.whole && !reply.calls.is_empty() => break,
                ("assistant", _) if message["error"].is_string() => fault = text(&message["error"]).into(),
                ("assistant", _) => {
                    let uses = items(&message["message"]["content"]).filter(|block| block["type"] == "tool_use");
                    reply.calls.extend(uses.map(|block| ToolCall {
                        id: text(&block["id"]).into(),
                        name: text(&block["name"]).strip_prefix(PREFIX).unwrap_or(text(&block["name"])).into(),
                        arguments: Ok(block["input"].clone()),
                    }));
                }
                ("system", "api_retry") => {
                    self.discard(reply);
                    let cause = format!("Claude could not answer ({}).", text(&message["error"]).replace('_', " "));
                    call.retrying(
                        &cause,
                        Duration::from_millis(message["retry_delay_ms"].as_f64().unwrap_or(0.0) as u64),
                    );
                }
                ("system", "compact_boundary") => (self.runner.watch)(Event::Shortened),
                ("result", _) => {
                    (self.stage, reply.total) = (Stage::Idle, message["total_cost_usd"].as_f64());
                    reply.calls.clear();
                    if message["is_error"] == true && reply.ending != Ending::Refused {
                        return Err(failure(&message, &fault));
                    }
                    break;
                }
                _ => {}
            }
        }
        self.held.extend(earlier);
        Ok(())
    }

    /// An attempt that broke off is paid for, and none of its calls is run.
    fn discard(&mut self, reply: &mut Reply) {
        reply.count_attempt();
        reply.whole = false;
        reply.calls.clear();
        for request in mem::take(&mut self.held) {
            self.refuse(&request, "Not run.");
        }
    }
}

fn failure(result: &Value, fault: &str) -> Error {
    let said = result["result"].as_str().unwrap_or(text(&result["errors"][0]));
    let said: String = said.trim_end_matches('.').chars().take(400).collect();
    match (fault, text(&result["terminal_reason"])) {
        ("authentication_failed", _) => {
            Error::new(Code::Key, "Claude Code is not logged in. Run `claude auth login` in a terminal, then retry.")
        }
        ("model_not_found", _) => Error::new(Code::Model, format!("{said}. Choose another model.")),
        (_, "prompt_too_long" | "blocking_limit") => {
            Error::new(Code::Limit, "This is too long for the model. Retry with less attached, or start again.")
        }
        _ => Error::new(Code::Model, format!("Claude Code could not answer: {said}. Retry, or choose another route.")),
    }
}
