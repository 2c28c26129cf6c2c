//! The clients that have called, what the person lets each do, and the drafts that they work on.

use rusqlite::params;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_store::{AppId, Change, Code, Error, ReleaseId, Result, Store};

const UNNAMED: &str = "Unnamed client";
const LONGEST_NAME: usize = 40;
const MOST_CLIENTS: u32 = 100;

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct McpClient {
    pub id: u32,
    /// Its own claim.
    pub name: String,
    pub sees_internal: bool,
    /// An answer to one of its own prompts counts as the person's.
    pub trusts_prompts: bool,
    pub first_seen_at: i64,
    /// The apps that it has started and that are not live.
    pub started: Vec<AppId>,
}

impl McpClient {
    /// As a question names it, so that no name can pass for Whittle's own or for a schedule's.
    pub fn asker(&self) -> String {
        format!("MCP client “{}”", self.name)
    }
}

/// The claim as one short line of plain words, which can neither hide text nor close the quotes around it.
pub fn client_name(claim: &str) -> String {
    let words = claim.split(|c: char| !c.is_alphanumeric() && !"-_./@+()".contains(c)).filter(|word| !word.is_empty());
    let name: String = words.flat_map(|word| word.chars().chain([' '])).take(LONGEST_NAME).collect();
    if name.is_empty() { UNNAMED.into() } else { name.trim_end().into() }
}

pub struct Clients<'a>(pub &'a Store);

impl Clients<'_> {
    /// By name.
    pub fn list(&self) -> Result<Vec<McpClient>> {
        self.select("order by name collate nocase", [])
    }

    pub fn get(&self, id: u32) -> Result<McpClient> {
        let forgotten = || Error::new(Code::Denied, "The person has just removed this client. Make the call again.");
        self.select("where id = ?", [id])?.pop().ok_or_else(forgotten)
    }

    pub fn find(&self, claim: &str) -> Result<Option<McpClient>> {
        Ok(self.select("where name = ?", [client_name(claim)])?.pop())
    }

    /// One that is new may do nothing more than any other.
    pub fn meet(&self, claim: &str) -> Result<McpClient> {
        if let Some(known) = self.find(claim)? {
            return Ok(known);
        }
        self.change(
            "insert or ignore into mcp_clients (name, first_seen_at)
             select ?, ? where (select count(*) from mcp_clients) < ?",
            params![client_name(claim), self.0.clock.now_ms(), MOST_CLIENTS],
        )?;
        let full = || Error::new(Code::Limit, format!("Whittle knows {MOST_CLIENTS} clients. Forget one in Settings."));
        self.find(claim)?.ok_or_else(full)
    }

    /// What is not given stays as it is.
    pub fn set(&self, id: u32, sees_internal: Option<bool>, trusts_prompts: Option<bool>) -> Result<()> {
        self.change(
            "update mcp_clients set sees_internal = coalesce(?, sees_internal),
               trusts_prompts = coalesce(?, trusts_prompts) where id = ?",
            params![sees_internal, trusts_prompts, id],
        )
    }

    pub fn forget(&self, id: u32) -> Result<()> {
        self.change("delete from mcp_clients where id = ?", [id])
    }

    /// `review_of` is the live release, if the draft now waits for the person's review.
    pub fn note_draft(&self, id: u32, app: &AppId, review_of: Option<&ReleaseId>) -> Result<()> {
        self.change("replace into mcp_drafts (app, client, review_of) values (?, ?, ?)", params![app, id, review_of])
    }

    /// Each app whose draft was sent to the review, with the release that was live then, and the client's name.
    pub fn reviews(&self) -> Result<Vec<(AppId, ReleaseId, String)>> {
        let sql = "select app, review_of, name from mcp_drafts join mcp_clients on id = client
                   where review_of not null order by app";
        Ok(self.0.db.lock().prepare_cached(sql)?.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?)
    }

    fn change(&self, sql: &str, values: impl rusqlite::Params) -> Result<()> {
        self.0.db.lock().execute(sql, values)?;
        self.0.changes.announce(Change::Clients);
        Ok(())
    }

    fn select(&self, rest: &str, values: impl rusqlite::Params) -> Result<Vec<McpClient>> {
        let db = self.0.db.lock();
        let mut started = db.prepare_cached(
            "select app from mcp_drafts join apps on id = app where client = ? and listing is null order by app",
        )?;
        let mut clients = db.prepare_cached(&format!("select * from mcp_clients {rest}"))?;
        let read = |row: &rusqlite::Row<'_>| {
            let id = row.get("id")?;
            Ok(McpClient {
                id,
                name: row.get("name")?,
                sees_internal: row.get("sees_internal")?,
                trusts_prompts: row.get("trusts_prompts")?,
                first_seen_at: row.get("first_seen_at")?,
                started: started.query_map([id], |row| row.get(0))?.collect::<Result<_, _>>()?,
            })
        };
        Ok(clients.query_map(values, read)?.collect::<Result<_, _>>()?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_one_short_line_of_plain_words() {
        assert_eq!(client_name("claude-code"), "claude-code");
        assert_eq!(client_name("a”\n\u{202e}<b>c"), "a b c");
        assert_eq!(client_name(" \u{200b}"), UNNAMED);
        assert_eq!(client_name(&"é".repeat(999)).chars().count(), LONGEST_NAME);
    }
}
