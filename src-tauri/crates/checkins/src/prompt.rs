//! What the model is told at the start of a check-in.

use jiff::{Timestamp, ZonedDateTime};
use whittle_items::{Item, Known, State};

use crate::{Source, SourceId, record::Record};

pub(crate) const SYSTEM: &str = include_str!("../prompts/check_in.md");

const LISTS: [(State, &str); 4] = [
    (State::Open, "Open items"),
    (State::Started, "Open tasks"),
    (State::Hidden, "Hidden by the person"),
    (State::Done, "Done lately"),
];

pub(crate) fn opening(bot: &Record, sources: &[Source], known: &Known, now: &ZonedDateTime, from: i64) -> String {
    let from = Timestamp::from_second(from.div_euclid(1000)).unwrap_or_default();
    let mut lines = vec![format!("Your name: {}", bot.name)];
    lines.extend((!bot.focus.is_empty()).then(|| format!("Your focus, in the person's words: {}", bot.focus)));
    lines.push(format!("Now: {}", now.strftime("%Y-%m-%dT%H:%M:%S%:z (%A)")));
    lines.push(format!("Read from: {from}\n\nSources:"));
    lines.extend(sources.iter().map(|Source { id, name, .. }| match id {
        SourceId::App { app } => format!("- app {app} ({name})"),
        SourceId::Connection { .. } => format!("- connection {name}"),
        SourceId::Project { project } => format!("- project {} ({name})", project.0),
        SourceId::Feed { feed } => format!("- feed {feed} ({name})"),
        SourceId::Corpus { .. } => format!("- library {name}, to search only if you need it"),
    }));
    for (state, heading) in LISTS {
        let items: Vec<_> = known.items.iter().filter(|item| item.state == state).map(entry).collect();
        lines.push(format!("\n{heading}:\n{}", if items.is_empty() { "None.".into() } else { items.join("\n") }));
    }
    lines.extend((known.left_out > 0).then(|| "\nSome earlier items are not listed.".into()));
    lines.join("\n")
}

fn entry(item: &Item) -> String {
    let link = item.source.link.as_ref().map(|link| format!(" ({})", link.address()));
    format!("- [{}] {}{}", item.id.0, item.title, link.unwrap_or_default())
}
