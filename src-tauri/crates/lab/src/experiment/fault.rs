//! What is wrong with an experiment's file, known by its key and shown with its line.

use toml::de::DeTable;
use whittle_apps::{Problem, suggest};
use whittle_store::{Code, Error};

const MOST_SHOWN: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Harm {
    /// Something in the file was passed over.
    Unread,
    /// It was read, and cannot be run.
    Wrong,
    /// Nothing is wrong, but there is nothing to run yet.
    Lacking,
}

#[derive(Clone, Debug)]
pub(super) struct Fault {
    pub harm: Harm,
    /// Such as `checks.1.pattern`.
    pub key: String,
    /// The byte, for a fault that has no key.
    pub offset: Option<usize>,
    pub message: String,
    pub fix: Option<String>,
}

impl Fault {
    pub fn new(harm: Harm, key: &str, message: impl Into<String>) -> Self {
        Self { harm, key: key.into(), offset: None, message: message.into(), fix: None }
    }

    pub fn fix(&mut self, fix: impl Into<String>) {
        self.fix = Some(fix.into());
    }

    /// For a form, which has fields and no lines.
    pub fn refusal(&self) -> Error {
        let message = [Some(self.message.as_str()), self.fix.as_deref()].into_iter().flatten().collect::<Vec<_>>();
        Error::new(Code::Invalid, message.join(" ")).on_field(&self.key)
    }
}

/// The fix that is given when `name` is what was meant.
pub(super) fn offer(name: &str) -> String {
    suggest(name, [name])
}

pub(super) fn under(key: &str, part: impl std::fmt::Display) -> String {
    if key.is_empty() { part.to_string() } else { format!("{key}.{part}") }
}

/// In the order of their lines.
pub(super) fn problems<'a>(file: &str, source: &str, faults: impl Iterator<Item = &'a Fault>) -> Vec<Problem> {
    let faults: Vec<_> = faults.collect();
    if faults.is_empty() {
        return Vec::new();
    }
    let (top, _) = DeTable::parse_recoverable(source);
    let offset = |fault: &Fault| fault.offset.or_else(|| offset_of(top.get_ref(), &fault.key));
    let mut placed: Vec<_> = faults.into_iter().map(|fault| (offset(fault), fault)).collect();
    placed.sort_by_key(|(offset, _)| offset.unwrap_or(usize::MAX));
    let problem = |(offset, fault): &(Option<usize>, &Fault)| {
        let problem = match offset {
            Some(offset) => Problem::at_offset(file, source, *offset, &fault.message),
            None => Problem::in_file(file, &fault.message),
        };
        let line = problem.line.and_then(|line| source.lines().nth(line as usize - 1));
        let excerpt = line.map(|line| whittle_locale::line(line, 160)).filter(|line| !line.is_empty());
        Problem { excerpt, ..problem }.fix(fault.fix.clone())
    };
    let more = placed.len().checked_sub(MOST_SHOWN).filter(|more| *more > 0);
    let more = more.map(|more| Problem::in_file(file, format!("And {more} more.")));
    placed.iter().take(MOST_SHOWN).map(problem).chain(more).collect()
}

/// Where the key is written, or else the nearest thing around it that is.
fn offset_of(top: &DeTable<'_>, key: &str) -> Option<usize> {
    let mut parts = key.split('.');
    let first = parts.next()?;
    let (name, mut value) = top.get_key_value(first).or_else(|| top.get_key_value(key))?;
    let mut offset = name.span().start;
    for part in parts {
        let keyed = value.get_ref().as_table().and_then(|table| table.get_key_value(part));
        let listed = || value.get_ref().as_array()?.get(part.parse::<usize>().ok()?);
        let keyed = keyed.map(|(name, value)| (name.span().start, value));
        let Some(next) = keyed.or_else(|| listed().map(|value| (value.span().start, value))) else { break };
        (offset, value) = next;
    }
    Some(offset)
}
