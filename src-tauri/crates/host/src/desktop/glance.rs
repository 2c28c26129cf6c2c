//! What the person sees and answers without the window: in the tray, and in a notification.

use std::{cmp::Reverse, sync::mpsc, thread, time::Duration};

use whittle_api::{Destination, Need, NeedSubject};
use whittle_gate::{Approval, ApprovalId, Place};
use whittle_store::{AppId, Change};

use crate::{Host, Notice, needs};
use whittle_locale::{fits, line};

const MAX_TITLE: usize = 100;
const MAX_SUMMARY: usize = 160;
const MAX_NAME: usize = 40;
const MAX_QUESTIONS: usize = 8;
const MAX_OTHERS: usize = 4;
const MAX_RECENT: usize = 5;
/// The least time between two looks, since a model's stream changes its build with every word.
const PACE: Duration = Duration::from_millis(200);

/// An approval, in two plain lines.
#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    pub id: ApprovalId,
    pub title: String,
    pub summary: String,
    /// The two lines are not enough to answer it by.
    pub needs_look: bool,
    /// What its yes is called.
    pub yes: &'static str,
}

/// What the tray shows. Every text is one plain line.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Glance {
    /// Oldest first.
    pub questions: Vec<Question>,
    pub others: Vec<(String, Destination)>,
    /// How many more things need the person.
    pub more: usize,
    pub recent: Vec<(String, AppId)>,
}

impl Question {
    pub(crate) fn of(approval: &Approval) -> Self {
        let (id, summary) = (approval.id, line(&approval.summary, MAX_SUMMARY));
        let needs_look = approval.needs_look || !fits(&approval.summary, MAX_SUMMARY);
        Self { id, summary, needs_look, yes: approval.yes(), title: line(&approval.title, MAX_TITLE) }
    }
}

impl Glance {
    pub fn waiting(&self) -> usize {
        self.questions.len() + self.others.len() + self.more
    }
}

impl Host {
    /// Calls `show` now, and then whenever a change makes the glance differ. It never returns.
    pub fn follow_glance(&self, mut show: impl FnMut(&Glance)) {
        let (stale, went_stale) = mpsc::sync_channel(1);
        self.store.changes.listen(move |change| {
            if !matches!(change, Change::AppData { .. } | Change::Progress { .. }) {
                let _ = stale.try_send(());
            }
            true
        });
        let mut shown = None;
        for () in [()].into_iter().chain(went_stale) {
            let glance = self.glance();
            if shown.as_ref() != Some(&glance) {
                show(shown.insert(glance));
            }
            thread::sleep(PACE);
        }
    }

    /// For a click that has no window to report in. If it came too late, a notification says so.
    pub fn answer_from(&self, place: Place, id: ApprovalId, approve: bool) {
        if self.gate.approvals.answer(id, approve, place).is_err() {
            self.notifier.show(Notice {
                title: "That question is closed".into(),
                body: "It was already answered, or has expired, so your click did nothing.".into(),
                destination: Destination::Today,
            });
        }
    }

    /// As one plain line, if the app is live.
    pub fn name_of(&self, app: &AppId) -> Option<String> {
        self.apps.get(app).ok().map(|app| line(&app.name, MAX_NAME))
    }

    fn glance(&self) -> Glance {
        let mut glance = Glance::default();
        for Need { title, subject, .. } in needs::fold(self).unwrap_or_default() {
            match subject {
                NeedSubject::Approval { approval } if glance.questions.len() < MAX_QUESTIONS => {
                    glance.questions.push(Question::of(&approval));
                }
                NeedSubject::Approval { .. } => glance.more += 1,
                _ if glance.others.len() == MAX_OTHERS => glance.more += 1,
                subject => glance.others.push((line(&title, MAX_TITLE), destination(subject))),
            }
        }
        let (mut apps, used) = (self.apps.list().unwrap_or_default(), self.preferences().recent);
        apps.sort_by_key(|app| {
            (used.iter().position(|id| *id == app.id).unwrap_or(usize::MAX), Reverse(app.activated_at))
        });
        glance.recent = apps.into_iter().take(MAX_RECENT).map(|app| (line(&app.name, MAX_NAME), app.id)).collect();
        glance
    }

    pub(crate) fn note_use(&self, app: AppId) -> whittle_store::Result<()> {
        self.prefer(|preferences| {
            preferences.recent.retain(|other| *other != app);
            preferences.recent.insert(0, app);
            preferences.recent.truncate(MAX_RECENT);
        })
    }
}

fn destination(subject: NeedSubject) -> Destination {
    match subject {
        NeedSubject::BuildFailed { build }
        | NeedSubject::BuildQuestion { build }
        | NeedSubject::BuildSpec { build } => Destination::Build { build },
        NeedSubject::ChangeReview { app } | NeedSubject::BuildReview { app, .. } => Destination::Review { app },
        NeedSubject::Automation { schedule }
        | NeedSubject::AutomationFailed { schedule }
        | NeedSubject::AutomationOff { schedule } => {
            Destination::Address { address: format!("#/agents/automations/{schedule}") }
        }
        NeedSubject::SignedOut { connection, .. } | NeedSubject::ConnectionFailing { connection, .. } => {
            Destination::Address { address: format!("#/agents/connections/{connection}") }
        }
        NeedSubject::Bot { bot, .. } => Destination::Address { address: format!("#/agents/bots/{}", bot.0) },
        NeedSubject::Item { .. } | NeedSubject::Task { .. } => Destination::Address { address: "#/today/needs".into() },
        _ => Destination::Today,
    }
}
