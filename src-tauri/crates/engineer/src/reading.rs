//! Which topics of the reference a model is given: those that it chose, that the request suggests or that the app
//! uses, and any it asks for.

use std::{cell::RefCell, marker::PhantomData};

use schemars::JsonSchema;
use serde::Deserialize;
use whittle_apps::{App, REFERENCE, Source, TOPICS, Topic};
use whittle_runner::{Step, Tool, ToolError, Waste};
use whittle_store::AppId;

use crate::{job::Job, records::Record};

/// More would cost more than the call that they might save.
const MOST_UNASKED: usize = 8;
const MOST_NEIGHBOURS: usize = 3;

/// The part of a system prompt that teaches the SDK.
pub fn reference() -> String {
    format!(
        "{REFERENCE}\n## Topics\nCall `reference` before you use one that your first message lacks.\n{}",
        Topic::index(false)
    )
}

/// Its words in lower case, each between spaces.
fn spaced(text: &str) -> String {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.fold(" ".into(), |all, word| all + &word.to_lowercase() + " ")
}

/// `request` is [`spaced`].
fn names_app(request: &str, name: &str) -> bool {
    let name = spaced(name);
    name != " " && [format!("{name}app "), format!(" app{name}")].iter().any(|way| request.contains(way))
}

/// What can be called in the other apps that a request names, as in "my Ledger app". It is all from their source.
pub fn neighbours<S: Record>(
    job: &Job<S>,
    request: &str,
    own: Option<&AppId>,
) -> whittle_store::Result<Option<String>> {
    let (apps, request) = (&job.engineer.apps, spaced(request));
    // Most requests name none, and need no list of them all.
    if !request.contains(" app ") {
        return Ok(None);
    }
    let is_named = |name: &str| names_app(&request, name);
    let mut others = apps.list()?;
    others.retain(|app| Some(&app.id) != own && (is_named(&app.name) || is_named(app.id.as_str())));
    let describe = |App { id, operations, .. }: &App| {
        let names = operations.iter().map(|operation| operation.name.as_str()).collect::<Vec<_>>().join(", ");
        Some(format!("<other_app id=\"{id}\">\nOperations: {names}\n{}\n</other_app>", apps.schema_sql(id).ok()?))
    };
    others.truncate(MOST_NEIGHBOURS);
    others.iter().try_for_each(|other| job.shows_app(&other.id))?;
    let described: Vec<_> = others.iter().filter_map(describe).collect();
    Ok((!described.is_empty()).then(|| described.join("\n\n")))
}

/// What one conversation has been given. `T` is what its task yields.
pub struct Reading<T> {
    given: RefCell<Vec<&'static str>>,
    task: PhantomData<T>,
}

impl<T> Default for Reading<T> {
    fn default() -> Self {
        Self { given: RefCell::default(), task: PhantomData }
    }
}

impl<T> Reading<T> {
    /// For a first message, which also stands for all that came before it.
    pub fn opening(&self, chosen: &[String], request: &str, source: &Source) -> Option<String> {
        let earlier = self.given.take().into_iter().filter_map(Topic::named);
        let chosen = chosen.iter().filter_map(|name| Topic::named(name));
        let cued = TOPICS.iter().filter(|topic| topic.is_cued_by(request));
        let used = TOPICS.iter().filter(|topic| topic.is_used_in(source));
        self.give(chosen.chain(earlier).chain(cued).chain(used), MOST_UNASKED)
    }

    /// For a failed edit: what it uses without having read about it.
    pub fn missed(&self, source: &Source) -> Option<String> {
        self.give(TOPICS.iter().filter(|topic| topic.is_used_in(source)), MOST_UNASKED)
    }

    pub fn given(&self) -> Vec<&'static str> {
        self.given.borrow().clone()
    }

    fn give(&self, topics: impl Iterator<Item = &'static Topic>, most: usize) -> Option<String> {
        let (mut given, mut texts) = (self.given.borrow_mut(), Vec::new());
        for topic in topics {
            if texts.len() < most && !given.contains(&topic.name) {
                given.push(topic.name);
                texts.push(format!("<topic name=\"{}\">\n{}\n</topic>", topic.name, topic.text.trim()));
            }
        }
        (!texts.is_empty()).then(|| texts.join("\n\n"))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Wanted {
    /// All that you need, at once.
    topics: Vec<String>,
}

impl<T> Tool for Reading<T> {
    type Input = Wanted;
    type Output = T;
    const NAME: &'static str = "reference";
    const DESCRIPTION: &'static str = "Read more topics of the SDK's reference.";
    const EXAMPLE: &'static str = r#"{"topics": ["timer", "board"]}"#;
    const WASTE: Option<Waste> = Some(Waste::Reference);

    fn run(&self, Wanted { topics }: Wanted) -> Result<Step<T>, ToolError> {
        let (known, unknown): (Vec<_>, Vec<_>) = topics.iter().partition(|name| Topic::named(name).is_some());
        // Asking again may mean that it has lost them.
        self.given.borrow_mut().retain(|given| !known.iter().any(|name| name.eq_ignore_ascii_case(given)));
        let text = self.give(known.into_iter().filter_map(|name| Topic::named(name)), TOPICS.len());
        let names = TOPICS.iter().map(|topic| topic.name).collect::<Vec<_>>().join(", ");
        let advice = format!("There is no topic {unknown:?}. The topics are: {names}.");
        match text {
            Some(text) if unknown.is_empty() => Ok(Step::Continue(text)),
            Some(text) => Ok(Step::Continue(format!("{text}\n\n{advice}"))),
            None => Err(ToolError::tell(advice)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_app_is_named_only_by_whole_words() {
        let requests = ["Like my “Work” app.", "from the app work", "a homework app", "when work approves"];
        assert_eq!(requests.map(|request| names_app(&spaced(request), "Work")), [true, true, false, false]);
    }
}
