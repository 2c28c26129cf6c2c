//! Conversations in Ask.

mod turn;

use std::process::ExitCode;

use clap::{Args, Subcommand};
use serde_json::json;
use whittle_api::{Client, commands::*};
use whittle_ask::{AskChoice, AskState, ConversationId, ConversationMatch, Said, ThreadEntry, ToolStatus};
use whittle_models::ModelId;
use whittle_store::{AppId, Classification, Code, Result, Root};

use crate::{
    launch::reach,
    output::{Output, indent, one_line, table},
    text::{self, moment},
};

#[derive(Subcommand)]
pub(crate) enum AskVerb {
    /// Ask about your apps, or have something done in them
    Ask(AskArgs),
    /// List, show, rename or delete conversations in Ask
    Conversations {
        #[command(subcommand)]
        action: Option<Action>,
    },
}

#[derive(Args)]
pub(crate) struct AskArgs {
    #[arg(required_unless_present = "retry")]
    text: Option<String>,
    /// low_sensitive, internal or private_sensitive [default: that of what is attached, or else internal]
    #[arg(long, value_name = "C")]
    classification: Option<Classification>,
    /// Use this instead of the conversation's model, or the default
    #[arg(long)]
    model: Option<ModelId>,
    /// Talk to this bot, with its model and sources
    #[arg(long, value_name = "NAME", conflicts_with = "earlier")]
    bot: Option<String>,
    /// Begin the conversation in this project, and attach its state
    #[arg(long, value_name = "NAME", conflicts_with = "earlier")]
    project: Option<String>,
    /// Attach an app
    #[arg(long)]
    app: Vec<AppId>,
    /// Attach one of that app's pages, as it is now
    #[arg(long, value_name = "PATH", requires = "app")]
    page: Option<String>,
    /// Attach a run
    #[arg(long)]
    run: Vec<u32>,
    /// Attach an entry of the library, by the id that `whittle search` prints
    #[arg(long)]
    entry: Vec<String>,
    /// Go on with the latest conversation
    #[arg(long = "continue", short = 'c', group = "earlier")]
    latest: bool,
    /// Go on with this conversation
    #[arg(long, value_name = "ID", group = "earlier")]
    conversation: Option<u32>,
    /// Take up a turn that failed or was stopped
    #[arg(long, requires = "earlier", conflicts_with_all = ["text", "app", "run"])]
    retry: bool,
    /// Give the model no tool that changes or sends anything
    #[arg(long, conflicts_with = "actor")]
    reader: bool,
    /// Let a reader act again
    #[arg(long)]
    actor: bool,
    /// Confirm the default model's cloud route. It approves no call
    #[arg(long)]
    yes: bool,
}

#[derive(Subcommand)]
pub(crate) enum Action {
    /// The latest, or those that mention some text
    List {
        search: Option<String>,
        /// Only this project's
        #[arg(long, value_name = "NAME")]
        project: Option<String>,
    },
    /// What was said
    Show {
        id: u32,
        /// Only this many entries, from the end
        #[arg(long, value_name = "N")]
        last: Option<u32>,
    },
    /// Give one another title
    Rename { id: u32, title: String },
    /// Delete one for good
    Delete { id: u32 },
    /// Stop the turn under way
    Stop { id: u32 },
    /// Have its model summarise it, for you to review
    Summary { id: u32 },
    /// Start a conversation as an actor, from only a summary of this one
    Act { id: u32, summary: String },
    /// Print the command that opens it in Claude Code
    Claude { id: u32 },
}

pub(crate) fn run(root: &Root, verb: AskVerb, output: Output) -> Result<ExitCode> {
    let action = match verb {
        AskVerb::Ask(args) => return turn::run(root, args, output),
        AskVerb::Conversations { action } => action.unwrap_or(Action::List { search: None, project: None }),
    };
    let mut host = reach(root)?;
    let done = |status: &str| output.done(&json!({ "status": status }), |_| format!("It is {status}."));
    match action {
        Action::List { search, project } => {
            let project = project.map(|name| crate::projects::named(&mut host, &name)).transpose()?;
            let empty = if search.is_some() { "No conversation mentions that." } else { NONE };
            output.done(&host.call(ListConversations { search, project, limit: None })?, |found| listed(found, empty))
        }
        Action::Show { id, last } => show(&mut host, ConversationId(id), last, output),
        Action::Rename { id, title } => {
            host.call(RenameConversation { conversation: ConversationId(id), title }).and_then(|()| done("renamed"))
        }
        Action::Delete { id } => {
            host.call(DeleteConversation { conversation: ConversationId(id) }).and_then(|()| done("deleted"))
        }
        Action::Stop { id } => host.call(AskStop { conversation: ConversationId(id) }).and_then(|()| done("stopped")),
        Action::Summary { id } => {
            let summary = host.call(AskSummary { conversation: ConversationId(id), choice: AskChoice::default() })?;
            output.done(&json!({ "summary": summary }), |_| summary.clone())
        }
        Action::Act { id, summary } => {
            let new = host.call(AskContinue { conversation: ConversationId(id), summary })?;
            output.done(&new, |new| format!("Go on with `whittle ask --conversation {} \"TEXT\"`.", new.id.0))
        }
        Action::Claude { id } => {
            let command = host.call(AskResumeCommand { conversation: ConversationId(id) })?;
            output.done(&json!({ "command": command }), |_| command.clone())
        }
    }
}

const NONE: &str = "No conversations yet. Start one with `whittle ask \"TEXT\"`.";

fn listed(found: &[ConversationMatch], empty: &str) -> String {
    if found.is_empty() {
        return empty.into();
    }
    table(found.iter().map(|ConversationMatch { conversation, excerpt }| {
        let state = match conversation.state {
            AskState::Idle => "",
            AskState::Queued => " (queued)",
            AskState::Working => " (running)",
        };
        let (id, at) = (conversation.id.0.to_string(), moment(conversation.updated_at));
        let title = conversation.title.clone() + state;
        vec![id, at, conversation.classification.to_string(), title, excerpt.clone().unwrap_or_default()]
    }))
}

/// Every entry above a number.
fn entries_after(host: &mut Client, conversation: ConversationId, after: u32) -> Result<Vec<ThreadEntry>> {
    let mut entries = Vec::new();
    loop {
        let after = Some(after + entries.len() as u32);
        let page = host.call(GetThread { conversation, before: None, after, limit: Some(u32::MAX) })?;
        entries.extend(page.entries);
        if !page.later {
            return Ok(entries);
        }
    }
}

fn last_number(host: &mut Client, conversation: ConversationId) -> Result<u32> {
    let page = host.call(GetThread { conversation, before: None, after: None, limit: Some(1) })?;
    Ok(page.entries.last().map_or(0, |entry| entry.number))
}

fn show(host: &mut Client, id: ConversationId, last: Option<u32>, output: Output) -> Result<ExitCode> {
    let conversation = host.call(GetConversation { conversation: id })?;
    let skipped = last_number(host, id)?.saturating_sub(last.unwrap_or(u32::MAX));
    let entries = entries_after(host, id, skipped)?;
    output.done(&json!({ "conversation": conversation, "entries": entries }), |_| {
        let thread: Vec<_> = entries.iter().map(|entry| worded(entry, &conversation.speaker)).collect();
        format!(
            "{}\n{}, {}\n{}",
            conversation.title,
            conversation.model,
            conversation.classification,
            thread.join("\n")
        )
    })
}

fn worded(entry: &ThreadEntry, speaker: &str) -> String {
    match &entry.said {
        Said::Person { text, chips } => {
            let chips: String = chips.iter().map(|chip| format!("  [{}]", one_line(&chip.label))).collect();
            format!("\nYou, {}{chips}\n{}", moment(entry.at), indent(text))
        }
        Said::Summary { text } => format!("\nSummary\n{}", indent(text)),
        Said::Task { title, why, source, .. } => format!("\nTask, from {source}\n{}\n{}", indent(title), indent(why)),
        Said::Answer { text, cut } => format!("{speaker}{}\n{}", if *cut { " (unfinished)" } else { "" }, indent(text)),
        Said::Tool { name, input, status, .. } => {
            let status = match status {
                ToolStatus::Running => text::RUNNING,
                ToolStatus::Succeeded => text::OK,
                ToolStatus::Failed => text::FAIL,
                ToolStatus::Denied => text::NOT_RUN,
                ToolStatus::Unknown => "? unknown",
            };
            let input = input.to_string();
            let short = &input[..input.floor_char_boundary(100)];
            let more = if short.len() < input.len() { "…" } else { "" };
            format!("{status:<6}  {} {short}{more}", one_line(name))
        }
        Said::Notice { text, warning } => format!("{:<6}  {text}", if *warning { text::WARN } else { "· info" }),
        Said::End { run, failure, cost, .. } => {
            let outcome = match failure {
                None => "Answered.".into(),
                Some(failure) if failure.code == Code::Cancelled => "Stopped.".into(),
                Some(failure) => format!("{:<6}  {failure}", text::FAIL),
            };
            let run =
                run.map(|run| format!(" Run {}{}.", run.0, cost.map(|cost| format!(", {cost}")).unwrap_or_default()));
            outcome + &run.unwrap_or_default()
        }
    }
}
