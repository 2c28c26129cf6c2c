//! The tools with which a conversation hands work to the engineer. They live here as features do not know each other.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use whittle_apps::Apps;
use whittle_engineer::{ChangeMessage, Engineer, NewBuild, NewChange};
use whittle_gate::{Place, ToolUse};
use whittle_runner::{Effect, Offered, Runner, Scope, ToolError, Toolbox};
use whittle_store::{Code, Error, Result};

const START_BUILD: &str = "Hand a request for a new app to Whittle's engineer, only when the person asks for one.";
const CHANGE_APP: &str = "Ask Whittle's engineer to change how an app works or looks. For its rows, use call_app.";

pub struct EngineerTools {
    pub apps: Arc<Apps>,
    pub engineer: Arc<Engineer>,
}

#[derive(Deserialize, JsonSchema)]
struct StartBuild {
    /// What to build, in the person's words. The engineer sees nothing else of this conversation.
    request: String,
}

#[derive(Deserialize, JsonSchema)]
struct ChangeApp {
    /// An id from list_apps.
    app: String,
    /// What to change, in the person's words. The engineer sees nothing else of this conversation.
    request: String,
}

impl Toolbox for EngineerTools {
    fn tools<'a>(&'a self, runner: &'a Runner<'a>, scope: &Scope) -> Result<Vec<Offered<'a>>> {
        if *scope != Scope::All {
            return Ok(Vec::new());
        }
        Ok(vec![
            Offered::new("start_build", START_BUILD, Effect::Write, |StartBuild { request }| {
                self.start_build(runner, request).map_err(ToolError::told)
            }),
            Offered::new("change_app", CHANGE_APP, Effect::Write, |ChangeApp { app, request }| {
                let app = whittle_tools::known(&self.apps, runner, &Scope::All, &app)?;
                self.change_app(runner, &app, request).map_err(ToolError::told)
            }),
        ])
    }
}

// A request may repeat anything that the conversation has read. So the engineer takes the conversation's model and
// classification, which the person has confirmed together.
impl EngineerTools {
    fn start_build(&self, runner: &Runner<'_>, request: String) -> Result<String> {
        let (input, model) = (json!({ "request": request }), Some(runner.cleared().model().clone()));
        let new = NewBuild { request, model, classification: runner.classification(), confirmed: true, yes: false };
        let build =
            allowed(runner, "start_build", &input, "Start building an app", |place| self.engineer.start(place, new))?;
        Ok(format!("Started build {}. The person answers its questions and approves its spec under Apps.", build.id))
    }

    fn change_app(&self, runner: &Runner<'_>, app: &whittle_apps::App, request: String) -> Result<String> {
        let input = json!({ "app": app.id, "request": request });
        let new = NewChange {
            message: ChangeMessage { request, ..ChangeMessage::default() },
            model: Some(runner.cleared().model().clone()),
            classification: runner.classification(),
            confirmed: true,
            yes: false,
        };
        let title = format!("Draft a change to {}", app.name);
        allowed(runner, "change_app", &input, &title, |place| self.engineer.start_change(place, &app.id, new))?;
        Ok(format!("The engineer is drafting it. The person tries and activates it in {}.", app.name))
    }
}

/// Asks the person, and gives `work` the place where they said yes.
fn allowed<T>(
    runner: &Runner<'_>,
    tool: &str,
    input: &Value,
    title: &str,
    work: impl FnOnce(Place) -> Result<T>,
) -> Result<T> {
    runner.gate().pass_tool(ToolUse::whittles(runner.caller(), tool, Effect::Write, input, title), |permit| {
        work(permit.place().ok_or_else(|| Error::new(Code::Denied, "Only the person can set the engineer to work."))?)
    })
}
