//! Something wrong with an app, said with its place and its likely fix.

use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_sandbox::Position;
use whittle_store::{Code, Error};

use crate::Source;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Problem {
    pub file: String,
    pub line: Option<u32>,
    pub column: Option<u32>,
    pub excerpt: Option<String>,
    pub message: String,
    pub fix: Option<String>,
    #[serde(skip)]
    pub kind: ProblemKind,
}

/// Which part of the check found a problem.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ProblemKind {
    #[default]
    Format,
    Types,
    Sql,
    Page,
    Example,
}

impl Problem {
    pub fn in_file(file: &str, message: impl Into<String>) -> Self {
        let (file, message, kind) = (file.to_owned(), message.into(), ProblemKind::default());
        Self { file, line: None, column: None, excerpt: None, message, fix: None, kind }
    }

    pub(crate) fn at(at: &Position, message: impl Into<String>) -> Self {
        Self { line: Some(at.line), column: Some(at.column), ..Self::in_file(&at.file, message) }
    }

    /// At a byte of the file's text.
    pub fn at_offset(file: &str, text: &str, offset: usize, message: impl Into<String>) -> Self {
        Self::at(&after(&Position { file: file.to_owned(), line: 1, column: 1 }, text, offset), message)
    }

    pub fn fix(self, fix: impl Into<Option<String>>) -> Self {
        Self { fix: fix.into(), ..self }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.file)?;
        [self.line, self.column].iter().flatten().try_for_each(|number| write!(f, ":{number}"))?;
        write!(f, ": {}", self.message)?;
        self.excerpt.iter().try_for_each(|excerpt| write!(f, "\n  | {excerpt}"))?;
        self.fix.iter().try_for_each(|fix| write!(f, "\n  Fix: {fix}"))
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self::new(Code::CheckFailed, problem.to_string())
    }
}

/// The position `offset` bytes into `text`, which begins at `start`.
pub(crate) fn after(start: &Position, text: &str, offset: usize) -> Position {
    let before = &text[..text.floor_char_boundary(offset)];
    let column = match before.rsplit_once('\n') {
        Some((_, last)) => 1 + last.chars().count() as u32,
        None => start.column + before.chars().count() as u32,
    };
    Position { file: start.file.clone(), line: start.line + before.matches('\n').count() as u32, column }
}

/// "Did you mean …?" where one of `known` is near `name`, and otherwise a list of them.
pub fn suggest<S: AsRef<str>>(name: &str, known: impl IntoIterator<Item = S>) -> String {
    let mut known: Vec<_> = known.into_iter().map(|item| item.as_ref().to_owned()).collect();
    known.sort();
    known.dedup();
    let nearness = |other: &String| strsim::normalized_damerau_levenshtein(&name.to_lowercase(), &other.to_lowercase());
    match known.iter().max_by(|a, b| nearness(a).total_cmp(&nearness(b))) {
        Some(nearest) if nearness(nearest) >= 0.7 => format!("Did you mean {nearest}?"),
        Some(_) => format!("There are: {}.", known[..known.len().min(40)].join(", ")),
        None => "There are none.".to_owned(),
    }
}

/// An error from a running app, with the line of the app's code that it came from.
#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub error: Error,
    pub at: Option<Box<Position>>,
    /// The id of the component that was being drawn.
    pub component: Option<String>,
}

impl<E: Into<Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self { error: error.into(), at: None, component: None }
    }
}

impl Failure {
    /// The error, with its kind and place as its outline. Nothing goes into that but the app's own source.
    pub fn outlined(self, source: &Source, page: Option<&str>) -> Error {
        let kind = match (&self.error.outline, self.error.code) {
            (Some(kind), _) => kind.trim_end_matches('.'),
            (None, Code::Refused) => "the app called fail()",
            (None, Code::Limit) => "a limit of time or size was passed",
            (None, _) => "an error in SQL or in a component's props",
        };
        // An id may have been made from a row.
        let is_written = |id: &&String| source.code().any(|(_, text)| text.contains(&format!("id=\"{id}\"")));
        let at = self.at.iter().map(|at| format!("at {}:{}", at.file, at.line));
        let component = self.component.iter().filter(is_written).map(|id| format!("in the component {id}"));
        let parts: Vec<_> = [kind.to_owned()]
            .into_iter()
            .chain(at)
            .chain(component)
            .chain(page.map(|page| format!("on the page {page}")))
            .collect();
        let is_fault = page.is_some() || matches!(self.error.code, Code::AppFault | Code::Limit);
        Error { outline: is_fault.then(|| parts.join(", ")), ..self.into_error() }
    }

    /// A refusal is for the person and stays as it is. A fault says where it happened.
    pub fn into_error(self) -> Error {
        let place =
            self.at.map(|at| format!("{}:{}", at.file, at.line)).or(self.component.map(|id| format!("in {id}")));
        match place {
            Some(place) if matches!(self.error.code, Code::AppFault | Code::Limit) => {
                Error { message: format!("{} ({place})", self.error.message), ..self.error }
            }
            _ => self.error,
        }
    }
}

pub(crate) fn fault(message: impl Into<String>) -> Error {
    Error::new(Code::AppFault, message)
}
