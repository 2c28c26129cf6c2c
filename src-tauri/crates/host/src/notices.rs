//! Passes changes on to the desktop, and decides which of them deserve a notification.

mod notifier;
mod questions;

use std::{
    collections::{HashMap, HashSet},
    mem,
    sync::Arc,
    thread,
};

use whittle_api::{Destination, NeedSubject, Presence, TaskState, Wanted};
use whittle_ask::{ConversationId, Said};
use whittle_engineer::{BuildId, BuildStatus, ChangeStatus};
use whittle_items::ItemId;
use whittle_pings::Kind;
use whittle_store::{AppId, Change, Classification, Code};

pub(crate) use notifier::Notifier;

use crate::{Host, Notice, feed::Feed, handler::mcp, needs};

/// A transient host tells nothing. One with no desktop still tells the channels.
pub(crate) fn start(host: &Arc<Host>) {
    if host.presence == Presence::Transient {
        return;
    }
    let pings = host.pings.clone();
    thread::spawn(move || pings.keep_time());
    if host.desktop().is_err() {
        let (host, feed) = (host.clone(), Feed::of(&host.store));
        thread::spawn(move || relay(&host, &feed));
    }
}

pub(crate) fn relay(host: &Host, feed: &Feed) {
    let desktop = host.desktop().ok();
    // A change that waited through a restart is announced again whenever its preview is.
    let waiting = host.engineer.changes().unwrap_or_default().into_iter();
    let changes = waiting.map(|change| (change.id, (change.status, change.work.worked_ms))).collect();
    let mut told = Told { changes, ..Told::default() };
    // Drafts that clients left before the start are no news.
    told.of_reviews(host);
    let mut asked = questions::Asked::default();
    for change in feed.changes() {
        desktop.inspect(|desktop| desktop.changed(&change));
        let news = match change {
            Change::Build { build } => Vec::from_iter(told.of_build(host, BuildId(build))),
            Change::Draft { app } => told.of_change(host, app).into_iter().chain(told.of_reviews(host)).collect(),
            Change::Conversation { conversation } => Vec::from_iter(told.of_answer(host, ConversationId(conversation))),
            Change::Clients => told.of_reviews(host),
            Change::Approvals => {
                asked.follow(host);
                continue;
            }
            _ => continue,
        };
        for (kind, notice) in news {
            if !desktop.is_some_and(|desktop| desktop.focused()) {
                host.notifier.tell(kind, notice);
            } else if kind == Kind::Question {
                // The window keeps the focus when the person walks away from it.
                host.notifier.forward(kind);
            }
        }
    }
}

/// Nothing while it is being retried, and its approvals have notifications of their own.
fn of_task(host: &Host, item: ItemId) -> Option<(Kind, String)> {
    let (kind, title) = match crate::tasks::get(host, item).ok()?.state {
        TaskState::Working | TaskState::Done | TaskState::NeedsInput { wanted: Wanted::Approval { .. }, .. } => {
            return None;
        }
        TaskState::NeedsInput { .. } => (Kind::Question, "A task needs your input"),
        TaskState::ReadyForReview { .. } => (Kind::Finished, "A task is ready for review"),
        TaskState::Failed { .. } => (Kind::Finished, "A task failed"),
    };
    Some((kind, title.into()))
}

type News = (Kind, Notice);

/// What is no longer news.
#[derive(Default)]
struct Told {
    /// Where each build last came to rest, and after how much work.
    builds: HashMap<BuildId, (BuildStatus, i64)>,
    /// Likewise for each open change, by its id.
    changes: HashMap<u32, (ChangeStatus, i64)>,
    /// The apps whose drafts MCP clients have sent to the review.
    reviews: HashSet<AppId>,
    /// The entry that ended each conversation's last turn.
    answers: HashMap<ConversationId, u32>,
}

impl Told {
    fn of_build(&mut self, host: &Host, id: BuildId) -> Option<News> {
        let build = host.engineer.get(id).ok().filter(|build| !build.work.working)?;
        let rest = (build.status, build.work.worked_ms);
        if self.builds.insert(id, rest) == Some(rest) {
            return None;
        }
        // Its title is the person's own words until the spec has named it.
        let is_private = build.work.classification == Classification::PrivateSensitive;
        let (title, body) = match (build.status, is_private) {
            (BuildStatus::Live, true) => ("Your app is live".into(), "From a private build.".into()),
            (BuildStatus::Live, _) => {
                ("Your app is live".into(), format!("{} is ready to use.", build.summary().title))
            }
            (_, true) => needs::of_build(&build).map(|_| ("A build needs you".into(), "It is private.".into()))?,
            _ => needs::of_build(&build).map(|need| (need.title, need.detail))?,
        };
        let waits = matches!(build.status, BuildStatus::Interviewing | BuildStatus::Ready);
        let kind = if waits { Kind::Question } else { Kind::Finished };
        let reviewed = build.app.filter(|_| build.status == BuildStatus::Review);
        let destination = reviewed.map_or(Destination::Build { build: id }, |app| Destination::Review { app });
        Some((kind, Notice { title, body, destination }))
    }

    fn of_answer(&mut self, host: &Host, id: ConversationId) -> Option<News> {
        let end = host.ask.end_in_window(id).filter(|end| end.at >= host.started_at)?;
        if self.answers.insert(id, end.number) == Some(end.number) {
            return None;
        }
        let conversation = host.ask.get(id).ok()?;
        let (kind, title) = match (end.said, conversation.task) {
            (Said::End { failure: Some(failure), .. }, _) if failure.code == Code::Cancelled => return None,
            (_, Some(item)) => of_task(host, ItemId(item))?,
            (Said::End { failure: None, .. }, None) => {
                (Kind::Finished, format!("{} has answered", conversation.speaker))
            }
            _ => (Kind::Finished, format!("{} could not finish", conversation.speaker)),
        };
        let is_private = conversation.classification == Classification::PrivateSensitive;
        let body = if is_private { "In a private conversation.".into() } else { conversation.title };
        let address = format!("#/agents/ask/{}", id.0);
        Some((kind, Notice { title, body, destination: Destination::Address { address } }))
    }

    fn of_reviews(&mut self, host: &Host) -> Vec<News> {
        let Ok(waiting) = mcp::reviews(host) else { return Vec::new() };
        let (known, mut news) = (mem::take(&mut self.reviews), Vec::new());
        for need in waiting {
            let NeedSubject::ChangeReview { app } = need.subject else { continue };
            self.reviews.insert(app.clone());
            if !known.contains(&app) {
                let destination = Destination::Review { app };
                news.push((Kind::Finished, Notice { title: need.title, body: need.detail, destination }));
            }
        }
        news
    }

    fn of_change(&mut self, host: &Host, app: AppId) -> Option<News> {
        let change = host.engineer.change(&app).ok()?.filter(|change| !change.work.working)?;
        let rest = (change.status, change.work.worked_ms);
        if self.changes.insert(change.id, rest) == Some(rest) {
            return None;
        }
        let need = needs::of_change(host, &change)?;
        let ready = change.status == ChangeStatus::Review;
        let destination = if ready { Destination::Review { app } } else { Destination::App { app } };
        let kind = if change.status == ChangeStatus::Planned { Kind::Question } else { Kind::Finished };
        let is_private = change.work.classification == Classification::PrivateSensitive;
        let body = if is_private { "It is private.".into() } else { need.detail };
        Some((kind, Notice { title: need.title, body, destination }))
    }
}
