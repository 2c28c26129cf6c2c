//! The tools that a server last listed, and the person's review of each.

use rusqlite::{OptionalExtension, Row, params};
use serde_json::{Map, Value, json};
use whittle_mcp::client::ServerTool;
use whittle_store::{Code, Error, Result, content_hash};

use crate::{Access, Connection, Connections, Review, Tool, Verdict, record::from_json, toolbox_id};

const LISTED: &str = "select * from connection_tools where connection = ? and is_listed";

impl Tool {
    fn read(row: &Row<'_>) -> rusqlite::Result<Self> {
        let ServerTool { name, title, description, schema, hints, .. } = from_json(row, "definition")?;
        let hash: String = row.get("hash")?;
        let review = match row.get::<_, Option<String>>("reviewed_hash")? {
            None => Review::New,
            Some(reviewed) if reviewed == hash => Review::Reviewed,
            Some(_) => Review::Changed,
        };
        let is_read: bool = row.get("is_read")?;
        let access = match row.get("is_on")? {
            false => Access::Off,
            true if is_read && review == Review::Reviewed => Access::Read,
            true => Access::Asks,
        };
        let (hinted, claim) = hinted(&hints);
        // A hint never undoes the person's choice of something stricter.
        let is_open = access == Access::Asks && (review == Review::New || review == Review::Changed && is_read);
        let suggested = if is_open { hinted } else { access };
        let was = row.get::<_, Option<String>>("reviewed_description")?.filter(|was| *was != description);
        Ok(Self {
            name,
            title,
            description,
            schema,
            hash,
            review,
            access,
            suggested,
            claim: claim.map(Into::into),
            was,
        })
    }
}

/// A tool that reaches the open web can carry data out in its input, however little it changes.
fn hinted(hints: &Value) -> (Access, Option<&'static str>) {
    let says = |hint: &str| hints[hint].as_bool();
    match (says("readOnlyHint"), says("openWorldHint"), says("destructiveHint")) {
        (Some(true), Some(true), _) => (Access::Asks, Some("only reads, but reaches the open web")),
        (Some(true), ..) => (Access::Read, Some("only reads")),
        (.., Some(true)) => (Access::Asks, Some("can destroy data")),
        (Some(false), ..) => (Access::Asks, Some("changes things")),
        _ => (Access::Asks, None),
    }
}

impl Connections {
    /// By name. It does not start the server.
    pub fn tools_of(&self, id: u32) -> Result<Vec<Tool>> {
        self.record(id)?;
        let db = self.store.db.lock();
        let mut all = db.prepare_cached(&format!("{LISTED} order by name"))?;
        Ok(all.query_map([id], Tool::read)?.collect::<Result<_, _>>()?)
    }

    /// Each tool as its server last gave it, by name. It does not start the server, and refuses one that is off.
    pub fn definitions(&self, id: u32) -> Result<Vec<(ServerTool, Access)>> {
        self.record_if_on(id)?;
        let db = self.store.db.lock();
        let mut all = db.prepare_cached(&format!("{LISTED} order by name"))?;
        let read = |row: &Row<'_>| Ok((from_json(row, "definition")?, Tool::read(row)?.access));
        Ok(all.query_map([id], read)?.collect::<Result<_, _>>()?)
    }

    /// What a model is told when the connection is attached. It is untrusted.
    pub fn summary(&self, id: u32) -> Result<String> {
        let Connection { name, state, fault, .. } = self.get(id)?;
        // A key can sit in a path or an argument, where nothing marks it as one.
        let server = self.record(id)?.setup.server();
        let tools: Map<_, _> = self.tools_of(id)?.into_iter().map(|tool| (tool.name, json!(tool.access))).collect();
        Ok(json!({ "connection": name, "server": server, "state": state, "fault": fault, "tools": tools }).to_string())
    }

    pub(crate) fn tool(&self, id: u32, name: &str) -> Result<Tool> {
        let found = self.store.db.lock().query_row(&format!("{LISTED} and name = ?"), params![id, name], Tool::read);
        let missing = || Error::new(Code::NotFound, "The server has no such tool now. Use one that it lists.");
        found.optional()?.ok_or_else(missing)
    }

    /// All of it or none. It ends the connection's standing answers if a tool is turned off.
    pub fn review(&self, id: u32, verdicts: &[Verdict]) -> Result<()> {
        self.record(id)?;
        {
            let mut db = self.store.db.lock();
            let transaction = db.transaction()?;
            for Verdict { name, hash, access } in verdicts {
                let reviewed = transaction.execute(
                    "update connection_tools
                     set reviewed_hash = hash, reviewed_description = definition ->> 'description', is_read = ?, is_on = ?
                     where connection = ? and name = ? and hash = ? and is_listed",
                    params![*access == Access::Read, *access != Access::Off, id, name, hash],
                )?;
                if reviewed == 0 {
                    let message = format!("{name} has changed or gone since it was shown. Look at it again.");
                    return Err(Error::new(Code::Conflict, message));
                }
            }
            transaction.commit()?;
        }
        self.announce();
        if verdicts.iter().any(|verdict| verdict.access == Access::Off) {
            self.gate.standing.end_for_toolbox(&toolbox_id(id))?;
        }
        Ok(())
    }

    pub(crate) fn keep_tools(&self, id: u32, tools: &[ServerTool]) -> Result<()> {
        let hashed: Vec<_> = tools.iter().map(|tool| (tool.name.clone(), hash(tool))).collect();
        {
            let mut db = self.store.db.lock();
            let known = "select name, hash from connection_tools where connection = ? and is_listed order by name";
            let known: Vec<(String, String)> =
                db.prepare_cached(known)?.query_map([id], |row| row.try_into())?.collect::<Result<_, _>>()?;
            if known == hashed {
                return Ok(());
            }
            let transaction = db.transaction()?;
            transaction.execute(
                "delete from connection_tools where connection = ? and reviewed_hash is null and is_on",
                [id],
            )?;
            transaction.execute("update connection_tools set is_listed = 0 where connection = ?", [id])?;
            for (tool, (name, hash)) in tools.iter().zip(&hashed) {
                let keep = "insert into connection_tools (connection, name, definition, hash) values (?, ?, ?, ?)
                            on conflict do update set definition = excluded.definition, hash = excluded.hash, is_listed = 1";
                transaction.prepare_cached(keep)?.execute(params![id, name, json!(tool), hash])?;
            }
            transaction.commit()?;
        }
        self.announce();
        Ok(())
    }

    /// How many of its tools a model could be offered, and the bytes of what it would be given.
    pub(crate) fn bulk(&self, id: u32, only_reads: bool) -> Result<(u32, u32)> {
        let sql = "select count(*), coalesce(sum(octet_length(json_remove(definition, '$.output'))), 0)
                   from connection_tools
                   where connection = ? and is_listed and is_on and (not ? or is_read and reviewed_hash = hash)";
        Ok(self.store.db.lock().prepare_cached(sql)?.query_row(params![id, only_reads], |row| row.try_into())?)
    }
}

/// Some servers order a schema's keys anew at each start.
fn hash(tool: &ServerTool) -> String {
    let mut definition = json!(tool);
    definition.sort_all_objects();
    content_hash([definition.to_string()])
}
