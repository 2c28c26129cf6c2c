//! Letting Claude Code ask its model, and reading the reply with what it cost. It asks again by itself after an
//! attempt that was broken, empty, refused or too long. Those attempts are one reply, as it gives them one price.

use std::{mem, time::Duration};

use serde_json::{Value, json};
use whittle_gate::Usage;
use whittle_models::{Ending, Request, Spent, ToolCall};
use whittle_store::{Code, Error, Result};

use super::{
    fresh::REFUSED_KEY,
    link::Link,
    process::{Process, SILENCE, Stage, items, silent, text},
    program::Grant,
};
use crate::{Conversation, Event, call::ModelCall};

const COUNTING: Duration = Duration::from_secs(30);
/// Its first retry can follow a renewed login. The rest would only keep the person waiting for minutes.
const REFUSED_LOGINS: u64 = 2;
const LOGGED_OUT: &str = "authentication_failed";

pub(super) struct Reply {
    pub text: String,
    pub calls: Vec<ToolCall>,
    pub ending: Ending,
    /// Of the attempts that are over, and the latest counts of the one under way.
    spent: Spent,
    counts: Option<Value>,
    attempt: Attempt,
    /// The text of earlier attempts, which this one goes on from.
    kept: String,
    /// What its session holds of this attempt's text. After a broken stream it goes on from there.
    saved: String,
    total: Option<f64>,
}

#[derive(Clone, Copy, PartialEq)]
enum Attempt {
    /// None has begun to stream.
    Absent,
    Streaming,
    Whole,
}

impl Reply {
    fn count_attempt(&mut self) {
        let Some(counts) = self.counts.take() else { return };
        let count = |name: &str| counts[name].as_u64().and_then(|count| u32::try_from(count).ok()).unwrap_or(0);
        let (cached_tokens, cache_write_tokens) =
            (count("cache_read_input_tokens"), count("cache_creation_input_tokens"));
        self.spent.cut |= self.attempt == Attempt::Streaming;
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
        let ((text, calls, spent, counts, kept, saved, total), attempt) = (Default::default(), Attempt::Absent);
        let mut reply = Reply { text, calls, ending: Ending::Finished, spent, counts, attempt, kept, saved, total };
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
        let is_fresh = matches!(self.grant, Grant::Fresh(_));
        let outcome = self.listen(&mut call, reply).map_err(|error| match error.code {
            Code::Key if is_fresh => Error::new(Code::Key, REFUSED_KEY),
            _ => error,
        });
        if outcome.as_ref().is_err_and(|error| error.code == Code::Limit) {
            // The next turn starts a session from the latest part of the conversation.
            conversation.claude = None;
        }
        reply.text = mem::take(&mut call.text);
        reply.count_attempt();
        reply.spent.cut |= outcome.as_ref().is_err_and(|error| error.code == Code::Cancelled);
        let total = reply.total.or_else(|| if outcome.is_ok() { self.ask_total() } else { self.interrupt() });
        let cost = total.zip(mem::replace(&mut self.total, total)).map(|(now, before)| (now - before) * 1e6);
        reply.spent.usage.cost_micros = cost.filter(|cost| *cost > 0.0).map(|cost| cost.round() as u64);
        // The route's health is that of the person's own login.
        if !is_fresh {
            runner.runs.models.fared_elsewhere(runner.cleared().model().route(), outcome.as_ref().err());
        }
        call.end(reply.spent, &reply.text, &reply.calls, outcome.as_ref().err())?;
        outcome
    }

    pub fn ask_total(&mut self) -> Option<f64> {
        let response = self.ask(json!({ "subtype": "get_usage", "skip_behaviors": true }), COUNTING).ok()??;
        response["response"]["session"]["total_cost_usd"].as_f64()
    }

    /// Gives its total, with what it spent on the reply that this cuts short.
    fn interrupt(&mut self) -> Option<f64> {
        self.link.interrupt(self.runner.runtime())?["total_cost_usd"].as_f64()
    }

    fn listen(&mut self, call: &mut ModelCall<'_>, reply: &mut Reply) -> Result<()> {
        let (mut earlier, mut fault) = (mem::take(&mut self.held), String::new());
        loop {
            let message = match earlier.pop_front() {
                Some(message) => message,
                None => self.receive(SILENCE)?.ok_or_else(silent)?,
            };
            let event = &message["event"];
            let kind = [&event["type"], &message["subtype"]].map(text).concat();
            match (text(&message["type"]), kind.as_str()) {
                // It starts on calls while the reply still streams. They wait for its end.
                ("control_request", _) => {
                    self.held.push_back(message);
                    if reply.attempt != Attempt::Streaming && !reply.calls.is_empty() {
                        break;
                    }
                }
                ("stream_event", "message_start") => {
                    self.end_attempt(reply);
                    call.text.clone_from(&reply.kept);
                    (reply.attempt, reply.counts) = (Attempt::Streaming, Some(event["message"]["usage"].clone()));
                }
                ("stream_event", "content_block_delta") => call.heard(text(&event["delta"]["text"])),
                ("stream_event", "message_delta") => {
                    if let (Some(Value::Object(counts)), Some(latest)) = (&mut reply.counts, event["usage"].as_object())
                    {
                        counts.extend(latest.clone().into_iter().filter(|(_, count)| !count.is_null()));
                    }
                    reply.attempt = Attempt::Whole;
                    reply.ending = match text(&event["delta"]["stop_reason"]) {
                        "refusal" => Ending::Refused,
                        "max_tokens" | "model_context_window_exceeded" => Ending::CutOff,
                        _ => Ending::Finished,
                    };
                }
                // Even if the stream broke: it goes on with the calls that were complete.
                ("stream_event", "message_stop") if !reply.calls.is_empty() => break,
                ("assistant", _) if message["error"].is_string() => fault = text(&message["error"]).into(),
                ("assistant", _) => {
                    // Behind a gateway that cannot stream, this is all there is.
                    if reply.attempt == Attempt::Absent {
                        reply.counts = Some(message["message"]["usage"].clone());
                        items(&message["message"]["content"]).for_each(|block| call.heard(text(&block["text"])));
                    }
                    reply.saved.extend(items(&message["message"]["content"]).map(|block| text(&block["text"])));
                    let uses = items(&message["message"]["content"]).filter(|block| block["type"] == "tool_use");
                    reply.calls.extend(uses.map(|block| ToolCall {
                        id: text(&block["id"]).into(),
                        name: self.own_name(text(&block["name"])).into(),
                        arguments: Ok(block["input"].clone()),
                    }));
                }
                ("system", "api_retry") => {
                    if message["error"] == LOGGED_OUT && message["attempt"].as_u64() >= Some(REFUSED_LOGINS) {
                        return Err(failure(&self.link, &message, LOGGED_OUT));
                    }
                    self.end_attempt(reply);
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
                        return Err(failure(&self.link, &message, &fault));
                    }
                    break;
                }
                _ => {}
            }
        }
        self.held.extend(earlier);
        Ok(())
    }

    /// Makes way for another. This one is paid for, and none of its calls is run.
    fn end_attempt(&mut self, reply: &mut Reply) {
        reply.count_attempt();
        let said = mem::take(&mut reply.saved);
        match (mem::replace(&mut reply.attempt, Attempt::Absent), reply.ending) {
            (_, Ending::Refused) => {}
            // One of the person's hooks has told it to go on.
            (Attempt::Whole, Ending::Finished) if !said.is_empty() => reply.kept += &(said + "\n\n"),
            _ => reply.kept += &said,
        }
        reply.ending = Ending::Finished;
        reply.calls.clear();
        for request in mem::take(&mut self.held) {
            self.refuse(&request, "Not run.");
        }
    }
}

fn failure(link: &Link, result: &Value, fault: &str) -> Error {
    let said = link.without_keys(result["result"].as_str().unwrap_or(text(&result["errors"][0])));
    let said: String = said.trim_end_matches('.').chars().take(400).collect();
    match (fault, text(&result["terminal_reason"])) {
        (LOGGED_OUT, _) => Error::new(
            Code::Key,
            "Claude Code is not logged in, or its key was refused. Run `claude auth login` in a terminal, or mend \
             ANTHROPIC_API_KEY if you have set it. Then retry.",
        ),
        ("model_not_found", _) => Error::new(Code::Model, format!("{said}. Choose another model.")),
        (_, "prompt_too_long" | "blocking_limit") => {
            Error::new(Code::Limit, "This is too long for the model. Retry with less attached, or start again.")
        }
        _ => Error::new(Code::Model, format!("Claude Code could not answer: {said}. Retry, or choose another route.")),
    }
}
