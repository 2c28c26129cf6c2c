//! The engineer's tools, for an MCP client that brings its own model. Nothing here gives any of the person's values.

use serde_json::{Value, json};
use whittle_apps::{EDIT_DRAFT, Evidence, PREVIEW, Proposed, REFERENCE, Source, TOPICS, Topic};
use whittle_gate::{Call, Caller, Channel, ClientId, Effect, Lasting, Permit, Span, Stage, Wording};
use whittle_locale::line;
use whittle_runner::schema;
use whittle_store::{AppId, Classification, Code, Error, Result};

pub use crate::edit::shown;
use crate::{
    Engineer,
    change::revise::{PROMPT, rewritten},
    edit::Edit,
    words,
};

const START: &str = "draft:start";
const OPEN: &str = "draft:open";
const LONGEST_NAME: usize = 40;
const LONGEST_SUMMARY: usize = 400;
const MIGRATIONS: &str = "migrations";
const FILES: &str = "An app is app.toml, migrations/001_NAME.sql and on, app.tsx (which may import other files) and \
                     examples.ts, with SPEC.md and sample.sql if you like. Keep SPEC.md true, and show each change with \
                     an example. You cannot see the person's rows, so allow for nulls, blanks and duplicates.";

pub fn edit_schema() -> Value {
    let mut schema = schema::of::<Edit>();
    // A guest tells the person itself.
    if let Some(properties) = schema["properties"].as_object_mut() {
        properties.retain(|name, _| !["not_done", "retires", "already"].contains(&name.as_str()));
    }
    schema
}

/// With no topics, the core and the list of topics.
pub fn reference(topics: &[String]) -> Result<String> {
    if topics.is_empty() {
        let index = format!("{}- {MIGRATIONS}: Changing the schema of a live app\n", Topic::index(true));
        return Ok(format!("{FILES}\n\n{REFERENCE}\n## Topics\nRead one with `reference` before you use it.\n{index}"));
    }
    let text = |name: &String| {
        let migrations = PROMPT.find("# Migrations").filter(|_| name == MIGRATIONS).map(|at| &PROMPT[at..]);
        migrations.or(Topic::named(name).map(|topic| topic.text)).ok_or_else(|| {
            let names: Vec<_> = TOPICS.iter().map(|topic| topic.name).chain([MIGRATIONS]).collect();
            Error::new(Code::NotFound, format!("There is no topic {name:?}. The topics are: {}.", names.join(", ")))
        })
    };
    Ok(topics.iter().map(text).collect::<Result<Vec<_>>>()?.join("\n\n"))
}

/// One client. The host has found that it may know of each app that it names.
pub struct Guest<'a> {
    pub engineer: &'a Engineer,
    pub id: ClientId,
    /// As its questions name it.
    pub name: String,
}

impl Guest<'_> {
    pub fn start(&self, name: &str) -> Result<AppId> {
        let name = line(words(name, "Give the app a name.")?, LONGEST_NAME);
        let (apps, title) = (&self.engineer.apps, format!("{} asks to start an app called “{name}”", self.name));
        // Always with a random ending, or the id would say whether a private app has the plain one.
        let wanted: AppId = format!("{}-{:04x}", AppId::nearest(&name), fastrand::u16(..)).parse()?;
        let app = self.ask(&wanted, START, title, |permit| {
            let app = apps.reserve(wanted.as_str(), Classification::default())?;
            self.stand(permit, &app).map(|()| app)
        })?;
        let source = Source::new([("app.toml".into(), format!("name = {}\n", toml::Value::from(name)))])?;
        apps.save_draft(self.caller(), &app, &source, "Start the app").map(|()| app)
    }

    /// Gives the check's result.
    pub fn edit(&self, app: &AppId, edit: Value) -> Result<String> {
        let wrong =
            |cause| Error::new(Code::Invalid, format!("No file was changed. Mend this and call again: {cause}"));
        let (apps, edit) = (&self.engineer.apps, schema::read::<Edit>(edit).map_err(wrong)?);
        let live = self.is_live(app).then(|| apps.live_source(app)).transpose()?;
        let before = apps.draft(app)?;
        let (after, mut faults) = edit.apply(&before);
        let applied = live.iter().flat_map(|live| rewritten(live, &after));
        faults
            .extend(applied.map(|path| format!("{path}: it has been applied, so it must stay. Add a new migration.")));
        if !faults.is_empty() {
            return Err(wrong(faults.join("\n\n")));
        }
        self.open(app)?;
        let summary = edit.summary().unwrap_or_else(|| format!("Edited by {}", self.name));
        let saved = match after == before {
            true => after,
            false => apps.save_draft_from(self.caller(), app, &before, &after, &summary)?,
        };
        let Some(live) = live else { return Ok(format!("Saved.\n\n{}", apps.check(&saved))) };
        let comparison = apps.compare(app, &saved)?;
        let mut parts = vec!["Saved.".to_owned(), comparison.report.to_string()];
        if comparison.report.passed() && saved != live {
            parts.extend(apps.rehearse(self.caller(), app).map_err(outline)?);
            let unproven = comparison.evidence == Evidence::Unproven;
            parts.extend(unproven.then(|| "No example shows this change. Add one that fails on the live app.".into()));
        }
        Ok(parts.join("\n\n"))
    }

    pub fn activate(&self, app: &AppId, summary: &str) -> Result<Proposed> {
        let summary = line(words(summary, "Say in `summary` what is new.")?, LONGEST_SUMMARY);
        let title = match self.is_live(app) {
            true => {
                self.open(app).map(|()| format!("{} asks to activate its change to {}", self.name, self.title(app)))?
            }
            false => format!("{} asks to make the new app {app} live", self.name),
        };
        let wording = Wording { title, detail: format!("It says: {summary}"), needs_look: false, relay: true };
        let request = format!("{summary} ({})", self.name);
        self.engineer.apps.propose_draft(self.caller(), app, &request, wording).map_err(outline)
    }

    /// Asks for the standing answer that covers edits and previews, unless it has one.
    fn open(&self, app: &AppId) -> Result<()> {
        let is_free = || match self.engineer.change(app)? {
            Some(_) => {
                let message =
                    "Whittle's engineer has a change open on this app. The person has to activate or discard it.";
                Err(Error::new(Code::Conflict, message))
            }
            None => Ok(()),
        };
        is_free()?;
        let mut given = self.engineer.gate.standing.list()?.into_iter().filter(|given| given.channel == Channel::Mcp);
        if given.any(|given| {
            given.asker == self.name && given.app.as_ref() == Some(app) && given.operations == [EDIT_DRAFT, PREVIEW]
        }) {
            return Ok(());
        }
        let title = format!("{} asks to edit the draft of {}", self.name, self.title(app));
        self.ask(app, OPEN, title, |permit| is_free().and_then(|()| self.stand(permit, app)))
    }

    fn ask<T>(
        &self,
        app: &AppId,
        operation: &str,
        title: String,
        work: impl FnOnce(&Permit<'_>) -> Result<T>,
    ) -> Result<T> {
        let detail = "For a day it can edit this draft and check it. Nothing goes live until you say so.".into();
        let (caller, input) = (self.caller(), &json!({}));
        let call = Call { caller, app, release: None, stage: Stage::Preview, operation, effect: Effect::Write, input };
        let asked = self.engineer.gate.confirm(call, Wording { title, detail, needs_look: false, relay: true }, work);
        // The gate's name for it is no tool's.
        asked.map_err(|error| Error { message: error.message.replace(operation, "The call"), ..error })
    }

    fn stand(&self, permit: &Permit<'_>, app: &AppId) -> Result<()> {
        self.engineer.gate.standing.give(&Lasting {
            channel: Channel::Mcp,
            source: self.id.0,
            asker: &self.name,
            app,
            operations: &[EDIT_DRAFT, PREVIEW],
            effect: Effect::Write,
            description: "Edit and check the draft",
            until: Span::Day.until(self.engineer.store.clock.now_ms()),
            place: permit.place().expect("a confirmed call has been answered"),
        })
    }

    fn caller(&self) -> Caller {
        Caller::Mcp(self.id)
    }

    fn is_live(&self, app: &AppId) -> bool {
        self.engineer.apps.get(app).is_ok()
    }

    fn title(&self, app: &AppId) -> String {
        self.engineer.apps.get(app).map_or_else(|_| app.to_string(), |app| app.name)
    }
}

/// For work on the person's data, where only the gate's and the workspace's own errors are sure to hold none of it.
fn outline(error: Error) -> Error {
    if matches!(error.code, Code::Denied | Code::Conflict | Code::Cancelled | Code::Unavailable) {
        return error;
    }
    let kind = error.outline.unwrap_or_else(|| format!("{:?}", error.code));
    Error::new(
        error.code,
        format!("That failed on the person's data ({kind}). They can see why in the draft's review."),
    )
}
