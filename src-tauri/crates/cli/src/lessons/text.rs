//! Lessons, cases and turns, worded for a terminal.

use whittle_engineer::Knowledge;
use whittle_lessons::{
    Case, CaseEvidence, Lesson, LessonStatus, RecurringMistake, Replay, ReplayTrial, ReplayVerdict, Serving,
    ServingOutcome, TurnKnowledge,
};

use crate::{
    output::{indent, table},
    text::moment,
};

pub fn lessons(Knowledge { on, lessons, cases, .. }: &Knowledge) -> String {
    let off = if *on { "" } else { "Lessons are off, so none is served. `whittle lessons on` turns them on.\n" };
    if lessons.is_empty() {
        let next = if cases.is_empty() { "write" } else { "cases" };
        return format!("{off}There are no lessons yet. See `whittle lessons {next} --help`.");
    }
    let row = |lesson: &Lesson| {
        vec![lesson.id.to_string(), status(lesson), format!("served {}", lesson.tally.served), lesson.advice.clone()]
    };
    format!("{off}{}", table(lessons.iter().map(row)))
}

pub fn lesson(lesson: &Lesson) -> String {
    let Lesson { id, advice, cues, tally, .. } = lesson;
    let mut lines = vec![format!("Lesson {id} is {}.", status(lesson)), indent(advice), format!("Cues: {cues}")];
    lines.push(format!("Written by: {}", lesson.model.as_deref().unwrap_or("you")));
    lines.extend(lesson.mistake.iter().map(|mistake| format!("Mistake: {mistake}")));
    lines.extend(lesson.case.map(|case| format!("Case: {case}")));
    if tally.served > 0 {
        let (served, well, badly) = (tally.served, tally.well, tally.badly);
        lines.push(format!("Served: {served}, of which {well} went well and {badly} badly"));
    }
    lines.extend(lesson.replays.iter().map(replay));
    if !lesson.replays.is_empty() {
        lines.push("One replay is weak evidence, as a model answers differently each time.".into());
    }
    lines.join("\n")
}

fn status(lesson: &Lesson) -> String {
    match (lesson.status, lesson.replaced_by) {
        (LessonStatus::Provisional, _) if lesson.servable => "provisional".into(),
        (LessonStatus::Provisional, _) => "held until confirmed (its run read the web)".into(),
        (LessonStatus::Confirmed, _) => "confirmed".into(),
        (LessonStatus::Retired, Some(new)) => format!("replaced by {new}"),
        (LessonStatus::Retired, None) => "retired".into(),
    }
}

fn replay(Replay { model, with, without, verdict, at }: &Replay) -> String {
    let row = |(way, ReplayTrial { made_mistake, passed, usage }): (&str, &ReplayTrial)| {
        let mistake = if *made_mistake { "made the mistake" } else { "did not make the mistake" };
        let check = if *passed { "passed the check" } else { "never passed the check" };
        let tokens = usage.input_tokens + usage.output_tokens;
        vec![way.into(), mistake.into(), check.into(), format!("calls: {}, tokens: {tokens}", usage.model_calls)]
    };
    let verdict = match verdict {
        ReplayVerdict::Better => "better with it",
        ReplayVerdict::Same => "no different",
        ReplayVerdict::Worse => "worse with it",
    };
    let rows = table([("Without", without), ("With", with)].map(row));
    format!("Replayed {} by {model}: {verdict}\n{}", moment(*at), indent(&rows))
}

pub fn cases(cases: &[Case]) -> String {
    if cases.is_empty() {
        return "There are no cases. One is kept whenever the engineer repairs a failed edit.".into();
    }
    let row = |case: &Case| {
        let lesson = case.lesson.map_or("no lesson".into(), |lesson| format!("lesson {lesson}"));
        vec![case.id.to_string(), moment(case.at), case.app.to_string(), lesson, case.mistake.clone()]
    };
    table(cases.iter().map(row))
}

pub fn case(case: &Case, CaseEvidence { problem, repair }: &CaseEvidence) -> String {
    let Case { id, app, model, classification, .. } = case;
    let web = if case.read_web { " Its run read the web." } else { "" };
    let (problem, repair) = (indent(problem), indent(repair));
    format!("Case {id} of {app}, by {model}, is {classification}.{web}\nThe problem:\n{problem}\nThe repair:\n{repair}")
}

pub fn mistakes(recurring: &[RecurringMistake]) -> String {
    if recurring.is_empty() {
        return "No mistake has been made twice.".into();
    }
    let row = |it: &RecurringMistake| {
        let counts = [it.times, it.apps, it.despite_lesson, it.newest_case].map(|count| count.to_string());
        counts.into_iter().chain([it.mistake.clone()]).collect()
    };
    let head = ["times", "apps", "since a lesson", "last case", "mistake"].map(String::from).to_vec();
    let advice = "A mistake that keeps coming back is better mended in the SDK or its error message than by a lesson.";
    format!("{}{advice}", table([head].into_iter().chain(recurring.iter().map(row))))
}

pub fn turns(turns: &[TurnKnowledge]) -> String {
    if turns.is_empty() {
        return "The engineer has taken no such turn.".into();
    }
    let turn = |TurnKnowledge { run, app, title, topics, servings, at, .. }: &TurnKnowledge| {
        let topics = if topics.is_empty() { "none".into() } else { topics.join(", ") };
        let given: Vec<_> = [format!("Topics: {topics}")].into_iter().chain(servings.iter().map(serving)).collect();
        format!("{}  run {}  {app}  {title}\n{}", moment(*at), run.0, indent(&given.join("\n")))
    };
    turns.iter().map(turn).collect::<Vec<_>>().join("\n")
}

fn serving(Serving { lesson, why, outcome }: &Serving) -> String {
    let source = why.mistake.as_ref().map_or("the request".into(), |mistake| format!("the problem “{mistake}”"));
    let outcome = match outcome {
        ServingOutcome::Pending => "The turn is going on",
        ServingOutcome::Avoided => "The mistake was not made",
        ServingOutcome::Recurred => "The mistake was made anyway",
        ServingOutcome::Mended => "The problem was then mended",
        ServingOutcome::Persisted => "The problem stayed",
        ServingOutcome::Finished => "The turn finished",
        ServingOutcome::Unknown => "The turn ended before it could tell",
    };
    format!("Lesson {lesson}, as {source} has: {}. {outcome}.", why.cues.join(", "))
}
