//! `whittle feed`: feeds, and the staged review.

use std::{path::PathBuf, process::ExitCode};

use clap::{Args, Subcommand};
use whittle_api::{Client, commands::*};
use whittle_research::{
    Feed, FeedChanges, FeedEntry, FeedId, FeedsImported, FeedsRefreshed, Promoted, ResearchEntryId, StagedEntry,
    StagedOrigin,
};
use whittle_store::{Classification, Code, Error, Result, Root};

use crate::{
    launch::reach,
    memory::with_flag,
    output::{Output, indent, one_line, table},
    schedules::warn_if_idle,
    text::moment,
    whole,
};

#[derive(Subcommand)]
pub(crate) enum ResearchVerb {
    /// List the feeds that fill your library, change them, or review what was held back
    #[command(alias = "feeds")]
    Feed {
        #[command(subcommand)]
        action: Option<Action>,
    },
}

#[derive(Subcommand)]
pub(crate) enum Action {
    /// List the feeds
    List,
    /// Follow an RSS or Atom feed, by its address or its site's
    Add {
        address: String,
        #[arg(long)]
        name: Option<String>,
        #[arg(long, default_value_t)]
        classification: Classification,
    },
    /// Ask one feed, or all, for what is new
    Refresh { feed: Option<String> },
    /// List the entries that are in the library, newest first
    Entries {
        feed: Option<String>,
        #[arg(long, default_value_t = 20)]
        count: u32,
    },
    /// Rename a feed, or change the classification of it and its entries
    Edit {
        feed: String,
        #[arg(long, required_unless_present = "classification")]
        name: Option<String>,
        #[arg(long)]
        classification: Option<Classification>,
        /// Confirm a lower classification
        #[arg(long)]
        lower: bool,
    },
    /// Leave a feed out of refreshes
    Pause { feed: String },
    /// Refresh a paused feed again
    Resume { feed: String },
    /// Stop following a feed. Its entries stay in the library
    Remove {
        feed: String,
        /// Delete its entries from the library too
        #[arg(long)]
        entries: bool,
    },
    /// Say how often feeds are refreshed, such as "30 minutes" or "daily 07:00"
    Every {
        #[arg(required = true)]
        cadence: Vec<String>,
    },
    /// Follow the feeds in an OPML file
    Import {
        file: PathBuf,
        #[arg(long, default_value_t)]
        classification: Classification,
    },
    /// Write your feeds to an OPML file
    Export { file: PathBuf },
    /// List what waits for your review, or show one entry as it was sent
    Staged { entry: Option<u32> },
    /// Put staged entries in the library. A suggested address is fetched
    Promote(Chosen),
    /// Delete staged entries, for good
    Delete(Chosen),
}

#[derive(Args)]
pub(crate) struct Chosen {
    #[arg(required_unless_present = "all")]
    entries: Vec<u32>,
    #[arg(long, conflicts_with = "entries")]
    all: bool,
}

impl Chosen {
    fn ids(self, host: &mut Client) -> Result<Vec<ResearchEntryId>> {
        if self.all {
            return Ok(host.call(ListStaged {})?.iter().map(|entry| entry.id).collect());
        }
        Ok(self.entries.into_iter().map(ResearchEntryId).collect())
    }
}

pub(crate) fn run(root: &Root, ResearchVerb::Feed { action }: ResearchVerb, output: Output) -> Result<ExitCode> {
    let host = &mut reach(root)?;
    let edit = |host: &mut Client, feed: &str, changes, confirmed| {
        let feed = find(host, feed)?;
        let feed = host.call(EditFeed { feed, changes, confirmed }).map_err(with_flag)?;
        output.done(&feed, |feed| table([row(feed)]))
    };
    let paused = |paused| FeedChanges { paused: Some(paused), ..FeedChanges::default() };
    match action.unwrap_or(Action::List) {
        Action::List => output.done(&host.call(ListFeeds {})?, |feeds| list(feeds)),
        Action::Add { address, name, classification } => {
            let feed = host.call(AddFeed { address, name, classification })?;
            output.show(&feed, |feed| format!("Following {}. {}", feed.name, brought(feed.filed, feed.held)))?;
            warn_if_idle(host, true)
        }
        Action::Refresh { feed } => {
            let feed = feed.map(|feed| find(host, &feed)).transpose()?;
            let refreshed = host.call(RefreshFeeds { feed })?;
            let text = |it: &FeedsRefreshed| with_problems(brought(it.filed, it.held), &it.problems);
            output.report(&refreshed, text, refreshed.problems.is_empty())
        }
        Action::Entries { feed, count } => {
            let feed = feed.map(|feed| find(host, &feed)).transpose()?;
            output.done(&host.call(ListFeedEntries { feed, count })?, |all| entries(all))
        }
        Action::Edit { feed, name, classification, lower } => {
            edit(host, &feed, FeedChanges { name, classification, paused: None }, lower)
        }
        Action::Pause { feed } => edit(host, &feed, paused(true), false),
        Action::Resume { feed } => edit(host, &feed, paused(false), false),
        Action::Remove { feed, entries } => {
            let feed = find(host, &feed)?;
            let said = if entries { "Removed, with its entries." } else { "Removed. Its entries stay in the library." };
            output.done(&host.call(RemoveFeed { feed, entries })?, |()| said.into())
        }
        Action::Every { cadence } => {
            let set = AutomationSet { work: ScheduledWork::Feeds, input: None, cadence: Some(cadence.join(" ")) };
            output.show(&host.call(set)?, |set| format!("{}: {}.", set.title, set.words))?;
            warn_if_idle(host, true)
        }
        Action::Import { file, classification } => {
            let imported = host.call(ImportFeeds { path: Some(whole(&file)?), classification })?.unwrap_or_default();
            output.report(&imported, import, imported.problems.is_empty())
        }
        Action::Export { file } => {
            let name = host.call(ExportFeeds { path: Some(whole(&file)?) })?;
            output.done(&name, |_| format!("Wrote {}.", file.display()))
        }
        Action::Staged { entry: None } => output.done(&host.call(ListStaged {})?, |all| staged(all)),
        Action::Staged { entry: Some(entry) } => {
            let text = host.call(StagedText { entry: ResearchEntryId(entry) })?;
            output.done(&text, |text| if text.is_empty() { "It has no text.".into() } else { text.clone() })
        }
        Action::Promote(chosen) => {
            let entries = chosen.ids(host)?;
            let promoted = host.call(PromoteStaged { entries })?;
            output.report(&promoted, promotion, promoted.problems.is_empty())
        }
        Action::Delete(chosen) => {
            let entries = chosen.ids(host)?;
            output.done(&host.call(DeleteStaged { entries })?, |count| format!("Deleted {count}."))
        }
    }
}

/// By number, name or address.
fn find(host: &mut Client, named: &str) -> Result<FeedId> {
    let feeds = host.call(ListFeeds {})?;
    let is_named = |feed: &&Feed| {
        feed.id.0.to_string() == named || feed.address == named || feed.name.to_lowercase() == named.to_lowercase()
    };
    let (code, problem) = match feeds.iter().filter(is_named).collect::<Vec<_>>()[..] {
        [feed] => return Ok(feed.id),
        [] => (Code::NotFound, "There is no feed"),
        _ => (Code::Invalid, "More than one feed is"),
    };
    Err(Error::new(code, format!("{problem} {named:?}. `whittle feed` lists their numbers.")))
}

fn list(feeds: &[Feed]) -> String {
    if feeds.is_empty() {
        return "No feeds yet. `whittle feed add ADDRESS` follows one.".into();
    }
    table(feeds.iter().map(row))
}

fn row(feed: &Feed) -> Vec<String> {
    let status = match (feed.paused, &feed.problem, feed.checked_at) {
        (true, ..) => "paused",
        (_, Some(_), _) => "fail",
        (.., None) => "not run",
        _ => "ok",
    };
    let held = if feed.held > 0 { format!(", {} held back", feed.held) } else { String::new() };
    let (counts, last) = (format!("{} filed{held}", feed.filed), feed.problem.as_ref().unwrap_or(&feed.address));
    vec![feed.id.0.to_string(), status.into(), feed.name.clone(), feed.classification.to_string(), counts, last.clone()]
}

fn entries(all: &[FeedEntry]) -> String {
    let row = |it: &FeedEntry| {
        vec![moment(it.published.unwrap_or(it.filed_at)), it.title.clone(), it.link.clone().unwrap_or_default()]
    };
    if all.is_empty() { "No entries yet.".into() } else { table(all.iter().map(row)) }
}

fn staged(all: &[StagedEntry]) -> String {
    let one = |entry: &StagedEntry| {
        let origin = match &entry.origin {
            StagedOrigin::Feed { name, .. } => format!("From {name}"),
            StagedOrigin::Agent { run, reason, .. } => format!("Suggested in run {}: {reason}", run.0),
        };
        let findings = entry.findings.iter().map(|finding| format!("{}: {}", finding.words, finding.excerpt));
        let lines: Vec<_> = [origin].into_iter().chain(findings).collect();
        format!("{}. {}\n{}\n", entry.id.0, one_line(&entry.title), indent(&lines.join("\n")))
    };
    if all.is_empty() {
        return "Nothing waits for review.".into();
    }
    all.iter().map(one).collect::<String>() + "`whittle feed staged N` shows one. Then `promote N…` or `delete N…`."
}

fn brought(filed: u32, held: u32) -> String {
    match (filed, held) {
        (0, 0) => "Nothing new.".into(),
        (_, 0) => format!("Filed {filed} in the library."),
        _ => format!("Filed {filed} in the library, and held back {held}: see `whittle feed staged`."),
    }
}

fn import(FeedsImported { added, paused, known, problems }: &FeedsImported) -> String {
    let mut text = format!("Added {added}.");
    text.extend((*known > 0).then(|| format!(" Followed already: {known}.")));
    text.extend((*paused > 0).then(|| format!(" On your own network, and paused until you resume them: {paused}.")));
    text.extend((added > paused).then_some(" `whittle feed refresh` fetches the new ones now."));
    with_problems(text, problems)
}

fn promotion(Promoted { filed, followed, problems }: &Promoted) -> String {
    let followed = if *followed > 0 { format!(" New feeds: {followed}.") } else { String::new() };
    with_problems(format!("Filed {filed} in the library.{followed}"), problems)
}

fn with_problems(text: String, problems: &[String]) -> String {
    problems.iter().fold(text, |text, problem| format!("{text}\n{}", indent(&one_line(problem))))
}
