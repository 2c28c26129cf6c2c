//! The month's model. It knows only what it is sent, and reads mail only from the time that it is told. It pays no heed
//! to what is open or hidden and words things differently each time, so only Whittle can stop a repeat.

use serde_json::{Value, json};
use whittle_scripted_model::{Received, Turn};

const DUE_SOON: &str = "select id, name from bills where not paid and due <= date(current_date, '+3 days')";

pub struct CheckIn<'a> {
    /// The system prompt and the first message.
    briefing: String,
    /// Each call so far: its tool, and what came back.
    results: Vec<(&'a str, &'a str)>,
}

impl<'a> CheckIn<'a> {
    /// Nothing, if the request is a task's.
    pub fn of(request: &'a Received) -> Option<Self> {
        let messages = request.body["messages"].as_array().unwrap();
        let text = |message: &'a Value| message["content"].as_str().unwrap_or_default();
        let briefing = messages.iter().take(2).map(text).collect::<Vec<_>>().join("\n");
        let calls = messages.iter().filter_map(|message| message["tool_calls"].as_array()).flatten();
        let tools = calls.map(|call| call["function"]["name"].as_str().unwrap());
        let results = tools.zip(messages.iter().filter(|message| message["role"] == "tool").map(text)).collect();
        briefing.contains("doing a check-in").then_some(Self { briefing, results })
    }

    pub fn is_new(&self) -> bool {
        self.results.is_empty()
    }

    /// The word that marks the mail that this bot cares about, from its focus.
    pub fn word(&self) -> &str {
        self.briefing.split_once("Mail marked ").unwrap().1.split('.').next().unwrap()
    }

    /// It lists, then reads, then raises, then ends.
    pub fn answer(&self) -> Turn {
        let calls = if self.is_new() {
            self.lists()
        } else if self.results_of("raise_item").next().is_some() {
            Vec::new()
        } else {
            let reads = if self.results_of("__read_message").next().is_none() { self.reads() } else { Vec::new() };
            if reads.is_empty() { self.raises() } else { reads }
        };
        let words = Turn::text(if calls.is_empty() { "That is all." } else { "" });
        calls.into_iter().fold(words, |turn, (tool, input)| turn.and_call(&tool, input))
    }

    fn lists(&self) -> Vec<(String, Value)> {
        let since = self.after("Read from: ").next().unwrap();
        let tool = |name: &str| format!("{}__list_messages", name.to_lowercase());
        let mail = self.after("- connection ").map(|name| (tool(name), json!({ "since": since })));
        let apps = self.after("- app ").map(|app| ("query_app".into(), json!({ "app": app, "sql": DUE_SOON })));
        mail.chain(apps).collect()
    }

    fn reads(&self) -> Vec<(String, Value)> {
        let mut reads = Vec::new();
        for (tool, result) in self.results_of("__list_messages") {
            let listed: Vec<Value> = serde_json::from_str(result).unwrap_or_default();
            let marked = listed.iter().filter(|message| message["subject"].as_str().unwrap().contains(self.word()));
            let tool = tool.replace("list_messages", "read_message");
            reads.extend(marked.map(|message| (tool.clone(), json!({ "id": message["id"] }))));
        }
        reads
    }

    /// Only its link shows that a message is a repeat, and only its title that a bill is.
    fn raises(&self) -> Vec<(String, Value)> {
        let now = self.after("Now: ").next().unwrap();
        let mail = self.results_of("__read_message").filter_map(|(tool, result)| {
            let message: Value = serde_json::from_str(result).ok()?;
            let title = format!("{}, for {} at {now}", message["subject"].as_str()?, self.word());
            let source = self.after("- connection ").find(|name| tool.starts_with(&name.to_lowercase()));
            Some(json!({ "title": title, "why": message["body"], "source": source, "link": message["link"] }))
        });
        let rows = self.results_of("query_app").flat_map(|(_, result)| result.lines());
        let bills = rows.filter_map(|row| serde_json::from_str::<(u32, String)>(row).ok()).map(|(_, name)| {
            let is_loud = now.bytes().map(u32::from).sum::<u32>() % 2 == 0;
            let title = if is_loud { format!("{}!", name.to_uppercase()) } else { name };
            json!({ "title": title, "why": "It is due within three days.", "source": self.after("- app ").next() })
        });
        mail.chain(bills).map(|input| ("raise_item".into(), input)).collect()
    }

    fn results_of(&self, ending: &'static str) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.results.iter().copied().filter(move |(tool, _)| tool.ends_with(ending))
    }

    /// The next word of each line of the briefing that starts so.
    fn after(&self, start: &'static str) -> impl Iterator<Item = &str> {
        let words = self.briefing.lines().filter_map(move |line| line.strip_prefix(start)?.split(' ').next());
        words.map(|word| word.trim_end_matches([',', '.', ':']))
    }
}
