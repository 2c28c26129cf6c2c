//! The rarer parts of the SDK's reference, which a model is given only when it needs them.

use crate::Source;

pub struct Topic {
    pub name: &'static str,
    /// A heading, a line that says when to use it, the props, and a whole small app.
    pub text: &'static str,
    /// Code that has one of these uses it.
    signs: &'static [&'static str],
    /// A request with a word that begins so probably needs it. A miss only costs the model a call.
    cues: &'static [&'static str],
}

macro_rules! topics {
    ($($name:literal: $signs:expr, $cues:expr;)*) => {
        pub const TOPICS: &[Topic] = &[$(Topic {
            name: $name,
            text: include_str!(concat!("../sdk/topics/", $name, ".md")),
            signs: &$signs,
            cues: &$cues,
        }),*];
    };
}

topics! {
    "apps": ["callApp("], [];
    "board": ["<Board"], ["board", "kanban", "drag"];
    "calendar": ["<Calendar"], ["calendar", "deadline", "agenda"];
    "cards": ["<Cards"], ["gallery", "photo", "picture"];
    "charts": ["\"area\"", "\"scatter\"", "stacked"], ["chart", "graph", "plot", "trend", "scatter", "stack"];
    "checklist": ["<Checklist"], ["checklist", "tick"];
    "dialog": ["<Dialog"], ["dialog", "popup"];
    "drill": [" previous={"], ["drill", "click", "compar", "trend", "spending"];
    "feeds": ["addresses = ", "capabilities.addresses", "z.address(", ".feed("], ["rss", "feeds", "podcast"];
    "fields": ["rating integer", "link text", "image text", "multiline"], ["rating", "stars", "photo", "picture", "image", "attach", "website"];
    "files": ["folder(\""], ["folder"];
    "heatmap": ["<Heatmap"], ["heatmap", "streak"];
    "list": ["<List"], [];
    "model": ["askModel("], ["llm"];
    "network": ["hosts = [", "capabilities.hosts"], ["fetch", "http", "api", "webhook"];
    "notify": ["notify("], ["notif", "alert"];
    "offers": ["card = \"/", "[[intents]]"], ["today", "intent"];
    "pivot": ["<Pivot"], ["pivot", "compar", "breakdown"];
    "progress": ["<Progress"], ["progress", "budget", "goal"];
    "reminders": ["reminder("], ["remind", "nudge", "nag", "ping", "alarm", "forget", "notif", "alert"];
    "results": [" result="], ["calculator", "converter"];
    "schedules": ["[[schedules]]"], ["hourly", "automatic"];
    "tables": [" totals="], ["total", "subtotal", "group"];
    "tags": ["tags"], ["tag", "genre", "label"];
    "timer": ["<Timer"], ["timer", "stopwatch", "countdown"];
    "tone": ["<Badge", "tone={{"], ["red", "green", "amber", "colo", "highlight", "badge", "overdue"];
}

impl Topic {
    pub fn named(name: &str) -> Option<&'static Self> {
        TOPICS.iter().find(|topic| topic.name.eq_ignore_ascii_case(name.trim()))
    }

    /// A line for each, saying what it is, and if `with_uses`, what it is good for.
    pub fn index(with_uses: bool) -> String {
        let line = |topic: &Self| {
            let use_for = topic.text.lines().skip(1).find(|line| !line.is_empty()).unwrap_or_default();
            let said = use_for.split_once(": ").filter(|_| !with_uses).map_or(use_for, |(what, _)| what);
            format!("- {}: {said}\n", topic.name)
        };
        TOPICS.iter().map(line).collect()
    }

    pub fn is_used_in(&self, source: &Source) -> bool {
        let code = || source.files().filter(|(path, _)| !path.ends_with(".md"));
        self.signs.iter().any(|sign| code().any(|(_, text)| text.contains(sign)))
    }

    pub fn is_cued_by(&self, request: &str) -> bool {
        let request = request.to_lowercase();
        let mut words = request.split(|c: char| !c.is_alphanumeric());
        words.any(|word| self.cues.iter().any(|cue| word.starts_with(cue)))
    }
}
