//! Writes down what happens in a run, and plays the person from the input's scripted turns.

use std::{
    collections::{BTreeSet, HashMap},
    mem::take,
    slice,
    time::Instant,
};

use parking_lot::Mutex;
use serde_json::Value;
use whittle_runner::{
    Effect, Event, Halt, NO_TOOLS, ToolOutcome,
    claude::{Confines, SKILL},
};
use whittle_store::{Code, Error, Result};

use super::{question_in, tools};
use crate::{
    experiment::Input,
    transcript::{Happening, Moment, Transcript},
};

const UNANSWERED: &str = "The run ended here, as the input has no turn left to answer with.";

pub(super) struct Recorder<'a> {
    began: Instant,
    /// The run's folders are new each time, so a check could not name them. Each comes with what is put in its place.
    folders: Vec<(String, &'static str)>,
    state: Mutex<State<'a>>,
}

#[derive(Default)]
struct State<'a> {
    transcript: Transcript,
    turns: slice::Iter<'a, String>,
    /// By the name that the model has for a stand-in's tool: the name in checks, and its effect.
    stand_ins: HashMap<String, (String, Effect)>,
    /// The input of the call under way, until something is recorded of that call.
    call: Option<Value>,
    /// The last reply called nothing, and has had no answer.
    is_waiting: bool,
    /// Why the model is not asked again. The calls that it has made still go ahead, so that checks see them.
    ending: Option<&'static str>,
    cannot_call: bool,
}

impl<'a> Recorder<'a> {
    pub fn new(input: &'a Input, Confines { folder, readable }: Confines<'_>) -> Self {
        let state = Mutex::new(State { turns: input.turns.iter(), ..State::default() });
        let within = folder.join("");
        let folders = [(&*within, ""), (folder, ".")].into_iter().chain(readable.map(|skill| (skill, "skill")));
        let folders = folders.map(|(path, short)| (path.display().to_string(), short)).collect();
        Self { began: Instant::now(), folders, state }
    }

    pub fn has<'t>(&self, tools: impl Iterator<Item = &'t str>) {
        self.state.lock().transcript.tools = Some(BTreeSet::from_iter(tools).into_iter().map(Into::into).collect());
    }

    pub fn will_see(&self, called: &str, name: String, effect: Effect) {
        self.state.lock().stand_ins.insert(called.into(), (name, effect));
    }

    pub fn add(&self, mut what: Happening) {
        if let Happening::Called { arguments, result, .. } = &mut what {
            let arguments = arguments.as_object_mut().into_iter().flat_map(|arguments| arguments.values_mut());
            let texts =
                arguments.filter_map(|argument| if let Value::String(text) = argument { Some(text) } else { None });
            for text in texts.chain([result]) {
                self.folders.iter().for_each(|(folder, short)| *text = text.replace(folder, short));
            }
        }
        let mut state = self.state.lock();
        state.call = None;
        state.transcript.moments.push(Moment { at_ms: self.ms(), what });
    }

    pub fn hear(&self, event: Event<'_>) {
        match event {
            Event::Said(text) => {
                self.add(Happening::Said { text: text.into() });
                let mut state = self.state.lock();
                (state.transcript.answer, state.is_waiting) = (text.into(), true);
            }
            Event::ToolStarted { input, .. } => {
                let mut state = self.state.lock();
                (state.call, state.is_waiting) = (Some(input.clone()), false);
            }
            Event::ToolEnded { name, result, outcome, .. } => self.called(name, result, outcome != ToolOutcome::Done),
            Event::Warned(NO_TOOLS) => self.state.lock().cannot_call = true,
            _ => {}
        }
    }

    fn called(&self, name: &str, result: &str, failed: bool) {
        let (call, stand_in) = {
            let mut state = self.state.lock();
            (state.call.take(), state.stand_ins.get(name).cloned())
        };
        let Some(mut arguments) = call else { return };
        if name == SKILL && !failed {
            let how = format!("Loaded the skill {}", arguments["skill"].as_str().unwrap_or_default());
            return self.add(Happening::Triggered { how });
        }
        if let Some(Value::String(path)) = arguments.get_mut("file_path") {
            *path = path.trim_start_matches("./").into();
        }
        let (tool, write) = match stand_in {
            Some((tool, effect)) => (tool, effect != Effect::Read),
            None => (name.into(), tools::writes(name)),
        };
        self.add(Happening::Called { tool, arguments, result: result.into(), write, failed, note: None });
    }

    /// What the person says to a reply that ends in a question.
    pub fn after_reply(&self) -> Result<Option<String>> {
        let (is_waiting, cannot_call, reply) = {
            let mut state = self.state.lock();
            (take(&mut state.is_waiting), state.cannot_call, state.transcript.answer.clone())
        };
        if let Some(why) = self.ending() {
            return Err(Error::new(Code::Cancelled, why));
        }
        if cannot_call {
            return Err(Halt::NoTools.into());
        }
        Ok(question_in(&reply).filter(|_| is_waiting).and_then(|question| self.asked(question.into())))
    }

    /// What the person says to the tool for asking. With no turn left it ends the run, as any stock answer would steer it.
    pub fn answer(&self, input: &Value) -> String {
        let questions = input["questions"].as_array().into_iter().flatten();
        let question = questions.filter_map(|asked| asked["question"].as_str()).collect::<Vec<_>>().join("\n");
        self.asked(question.clone()).unwrap_or_else(|| {
            self.state.lock().transcript.answer = question;
            self.end(UNANSWERED);
            UNANSWERED.into()
        })
    }

    fn asked(&self, question: String) -> Option<String> {
        self.add(Happening::Asked { question });
        let turn = self.state.lock().turns.next()?;
        self.add(Happening::Told { text: turn.clone() });
        Some(turn.clone())
    }

    pub fn end(&self, why: &'static str) {
        self.state.lock().ending.get_or_insert(why);
    }

    pub fn ending(&self) -> Option<&'static str> {
        self.state.lock().ending
    }

    pub fn finish(&self) -> Transcript {
        Transcript { ms: self.ms(), ..take(&mut self.state.lock().transcript) }
    }

    fn ms(&self) -> u32 {
        self.began.elapsed().as_millis().try_into().unwrap_or(u32::MAX)
    }
}
