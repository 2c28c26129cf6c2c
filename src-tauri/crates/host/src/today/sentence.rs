//! The one sentence of counts that opens Today.

use whittle_api::commands::{TodaySection as Section, TodayWords};
use whittle_inbox::InboxCounts;
use whittle_store::{ProjectId, Result};

use crate::{Host, needs};

const WEEK_MS: i64 = 7 * 24 * 60 * 60 * 1000;

#[derive(Default)]
struct Counts {
    needs: u32,
    inbox: InboxCounts,
    apps: u32,
    projects: u32,
}

pub(crate) fn of(host: &Host, project: Option<ProjectId>) -> Result<Vec<TodayWords>> {
    let ((projects, apps), since) = (super::in_scope(host, project)?, host.store.clock.now_ms() - WEEK_MS);
    let touched = projects.iter().filter_map(|project| project.status.as_ref()?.touched_at);
    Ok(words(&Counts {
        needs: needs::fold(host)?.len() as u32,
        inbox: host.inbox.counts(project)?,
        apps: apps.len() as u32,
        projects: touched.filter(|at| *at > since).count() as u32,
    }))
}

/// In the order of the sections. Only Needs you is worth a word when it is empty.
fn words(Counts { needs, inbox, apps, projects }: &Counts) -> Vec<TodayWords> {
    let say = |count: u32, one: &str, many: &str| match count {
        0 => None,
        1 => Some(format!("1 {one}")),
        _ => Some(format!("{count} {many}")),
    };
    let overdue = say(inbox.overdue, "commitment is overdue", "commitments are overdue");
    let due = match (&overdue, inbox.today) {
        (Some(_), today) => say(today, "is due today", "are due today"),
        (None, 0) => say(inbox.open, "commitment is open", "commitments are open"),
        (None, today) => say(today, "commitment is due today", "commitments are due today"),
    };
    let counts = [
        (Section::Needs, say(*needs, "thing needs you", "things need you").or(Some("Nothing needs you".into()))),
        (Section::Commitments, overdue),
        (Section::Commitments, due),
        (Section::Apps, say(*apps, "app is live", "apps are live")),
        (Section::LeftOff, say(*projects, "project changed in the past week", "projects changed in the past week")),
        (Section::Inbox, say(inbox.captures, "capture waits in the inbox", "captures wait in the inbox")),
    ];
    let counts = counts.into_iter().filter_map(|(section, text)| Some((Some(section), text?)));
    let mut counts = counts.map(|(section, text)| TodayWords { text, section }).collect::<Vec<_>>().into_iter();
    let mut words = Vec::new();
    while let Some(count) = counts.next() {
        let joint = [".", " and ", ", "][counts.len().min(2)];
        words.extend([count, TodayWords { text: joint.into(), section: None }]);
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    fn said(counts: Counts) -> String {
        words(&counts).into_iter().map(|words| words.text).collect()
    }

    #[test]
    fn it_is_one_sentence_whichever_counts_are_zero() {
        let due = |open, overdue, today| InboxCounts { open, overdue, today, ..InboxCounts::default() };
        assert_eq!(said(Counts::default()), "Nothing needs you.");
        assert_eq!(
            said(Counts { needs: 1, inbox: due(4, 0, 0), ..Counts::default() }),
            "1 thing needs you and 4 commitments are open."
        );
        assert_eq!(
            said(Counts { inbox: due(4, 0, 1), apps: 1, ..Counts::default() }),
            "Nothing needs you, 1 commitment is due today and 1 app is live."
        );
        assert_eq!(
            said(Counts { needs: 2, inbox: InboxCounts { captures: 1, ..due(9, 1, 2) }, apps: 3, projects: 2 }),
            "2 things need you, 1 commitment is overdue, 2 are due today, 3 apps are live, \
             2 projects changed in the past week and 1 capture waits in the inbox."
        );
    }
}
