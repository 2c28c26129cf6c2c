//! Keeps the notifications in step with the questions that are open.

use std::collections::BTreeSet;

use whittle_api::Destination;
use whittle_gate::{Approval, ApprovalId};
use whittle_pings::Kind;
use whittle_store::Classification;

use crate::{Host, Notice, Question};

/// Further questions share one notification. They never get their own, or each answer would bring up another.
const MOST_AT_ONCE: usize = 3;

#[derive(Default)]
pub(super) struct Asked {
    /// Those that were open at the last look, whether or not they were shown.
    known: BTreeSet<ApprovalId>,
    singly: BTreeSet<ApprovalId>,
    together: BTreeSet<ApprovalId>,
}

impl Asked {
    pub(super) fn follow(&mut self, host: &Host) {
        let pending = host.gate.approvals.pending();
        let open: BTreeSet<_> = pending.iter().map(|approval| approval.id).collect();
        let known = std::mem::replace(&mut self.known, open.clone());
        let (has_new, shows) = (!open.is_subset(&known), host.notifier.shows(Kind::Approval));
        if has_new {
            host.notifier.forward(Kind::Approval);
        }
        let Ok(desktop) = host.desktop() else { return };
        self.singly.extract_if(.., |id| !open.contains(id)).for_each(|id| desktop.withdraw(Some(id)));
        let had_more = !self.together.is_empty();
        self.together.retain(|id| open.contains(id));
        for approval in pending {
            if known.contains(&approval.id) || !shows {
                continue;
            }
            if self.singly.len() < MOST_AT_ONCE {
                self.singly.insert(approval.id);
                desktop.ask(&question(host, &approval));
            } else {
                self.together.insert(approval.id);
            }
        }
        match (had_more, !self.together.is_empty()) {
            (false, true) => desktop.ask_more(&Notice {
                title: "More questions are waiting".into(),
                body: "Open Whittle to answer them together.".into(),
                destination: Destination::Today,
            }),
            (true, false) => desktop.withdraw(None),
            _ => {}
        }
    }
}

/// What a private task or conversation would do can quote what it has read, so the notification only leads to it.
fn question(host: &Host, approval: &Approval) -> Question {
    let is_open = |run: whittle_gate::Run| run.classification != Some(Classification::PrivateSensitive);
    let question = Question::of(approval);
    if (!approval.task && approval.conversation.is_none()) || host.gate.ledger.run(approval.run).is_ok_and(is_open) {
        return question;
    }
    let asker = if approval.task { "task" } else { "conversation" };
    let (title, summary) = (format!("A private {asker} asks first"), "Open Whittle to see what it would do.".into());
    Question { title, summary, needs_look: true, ..question }
}
