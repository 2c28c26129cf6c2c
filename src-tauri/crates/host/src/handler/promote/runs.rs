//! A run, as an experiment's input. The ledger holds no prompts, so the words come from what the run was a part of.

use whittle_api::commands::{AddRunInput, RunInput};
use whittle_ask::ConversationId;
use whittle_engineer::{BuildId, ChangeMessage, Speaker};
use whittle_gate::{EventKind, RunKind};
use whittle_lab::experiment::{ArtifactKind, Beginning, ExperimentId, ExperimentSummary, InputSetup};
use whittle_store::{Code, Error, Result, RunId};
use whittle_traces::{Trace, TraceRow};

use super::Session;

const MOST_CALLS: usize = 12;

impl Session<'_> {
    pub(super) fn add_run_input(&self, args: AddRunInput) -> Result<ExperimentSummary> {
        let (lab, (found, artifact)) = (&self.host.lab, self.input_of(args.run)?);
        let text = args.text.unwrap_or(found.text).trim().to_owned();
        if text.is_empty() {
            return Err(Error::new(Code::Invalid, "An input needs some words.").on_field("text"));
        }
        let input = InputSetup { text, ..InputSetup::default() };
        let Some(id) = args.experiment else {
            let typed = args.name.filter(|name| !name.trim().is_empty());
            let is_engineers = artifact == ArtifactKind::Engineer;
            return lab.create(Beginning {
                name: lab.unused_name(&typed.unwrap_or_else(|| format!("run {}", args.run.0)))?,
                project: self.host.traces.project_of(args.run)?,
                classification: found.classification,
                artifact,
                artifact_name: is_engineers.then(|| "instructions".into()),
                text: if is_engineers { self.host.engineer.instructions()?.text } else { String::new() },
                inputs: vec![input],
                ..Beginning::default()
            });
        };
        if lab.draft(id)?.inputs.iter().any(|held| held.text.trim() == input.text) {
            lab.raise(id, found.classification)?;
            return Err(Error::new(Code::Conflict, "That experiment has this input already.").on_field("text"));
        }
        lab.add_input(id, input, found.classification)?;
        lab.summary(id)
    }

    /// Also gives the artifact that such an input is likeliest to test.
    pub(super) fn input_of(&self, run: RunId) -> Result<(RunInput, ArtifactKind)> {
        let trace = self.host.traces.get(run)?;
        let found = match self.find_words(&trace.run) {
            // What it was a part of has been deleted.
            Err(error) if error.code == Code::NotFound => None,
            found => found?.filter(|input| !input.text.trim().is_empty()),
        };
        let input = found.unwrap_or_else(|| RunInput {
            text: description(&trace),
            is_recovered: false,
            about: "This run's words are not kept, so this only describes it. Write what should be asked.".into(),
            classification: trace.run.classification,
        });
        let artifact = match trace.run.kind {
            RunKind::Interview | RunKind::Build | RunKind::Change => ArtifactKind::Engineer,
            RunKind::CheckIn => ArtifactKind::BotFocus,
            _ => ArtifactKind::default(),
        };
        Ok((RunInput { classification: input.classification.max(trace.run.classification), ..input }, artifact))
    }

    fn find_words(&self, run: &TraceRow) -> Result<Option<RunInput>> {
        let host = self.host;
        let recovered = |text, about: &str, classification| RunInput {
            text,
            is_recovered: true,
            about: about.into(),
            classification,
        };
        Ok(match (run.kind, run.conversation, run.subject) {
            (_, Some(conversation), _) => {
                let words = host.ask.words_of_run(ConversationId(conversation), run.id)?;
                let about = "The words of this turn, without its attachments or the turns before it.";
                words.map(|words| recovered(words, about, run.classification))
            }
            (RunKind::Interview | RunKind::Build, _, Some(build)) => {
                let build = host.engineer.get(BuildId(build))?;
                let mut lines = vec![build.request];
                // An answer means little without its question.
                let answered = build.conversation.iter().rposition(|remark| remark.speaker == Speaker::Person);
                lines.extend(build.conversation[..answered.map_or(0, |last| last + 1)].iter().map(|remark| {
                    format!("{}: {}", if remark.speaker == Speaker::Person { "A" } else { "Q" }, remark.text)
                }));
                lines.extend(build.requests.iter().map(asked));
                let about = "The request of its build, and all that you have said in that build.";
                Some(recovered(lines.join("\n\n"), about, build.work.classification))
            }
            (RunKind::Change, _, Some(change)) => {
                let change = host.engineer.shown_change(change)?;
                let text = Vec::from_iter(change.requests.iter().map(asked)).join("\n\n");
                Some(recovered(text, "All that you have asked for in its change.", change.work.classification))
            }
            (RunKind::CheckIn, ..) => host.bots.of_run(run.id)?.map(|bot| host.bots.get(bot)).transpose()?.map(|bot| {
                let sources = Vec::from_iter(bot.sources.iter().map(|source| source.name.as_str())).join(", ");
                let mut text = format!("Check in as {}. Does anything need me?\nSources: {sources}", bot.name);
                text.extend((!bot.focus.is_empty()).then(|| format!("\nFocus: {}", bot.focus)));
                let about = "Put together from the bot as it is now. What the check-in read is not kept.";
                let highest = bot.sources.iter().map(|source| source.classification).max();
                RunInput { is_recovered: false, ..recovered(text, about, highest.unwrap_or(run.classification)) }
            }),
            (RunKind::Lab, _, Some(experiment)) => {
                let id = ExperimentId(experiment);
                // A result stays in the report only while its input is as it was.
                let results = host.lab.report(id).map(|report| report.results).unwrap_or_default();
                let (result, experiment) = (results.iter().find(|it| it.run == Some(run.id)), host.lab.draft(id)?);
                let input = result.and_then(|result| experiment.inputs.get(result.input as usize));
                input.map(|input| recovered(input.text.clone(), "Its input in the Lab.", experiment.classification))
            }
            _ => None,
        })
    }
}

fn asked(message: &ChangeMessage) -> String {
    let fix = message.outline.as_ref().map(|outline| format!("\nFix this error: {outline}"));
    format!("{}{}", message.request, fix.unwrap_or_default()).trim().to_owned()
}

fn description(Trace { run, spans, .. }: &Trace) -> String {
    let mut calls = Vec::new();
    for span in spans.iter().filter(|span| matches!(span.kind, EventKind::Tool | EventKind::Call)) {
        if calls.len() < MOST_CALLS && !calls.contains(&span.name.as_str()) {
            calls.push(span.name.as_str());
        }
    }
    let called = (!calls.is_empty()).then(|| format!("\nIt called: {}", calls.join(", ")));
    format!("{run}{}", called.unwrap_or_default())
}
