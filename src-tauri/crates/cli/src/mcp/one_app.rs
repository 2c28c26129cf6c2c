//! `whittle mcp APP`: one tool for each operation.

use std::{
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
    thread,
};

use serde_json::Value;
use whittle_api::commands::McpDescribe;
use whittle_apps::schemas::{AppSchemas, OperationSchema};
use whittle_gate::Effect;
use whittle_mcp::{Hints, Tool, Tools, Visit, client_name, tool_names};
use whittle_store::{AppId, Code, Result};

use super::{WAITING, link::Link, operate};

pub(super) struct OneApp {
    link: Arc<Link>,
    app: AppId,
    told: Arc<Told>,
}

#[derive(Default)]
struct Told {
    /// What the client was last given, or told to fetch.
    tools: Mutex<Option<Vec<Tool>>>,
    watching: AtomicBool,
}

impl Told {
    /// Whether that differs from what the client has.
    fn learn(&self, now: Vec<Tool>) -> bool {
        let mut tools = self.tools.lock().unwrap_or_else(PoisonError::into_inner);
        tools.replace(now.clone()).is_some_and(|before| before != now)
    }
}

impl OneApp {
    pub fn new(link: Arc<Link>, app: AppId) -> Self {
        Self { link, app, told: Arc::default() }
    }

    /// Follows the app for as long as this host runs. The next request takes it up again.
    fn watch(&self, visit: &Visit) {
        if self.told.watching.swap(true, Ordering::SeqCst) {
            return;
        }
        let (link, app, told) = (self.link.clone(), self.app.clone(), self.told.clone());
        let (client, announce) = (client_name(&visit.client), visit.announcer());
        thread::spawn(move || {
            let look = || match link.glance(&client, McpDescribe { app: app.clone() }) {
                Err(error) if error.code == Code::NotFound => Some(Vec::new()),
                described => described.ok().as_ref().map(tools),
            };
            let compare = || {
                if look().is_some_and(|now| told.learn(now)) {
                    announce();
                }
            };
            if let Ok(changes) = link.subscribe(&client) {
                compare();
                changes.for_each(|_| compare());
            }
            told.watching.store(false, Ordering::SeqCst);
        });
    }
}

impl Tools for OneApp {
    fn instructions(&self) -> String {
        format!("The operations of {}, one of the person's own apps in Whittle. {WAITING}", self.app)
    }

    fn list(&self, visit: &Visit) -> Result<Vec<Tool>> {
        let was_listed = self.told.tools.lock().is_ok_and(|tools| tools.is_some());
        let tools = match self.link.call(visit, McpDescribe { app: self.app.clone() }) {
            // It has been removed, or made private.
            Err(error) if error.code == Code::NotFound && was_listed => Vec::new(),
            described => tools(&described?),
        };
        self.told.learn(tools.clone());
        self.watch(visit);
        Ok(tools)
    }

    fn call(&self, name: &str, input: Value, visit: &Visit) -> Result<Option<Vec<String>>> {
        let schemas = self.link.call(visit, McpDescribe { app: self.app.clone() })?;
        self.watch(visit);
        let found = tools(&schemas).into_iter().zip(schemas.operations).find(|(tool, _)| tool.name == name);
        found.map(|(_, operation)| operate(&self.link, visit, self.app.clone(), operation.name, input)).transpose()
    }
}

/// In the order of the operations.
fn tools(schemas: &AppSchemas) -> Vec<Tool> {
    let names: Vec<_> = schemas.operations.iter().map(|operation| operation.name.as_str()).collect();
    let tool = |(name, operation): (String, &OperationSchema)| Tool {
        name,
        description: operation.description.clone(),
        input: operation.input.clone(),
        hints: match operation.effect {
            Effect::Read => Hints::Reads,
            Effect::Write if operation.only_adds => Hints::Adds,
            Effect::Write => Hints::Overwrites,
            Effect::External => Hints::ReachesOut,
        },
    };
    tool_names(&names).into_iter().zip(&schemas.operations).map(tool).collect()
}
