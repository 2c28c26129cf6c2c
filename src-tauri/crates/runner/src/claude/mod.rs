//! Claude Code as a route. It talks to the model, and Whittle holds it at every tool call and between replies, so
//! the gate, the budget, steering and Stop work as on any other route. Each turn is one process.

mod calls;
mod fresh;
mod link;
mod own_tools;
mod process;
mod program;
mod reply;
mod session;

use std::convert::Infallible;

use whittle_gate::{RunKind, Tier};
use whittle_models::{Ending, Request};
use whittle_store::{
    Result,
    config::{Config, RouteKind},
};

use self::{process::Process, program::Grant};
use crate::{Conversation, Event, Halt, Runner, Scope, Talk, Task, conversation::plain, toolset::Toolset};
pub use fresh::{ASK, Confines, Fresh, SKILL};
pub use program::{offer, probe};
pub(crate) use session::Session;
pub use session::{forget, resume_command};

impl Runner<'_> {
    pub fn is_claude_code(&self) -> bool {
        self.cleared().kind() == RouteKind::ClaudeCode
    }

    /// As [`Self::converse`], on a route that is Claude Code. `talk.system` is added to its own prompt.
    pub fn converse_fresh(
        &self,
        fresh: &Fresh<'_>,
        talk: &Talk<'_>,
        conversation: &mut Conversation,
    ) -> Result<String, Halt> {
        take_turns(self, Grant::Fresh(fresh), None, talk, conversation)
    }
}

pub(crate) fn converse(
    runner: &Runner<'_>,
    scope: &Scope,
    talk: &Talk<'_>,
    conversation: &mut Conversation,
) -> Result<String, Halt> {
    let run = runner.gate().ledger.run(runner.run)?;
    let is_open = run.kind == RunKind::Ask && *scope == Scope::All;
    let grant = if !is_open || runner.tier() == Tier::Reader || talk.tools.is_empty() {
        Grant::Nothing
    } else if Config::load(&runner.runs.store.root)?.claude_code.own_settings {
        Grant::OwnSettings
    } else {
        Grant::BuiltIn
    };
    // A talk with no tools is an aside, such as a summary, and leaves no session.
    take_turns(runner, grant, run.conversation.filter(|_| !talk.tools.is_empty()), talk, conversation)
}

fn take_turns(
    runner: &Runner<'_>,
    grant: Grant<'_>,
    number: Option<u32>,
    talk: &Talk<'_>,
    conversation: &mut Conversation,
) -> Result<String, Halt> {
    let mut tools: Toolset<'_, Infallible> = Toolset::of_talk(runner, talk);
    if let Some(news) = (talk.news)()? {
        conversation.hear(&news);
    }
    let (mut claude, opening) = Process::start(runner, talk.system, &tools.specs, grant, number, conversation)?;
    let (mut say, mut left) = (Some(opening), talk.steps);
    loop {
        left = left.checked_sub(1).ok_or(Halt::OutOfSteps(talk.steps))?;
        let (reply, outcome) = claude.reply(say.take(), conversation);
        let has_text = !reply.text.trim().is_empty();
        // The person has read what there was at Stop, and may answer to it.
        if has_text && (outcome.is_ok() || runner.stop.is_cancelled()) {
            (runner.watch)(Event::Said(&reply.text));
            if reply.calls.is_empty() || outcome.is_err() {
                conversation.messages.push(plain(&reply.text));
                claude.has_heard(conversation);
            }
        }
        outcome?;
        if reply.ending == Ending::Refused {
            return Err(Halt::Declined);
        }
        if !reply.calls.is_empty() {
            claude.answer_all(&reply, &mut tools, conversation)?;
            (talk.save)(conversation)?;
        }
        if let Some(news) = (talk.news)()? {
            conversation.hear(&news);
            tools.start_afresh();
            (say, left) = (Some(news), talk.steps);
        } else if claude.is_idle() {
            return if has_text { Ok(reply.text) } else { Err(Halt::Silent) };
        }
    }
}

pub(crate) fn work<T>(runner: &Runner<'_>, task: &Task<'_, T>, conversation: &mut Conversation) -> Result<T, Halt> {
    let mut tools = Toolset::of_task(runner, task);
    if let Some(news) = (task.news)()? {
        conversation.say(&news);
    }
    let (mut claude, opening) = Process::start(runner, task.system, &tools.specs, Grant::Nothing, None, conversation)?;
    let mut say = Some(opening);
    for _ in 0..task.steps {
        // It keeps its own copy of the conversation, so a recap needs a new process.
        if say.is_none() && tools.elide(task, conversation)? {
            let opening;
            drop(claude);
            (claude, opening) = Process::start(runner, task.system, &tools.specs, Grant::Nothing, None, conversation)?;
            say = Some(opening);
        }
        let (reply, outcome) = claude.reply(say.take(), conversation);
        outcome?;
        if reply.ending == Ending::Refused {
            return Err(Halt::Declined);
        }
        if reply.calls.is_empty() {
            conversation.messages.extend((!reply.text.trim().is_empty()).then(|| plain(&reply.text)));
        } else if let Some(output) = claude.answer_all(&reply, &mut tools, conversation)? {
            return Ok(output);
        }
        let mut next = Vec::new();
        if claude.is_idle() {
            next.push(tools.no_call(task, &reply.text, reply.ending)?.to_owned());
        }
        next.extend((task.news)()?);
        say = (!next.is_empty()).then(|| next.join("\n\n"));
        say.iter().for_each(|more| conversation.say(more));
    }
    Err(Halt::OutOfSteps(task.steps))
}

/// One answer, with no tools.
pub(crate) fn answer(runner: &Runner<'_>, request: &Request) -> Result<(String, Ending)> {
    let schema = request.schema.as_ref().map(|schema| format!("\n\nAnswer with only JSON of this schema: {schema}"));
    let system = request.system.clone() + &schema.unwrap_or_default();
    let mut conversation = Conversation::default();
    conversation.messages.clone_from(&request.messages);
    let (mut claude, opening) = Process::start(runner, &system, &[], Grant::Nothing, None, &conversation)?;
    let (reply, outcome) = claude.reply(Some(opening), &mut conversation);
    outcome.map(|()| (reply.text, reply.ending))
}
