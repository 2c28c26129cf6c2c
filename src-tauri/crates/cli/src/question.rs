//! Putting a question of the work that a command follows to the person at the terminal.

use whittle_api::commands::*;
use whittle_gate::Approval;
use whittle_store::{Change, Result};

use crate::{
    approvals::{card, prompt, reply},
    follow::{Event, Follower, on_terminal},
    output::tell,
};

impl Follower {
    /// The next event that is not about a question. Those that are `ours` are shown and answered meanwhile.
    pub fn next_asking(&mut self, ours: impl Fn(&Approval) -> bool) -> Event {
        loop {
            // A host that has gone is reported by the next event.
            self.put_question(&ours).ok();
            match self.next() {
                Event::Changed(Change::Approvals) => {}
                Event::Typed(line) if self.asked.is_some() => self.answer_question(&line),
                event => return event,
            }
        }
    }

    pub fn put_question(&mut self, ours: impl Fn(&Approval) -> bool) -> Result<()> {
        let approval = self.host.call(ListApprovals {})?.into_iter().find(ours);
        if approval.as_ref().map(|approval| approval.id) == self.asked {
            return Ok(());
        }
        if self.asked.take().is_some() && on_terminal() {
            tell("\nIt was answered somewhere else, or is no longer asked.");
        }
        let Some(approval) = approval else { return Ok(()) };
        self.asked = Some(approval.id);
        tell(&card(&approval));
        if on_terminal() {
            self.ask(&prompt(&approval));
        } else {
            tell(&format!("Answer in the window, or with `whittle approvals approve {}`.", approval.id.0));
        }
        Ok(())
    }

    pub fn answer_question(&mut self, line: &str) {
        if let Some(Err(failure)) = self.asked.take().map(|id| reply(&mut self.host, id, line)) {
            tell(&failure.message);
        }
    }
}
