//! The MCP servers that the person added, and their tools. Every method blocks.

mod call;
mod form;
mod import;
mod launch;
mod link;
mod record;
mod secrets;
mod sign_in;
mod toolbox;
mod tools;
mod types;
mod vault;

use std::{
    collections::{BTreeSet, HashMap},
    sync::{Arc, Weak},
};

use parking_lot::Mutex;
use rusqlite::params;
use serde_json::json;
use tokio::runtime::Handle;
use whittle_gate::Gate;
use whittle_net::Net;
use whittle_store::{Change, Classification, Code, Error, Result, Store};

pub use call::{Call, CallError};
pub use toolbox::Used;
pub use types::*;
pub use whittle_mcp::client::{Fault, FaultKind};
pub use whittle_platform::shell::command_line;

use crate::{form::Checked, link::Link, vault::Vault};

pub struct Connections {
    me: Weak<Self>,
    store: Arc<Store>,
    gate: Arc<Gate>,
    runtime: Handle,
    net: Net,
    vault: Vault,
    links: Mutex<HashMap<u32, Arc<Link>>>,
    /// The configs whose servers have been shown, so that an import can name them by id alone.
    shown: Mutex<BTreeSet<import::Config>>,
    /// Held across a change, which spans the keychain and the database.
    editing: Mutex<()>,
}

impl Connections {
    /// It starts no server, and reads nothing.
    pub fn new(store: Arc<Store>, gate: Arc<Gate>, runtime: Handle) -> Arc<Self> {
        let (vault, (net, links, shown, editing)) = (Vault::new(store.clone()), Default::default());
        Arc::new_cyclic(|me| Self { me: me.clone(), store, gate, runtime, net, vault, links, shown, editing })
    }

    /// By name.
    pub fn list(&self) -> Result<Vec<Connection>> {
        self.records()?.into_iter().map(|record| self.describe(record)).collect()
    }

    pub fn get(&self, id: u32) -> Result<Connection> {
        self.describe(self.record(id)?)
    }

    /// It has no tools until it is [tested](Self::test).
    pub fn add(&self, form: Form) -> Result<Connection> {
        let _editing = self.editing.lock();
        let Checked { name, setup, secrets } = form::check(&form, None)?;
        self.refuse_taken(&name, None)?;
        let id = self.vault.put(secrets::pack(&secrets).as_deref(), |db, account| {
            let insert = "insert into connections (name, setup, classification, values_account) values (?, ?, ?, ?)
                          returning id";
            Ok(db.query_row(insert, params![name, json!(setup), form.classification, account], |row| row.get(0))?)
        })?;
        self.announce();
        self.get(id)
    }

    /// Lowering the classification needs `confirmed`.
    pub fn edit(&self, id: u32, form: Form, confirmed: bool) -> Result<Connection> {
        let _editing = self.editing.lock();
        let before = self.record(id)?;
        let Checked { name, setup, mut secrets } = form::check(&form, Some(&before.setup))?;
        self.refuse_taken(&name, Some(id))?;
        refuse_lower(before.classification, form.classification, confirmed)?;
        let has_new_values = !secrets.is_empty() || setup.values != before.setup.values;
        let has_new_path = secrets.keys().any(|name| name.starts_with(secrets::KEPT_PATH));
        let has_moved = has_new_path || setup.target != before.setup.target;
        let save = |db: &rusqlite::Connection| {
            let update = "update connections set name = ?, setup = ?, classification = ? where id = ?";
            db.execute(update, params![name, json!(setup), form.classification, id])?;
            if has_moved || has_new_values {
                db.execute("update connections set tried_at = null, fault = null where id = ?", [id])?;
            }
            if has_moved {
                vault::TOKENS.swap(db, id, None)?;
            }
            // Another server can describe its tools in the same words.
            if setup.server() != before.setup.server() {
                db.execute("delete from connection_tools where connection = ?", [id])?;
            }
            Ok(())
        };
        if has_new_values {
            self.fill_in(&before, &setup, &mut secrets)?;
            self.vault.put(secrets::pack(&secrets).as_deref(), |db, account| {
                vault::VALUES.swap(db, id, account).and_then(|()| save(db))
            })?;
        } else {
            self.vault.put(None, |db, _| save(db))?;
        }
        if has_moved || has_new_values {
            self.unlink(id);
            self.gate.standing.end_for_toolbox(&toolbox_id(id))?;
        }
        self.announce();
        self.get(id)
    }

    /// One that is off is not started, and no model is offered its tools.
    pub fn turn(&self, id: u32, on: bool) -> Result<Connection> {
        self.store.db.lock().execute("update connections set is_on = ? where id = ?", params![on, id])?;
        if !on {
            self.unlink(id);
        }
        self.announce();
        self.get(id)
    }

    /// Also ends its program and its standing answers, and erases what the keychain has for it.
    pub fn remove(&self, id: u32) -> Result<()> {
        let _editing = self.editing.lock();
        self.record(id)?;
        self.vault.put(None, |db, _| {
            vault::VALUES.swap(db, id, None)?;
            vault::TOKENS.swap(db, id, None)?;
            db.execute("delete from connection_tools where connection = ?", [id])?;
            Ok(db.execute("delete from connections where id = ?", [id])?)
        })?;
        self.unlink(id);
        self.announce();
        self.gate.standing.end_for_toolbox(&toolbox_id(id))
    }

    /// Ends every session, and fails the calls that are under way.
    pub fn shutdown(&self) {
        self.links.lock().drain().for_each(|(_, link)| link.ended.cancel());
    }

    fn refuse_taken(&self, name: &str, except: Option<u32>) -> Result<()> {
        if self.records()?.iter().any(|other| Some(other.id) != except && other.name.eq_ignore_ascii_case(name)) {
            let message = format!("There is a connection called {name} already. Pick another name.");
            return Err(Error::new(Code::Conflict, message).on_field("name"));
        }
        Ok(())
    }

    fn shared(&self) -> Arc<Self> {
        self.me.upgrade().expect("it is only ever made in an Arc")
    }

    fn announce(&self) {
        self.store.changes.announce(Change::Connections);
    }
}

/// What the gate knows it by.
fn toolbox_id(id: u32) -> String {
    format!("connection:{id}")
}

fn refuse_lower(from: Classification, to: Classification, confirmed: bool) -> Result<()> {
    if to < from && !confirmed {
        let message =
            format!("As {}, what this connection gives may go to more routes. Confirm to lower it.", to.word());
        return Err(Error::new(Code::Unconfirmed, message).on_field("classification"));
    }
    Ok(())
}
