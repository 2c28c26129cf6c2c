//! Passes changes on to the desktop, and decides which of them deserve a notification.

mod notifier;
mod questions;

use std::{
    collections::{HashMap, HashSet},
    mem,
};

use whittle_api::{Destination, NeedSubject};
use whittle_ask::{ConversationId, Said};
use whittle_engineer::{BuildId, BuildStatus, ChangeStatus};
use whittle_store::{AppId, Change, Classification, Code};

pub(crate) use notifier::Notifier;

use crate::{Host, Notice, feed::Feed, handler::mcp, needs};

pub(crate) fn relay(host: &Host, feed: &Feed) {
    let Ok(desktop) = host.desktop() else { return };
    // A change that waited through a restart is announced again whenever its preview is.
    let waiting = host.engineer.changes().unwrap_or_default().into_iter();
    let changes = waiting.map(|change| (change.id, (change.status, change.work.worked_ms))).collect();
    let mut told = Told { changes, ..Told::default() };
    // Drafts that clients left before the start are no news.
    told.of_reviews(host);
    let mut asked = questions::Asked::default();
    for change in feed.changes() {
        desktop.changed(&change);
        let news = match change {
            Change::Build { build } => Vec::from_iter(told.of_build(host, BuildId(build))),
            Change::Draft { app } => told.of_change(host, app).into_iter().chain(told.of_reviews(host)).collect(),
            Change::Conversation { conversation } => Vec::from_iter(told.of_answer(host, ConversationId(conversation))),
            Change::Clients => told.of_reviews(host),
            Change::Approvals => {
                asked.follow(host, desktop);
                continue;
            }
            _ => continue,
        };
        for notice in news.into_iter().filter(|_| !desktop.focused()) {
            host.notifier.send(notice);
        }
    }
}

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
    fn of_build(&mut self, host: &Host, id: BuildId) -> Option<Notice> {
        let build = host.engineer.get(id).ok().filter(|build| !build.work.working)?;
        let rest = (build.status, build.work.worked_ms);
        if self.builds.insert(id, rest) == Some(rest) {
            return None;
        }
        let (title, body) = if build.status == BuildStatus::Live {
            ("Your app is live".into(), format!("{} is ready to use.", build.summary().title))
        } else {
            needs::of_build(&build).map(|need| (need.title, need.detail))?
        };
        Some(Notice { title, body, destination: Destination::Build { build: id } })
    }

    fn of_answer(&mut self, host: &Host, id: ConversationId) -> Option<Notice> {
        let end = host.ask.end_in_window(id).filter(|end| end.at >= host.started_at)?;
        if self.answers.insert(id, end.number) == Some(end.number) {
            return None;
        }
        let title = match end.said {
            Said::End { failure: None, .. } => "Ask has answered",
            Said::End { failure: Some(failure), .. } if failure.code != Code::Cancelled => "Ask could not finish",
            _ => return None,
        };
        let conversation = host.ask.get(id).ok()?;
        let is_private = conversation.classification == Classification::PrivateSensitive;
        let body = if is_private { "In a private conversation.".into() } else { conversation.title };
        let address = format!("#/agents/ask/{}", id.0);
        Some(Notice { title: title.into(), body, destination: Destination::Address { address } })
    }

    fn of_reviews(&mut self, host: &Host) -> Vec<Notice> {
        let Ok(waiting) = mcp::reviews(host) else { return Vec::new() };
        let (known, mut news) = (mem::take(&mut self.reviews), Vec::new());
        for need in waiting {
            let NeedSubject::ChangeReview { app } = need.subject else { continue };
            self.reviews.insert(app.clone());
            if !known.contains(&app) {
                news.push(Notice { title: need.title, body: need.detail, destination: Destination::Review { app } });
            }
        }
        news
    }

    fn of_change(&mut self, host: &Host, app: AppId) -> Option<Notice> {
        let change = host.engineer.change(&app).ok()?.filter(|change| !change.work.working)?;
        let rest = (change.status, change.work.worked_ms);
        if self.changes.insert(change.id, rest) == Some(rest) {
            return None;
        }
        let need = needs::of_change(host, &change)?;
        let ready = change.status == ChangeStatus::Review;
        let destination = if ready { Destination::Review { app } } else { Destination::App { app } };
        Some(Notice { title: need.title, body: need.detail, destination })
    }
}
