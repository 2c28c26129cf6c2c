//! Where a turn meets lessons. Learning is beside the work, so a fault in it is logged and never ends a turn.

mod distil;
mod replay;
mod study;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
pub(crate) use study::Studies;
use ts_rs::TS;
use whittle_apps::Source;
use whittle_lessons::{
    Case, Files, Learner, Lesson, Lessons, NewCase, NewTurn, RecurringMistake, Repair, Scene, WorkKind,
};
use whittle_locale::line;
use whittle_runner::Runner;
use whittle_store::{AppId, Change, Classification, Result};

use crate::{Engineer, job::Job, proof::Problems, records::Record, turn::Brief};

/// All that the engineer has learned.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Knowledge {
    /// Whether lessons are served.
    pub on: bool,
    pub lessons: Vec<Lesson>,
    pub cases: Vec<Case>,
    pub recurring: Vec<RecurringMistake>,
    /// The cases that are being distilled or replayed now.
    pub studies: Vec<Study>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Study {
    pub case: u32,
    /// The lesson that it is replayed for. With none it is being distilled.
    pub lesson: Option<u32>,
}

impl Engineer {
    pub fn lessons(&self) -> Lessons {
        Lessons(self.store.clone())
    }

    pub fn knowledge(&self) -> Result<Knowledge> {
        let lessons = self.lessons();
        let (on, cases, recurring) = (lessons.is_on()?, lessons.cases()?, lessons.recurring()?);
        Ok(Knowledge { on, lessons: lessons.all()?, cases, recurring, studies: self.studies.list() })
    }
}

/// A job's present turn, if it has one.
#[derive(Default)]
pub(crate) struct Learning(Mutex<Option<Watched>>);

struct Watched {
    learner: Learner,
    app: AppId,
    model: String,
    classification: Classification,
    scene: Scene,
    /// A saved edit that has yet to be judged.
    saved: Option<Files>,
}

impl<S: Record> Job<S> {
    /// Does a turn's `work`, in which success means that code found the last edit good.
    pub(crate) fn learn_from<T, E>(
        &self,
        runner: &Runner<'_>,
        app: &AppId,
        brief: Brief,
        work: impl FnOnce(Brief) -> Result<T, E>,
    ) -> Result<T, E> {
        *self.learning.0.lock() = logged(self.watch_turn(runner, app, &brief));
        let outcome = work(brief);
        if outcome.is_ok() {
            self.edit_judged(&[]);
        }
        let watched = self.learning.0.lock().take();
        watched.and_then(|watched| logged(watched.learner.end(outcome.is_ok())));
        outcome
    }

    /// For a first message.
    pub(crate) fn lessons_given(&self) -> Option<String> {
        self.with_turn(|watched| Ok(watched.learner.given()))?
    }

    pub(crate) fn topics_given(&self, topics: &[&str]) {
        self.with_turn(|watched| watched.learner.has_read(topics));
    }

    /// Gives the lessons to add to the edit's result.
    pub(crate) fn edit_refused(&self, source: &Source, faults: &[String]) -> Option<String> {
        self.with_turn(|Watched { learner, .. }| {
            learner.refused(files(source), faults)?;
            learner.advise(faults)
        })?
    }

    pub(crate) fn edit_saved(&self, source: &Source) {
        self.with_turn(|watched| Ok(watched.saved.replace(files(source))));
    }

    /// Gives the lessons to add to the edit's result.
    pub(crate) fn edit_judged(&self, problems: &[String]) -> Option<String> {
        self.with_turn(|Watched { learner, app, model, classification, scene, saved }| {
            let Some(saved) = saved.take() else { return Ok(None) };
            for Repair { problem, failed, repaired } in &learner.checked(saved, problems)? {
                let mut state = self.state()?;
                let (classification, read_web) =
                    (state.work().classification.max(*classification), state.work().read_web);
                let case = NewCase { app, classification, read_web, model, scene, problem, failed, repaired };
                self.engineer.lessons().keep(&case)?;
            }
            learner.advise(problems)
        })?
    }

    fn watch_turn(&self, runner: &Runner<'_>, app: &AppId, brief: &Brief) -> Result<Watched> {
        let mut state = self.state()?;
        let kind = match state.news() {
            Change::Build { .. } => WorkKind::Build,
            _ => WorkKind::Change,
        };
        let opening = brief.request.trim_start_matches("The request: ").lines().next();
        let title = &line(opening.unwrap_or_default(), 120);
        let turn = NewTurn { run: runner.run, app, kind, subject: self.id, title };
        let mut learner = Learner::begin(self.engineer.lessons(), &turn, &brief.request)?;
        let mut start = files(&brief.source);
        if !state.work().tried.is_empty() {
            let left = Problems::of(&self.engineer.apps.check(&brief.source), &brief.source);
            // A replay that began with the mistake already made could not show whether a lesson avoids it.
            let failed = std::mem::replace(&mut start, files(&state.origin(&self.engineer.apps)?));
            learner.inherit(failed, &left.listed())?;
        }
        Ok(Watched {
            learner,
            app: app.clone(),
            model: runner.cleared().model().to_string(),
            classification: runner.classification(),
            scene: Scene { request: brief.request.clone(), topics: brief.topics.clone(), files: start },
            saved: None,
        })
    }

    fn with_turn<T>(&self, act: impl FnOnce(&mut Watched) -> Result<T>) -> Option<T> {
        logged(act(self.learning.0.lock().as_mut()?))
    }
}

fn files(source: &Source) -> Files {
    source.files().map(|(path, text)| (path.to_owned(), text.to_owned())).collect()
}

fn logged<T>(outcome: Result<T>) -> Option<T> {
    outcome.inspect_err(|error| tracing::error!(%error, "could not learn from a turn")).ok()
}
