//! A case's turn again, with a lesson and without. The source is a copy in memory, and the check is the judge.

use std::cell::{Cell, RefCell};

use whittle_apps::{Apps, Source};
use whittle_gate::Place;
use whittle_lessons::{Lesson, Replay, ReplayTrial, ReplayVerdict, Scene, Stored, mistake, worded};
use whittle_runner::{Conversation, Halt, Runner, Step, Task, Tool, ToolError};
use whittle_store::{Code, Error, Result};

use crate::{
    Engineer, Retry,
    edit::{Edit, shown},
    proof::Problems,
    reading::{Reading, reference},
};

const PROMPT: &str = include_str!("../../prompts/replay.md");
const REPLIES: u32 = 4;

struct Scratch<'a> {
    apps: &'a Apps,
    source: RefCell<Source>,
    mistake: &'a str,
    made_mistake: Cell<bool>,
}

impl Engineer {
    /// Blocks until both runs have ended. It changes no status, whatever it shows.
    pub fn replay(&self, _: Place, lesson: u32, choice: &Retry) -> Result<Lesson> {
        let lessons = self.lessons();
        let Lesson { case, advice, .. } = lessons.lesson(lesson)?;
        let Some(Stored { case, scene: Some(scene), .. }) = case.map(|case| lessons.case(case)).transpose()? else {
            let message = "This lesson has no case to replay. It was written without one, or its case has gone or \
                           was too large to keep.";
            return Err(Error::new(Code::Conflict, message));
        };
        let sitting = self.sit(&case, Some(lesson), choice)?;
        let trial = |way: &str, advice: Option<&str>| {
            let source = RefCell::new(Source::new(scene.files.clone())?);
            let scratch = Scratch { apps: &self.apps, source, mistake: &case.mistake, made_mistake: Cell::default() };
            let title = format!("Replay case {} {way} lesson {lesson}", case.id);
            let (passed, usage) = sitting.run(title, |runner| scratch.work(runner, &scene, advice))?;
            Ok::<_, Error>(ReplayTrial { made_mistake: scratch.made_mistake.get(), passed, usage })
        };
        let (without, with) = (trial("without", None)?, trial("with", Some(&advice))?);
        let (model, verdict) = (sitting.cleared.model().to_string(), ReplayVerdict::of(&with, &without));
        lessons.note_replay(lesson, &Replay { model, with, without, verdict, at: self.store.clock.now_ms() })?;
        lessons.lesson(lesson)
    }
}

impl Scratch<'_> {
    /// Whether the check passed. A provider's failure is an error, since it says nothing of the lesson.
    fn work(&self, runner: &Runner<'_>, scene: &Scene, advice: Option<&str>) -> Result<bool> {
        let reading = Reading::default();
        let message = || {
            let source = self.source.borrow();
            let mut parts = Vec::from_iter(reading.opening(&scene.topics, &scene.request, &source));
            parts.extend(worded(advice));
            parts.extend([shown(source.files()), scene.request.clone()]);
            Ok(parts.join("\n\n"))
        };
        let task = Task {
            system: &format!("{PROMPT}{}", reference()),
            tools: &[self, &reading],
            steps: REPLIES,
            reminder: "Only tool calls count. Call `edit`.",
            recap: &message,
            news: &|| Ok(None),
        };
        match runner.work(&task, &mut Conversation::new(message()?)) {
            Ok(()) => Ok(true),
            Err(halt @ (Halt::Failed(_) | Halt::NoTools)) => Err(halt.into()),
            Err(_) => Ok(false),
        }
    }
}

impl Tool for Scratch<'_> {
    type Input = Edit;
    type Output = ();
    const NAME: &'static str = "edit";
    const EXAMPLE: &'static str = Edit::EXAMPLE;
    const DESCRIPTION: &'static str = Edit::DESCRIPTION;

    fn run(&self, edit: Edit) -> Result<Step<()>, ToolError> {
        let mut source = self.source.borrow_mut();
        let (after, faults) = edit.apply(&source);
        let (headline, problems) = match faults.is_empty() {
            false => ("No file was changed. Mend this and send all of it again.", faults),
            true if after == *source => return Err(ToolError::tell("The edit leaves every file as it was.")),
            true => {
                *source = after;
                ("Saved. The check fails.", Problems::of(&self.apps.check(&source), &source).listed())
            }
        };
        if problems.is_empty() {
            return Ok(Step::Finish((), "Saved.".into()));
        }
        if problems.iter().any(|problem| mistake(problem) == self.mistake) {
            self.made_mistake.set(true);
        }
        Err(ToolError::tell(format!("{headline}\n\n{}", problems.join("\n\n"))))
    }
}
