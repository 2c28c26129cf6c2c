//! `whittle today`: the briefing, the systems and pins.

use std::process::ExitCode;

use clap::Subcommand;
use serde::Serialize;
use whittle_api::{Client, Need, commands::*};
use whittle_apps::App;
use whittle_ask::ConversationId;
use whittle_costs::Budgets;
use whittle_inbox::{CaptureList, CommitmentList};
use whittle_projects::ProjectName;
use whittle_store::{AppId, ProjectId, Result, Root};
use whittle_workflows::WorkflowId;

use crate::{
    bots, inbox, lab,
    launch::reach,
    output::{Output, indent, table},
    projects, schedules, text, traces,
};

const MOST_LISTED: u32 = 10;

#[derive(Subcommand)]
pub(crate) enum TodayVerb {
    /// The day's briefing: what needs you, commitments, where you left off, the inbox, systems, spend and runs
    Today {
        /// Only this project's commitments, apps, captures and runs
        #[arg(long, value_name = "NAME")]
        project: Option<String>,
    },
    /// List how each route, connection and channel fared when it was last used
    Systems {
        #[command(subcommand)]
        action: Option<OnRoute>,
    },
    /// List what is pinned in the sidebar, or change it
    Pins {
        #[command(subcommand)]
        action: Option<Action>,
    },
}

#[derive(Subcommand)]
pub(crate) enum OnRoute {
    /// Ask a route for its models, to see whether it answers
    Try { route: String },
    /// Take a route's failure out of Needs you
    Dismiss { route: String },
}

#[derive(Subcommand)]
pub(crate) enum Action {
    /// Pin something
    #[command(subcommand)]
    Add(Target),
    /// Unpin it
    Remove { pin: u32 },
}

#[derive(Subcommand)]
pub(crate) enum Target {
    /// An app, or one of its pages
    App {
        app: AppId,
        #[arg(default_value = "/")]
        path: String,
    },
    /// A project, by its name
    Project { name: String },
    /// A conversation, by its number
    Conversation { number: u32 },
    /// A bot, by its name
    Bot { name: String },
    /// A workflow, by its number
    Workflow { number: u32 },
    /// An experiment, by its name
    Experiment { name: String },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Briefing {
    sentence: String,
    needs: Vec<Need>,
    commitments: CommitmentList,
    apps: Vec<App>,
    left_off: Vec<LeftOff>,
    inbox: CaptureList,
    systems: Vec<System>,
    budgets: Budgets,
    runs: TodayRuns,
}

pub(crate) fn run(root: &Root, verb: TodayVerb, output: Output) -> Result<ExitCode> {
    let host = &mut reach(root)?;
    match verb {
        TodayVerb::Today { project } => {
            let project = project.map(|name| projects::named(host, &name)).transpose()?;
            let (briefing, names) = (Briefing::ask(host, project)?, host.call(ListProjectNames {})?);
            output.done(&briefing, |briefing| briefing.text(&names))
        }
        TodayVerb::Systems { action } => {
            match action {
                None => {}
                Some(OnRoute::Try { route }) => host.call(TryRoute { route })?,
                Some(OnRoute::Dismiss { route }) => host.call(DismissRoute { route })?,
            }
            output.done(&host.call(ListSystems {})?, |all| table(all.iter().map(system_row)))
        }
        TodayVerb::Pins { action } => {
            match action {
                None => {}
                Some(Action::Add(target)) => {
                    let target = target.find(host)?;
                    host.call(AddPin { target, title: None })?;
                }
                Some(Action::Remove { pin }) => host.call(RemovePin { pin: PinId(pin) })?,
            }
            output.done(&host.call(ListPins {})?, |all| pins(all))
        }
    }
}

impl Target {
    fn find(self, host: &mut Client) -> Result<PinTarget> {
        Ok(match self {
            Self::App { app, path } => PinTarget::App { app, path },
            Self::Project { name } => PinTarget::Project { project: projects::named(host, &name)? },
            Self::Conversation { number } => PinTarget::Conversation { conversation: ConversationId(number) },
            Self::Bot { name } => PinTarget::Bot { bot: bots::find(host, &name)? },
            Self::Workflow { number } => PinTarget::Workflow { workflow: WorkflowId(number) },
            Self::Experiment { name } => PinTarget::Experiment { experiment: lab::named(host, &name)? },
        })
    }
}

impl Briefing {
    fn ask(host: &mut Client, project: Option<ProjectId>) -> Result<Self> {
        let (mut apps, limit) = (host.call(ListApps {})?, Some(MOST_LISTED));
        // There is no later moment at which to show what git says now, as there is in the window.
        match project {
            None => host.call(RefreshProjects { folder: None })?,
            Some(project) => {
                let linked = host.call(ReadProject { project })?.apps;
                apps.retain(|app| linked.contains(&app.id));
            }
        }
        Ok(Self {
            sentence: host.call(GetTodaySentence { project })?.into_iter().map(|words| words.text).collect(),
            needs: host.call(Needs {})?,
            commitments: host.call(ListCommitments { project, shown: None, limit })?,
            apps,
            left_off: host.call(ListLeftOff { project })?,
            inbox: host.call(ListCaptures { project, filed: None, limit })?,
            systems: host.call(ListSystems {})?,
            budgets: host.call(GetBudgets {})?,
            runs: host.call(GetTodayRuns { project })?,
        })
    }

    /// A part with nothing in it is left out.
    fn text(&self, names: &[ProjectName]) -> String {
        let Self { sentence, needs, commitments, apps, left_off, inbox, systems, budgets, runs } = self;
        let more = |count: u32, command: &str| (count > 0).then(|| format!("{count} more: whittle {command}"));
        let listed = |rows: String, more: Option<String>| format!("{}\n{}", rows.trim_end(), more.unwrap_or_default());
        let needs_shown = &needs[..needs.len().min(MOST_LISTED as usize)];
        let parts = [
            (
                "Needs you",
                (!needs.is_empty())
                    .then(|| listed(text::needs(needs_shown), more((needs.len() - needs_shown.len()) as u32, "needs"))),
            ),
            (
                "Commitments",
                (!commitments.commitments.is_empty()).then(|| {
                    let rows = inbox::text::commitments(&commitments.commitments, names);
                    listed(rows, more(commitments.more, "commitments"))
                }),
            ),
            ("Apps", (!apps.is_empty()).then(|| text::apps(apps))),
            ("Where you left off", Some(table(left_off.iter().map(left_off_row)))),
            (
                "Inbox",
                (!inbox.captures.is_empty())
                    .then(|| listed(inbox::text::captures(&inbox.captures, names), more(inbox.more, "inbox"))),
            ),
            ("Systems", Some(table(systems.iter().map(system_row)))),
            ("Spend", Some(spend(budgets))),
            ("In hand", Some(table(runs.running.iter().map(traces::row)))),
            ("Recent runs", Some(table(runs.recent.iter().map(traces::row)))),
        ];
        let parts = parts.into_iter().filter_map(|(title, body)| {
            body.filter(|body| !body.is_empty()).map(|body| format!("\n\n{title}\n{}", indent(&body)))
        });
        sentence.clone() + &parts.collect::<String>()
    }
}

fn left_off_row(LeftOff { subject, name, note, changed_at }: &LeftOff) -> Vec<String> {
    let (kind, branch) = match subject {
        LeftOffSubject::Project { branch, .. } => ("project", branch.clone()),
        LeftOffSubject::App { .. } => ("app", None),
    };
    vec![text::moment(*changed_at), kind.into(), name.clone(), branch.unwrap_or_default(), note.clone()]
}

fn system_row(System { name, status, note, .. }: &System) -> Vec<String> {
    vec![schedules::status(*status).into(), name.clone(), note.clone().unwrap_or_default()]
}

fn spend(Budgets { today, daily, month, monthly, .. }: &Budgets) -> String {
    let daily = daily.map(|most| format!("of {most}")).unwrap_or_default();
    let rows =
        [["Today".into(), today.to_string(), daily], ["This month".into(), month.to_string(), format!("of {monthly}")]];
    table(rows.map(Vec::from))
}

fn pins(all: &[Pin]) -> String {
    if all.is_empty() {
        return "Nothing is pinned. Try `whittle pins add app APP`.".into();
    }
    table(all.iter().map(|Pin { id, target, title }| {
        let kind = match target {
            PinTarget::App { .. } => "app",
            PinTarget::Project { .. } => "project",
            PinTarget::Conversation { .. } => "conversation",
            PinTarget::Bot { .. } => "bot",
            PinTarget::Workflow { .. } => "workflow",
            PinTarget::Experiment { .. } => "experiment",
            PinTarget::Screen { .. } => "screen",
        };
        vec![id.0.to_string(), kind.into(), title.clone()]
    }))
}
