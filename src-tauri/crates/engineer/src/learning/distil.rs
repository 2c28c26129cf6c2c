//! From a case to a provisional lesson.

use schemars::JsonSchema;
use serde::Deserialize;
use whittle_gate::Place;
use whittle_lessons::{Impersonal, Lesson, Stored, masked};
use whittle_runner::Runner;
use whittle_store::{Code, Error, Result};

use crate::{Engineer, Retry};

const PROMPT: &str = include_str!("../../prompts/lesson.md");
const TRIES: u32 = 3;

#[derive(Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
struct Drafted {
    #[schemars(length(max = 400))]
    advice: String,
    #[schemars(length(min = 1, max = 4), inner(length(max = 30)))]
    cues: Vec<String>,
}

impl Engineer {
    /// Blocks until the model has answered. It is shown the problem and the repair, masked, and never the request.
    pub fn distil(&self, _: Place, case: u32, choice: &Retry) -> Result<Lesson> {
        let stored = self.lessons().case(case)?;
        let sitting = self.sit(&stored.case, None, choice)?;
        let (words, _) = sitting.run(format!("Distil case {case}"), |runner| draft(runner, &stored))?;
        self.lessons().propose(&stored, &sitting.cleared.model().to_string(), &words)
    }
}

fn draft(runner: &Runner<'_>, stored: &Stored) -> Result<Impersonal> {
    let mut prompt = masked(stored);
    for _ in 0..TRIES {
        let Drafted { advice, cues } = runner.structured(PROMPT, &prompt)?;
        match Impersonal::new(&cues.join(" "), &advice, Some(stored)) {
            Ok(words) => return Ok(words),
            Err(refusal) => prompt += &format!("\n\nYou wrote: {advice}\nThat was refused. {}", refusal.message),
        }
    }
    // The ledger keeps this message, so it names none of the words.
    let message = "The model gave no lesson that is short and free of the app's own words, so nothing was kept. \
                   Try another model, or write the lesson yourself.";
    Err(Error::new(Code::Model, message))
}
