//! What a check looks for among the lines.

use std::{fmt, sync::LazyLock};

use regex::bytes::{Regex, RegexBuilder};
use serde::Deserialize;
use whittle_locale::{fold, line as shorten};

use crate::{
    lines::{Cell, Line, Part, Shown},
    stop::{Stop, Went},
};

/// A cent of rounding either way.
const CLOSE: f64 = 0.0101;
const QUOTED_CHARS: usize = 160;

/// One component that has all of `lines`, and no line like any of `without`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Look {
    /// By default, anything on a page.
    #[serde(rename = "in")]
    shown: Option<Shown>,
    lines: Vec<Vec<Term>>,
    /// Only a line's own cells count here, and not its headings.
    #[serde(default)]
    without: Vec<Vec<Term>>,
}

/// An amount on one line is a certain multiple of the same amount on another, whatever the app's prices are.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Comparison {
    line: Vec<Term>,
    with: Vec<Term>,
    between: (f64, f64),
}

#[derive(Debug, Deserialize)]
#[serde(untagged)]
pub(crate) enum Term {
    Words(Words),
    /// Whatever its sign.
    Number(f64),
    Any(Vec<Term>),
    Figure(Figure),
    Place(Place),
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Place {
    /// In the line's headings.
    Under(Words),
    /// On a page with such a button.
    Button(Words),
}

/// A regular expression, from the start of a word, whatever the case and accents.
#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Words(String, Regex);

/// `about`, times any of `times`, plus `plus`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Figure {
    about: f64,
    #[serde(default)]
    times: Vec<f64>,
    #[serde(default)]
    plus: f64,
    within: Option<f64>,
    /// In its own label, its line or its headings.
    called: Option<Words>,
}

impl TryFrom<String> for Words {
    type Error = regex::Error;

    fn try_from(text: String) -> Result<Self, regex::Error> {
        let regex = RegexBuilder::new(&format!(r"\b(?:{text})")).unicode(false).case_insensitive(true).build()?;
        Ok(Self(text, regex))
    }
}

impl Words {
    fn are_in(&self, text: &str) -> bool {
        self.1.is_match(fold(text).as_bytes())
    }
}

impl Figure {
    fn values(&self) -> Vec<f64> {
        let times = if self.times.is_empty() { &[1.0] } else { &self.times[..] };
        times.iter().map(|times| self.about * times + self.plus).collect()
    }
}

impl Term {
    fn fits(&self, line: &Line, with_headings: bool) -> bool {
        let has = |cell: &Cell, wanted: f64, within| figures(cell).iter().any(|it| (it - wanted).abs() <= within);
        match self {
            Self::Words(words) => {
                let labels = line.cells.iter().filter(|cell| !cell.text.is_empty()).map(|cell| &cell.label);
                let mut around = labels.chain([&line.heading, &line.subject]).filter(|_| with_headings);
                words.are_in(&line.text()) || around.any(|text| words.are_in(text))
            }
            Self::Place(Place::Under(words)) => words.are_in(&line.heading),
            Self::Place(Place::Button(words)) => words.are_in(&line.buttons),
            Self::Number(number) => line.cells.iter().any(|cell| has(cell, *number, CLOSE)),
            Self::Any(terms) => terms.iter().any(|term| term.fits(line, with_headings)),
            Self::Figure(figure) => line.cells.iter().any(|cell| {
                let is_called =
                    |words: &Words| [&cell.label, &line.text(), &line.heading].iter().any(|it| words.are_in(it));
                figure.values().iter().any(|value| has(cell, *value, figure.within.unwrap_or(CLOSE)))
                    && figure.called.as_ref().is_none_or(is_called)
            }),
        }
    }
}

impl Line {
    pub fn has(&self, terms: &[Term]) -> bool {
        terms.iter().all(|term| term.fits(self, true))
    }
}

impl Look {
    /// Says where it is, or else what came nearest.
    pub fn find(&self, parts: &[Part]) -> Result<String, String> {
        let mut nearest = None;
        for part in parts.iter().filter(|part| self.shown.map_or(is_on_a_page(part), |shown| shown == part.shown)) {
            let found = self.lines.iter().map(|terms| part.lines.iter().find(|line| line.has(terms)));
            let Some(found) = found.collect::<Option<Vec<_>>>() else { continue };
            let is_unwanted =
                |line: &&Line| self.without.iter().any(|terms| terms.iter().all(|it| it.fits(line, false)));
            let said =
                format!("{} shows {}", part.place, found.into_iter().map(quote).collect::<Vec<_>>().join(" and "));
            match part.lines.iter().find(is_unwanted) {
                None => return Ok(format!("{said}.")),
                Some(unwanted) => nearest.get_or_insert(format!("{said}, but also {}.", quote(unwanted))),
            };
        }
        Err(nearest.unwrap_or_else(|| {
            let lines: Vec<_> = self.lines.iter().map(|terms| list(terms, " with ")).collect();
            let kind = self.shown.map_or("page".to_owned(), |shown| format!("{shown:?}").to_lowercase());
            format!("No {kind} shows {}.", lines.join(", beside "))
        }))
    }
}

impl Comparison {
    pub fn find(&self, parts: &[Part]) -> Went<String> {
        let amounts = |terms: &[Term]| -> Vec<_> {
            let lines = parts.iter().flat_map(|part| part.lines.iter().map(move |line| (part, line)));
            let cells = lines
                .filter(|(_, line)| line.has(terms))
                .flat_map(|(part, line)| line.cells.iter().map(move |cell| (part, cell)));
            cells.filter_map(|(part, cell)| Some((part, cell, amount(cell)?))).collect()
        };
        let (mut nearest, others) = (None, amounts(&self.with));
        for (part, cell, this) in amounts(&self.line) {
            // Where they are on two pages of one kind, those must differ only in whose they are.
            let query = |part: &Part| part.place.split_once('?').map(|(_, query)| query.to_owned());
            let is_alike =
                |other: &Part| other.id == part.id && (query(other) == query(part) || is_of_one(part, other));
            for (_, other, that) in others.iter().filter(|(it, other, _)| is_alike(it) && other.label == cell.label) {
                let said = format!("{} shows {} against {}", part.place, cell.text, other.text);
                if (self.between.0..=self.between.1).contains(&(this / that)) {
                    return Ok(format!("{said}."));
                }
                nearest.get_or_insert(said);
            }
        }
        let (low, high) = self.between;
        Err(match nearest {
            Some(said) => Stop::Wrong(format!("{said}, and no amount is {low} to {high} times the other.")),
            None => Stop::Unsure(format!(
                "No page has an amount for both {} and {}.",
                list(&self.line, " "),
                list(&self.with, " ")
            )),
        })
    }
}

/// Whether their addresses agree on every date.
fn is_of_one(a: &Part, b: &Part) -> bool {
    let dates = |part: &Part| -> Vec<_> {
        part.place.split(['?', '&']).filter(|it| it.contains("202")).map(str::to_owned).collect()
    };
    dates(a) == dates(b)
}

fn is_on_a_page(part: &Part) -> bool {
    !matches!(part.shown, Shown::Notice | Shown::File | Shown::Result | Shown::Manifest)
}

fn quote(line: &Line) -> String {
    format!("“{}”", shorten(&line.text(), QUOTED_CHARS))
}

/// The first sum of money in it that is not zero.
fn amount(cell: &Cell) -> Option<f64> {
    let (_, rest) = cell.text.split_once(['€', '£', '$'])?;
    figures(&Cell::new("", rest)).first().copied().filter(|amount| *amount > 0.0)
}

/// The numbers in it, other than those of a date or a time.
fn figures(cell: &Cell) -> Vec<f64> {
    static NUMBERS: LazyLock<regex::Regex> = LazyLock::new(|| {
        let months = "Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec";
        let passed = format!(r"\d{{4}}-\d\d(?:-\d\d)?|\d\d? (?:{months})|\d\d?:\d\d(?::\d\d)?");
        regex::Regex::new(&format!(r"(?-u){passed}|(\d+(?:,\d{{3}})*(?:\.\d+)?)")).expect("this is a valid pattern")
    });
    NUMBERS.captures_iter(&cell.text).filter_map(|found| found.get(1)?.as_str().replace(',', "").parse().ok()).collect()
}

fn list(terms: &[Term], between: &str) -> String {
    terms.iter().map(Term::to_string).collect::<Vec<_>>().join(between)
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Words(words) => write!(f, "“{}”", words.0),
            Self::Place(Place::Under(words)) => write!(f, "the heading “{}”", words.0),
            Self::Place(Place::Button(words)) => write!(f, "the button “{}”", words.0),
            Self::Number(number) => write!(f, "{number}"),
            Self::Any(terms) => f.write_str(&list(terms, " or ")),
            Self::Figure(figure) => {
                let values = figure.values();
                let like = if values.len() > 1 { " or the like" } else { "" };
                write!(f, "{}{like}", (values[0] * 100.0).round() / 100.0)?;
                figure.called.iter().try_for_each(|words| write!(f, " as “{}”", words.0))
            }
        }
    }
}
