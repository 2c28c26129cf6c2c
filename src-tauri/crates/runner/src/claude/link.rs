//! The pipe to one Claude Code process: a JSON message on each line, both ways.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    process::Command,
    sync::mpsc,
    thread::{self, JoinHandle},
    time::Duration,
};

use serde_json::{Value, json};
use tokio::{runtime::Handle, sync::mpsc::UnboundedReceiver};
use tokio_util::sync::CancellationToken;
use whittle_models::ModelError;
use whittle_programs::{Child, Started};
use whittle_store::{Code, Error, Result};

use super::fresh::KEYS;

/// A line can hold a picture or a PDF that it has read.
const MAX_LINE_BYTES: u64 = 64 << 20;
const MAX_COMPLAINT_BYTES: u64 = 4_000;
/// Time to save its session.
const LEAVING: Duration = Duration::from_secs(2);

pub(super) struct Link {
    child: Child,
    outgoing: Option<mpsc::Sender<Value>>,
    incoming: UnboundedReceiver<Value>,
    complaint: Option<JoinHandle<String>>,
    requests: u32,
    /// Those that it was started with.
    keys: Vec<String>,
}

impl Link {
    /// Each pipe has a thread, so a process that hangs never blocks Stop.
    pub fn open(command: &Command) -> Result<Self> {
        let Started { child, mut stdin, stdout, mut stderr } = whittle_programs::spawn(command)?;
        let (outgoing, to_write) = mpsc::channel::<Value>();
        thread::spawn(move || {
            to_write.iter().try_for_each(|message| stdin.write_all(format!("{message}\n").as_bytes()))
        });
        let (heard, incoming) = tokio::sync::mpsc::unbounded_channel();
        thread::spawn(move || {
            let (mut stdout, mut line) = (BufReader::new(stdout), Vec::new());
            while stdout.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line).is_ok_and(|length| length > 0) {
                // A wrapper script may print lines of its own.
                if let Ok(message @ Value::Object(_)) = serde_json::from_slice(&line) {
                    let _ = heard.send(message);
                }
                line.clear();
            }
        });
        let complaint = thread::spawn(move || {
            let mut start = Vec::new();
            let _ = stderr.by_ref().take(MAX_COMPLAINT_BYTES).read_to_end(&mut start);
            let _ = io::copy(&mut stderr, &mut io::sink());
            String::from_utf8_lossy(&start).into_owned()
        });
        let keys = command.get_envs().filter(|(name, _)| KEYS.iter().any(|key| name == key));
        let keys = keys.filter_map(|(_, key)| Some(key?.to_str()?.trim().to_owned())).filter(|key| !key.is_empty());
        let (outgoing, complaint) = (Some(outgoing), Some(complaint));
        Ok(Self { child, outgoing, incoming, complaint, requests: 0, keys: keys.collect() })
    }

    /// For the words of an error, which are kept and shown. A gateway may quote the key in them.
    pub fn without_keys(&self, said: &str) -> String {
        self.keys.iter().fold(said.into(), |said, key| said.replace(key, "[key]"))
    }

    /// If the process has gone, `next` says so.
    fn send(&self, message: Value) {
        let _ = self.outgoing.as_ref().map(|outgoing| outgoing.send(message));
    }

    /// `client_composed` keeps `@path` and `/command` as plain text.
    pub fn say(&self, text: &str) {
        let message = json!({ "role": "user", "content": text });
        self.send(json!({ "type": "user", "message": message, "parent_tool_use_id": null, "client_composed": true }));
    }

    /// Gives the id that the response will carry.
    pub fn request(&mut self, request: Value) -> String {
        self.requests += 1;
        let id = format!("whittle-{}", self.requests);
        self.send(json!({ "type": "control_request", "request_id": id, "request": request }));
        id
    }

    pub fn respond(&self, to: &Value, answer: Result<Value, &str>) {
        let response = match answer {
            Ok(answer) => json!({ "subtype": "success", "request_id": to["request_id"], "response": answer }),
            Err(cause) => json!({ "subtype": "error", "request_id": to["request_id"], "error": cause }),
        };
        self.send(json!({ "type": "control_response", "response": response }));
    }

    /// None if it stays silent for `patience`.
    pub fn next(&mut self, runtime: &Handle, stop: &CancellationToken, patience: Duration) -> Result<Option<Value>> {
        let incoming = &mut self.incoming;
        let heard = stop.run_until_cancelled(async { tokio::time::timeout(patience, incoming.recv()).await });
        match runtime.block_on(heard).filter(|_| !stop.is_cancelled()) {
            None => Err(ModelError::Cancelled.into()),
            Some(Err(_)) => Ok(None),
            Some(Ok(Some(message))) => Ok(Some(message)),
            Some(Ok(None)) => Err(self.gone()),
        }
    }

    /// Ends its turn, and gives the message that sums that up, if it comes promptly.
    pub fn interrupt(&mut self, runtime: &Handle) -> Option<Value> {
        self.request(json!({ "subtype": "interrupt" }));
        let result = async {
            loop {
                match self.incoming.recv().await? {
                    message if message["type"] == "result" => return Some(message),
                    _ => {}
                }
            }
        };
        runtime.block_on(async { tokio::time::timeout(LEAVING, result).await }).ok()?
    }

    fn gone(&mut self) -> Error {
        self.child.end();
        let status = self.child.wait(LEAVING);
        let complaint = status.and(self.complaint.take()).and_then(|thread| thread.join().ok()).unwrap_or_default();
        let complaint = self.without_keys(&complaint);
        let said = complaint.lines().rfind(|line| !line.trim().is_empty()).map(|line| line.chars().take(300).collect());
        let cause = said.or(status.map(|status| status.to_string())).unwrap_or_else(|| "no reason given".into());
        let advice = "Retry, and check that `claude` works in a terminal.";
        Error::new(Code::Model, format!("Claude Code ended before it had answered ({cause}). {advice}"))
    }
}

impl Drop for Link {
    /// The interrupt comes first, or it would take a question left open for a refusal, and ask the model again.
    fn drop(&mut self) {
        self.request(json!({ "subtype": "interrupt" }));
        self.outgoing = None;
        // Its folders may be removed next, and it would make them again.
        if self.child.wait(LEAVING).is_none() {
            self.child.end();
            self.child.wait(LEAVING);
        }
    }
}
