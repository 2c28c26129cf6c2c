//! Mends tool calls: those that arrive cut off, malformed or as text, and those that were never answered.

use std::{collections::HashSet, ops::Range};

use serde_json::{Deserializer, Map, Value, json};

use crate::{Ending, Message, Reply, ToolCall, ToolSpec, route::Route};

const CUT_OFF: &str = "This call was cut off at the limit of output tokens and did not run. Send less in each call.";
const NOT_RUN: &str = "This call did not run, because the work was stopped.";
/// What models put around a call that they write as text.
const OPENERS: &[&str] = &["```json", "```", "<tool_call>", "[TOOL_CALLS]", "<|python_tag|>", "[", ","];
const CLOSERS: &[&str] = &["```", "</tool_call>", "]"];
/// What only a model that means to call writes.
const MARKS: &[&str] = &["<tool_call>", "[TOOL_CALLS]", "<|python_tag|>", "<function="];

impl ToolCall {
    /// `arguments` is what the wire held: an object, or text that ought to be one.
    pub(crate) fn new(id: String, name: String, arguments: Value) -> Self {
        let parsed = match arguments {
            Value::Null => Ok(json!({})),
            Value::String(text) if text.trim().is_empty() => Ok(json!({})),
            Value::String(text) => serde_json::from_str(&text).map_err(|cause| format!("are not valid JSON ({cause})")),
            other => Ok(other),
        };
        let arguments = parsed
            .and_then(|value| if value.is_object() { Ok(value) } else { Err("are not a JSON object".into()) })
            .map_err(|fault| format!("This call did not run: its arguments {fault}. Send it again."));
        Self { id, name, arguments }
    }

    /// Providers refuse a conversation that holds malformed arguments, even their own.
    pub(crate) fn sendable_arguments(&self) -> Value {
        self.arguments.clone().unwrap_or_else(|_| json!({}))
    }
}

pub(crate) fn mend(mut reply: Reply, tools: &[ToolSpec], route: &Route) -> Reply {
    if reply.calls.is_empty()
        && !tools.is_empty()
        && route.may_write_calls()
        && let Some(written) = written_calls(&reply.text, tools)
    {
        (reply.text, reply.calls) = written;
    }
    if let (Ending::CutOff, Some(last)) = (reply.ending, reply.calls.last_mut())
        && last.sendable_arguments() == json!({})
    {
        last.arguments = Err(CUT_OFF.into());
    }
    let mut ids = HashSet::new();
    for call in &mut reply.calls {
        if call.id.is_empty() || !ids.insert(call.id.clone()) {
            // Nine letters and digits suit the strictest providers.
            call.id = std::iter::repeat_with(fastrand::alphanumeric).take(9).collect();
        }
    }
    reply
}

/// The conversation as providers demand it: each call followed by one result, and no empty turn.
pub(crate) fn answered(messages: &[Message]) -> Vec<Message> {
    let mut sendable = Vec::new();
    for (index, message) in messages.iter().enumerate() {
        match message {
            Message::User { text } if !text.trim().is_empty() => sendable.push(message.clone()),
            Message::Assistant { text, calls, .. } if !text.trim().is_empty() || !calls.is_empty() => {
                sendable.push(message.clone());
                let turn = messages[index + 1..].iter().take_while(|next| !matches!(next, Message::Assistant { .. }));
                for call in calls {
                    let result =
                        turn.clone().find(|next| matches!(next, Message::Tool { call: id, .. } if *id == call.id));
                    sendable.push(result.cloned().unwrap_or_else(|| Message::result(call, NOT_RUN)));
                }
            }
            _ => {}
        }
    }
    sendable
}

/// Splits text into its prose and the calls to offered tools that are written in it, if there are any. A model that
/// calls stops for the result, so plain JSON with more words after it is an example.
fn written_calls(text: &str, tools: &[ToolSpec]) -> Option<(String, Vec<ToolCall>)> {
    let is_marked = MARKS.iter().any(|mark| text.contains(mark));
    let makes_an_example = |following: &str| !is_marked && following.contains(char::is_alphanumeric);
    let (mut prose, mut calls, mut rest) = (String::new(), Vec::new(), text);
    while let Some((span, call)) = next_call(rest, tools) {
        let (mut before, mut after) = (rest[..span.start].trim_end(), rest[span.end..].trim_start());
        while let Some(shorter) = OPENERS.iter().find_map(|opener| before.strip_suffix(opener)) {
            before = shorter.trim_end();
        }
        while !after.starts_with("```json")
            && let Some(shorter) = CLOSERS.iter().find_map(|closer| after.strip_prefix(closer))
        {
            after = shorter.trim_start();
        }
        if !calls.is_empty() && makes_an_example(before) {
            return None;
        }
        prose += before;
        prose.push('\n');
        calls.push(call);
        rest = after;
    }
    (!calls.is_empty() && !makes_an_example(rest)).then(|| ((prose + rest).trim().to_owned(), calls))
}

fn next_call(text: &str, tools: &[ToolSpec]) -> Option<(Range<usize>, ToolCall)> {
    text.match_indices(['{', '<']).find_map(|(start, _)| {
        let (length, name, arguments) = json_call(&text[start..], tools).or_else(|| tag_call(&text[start..], tools))?;
        Some((start..start + length, ToolCall::new(String::new(), name, arguments)))
    })
}

/// `{"name": "edit", "arguments": {…}}`
fn json_call(text: &str, tools: &[ToolSpec]) -> Option<(usize, String, Value)> {
    let mut values = Deserializer::from_str(text).into_iter::<Value>();
    let Ok(value) = values.next()? else {
        // Broken, but if it plainly began as a call then the model is told so, and can send it again.
        let start: String = text.chars().filter(|c| !c.is_whitespace()).take(80).collect();
        let tool = tools.iter().find(|tool| start.starts_with(&format!("{{\"name\":\"{}\",", tool.name)))?;
        let length = text.find("\n```").unwrap_or(text.len());
        return Some((length, tool.name.clone(), text[..length].into()));
    };
    let call = value.get("function").filter(|inner| inner.is_object()).unwrap_or(&value);
    let name = call.get("name").or(call.get("tool"))?;
    let tool = tools.iter().find(|tool| *name == tool.name)?;
    let arguments = ["arguments", "parameters", "input", "args"].iter().find_map(|key| call.get(key))?;
    // A model that repeats a tool's definition is not calling it.
    (*arguments != tool.parameters).then(|| (values.byte_offset(), tool.name.clone(), arguments.clone()))
}

/// `<function=edit>…</function>`, around JSON or around `<parameter=path>…</parameter>` tags.
fn tag_call(text: &str, tools: &[ToolSpec]) -> Option<(usize, String, Value)> {
    let (name, rest) = text.strip_prefix("<function=")?.split_once('>')?;
    let tool = tools.iter().find(|tool| tool.name == name)?;
    let Some((body, after)) = rest.split_once("</function>") else {
        return Some((text.len(), name.into(), text.into()));
    };
    let parameter = |tagged: &str| {
        let (key, value) = tagged.split_once("</parameter>")?.0.split_once('>')?;
        let value = value.trim_matches('\n');
        let is_text = tool.parameters["properties"][key]["type"] == "string";
        Some((key.to_owned(), serde_json::from_str(value).ok().filter(|_| !is_text).unwrap_or_else(|| value.into())))
    };
    let tagged: Map<_, _> = body.split("<parameter=").skip(1).filter_map(parameter).collect();
    Some((text.len() - after.len(), name.into(), if tagged.is_empty() { body.into() } else { tagged.into() }))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> (String, Vec<Result<Value, String>>) {
        let parameters = json!({"properties": {"path": {"type": "string"}, "line": {"type": "integer"}}});
        let tools = [ToolSpec { name: "edit".into(), description: "".into(), parameters }];
        let (prose, calls) = written_calls(text, &tools).unwrap_or((text.into(), Vec::new()));
        (prose, calls.into_iter().map(|call| call.arguments).collect())
    }

    #[test]
    fn a_call_is_recovered_from_each_common_spelling() {
        for written in [
            r#"{"name": "edit", "arguments": {"path": "7", "line": 2}}"#,
            r#"<tool_call>{"name": "edit", "arguments": "{\"path\": \"7\", \"line\": 2}"}</tool_call>"#,
            "```json\n{\"name\": \"edit\", \"parameters\": {\"path\": \"7\", \"line\": 2}}\n```",
            r#"[TOOL_CALLS][{"type": "function", "function": {"name": "edit", "arguments": {"path": "7", "line": 2}}}]"#,
            r#"<function=edit>{"path": "7", "line": 2}</function>"#,
            "<function=edit>\n<parameter=path>\n7\n</parameter>\n<parameter=line>\n2\n</parameter>\n</function>",
        ] {
            let expected = ("Voilà.".to_owned(), vec![Ok(json!({"path": "7", "line": 2}))]);
            assert_eq!(read(&format!("Voilà.\n{written}")), expected, "{written}");
        }
    }

    #[test]
    fn text_that_names_no_offered_tool_is_left_alone() {
        for text in
            [r#" {"name": "drop", "arguments": {}} "#, r#"{"name": "edit"}"#, "I will edit { a < b", "<function="]
        {
            assert_eq!(read(text), (text.to_owned(), vec![]));
        }
    }

    #[test]
    fn json_that_the_answer_goes_on_from_is_an_example() {
        let call = r#"{"name": "edit", "arguments": {"path": "a"}}"#;
        let fenced = format!("```json\n{call}\n```");
        for text in [
            format!("I would send this, but have not:\n{fenced}\nShall I?"),
            format!("Either\n{fenced}\nor\n{fenced}"),
            format!("[{call}, {call}] would do it."),
            "Like this:\n```json\n{\"name\": \"edit\", \"arguments\": {…}}\n```\nShall I?".into(),
        ] {
            assert_eq!(read(&text), (text.clone(), vec![]));
        }
        let meant = Ok(json!({"path": "a"}));
        assert_eq!(read(&format!("Both.\n{fenced}\n{fenced}")), ("Both.".into(), vec![meant.clone(); 2]));
        assert_eq!(read(&format!("<tool_call>{call}</tool_call> One moment.")), ("One moment.".into(), vec![meant]));
    }

    #[test]
    fn a_broken_written_call_is_answered_and_earlier_ones_are_kept() {
        let (_, calls) = read(r#"[{"name": "edit", "arguments": {}}, {"name": "edit", "arguments": {"path": "a"#);
        assert!(matches!(&calls[..], [Ok(_), Err(fault)] if fault.contains("not valid JSON")), "{calls:?}");
    }
}
