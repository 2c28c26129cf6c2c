//! Finding, reading and operating the person's apps.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};
use whittle_apps::{App, Apps, SqlRows};
use whittle_runner::{Effect, Offered, Runner, Scope, Tier, ToolError, Toolbox, Trust};
use whittle_store::{Classification::PrivateSensitive, Code, Error, Result};

use crate::describe::{describe, heading};

const MOST_ROWS: usize = 200;

type Told<T = String> = Result<T, ToolError>;

pub struct AppTools(pub Arc<Apps>);

/// An app that can fetch, read files or call another app may hold text that a stranger wrote, and so may one that it calls.
pub fn trust_of(apps: &Apps, app: &App) -> Trust {
    let reach = &app.capabilities;
    let is_closed =
        reach.hosts.is_empty() && reach.addresses.is_none() && reach.folders.is_empty() && reach.apps.is_empty();
    if is_closed && apps.is_called(&app.id) == Ok(false) { Trust::Trusted } else { Trust::Untrusted }
}

#[derive(Deserialize, JsonSchema)]
struct List {
    /// Also the private ones. That makes this conversation private, so leave it out unless a result says to use it.
    #[serde(default)]
    private: bool,
}

#[derive(Deserialize, JsonSchema)]
struct Describe {
    /// An id from list_apps.
    app: String,
}

#[derive(Deserialize, JsonSchema)]
struct Query {
    app: String,
    /// One SQLite select.
    sql: String,
}

#[derive(Deserialize, JsonSchema)]
struct Page {
    app: String,
    /// Such as / or /books/3.
    path: String,
}

#[derive(Deserialize, JsonSchema)]
struct Call {
    app: String,
    /// A name from describe_app.
    operation: String,
    #[serde(default)]
    input: Map<String, Value>,
}

impl Toolbox for AppTools {
    fn tools<'a>(&'a self, runner: &'a Runner<'a>, scope: &Scope) -> Result<Vec<Offered<'a>>> {
        if matches!(scope, Scope::Only { apps, .. } if apps.is_empty()) {
            return Ok(Vec::new());
        }
        let (apps, caller) = (&*self.0, runner.caller());
        let using = || Using { apps, runner, scope: scope.clone() };
        let [listing, describing, querying, paging, calling] = std::array::from_fn(|_| using());
        let (effect, calls) = match runner.tier() {
            Tier::Reader => (Effect::Read, "Run one of an app's read operations."),
            Tier::Actor => (Effect::External, "Run an app's operation. The person is asked before any but a read."),
        };
        Ok(vec![
            Offered::new("list_apps", "List the person's apps.", Effect::Read, move |List { private }| {
                listing.list(private)
            }),
            Offered::new(
                "describe_app",
                "An app's tables, operations and pages.",
                Effect::Read,
                move |Describe { app }| describing.describe(&app),
            ),
            Offered::new(
                "query_app",
                "Read an app's data with SQL. Let SQL do the filtering, sums and counts.",
                Effect::Read,
                move |Query { app, sql }| querying.with_data(&app, |app| apps.sql(caller, &app.id, &sql).map(rows)),
            ),
            Offered::new(
                "read_page",
                "An app's page, as the person sees it.",
                Effect::Read,
                move |Page { app, path }| {
                    paging.with_data(&app, |app| Ok(apps.page(caller, &app.id, &path)?.to_string()))
                },
            ),
            Offered::new("call_app", calls, effect, move |Call { app, operation, input }| {
                calling.with_data(&app, |app| {
                    let (stopping, run) = (self.0.clone(), runner.run);
                    let call = || apps.call(caller, &app.id, &operation, &input.into());
                    let result = runner.interruptible(move || stopping.stop_run(run), call)?;
                    Ok(if result.get() == "null" { "Done, with no result.".into() } else { result.get().to_owned() })
                })
            }),
        ])
    }
}

struct Using<'a> {
    apps: &'a Apps,
    runner: &'a Runner<'a>,
    scope: Scope,
}

impl Using<'_> {
    /// What is said of private apps is the same whether or not there are any.
    fn list(&self, private: bool) -> Told {
        let (runner, may_see) = (self.runner, self.runner.may_see(PrivateSensitive));
        let with_private = may_see && (private || runner.classification() == PrivateSensitive);
        let mut apps = self.apps.list().map_err(ToolError::told)?;
        apps.retain(|app| self.scope.has_app(&app.id) && (with_private || app.classification != PrivateSensitive));
        apps.iter().try_for_each(|app| names(runner, app))?;
        let mut lines: Vec<_> = apps.iter().map(heading).collect();
        if lines.is_empty() {
            lines.push("No apps.".into());
        }
        match (with_private, may_see) {
            (true, _) => {}
            (false, true) => lines.push("Private apps are left out. If none of these fits, pass `private`.".into()),
            (false, false) => lines.push("Private apps are left out: only a local model may use those.".into()),
        }
        Ok(lines.join("\n"))
    }

    fn describe(&self, id: &str) -> Told {
        describe(self.apps, &known(self.apps, self.runner, &self.scope, id)?).map_err(ToolError::told)
    }

    /// Any result or error of `work` may hold the app's data.
    fn with_data(&self, id: &str, work: impl FnOnce(&App) -> Result<String>) -> Told {
        let app = known(self.apps, self.runner, &self.scope, id)?;
        // Nothing untrusted has been read until the call is over, so a standing answer still covers this one.
        self.runner.reads_app(&app.id, app.classification, Trust::Trusted)?;
        let outcome = work(&app);
        // The call may have waited for minutes, while the person made the app more private.
        let now = self.apps.get(&app.id);
        if now.and_then(|now| self.runner.reads_app(&now.id, now.classification, trust_of(self.apps, &now))).is_err() {
            let ended = if outcome.is_ok() { "ran" } else { "failed" };
            return Err(
                Error::new(Code::Denied, format!("The call {ended}, but you may no longer see this app.")).into()
            );
        }
        outcome.map_err(ToolError::told)
    }
}

/// The app that a model names. A private one that its route may not see is as good as missing.
pub fn known(apps: &Apps, runner: &Runner<'_>, scope: &Scope, id: &str) -> Result<App, ToolError> {
    let is_seen = |app: &App| app.classification != PrivateSensitive || runner.may_see(PrivateSensitive);
    let app = id.parse().and_then(|id| apps.get(&id)).ok().filter(|app| scope.has_app(&app.id) && is_seen(app));
    let app = app.ok_or_else(|| ToolError::tell(format!("There is no app {id:?} that you may use. See list_apps.")))?;
    names(runner, &app).map(|()| app)
}

/// An app's name and source are not its data, but only the engineer shows a private app's to a cloud model.
fn names(runner: &Runner<'_>, app: &App) -> Told<()> {
    if app.classification == PrivateSensitive {
        runner.reads_app(&app.id, PrivateSensitive, Trust::Trusted)?;
    }
    Ok(())
}

/// A JSON array to a line, as repeating the columns' names would double the tokens.
fn rows(SqlRows { columns, rows }: SqlRows) -> String {
    let count = rows.len();
    let shown = rows.into_iter().take(MOST_ROWS).map(|row| Value::from(row).to_string());
    let mut lines: Vec<_> = [Value::from(columns).to_string()].into_iter().chain(shown).collect();
    if count == 0 {
        lines.push("No rows.".into());
    } else if count > MOST_ROWS {
        lines.insert(0, format!("These are the first {MOST_ROWS} of {count} rows. Sum up in SQL, or use offset."));
    }
    lines.join("\n")
}
