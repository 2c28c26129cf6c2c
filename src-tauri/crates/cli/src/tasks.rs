//! Items that are being worked on.

use std::process::ExitCode;

use clap::{Args, Subcommand};
use whittle_api::{Task, TaskState, Wanted, commands::*};
use whittle_items::ItemId;
use whittle_store::{Result, Root};

use crate::{
    launch::reach,
    output::{Output, indent, one_line, table},
    text::FAIL,
};

#[derive(Subcommand)]
pub(crate) enum TaskVerb {
    /// List tasks, or start one from an item
    Tasks {
        #[command(subcommand)]
        action: Option<Action>,
    },
}

#[derive(Subcommand)]
pub(crate) enum Action {
    /// The unfinished ones, and those done in the last 7 days
    List,
    /// One task's state, and what to do next
    Show { item: u32 },
    /// Have a model work on an item, asking you before each change
    Start(Work),
    /// Try again, from where it was
    Retry(Work),
    /// Mark one done, which also stops it
    Done { item: u32 },
    /// Take back marking it done
    Reopen { item: u32 },
}

#[derive(Args)]
pub(crate) struct Work {
    /// As `whittle needs` numbers it
    item: u32,
    /// Let its cloud model see this task. It allows no call
    #[arg(long)]
    confirm_cloud: bool,
}

pub(crate) fn run(root: &Root, TaskVerb::Tasks { action }: TaskVerb, output: Output) -> Result<ExitCode> {
    let mut host = reach(root)?;
    let task = match action.unwrap_or(Action::List) {
        Action::List => return output.done(&host.call(ListTasks {})?, |all| listed(all)),
        Action::Show { item } => host.call(GetTask { item: ItemId(item) }),
        Action::Start(Work { item, confirm_cloud }) => {
            host.call(TaskStart { item: ItemId(item), cloud_confirmed: Some(confirm_cloud) })
        }
        Action::Retry(Work { item, confirm_cloud }) => {
            host.call(TaskRetry { item: ItemId(item), cloud_confirmed: Some(confirm_cloud) })
        }
        Action::Done { item } => host.call(TaskDone { item: ItemId(item) }),
        Action::Reopen { item } => host.call(TaskReopen { item: ItemId(item) }),
    };
    output.done(&task?, shown)
}

fn status(state: &TaskState) -> &'static str {
    match state {
        TaskState::NeedsInput { .. } => "● needs input",
        TaskState::Working => "… working",
        TaskState::ReadyForReview { .. } => "● ready for review",
        TaskState::Failed { .. } => FAIL,
        TaskState::Done => "✓ done",
    }
}

fn listed(all: &[Task]) -> String {
    if all.is_empty() {
        return "No tasks. `whittle tasks start ITEM` makes one of an item in `whittle needs`.".into();
    }
    table(all.iter().map(|Task { item, state, .. }| {
        vec![item.id.0.to_string(), status(state).into(), item.raiser_name.clone(), item.title.clone()]
    }))
}

fn shown(task: &Task) -> String {
    let head = format!("{}  {}  {}", task.item.id.0, status(&task.state), one_line(&task.item.title));
    let lines = task.state.text().map(indent).into_iter().chain([indent(&next(task))]);
    [head].into_iter().chain(lines).collect::<Vec<_>>().join("\n")
}

/// The commands that move it on.
pub(crate) fn next(task: &Task) -> String {
    let (item, conversation) = (task.item.id.0, task.conversation.0);
    match task.state {
        TaskState::NeedsInput { wanted: Wanted::Approval { approval }, .. } => {
            format!("`whittle approvals` shows it. Then `whittle approvals approve {0}`, or `deny {0}`.", approval.0)
        }
        TaskState::NeedsInput { wanted: Wanted::Answer, .. } => {
            format!("Answer with `whittle ask --conversation {conversation} \"TEXT\"`.")
        }
        TaskState::NeedsInput { wanted: Wanted::Confirmation, .. } => {
            format!("Confirm with `whittle tasks retry {item} --confirm-cloud`.")
        }
        TaskState::NeedsInput { wanted: Wanted::GoAhead, .. } | TaskState::Failed { .. } => {
            format!("Try again with `whittle tasks retry {item}`.")
        }
        TaskState::Working => format!("`whittle tasks show {item}` says how it stands."),
        TaskState::ReadyForReview { .. } => {
            format!("Read it with `whittle conversations show {conversation}`. Then `whittle tasks done {item}`.")
        }
        TaskState::Done => format!("`whittle tasks reopen {item}` takes that back."),
    }
}
