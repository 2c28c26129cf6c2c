//! Keeps the notifications in step with the questions that are open.

use std::collections::BTreeSet;

use whittle_api::Destination;
use whittle_gate::ApprovalId;
use whittle_pings::Kind;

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
        if !open.is_subset(&known) {
            host.notifier.forward(Kind::Approval);
        }
        let Ok(desktop) = host.desktop() else { return };
        self.singly.extract_if(.., |id| !open.contains(id)).for_each(|id| desktop.withdraw(Some(id)));
        let had_more = !self.together.is_empty();
        self.together.retain(|id| open.contains(id));
        for approval in pending {
            if known.contains(&approval.id) || !host.notifier.shows(Kind::Approval) {
                continue;
            }
            if self.singly.len() < MOST_AT_ONCE {
                self.singly.insert(approval.id);
                desktop.ask(&Question::of(&approval));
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
