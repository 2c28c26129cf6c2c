//! Tasks: an item joined to its conversation, and the state that follows from the two and the waiting approvals.

use whittle_api::{Task, TaskState, Wanted};
use whittle_ask::{ConversationId, NewTask, Outcome, Owner};
use whittle_items::{Item, ItemId, Link, Raiser, Started};
use whittle_store::{Code, Result};

use crate::Host;

pub(crate) fn get(host: &Host, item: ItemId) -> Result<Task> {
    derive(host, host.items.task(item)?)
}

pub(crate) fn unfinished(host: &Host) -> Result<Vec<Task>> {
    derive_all(host, host.items.unfinished_tasks()?)
}

pub(crate) fn list(host: &Host) -> Result<Vec<Task>> {
    derive_all(host, [host.items.unfinished_tasks()?, host.items.done_tasks()?].concat())
}

pub(crate) fn start(host: &Host, id: ItemId, cloud_confirmed: bool) -> Result<Task> {
    let new = new_task(host.items.get(id)?);
    let started =
        host.ask.start_task(new, cloud_confirmed, |db, conversation| host.items.claim(db, id, conversation.0));
    // An earlier press, or one that raced this, may have made it.
    get(host, id).or_else(|none| started.and(Err(none)))
}

fn new_task(item: Item) -> NewTask {
    let Item { id, raiser, title, why, source, classification, untrusted, .. } = item;
    let owner = match raiser {
        Raiser::Bot { bot } => Owner::Bot { bot: bot.0 },
        Raiser::App { app } => Owner::App { app },
    };
    let address = source.link.map(|link| match link {
        Link::Web { url, .. } => url,
        Link::Page { app, path } => format!("the page {path} of the app {app}"),
    });
    NewTask { item: id.0, owner, title, why, source: source.name, address, classification, untrusted }
}

fn derive_all(host: &Host, all: Vec<Started>) -> Result<Vec<Task>> {
    // A conversation may have been deleted a moment ago.
    let is_there = |task: &Result<Task>| !task.as_ref().is_err_and(|error| error.code == Code::NotFound);
    all.into_iter().map(|started| derive(host, started)).filter(is_there).collect()
}

fn derive(host: &Host, Started { item, conversation, started_at, done_at }: Started) -> Result<Task> {
    let conversation = ConversationId(conversation);
    let state = if done_at.is_some() { TaskState::Done } else { state_of(host, conversation)? };
    Ok(Task { item, conversation, state, started_at, done_at })
}

fn state_of(host: &Host, id: ConversationId) -> Result<TaskState> {
    let needs = |wanted, text: &str| TaskState::NeedsInput { wanted, text: text.into() };
    Ok(match host.ask.outcome(id)? {
        Outcome::Underway => {
            let waiting = host.gate.approvals.pending().into_iter().find(|one| one.conversation == Some(id.0));
            waiting.map_or(TaskState::Working, |one| {
                needs(Wanted::Approval { approval: one.id }, &format!("Allow once, or deny: {}", one.summary))
            })
        }
        Outcome::Asked(question) => needs(Wanted::Answer, &question),
        Outcome::Answered { run: Some(run), .. } if host.gate.approvals.expired(run)? => needs(
            Wanted::GoAhead,
            "Nobody answered in time, so what it asked for was not done. Try again to be asked again.",
        ),
        Outcome::Answered { gist, .. } => TaskState::ReadyForReview { text: gist },
        Outcome::Short(failure) => match failure.code {
            Code::Unconfirmed => needs(Wanted::Confirmation, &failure.message),
            Code::Cancelled => needs(Wanted::GoAhead, "You stopped it. Try again, or tell it what to do."),
            _ => TaskState::Failed { text: whittle_locale::line(&failure.message, 400) },
        },
    })
}
