//! A mailbox for bots to watch: `mailbox.mjs`, a real MCP server, and the files behind it.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use jiff::Timestamp;
use serde_json::{Value, json};

use crate::{World, repository};

pub fn node() -> PathBuf {
    let folders = env::var_os("PATH").unwrap();
    let node = env::split_paths(&folders).map(|folder| folder.join("node")).find(|node| node.is_file());
    node.expect("node is not on the PATH")
}

pub struct Mailbox {
    file: PathBuf,
}

impl Mailbox {
    /// An empty one, which Whittle does not know yet.
    pub fn new(folder: &Path, name: &str) -> Self {
        let file = folder.join(name).with_extension("json");
        fs::write(&file, "[]").unwrap();
        Self { file }
    }

    /// An empty one, as the connection `name`. Listing and reading are reviewed as reads, and sending asks.
    #[track_caller]
    pub fn add(world: &World, name: &str) -> Self {
        let mailbox = Self::new(world.home(), name);
        let [node, script, file] = mailbox.command();
        world.json(&["connections", "add", name, "--", &node, &script, &file]);
        world.json(&["connections", "review", name, "--suggested"]);
        mailbox
    }

    pub fn command(&self) -> [String; 3] {
        [node(), repository().join("tests/e2e/src/mailbox.mjs"), self.file.clone()].map(|it| it.display().to_string())
    }

    /// A message arrives now. Gives its id: `m1`, `m2` and so on.
    pub fn deliver(&self, from: &str, subject: &str, body: &str) -> String {
        self.deliver_at(Timestamp::now(), from, subject, body)
    }

    pub fn deliver_at(&self, received: Timestamp, from: &str, subject: &str, body: &str) -> String {
        let mut messages: Vec<Value> = serde_json::from_slice(&fs::read(&self.file).unwrap()).unwrap();
        let (id, received) = (format!("m{}", messages.len() + 1), format!("{received:.3}"));
        messages.push(json!({ "id": id, "received": received, "from": from, "subject": subject, "body": body }));
        // The server must never see half a file.
        fs::write(self.beside("new"), Value::from(messages).to_string()).unwrap();
        fs::rename(self.beside("new"), &self.file).unwrap();
        id
    }

    /// What `read_message` gives as a message's link.
    pub fn link(id: &str) -> String {
        format!("https://mail.example.com/inbox/{id}")
    }

    pub fn go_down(&self) {
        fs::write(self.beside("down"), "").unwrap();
    }

    pub fn come_back(&self) {
        fs::remove_file(self.beside("down")).unwrap();
    }

    /// The input of each call of this tool that reached the server.
    pub fn calls(&self, tool: &str) -> Vec<Value> {
        let log = fs::read_to_string(self.beside("log")).unwrap_or_default();
        let calls = log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        calls.filter(|call| call["tool"] == tool).map(|mut call| call["input"].take()).collect()
    }

    pub fn sent(&self) -> Vec<Value> {
        self.calls("send_message")
    }

    fn beside(&self, ending: &str) -> PathBuf {
        self.file.with_added_extension(ending)
    }
}
