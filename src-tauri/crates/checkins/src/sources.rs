//! What a bot watches, and whether it can read them.

use serde_json::Value;
use whittle_connections::Access;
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
        let mut all = parts.workbench.sources()?;
        for app in parts.apps.list()? {
            let id = SourceId::App { app: app.id };
            all.push(Source { id, name: app.name, classification: app.classification, problem: None });
        }
        for connection in parts.connections.list()? {
            let (id, name) = (connection.id, connection.name);
            let problem = if !connection.is_on {
                Some(format!("{name} is off. Turn it on in Connections."))
            } else if parts.connections.tools_of(id)?.iter().all(|tool| tool.access != Access::Read) {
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
        let mut sources = self.sources()?;
        sources.retain(|source| ids.contains(&source.id));
        let clashes: Vec<_> = sources.iter().map(|source| clash(source, &sources)).collect();
        for (source, clash) in sources.iter_mut().zip(clashes) {
            source.problem = clash.or(source.problem.take());
        }
        Ok(sources)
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
