//! What each kind of chip stands for: how private it is, and what a model is told of it.

use std::sync::Arc;

use serde_json::json;
use whittle_apps::{App, Apps};
use whittle_ask::{Chip, Owner, Profile, Subject, Subjects};
use whittle_checkins::Bots;
use whittle_connections::Connections;
use whittle_engineer::{BuildId, Engineer};
use whittle_gate::{Caller, Trust};
use whittle_items::BotId;
use whittle_library::{LibraryEntry, ReadLibrary};
use whittle_runner::Scope;
use whittle_store::{Classification, Code, Error, ProjectId, Result};
use whittle_tools::{describe, trust_of};
use whittle_traces::Traces;
use whittle_workflows::{WorkflowId, Workflows};

/// How much of a build's log is attached, from its end.
const LOG_ENTRIES: usize = 12;

pub(crate) struct Attachable {
    pub apps: Arc<Apps>,
    pub bots: Arc<Bots>,
    pub connections: Arc<Connections>,
    pub engineer: Arc<Engineer>,
    pub library: Arc<whittle_library::Library>,
    pub projects: Arc<whittle_projects::Projects>,
    pub workflows: Arc<Workflows>,
    pub traces: Arc<Traces>,
}

fn of_app(apps: &Apps, app: App, label: String) -> Subject {
    let untrusted = trust_of(apps, &app) == Trust::Untrusted;
    Subject { label, classification: app.classification, untrusted, apps: vec![app.id], corpus: None }
}

impl Subjects for Attachable {
    fn find(&self, chip: &Chip) -> Result<Subject> {
        Ok(match chip {
            Chip::App { app } => {
                let app = self.apps.get(app)?;
                let label = app.name.clone();
                of_app(&self.apps, app, label)
            }
            Chip::Page { app, path } => {
                let (app, bare) = (self.apps.get(app)?, path.split('?').next().unwrap_or_default());
                let title = app.pages.iter().find(|page| page.path == bare).map_or(bare, |page| &page.title);
                let label = if title == app.name { format!("{title} page") } else { format!("{}: {title}", app.name) };
                of_app(&self.apps, app, label)
            }
            Chip::Run { run } => {
                let trace = self.traces.get(*run)?;
                // An error can quote whatever the run had fetched.
                let failed = trace.run.error.is_some() || trace.spans.iter().any(|span| span.error.is_some());
                let (classification, apps) = (trace.run.classification, trace.run.apps);
                Subject {
                    label: format!("Run {}", run.0),
                    classification,
                    untrusted: trace.untrusted || failed,
                    apps,
                    corpus: None,
                }
            }
            Chip::Build { build } => {
                let build = self.engineer.get(BuildId(*build))?;
                let label =
                    build.spec.map_or_else(|| format!("Build {}", build.id), |spec| format!("Build of {}", spec.name));
                Subject {
                    label,
                    classification: build.work.classification,
                    untrusted: build.work.read_web,
                    apps: Vec::new(),
                    corpus: None,
                }
            }
            // Its steps can hold values from their apps. One that is gone vouches for nothing.
            Chip::Workflow { workflow } => {
                let definition = self.workflows.get(WorkflowId(*workflow))?.definition;
                let apps: Vec<_> = definition.steps.into_iter().map(|step| step.app).collect();
                let of = |app| self.apps.get(app).map_or(Classification::PrivateSensitive, |app| app.classification);
                let classification = apps.iter().map(of).max().unwrap_or_default();
                Subject { label: definition.name, classification, untrusted: false, apps, corpus: None }
            }
            // Its tools' names and its last fault are the server's words.
            Chip::Connection { connection } => {
                let connection = self.connections.get(*connection)?;
                Subject {
                    label: connection.name,
                    classification: connection.classification,
                    untrusted: true,
                    apps: vec![],
                    corpus: None,
                }
            }
            Chip::Entry { entry } => {
                let LibraryEntry { title, classification, corpus, .. } = self.library.searchable(&entry.parse()?)?;
                Subject { label: title, classification, untrusted: true, apps: vec![], corpus: Some(corpus.0) }
            }
            // Anyone may have written a commit's message.
            Chip::Project { project } => {
                let label = self.projects.get(*project)?.name;
                Subject {
                    label,
                    classification: crate::workbench::OF_PROJECTS,
                    untrusted: true,
                    apps: vec![],
                    corpus: None,
                }
            }
            Chip::Selection { .. } | Chip::Conversation { .. } => return Err(not_named()),
        })
    }

    fn read(&self, chip: &Chip, caller: Caller) -> Result<String> {
        match chip {
            Chip::App { app } => describe(&self.apps, &self.apps.get(app)?),
            Chip::Page { app, path } => {
                Ok(format!("The page {path} of the app {app}:\n{}", self.apps.page(caller, app, path)?))
            }
            Chip::Run { run } => Ok(self.traces.get(*run)?.to_string()),
            Chip::Build { build } => {
                let build = self.engineer.get(BuildId(*build))?;
                let log = &build.work.log[build.work.log.len().saturating_sub(LOG_ENTRIES)..];
                let told = json!({
                    "build": build.id,
                    "request": build.request,
                    "status": build.status,
                    "failure": build.work.failure,
                    "question": build.question,
                    "app": build.app,
                    "spec": build.spec,
                    "log": log,
                });
                Ok(told.to_string())
            }
            Chip::Workflow { workflow } => {
                let workflow = self.workflows.get(WorkflowId(*workflow))?;
                Ok(json!({ "workflow": workflow.definition, "problems": workflow.problems }).to_string())
            }
            Chip::Connection { connection } => self.connections.summary(*connection),
            Chip::Entry { entry } => {
                let corpus = self.library.searchable(&entry.parse()?)?.corpus;
                Ok(self
                    .library
                    .tell_entry(&[corpus], ReadLibrary { entry: entry.clone(), near: None, offset: None })?
                    .text)
            }
            Chip::Project { project } => crate::workbench::describe(&self.projects, *project),
            Chip::Selection { .. } | Chip::Conversation { .. } => Err(not_named()),
        }
    }

    fn profile(&self, owner: &Owner) -> Result<Profile> {
        match owner {
            Owner::Bot { bot } => {
                let whittle_checkins::Profile { name, focus, model, scope, classification, confirmation, .. } =
                    self.bots.profile(BotId(*bot))?;
                Ok(Profile { name, focus: Some(focus), model, classification, confirmation, scope })
            }
            Owner::App { app } => {
                let App { id, name, classification, .. } = self.apps.get(app)?;
                let (connections, projects, feeds, corpora) = Default::default();
                let scope = Scope::Only { apps: vec![id], connections, projects, feeds, corpora };
                Ok(Profile { name, focus: None, model: None, classification, confirmation: None, scope })
            }
        }
    }

    fn default_in(&self, project: ProjectId) -> Result<Option<Classification>> {
        Ok(self.projects.get(project)?.classification)
    }

    fn locale(&self) -> String {
        self.apps.region().tag().into()
    }
}

fn not_named() -> Error {
    Error::new(Code::Invalid, "That chip names nothing to look up. Remove it.")
}
