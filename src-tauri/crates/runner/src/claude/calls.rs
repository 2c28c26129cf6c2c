//! Taking a reply's calls one at a time. Whittle runs its own tools, and Claude Code runs one of its own only inside
//! the gate. Each call is put to Whittle twice, by a hook and a permission prompt, as settings can silence either.

use std::path::Path;

use serde_json::{Value, json};
use whittle_gate::ToolUse;
use whittle_models::{Message, ToolCall};
use whittle_store::{Code, Error, Result, content_hash};

use super::{
    fresh::ASK,
    process::{AFTER_CALLS, BEFORE_CALL, PREFIX, Process, SILENCE, Stage, silent, text},
    program::Grant,
    reply::Reply,
};
use crate::{Conversation, Halt, Step, ToolError, ToolOutcome, toolset::Toolset};

const NOT_RUN: &str = "Not run.";
pub(super) const NOT_GRANTED: &str = "That tool cannot be used here.";
const BEGUN: &str = "The call had begun, so check what it did before repeating it.";
const CHANGED: &str = "One of your Claude Code hooks changed the call, so it was asked about again.";
const UNASKED: &str = "Claude Code used a tool without asking Whittle, so it was stopped. Check that `claude` is not a \
    script that skips permissions, or choose another route.";

/// What Claude Code does next about one call.
enum Move {
    Asks(Value),
    Ends { result: String, failed: bool },
}

impl Process<'_> {
    /// Leaves it paused before its next request. Gives what the task yields, if a tool finished it.
    pub fn answer_all<T>(
        &mut self,
        reply: &Reply,
        tools: &mut Toolset<'_, T>,
        conversation: &mut Conversation,
    ) -> Result<Option<T>, Halt> {
        let (text, calls) = (reply.text.clone(), reply.calls.clone());
        conversation.messages.push(Message::Assistant { text, calls, echo: None });
        let mut outcome = Ok(());
        for call in &reply.calls {
            let result = outcome.clone().and_then(|()| self.answer(call, &reply.calls, tools));
            outcome = result.as_ref().map(drop).map_err(Error::clone);
            conversation.messages.push(Message::result(call, result.unwrap_or_else(|_| NOT_RUN.into())));
        }
        let paused = outcome.and_then(|()| self.pause());
        // After a turn that was cut short its session may lack a result, so the next turn repeats these messages.
        if paused.is_ok() {
            self.has_heard(conversation);
        }
        match tools.end_round()? {
            None => Ok(paused.map(|()| None)?),
            finished => Ok(finished),
        }
    }

    fn answer<T>(&mut self, call: &ToolCall, all: &[ToolCall], tools: &mut Toolset<'_, T>) -> Result<String> {
        let ours = self.specs.iter().any(|spec| spec.name == call.name);
        loop {
            let message = match self.next_move(call, all)? {
                Move::Asks(message) => message,
                Move::Ends { failed: false, .. } => {
                    let unasked = &mut || Err(ToolError::Fatal(Error::new(Code::Model, UNASKED)));
                    return Ok(tools.answer_with(call, Some(unasked)).0);
                }
                // It has turned the call down itself.
                Move::Ends { result, .. } if ours || self.offered.contains(&call.name) => {
                    return Ok(tools.answer_with(call, Some(&mut || Err(failure(call, result.clone())))).0);
                }
                Move::Ends { .. } => return Ok(tools.answer(call).0),
            };
            let request = &message["request"];
            if request["subtype"] == "mcp_message" {
                let (result, outcome) = tools.answer(call);
                self.give(&message, &result, outcome != ToolOutcome::Done);
                return Ok(result);
            }
            let source = &details(request)["mcp_server"]["source"];
            let tool = text(&details(request)["tool_name"]);
            let is_served = tool.starts_with(PREFIX) || self.served_as(tool).1 != tool;
            if ours && is_served && (source.is_null() || source == "sdk") {
                // Whittle's tools pass the gate as they run.
                self.allow(&message, input(request));
                continue;
            }
            let mut open = Some(message);
            let (result, _) = tools.answer_with(call, Some(&mut || self.pass(&mut open, call, all)));
            if let Some(message) = open {
                self.refuse(&message, &result);
            }
            return Ok(result);
        }
    }

    /// `open` is the request that awaits a response. It is left there if the answer is no.
    fn pass<T>(&mut self, open: &mut Option<Value>, call: &ToolCall, all: &[ToolCall]) -> Result<Step<T>, ToolError> {
        let asked = open.clone().unwrap_or_default();
        let (runner, details, input) = (self.runner, details(&asked["request"]), input(&asked["request"]));
        let (tool, here) =
            (text(&details["tool_name"]), details["cwd"].as_str().map_or(&*self.bounds.folder, Path::new));
        let verdict = match self.grant {
            Grant::Nothing => Err(NOT_GRANTED),
            // A denial would drop the reply's other calls, which a check has to see.
            Grant::Fresh(fresh) => Ok(fresh.judge(tool, input).map_err(ToolError::tell)?),
            Grant::BuiltIn | Grant::OwnSettings => self.bounds.judge(tool, input, here),
        };
        let verdict = verdict.map_err(|cause| Error::new(Code::Denied, cause))?;
        let (classification, trust) = verdict.brings;
        if !runner.may_see(classification) {
            // Refused, before the person is asked in vain.
            runner.reads(classification, trust)?;
        }
        let wanted = ToolUse {
            caller: runner.caller(),
            toolbox: "claude-code",
            toolbox_name: "Claude Code",
            tool,
            effect: verdict.effect,
            input,
            description: verdict.description,
            fingerprint: None,
            warning: verdict.warning,
        };
        let ended = runner.gate().pass_tool(wanted, |_| {
            runner.reads(classification, trust)?;
            let allowed = match self.grant {
                Grant::Fresh(fresh) if tool == ASK => fresh.answered(input),
                _ => input.clone(),
            };
            // The hook asks first, and then the permission prompt.
            while let Some(request) = open.take_if(|open| self::input(&open["request"]) == input) {
                self.allow(&request, &allowed);
                match self.next_move(call, all).map_err(|cause| Error::new(cause.code, format!("{cause} {BEGUN}")))? {
                    Move::Asks(again) => *open = Some(again),
                    Move::Ends { result, failed } => return Ok((result, failed)),
                }
            }
            Err(Error::new(Code::Conflict, CHANGED))
        });
        match ended {
            Ok((result, false)) => Ok(Step::Continue(result)),
            Ok((result, true)) => Err(failure(call, result)),
            Err(_) if open.as_ref().is_some_and(|open| *open != asked) => self.pass(open, call, all),
            Err(error) => Err(error.into()),
        }
    }

    /// Requests about the reply's other calls wait their turn.
    fn next_move(&mut self, call: &ToolCall, all: &[ToolCall]) -> Result<Move> {
        loop {
            if let Some((result, failed)) = self.results.remove(&call.id) {
                return Ok(Move::Ends { result, failed });
            }
            let about = self.held.iter().position(|message| call_of(message) == Some(call.id.as_str()));
            if let Some(message) = about.and_then(|index| self.held.remove(index)) {
                return Ok(Move::Asks(message));
            }
            if self.held.iter().any(ends_calls) {
                return Ok(Move::Ends { result: NOT_RUN.into(), failed: true });
            }
            self.hold_next(all)?;
        }
    }

    fn pause(&mut self) -> Result<()> {
        let end = loop {
            match self.held.iter().position(ends_calls) {
                Some(end) => break end,
                None => self.hold_next(&[])?,
            }
        };
        self.held.drain(..end);
        self.results.clear();
        // A turn that has ended instead is read as the next reply.
        if let Some(pause) = self.held.pop_front_if(|message| message["type"] == "control_request") {
            self.stage = Stage::Paused(pause);
        }
        Ok(())
    }

    fn hold_next(&mut self, all: &[ToolCall]) -> Result<()> {
        let message = self.receive(SILENCE)?.ok_or_else(silent)?;
        match call_of(&message) {
            Some(id) if !all.iter().any(|call| call.id == id) => self.refuse(&message, NOT_GRANTED),
            _ => self.held.push_back(message),
        }
        Ok(())
    }

    fn allow(&self, message: &Value, input: &Value) {
        self.link.respond(
            message,
            Ok(match text(&message["request"]["subtype"]) {
                "can_use_tool" => json!({ "behavior": "allow", "updatedInput": input }),
                _ => json!({ "hookSpecificOutput": { "hookEventName": BEFORE_CALL, "permissionDecision": "allow" } }),
            }),
        );
    }

    pub fn refuse(&self, message: &Value, cause: &str) {
        let decision =
            json!({ "hookEventName": BEFORE_CALL, "permissionDecision": "deny", "permissionDecisionReason": cause });
        match text(&message["request"]["subtype"]) {
            "mcp_message" => self.give(message, cause, true),
            "can_use_tool" => self.link.respond(message, Ok(json!({ "behavior": "deny", "message": cause }))),
            _ => self.link.respond(message, Ok(json!({ "hookSpecificOutput": decision }))),
        }
    }

    fn give(&self, message: &Value, result: &str, failed: bool) {
        self.respond_as_server(message, json!({ "content": [{ "type": "text", "text": result }], "isError": failed }));
    }
}

/// The kind goes into the ledger, which holds no result, so a hash tells one failure from another.
fn failure(call: &ToolCall, text: String) -> ToolError {
    let kind = format!("{} failed ({}).", call.name, &content_hash([&text])[..8]);
    ToolError::Tell { text, kind }
}

/// A hook's request holds within it what a permission prompt has at its top.
fn details(request: &Value) -> &Value {
    if request["subtype"] == "hook_callback" { &request["input"] } else { request }
}

fn input(request: &Value) -> &Value {
    if request["subtype"] == "hook_callback" { &request["input"]["tool_input"] } else { &request["input"] }
}

/// The call that a message asks about, if it is such a request.
fn call_of(message: &Value) -> Option<&str> {
    let request = message.get("request").filter(|_| !ends_calls(message))?;
    let of_ours = request["message"]["params"]["_meta"]["claudecode/toolUseId"].as_str();
    Some(of_ours.unwrap_or(text(&details(request)["tool_use_id"])))
}

fn ends_calls(message: &Value) -> bool {
    message["request"]["callback_id"] == AFTER_CALLS
        || message["type"] == "result"
        || message["event"]["type"] == "message_start"
}
