//! Every run, and what slows runs down.

use std::sync::Arc;

use serde_json::{Value, json};
use whittle_api::commands::*;
use whittle_apps::{App, sheets::Job};
use whittle_models::{Message, ToolCall};
use whittle_runner::Overheard;
use whittle_store::{Code, Error, Result};
use whittle_traces::{
    AppWords, Delivery, ExportedRuns, FrictionReport, LedgerSize, Prompt, RunSetting, RunSettings, Trace, TracePage,
};

use super::Session;
use crate::{Dialog, Host};

const PAGE: u32 = 50;

impl TraceCommands for Session<'_> {
    fn traces(&self, ListTraces { filter, before, limit }: ListTraces) -> Result<TracePage> {
        self.host.traces.list(&filter.unwrap_or_default(), before, limit.unwrap_or(PAGE))
    }

    fn trace(&self, GetTrace { run }: GetTrace) -> Result<Trace> {
        self.host.traces.get(run)
    }

    fn traces_export(&self, ExportTraces { filter, file, job }: ExportTraces) -> Result<Option<ExportedRuns>> {
        let dialog = Dialog::Save { title: "Export runs", name: "whittle-runs.jsonl" };
        self.at_path(file, dialog, |file| {
            let job = Job::new(&self.host.apps, job.as_deref());
            let mut watch = job.stage("Exporting");
            let go_on = |done| if watch(done) { Ok(()) } else { job.go_on() };
            self.host.traces.export(&filter.unwrap_or_default(), &file, go_on)
        })
    }

    fn trace_stop(&self, StopTrace { run }: StopTrace) -> Result<()> {
        let ended = || Error::new(Code::Conflict, format!("Run {} has ended, or is not a model's.", run.0));
        (self.host.runs.stop(run) || self.host.evaluations.stop_run(run)).then_some(()).ok_or_else(ended)
    }

    fn friction(&self, _: GetFriction) -> Result<FrictionReport> {
        self.host.traces.friction()
    }

    fn friction_dismiss(&self, DismissFriction { key, dismissed }: DismissFriction) -> Result<()> {
        self.host.traces.dismiss(&key, dismissed)
    }

    fn run_settings(&self, _: GetRunSettings) -> Result<RunSettings> {
        self.host.traces.settings()
    }

    fn run_settings_set(&self, SetRunSettings { settings }: SetRunSettings) -> Result<RunSettings> {
        use RunSetting::{KeepCount, KeepDays, KeepMegabytes};
        let limits = settings.iter().any(|setting| matches!(setting, KeepDays(_) | KeepCount(_) | KeepMegabytes(_)));
        let saved = self.host.traces.set(settings)?;
        if limits {
            self.host.upkeep.request();
        }
        Ok(saved)
    }

    fn ledger_size(&self, _: GetLedgerSize) -> Result<LedgerSize> {
        self.host.traces.size()
    }

    fn otlp_delivery(&self, _: GetOtlpDelivery) -> Result<Delivery> {
        self.host.traces.delivery()
    }
}

/// Lends Traces the apps' words. Starts sending runs to the collector, if there is one, and offers it the text of each
/// model call.
pub(crate) fn start(host: &Host) -> Result<()> {
    let (traces, apps) = (Arc::clone(&host.traces), Arc::clone(&host.apps));
    traces.supply_app_words(move || Ok(apps.list()?.into_iter().map(words_of).collect()));
    host.runs.overhear(move |call: &Overheard<'_>| traces.overhear(call.run, call.event, || prompt(call)));
    host.traces.start_sending(host.runtime.handle().clone())
}

fn words_of(App { id, name, operations, .. }: App) -> AppWords {
    AppWords { id, name, operations: operations.into_iter().map(|it| (it.name, it.description)).collect() }
}

/// In the shapes of OpenTelemetry's GenAI conventions.
fn prompt(call: &Overheard<'_>) -> Prompt {
    let message = |message: &Message| match message {
        Message::User { text } => json!({ "role": "user", "parts": parts(text, &[]) }),
        Message::Assistant { text, calls, .. } => json!({ "role": "assistant", "parts": parts(text, calls) }),
        Message::Tool { call, text } => {
            json!({ "role": "tool", "parts": [{ "type": "tool_call_response", "id": call, "response": text }] })
        }
    };
    let finish = if call.calls.is_empty() { "stop" } else { "tool_call" };
    Prompt {
        system: parts(&call.request.system, &[]),
        input: call.request.messages.iter().map(message).collect(),
        output: json!([{ "role": "assistant", "parts": parts(call.text, call.calls), "finish_reason": finish }]),
    }
}

fn parts(text: &str, calls: &[ToolCall]) -> Value {
    let said = (!text.is_empty()).then(|| json!({ "type": "text", "content": text }));
    let called = |ToolCall { id, name, arguments }: &ToolCall| json!({ "type": "tool_call", "id": id, "name": name, "arguments": arguments.as_ref().ok() });
    said.into_iter().chain(calls.iter().map(called)).collect()
}
