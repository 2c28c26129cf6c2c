//! The tools that an experiment can name, and which of them this machine can give.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use ts_rs::TS;
use whittle_runner::{
    Offered, Runner,
    claude::{ASK, Confines},
    read,
};

use super::{files, recorder::Recorder, scratch::Folders, shell};

pub const TOOLS: &[&str] = &["Read", "Write", "Edit", "Glob", "Grep", SHELL, ASK, "WebFetch", "WebSearch"];

const SHELL: &str = "Bash";
const NO_NETWORK: &str = "A Lab run never reaches the network. Give it a stand-in for a connection instead.";

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct AgentTool {
    pub name: String,
    pub about: String,
    /// Why a run does not get it on this machine.
    pub absent: Option<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Ask {
    #[schemars(length(min = 1))]
    questions: Vec<Question>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Question {
    question: String,
}

/// It blocks while it tries the shell.
pub fn tools() -> Vec<AgentTool> {
    TOOLS.iter().map(|name| AgentTool { name: (*name).into(), about: about(name).into(), absent: lack(name) }).collect()
}

/// Why each of the `named` tools that a run does not get is missing.
pub fn absent(named: &[String]) -> Vec<String> {
    named.iter().filter_map(|name| Some(format!("{name} is absent. {}", lack(name)?))).collect()
}

fn lack(name: &str) -> Option<String> {
    match name {
        SHELL => shell::confiner().err(),
        "WebFetch" | "WebSearch" => Some(NO_NETWORK.into()),
        _ => None,
    }
}

/// The model reads this too.
fn about(name: &str) -> &'static str {
    match name {
        "Read" => "Read a file in the working folder.",
        "Write" => "Write a whole file in the working folder.",
        "Edit" => "Replace text in a file in the working folder.",
        "Glob" => "Find files by name.",
        "Grep" => "Find lines in files.",
        SHELL => "Run a command in the working folder, with no network, for up to a minute.",
        ASK => "Ask the person, and wait for the answer.",
        "WebFetch" => "Fetch a web page.",
        _ => "Search the web.",
    }
}

pub(super) fn writes(name: &str) -> bool {
    ["Write", "Edit", SHELL].contains(&name)
}

fn among(named: &[String]) -> impl Iterator<Item = &'static str> {
    TOOLS.iter().copied().filter(|name| named.iter().any(|named| named == name) && lack(name).is_none())
}

/// Those that Claude Code does itself. Its own shell is never one, as that would have to be confined from within.
pub(super) fn of_claude_code<'a>(named: &[String]) -> impl Iterator<Item = &'a str> {
    among(named).filter(|name| *name != SHELL).map(|name| -> &'a str { name })
}

/// Those that Whittle does. None reaches anything of the person's, so to the gate each is a read.
pub(super) fn offered<'a>(
    runner: &'a Runner<'a>,
    named: &[String],
    confines: Confines<'a>,
    folders: &'a Folders,
    recorder: &'a Recorder<'_>,
) -> Vec<Offered<'a>> {
    let tool = |name| match name {
        SHELL => {
            Some(read(runner, name, about(name), move |input| shell::run(runner, confines, folders, recorder, input)))
        }
        _ if runner.is_claude_code() => None,
        ASK => Some(read(runner, name, about(name), |input: Ask| Ok(recorder.answer(&json!(input))))),
        "Read" => Some(read(runner, name, about(name), move |input| files::read(confines, input))),
        "Write" => Some(read(runner, name, about(name), move |input| files::write(confines, input))),
        "Edit" => Some(read(runner, name, about(name), move |input| files::edit(confines, input))),
        "Glob" => Some(read(runner, name, about(name), move |input| files::glob(confines, input))),
        "Grep" => Some(read(runner, name, about(name), move |input| files::grep(confines, input))),
        _ => None,
    };
    among(named).filter_map(tool).collect()
}
