//! Projects, feeds and the library as a model reads them, in Ask and in a bot's check-in.

use std::sync::Arc;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use whittle_checkins::{Source, SourceId, Workbench};
use whittle_library::{Library, ReadLibrary, SearchLibrary};
use whittle_projects::{Project, Projects};
use whittle_research::{FeedId, Research};
use whittle_runner::{Offered, Runner, Scope, Toolbox, Trust};
use whittle_store::{Classification, Code, Error, ProjectId, Result};
use whittle_tools::read;

/// Of what git says of any project. No file's content is in that.
pub const OF_PROJECTS: Classification = Classification::Internal;
const COMMITS: usize = 20;
const FILES: usize = 50;
const ENTRIES: usize = 40;
const READ_PROJECT: &str = "read_project";
const READ_FEED: &str = "read_feed";

pub struct WorkbenchTools {
    pub projects: Arc<Projects>,
    pub research: Arc<Research>,
    pub library: Arc<Library>,
}

#[derive(Deserialize, JsonSchema)]
struct Nothing {}

#[derive(Deserialize, JsonSchema)]
struct ReadProject {
    project: u32,
}

#[derive(Deserialize, JsonSchema)]
struct ReadFeed {
    feed: u32,
    /// Such as 2027-03-15T09:00:00Z.
    #[schemars(with = "String")]
    since: Timestamp,
    /// How many of the latest to pass over.
    #[serde(default)]
    skip: u16,
}

impl Toolbox for WorkbenchTools {
    fn tools<'a>(&'a self, runner: &'a Runner<'a>, scope: &Scope) -> Result<Vec<Offered<'a>>> {
        let mut tools = self.library.tools(runner, scope)?;
        let mut projects = self.projects.list()?;
        projects.retain(|it| !matches!(scope, Scope::Only { projects, .. } if !projects.contains(&it.id)));
        if !projects.is_empty() {
            let ids: Vec<_> = projects.iter().map(|project| project.id).collect();
            let about = "A project's branch, latest commits and uncommitted files.";
            tools.push(read(runner, READ_PROJECT, about, move |ReadProject { project }| {
                let known = ids.iter().find(|id| id.0 == project).ok_or_else(|| unknown("project", project))?;
                // Anyone may have written a commit's message.
                runner.reads(OF_PROJECTS, Trust::Untrusted)?;
                describe(&self.projects, *known)
            }));
            tools.push(read(runner, "list_projects", "The person's projects, as last read.", move |Nothing {}| {
                runner.reads(OF_PROJECTS, Trust::Trusted)?;
                let line = |it: &Project| format!("{} {}: {}", it.id.0, it.name, it.summary);
                Ok(projects.iter().map(line).collect::<Vec<_>>().join("\n"))
            }));
        }
        // Ask finds the same entries in the library.
        if let Scope::Only { feeds, .. } = scope
            && !feeds.is_empty()
        {
            let feeds = feeds.clone();
            tools.push(read(runner, READ_FEED, "A feed's new entries, the latest first.", move |asked: ReadFeed| {
                feeds.iter().find(|id| **id == asked.feed).ok_or_else(|| unknown("feed", asked.feed))?;
                self.read_feed(runner, asked)
            }));
        }
        Ok(tools)
    }
}

impl WorkbenchTools {
    fn read_feed(&self, runner: &Runner<'_>, ReadFeed { feed, since, skip }: ReadFeed) -> Result<String> {
        runner.reads(self.research.feed(FeedId(feed))?.classification, Trust::Untrusted)?;
        let end = usize::from(skip) + ENTRIES;
        let entries = self.research.entries_since(FeedId(feed), since.as_millisecond(), end as u32 + 1)?;
        let more = if entries.len() > end { format!("\nFor earlier ones, pass `skip`: {end}.") } else { String::new() };
        let told = entries.iter().take(end).skip(skip.into()).map(|entry| {
            let published = entry.published.and_then(|at| Timestamp::from_millisecond(at).ok());
            json!({ "title": entry.title, "link": entry.link, "published": published, "summary": entry.summary })
        });
        Ok(whittle_web::quote::untrusted(&Value::from_iter(told).to_string()) + &more)
    }
}

impl Workbench for WorkbenchTools {
    fn sources(&self) -> Result<Vec<Source>> {
        let source = |id, name, classification| Source { id, name, classification, problem: None };
        let projects = self.projects.names()?.into_iter();
        let mut all: Vec<_> =
            projects.map(|it| source(SourceId::Project { project: it.id }, it.name, OF_PROJECTS)).collect();
        let feeds = self.research.feeds()?.into_iter();
        all.extend(feeds.map(|it| source(SourceId::Feed { feed: it.id.0 }, it.name, it.classification)));
        for (corpus, classification) in self.library.classifications()? {
            all.push(source(SourceId::Corpus { corpus: corpus.0 }, self.library.label(corpus)?.0, classification));
        }
        Ok(all)
    }

    fn mark(&self, source: &SourceId) -> Result<String> {
        Ok(match *source {
            // The person's own edits are no news to them.
            SourceId::Project { project } => {
                let status = self.projects.read(project)?.status.unwrap_or_default();
                json!([status.last_commit, status.upstream, status.operation, status.fault]).to_string()
            }
            SourceId::Feed { feed } => {
                let latest = self.research.entries_since(FeedId(feed), 0, 1)?.pop();
                json!(latest.map(|entry| (entry.id, entry.filed_at))).to_string()
            }
            _ => String::new(),
        })
    }

    fn read_by(&self, tool: &str, input: &Value, sources: &[Source]) -> Vec<SourceId> {
        let is_read = |id: &SourceId| match *id {
            SourceId::Project { project } => tool == READ_PROJECT && input["project"] == project.0,
            SourceId::Feed { feed } => tool == READ_FEED && input["feed"] == feed,
            SourceId::Corpus { .. } => [SearchLibrary::NAME, ReadLibrary::NAME].contains(&tool),
            SourceId::App { .. } | SourceId::Connection { .. } => false,
        };
        sources.iter().map(|source| source.id.clone()).filter(is_read).collect()
    }
}

/// As git has it now.
pub fn describe(projects: &Projects, id: ProjectId) -> Result<String> {
    let Project { name, path, domain, apps, status, summary, .. } = projects.read(id)?;
    let status = status.unwrap_or_default();
    // A plain folder or a broken repository has neither, which the summary says.
    let commits = whittle_repos::log(&path, COMMITS).unwrap_or_default().into_iter().map(|commit| {
        let at = Timestamp::from_millisecond(commit.at).ok();
        json!({ "id": commit.short_id(), "at": at, "author": commit.author, "summary": commit.summary })
    });
    let files = whittle_repos::changes(&path, None).unwrap_or_default().files.into_iter().take(FILES);
    let told = json!({
        "project": id,
        "name": name,
        "domain": domain,
        "apps": apps,
        "state": summary,
        "branch": status.branch,
        "upstream_at_last_fetch": status.upstream,
        "commits": Vec::from_iter(commits),
        "uncommitted": Vec::from_iter(files.map(|file| json!([file.kind, file.path]))),
    });
    Ok(told.to_string())
}

fn unknown(what: &str, id: u32) -> Error {
    Error::new(Code::NotFound, format!("There is no {what} {id} that you may read."))
}
