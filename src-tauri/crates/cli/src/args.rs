//! The spelling of both executables' arguments.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use serde::de::{DeserializeOwned, IntoDeserializer, value};
use serde_json::Value;
use whittle_api::Presence;
use whittle_gate::Stage;
use whittle_store::{AppId, Classification};

use crate::sheets::{ExportArgs, ImportArgs, PlanArgs, ReadArgs};

#[derive(Args)]
pub struct Common {
    /// The data root [default: whittle, in your folder for application data]
    #[arg(long, global = true, env = "WHITTLE_ROOT", value_name = "DIR", display_order = 100)]
    pub root: Option<PathBuf>,
    /// Print one JSON value
    #[arg(long, global = true, display_order = 100)]
    pub json: bool,
}

/// Whittle's host and its window. `whittle` starts it when it is needed.
#[derive(Parser)]
#[command(name = "whittle-desktop", version = whittle_api::release::NAME)]
pub struct DesktopArgs {
    #[command(flatten)]
    pub common: Common,
    /// Start in the tray, with the window closed
    #[arg(long, conflicts_with = "no_window")]
    pub tray: bool,
    /// Use no display at all
    #[arg(long)]
    pub no_window: bool,
    /// Leave soon after the last client, once no work is going on
    #[arg(long, requires = "no_window")]
    pub transient: bool,
    /// First stop any host and restore the root from this backup. With --no-window, do only that
    #[arg(long, value_name = "BACKUP", conflicts_with_all = ["tray", "transient"])]
    pub restore_root: Option<PathBuf>,
}

impl DesktopArgs {
    pub fn presence(&self) -> Presence {
        match (self.no_window, self.transient) {
            (false, _) => Presence::Desktop,
            (true, false) => Presence::Serving,
            (true, true) => Presence::Transient,
        }
    }
}

/// Software that keeps adapting to its owner. With no command, opens the window.
#[derive(Parser)]
#[command(name = "whittle", version = whittle_api::release::NAME)]
#[command(mut_subcommand("new", |new| new.mut_group("ReadArgs", |group| group.requires("from"))))]
pub(crate) struct Cli {
    #[command(flatten)]
    pub common: Common,
    #[command(subcommand)]
    pub verb: Option<Verb>,
}

pub(crate) const CLASSIFICATIONS: &str = "low_sensitive, internal or private_sensitive";

#[derive(Subcommand)]
pub(crate) enum Verb {
    /// Build a new app from a request
    Build(crate::build::BuildArgs),
    /// Change an app by asking
    Change(crate::change::ChangeArgs),
    /// List, add, rename or remove an app's fields, with no model
    #[command(subcommand)]
    Field(crate::fields::FieldVerb),
    /// Add, rename or remove a field's choices, with no model
    #[command(subcommand)]
    Choice(crate::fields::ChoiceVerb),
    /// Show what a draft would change, in the app and in its data, or what a new app holds
    Review {
        app: AppId,
        /// Show the changed lines too
        #[arg(long)]
        diff: bool,
        /// Measure again, on a new copy of the data
        #[arg(long)]
        fresh: bool,
    },
    /// Make an app's draft its live release
    Activate {
        app: AppId,
        /// Accept the loss that the last review showed, and no other
        #[arg(long)]
        accept_data_loss: bool,
        /// Grant the new capabilities that the last review showed, and no others
        #[arg(long)]
        grant: bool,
    },
    /// Drop an app's draft, or a new app that waits at its review
    Discard { app: AppId },
    /// Make a new app from a starter or a spreadsheet, with no model
    New {
        /// An id for it, such as reading-log
        app: AppId,
        /// notes, expenses or habits [default: the one called APP, or else notes]
        #[arg(long, value_name = "NAME", conflicts_with = "from")]
        starter: Option<String>,
        /// A CSV, TSV, XLSX, ODS or JSON file, whose sheets become tables
        #[arg(long, value_name = "FILE")]
        from: Option<PathBuf>,
        #[command(flatten)]
        plan: PlanArgs,
        #[command(flatten)]
        read: ReadArgs,
    },
    /// Add a file's new rows to a table: all of them or none
    Import(ImportArgs),
    /// Write a table's rows to a file
    Export(ExportArgs),
    /// Check an app folder
    Check { dir: PathBuf },
    /// Check and activate a folder, as a new app or a new release; the app's id is the folder's name
    Install {
        dir: PathBuf,
        /// Activate even if stored values would be lost
        #[arg(long)]
        accept_data_loss: bool,
        /// Grant the capabilities that the app lists. Otherwise it goes live without them
        #[arg(long)]
        grant: bool,
        #[arg(long, value_name = "C", help = format!("Of the app's data: {CLASSIFICATIONS}"))]
        classification: Option<Classification>,
    },
    /// Run one of an app's operations
    Call {
        app: AppId,
        /// One of the app's own, or a table's, such as plants.create
        operation: String,
        /// The input, such as '{"name": "Fern"}'
        #[arg(value_name = "JSON", default_value = "{}", value_parser = |text: &str| serde_json::from_str::<Value>(text))]
        input: Value,
        #[command(flatten)]
        on: On,
    },
    /// Show one of an app's pages
    Page {
        app: AppId,
        /// The page's path in the app
        #[arg(default_value = "/")]
        path: String,
        #[command(flatten)]
        on: On,
    },
    /// List what you have renamed, hidden and moved, and your saved views, or reset them
    Layout(crate::layout::LayoutArgs),
    /// Read an app's data with a SELECT
    Sql {
        app: AppId,
        /// One statement, in quotes
        select: String,
        #[command(flatten)]
        on: On,
    },
    /// List the apps
    #[command(alias = "list")]
    Apps,
    /// List the routes to models, or connect one
    Models {
        #[command(subcommand)]
        action: Option<crate::models::Action>,
    },
    #[command(flatten)]
    History(crate::history::HistoryVerb),
    #[command(flatten)]
    Ownership(crate::ownership::OwnershipVerb),
    /// Replace everything in the data root with a backup, and set aside what was there
    RestoreRoot {
        /// One backup, or the folder of backups for the newest
        backup: PathBuf,
    },
    /// List what needs you, or settle one entry
    Needs {
        /// Only this bot's
        #[arg(long, value_name = "NAME")]
        bot: Option<String>,
        #[command(subcommand)]
        settle: Option<Settle>,
    },
    #[command(flatten)]
    Grant(crate::grants::GrantVerb),
    #[command(flatten)]
    Schedule(crate::schedules::ScheduleVerb),
    /// List, save and run workflows
    Workflow {
        #[command(subcommand)]
        verb: Option<crate::workflows::WorkflowVerb>,
    },
    #[command(flatten)]
    Approval(crate::approvals::ApprovalVerb),
    #[command(flatten)]
    Mcp(crate::mcp::McpVerb),
    #[command(flatten)]
    Ask(crate::ask::AskVerb),
    #[command(flatten)]
    Connection(crate::connections::ConnectionVerb),
    #[command(flatten)]
    Trace(crate::traces::TraceVerb),
    #[command(flatten)]
    Cost(crate::costs::CostVerb),
    #[command(flatten)]
    Memory(crate::memory::MemoryVerb),
    #[command(flatten)]
    Bot(crate::bots::BotVerb),
    #[command(flatten)]
    Item(crate::items::ItemVerb),
    #[command(flatten)]
    Task(crate::tasks::TaskVerb),
    #[command(flatten)]
    Ping(crate::pings::PingVerb),
    #[command(flatten)]
    Plan(crate::plans::PlanVerb),
    #[command(flatten)]
    Instructions(crate::instructions::InstructionsVerb),
    #[command(flatten)]
    Web(crate::web::WebVerb),
    #[command(flatten)]
    Lesson(crate::lessons::LessonVerb),
    #[command(flatten)]
    Eval(crate::eval::EvalVerb),
    #[command(flatten)]
    Today(crate::today::TodayVerb),
    #[command(flatten)]
    Inbox(crate::inbox::InboxVerb),
    #[command(flatten)]
    Voice(crate::voice::VoiceVerb),
    #[command(flatten)]
    Project(crate::projects::ProjectVerb),
    #[command(flatten)]
    Library(crate::library::LibraryVerb),
    #[command(flatten)]
    Research(crate::research::ResearchVerb),
    #[command(flatten)]
    Skill(crate::skills::SkillVerb),
    #[command(flatten)]
    Clone(crate::clones::CloneVerb),
    /// Find out which skill, prompt or model works
    Lab {
        #[command(subcommand)]
        verb: Option<crate::lab::LabVerb>,
    },
    /// Run the host here, with no window, until it is stopped
    Serve,
    /// Say whether a host is running
    Status,
    /// Open the palette, for quick entry
    Palette,
    /// Print the completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Stop the host
    Stop,
    /// Say what is missing, and how to mend it
    Doctor,
    /// Look for a newer version of Whittle
    Update(crate::update::UpdateArgs),
}

#[derive(Args)]
pub(crate) struct On {
    /// Use the draft, on its copy of the data
    #[arg(long)]
    preview: bool,
}

impl On {
    pub fn stage(&self) -> Option<Stage> {
        self.preview.then_some(Stage::Preview)
    }
}

#[derive(Subcommand)]
pub(crate) enum Settle {
    /// Let a waiting call run
    Approve { approval: u32 },
    /// Refuse a waiting call
    Deny { approval: u32 },
    /// Note that you have seen a run whose outcome is unknown
    Acknowledge { run: u32 },
    /// Drop a build that has not gone live
    Discard { build: u32 },
}

/// One of an enum's words, as serde spells it.
pub(crate) fn word<T: DeserializeOwned>(text: &str) -> Result<T, value::Error> {
    T::deserialize(text.to_lowercase().into_deserializer())
}
