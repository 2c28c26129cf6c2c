//! Prompt mode: the variant is the system prompt, and the input the first message. Nothing is added to either.

use std::time::Instant;

use whittle_models::{Ending, Message, Request};
use whittle_runner::Runner;
use whittle_store::Result;

use super::thoughts;
use crate::{
    agent::question_in,
    experiment::{Input, Variant},
    transcript::{Happening, Moment, Transcript},
};

/// A reply that asks something gets the input's next turn, while there is one.
pub(super) fn run(runner: &Runner<'_>, variant: &Variant, input: &Input) -> Result<Transcript> {
    let (began, mut moments) = (Instant::now(), Vec::new());
    let ms = || began.elapsed().as_millis() as u32;
    let mut note = |what| moments.push(Moment { at_ms: ms(), what });
    let mut request = Request { system: variant.text.clone(), ..Request::default() };
    let (mut told, mut turns) = (&input.text, input.turns.iter());
    let answer = loop {
        note(Happening::Told { text: told.clone() });
        request.messages.push(Message::user(told));
        let (text, ending) = runner.answer(&request)?;
        note(Happening::Said { text: text.clone() });
        match ending {
            Ending::Finished => {}
            Ending::CutOff => note(Happening::Noted { text: "The reply reached the model's limit of output.".into() }),
            Ending::Refused => note(Happening::Noted { text: "The model declined to answer.".into() }),
        }
        let Some(question) = question_in(thoughts::after(&text)) else { break text };
        note(Happening::Asked { question: question.into() });
        let Some(turn) = turns.next() else { break text };
        request.messages.push(Message::Assistant { text, calls: Vec::new(), echo: None });
        told = turn;
    };
    Ok(Transcript { moments, answer, ms: ms(), ..Transcript::default() })
}
