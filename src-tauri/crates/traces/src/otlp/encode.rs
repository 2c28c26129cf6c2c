//! A run as OTLP spans, named by OpenTelemetry's GenAI conventions. Only what is listed here is ever sent.

use serde_json::{Value, json};
use whittle_gate::{EventKind, RunKind, Status};
use whittle_store::{Classification, config::Otlp, content_hash, word_for};

use super::{Prompts, is_local, sends_text, trace_id};
use crate::{Trace, TraceSpan};

const INTERNAL: u8 = 1;
const CLIENT: u8 = 3;
const ERROR: u8 = 2;

/// An `ExportTraceServiceRequest` around spans that are JSON already.
pub(super) fn request(spans: &[String]) -> String {
    let version = env!("CARGO_PKG_VERSION");
    let resource = attributes(json!({ "service.name": "whittle", "service.version": version }));
    let (resource, scope) = (json!({ "attributes": resource }), json!({ "name": "whittle", "version": version }));
    let spans = spans.join(",");
    format!(r#"{{"resourceSpans":[{{"resource":{resource},"scopeSpans":[{{"scope":{scope},"spans":[{spans}]}}]}}]}}"#)
}

pub(super) fn spans(trace: &Trace, salt: &str, config: &Otlp, prompts: &Prompts) -> Vec<String> {
    let run = &trace.run;
    // A crash leaves no ends, so they are the last moment that is known.
    let last_known = trace.spans.iter().map(|span| span.ended_at.unwrap_or(span.started_at)).max();
    let encoder = Encoder {
        trace,
        id: trace_id(salt, run),
        ended_at: run.ended_at.or(last_known).unwrap_or(run.started_at),
        with_text: sends_text(config),
        with_names: is_local(config) || run.classification < Classification::PrivateSensitive,
    };
    let events = trace.spans.iter().map(|span| encoder.event(span, prompts));
    [encoder.root()].into_iter().chain(events).map(|span| span.to_string()).collect()
}

struct Encoder<'a> {
    trace: &'a Trace,
    id: String,
    ended_at: i64,
    with_text: bool,
    /// Even the names of a private run's apps and tools stay on this machine.
    with_names: bool,
}

impl Encoder<'_> {
    fn root(&self) -> Value {
        let Trace { run, tier, untrusted, left_out, .. } = self.trace;
        let kind = word_for(run.kind);
        let is_agent = run.channel == whittle_gate::Channel::Ai;
        let name = match run.kind {
            // The title of a call is its operation.
            RunKind::Call => self.titled("call", Some(&run.title)),
            RunKind::Workflow => "invoke_workflow".into(),
            _ if is_agent => format!("invoke_agent {kind}"),
            _ => kind.clone(),
        };
        let apps = run.apps.iter().map(|app| app.as_str()).collect::<Vec<_>>().join(",");
        let about = json!({
            "gen_ai.operation.name": name.split(' ').next().filter(|verb| verb.starts_with("invoke_")),
            "gen_ai.agent.name": is_agent.then_some(&kind),
            "gen_ai.provider.name": self.provider(),
            "gen_ai.request.model": run.model,
            "gen_ai.conversation.id": run.conversation.map(|id| id.to_string()),
            "whittle.run.id": run.id,
            "whittle.run.kind": kind,
            "whittle.run.title": self.with_text.then_some(&run.title),
            "whittle.run.spans_left_out": (*left_out > 0).then_some(left_out),
            "whittle.channel": run.channel,
            "whittle.apps": self.named(Some(&apps)).filter(|apps| !apps.is_empty()),
            "whittle.classification": run.classification,
            "whittle.route": run.route,
            "whittle.tier": tier,
            "whittle.untrusted": untrusted.then_some(true),
            "whittle.cost": run.cost.map(|cost| cost.to_string()),
            // A sum that leaves out unpriced calls would pass for the whole.
            "whittle.cost.usd": run.cost.filter(|cost| cost.unpriced == 0).map(|cost| cost.amount.0 as f64 / 1e9),
        });
        self.span(0, (name, INTERNAL), (run.started_at, run.ended_at), (run.status, &run.error), about)
    }

    fn event(&self, span: &TraceSpan, prompts: &Prompts) -> Value {
        let (name, about) = match span.kind {
            EventKind::Model => self.chat(span, prompts),
            EventKind::Tool => {
                // A model can call a tool by any words at all. Those of a call that worked are a real tool's.
                let name = Some(&*span.name).filter(|_| self.with_text || span.status == Status::Succeeded);
                let about = json!({ "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": self.named(name) });
                ((self.titled("execute_tool", name), INTERNAL), about)
            }
            EventKind::Call => {
                let about = json!({
                    "whittle.app": self.named(span.about("app")),
                    "whittle.toolbox": self.named(span.about("toolbox")),
                    "whittle.effect": span.about("effect"),
                    "whittle.answer": span.detail["allowedBy"]["kind"],
                    "whittle.answer.place": span.detail["allowedBy"]["place"],
                });
                ((self.titled("call", Some(&span.name)), INTERNAL), about)
            }
            // Its name is Whittle's own word for what was done. Where it went is in the detail, which stays.
            EventKind::Errand => ((format!("errand {}", span.name), INTERNAL), json!({})),
            kind => ((word_for(kind), INTERNAL), json!({})),
        };
        let mut encoded = self.span(span.id, name, (span.started_at, span.ended_at), (span.status, &span.error), about);
        encoded["parentSpanId"] = self.span_id(span.parent.unwrap_or(0)).into();
        encoded
    }

    fn chat(&self, span: &TraceSpan, prompts: &Prompts) -> ((String, u8), Value) {
        let run = &self.trace.run;
        let model = span.about("model").and_then(|id| id.split_once(':')).map(|(_, model)| model);
        let texts = prompts.0.lock().get(&(run.id.0, span.id)).filter(|_| self.with_text).cloned();
        let (usage, text) = (&span.detail["usage"], |index: usize| texts.as_ref().map(|texts| &texts[index]));
        let about = json!({
            "gen_ai.operation.name": "chat",
            "gen_ai.provider.name": self.provider(),
            "gen_ai.request.model": model,
            "gen_ai.conversation.id": run.conversation.map(|id| id.to_string()),
            "gen_ai.usage.input_tokens": usage["inputTokens"],
            "gen_ai.usage.output_tokens": usage["outputTokens"],
            "gen_ai.usage.cache_read.input_tokens": usage["cachedTokens"],
            "gen_ai.usage.cache_creation.input_tokens": usage["cacheWriteTokens"],
            "gen_ai.response.time_to_first_chunk": span.detail["firstTokenMs"].as_f64().map(|ms| ms / 1e3),
            "gen_ai.system_instructions": text(0),
            "gen_ai.input.messages": text(1),
            "gen_ai.output.messages": text(2),
        });
        ((model.map_or("chat".into(), |model| format!("chat {model}")), CLIENT), about)
    }

    fn span(
        &self,
        event: i64,
        (name, kind): (String, u8),
        (start, end): (i64, Option<i64>),
        (status, error): (Status, &Option<String>),
        mut about: Value,
    ) -> Value {
        let nanoseconds = |at: i64| (i128::from(at.max(0)) * 1_000_000).to_string();
        let mut span = json!({
            "traceId": self.id,
            "spanId": self.span_id(event),
            "name": name,
            "kind": kind,
            "startTimeUnixNano": nanoseconds(start),
            "endTimeUnixNano": nanoseconds(end.unwrap_or(self.ended_at).max(start)),
        });
        about["whittle.status"] = json!(status);
        if matches!(status, Status::Failed | Status::Unknown) {
            about["error.type"] = "_OTHER".into();
            let message = error.as_deref().filter(|_| self.with_text).unwrap_or_default();
            span["status"] = json!({ "code": ERROR, "message": message });
        }
        span["attributes"] = attributes(about);
        span
    }

    /// The run's own span counts as event 0.
    fn span_id(&self, event: i64) -> String {
        content_hash([format!("{} {event}", self.id)])[..16].into()
    }

    fn provider(&self) -> Option<&str> {
        Some(match self.trace.spans.iter().find_map(|span| span.about("provider"))? {
            "gemini" => "gcp.gemini",
            "claude-code" => "anthropic",
            other => other,
        })
    }

    fn named<'n>(&self, name: Option<&'n str>) -> Option<&'n str> {
        name.filter(|_| self.with_names)
    }

    fn titled(&self, verb: &str, name: Option<&str>) -> String {
        self.named(name).map_or(verb.into(), |name| format!("{verb} {name}"))
    }
}

/// An object as a list of `KeyValue`, without its nulls.
fn attributes(object: Value) -> Value {
    let typed = |(key, value): (&String, &Value)| {
        let value = match value {
            Value::String(text) => json!({ "stringValue": text }),
            Value::Bool(truth) => json!({ "boolValue": truth }),
            Value::Number(number) if number.is_f64() => json!({ "doubleValue": number }),
            Value::Number(number) => json!({ "intValue": number.to_string() }),
            _ => return None,
        };
        Some(json!({ "key": key, "value": value }))
    };
    object.as_object().into_iter().flatten().filter_map(typed).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_machine_gets_no_text_even_if_it_is_turned_on_and_no_name_from_a_private_run() {
        let sent = |endpoint: &str, classification: &str| {
            let span = |id, kind, name, detail| json!({ "id": id, "kind": kind, "name": name, "status": "failed", "startedAt": 0, "error": "SECRET", "detail": detail });
            let spans = [
                span(1, "model", "model", json!({})),
                span(2, "tool", "SECRET", json!({})),
                span(3, "call", "find", json!({ "app": "diary" })),
            ];
            let run = json!({
                "id": 1, "kind": "ask", "title": "SECRET", "error": "SECRET", "channel": "ai", "apps": ["diary"],
                "status": "failed", "queued": false, "asking": false, "snagged": true,
                "classification": classification, "usage": {}, "startedAt": 0,
            });
            let trace = json!({ "run": run, "untrusted": false, "spans": spans, "leftOut": 0, "keptCalls": [] });
            let config = Otlp { endpoint: endpoint.to_owned().try_into().ok(), link: None, prompts: true };
            let prompts = Prompts::default();
            prompts.0.lock().insert((1, 1), ["SECRET"; 3].map(Into::into));
            let sent = super::spans(&serde_json::from_value(trace).unwrap(), "", &config, &prompts).concat();
            ["SECRET", "diary", "find"].map(|word| sent.contains(word))
        };
        assert_eq!(sent("http://127.0.0.1:4318", "private_sensitive"), [true, true, true]);
        assert_eq!(sent("https://collector.test", "internal"), [false, true, true]);
        assert_eq!(sent("https://collector.test", "private_sensitive"), [false, false, false]);
    }
}
