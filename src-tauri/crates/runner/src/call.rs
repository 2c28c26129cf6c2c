//! One call to the model: within the budget and in the ledger before it starts, and costed however it ends.

use std::time::{Duration, Instant};

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::json;
use whittle_costs::{Meter, Spender};
use whittle_gate::{EventId, EventKind, Usage};
use whittle_models::{Audio, Ending, ModelError, Progress, Reply, Request, Spent, ToolCall};
use whittle_store::{Classification, Code, Error, Result, RunId};

use crate::{Conversation, Event, Runner, SAME_FAILURES, schema, window};

/// What a budget sets aside for a reply that has no limit of its own.
const PRESUMED_REPLY_TOKENS: u32 = 4_000;

/// The text of one call to a model.
pub struct Overheard<'a> {
    pub run: RunId,
    /// The call's event, which has not ended yet.
    pub event: EventId,
    pub classification: Classification,
    pub request: &'a Request,
    pub text: &'a str,
    pub calls: &'a [ToolCall],
}

/// A call that is under way.
pub(crate) struct ModelCall<'a> {
    runner: &'a Runner<'a>,
    request: &'a Request,
    meter: Meter<'a>,
    event: EventId,
    /// Its event in the run that pays for it, if that is another.
    paid: Option<EventId>,
    /// The wait before another attempt, which lasts until that is heard from.
    retry: Option<(EventId, Error)>,
    started: Instant,
    first_token: Option<Duration>,
    /// Whether its text is for the person.
    shown: bool,
    pub text: String,
}

impl ModelCall<'_> {
    /// More of the reply's text, or with none, a sign of life.
    pub fn heard(&mut self, more: &str) {
        self.end_retry();
        self.first_token.get_or_insert_with(|| self.started.elapsed());
        self.text += more;
        self.show();
    }

    pub fn retrying(&mut self, cause: &str, wait: Duration) {
        self.end_retry();
        let (runner, detail) = (self.runner, json!({ "waitMs": wait.as_millis() as u64 }));
        let span = runner.gate().ledger.begin_span(runner.run, EventKind::Retry, "retry", &detail);
        self.retry = span.ok().map(|span| (span, Error::new(Code::Model, cause)));
        self.text.clear();
        (runner.watch)(Event::Retrying { cause, wait });
        self.show();
    }

    pub fn end(mut self, spent: Spent, text: &str, calls: &[ToolCall], error: Option<&Error>) -> Result<()> {
        self.end_retry();
        let Self { runner, request, event, .. } = self;
        let Spent { usage, cut } = spent;
        let usage = Usage { model_calls: usage.model_calls.max(error.is_none().into()), ..usage };
        let costed = self.meter.record(usage, cut);
        runner.gate().ledger.add_usage(runner.run, usage)?;
        if let Some(listener) = runner.runs.listener.get() {
            listener(&Overheard {
                run: runner.run,
                event,
                classification: runner.classification(),
                request,
                text,
                calls,
            });
        }
        let first_token = self.first_token.map(|after| after.as_millis() as u64);
        let detail = json!({ "usage": usage, "cut": cut, "firstTokenMs": first_token });
        runner.gate().ledger.end_span(event, &detail, error)?;
        runner.runs.note_unanswered(error.is_some());
        if let Some((payer, event)) = runner.runs.payer.get().zip(self.paid) {
            payer.ledger.add_usage(payer.run, usage)?;
            payer.ledger.end_span(event, &detail, error)?;
        }
        if usage != Usage::default() {
            (runner.watch)(Event::Replied(usage));
        }
        costed.map(drop)
    }

    fn show(&self) {
        (self.runner.watch)(Event::Streaming(if self.shown { &self.text } else { "" }));
    }

    fn end_retry(&mut self) {
        if let Some((span, cause)) = self.retry.take()
            && let Err(error) = self.runner.gate().ledger.end_span(span, &json!({}), Some(&cause))
        {
            tracing::error!(%error, "could not record the end of a retry");
        }
    }
}

impl Runner<'_> {
    pub(crate) fn begin_call<'c>(&'c self, request: &'c Request) -> Result<ModelCall<'c>> {
        self.unless_stopped()?;
        self.capped_with.get().map(|runs| self.runs.costs.admit_after(runs)).transpose()?;
        let payer = self.runs.payer.get();
        let run = Some(payer.map_or(self.run, |payer| payer.run));
        let (cleared, spender) = (self.cleared(), Spender { run, urgency: self.urgency, app: None });
        let tokens = window::tokens(request) + request.max_output_tokens.unwrap_or(PRESUMED_REPLY_TOKENS);
        let meter = self.runs.costs.meter(&spender, &cleared, tokens)?;
        self.alert(meter.alert());
        let detail = json!({
            "model": cleared.model(),
            "provider": cleared.kind(),
            "classification": cleared.classification(),
            "messages": request.messages.len(),
        });
        let event = self.gate().ledger.begin_span(self.run, EventKind::Model, "model", &detail)?;
        let paid =
            payer.map(|payer| payer.ledger.begin_span(payer.run, EventKind::Model, "model", &detail)).transpose()?;
        let (started, text) = (Instant::now(), String::new());
        Ok(ModelCall {
            runner: self,
            request,
            meter,
            event,
            paid,
            retry: None,
            started,
            first_token: None,
            shown: true,
            text,
        })
    }

    /// The outer error is Whittle's own, and the inner one the model's. With `heard`, the text is streamed to the
    /// person, and left there however the call ends.
    pub(crate) fn call(&self, request: &Request, heard: Option<&mut String>) -> Result<Result<Reply, ModelError>> {
        let mut call = ModelCall { shown: heard.is_some(), ..self.begin_call(request)? };
        let on = |progress| match progress {
            Progress::Text(more) => call.heard(&more),
            Progress::Alive => call.heard(""),
            Progress::Retrying { cause, wait } => call.retrying(&cause, wait),
        };
        let (reply, spent) = self.runtime().block_on(self.runs.models.chat(&self.cleared(), request, on, self.stop));
        let text = std::mem::take(&mut call.text);
        match &reply {
            Ok(reply) => call.end(spent, &reply.text, &reply.calls, None)?,
            Err(error) => call.end(spent, &text, &[], Some(&error.clone().into()))?,
        }
        if matches!(reply, Err(ModelError::NoTools { .. } | ModelError::Oversized { .. })) {
            self.runs.note_unanswered(false);
        }
        if let Some(heard) = heard {
            *heard = text;
        }
        Ok(reply)
    }

    /// The words that are spoken in `audio`.
    pub fn transcribe(&self, audio: Audio) -> Result<String> {
        Ok(self.call(&Request { audio: Some(audio), ..Request::default() }, None)??.text)
    }

    /// One reply to a request without tools, just as it came, on any route.
    pub fn answer(&self, request: &Request) -> Result<(String, Ending)> {
        match self.is_claude_code() {
            true => crate::claude::answer(self, request),
            false => Ok(self.call(request, Some(&mut String::new()))?.map(|reply| (reply.text, reply.ending))?),
        }
    }

    /// Asks for one value through schema-constrained output, which needs no tool calling.
    pub fn structured<T: DeserializeOwned + JsonSchema>(&self, system: &str, prompt: &str) -> Result<T> {
        let mut conversation = Conversation::new(prompt);
        let mut cause = String::new();
        for _ in 0..SAME_FAILURES {
            let (messages, schema) = (conversation.messages.clone(), Some(schema::of::<T>()));
            let request = Request { system: system.into(), messages, schema, ..Request::default() };
            let (text, ending) = self.answer(&request)?;
            // A provider that ignores the schema tends to wrap the JSON in prose or a fence.
            let json = &text[text.find('{').unwrap_or(0)..];
            let value = serde_json::Deserializer::from_str(json).into_iter().next().and_then(Result::ok);
            cause = match value.map(schema::read) {
                Some(Ok(value)) => return Ok(value),
                Some(Err(cause)) => cause,
                None if ending == Ending::CutOff => "it was cut off before its end".into(),
                None => "it was not JSON".into(),
            };
            (self.watch)(Event::Unusable { cause: &cause });
            self.wasted(crate::Waste::Malformed);
            let schema = schema::of::<T>();
            conversation = Conversation::new(prompt);
            conversation
                .say(&format!("Your last reply failed: {cause}. Give only short JSON of this schema: {schema}"));
        }
        let message = format!("The model's reply could not be read: {cause}. Retry, or choose a stronger model.");
        Err(Error::new(Code::Model, message))
    }
}
