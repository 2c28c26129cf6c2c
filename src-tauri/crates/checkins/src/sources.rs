//! What a bot watches, and whether it can read them.

use std::collections::BTreeSet;

use serde_json::Value;
use whittle_apps::App;
use whittle_connections::{Access, Connection};
use whittle_items::BotId;
use whittle_runner::{Scope, Toolbox};
use whittle_store::{
    Classification::{self, PrivateSensitive},
    Code, Error, Result,
};

use crate::{Bots, Source, SourceId};

/// The projects, feeds and corpora, which other features own, and the tools that read them.
pub trait Workbench: Toolbox {
    fn sources(&self) -> Result<Vec<Source>>;
    /// It differs once the source has something new to read.
    fn mark(&self, source: &SourceId) -> Result<String>;
    /// Which of `sources` a call of one of its tools reads.
    fn read_by(&self, tool: &str, input: &Value, sources: &[Source]) -> Vec<SourceId>;
}

impl SourceId {
    /// Whether a check-in that leaves it unread may have missed something.
    pub(crate) fn must_be_read(&self) -> bool {
        !matches!(self, Self::Corpus { .. })
    }
}

impl Bots {
    /// Those with such a source.
    pub fn watching(&self, is_such: impl Fn(&SourceId) -> bool) -> Result<Vec<BotId>> {
        Ok(self.records()?.into_iter().filter(|bot| bot.sources.iter().any(&is_such)).map(|bot| bot.id).collect())
    }

    /// All that a bot could watch, by name. Projects come last, as there may be hundreds.
    pub fn sources(&self) -> Result<Vec<Source>> {
        let Self { parts, .. } = self;
        self.in_order(parts.workbench.sources()?, parts.apps.list()?, parts.connections.list()?)
    }

    /// Those of [`Self::sources`] with these ids. It reads no other app, and no kind of source that is not among them.
    pub(crate) fn sources_among<'a>(&self, ids: impl IntoIterator<Item = &'a SourceId>) -> Result<Vec<Source>> {
        let (Self { parts, .. }, ids) = (self, BTreeSet::from_iter(ids));
        let (mut apps, mut has_connection, mut has_other) = (Vec::new(), false, false);
        for id in &ids {
            match id {
                SourceId::App { app } => apps.extend(parts.apps.find(app)?),
                SourceId::Connection { .. } => has_connection = true,
                _ => has_other = true,
            }
        }
        apps.sort_by_cached_key(|app| app.name.to_lowercase());
        let mut others = if has_other { parts.workbench.sources()? } else { Vec::new() };
        let mut connections = if has_connection { parts.connections.list()? } else { Vec::new() };
        others.retain(|source| ids.contains(&source.id));
        connections.retain(|it| ids.contains(&SourceId::Connection { connection: it.id }));
        self.in_order(others, apps, connections)
    }

    fn in_order(&self, mut all: Vec<Source>, apps: Vec<App>, connections: Vec<Connection>) -> Result<Vec<Source>> {
        for app in apps {
            let id = SourceId::App { app: app.id };
            all.push(Source { id, name: app.name, classification: app.classification, problem: None });
        }
        for connection in connections {
            let (id, name) = (connection.id, connection.name);
            let problem = if !connection.is_on {
                Some(format!("{name} is off. Turn it on in Connections."))
            } else if self.parts.connections.tools_of(id)?.iter().all(|tool| tool.access != Access::Read) {
                Some(format!("{name} has no tool that you have reviewed as a read. Review its tools in Connections."))
            } else {
                None
            };
            let id = SourceId::Connection { connection: id };
            all.push(Source { id, name, classification: connection.classification, problem });
        }
        all.sort_by_cached_key(|it| (matches!(it.id, SourceId::Project { .. }), it.name.to_lowercase()));
        Ok(all)
    }

    pub(crate) fn watched(&self, ids: &[SourceId]) -> Result<Vec<Source>> {
        Ok(together(&self.sources_among(ids)?, ids))
    }

    pub(crate) fn check_sources(&self, ids: &[SourceId]) -> Result<()> {
        let sources = self.watched(ids)?;
        let problem = match sources.len() == ids.len() {
            true => sources.iter().find_map(|source| clash(source, &sources)),
            false => Some("One of those sources is no longer there. Choose again.".into()),
        };
        problem.map_or(Ok(()), |problem| Err(Error::new(Code::Invalid, problem).on_field("sources")))
    }
}

/// Those of `known` with these ids, as one bot's: each with any trouble that it has beside the others.
pub(crate) fn together(known: &[Source], ids: &[SourceId]) -> Vec<Source> {
    let own = Vec::from_iter(known.iter().filter(|source| ids.contains(&source.id)).cloned());
    own.iter()
        .map(|source| Source { problem: clash(source, &own).or(source.problem.clone()), ..source.clone() })
        .collect()
}

/// The gate refuses a reader that knows something private any call to a less private server.
fn clash(source: &Source, all: &[Source]) -> Option<String> {
    let private = &all.iter().find(|other| other.classification == PrivateSensitive)?.name;
    let name = &source.name;
    (matches!(source.id, SourceId::Connection { .. }) && source.classification < PrivateSensitive).then(|| {
        format!(
            "{private} is private and {name} is not, so a search of {name} could carry private data out. \
             Give each its own bot, or classify {name} as private."
        )
    })
}

pub(crate) fn classification(sources: &[Source]) -> Classification {
    sources.iter().map(|source| source.classification).max().unwrap_or_default()
}

pub(crate) fn scope<'a>(sources: impl IntoIterator<Item = &'a Source>) -> Scope {
    let [mut connections, mut feeds, mut corpora] = [const { Vec::new() }; 3];
    let (mut apps, mut projects) = (Vec::new(), Vec::new());
    for source in sources {
        match &source.id {
            SourceId::App { app } => apps.push(app.clone()),
            SourceId::Connection { connection } => connections.push(*connection),
            SourceId::Project { project } => projects.push(*project),
            SourceId::Feed { feed } => feeds.push(*feed),
            SourceId::Corpus { corpus } => corpora.push(*corpus),
        }
    }
    Scope::Only { apps, connections, projects, feeds, corpora }
}
