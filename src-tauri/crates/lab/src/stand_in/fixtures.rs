//! A tool's file of fixtures: what it answers, and to which arguments.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use toml::Spanned;
use whittle_apps::suggest;
use whittle_store::Result;

use super::{files::Folder, made_up, schema, server::Tool};
use crate::checks::as_json;

#[derive(Serialize)]
pub(super) struct Fixture {
    /// With none, it answers whatever no other does.
    pub when: Option<Value>,
    /// An error is the tool's own, as its server would give it.
    pub answer: Result<String, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    #[serde(default)]
    answer: Vec<Spanned<Answer>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Answer {
    when: Option<Spanned<toml::Table>>,
    text: Option<String>,
    json: Option<toml::Value>,
    file: Option<Spanned<String>>,
    error: Option<String>,
}

/// In the order in which they are tried.
pub(super) fn parse(source: &str, tool: &Tool, folder: &Folder) -> Result<Vec<Fixture>> {
    let mistake = |at: Range<usize>, message: &str| {
        let line = source.bytes().take(at.start).filter(|&byte| byte == b'\n').count() + 1;
        folder.mistake(&tool.file(), line, message)
    };
    let written: Written = toml::from_str(source).map_err(|cause| {
        mistake(cause.span().unwrap_or_default(), &format!("This is not a fixture: {}.", cause.message().trim()))
    })?;
    let mut fixtures = Vec::new();
    for answer in written.answer {
        let (at, Answer { when, text, json, file, error }) = (answer.span(), answer.into_inner());
        let answer = match (text, json, file, error) {
            (Some(text), None, None, None) => Ok(text),
            // Pasted between quotes, which is also the only way to write a null.
            (None, Some(toml::Value::String(pasted)), None, None) => match serde_json::from_str::<Value>(&pasted) {
                Ok(json) => Ok(json.to_string()),
                Err(cause) => {
                    return Err(mistake(at, &format!("`json` is not JSON: {cause}. Mend it, or use `text`.")));
                }
            },
            (None, Some(json), None, None) => Ok(as_json(json).to_string()),
            (None, None, Some(file), None) => {
                Ok(folder.read(file.get_ref()).map_err(|error| mistake(file.span(), &error.message))?)
            }
            (None, None, None, Some(error)) => Err(error),
            _ => return Err(mistake(at, "Give this answer exactly one of `text`, `json`, `file` and `error`.")),
        };
        let when = when.filter(|when| !when.get_ref().is_empty()).map(|when| {
            let (at, when) = (when.span(), as_json(when.into_inner().into()));
            reachable(&when, tool).map(|()| when).map_err(|why| mistake(at, &why))
        });
        fixtures.push(Fixture { when: when.transpose()?, answer });
    }
    fixtures.sort_by_key(|fixture| fixture.when.is_none());
    Ok(fixtures)
}

/// A `when` that no valid call could match would be passed over in silence.
fn reachable(when: &Value, tool: &Tool) -> Result<(), String> {
    let input = &tool.listed.input_schema;
    let is_open = input.get("additionalProperties").is_some_and(|more| more != false);
    if let Some(known) = input["properties"].as_object().filter(|_| !is_open)
        && let Some(name) =
            when.as_object().into_iter().flat_map(|when| when.keys()).find(|it| !known.contains_key(*it))
    {
        return Err(format!("{} has no argument {name}. {}", tool.word, suggest(name, known.keys())));
    }
    schema::check(when, input, schema::Manner::Partial).map_err(|why| format!("No call could match this: {why}."))
}

/// Whether `given` has all that `wanted` has. An object may have more, a list may not, and 1 is 1.0.
pub fn holds(wanted: &Value, given: &Value) -> bool {
    match (wanted, given) {
        (Value::Object(wanted), Value::Object(given)) => {
            wanted.iter().all(|(name, wanted)| given.get(name).is_some_and(|given| holds(wanted, given)))
        }
        (Value::Array(wanted), Value::Array(given)) => {
            wanted.len() == given.len() && wanted.iter().zip(given).all(|(wanted, given)| holds(wanted, given))
        }
        (Value::Number(wanted), Value::Number(given)) if wanted.is_f64() || given.is_f64() => {
            wanted.as_f64() == given.as_f64()
        }
        _ => wanted == given,
    }
}

/// A file to start from. It answers nothing until it is edited, so the evidence still says that a fixture is missing.
pub(super) fn starter(tool: &Tool) -> String {
    let line = |key: &str, sample: Value| {
        toml::Value::try_from(sample).ok().map(|sample| format!("{key} = {sample}").replace('\n', " "))
    };
    let when =
        Some(made_up::sample(&tool.listed.input_schema)).filter(|it| it.as_object().is_some_and(|it| !it.is_empty()));
    let when = when.and_then(|when| line("when", when)).map(|when| format!("# {when}\n")).unwrap_or_default();
    let shaped = made_up::shape_of(&tool.listed).and_then(|shape| line("json", made_up::sample(shape)));
    format!(
        "# What {} answers in this experiment. Take the # off the lines below, and fill them in.\n\
         # The first answer whose `when` fits the call is given, or else the one with no `when`.\n\
         # Each has one of `text`, `json`, `file` (a file in this folder) and `error`.\n\n\
         # [[answer]]\n{when}# {}\n",
        tool.word,
        shaped.unwrap_or_else(|| "text = \"\"".into()),
    )
}
