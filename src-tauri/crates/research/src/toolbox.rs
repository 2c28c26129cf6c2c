//! The one tool that agents have here. Its answer says nothing of what waits, and nothing is fetched.

use rusqlite::params;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use url::Url;
use whittle_gate::ToolUse;
use whittle_runner::{Effect, Offered, Runner, Scope, ToolError, Toolbox};
use whittle_store::{Classification, Code, Error, Result, RunId};
use whittle_web::quote;

use crate::{Research, entries::Arrival};

const NAME: &str = "suggest_address";
const ABOUT: &str = "Suggest a web page or feed for the person's research library. They review it first.";
const MOST_SUGGESTED: u32 = 200;
const LONGEST_REASON: usize = 200;

#[derive(Deserialize, JsonSchema)]
struct Suggest {
    address: String,
    /// One sentence.
    reason: String,
}

impl Toolbox for Research {
    fn tools<'a>(&'a self, runner: &'a Runner<'a>, _: &Scope) -> Result<Vec<Offered<'a>>> {
        Ok(vec![Offered::new(NAME, ABOUT, Effect::Write, |Suggest { address, reason }| {
            let url = whittle_web::address(&address).map_err(ToolError::told)?;
            let input = json!({ "address": url.as_str(), "reason": quote::line(&reason, LONGEST_REASON) });
            let mut used = ToolUse::whittles(runner.caller(), NAME, Effect::Write, &input, "Suggest an address");
            used.fingerprint = Some("");
            let passed =
                runner.gate().pass_tool(used, |_| self.suggest(&url, &reason, runner.run, runner.classification()));
            passed.map(|()| "Suggested. The person decides, in Research.".into()).map_err(ToolError::told)
        })])
    }
}

impl Research {
    /// One that was suggested before is passed over in silence.
    pub fn suggest(&self, url: &Url, reason: &str, run: RunId, classification: Classification) -> Result<()> {
        let db = self.store.db.lock();
        let count = "select count(*) >= ? from research_entries where state = 'suggested'";
        if db.query_row(count, [MOST_SUGGESTED], |row| row.get(0))? {
            return Err(Error::new(Code::Limit, "No more can be suggested until the person has reviewed some."));
        }
        let (name, reason) = (Arrival::name_of(url.as_str(), ""), quote::line(reason, LONGEST_REASON));
        db.execute(
            "insert into research_entries (name, state, classification, title, link, run, reason, arrived_at)
             values (?1, 'suggested', ?2, ?3, ?3, ?4, ?5, ?6) on conflict (name) do nothing",
            params![name, classification, url.as_str(), run.0, reason, self.store.clock.now_ms()],
        )?;
        drop(db);
        self.announce();
        Ok(())
    }
}
