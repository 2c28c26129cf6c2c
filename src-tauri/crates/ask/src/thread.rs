//! Reading, finding, renaming and deleting conversations.

use rusqlite::{Connection, params};
use whittle_locale::{fold, line};

use whittle_store::{Change, Code, Error, ProjectId, Result};

use crate::{Ask, AskConversation, ConversationId, ConversationMatch, Said, ThreadEntry, ThreadPage, words::excerpt};

pub const LONGEST_TITLE: usize = 80;
const PAGE: u32 = 60;
const LARGEST_PAGE: u32 = 500;

impl Said {
    /// What a search looks in.
    pub(crate) fn text(&self) -> Option<&str> {
        match self {
            Self::Person { text, .. } | Self::Summary { text } | Self::Answer { text, .. } => Some(text),
            Self::Task { .. } | Self::Tool { .. } | Self::Notice { .. } | Self::End { .. } => None,
        }
    }

    /// Whether it is what sets the model to work.
    pub(crate) fn is_the_persons(&self) -> bool {
        matches!(self, Self::Person { .. } | Self::Task { .. })
    }
}

/// Those with a number above `after` and up to `last`.
pub(crate) fn entries(db: &Connection, id: ConversationId, after: u32, last: u32) -> Result<Vec<ThreadEntry>> {
    let mut query = db.prepare_cached(
        "select number, at, said from conversation_entries
         where conversation = ? and number > ? and number <= ? order by number",
    )?;
    let entry = |(number, at, said): (_, _, String)| Ok(ThreadEntry { number, at, said: serde_json::from_str(&said)? });
    query.query_map([id.0, after, last], |row| row.try_into())?.map(|row| entry(row?)).collect()
}

impl Ask {
    pub fn get(&self, id: ConversationId) -> Result<AskConversation> {
        let mut conversation = self.record(id)?.shown(id);
        self.turns.describe(&mut conversation);
        Ok(conversation)
    }

    /// Latest first.
    pub fn list(
        &self,
        search: Option<&str>,
        project: Option<ProjectId>,
        limit: Option<u32>,
    ) -> Result<Vec<ConversationMatch>> {
        let sought = fold(search.unwrap_or_default().trim());
        let found: Vec<(u32, Option<String>)> = {
            let db = self.store.db.lock();
            let mut query = db.prepare_cached(
                "select id, iif(?1 = '', null, (
                   select said ->> 'text' from conversation_entries
                   where conversation = id and instr(words, ?1) order by number desc limit 1
                 )) as matched
                 from conversations
                 where (?3 is null or record ->> 'project' = ?3) and (?1 = '' or instr(words, ?1) or matched not null)
                 order by updated_at desc, id desc limit ?2",
            )?;
            let rows = query.query_map(params![&*sought, limit.unwrap_or(200), project], |row| row.try_into())?;
            rows.collect::<Result<_, _>>()?
        };
        let matched = |(id, text): (u32, Option<String>)| match self.get(ConversationId(id)) {
            // It was deleted a moment ago.
            Err(error) if error.code == Code::NotFound => None,
            found => Some(found.map(|conversation| ConversationMatch {
                conversation,
                excerpt: text.map(|text| excerpt(&text, &sought)),
            })),
        };
        found.into_iter().filter_map(matched).collect()
    }

    /// The entries just `before` a number, or just `after` one, or else the last.
    pub fn thread(
        &self,
        id: ConversationId,
        before: Option<u32>,
        after: Option<u32>,
        limit: Option<u32>,
    ) -> Result<ThreadPage> {
        let (count, limit) = (self.record(id)?.entries, limit.unwrap_or(PAGE).clamp(1, LARGEST_PAGE));
        let last = before.map_or(count, |before| count.min(before.saturating_sub(1)));
        let after = after.unwrap_or(last.saturating_sub(limit));
        let last = last.min(after.saturating_add(limit));
        let mut entries = entries(&self.store.db.lock(), id, after, last)?;
        let run_of = |entry: &ThreadEntry| if let Said::End { run, .. } = entry.said { run } else { None };
        let costs = self.costs.of_runs(&Vec::from_iter(entries.iter().filter_map(run_of)))?;
        for entry in &mut entries {
            if let Said::End { run: Some(run), cost, .. } = &mut entry.said {
                *cost = costs.get(run).copied().or(*cost);
            }
        }
        Ok(ThreadPage { entries, earlier: after > 0, later: last < count })
    }

    pub fn rename(&self, id: ConversationId, title: &str) -> Result<()> {
        let title = line(title, LONGEST_TITLE);
        if title.is_empty() {
            return Err(Error::new(Code::Invalid, "A conversation needs a title. Type one.").on_field("title"));
        }
        self.edit(id, |edit| {
            edit.record.title = title;
            Ok(())
        })
    }

    /// Its runs and their cost stay in the ledger. An unfinished task's item is open again.
    pub fn delete(&self, id: ConversationId) -> Result<()> {
        let task = self.record(id)?.task;
        self.turns.stop(id);
        self.store.db.lock().execute("delete from conversations where id = ?", [id.0])?;
        whittle_runner::claude::forget(&self.store.root, id.0);
        self.announce(id);
        if task.is_some() {
            self.store.changes.announce(Change::Items);
        }
        Ok(())
    }
}
