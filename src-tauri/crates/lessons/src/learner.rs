//! Follows one turn from edit to edit: serves its lessons, notes what came of them, and finds its repairs.

use std::sync::Arc;

use whittle_store::Result;

use crate::{Files, Lessons, NewTurn, ServingOutcome, ServingReason, mistake, search::Found};

const MOST_SERVED: usize = 3;
/// Of one edit. Later problems are mostly echoes of the first few.
const MOST_FOLLOWED: usize = 3;

/// A problem that has gone.
pub struct Repair {
    pub problem: String,
    pub failed: Arc<Files>,
    pub repaired: Arc<Files>,
}

struct Open {
    mistake: String,
    problem: String,
    failed: Arc<Files>,
    /// The first source since then that did not show it.
    repaired: Option<Arc<Files>>,
}

struct Served {
    found: Found,
    /// The mistake that it was served for, if not for the request.
    after: Option<String>,
    settled: bool,
}

pub struct Learner {
    lessons: Lessons,
    turn: u32,
    topics: Vec<String>,
    served: Vec<Served>,
    open: Vec<Open>,
    /// Those of the last saved edit.
    mistakes: Vec<String>,
    edited: bool,
}

/// Lessons as a model reads them.
pub fn worded<'a>(advice: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let lines: String = advice.into_iter().flat_map(|advice| ["\n- ", advice]).collect();
    (!lines.is_empty()).then(|| format!("Lessons from earlier repairs. Follow those that apply here:{lines}"))
}

impl Learner {
    /// Serves the lessons that bear on the request.
    pub fn begin(lessons: Lessons, turn: &NewTurn<'_>, request: &str) -> Result<Self> {
        let turn = lessons.begin_turn(turn)?;
        let (topics, served, open, mistakes) = Default::default();
        let mut learner = Self { lessons, turn, topics, served, open, mistakes, edited: false };
        learner.serve(request, None)?;
        Ok(learner)
    }

    /// All that the turn has been served, for a first message or one that stands for it.
    pub fn given(&self) -> Option<String> {
        self.given_since(0)
    }

    pub fn has_read(&mut self, topics: &[&str]) -> Result<()> {
        let known = self.topics.len();
        for topic in topics {
            if !self.topics.iter().any(|known| known == topic) {
                self.topics.push((*topic).to_owned());
            }
        }
        if self.topics.len() > known { self.lessons.note_topics(self.turn, &self.topics) } else { Ok(()) }
    }

    /// Takes up the problems that an earlier turn left in the draft.
    pub fn inherit(&mut self, files: Files, problems: &[String]) -> Result<()> {
        self.follow(&Arc::new(files), problems);
        self.mistakes = problems.iter().map(|problem| mistake(problem)).collect();
        self.advise(problems).map(drop)
    }

    /// After an edit that was saved. Gives the problems that are now surely gone.
    pub fn checked(&mut self, files: Files, problems: &[String]) -> Result<Vec<Repair>> {
        let (files, now) = (Arc::new(files), Vec::from_iter(problems.iter().map(|problem| mistake(problem))));
        // The check stops at what it cannot get past, so a new problem may be hiding an old one.
        let is_clear = now.iter().all(|mistake| self.mistakes.contains(mistake));
        self.settle(&now, is_clear)?;
        for open in &mut self.open {
            open.repaired = open.repaired.take().or_else(|| Some(files.clone()));
        }
        self.open.retain(|open| !now.contains(&open.mistake));
        let repaired = |Open { problem, failed, repaired, .. }| Some(Repair { problem, failed, repaired: repaired? });
        let repairs = self.open.extract_if(.., |_| is_clear).filter_map(repaired).collect();
        self.follow(&files, problems);
        (self.mistakes, self.edited) = (now, true);
        Ok(repairs)
    }

    /// After an edit that was refused, which left `files` as they were.
    pub fn refused(&mut self, files: Files, faults: &[String]) -> Result<()> {
        self.settle(&Vec::from_iter(faults.iter().map(|fault| mistake(fault))), false)?;
        self.follow(&Arc::new(files), faults);
        Ok(())
    }

    /// Serves the lessons that bear on an edit's problems, and gives those that are new to the turn.
    pub fn advise(&mut self, problems: &[String]) -> Result<Option<String>> {
        let before = self.served.len();
        for problem in problems.iter().take(MOST_FOLLOWED) {
            self.serve(problem, Some(mistake(problem)))?;
        }
        Ok(self.given_since(before))
    }

    /// `finished` is whether code found the work done.
    pub fn end(self, finished: bool) -> Result<()> {
        for served in self.served.iter().filter(|served| !served.settled) {
            let outcome = match served.found.mistake {
                _ if !finished || !self.edited || served.after.is_some() => ServingOutcome::Unknown,
                Some(_) => ServingOutcome::Avoided,
                None => ServingOutcome::Finished,
            };
            self.lessons.note_outcome(self.turn, served.found.lesson, outcome)?;
        }
        Ok(())
    }

    fn given_since(&self, skipped: usize) -> Option<String> {
        worded(self.served[skipped..].iter().map(|served| served.found.advice.as_str()))
    }

    fn serve(&mut self, text: &str, after: Option<String>) -> Result<()> {
        if !self.lessons.is_on()? {
            return Ok(());
        }
        for found in self.lessons.search(text, after.as_deref())? {
            let is_new = self.served.iter().all(|served| served.found.lesson != found.lesson);
            if is_new && self.served.len() < MOST_SERVED {
                let why = ServingReason { cues: found.cues.clone(), mistake: after.clone() };
                self.lessons.note_serving(self.turn, found.lesson, &why)?;
                self.served.push(Served { found, after: after.clone(), settled: false });
            }
        }
        Ok(())
    }

    fn settle(&mut self, now: &[String], is_clear: bool) -> Result<()> {
        for served in self.served.iter_mut().filter(|served| !served.settled) {
            let outcome = match (&served.after, &served.found.mistake) {
                (Some(mistake), _) if now.contains(mistake) => ServingOutcome::Persisted,
                (Some(_), _) if is_clear => ServingOutcome::Mended,
                (None, Some(mistake)) if now.contains(mistake) => ServingOutcome::Recurred,
                _ => continue,
            };
            served.settled = true;
            self.lessons.note_outcome(self.turn, served.found.lesson, outcome)?;
        }
        Ok(())
    }

    fn follow(&mut self, files: &Arc<Files>, problems: &[String]) {
        for problem in problems.iter().take(MOST_FOLLOWED) {
            let mistake = mistake(problem);
            if self.open.iter().all(|open| open.mistake != mistake) {
                self.open.push(Open { mistake, problem: problem.clone(), failed: files.clone(), repaired: None });
            }
        }
    }
}
