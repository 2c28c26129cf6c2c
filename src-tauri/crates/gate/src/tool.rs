//! The gate for a tool that is no app's operation: a connection's, Claude Code's, or Whittle's own.

use serde_json::{Value, json};
use whittle_store::{Result, RunId};

use crate::{
    Answer, Approval, Caller, Effect, Gate, Place, Stage,
    approvals::{Question, input_hash},
    policy::{self, Verdict},
    standing::Binding,
};

/// The toolbox of Whittle's own tools.
pub(crate) const WHITTLE: &str = "whittle";

/// What a model wants a tool to do.
#[derive(Clone, Copy, Debug)]
pub struct ToolUse<'a> {
    pub caller: Caller,
    /// An id that nothing else ever takes, such as `connection:3`.
    pub toolbox: &'a str,
    pub toolbox_name: &'a str,
    pub tool: &'a str,
    pub effect: Effect,
    pub input: &'a Value,
    pub description: &'a str,
    /// Changes whenever the tool does, which ends its standing answers. Without one, it is asked each time.
    pub fingerprint: Option<&'a str>,
    /// Why this call needs the person even if it only reads. No standing answer covers it, and a reader is refused.
    pub warning: Option<&'a str>,
}

impl<'a> ToolUse<'a> {
    /// One of Whittle's own tools, which is asked about each time. `description` begins with a verb.
    pub fn whittles(caller: Caller, tool: &'a str, effect: Effect, input: &'a Value, description: &'a str) -> Self {
        let (toolbox, toolbox_name) = (WHITTLE, "Whittle");
        Self { caller, toolbox, toolbox_name, tool, effect, input, description, fingerprint: None, warning: None }
    }
}

/// Leave to use one tool once. Only the gate makes one.
#[derive(Debug)]
pub struct ToolPermit<'a> {
    tool: ToolUse<'a>,
    place: Option<Place>,
}

impl<'a> ToolPermit<'a> {
    pub fn tool(&self) -> &ToolUse<'a> {
        &self.tool
    }

    /// Where the person allowed it, now or ahead. A read needs nobody.
    pub fn place(&self) -> Option<Place> {
        self.place
    }
}

impl Gate {
    /// Runs `work` if the policy or the person allows it. Blocks while the person is asked.
    pub fn pass_tool<T>(&self, tool: ToolUse<'_>, work: impl FnOnce(&ToolPermit<'_>) -> Result<T>) -> Result<T> {
        // The person's own reads are not recorded.
        if matches!(tool.caller, Caller::Person(_)) && tool.effect == Effect::Read && tool.warning.is_none() {
            return work(&ToolPermit { tool, place: None });
        }
        self.in_run(tool.caller, tool.tool, None, |run| {
            let answer = self.answer_for(run, &tool)?;
            let detail = json!({
                "toolbox": tool.toolbox,
                "toolboxName": tool.toolbox_name,
                "effect": tool.effect,
                "inputHash": input_hash(tool.input),
                "allowedBy": answer,
            });
            self.recorded(run, tool.tool, &detail, answer.as_ref(), || {
                // It may have ended while the question waited.
                self.running(run)?;
                work(&ToolPermit { tool, place: answer.as_ref().and_then(Answer::place) })
            })
        })
    }

    fn answer_for(&self, run: RunId, tool: &ToolUse<'_>) -> Result<Option<Answer>> {
        let run = self.running(run)?;
        // The input of a read that comes with a warning can carry data out, as an external's can.
        let reach = if tool.warning.is_some() { Effect::External } else { tool.effect };
        if !policy::grants(run.tier, reach) {
            return Ok(Some(Answer::Reader));
        }
        if policy::decide(tool.caller.channel(), reach, Stage::Live) == Verdict::Run {
            return Ok(None);
        }
        let can_stand = tool.warning.is_none() && policy::can_stand(run.untrusted, reach);
        let binding = run.source.zip(tool.fingerprint).filter(|_| can_stand).map(|(source, fingerprint)| Binding {
            source,
            fingerprint: fingerprint.into(),
            toolbox: Some(tool.toolbox.into()),
        });
        if let Some(binding) = &binding
            && let Some(answer) = self.standing.lasting(run.channel, binding, None, tool.tool, tool.effect)?
        {
            return Ok(Some(answer));
        }
        let approval = Approval::of_tool(tool, self.approvals.asker(&run));
        self.approvals.ask(&run, None, Question { approval, binding, relay: false }).map(Some)
    }
}
