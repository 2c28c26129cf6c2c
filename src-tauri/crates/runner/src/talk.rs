//! A conversation's loop, which ends when the model gives a plain answer.

use whittle_models::{Ending, Message, ModelError, Reply, Request, ToolSpec};
use whittle_store::Result;

use crate::{Conversation, Event, Halt, Offered, Runner, Scope, toolset::Toolset};

const GO_ON: &str = "Go on.";
const EMPTY: &str = "Your reply was empty. Answer the person.";
const CUT_OFF: &str = "The answer reached the model's limit of output. Say “go on” for the rest.";
/// The warning that a talk goes on without its tools.
pub const NO_TOOLS: &str = "This model cannot call tools, so it sees only what is attached and can change nothing.";
/// How often one request is made shorter because its provider refused it.
const MOST_SHORTENINGS: u32 = 3;

pub struct Talk<'a> {
    /// With the tools, this is the prefix that providers cache: keep anything that varies out of it.
    pub system: &'a str,
    pub tools: &'a [Offered<'a>],
    /// The most replies that the model may give before the person speaks again.
    pub steps: u32,
    /// Asked before each step and after an answer, for what the person has said since.
    pub news: &'a dyn Fn() -> Result<Option<String>>,
    /// Given the conversation after every step, and however it ends.
    pub save: &'a dyn Fn(&Conversation) -> Result<()>,
}

impl Runner<'_> {
    /// Gives the model's last answer. However it ends, `conversation` is left fit to go on with.
    pub fn converse(&self, talk: &Talk<'_>, conversation: &mut Conversation) -> Result<String, Halt> {
        self.converse_within(&Scope::All, talk, conversation)
    }

    /// As [`Self::converse`]. A route's own tools know of no scope, so a narrow one leaves them out.
    pub fn converse_within(
        &self,
        scope: &Scope,
        talk: &Talk<'_>,
        conversation: &mut Conversation,
    ) -> Result<String, Halt> {
        let answer = match self.is_claude_code() {
            true => crate::claude::converse(self, scope, talk, conversation),
            false => self.take_turns(talk, conversation),
        };
        (talk.save)(conversation)?;
        answer
    }

    fn take_turns(&self, talk: &Talk<'_>, conversation: &mut Conversation) -> Result<String, Halt> {
        let (mut tools, mut left, mut answer) = (Toolset::of_talk(self, talk), talk.steps, None);
        loop {
            match ((talk.news)()?, answer.take()) {
                (Some(news), _) => {
                    conversation.hear(&news);
                    tools.start_afresh();
                    left = talk.steps;
                }
                (None, Some(answer)) => return Ok(answer),
                (None, None) if matches!(conversation.messages.last(), Some(Message::Assistant { .. })) => {
                    conversation.hear(GO_ON)
                }
                (None, None) => {}
            }
            left = left.checked_sub(1).ok_or(Halt::OutOfSteps(talk.steps))?;
            let reply = self.next_reply(talk.system, &mut tools.specs, conversation)?;
            let has_text = !reply.text.trim().is_empty();
            if has_text {
                (self.watch)(Event::Said(&reply.text));
            }
            if reply.ending == Ending::Refused {
                return Err(Halt::Declined);
            }
            if !reply.calls.is_empty() {
                conversation.messages.push(reply.message());
                tools.answer_all(&reply.calls, conversation)?;
                (talk.save)(conversation)?;
            } else if has_text {
                conversation.messages.push(reply.message());
                if reply.ending == Ending::CutOff {
                    (self.watch)(Event::Warned(CUT_OFF));
                }
                answer = Some(reply.text);
            } else if tools.too_often(EMPTY.into()) {
                return Err(Halt::Silent);
            } else {
                conversation.say(EMPTY);
            }
        }
    }

    /// Takes `specs` away from a model that cannot call tools.
    fn next_reply(&self, system: &str, specs: &mut Vec<ToolSpec>, conversation: &mut Conversation) -> Result<Reply> {
        let (mut room, mut refusals) = (self.room(system, specs, conversation), 0);
        self.fit(conversation, room)?;
        loop {
            let (messages, tools, mut heard) = (conversation.messages.clone(), specs.clone(), String::new());
            let request = Request { system: system.into(), messages, tools, ..Request::default() };
            match self.call(&request, Some(&mut heard))? {
                Ok(reply) => {
                    if refusals > 0 {
                        conversation.room = Some((self.cleared().model().clone(), room));
                    }
                    return Ok(reply);
                }
                Err(error @ ModelError::Oversized { .. }) if refusals < MOST_SHORTENINGS => {
                    let refused = conversation.size();
                    (room, refusals) = (refused * 3 / 4, refusals + 1);
                    self.fit(conversation, room)?;
                    if conversation.size() >= refused {
                        return Err(error.into());
                    }
                }
                Err(ModelError::NoTools { .. }) if !specs.is_empty() => {
                    specs.clear();
                    (self.watch)(Event::Warned(NO_TOOLS));
                }
                Err(error) => {
                    // The person has read this much, and may answer to it.
                    if error == ModelError::Cancelled && !heard.trim().is_empty() {
                        (self.watch)(Event::Said(&heard));
                        conversation.messages.push(crate::conversation::plain(heard));
                    }
                    return Err(error.into());
                }
            }
        }
    }
}
