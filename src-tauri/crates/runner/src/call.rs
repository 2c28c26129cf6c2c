//! One call to the model: in the ledger before it starts, and its cost added to the run afterwards.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::json;
use whittle_gate::Usage;
use whittle_models::{Ending, ModelError, Progress, Reply, Request};
use whittle_store::{Code, Error, Result};

use crate::{Conversation, Event, Runner, SAME_FAILURES, schema};

impl Runner<'_> {
    /// The outer error is Whittle's own, and the inner one the model's.
    pub(crate) fn call(&self, request: &Request) -> Result<Result<Reply, ModelError>> {
        if self.stop.is_cancelled() {
            return Ok(Err(ModelError::Cancelled));
        }
        let detail = json!({ "model": self.cleared.model(), "messages": request.messages.len() });
        let event = self.ledger.begin_event(self.run, "model", &detail)?;
        let (watch, mut text) = (self.watch, String::new());
        let on = |progress| {
            match progress {
                Progress::Text(more) => text += &more,
                Progress::Alive => {}
                Progress::Retrying { cause, wait } => {
                    text.clear();
                    watch(Event::Retrying { cause: &cause, wait });
                }
            }
            watch(Event::Streaming(&text));
        };
        let reply = self.runtime.block_on(self.models.chat(self.cleared, request, on, self.stop));
        self.ledger.end_event(event, reply.as_ref().err().cloned().map(Error::from).as_ref())?;
        if let Ok(reply) = &reply {
            let usage = Usage { model_calls: 1, ..reply.usage };
            self.ledger.add_usage(self.run, usage)?;
            watch(Event::Replied(usage));
        }
        Ok(reply)
    }

    /// Asks for one value through schema-constrained output, which needs no tool calling.
    pub fn structured<T: DeserializeOwned + JsonSchema>(&self, system: &str, prompt: &str) -> Result<T> {
        let mut conversation = Conversation::new(prompt);
        let mut cause = String::new();
        for _ in 0..SAME_FAILURES {
            let (messages, schema) = (conversation.0.clone(), Some(schema::of::<T>()));
            let reply = self.call(&Request { system: system.into(), messages, schema, ..Request::default() })??;
            // A provider that ignores the schema tends to wrap the JSON in prose or a fence.
            let json = &reply.text[reply.text.find('{').unwrap_or(0)..];
            let value = serde_json::Deserializer::from_str(json).into_iter().next().and_then(Result::ok);
            cause = match value.map(schema::read) {
                Some(Ok(value)) => return Ok(value),
                Some(Err(cause)) => cause,
                None if reply.ending == Ending::CutOff => "it was cut off before its end".into(),
                None => "it was not JSON".into(),
            };
            (self.watch)(Event::Unusable { cause: &cause });
            let schema = schema::of::<T>();
            conversation = Conversation::new(prompt);
            conversation
                .say(&format!("Your last reply failed: {cause}. Give only short JSON of this schema: {schema}"));
        }
        let message = format!("The model's reply could not be read: {cause}. Retry, or choose a stronger model.");
        Err(Error::new(Code::Model, message))
    }
}
