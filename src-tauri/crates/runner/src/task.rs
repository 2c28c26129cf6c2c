//! The loop itself, and the bounds that keep a bad model from spinning.

use std::collections::{BTreeSet, HashMap};

use whittle_models::{Ending, Message, ModelError, Reply, Request, ToolCall, ToolSpec};
use whittle_store::{Code, Error, Result};

use crate::{AnyTool, Conversation, Event, Runner, Step, ToolError};

/// A task ends when one failure has come this often, in a row or not.
pub const SAME_FAILURES: u32 = 3;

const NOT_RUN: &str = "Not run.";
const CUT_OFF: &str = "Your reply was cut off at the limit of output. Do less in one reply.";

pub struct Task<'a, T> {
    /// With the tools, this is the prefix that providers cache: keep anything that varies out of it.
    pub system: &'a str,
    pub tools: &'a [&'a dyn AnyTool<T>],
    /// The most replies that the model may give.
    pub steps: u32,
    /// The answer to a reply that calls no tool.
    pub reminder: &'a str,
    /// One message that can stand for the whole conversation, should that outgrow the model.
    pub recap: &'a dyn Fn() -> Result<String>,
    /// Asked before each step, for what the person has said since the last.
    pub news: &'a dyn Fn() -> Result<Option<String>>,
}

/// Why a task ended without a tool finishing it.
#[derive(Debug, thiserror::Error)]
pub enum Halt {
    #[error("The model cannot call tools, which this work needs. Retry with another model.")]
    NoTools,
    #[error("The model kept talking without doing the work. Retry, perhaps with a stronger model.")]
    OnlyTalk,
    #[error("The model hit the same problem {SAME_FAILURES} times. Retry, perhaps with a stronger model.")]
    SameFailure,
    #[error("The model had not finished after {0} tries. Retry to let it go on, or ask for less at once.")]
    OutOfSteps(u32),
    #[error("The model declined to do this. Reword the request, or retry with another model.")]
    Declined,
    #[error(transparent)]
    Failed(#[from] Error),
}

impl From<Halt> for Error {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Failed(error) => error,
            Halt::SameFailure | Halt::OutOfSteps(_) => Self::new(Code::Limit, halt.to_string()),
            Halt::NoTools | Halt::OnlyTalk | Halt::Declined => Self::new(Code::Model, halt.to_string()),
        }
    }
}

/// What came of one reply's calls.
struct Round<T> {
    end: Option<Result<T>>,
    /// A set, so that one slip in three calls of a reply is one failure: the model has had no chance to mend it.
    failures: BTreeSet<String>,
    denied: bool,
}

impl Runner<'_> {
    /// However it ends, `conversation` is left fit to go on with.
    pub fn work<T>(&self, task: &Task<'_, T>, conversation: &mut Conversation) -> Result<T, Halt> {
        let specs: Vec<_> = task.tools.iter().map(|tool| tool.spec()).collect();
        let mut seen = HashMap::<String, u32>::new();
        let mut too_often =
            |failure: String| *seen.entry(failure).and_modify(|n| *n += 1).or_insert(1) >= SAME_FAILURES;
        for _ in 0..task.steps {
            if let Some(news) = (task.news)()? {
                conversation.say(&news);
            }
            let reply = self.reply(task, &specs, conversation)?;
            if reply.ending == Ending::Refused {
                return Err(Halt::Declined);
            }
            if !reply.text.trim().is_empty() || !reply.calls.is_empty() {
                conversation.0.push(reply.message());
            }
            if reply.calls.is_empty() {
                let cut_off = reply.ending == Ending::CutOff;
                let answer = if cut_off { CUT_OFF } else { task.reminder };
                let said = format!("It called no tool, and said: {}", reply.text);
                (self.watch)(Event::Unusable { cause: if cut_off { CUT_OFF } else { &said } });
                conversation.say(answer);
                if too_often(answer.into()) {
                    return Err(if cut_off { Halt::SameFailure } else { Halt::OnlyTalk });
                }
                continue;
            }
            let mut round = Round { end: None, failures: BTreeSet::new(), denied: false };
            for call in &reply.calls {
                let result = self.answer(task, &specs, call, &mut round);
                conversation.0.push(Message::result(call, result));
            }
            if let Some(end) = round.end {
                return Ok(end?);
            }
            if round.failures.into_iter().any(&mut too_often) {
                return Err(Halt::SameFailure);
            }
        }
        Err(Halt::OutOfSteps(task.steps))
    }

    fn reply<T>(&self, task: &Task<'_, T>, specs: &[ToolSpec], conversation: &mut Conversation) -> Result<Reply, Halt> {
        loop {
            let (messages, tools) = (conversation.0.clone(), specs.to_vec());
            match self.call(&Request { system: task.system.into(), messages, tools, ..Request::default() })? {
                Ok(reply) => return Ok(reply),
                Err(ModelError::Oversized { .. }) if conversation.0.len() > 1 => {
                    *conversation = Conversation::new((task.recap)()?);
                    (self.watch)(Event::Shortened);
                }
                Err(ModelError::NoTools { .. }) => return Err(Halt::NoTools),
                Err(error) => return Err(Halt::Failed(error.into())),
            }
        }
    }

    /// Runs one call, unless the round is over, and gives its result.
    fn answer<T>(&self, task: &Task<'_, T>, specs: &[ToolSpec], call: &ToolCall, round: &mut Round<T>) -> String {
        if round.end.is_none() && self.stop.is_cancelled() {
            round.end = Some(Err(ModelError::Cancelled.into()));
        }
        if round.end.is_some() || round.denied {
            return NOT_RUN.into();
        }
        let outcome = match (specs.iter().position(|spec| spec.name == call.name), &call.arguments) {
            (Some(index), Ok(arguments)) => task.tools[index].call(arguments.clone()),
            (Some(_), Err(cause)) => Err(ToolError::Malformed(cause.clone())),
            (None, _) => {
                let names: Vec<_> = specs.iter().map(|spec| spec.name.as_str()).collect();
                Err(ToolError::Malformed(format!(
                    "There is no tool {:?}. Use one of: {}.",
                    call.name,
                    names.join(", ")
                )))
            }
        };
        let (text, failure) = match outcome {
            Ok(Step::Continue(text)) => (text, None),
            Ok(Step::Finish(output, text)) => {
                round.end = Some(Ok(output));
                (text, None)
            }
            Err(ToolError::Tell { text, kind }) => (text, Some(kind)),
            Err(ToolError::Malformed(cause)) => {
                (self.watch)(Event::Unusable { cause: &cause });
                // The place where broken JSON ends differs each time, but it is the same failure.
                (cause.clone(), Some(cause.replace(|c: char| c.is_ascii_digit(), "")))
            }
            Err(ToolError::Denied(error)) => {
                round.denied = true;
                (format!("Denied: {error} Do not try it again."), Some(error.message))
            }
            Err(ToolError::Fatal(error)) => {
                let text = format!("Not done: {error}");
                round.end = Some(Err(error));
                (text, None)
            }
        };
        round.failures.extend(failure);
        text
    }
}
