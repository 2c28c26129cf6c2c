//! Agent mode: one run in a fresh folder that holds only the variant and the named tools, on Whittle's own loop or on
//! Claude Code. Tools have Claude Code's names and inputs on both, so one check judges every model.

mod artifact;
mod files;
mod question;
mod recorder;
mod scratch;
mod shell;
mod skill;
mod tools;

use std::collections::BTreeSet;

use whittle_runner::{
    Conversation, Halt, Runner, Talk,
    claude::{Confines, Fresh, SKILL},
};
use whittle_store::Result;

use self::{artifact::Artifact, recorder::Recorder};
use crate::{
    experiment::{Experiment, Input, Variant},
    stand_in::StandIns,
    transcript::{Happening, Transcript},
};
pub use artifact::READ_PATTERN;
pub use question::question_in;
pub use scratch::{Scratch, seeds};
pub use tools::{AgentTool, TOOLS, absent, tools};

/// The most replies that the model may give between two of the person's turns.
const STEPS: u32 = 30;

/// An error means that the model was not tried. The transcript's cost is left for the caller, who owns the run.
pub fn run(
    runner: &Runner<'_>,
    scratch: &Scratch,
    experiment: &Experiment,
    variant: &Variant,
    input: &Input,
    stand_ins: &StandIns,
) -> Result<Transcript> {
    let folders = scratch.fresh(seeds(experiment))?;
    let artifact = Artifact::install(experiment, variant, &folders)?;
    let confines = Confines { folder: &folders.work, readable: artifact.skill().map(|skill| &*skill.folder) };
    let recorder = Recorder::new(input, confines);
    for text in absent(&experiment.tools).into_iter().chain(artifact.remark()) {
        recorder.add(Happening::Noted { text });
    }
    recorder.add(Happening::Told { text: input.text.clone() });

    let record = |happening| recorder.add(happening);
    let ended = runner.watched(&|event| recorder.hear(event), |runner| {
        let (served, is_claude_code) = (stand_ins.serve(runner, &record)?, runner.is_claude_code());
        let servers: BTreeSet<_> = served.iter().map(|served| served.server.clone()).collect();
        let mut offered = tools::offered(runner, &experiment.tools, confines, &folders, &recorder);
        offered.extend(artifact.tools(runner, &recorder));
        let own = offered.iter().map(|tool| &*tool.spec.name).chain(tools::of_claude_code(&experiment.tools));
        recorder.has(own.chain(served.iter().map(|served| &*served.name)));
        for served in served {
            let name = served.name.clone();
            let tool = if is_claude_code { served.for_claude_code() } else { served.offered };
            recorder.will_see(&tool.spec.name, name, tool.effect);
            offered.push(tool);
        }
        let system = artifact.system(is_claude_code);
        let news = || recorder.after_reply();
        let talk = Talk { system: &system, tools: &offered, steps: STEPS, news: &news, save: &|_| Ok(()) };
        let mut conversation = Conversation::new(artifact.opening(&input.text));
        if !is_claude_code {
            return runner.converse(&talk, &mut conversation);
        }
        let skill = artifact.skill().filter(|skill| skill.is_listed).map(|skill| skill.name);
        let fresh = Fresh {
            home: &folders.home,
            confines,
            skill,
            tools: &tools::of_claude_code(&experiment.tools).chain(skill.map(|_| SKILL)).collect::<Vec<_>>(),
            servers: &servers.iter().map(String::as_str).collect::<Vec<_>>(),
            answer: &|input| recorder.answer(input),
        };
        runner.converse_fresh(&fresh, &talk, &mut conversation)
    });
    runner.unless_stopped()?;
    let why = match ended {
        Ok(_) => return Ok(recorder.finish()),
        Err(_) if let Some(why) = recorder.ending() => why.into(),
        Err(Halt::OutOfSteps(steps)) => format!("The model had not finished after {steps} replies, so the run ended."),
        Err(Halt::Repeating) => "The model kept making the same call, so the run ended.".into(),
        Err(Halt::SameFailure) => "The model kept failing in the same way, so the run ended.".into(),
        Err(Halt::Declined) => "The model declined to do this.".into(),
        Err(Halt::Silent | Halt::OnlyTalk) => "The model gave no answer.".into(),
        Err(halt @ (Halt::Failed(_) | Halt::NoTools)) => return Err(halt.into()),
    };
    recorder.add(Happening::Noted { text: why });
    Ok(recorder.finish())
}
