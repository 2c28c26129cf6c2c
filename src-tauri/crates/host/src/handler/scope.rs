//! What belongs to a project, gathered from the features.

use whittle_api::commands::*;
use whittle_checkins::SourceId;
use whittle_store::Result;

use super::Session;

impl ScopeCommands for Session<'_> {
    fn scope(&self, GetScope { project }: GetScope) -> Result<ProjectScope> {
        let (host, found) = (self.host, self.host.projects.get(project)?);
        let (apps, connections): (_, Vec<_>) = (found.apps, found.connections.iter().map(|it| it.id).collect());
        let bots = host.bots.watching(|source| match source {
            SourceId::App { app } => apps.contains(app),
            SourceId::Connection { connection } => connections.contains(connection),
            other => *other == SourceId::Project { project },
        })?;
        let mut workflows = Vec::new();
        for listed in host.workflows.list()? {
            let steps = host.workflows.get(listed.id)?.definition.steps;
            workflows.extend(steps.iter().any(|step| apps.contains(&step.app)).then_some(listed.id));
        }
        Ok(ProjectScope { builds: host.engineer.builds_in(project)?, apps, connections, bots, workflows })
    }
}
