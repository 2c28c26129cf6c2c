//! One scripted answer, and how it goes onto the wire.

use std::{
    io::{self, Write},
    net::TcpStream,
    time::Duration,
};

use serde_json::{Value, json};

use crate::{Received, Shared, State, anthropic};

const KEEP_ALIVE_EVERY: Duration = Duration::from_millis(50);

/// A scripted reply reports 100 input tokens, 40 of them cached, and 20 output tokens.
#[derive(Clone, Debug)]
pub struct Turn {
    status: u16,
    headers: Vec<(String, String)>,
    body: Body,
    pace: Pace,
}

#[derive(Clone, Debug)]
enum Body {
    Reply { text: String, calls: Vec<(String, String)>, end: End },
    Raw(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum End {
    Whole,
    OutOfTokens,
    Cut,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Pace {
    AtOnce,
    Held,
    Paused,
    Hang,
}

impl Turn {
    fn new(status: u16, content_type: &str, body: Body) -> Self {
        Self { status, headers: Vec::new(), body, pace: Pace::AtOnce }.header("content-type", content_type)
    }

    pub fn text(text: impl Into<String>) -> Self {
        Self::new(200, "text/event-stream", Body::Reply { text: text.into(), calls: Vec::new(), end: End::Whole })
    }

    pub fn call(tool: &str, arguments: Value) -> Self {
        Self::text("").and_call(tool, arguments)
    }

    /// A call whose arguments are sent as they are, JSON or not.
    pub fn malformed_call(tool: &str, arguments: &str) -> Self {
        Self::text("").with_reply(|calls, _| calls.push((tool.into(), arguments.into())))
    }

    /// An HTTP error in OpenAI's shape.
    pub fn error(status: u16, message: &str) -> Self {
        Self::json(status, json!({"error": {"message": message}}))
    }

    pub fn json(status: u16, body: Value) -> Self {
        Self::raw(status, "application/json", body.to_string())
    }

    pub fn raw(status: u16, content_type: &str, body: impl Into<String>) -> Self {
        Self::new(status, content_type, Body::Raw(body.into()))
    }

    /// Sends its headers, then nothing until the server is dropped.
    pub fn hang() -> Self {
        Self { pace: Pace::Hang, ..Self::text("") }
    }

    #[must_use]
    pub fn and_call(self, tool: &str, arguments: Value) -> Self {
        self.with_reply(|calls, _| calls.push((tool.into(), arguments.to_string())))
    }

    /// Ends for want of output tokens, halfway through the arguments of its last call, if it has any.
    #[must_use]
    pub fn out_of_tokens(self) -> Self {
        self.with_reply(|calls, end| {
            *end = End::OutOfTokens;
            if let Some((_, arguments)) = calls.last_mut() {
                *arguments = halves(arguments)[0].to_owned();
            }
        })
    }

    /// Closes the connection before the reply's end.
    #[must_use]
    pub fn cut(self) -> Self {
        self.with_reply(|_, end| *end = End::Cut)
    }

    /// Sends only keep-alive comments until [`crate::ScriptedModel::release`].
    #[must_use]
    pub fn held(self) -> Self {
        Self { pace: Pace::Held, ..self }
    }

    /// Sends the first half of the reply, and the rest after [`crate::ScriptedModel::release`].
    #[must_use]
    pub fn paused(self) -> Self {
        Self { pace: Pace::Paused, ..self }
    }

    #[must_use]
    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }

    fn with_reply(mut self, change: impl FnOnce(&mut Vec<(String, String)>, &mut End)) -> Self {
        let Body::Reply { calls, end, .. } = &mut self.body else { panic!("a raw turn is sent as it is") };
        change(calls, end);
        self
    }

    pub(crate) fn play(
        &self,
        number: usize,
        request: &Received,
        mut stream: &TcpStream,
        shared: &Shared,
    ) -> io::Result<()> {
        let headers: String = self.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        stream
            .write_all(format!("HTTP/1.1 {} Scripted\r\nconnection: close\r\n{headers}\r\n", self.status).as_bytes())?;
        let body = self.body(number, request);
        let [now, later] = if self.pace == Pace::Paused { halves(&body) } else { ["", &body] };
        stream.write_all(now.as_bytes())?;
        let waiting = |state: &mut State| match self.pace {
            Pace::AtOnce => false,
            Pace::Held | Pace::Paused => !state.stopped && !state.released,
            Pace::Hang => !state.stopped,
        };
        while shared.changed.wait_timeout_while(shared.lock(), KEEP_ALIVE_EVERY, waiting).unwrap().1.timed_out() {
            if self.pace == Pace::Held {
                stream.write_all(b": waiting\n\n")?;
            }
        }
        stream.write_all(later.as_bytes())
    }

    fn body(&self, number: usize, request: &Received) -> String {
        match &self.body {
            Body::Raw(body) => body.clone(),
            Body::Reply { text, calls, end } if request.path.starts_with(anthropic::PATH) => {
                let model = request.body["model"].as_str().unwrap_or_default();
                anthropic::events(number, model, text, calls, *end)
            }
            Body::Reply { text, calls, end } => events(number, text, calls, *end),
        }
    }
}

/// Text and arguments come in pieces, as they do from a real model.
fn events(number: usize, text: &str, calls: &[(String, String)], end: End) -> String {
    let delta = |delta: Value| json!({"choices": [{"index": 0, "delta": delta, "finish_reason": null}]});
    let mut chunks = vec![delta(json!({"role": "assistant"}))];
    chunks.extend(text.split_inclusive(' ').map(|word| delta(json!({"content": word}))));
    for (index, (name, arguments)) in calls.iter().enumerate() {
        let (id, function) = (format!("call_{number}_{index}"), json!({"name": name, "arguments": ""}));
        let piece = |piece| json!({"tool_calls": [{"index": index, "function": {"arguments": piece}}]});
        chunks
            .push(delta(json!({"tool_calls": [{"index": index, "id": id, "type": "function", "function": function}]})));
        chunks.extend(halves(arguments).map(piece).map(delta));
    }
    let data = |chunks: &[Value]| chunks.iter().map(|chunk| format!("data: {chunk}\n\n")).collect::<String>();
    let reason = match end {
        End::Cut => return data(&chunks),
        End::OutOfTokens => "length",
        End::Whole if calls.is_empty() => "stop",
        End::Whole => "tool_calls",
    };
    let usage = json!({"prompt_tokens": 100, "completion_tokens": 20, "prompt_tokens_details": {"cached_tokens": 40}});
    chunks.push(json!({"choices": [{"index": 0, "delta": {}, "finish_reason": reason}]}));
    chunks.push(json!({"choices": [], "usage": usage}));
    data(&chunks) + "data: [DONE]\n\n"
}

pub(crate) fn halves(text: &str) -> [&str; 2] {
    text.split_at(text.floor_char_boundary(text.len() / 2)).into()
}
