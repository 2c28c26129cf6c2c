//! Whether an example asserts anything of the app. It is run again against a recording of the app's answers, made
//! wrong in several ways. One that passes every time would pass whatever the app did.

use jiff::ZonedDateTime;
use serde_json::Value;
use whittle_sandbox::{FaultKind, Host, Program, Refusal};

use super::start_clock;
use crate::{release::LIMITS, session};

/// In bytes.
const MOST_ECHOED: usize = 4_000;
const MOST_INPUTS: usize = 20;

/// One request of an example that passed.
pub(super) struct Exchange {
    pub name: String,
    pub request: String,
    /// The error's message, if it threw.
    pub answer: Result<String, String>,
    pub clock: ZonedDateTime,
}

#[derive(Clone, Copy, PartialEq)]
enum Distortion {
    /// Every value is another, and every number less.
    Less,
    /// Every number is greater, every list and text holds all that the example mentions, and nothing is refused.
    More,
    /// Every list is empty.
    Empty,
}

/// `code` starts with that of the example at `index`.
pub(super) fn is_blind(program: &Program, index: usize, code: &str, recording: &[Exchange]) -> bool {
    let (start, words) = (&start_clock().local(), &code[..code.floor_char_boundary(MOST_ECHOED)]);
    let requests = recording.iter().flat_map(|exchange| serde_json::from_str::<Vec<Value>>(&exchange.request));
    let inputs = &requests.flatten().filter(Value::is_object).take(MOST_INPUTS).collect::<Vec<_>>();
    [Distortion::Less, Distortion::More, Distortion::Empty].into_iter().all(|distortion| {
        let mut replay = Replay { left: recording, clock: start, distortion, words, inputs };
        match program.call(&index.to_string(), LIMITS, &mut replay) {
            Ok(_) => true,
            // Taking the first row of nothing is no assertion.
            Err(fault) => {
                distortion == Distortion::Empty
                    && matches!(&fault.kind, FaultKind::Thrown { name, .. } if name == "TypeError")
            }
        }
    })
}

struct Replay<'a> {
    left: &'a [Exchange],
    clock: &'a ZonedDateTime,
    distortion: Distortion,
    words: &'a str,
    inputs: &'a [Value],
}

impl Replay<'_> {
    fn distort(&self, value: &mut Value) {
        match (self.distortion, &mut *value) {
            (_, Value::Object(fields)) => fields.values_mut().for_each(|field| self.distort(field)),
            (Distortion::Empty, Value::Array(items)) => items.clear(),
            (Distortion::Empty, _) => {}
            (_, Value::Array(items)) => {
                items.iter_mut().for_each(|item| self.distort(item));
                if self.distortion == Distortion::More {
                    items.push(items.last().cloned().unwrap_or_else(|| self.words.into()));
                    items.extend_from_slice(self.inputs);
                }
            }
            (_, Value::Bool(truth)) => *truth = !*truth,
            (_, Value::Null) => *value = "?".into(),
            (Distortion::Less, Value::Number(number)) => *value = (number.as_f64().unwrap_or(0.0) - 1e9).into(),
            (Distortion::More, Value::Number(number)) => *value = (number.as_f64().unwrap_or(0.0) + 1e9).into(),
            (Distortion::Less, Value::String(text)) => *text = "?".into(),
            (Distortion::More, Value::String(text)) => text.push_str(self.words),
        }
    }
}

impl Host for Replay<'_> {
    fn call(&mut self, name: &str, _: &str) -> Result<String, Refusal> {
        // It has taken another path, so the answers matter to it.
        let next = self.left.split_first().filter(|(next, _)| next.name == name);
        let (next, left) = next.ok_or(Refusal::Abort { token: 0 })?;
        (self.left, self.clock) = (left, &next.clock);
        let is_the_apps = matches!(name, "all" | "one" | "value" | "count")
            || ["app.", "page.", "stub."].iter().any(|start| name.starts_with(start));
        match &next.answer {
            Err(_) if self.distortion == Distortion::More => Ok("null".into()),
            Err(message) => Err(Refusal::Throw { message: message.clone(), token: 0 }),
            Ok(answer) => match serde_json::from_str(answer) {
                Ok(mut value) if is_the_apps => {
                    self.distort(&mut value);
                    Ok(value.to_string())
                }
                _ => Ok(answer.clone()),
            },
        }
    }

    fn now_ms(&self) -> i64 {
        self.clock.timestamp().as_millisecond()
    }

    fn utc_offset(&self, unix_seconds: i64) -> i32 {
        session::utc_offset(self.clock, unix_seconds)
    }
}
