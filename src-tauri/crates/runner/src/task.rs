//! A task's loop, which only a tool can finish.

use whittle_models::{Ending, ModelError, Reply, Request};
use whittle_store::{Code, Error, Result};

use crate::{AnyTool, Conversation, Event, Runner, toolset::Toolset};

/// A task ends when one failure has come this often, in a row or not.
pub const SAME_FAILURES: u32 = 3;

pub struct Task<'a, T> {
    /// With the tools, this is the prefix that providers cache: keep anything that varies out of it.
    pub system: &'a str,
    pub tools: &'a [&'a dyn AnyTool<T>],
    /// The most replies that the model may give.
    pub steps: u32,
    /// The answer to a reply that calls no tool.
    pub reminder: &'a str,
    /// One message that can stand for the whole conversation, once that has grown.
    pub recap: &'a dyn Fn() -> Result<String>,
    /// Asked before each step, for what the person has said since the last.
    pub news: &'a dyn Fn() -> Result<Option<String>>,
}

/// Why a task ended unfinished, or a talk without an answer.
#[derive(Debug, thiserror::Error)]
pub enum Halt {
    #[error("The model cannot call tools, which this work needs. Retry with another model.")]
    NoTools,
    #[error("The model kept talking without doing the work. Retry, perhaps with a stronger model.")]
    OnlyTalk,
    #[error("The model hit the same problem {SAME_FAILURES} times. Retry, perhaps with a stronger model.")]
    SameFailure,
    #[error("The model kept making the same call, and got no further. Retry, perhaps with a stronger model.")]
    Repeating,
    #[error("The model had not finished after {0} tries. Retry to let it go on, or ask for less at once.")]
    OutOfSteps(u32),
    #[error("The model declined to do this. Reword the request, or retry with another model.")]
    Declined,
    #[error("The model gave only empty replies. Retry, perhaps with another model.")]
    Silent,
    #[error(transparent)]
    Failed(#[from] Error),
}

impl From<Halt> for Error {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Failed(error) => error,
            Halt::SameFailure | Halt::Repeating | Halt::OutOfSteps(_) => Self::new(Code::Limit, halt.to_string()),
            Halt::NoTools | Halt::OnlyTalk | Halt::Declined | Halt::Silent => Self::new(Code::Model, halt.to_string()),
        }
    }
}

impl Runner<'_> {
    /// However it ends, `conversation` is left fit to go on with.
    pub fn work<T>(&self, task: &Task<'_, T>, conversation: &mut Conversation) -> Result<T, Halt> {
        if self.is_claude_code() {
            return crate::claude::work(self, task, conversation);
        }
        let mut tools = Toolset::of_task(self, task);
        for _ in 0..task.steps {
            tools.elide(task, conversation)?;
            if let Some(news) = (task.news)()? {
                conversation.say(&news);
            }
            let reply = self.reply(task, &mut tools, conversation)?;
            if reply.ending == Ending::Refused {
                return Err(Halt::Declined);
            }
            if !reply.text.trim().is_empty() || !reply.calls.is_empty() {
                conversation.messages.push(reply.message());
            }
            if reply.calls.is_empty() {
                conversation.say(tools.no_call(task, &reply.text, reply.ending)?);
                continue;
            }
            if let Some(output) = tools.answer_all(&reply.calls, conversation)? {
                return Ok(output);
            }
        }
        Err(Halt::OutOfSteps(task.steps))
    }

    fn reply<T>(
        &self,
        task: &Task<'_, T>,
        toolset: &mut Toolset<'_, T>,
        conversation: &mut Conversation,
    ) -> Result<Reply, Halt> {
        loop {
            let (messages, tools) = (conversation.messages.clone(), toolset.specs.clone());
            match self.call(
                &Request { system: task.system.into(), messages, tools, ..Request::default() },
                Some(&mut String::new()),
            )? {
                Ok(reply) => return Ok(reply),
                Err(ModelError::Oversized { .. }) if conversation.messages.len() > 1 => {
                    toolset.recap(task, conversation)?;
                    (self.watch)(Event::Shortened);
                }
                Err(ModelError::NoTools { .. }) => return Err(Halt::NoTools),
                Err(error) => return Err(Halt::Failed(error.into())),
            }
        }
    }
}
