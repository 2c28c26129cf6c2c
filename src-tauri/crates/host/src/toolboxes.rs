//! The tools with which a conversation hands work to the engineer. They live here as features do not know each other.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use whittle_apps::{App, Apps};
use whittle_engineer::{ChangeMessage, Engineer, NewBuild, NewChange, Terms};
use whittle_gate::{Place, ToolUse};
use whittle_runner::{Effect, Offered, Runner, Scope, ToolError, Toolbox};
use whittle_store::{Classification::PrivateSensitive, Code, Error, Result};

const START_BUILD: &str = "Hand a request for a new app to Whittle's engineer, only when the person asks for one.";
const CHANGE_APP: &str = "Ask Whittle's engineer to change how an app works or looks. For its rows, use call_app.";
const COULD_LEAK: &str =
    "It has read private data, and this request could put some in the app's source, which a cloud model may later see.";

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

impl EngineerTools {
    fn start_build(&self, runner: &Runner<'_>, request: String) -> Result<String> {
        let (input, model) = (json!({ "request": request }), Some(runner.cleared().model().clone()));
        let new = NewBuild {
            request,
            terms: Terms {
                model,
                classification: runner.classification(),
                confirmed: true,
                relayed: true,
                ..Terms::default()
            },
            ..NewBuild::default()
        };
        let start = |place| self.engineer.start(place, new);
        let build = allowed(runner, "start_build", input, "Start building an app", start)?;
        Ok(format!("Started build {}. Its questions and its spec will wait for the person in Needs you.", build.id))
    }

    fn change_app(&self, runner: &Runner<'_>, app: &App, request: String) -> Result<String> {
        let input = json!({ "app": app.id, "request": request });
        let new = NewChange {
            message: ChangeMessage { request, ..ChangeMessage::default() },
            terms: Terms {
                model: Some(runner.cleared().model().clone()),
                classification: runner.classification(),
                confirmed: true,
                relayed: true,
                ..Terms::default()
            },
        };
        let title = format!("Draft a change to {}", app.name);
        allowed(runner, "change_app", input, &title, |place| self.engineer.start_change(place, &app.id, new))?;
        Ok("The engineer is drafting it. The draft will wait in Needs you for the person to try and activate.".into())
    }
}

/// Asks the person, and gives `work` the place where they said yes. A request may repeat anything that the conversation
/// has read, so the engineer takes its model and classification, and the question shows both.
fn allowed<T>(
    runner: &Runner<'_>,
    tool: &str,
    mut input: Value,
    title: &str,
    work: impl FnOnce(Place) -> Result<T>,
) -> Result<T> {
    (input["model"], input["classification"]) = (json!(runner.cleared().model()), json!(runner.classification()));
    let warning = (runner.classification() == PrivateSensitive).then_some(COULD_LEAK);
    let used = ToolUse { warning, ..ToolUse::whittles(runner.caller(), tool, Effect::Write, &input, title) };
    runner.gate().pass_tool(used, |permit| {
        work(permit.place().ok_or_else(|| Error::new(Code::Denied, "Only the person can set the engineer to work."))?)
    })
}
