//! What set one run of a conversation going. The ledger keeps no words, so they are found again in the thread.

use whittle_store::{Result, RunId};

use crate::{Ask, ConversationId, Said};

impl Ask {
    /// All that the person said in that turn. A retry has the words of the turn that it tried again.
    pub fn words_of_run(&self, id: ConversationId, run: RunId) -> Result<Option<String>> {
        let mut is_reached = self.record(id)?.turn.is_some_and(|turn| turn.run == Some(run));
        let db = self.store.db.lock();
        let mut latest_first = db.prepare_cached(
            "select said from conversation_entries
             where conversation = ? and said ->> 'kind' in ('person', 'task', 'end') order by number desc",
        )?;
        let mut words = Vec::new();
        for said in latest_first.query_map([id.0], |row| row.get::<_, String>(0))? {
            match serde_json::from_str(&said?)? {
                Said::End { .. } if !words.is_empty() => break,
                Said::End { run: ended, .. } => is_reached |= ended == Some(run),
                Said::Person { text, .. } if is_reached => words.push(text),
                Said::Task { title, why, .. } if is_reached => words.push(format!("{title}\n\n{why}")),
                _ => {}
            }
        }
        words.reverse();
        Ok(Some(words.join("\n\n").trim().to_owned()).filter(|words| !words.is_empty()))
    }
}
