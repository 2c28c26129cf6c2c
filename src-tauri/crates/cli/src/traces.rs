//! Every run, and what slows runs down.

use std::{path::PathBuf, process::ExitCode};

use clap::{Args, Subcommand};
use serde_json::json;
use whittle_api::{Client, commands::*};
use whittle_gate::{RunKind, Status as RunStatus};
use whittle_locale::counted;
use whittle_store::{AppId, Error, Result, Root, RunId, word_for};
use whittle_traces::{Friction, FrictionReport, RunFilter, RunSetting, TracePage, TraceRow, lasting};

use crate::{
    launch::reach,
    output::{Output, indent, one_line, table},
    text::{FAIL, OK, RUNNING, WARN, moment, size},
};

#[derive(Subcommand)]
pub(crate) enum TraceVerb {
    /// List runs, newest first, or show, export or stop them
    #[command(args_conflicts_with_subcommands = true)]
    Traces {
        #[command(subcommand)]
        action: Option<Action>,
        #[command(flatten)]
        filter: Filter,
        /// Only runs older than this one
        #[arg(long, value_name = "RUN")]
        before: Option<u32>,
        /// How many to list [default: 50]
        #[arg(long)]
        limit: Option<u32>,
    },
    /// List what keeps being slow, failing or being tried again
    Friction {
        /// Do not propose this again
        #[arg(long, value_name = "KEY", conflicts_with = "restore")]
        dismiss: Option<String>,
        /// Take a dismissal back
        #[arg(long, value_name = "KEY")]
        restore: Option<String>,
        /// Dismissed proposals too
        #[arg(long)]
        all: bool,
    },
}

#[derive(Subcommand)]
pub(crate) enum Action {
    /// Show one run's timeline, and who approved what
    Show { run: u32 },
    /// Stop a model's run
    Stop { run: u32 },
    /// Write runs to a file, one line of JSON each
    Export {
        file: PathBuf,
        #[command(flatten)]
        filter: Filter,
    },
    /// Show or change how many runs go at once, how long they are kept, and where they are sent
    Settings(Settings),
}

#[derive(Args)]
pub(crate) struct Filter {
    /// ask, build, call, change, check_in, interview, lab, lesson, schedule, task, transcription or workflow
    #[arg(long, value_parser = |text: &str| serde_json::from_value::<RunKind>(text.into()))]
    kind: Option<RunKind>,
    /// Its own runs, and those that called it
    #[arg(long)]
    app: Option<AppId>,
    /// Only this project's
    #[arg(long, value_name = "NAME")]
    project: Option<String>,
    /// Only those in which something failed or was tried again
    #[arg(long)]
    problems: bool,
    /// Text in the title, app, model or error
    #[arg(long, value_name = "TEXT")]
    search: Option<String>,
}

#[derive(Args)]
pub(crate) struct Settings {
    #[arg(long, value_name = "RUNS")]
    at_once: Option<u32>,
    #[arg(long, value_name = "DAYS")]
    keep_days: Option<u32>,
    #[arg(long, value_name = "RUNS")]
    keep_count: Option<u32>,
    #[arg(long, value_name = "MB")]
    keep_megabytes: Option<u32>,
    /// An OTLP/HTTP collector to send runs to, or "off"
    #[arg(long, value_name = "URL")]
    endpoint: Option<String>,
    /// The address of a trace in its viewer, with {trace_id}, or "off"
    #[arg(long, value_name = "URL")]
    link: Option<String>,
    /// Whether prompts, titles and errors go too. They only ever go to this machine
    #[arg(long, value_name = "on|off", value_parser = clap::builder::BoolishValueParser::new())]
    prompts: Option<bool>,
}

pub(crate) fn run(root: &Root, verb: TraceVerb, output: Output) -> Result<ExitCode> {
    let host = &mut reach(root)?;
    match verb {
        TraceVerb::Traces { action: None, filter, before, limit } => {
            let filter = filter.for_host(host)?;
            output.done(&host.call(ListTraces { filter, before: before.map(RunId), limit })?, page)
        }
        TraceVerb::Traces { action: Some(action), .. } => act(host, action, output),
        TraceVerb::Friction { dismiss: None, restore: None, all } => {
            let mut report = host.call(GetFriction {})?;
            report.found.retain(|friction| all || !friction.dismissed);
            output.done(&report, proposals)
        }
        TraceVerb::Friction { dismiss, restore, .. } => {
            let (dismissed, key) = (dismiss.is_some(), dismiss.or(restore).unwrap_or_default());
            host.call(DismissFriction { key: key.clone(), dismissed })?;
            let text = if dismissed { "It will not be proposed again." } else { "It is listed again." };
            output.done(&json!({ "key": key, "dismissed": dismissed }), |_| text.into())
        }
    }
}

fn act(host: &mut Client, action: Action, output: Output) -> Result<ExitCode> {
    match action {
        Action::Show { run } => output.done(&host.call(GetTrace { run: RunId(run) })?, ToString::to_string),
        Action::Stop { run } => {
            host.call(StopTrace { run: RunId(run) })?;
            output.done(&json!({ "stopped": run }), |_| format!("Run {run} is stopping."))
        }
        Action::Export { file, filter } => {
            let file = std::path::absolute(&file).map_err(Error::file("write", &file))?;
            let filter = filter.for_host(host)?;
            let exported = host.call(ExportTraces { filter, file: Some(file), job: None })?;
            output.done(&exported, |done| {
                done.iter().map(|it| format!("Exported {} to {}", counted(it.runs, "run"), it.file)).collect()
            })
        }
        Action::Settings(settings) => configure(host, settings, output),
    }
}

fn configure(host: &mut Client, given: Settings, output: Output) -> Result<ExitCode> {
    let unless_off = |text: String| (text != "off").then_some(text);
    let settings = [
        given.at_once.map(RunSetting::AtOnce),
        given.keep_days.map(RunSetting::KeepDays),
        given.keep_count.map(RunSetting::KeepCount),
        given.keep_megabytes.map(RunSetting::KeepMegabytes),
        given.endpoint.map(unless_off).map(RunSetting::Endpoint),
        given.link.map(unless_off).map(RunSetting::Link),
        given.prompts.map(RunSetting::Prompts),
    ];
    let settings: Vec<_> = settings.into_iter().flatten().collect();
    let now = if settings.is_empty() { host.call(GetRunSettings {}) } else { host.call(SetRunSettings { settings }) }?;
    let (ledger, delivery) = (host.call(GetLedgerSize {})?, host.call(GetOtlpDelivery {})?);
    let mut rows = vec![
        ("At once", now.at_once.to_string()),
        ("Keep at most", format!("{} days, {} runs and {} MB", now.keep_days, now.keep_count, now.keep_megabytes)),
        ("Kept now", format!("{} in {}", counted(ledger.runs, "run"), size(ledger.bytes as u64))),
        ("Collector", now.endpoint.clone().unwrap_or("off".into())),
    ];
    if now.endpoint.is_some() {
        let text = match (now.prompts, now.local) {
            (true, true) => "sent",
            (true, false) => "not sent, as the collector is not on this machine",
            _ => "not sent",
        };
        rows.push(("Prompt text", text.into()));
        rows.extend(now.link.clone().map(|link| ("Link", link)));
        rows.push(("Runs", format!("{} sent, {} dropped", delivery.sent, delivery.dropped)));
        rows.extend(delivery.problem.clone().map(|problem| (WARN, problem)));
    }
    let text = table(rows.into_iter().map(|(name, value)| vec![name.into(), value]));
    output.done(&json!({ "settings": now, "ledger": ledger, "delivery": delivery }), |_| text)
}

impl Filter {
    fn for_host(self, host: &mut Client) -> Result<Option<RunFilter>> {
        let Self { kind, app, project, problems, search } = self;
        let project = project.map(|name| crate::projects::named(host, &name)).transpose()?;
        Ok(Some(RunFilter { kind, app, project, problems, text: search }))
    }
}

fn page(TracePage { runs, next }: &TracePage) -> String {
    if runs.is_empty() {
        return "No runs.".into();
    }
    table(runs.iter().map(row))
        + &next.map(|next| format!("For older runs, add --before {}", next.0)).unwrap_or_default()
}

pub(crate) fn row(run: &TraceRow) -> Vec<String> {
    let status = match run.status {
        RunStatus::Running if run.asking => "● needs you",
        RunStatus::Running if run.queued => "○ queued",
        RunStatus::Running => RUNNING,
        RunStatus::Succeeded if !run.snagged => OK,
        RunStatus::Succeeded => WARN,
        RunStatus::Unknown => "! unknown",
        RunStatus::Failed => FAIL,
        RunStatus::Cancelled => "⊘ stopped",
        RunStatus::Skipped => "○ skipped",
    };
    vec![
        run.id.0.to_string(),
        moment(run.started_at),
        status.into(),
        word_for(run.kind),
        run.ended_at.map(|end| lasting(end - run.started_at)).unwrap_or_default(),
        run.cost.map(|cost| cost.to_string()).unwrap_or_default(),
        run.apps.iter().map(AppId::as_str).collect::<Vec<_>>().join(", "),
        run.title.clone(),
    ]
}

fn proposals(FrictionReport { runs, days, found }: &FrictionReport) -> String {
    if found.is_empty() {
        return format!("Nothing to propose. Runs looked at, from the last {days} days: {runs}.");
    }
    found.iter().map(proposal).collect::<Vec<_>>().join("\n\n")
}

fn proposal(it: &Friction) -> String {
    let evidence =
        table(it.evidence.iter().map(|it| vec![format!("run {}", it.run.0), moment(it.at), it.note.clone()]));
    let (status, undo) = if it.dismissed { ("⊘ dismissed", "restore") } else { (WARN, "dismiss") };
    let body = format!("{} {}\n{evidence}whittle friction --{undo} {}", it.finding, it.proposal, it.key);
    format!("{status}  {}\n{}", one_line(&it.title), indent(&body))
}
