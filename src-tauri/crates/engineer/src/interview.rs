//! From a request to a spec: a few questions, one at a time, and then feedback until the person approves.

use schemars::JsonSchema;
use serde::Deserialize;
use whittle_gate::RunKind;
use whittle_locale::{counted, line};
use whittle_runner::{AnyTool, Halt, Runner, Step, Task, Tool, ToolError};
use whittle_store::Result;

use crate::{
    Approach, Build, Engineer, LogLevel, Plan, Question, Remark, Speaker, Spec,
    building::Outcome,
    job::Job,
    mend::tidy,
    plan::of_build::mend_with_plan,
    reading::neighbours,
    sketch,
    state::{Stage, State},
};

const MOST_QUESTIONS: u32 = 5;
const MOST_CHOICES: usize = 6;
const STEPS: u32 = 8;
const PROMPT: &str = include_str!("../prompts/interview.md");
const NO_MORE: &str = "Ask nothing more. Decide the rest as you would recommend, and call `spec`.";

impl State {
    fn may_ask(&self) -> bool {
        !self.enough && self.asked < MOST_QUESTIONS
    }
}

impl Job<State> {
    pub fn interview(&self) -> Result<Outcome> {
        self.run(RunKind::Interview, |runner| {
            let state = self.state()?;
            let doing = if state.build.spec.is_some() { "Revising the spec." } else { "Thinking about your app." };
            self.log(LogLevel::Info, doing, None)?;
            if state.no_tools {
                return self.sketch(runner);
            }
            let tools: [&dyn AnyTool<Outcome>; 3] = [&Ask(self), &Propose(self), &self.cannot()];
            let web = self.web_tools(runner, true)?;
            let tools = Vec::from_iter(tools.into_iter().chain(web.iter().flat_map(|web| web.both())));
            let system = PROMPT
                .replace("{icons}", &whittle_apps::ICONS.join(" "))
                .replace("{topics}", &whittle_apps::Topic::index(true));
            let others = neighbours(self, &transcript(&state.build), None)?;
            let task = Task {
                system: &(system + &others.unwrap_or_default()),
                tools: &tools,
                steps: STEPS + web.as_ref().map_or(0, |_| crate::web::WEB_REPLIES),
                reminder: "Only a tool call moves things on. Call `ask`, `spec` or `cannot`.",
                recap: &|| recap(&self.state()?, &self.engineer),
                news: &|| Ok(None),
            };
            let mut conversation = state.interview;
            let outcome = runner.work(&task, &mut conversation);
            let never_called = !conversation.has_calls() && state.asked == 0 && state.build.spec.is_none();
            let beside_spec = conversation.last_said().filter(|_| matches!(outcome, Ok(Outcome::Ready)));
            let said = beside_spec.map(|text| line(text, 600)).filter(|text| !text.is_empty());
            self.update(|state| {
                state.build.conversation.extend(said.map(|text| Remark { speaker: Speaker::Engineer, text }));
                state.interview = conversation;
            })?;
            match outcome {
                Err(Halt::NoTools) => self.sketch(runner),
                // Some servers drop the tools in silence rather than refuse them.
                Err(Halt::OnlyTalk | Halt::Silent) if never_called => self.sketch(runner),
                outcome => Ok(outcome?),
            }
        })
    }

    fn sketch(&self, runner: &Runner<'_>) -> Result<Outcome> {
        let state = self.state()?;
        if !state.no_tools {
            let text = "This model cannot call tools, so it can only choose what the app stores. You will get lists \
                        and forms for that, with nothing worked out from it. A stronger model can build the rest.";
            self.log(LogLevel::Warn, text, None)?;
            self.update(|state| {
                state.no_tools = true;
                state.build.conversation.push(Remark { speaker: Speaker::Engineer, text: text.into() });
            })?;
        }
        self.propose(sketch::spec(runner, &state.build, self.engineer.instructions_given()?)?, None)?;
        Ok(Outcome::Ready)
    }

    fn propose(&self, spec: Spec, plan: Option<Plan>) -> Result<()> {
        let with = plan.as_ref().map(|plan| format!(", with a plan of {}", counted(plan.steps.len(), "step")));
        let mut stale = None;
        self.update(|state| {
            // A draft's examples are numbered for the criteria that it was made for.
            if state.build.spec.as_ref() != Some(&spec) || plan.is_some() {
                stale = state.build.app.take();
                state.build.work.tried.clear();
            }
            state.build.criteria.clear();
            state.build.spec = Some(spec);
            state.build.word_reach();
            self.engineer.offer(&mut state.build.work, plan);
        })?;
        stale.map_or(Ok(()), |app| self.engineer.apps.unreserve(&app))?;
        self.log(LogLevel::Ok, format!("Wrote the spec{}.", with.unwrap_or_default()), None)
    }
}

/// Takes in what the person typed, for the model's next turn.
pub fn hear(state: &mut State, text: &str) {
    let build = &mut state.build;
    if let (Stage::Construction, Some(failure)) = (state.stage, &build.work.failure) {
        state.interview.say(&format!("The person approved it, but building it ended with: {}", failure.message));
    }
    let question = build.question.take().map(|question| Remark { speaker: Speaker::Engineer, text: question.text });
    build.conversation.extend(question);
    build.conversation.push(Remark { speaker: Speaker::Person, text: text.to_owned() });
    (state.stage, state.yes) = (Stage::Interview, None);
    state.enough |= says_just_build(text);
    state.interview.say(&format!("The person says: {text}"));
    if !state.may_ask() {
        state.interview.say(NO_MORE);
    }
}

pub fn says_just_build(text: &str) -> bool {
    let lower = text.to_lowercase().replace(['\'', '’'], "");
    let words: Vec<_> = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let meant = |at: usize| at == 0 || !["dont", "not", "never", "cant"].contains(&words[at - 1]);
    matches!(words[..], ["build", "it"] | ["just", "build"])
        || words.windows(3).enumerate().any(|(at, three)| three == ["just", "build", "it"] && meant(at))
}

/// The request and all that was said after it.
pub fn transcript(build: &Build) -> String {
    let remarks = build.conversation.iter().map(|remark| match remark.speaker {
        Speaker::Person => format!("\nThe person: {}", remark.text),
        Speaker::Engineer => format!("\nYou: {}", remark.text),
    });
    format!("The request: {}{}", build.request, remarks.collect::<String>())
}

/// The interview so far in one message, which is also how it opens.
pub fn recap(state: &State, engineer: &Engineer) -> Result<String> {
    let mut parts = vec![transcript(&state.build)];
    parts.extend(engineer.instructions_given()?);
    parts.extend(engineer.store.clock.local().time_zone().iana_name().map(|zone| format!("Their time zone: {zone}")));
    if let Some(mut spec) = state.build.spec.clone() {
        spec.criteria.retain(|_| state.build.work.plan.is_none());
        parts.push(format!("Your last spec: {}", serde_json::json!(spec)));
    }
    parts.extend(state.build.work.plan.as_ref().map(Plan::recited));
    match state.build.work.approach {
        Approach::Either => {}
        Approach::Planned => parts.push("The person wants a plan, so give `steps`.".into()),
        Approach::Direct => parts.push("The person wants it built in one go, so give no `steps`.".into()),
    }
    parts.extend((!state.may_ask()).then(|| NO_MORE.into()));
    Ok(parts.join("\n\n"))
}

struct Ask<'a>(&'a Job<State>);

#[derive(Deserialize, JsonSchema)]
pub struct Asking {
    question: String,
    /// 2 to 4 short answers. The person can also type their own.
    choices: Vec<String>,
    /// One of the choices.
    recommended: String,
    /// Why, in a few words.
    #[serde(default)]
    reason: String,
}

impl Asking {
    /// None, without a text and two different choices.
    pub fn question(self, number: u32, limit: u32) -> Option<Question> {
        let Self { question, mut choices, recommended, reason } = self;
        tidy(&mut choices, 200);
        choices.truncate(MOST_CHOICES);
        let text = Some(line(&question, 500)).filter(|text| !text.is_empty() && choices.len() > 1)?;
        let likeness = |choice: &String| strsim::jaro_winkler(&choice.to_lowercase(), &recommended.to_lowercase());
        let recommended = choices.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b)))?.clone();
        Some(Question { number, limit, text, choices, recommended, reason: line(&reason, 300) })
    }
}

impl Tool for Ask<'_> {
    type Input = Asking;
    type Output = Outcome;
    const NAME: &'static str = "ask";
    const DESCRIPTION: &'static str = "Ask the person one question.";
    const EXAMPLE: &'static str =
        r#"{"question": "Who uses it?", "choices": ["Only me", "My household"], "recommended": "Only me"}"#;

    fn run(&self, asking: Asking) -> Result<Step<Outcome>, ToolError> {
        let state = self.0.state()?;
        if !state.may_ask() {
            return Err(ToolError::tell(format!("Not asked. {NO_MORE}")));
        }
        let Some(question) = asking.question(state.asked + 1, MOST_QUESTIONS) else {
            return Err(ToolError::tell("Not asked. Give a question and at least two different choices."));
        };
        self.0.update(|state| state.asked = question.number)?;
        Ok(Step::Finish(Outcome::Asked(question), "Asked.".into()))
    }
}

struct Propose<'a>(&'a Job<State>);

impl Tool for Propose<'_> {
    type Input = Spec;
    type Output = Outcome;
    const NAME: &'static str = "spec";
    const DESCRIPTION: &'static str = "Show the person the spec, for approval.";
    const EXAMPLE: &'static str = concat!(
        r#"{"name": "Plants", "icon": "sprout", "purpose": "Keep plants alive.", "#,
        r#""records": [{"name": "plants", "fields": [{"name": "name", "type": "text", "required": true}]}], "#,
        r#""pages": [{"title": "Plants", "shows": "Every plant."}], "criteria": ["A new plant is listed."]}"#,
    );

    fn run(&self, mut spec: Spec) -> Result<Step<Outcome>, ToolError> {
        let build = self.0.state()?.build;
        let (plan, faults) = mend_with_plan(&mut spec, &build.request, &build.work);
        let faults = faults.join("\n");
        if !faults.is_empty() {
            self.0.setback("The spec had loose ends, and went back to the model.", &faults)?;
            return Err(ToolError::tell(format!("Not shown. Mend this and call `spec` again:\n{faults}")));
        }
        self.0.propose(spec, plan)?;
        Ok(Step::Finish(Outcome::Ready, "Shown.".into()))
    }
}

#[cfg(test)]
mod tests {
    use super::says_just_build;

    #[test]
    fn just_build_it_is_heard_inside_a_sentence_but_not_when_denied() {
        for text in ["Just build it", "weekly. ok, JUST BUILD IT!", "build it"] {
            assert!(says_just_build(text), "{text}");
        }
        for text in ["don't just build it", "build it for two people", "just build items in"] {
            assert!(!says_just_build(text), "{text}");
        }
    }
}
