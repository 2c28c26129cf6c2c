//! MCP clients: what they ask for on their channel, and what the person lets each do.

use std::env;

use serde_json::{Value, value::to_raw_value};
use whittle_api::{Json, Need, NeedSubject, Severity, commands::*};
use whittle_apps::{App, Proposed, schemas::AppSchemas};
use whittle_engineer::guest::Guest;
use whittle_gate::{Caller, Channel, ClientId, Effect, Stage, Wording};
use whittle_mcp::{Clients, McpClient, Snippet};
use whittle_store::{AppId, Classification, Code, Error, Result};

use super::Session;
use crate::Host;

/// The gate's name for the yes to seeing `internal` data.
const SEE: &str = "client:see";

impl McpCommands for Session<'_> {
    fn mcp_describe(&self, McpDescribe { app }: McpDescribe) -> Result<AppSchemas> {
        self.offered(&app)?;
        self.host.apps.schemas(&app)
    }

    fn mcp_started(&self, _: McpStarted) -> Result<Vec<AppId>> {
        Ok(self.client()?.started)
    }

    fn mcp_source(&self, McpSource { app }: McpSource) -> Result<Json> {
        self.client_of_draft(&app)?;
        Ok(Json(to_raw_value(&self.host.apps.draft(&app)?)?))
    }

    fn mcp_start(&self, McpStart { name }: McpStart) -> Result<AppId> {
        let client = self.client()?;
        let app = self.guest(&client).start(&name)?;
        self.clients().note_draft(client.id, &app, None).map(|()| app)
    }

    fn mcp_edit(&self, McpEdit { app, edit }: McpEdit) -> Result<String> {
        let client = self.client_of_draft(&app)?;
        // A draft that was sent to the review has been discarded, and the next has not been sent.
        if self.host.apps.has_draft(&app) == Ok(false) {
            self.clients().note_draft(client.id, &app, None)?;
        }
        self.guest(&client).edit(&app, edit)
    }

    fn mcp_activate(&self, McpActivate { app, summary }: McpActivate) -> Result<String> {
        let client = self.client_of_draft(&app)?;
        match self.guest(&client).activate(&app, &summary)? {
            Proposed::Live => Ok(format!("{app} is live. Only the person grants its capabilities, if it has any.")),
            Proposed::Failed(problems) => {
                let message = format!("It cannot go live. Mend this with edit_draft.\n\n{}", problems.join("\n\n"));
                Err(Error::new(Code::CheckFailed, message))
            }
            Proposed::ForReview(why) => {
                self.clients().note_draft(client.id, &app, Some(&self.host.apps.get(&app)?.release))?;
                let next = format!("Ask them to review it in Whittle's window, or with `whittle review {app}`.");
                Ok(format!("It is not live: it would {why}, so it waits for the person. {next}"))
            }
        }
    }

    fn mcp_clients(&self, _: McpClients) -> Result<Vec<McpClient>> {
        self.clients().list()
    }

    fn mcp_client_set(&self, McpClientSet { name, sees_internal, trusts_prompts }: McpClientSet) -> Result<McpClient> {
        // Taking something back from a misspelt name must not look like success.
        let gives = sees_internal == Some(true) || trusts_prompts == Some(true);
        let id = if gives { self.clients().meet(&name)? } else { self.known(&name)? }.id;
        self.clients().set(id, sees_internal, trusts_prompts)?;
        self.clients().get(id)
    }

    fn mcp_client_forget(&self, McpClientForget { name }: McpClientForget) -> Result<()> {
        let client = self.known(&name)?;
        self.host.gate.standing.forget(Channel::Mcp, client.id)?;
        client.started.iter().try_for_each(|app| self.host.apps.unreserve(app))?;
        self.clients().forget(client.id)
    }

    fn mcp_snippets(&self, McpSnippets { app }: McpSnippets) -> Result<Vec<Snippet>> {
        app.as_ref().map(|app| self.host.apps.get(app)).transpose()?;
        let here = env::current_exe().map_err(Error::file("find", "whittle".as_ref()))?;
        let program = here.with_file_name(format!("whittle{}", env::consts::EXE_SUFFIX));
        let root = self.host.store.root.path().to_string_lossy();
        Ok(whittle_mcp::snippets(&program.to_string_lossy(), &root, app.as_ref()))
    }
}

impl Session<'_> {
    /// Whether the caller may know that the app exists.
    pub(super) fn may_know(&self, app: &App) -> bool {
        self.place().is_ok() || self.host.models.clear_clients(app.classification).is_ok()
    }

    /// A client is shown nothing while the policy has a mistake, and is told why.
    pub(super) fn check_policy(&self) -> Result<()> {
        if self.place().is_ok() { Ok(()) } else { self.host.models.machine().map(drop) }
    }

    /// A client counts as a cloud route. Any result or error of `work` may hold the app's data.
    pub(super) fn showing_data<T>(&self, app: &AppId, work: impl FnOnce() -> Result<T>) -> Result<T> {
        if self.place().is_ok() {
            return work();
        }
        if !self.may_see(app)? {
            self.ask_to_see(app)?;
        }
        let outcome = work();
        // The call may have waited for minutes.
        if self.may_see(app) != Ok(true) {
            let ended = if outcome.is_ok() { "ran" } else { "failed" };
            let message = format!("The call {ended}, but the person no longer lets this client see the app's data.");
            return Err(Error::new(Code::Denied, message));
        }
        outcome
    }

    fn may_see(&self, app: &AppId) -> Result<bool> {
        Ok(may_see(self.offered(app)?.classification, &self.client()?))
    }

    fn ask_to_see(&self, app: &AppId) -> Result<()> {
        let (client, gate) = (self.client()?, &self.host.gate);
        let (asker, McpClient { id, name, .. }) = (client.asker(), client);
        let wording = Wording {
            title: format!("{asker} asks to see your internal data"),
            detail:
                "It could read any app or corpus that is not private, and send it to a cloud model. Take it back in Settings."
                    .into(),
            needs_look: false,
            relay: false,
        };
        let (caller, stage, effect, input) = (self.caller, Stage::Live, Effect::Read, &Value::Null);
        let call = whittle_gate::Call { caller, app, release: None, stage, operation: SEE, effect, input };
        let asked =
            gate.confirm(call, wording, |permit| self.clients().set(id, Some(true), None).map(|()| permit.place()));
        let place = asked.map_err(|error| {
            let how = format!("They can give it in Settings, or with `whittle clients allow \"{name}\"`.");
            let why = error.message.replace(SEE, "The call");
            Error::new(error.code, format!("The data of {app} needs the person's yes for this client. {how} {why}"))
        })?;
        // Calls that came together asked the same thing. One may have been settled meanwhile.
        for twin in gate.approvals.pending().iter().filter(|twin| twin.operation == SEE && twin.asker == asker) {
            let _ = place.map(|place| gate.approvals.answer(twin.id, true, place));
        }
        Ok(())
    }

    /// An app that the policy keeps from clients looks like none at all, and no other app's name is suggested.
    fn offered(&self, app: &AppId) -> Result<App> {
        self.check_policy()?;
        match self.host.apps.get(app) {
            Ok(found) if self.may_know(&found) => Ok(found),
            Err(error) if error.code != Code::NotFound => Err(error),
            _ => Err(Error::new(Code::NotFound, format!("No live app {app} is offered to this client. Check the id."))),
        }
    }

    /// A draft that has never been live is its starter's alone.
    fn client_of_draft(&self, app: &AppId) -> Result<McpClient> {
        let client = self.client()?;
        if client.started.contains(app) { Ok(client) } else { self.offered(app).map(|_| client) }
    }

    pub(super) fn client(&self) -> Result<McpClient> {
        match self.caller {
            Caller::Mcp(client) => self.clients().get(client.0),
            _ => Err(Error::new(Code::Invalid, "That command is for the `mcp` channel.")),
        }
    }

    fn known(&self, name: &str) -> Result<McpClient> {
        let unknown =
            || Error::new(Code::NotFound, format!("There is no client {name:?}. `whittle clients` lists them."));
        self.clients().find(name)?.ok_or_else(unknown)
    }

    fn clients(&self) -> Clients<'_> {
        Clients(&self.host.store)
    }

    fn guest(&self, client: &McpClient) -> Guest<'_> {
        Guest { engineer: &self.host.engineer, id: ClientId(client.id), name: client.asker() }
    }
}

/// Whether the client may be shown the app's data now, with no question.
pub(crate) fn shows(host: &Host, client: &McpClient, app: &AppId) -> bool {
    host.apps
        .get(app)
        .is_ok_and(|app| host.models.clear_clients(app.classification).is_ok() && may_see(app.classification, client))
}

pub(super) fn may_see(classification: Classification, client: &McpClient) -> bool {
    match classification {
        Classification::LowSensitive => true,
        Classification::Internal => client.sees_internal,
        Classification::PrivateSensitive => false,
    }
}

/// The drafts that clients have left for the person's review.
pub(crate) fn reviews(host: &Host) -> Result<Vec<Need>> {
    let mut needs = Vec::new();
    for (app, against, client) in Clients(&host.store).reviews()? {
        if let Some(app) = host.apps.find(&app)?.filter(|app| app.release == against)
            && host.apps.has_draft(&app.id) == Ok(true)
            && host.engineer.change(&app.id)?.is_none()
        {
            needs.push(Need {
                severity: Severity::NeedsYou,
                title: format!("A change to {} is ready to review", app.name),
                detail: format!("{client} made it, and it needs a look before it goes live."),
                subject: NeedSubject::ChangeReview { app: app.id },
            });
        }
    }
    Ok(needs)
}
