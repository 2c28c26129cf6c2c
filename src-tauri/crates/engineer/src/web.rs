//! The engineer's `search` and `read_page`: where they are offered, and what a read does to the work.

use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
    marker::PhantomData,
    sync::Arc,
};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use whittle_apps::{Source, Topic};
use whittle_gate::{Seen, Trust};
use whittle_runner::{AnyTool, Runner, Step, Tool, ToolError, Waste};
use whittle_store::{AppId, Classification::PrivateSensitive, Code, Result};
use whittle_web::{Asker, Page, Web};

use crate::{Engineer, LogLevel, job::Job, records::Record};

/// For each tool in one run, so that an answer given ahead has an end.
const MOST_REQUESTS: u32 = 15;
/// Looking things up should not leave a turn short of replies for its work.
pub const WEB_REPLIES: u32 = 4;
const MOST_RECALLED: usize = 5;
const CUES: [&str; 8] = ["web", "online", "internet", "lookup", "download", "sync", "docs", "documentation"];
const GO_WITHOUT: &str = "Go on without the web, and tell the person what you had to guess.";

/// What is stored of a build's or a change's dealings with the web.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct WebUse {
    /// Ask wrote the request.
    relayed: bool,
    /// It was shown another app, whose source may hold the person's data.
    other_app: bool,
    /// A question was denied or left unanswered, so no other is asked until the person next acts.
    pub refused: bool,
    /// The addresses that it has read, newest last.
    pages: Vec<String>,
}

impl WebUse {
    pub fn new(relayed: bool) -> Self {
        Self { relayed, ..Self::default() }
    }

    /// For a first message, so that a later turn need not search again.
    pub fn recalled(&self) -> Option<String> {
        let recent = &self.pages[self.pages.len().saturating_sub(MOST_RECALLED)..];
        (!recent.is_empty() && !self.refused).then(|| format!("Pages that you read earlier: {}", recent.join(" ")))
    }
}

impl Engineer {
    /// Until then it has no web tools. Only the first call counts.
    pub fn supply_web(&self, web: Arc<Web>) {
        self.web.get_or_init(|| web);
    }

    /// How the person's data may have got into an app's source, which every turn on it is shown.
    fn seen_in(&self, app: &AppId) -> Result<Option<Seen>> {
        let built = "state ->> '$.build.app' = ? and state ->> ('$.build.' || ?) = ?";
        let changed = "app = ? and state ->> '$.change.status' != 'discarded' and state ->> ('$.change.' || ?) = ?";
        let any = |field: &str, value: &dyn rusqlite::ToSql| -> Result<bool> {
            let values = rusqlite::params![app, field, value];
            Ok(self.changes.newest(changed, values)?.or(self.builds.newest(built, values)?).is_some())
        };
        let ways = [
            (Seen::PrivateApp, self.apps.get(app).is_ok_and(|app| app.classification == PrivateSensitive)),
            (Seen::PrivateRequest, any("classification", &PrivateSensitive)?),
            (Seen::Relayed, any("web.relayed", &true)?),
            (Seen::OtherApp, any("web.other_app", &true)?),
            (Seen::File, self.apps.released(app)?.is_from_file()),
        ];
        Ok(ways.into_iter().find_map(|(seen, holds)| holds.then_some(seen)))
    }
}

/// Whether an editing turn may have to do with an outside service. Other turns do not pay for the tools.
pub fn could_help(request: &str, topics: &[String], source: &Source) -> bool {
    let is_wanted = |topic: &Topic| {
        topic.is_cued_by(request) || topic.is_used_in(source) || topics.iter().any(|it| it == topic.name)
    };
    let words = request.split_whitespace().map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
    let words: Vec<_> = words.collect();
    let is_host = |word: &str| {
        let ending = word.split('/').next().and_then(|name| name.rsplit_once('.')).map(|(_, ending)| ending);
        ending.is_some_and(|ending| ending.len() > 1 && ending.bytes().all(|byte| byte.is_ascii_lowercase()))
    };
    // As in "covers from Open Library".
    let names_service = |pair: &[&str]| ["from", "via"].contains(&pair[0]) && pair[1].starts_with(char::is_uppercase);
    ["network", "feeds"].into_iter().filter_map(Topic::named).any(is_wanted)
        || words.iter().any(|word| is_host(word) || CUES.iter().any(|cue| word.to_lowercase().starts_with(cue)))
        || words.windows(2).any(names_service)
}

/// Both tools, for one run. `T` is what its task yields.
pub struct WebTools<'a, S, T>(Search<'a, S, T>, ReadPage<'a, S, T>);

impl<S: Record, T> WebTools<'_, S, T> {
    pub fn both(&self) -> [&dyn AnyTool<T>; 2] {
        [&self.0, &self.1]
    }
}

impl<S: Record> Job<S> {
    /// Call it before the model is given anything of another app's source. One that cannot be read vouches for nothing.
    pub fn shows_app(&self, other: &AppId) -> Result<()> {
        let is_clear = self.engineer.seen_in(other).is_ok_and(|seen| seen.is_none());
        if is_clear { Ok(()) } else { self.update(|state| state.work().web.other_app = true) }
    }

    /// None while the web is off, or unless they are `of_use` or have been.
    pub fn web_tools<'a, T>(&'a self, runner: &'a Runner<'a>, of_use: bool) -> Result<Option<WebTools<'a, S, T>>> {
        let of_use = of_use || self.state()?.work().read_web;
        Ok(self.engineer.web.get().filter(|web| of_use && web.is_on()).map(|web| {
            let outing = || Outing { job: self, runner, web, made: Cell::new(0), task: PhantomData };
            WebTools(Search(outing()), ReadPage(outing(), RefCell::default()))
        }))
    }
}

struct Outing<'a, S, T> {
    job: &'a Job<S>,
    runner: &'a Runner<'a>,
    web: &'a Web,
    made: Cell<u32>,
    task: PhantomData<T>,
}

impl<S: Record, T> Outing<'_, S, T> {
    /// Nothing that `request` gives reaches the model before the work is marked as having read the web.
    fn make<R>(&self, request: impl FnOnce(Asker<'_>) -> Result<R>) -> Result<R, ToolError> {
        let Self { job, runner, .. } = self;
        let mut state = job.state()?;
        if state.work().web.refused {
            return Err(ToolError::tell(format!("The person has not allowed it. {GO_WITHOUT}")));
        }
        if self.made.replace(self.made.get() + 1) >= MOST_REQUESTS {
            return Err(ToolError::tell(format!("That is enough for one turn. {GO_WITHOUT}")));
        }
        let in_app = state.subject().1.map(|app| job.engineer.seen_in(&app)).transpose()?.flatten();
        let WebUse { relayed, other_app, .. } = state.work().web;
        let seen = relayed.then_some(Seen::Relayed).or(in_app).or(other_app.then_some(Seen::OtherApp));
        match request(Asker { caller: runner.caller(), seen, stop: runner.stop }) {
            Ok(found) => {
                job.update(|state| state.work().read_web = true)?;
                runner.reads(runner.classification(), Trust::Untrusted)?;
                Ok(found)
            }
            Err(error) if error.code == Code::Denied => {
                job.update(|state| state.work().web.refused = true)?;
                job.log(LogLevel::Info, "Going on without the web.", Some(&error.message))?;
                Err(ToolError::tell(format!("{error} {GO_WITHOUT}")))
            }
            Err(error) => {
                runner.unless_stopped()?;
                job.log(LogLevel::Warn, "Nothing came of a request to the web.", Some(&error.message))?;
                Err(ToolError::told(error))
            }
        }
    }
}

struct Search<'a, S, T>(Outing<'a, S, T>);

#[derive(Deserialize, JsonSchema)]
struct Query {
    query: String,
}

impl<S: Record, T> Tool for Search<'_, S, T> {
    type Input = Query;
    type Output = T;
    const NAME: &'static str = "search";
    const DESCRIPTION: &'static str =
        "Search the web, only for an outside API whose host or shape you are unsure of. The person is asked first.";
    const EXAMPLE: &'static str = r#"{"query":"tide times API JSON reference"}"#;
    const WASTE: Option<Waste> = Some(Waste::Web);

    fn run(&self, Query { query }: Query) -> Result<Step<T>, ToolError> {
        let results = self.0.make(|asker| self.0.web.search(asker, &query))?;
        self.0.job.log(LogLevel::Info, "Searched the web.", Some(&results.query))?;
        Ok(Step::Continue(results.quoted()))
    }
}

/// With the pages that it has fetched, of which another part asks nobody and sends nothing.
struct ReadPage<'a, S, T>(Outing<'a, S, T>, RefCell<HashMap<String, Page>>);

#[derive(Deserialize, JsonSchema)]
struct Wanted {
    url: String,
    /// Words to look for in a long page.
    find: Option<String>,
    part: Option<usize>,
}

impl<S: Record, T> Tool for ReadPage<'_, S, T> {
    type Input = Wanted;
    type Output = T;
    const NAME: &'static str = "read_page";
    const DESCRIPTION: &'static str = "Read such an API's public docs or a sample response, as text.";
    const EXAMPLE: &'static str = r#"{"url":"https://example.com/docs","find":"pagination"}"#;
    const WASTE: Option<Waste> = Some(Waste::Web);

    fn run(&self, Wanted { url, find, part }: Wanted) -> Result<Step<T>, ToolError> {
        let (Self(outing, pages), url) = (self, String::from(whittle_web::address(&url).map_err(ToolError::told)?));
        if !pages.borrow().contains_key(&url) {
            let page = outing.make(|asker| outing.web.read(asker, &url))?;
            pages.borrow_mut().insert(url.clone(), page);
            outing.job.log(LogLevel::Info, "Read a web page.", Some(&url))?;
            outing.job.update(|state| {
                state.work().web.pages.retain(|earlier| *earlier != url);
                state.work().web.pages.push(url.clone());
            })?;
        }
        let page = &pages.borrow()[&url];
        Ok(Step::Continue(match find.filter(|words| !words.trim().is_empty()) {
            Some(words) => page.find(&words),
            None => page.part(part.unwrap_or(1).max(1)),
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tools_are_offered_where_an_outside_service_may_be_meant() {
        let source = |manifest: &str| Source::new([("app.toml".to_owned(), manifest.to_owned())]).unwrap();
        let helps = |request| could_help(request, &[], &source("name = \"Books\""));
        assert!(
            ["get covers from Open Library", "use the tides API", "rates at ecb.europa.eu."].into_iter().all(helps)
        );
        assert!(!["add a rating, e.g. 4.5", "sort from newest to oldest. Hide the rest"].into_iter().any(helps));
        assert!(could_help("show the wind too", &[], &source("[capabilities]\nhosts = [\"wind.test\"]")));
    }

    #[test]
    fn the_examples_fit() {
        type State = crate::state::State;
        assert!(whittle_runner::example_fits::<Query>(Search::<State, ()>::EXAMPLE));
        assert!(whittle_runner::example_fits::<Wanted>(ReadPage::<State, ()>::EXAMPLE));
    }
}
