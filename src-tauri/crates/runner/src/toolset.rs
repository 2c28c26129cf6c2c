//! Running the tools that a model calls, on any route, and the bounds that keep a bad model from spinning.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    convert::Infallible,
    mem::take,
};

use serde_json::{Value, json};
use whittle_gate::{Effect, EventKind, Tier};
use whittle_models::{Ending, Message, ToolCall, ToolSpec};
use whittle_store::{Code, Error, Result, content_hash};

use crate::{
    AnyTool, Conversation, Event, Halt, Runner, SAME_FAILURES, Step, Talk, Task, ToolError, ToolOutcome, Waste,
    elision::Kept, window,
};

const NOT_RUN: &str = "Not run.";
const CUT_OFF: &str = "Your reply was cut off at the limit of output. Do less in one reply.";
const REPEATED: &str = "(You made this very call before, with the same result. Use that, or do something else.)";
const DENIED_BEFORE: &str = "This very call was denied already.";
/// In characters, of a failure as the ledger has it.
const LONGEST_FAILURE: usize = 200;
/// What the ledger calls a tool whose name the model made up.
const UNKNOWN_TOOL: &str = "unknown tool";

pub(crate) struct Toolset<'a, T> {
    pub specs: Vec<ToolSpec>,
    tools: Vec<&'a dyn AnyTool<T>>,
    runner: &'a Runner<'a>,
    /// In a conversation, tools give whatever they find, and no call is counted as wasted.
    is_talk: bool,
    failures: HashMap<String, u32>,
    /// Hashes of calls with their results, and of calls that were denied.
    made: HashSet<String>,
    denied: HashSet<String>,
    /// The tools whose input has been wrong before.
    mistaken: HashSet<String>,
    /// Hashes of the calls of the reply before this one.
    previous: BTreeSet<String>,
    kept: Kept,
    round: Round<T>,
}

/// Does a call in the place of any tool, for a route that has tools of its own.
type Elsewhere<'e, T> = Option<&'e mut dyn FnMut() -> Result<Step<T>, ToolError>>;

/// What came of one reply's calls.
struct Round<T> {
    end: Option<Result<T>>,
    /// A set, so that one slip in three calls of a reply is one failure: the model has had no chance to mend it.
    failures: BTreeSet<String>,
    denied: bool,
    calls: BTreeSet<String>,
    /// Those of the calls that were made before, to no purpose.
    repeats: BTreeSet<String>,
    /// Of each call.
    waste: Vec<Option<Waste>>,
}

impl<T> Default for Round<T> {
    fn default() -> Self {
        let (failures, calls, repeats, waste) = Default::default();
        Self { end: None, failures, denied: false, calls, repeats, waste }
    }
}

impl<'a> Toolset<'a, Infallible> {
    pub fn of_talk(runner: &'a Runner<'a>, talk: &'a Talk<'a>) -> Self {
        let mut names = HashSet::new();
        let granted = talk.tools.iter().filter(|tool| runner.tier() == Tier::Actor || tool.effect == Effect::Read);
        // Providers refuse a request that names two tools alike.
        let distinct = granted.filter(|tool| names.insert(&tool.spec.name));
        Self::new(runner, distinct.map(|tool| tool as &dyn AnyTool<_>).collect(), true)
    }
}

impl<'a, T> Toolset<'a, T> {
    pub fn of_task(runner: &'a Runner<'a>, task: &'a Task<'a, T>) -> Self {
        Self::new(runner, task.tools.to_vec(), false)
    }

    fn new(runner: &'a Runner<'a>, tools: Vec<&'a dyn AnyTool<T>>, is_talk: bool) -> Self {
        let (specs, (failures, made, denied, mistaken, previous, kept, round)) =
            (tools.iter().map(|tool| tool.spec()).collect(), Default::default());
        Self { specs, tools, runner, is_talk, failures, made, denied, mistaken, previous, kept, round }
    }

    /// For when the person has spoken: what failed or was denied before may be what they want now.
    pub fn start_afresh(&mut self) {
        (self.failures, self.made, self.denied) = Default::default();
    }

    /// Puts the task's recap in the place of a conversation that has grown, and says whether it did.
    pub fn elide(&mut self, task: &Task<'_, T>, conversation: &mut Conversation) -> Result<bool> {
        let Some(rest) = self.kept.if_due(conversation) else { return Ok(false) };
        self.recap(task, conversation)?;
        conversation.say(&rest);
        Ok(true)
    }

    pub fn recap(&mut self, task: &Task<'_, T>, conversation: &mut Conversation) -> Result<()> {
        conversation.replace(vec![Message::user((task.recap)()?)]);
        // What those calls gave is gone, so to make one again is no repeat.
        self.made.clear();
        Ok(())
    }

    /// Counts a task's reply that called no tool, and gives the answer to it.
    pub fn no_call<'t>(&mut self, task: &Task<'t, T>, text: &str, ending: Ending) -> Result<&'t str, Halt> {
        let said = format!("It called no tool, and said: {text}");
        let (waste, cause, answer, halt) = match ending {
            Ending::CutOff => (Waste::CutOff, CUT_OFF, CUT_OFF, Halt::SameFailure),
            _ if text.trim().is_empty() => (Waste::Silence, "It was empty.", task.reminder, Halt::Silent),
            _ => (Waste::Talk, &*said, task.reminder, Halt::OnlyTalk),
        };
        self.runner.wasted(waste);
        (self.runner.watch)(Event::Unusable { cause });
        if self.too_often(answer.into()) { Err(halt) } else { Ok(answer) }
    }

    /// Counts a failure, and says whether it has come too often.
    pub fn too_often(&mut self, failure: String) -> bool {
        *self.failures.entry(failure).and_modify(|count| *count += 1).or_insert(1) >= SAME_FAILURES
    }

    /// Runs all the calls of one reply.
    pub fn answer_all(&mut self, calls: &[ToolCall], conversation: &mut Conversation) -> Result<Option<T>, Halt> {
        for call in calls {
            conversation.messages.push(Message::result(call, self.answer(call).0));
        }
        self.end_round()
    }

    /// Ends one reply's calls. Gives what the task yields, if a tool finished it.
    pub fn end_round(&mut self) -> Result<Option<T>, Halt> {
        let Round { end, failures, calls, repeats, waste, .. } = take(&mut self.round);
        self.previous = calls;
        // To look something up beside a call that did good costs no reply.
        let did_good = waste.contains(&None);
        let waste = waste.into_iter().flatten().filter(|waste| !(did_good && waste.is_lookup())).min();
        if let Some(waste) = waste.filter(|_| !self.is_talk && end.is_none()) {
            self.runner.wasted(waste);
        }
        if end.is_none() && failures.into_iter().any(|failure| self.too_often(failure)) {
            return Err(Halt::SameFailure);
        }
        if end.is_none() && repeats.into_iter().any(|call| self.too_often(call)) {
            return Err(Halt::Repeating);
        }
        Ok(end.transpose()?)
    }

    /// Runs one call, unless the round is over, and gives its result.
    pub fn answer(&mut self, call: &ToolCall) -> (String, ToolOutcome) {
        self.answer_with(call, None)
    }

    pub fn answer_with(&mut self, call: &ToolCall, elsewhere: Elsewhere<'_, T>) -> (String, ToolOutcome) {
        if self.round.end.is_none() {
            self.round.end = self.runner.unless_stopped().err().map(Err);
        }
        if self.round.end.is_some() || self.round.denied {
            return (NOT_RUN.into(), ToolOutcome::Failed);
        }
        let (id, name, input) = (&*call.id, &*call.name, call.arguments.as_ref().unwrap_or(&Value::Null));
        (self.runner.watch)(Event::ToolStarted { id, name, input });
        let key = content_hash([name, &input.to_string()]);
        let outcome = self.recorded(call, &key, elsewhere);
        let tool = self.specs.iter().position(|spec| spec.name == name).map(|index| self.tools[index]);
        let waste = match &outcome {
            Ok(_) => tool.and_then(|tool| tool.waste()),
            Err(error) => Some(error.waste()),
        };
        let (mut result, outcome) = self.settle(outcome, &key);
        if let Some(example) = tool.map(|tool| tool.example()).filter(|example| !example.is_empty())
            && waste == Some(Waste::Malformed)
            && !self.mistaken.insert(name.into())
        {
            result = format!("{result}\nA valid input looks like this: {example}");
        }
        if self.is_talk {
            result = window::capped(result, self.runner.longest_result());
        }
        (self.runner.watch)(Event::ToolEnded { id, name, result: &result, outcome });
        let is_same = outcome == ToolOutcome::Done && !self.made.insert(content_hash([&key, &result]));
        if is_same {
            result = format!("{result}\n{REPEATED}");
        }
        // In a talk it may be waiting for something to change. In a task nothing does, but by its own calls.
        let is_repeat = is_same || !self.is_talk && self.previous.contains(&key);
        if !self.is_talk {
            if self.round.calls.is_empty() {
                self.kept.age();
            }
            self.kept.add(call, &result, waste);
        }
        self.round.waste.push(if is_repeat { Some(Waste::Repeat) } else { waste });
        self.round.repeats.extend(is_repeat.then(|| key.clone()));
        self.round.calls.insert(key);
        (result, outcome)
    }

    fn recorded(&self, call: &ToolCall, key: &str, elsewhere: Elsewhere<'_, T>) -> Result<Step<T>, ToolError> {
        let (ledger, index) = (&self.runner.gate().ledger, self.specs.iter().position(|spec| spec.name == call.name));
        let name = if index.is_some() || elsewhere.is_some() { &call.name } else { UNKNOWN_TOOL };
        let span = ledger.begin_span(self.runner.run, EventKind::Tool, name, &json!({})).map_err(ToolError::Fatal)?;
        let outcome = match (index, &call.arguments) {
            _ if self.denied.contains(key) => Err(ToolError::Denied(Error::new(Code::Denied, DENIED_BEFORE))),
            _ if let Some(run) = elsewhere => run(),
            (Some(index), Ok(arguments)) => self.tools[index].call(arguments.clone()),
            (Some(_), Err(cause)) => Err(ToolError::Malformed(cause.clone())),
            (None, _) => Err(ToolError::Malformed(self.no_such(&call.name))),
        };
        let failure = outcome.as_ref().err().and_then(|error| match error {
            ToolError::Tell { kind, .. } | ToolError::Short { kind: Some(kind), .. } => {
                Some(Error::new(Code::Invalid, kind.chars().take(LONGEST_FAILURE).collect::<String>()))
            }
            ToolError::Short { kind: None, .. } => None,
            // The cause quotes what the model wrote.
            ToolError::Malformed(_) => Some(Error::new(Code::Invalid, "The call did not fit any tool's schema.")),
            ToolError::Denied(error) | ToolError::Fatal(error) => Some(error.clone()),
        });
        if let Err(error) = ledger.end_span(span, &json!({}), failure.as_ref()) {
            tracing::error!(%error, "could not record the end of a tool");
        }
        outcome
    }

    fn no_such(&self, name: &str) -> String {
        let names: Vec<_> = self.specs.iter().map(|spec| spec.name.as_str()).collect();
        let advice = match (self.runner.tier(), &names[..]) {
            (Tier::Reader, _) => "You are a reader, so you can change nothing. Tell the person so.".into(),
            (_, []) => "Answer without one.".into(),
            _ => format!("Use one of: {}.", names.join(", ")),
        };
        format!("There is no tool {name:?}. {advice}")
    }

    fn settle(&mut self, outcome: Result<Step<T>, ToolError>, key: &str) -> (String, ToolOutcome) {
        let round = &mut self.round;
        match outcome {
            Ok(Step::Continue(text)) | Err(ToolError::Short { text, kind: None, .. }) => (text, ToolOutcome::Done),
            Ok(Step::Finish(output, text)) => {
                round.end = Some(Ok(output));
                (text, ToolOutcome::Done)
            }
            Err(ToolError::Tell { text, kind } | ToolError::Short { text, kind: Some(kind), .. }) => {
                round.failures.insert(kind);
                (text, ToolOutcome::Failed)
            }
            Err(ToolError::Malformed(cause)) => {
                (self.runner.watch)(Event::Unusable { cause: &cause });
                // The place where broken JSON ends differs each time, but it is the same failure.
                round.failures.insert(cause.replace(|c: char| c.is_ascii_digit(), ""));
                (cause, ToolOutcome::Failed)
            }
            Err(ToolError::Denied(error)) => {
                round.denied = true;
                self.denied.insert(key.to_owned());
                let text = format!("Denied: {error} Do not try it again.");
                round.failures.insert(error.message);
                (text, ToolOutcome::Denied)
            }
            Err(ToolError::Fatal(error)) => {
                let text = format!("Not done: {error}");
                round.end = Some(Err(error));
                (text, ToolOutcome::Failed)
            }
        }
    }
}
