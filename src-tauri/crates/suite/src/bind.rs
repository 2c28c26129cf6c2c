//! Which of an app's columns or inputs each value of a row belongs in, and in what spelling.

use jiff::ZonedDateTime;
use serde_json::Value;
use whittle_apps::{
    Kind,
    trial::{Outline, Slot},
    view::Object,
};
use whittle_locale::fold;

use crate::{
    role::{Field, Names, Role, Sort},
    stop::Stop,
};

/// The field that also sets the clock, so that an app which dates its rows itself needs no input for it.
pub(crate) const DAY: &str = "day";

/// For a required input that a case says nothing of, by its likely names.
const USUAL: [(&str, &str); 10] = [
    ("email", "someone@example.com"),
    ("phone", "020 7946 0018"),
    ("currency base", "EUR"),
    ("end_time", "16:30"),
    ("time", "16:00"),
    ("vat tax", "20"),
    ("minutes duration length", "30"),
    ("days terms", "30"),
    ("year", "2027"),
    ("serv people", "4"),
];

#[derive(Clone, Copy)]
pub(crate) struct Given<'a> {
    pub name: &'a str,
    pub field: &'a Field,
    pub value: &'a Value,
}

/// A value in its slot's spelling, save that a reference is still a name.
pub(crate) struct Pair<'a, 's> {
    pub given: Given<'a>,
    pub slot: &'s Slot,
    pub value: Value,
}

impl Role {
    pub fn given<'a>(&'a self, values: &'a Object) -> Vec<Given<'a>> {
        values.iter().map(|(name, value)| Given { name, field: &self.fields[name], value }).collect()
    }

    /// Whether every field that matters has found a place.
    pub fn is_met(&self, given: &[Given<'_>], is_placed: impl Fn(&str) -> bool) -> bool {
        let mut any = given.iter().filter(|it| self.any.iter().any(|name| name == it.name)).peekable();
        given.iter().all(|it| it.field.optional || it.name == DAY || is_placed(it.name))
            && (any.peek().is_none() || any.any(|it| is_placed(it.name)))
    }

    /// Those that may have this role, the likeliest first.
    pub fn among<'o>(&self, tables: &'o [Outline]) -> Vec<&'o Outline> {
        ranked(tables.iter().map(|table| (self.names.rank(&table.name), table)))
    }
}

pub(crate) fn ranked<T>(all: impl IntoIterator<Item = (Option<usize>, T)>) -> Vec<T> {
    let mut fitting: Vec<_> = all.into_iter().filter_map(|(rank, it)| Some((rank?, it))).collect();
    fitting.sort_by_key(|(rank, _)| *rank);
    fitting.into_iter().map(|(_, it)| it).collect()
}

pub(crate) fn unbound(role: &str, given: &[Given<'_>]) -> Stop {
    let fields: Vec<_> = given.iter().filter(|it| !it.field.optional).map(|it| it.name).collect();
    let with = if fields.is_empty() { String::new() } else { format!(", with {}", fields.join(", ")) };
    Stop::Unbound { role: role.to_owned(), why: format!("Nothing in the app was recognised as “{role}”{with}.") }
}

/// The likeliest pairs are made first, and each value and slot is used once.
pub(crate) fn pair<'a, 's>(given: &[Given<'a>], slots: &'s [Slot]) -> Vec<Pair<'a, 's>> {
    let possible = given.iter().flat_map(|&given| {
        slots.iter().filter(|slot| !slot.kept).filter_map(move |slot| {
            Some((rank(&given.field.names, slot), Pair { given, slot, value: spell(given, slot)? }))
        })
    });
    let mut pairs: Vec<Pair<'_, '_>> = Vec::new();
    for next in ranked(possible) {
        if !pairs.iter().any(|made| made.given.name == next.given.name || made.slot.name == next.slot.name) {
            pairs.push(next);
        }
    }
    pairs
}

fn rank(names: &Names, slot: &Slot) -> Option<usize> {
    let table = slot.references.as_deref().and_then(|table| names.rank(table));
    let others = [names.rank(&slot.label).map(|rank| rank + 50), table.map(|rank| rank + 200)];
    others.into_iter().chain([names.rank(&slot.name)]).flatten().min()
}

fn spell(Given { field, value, .. }: Given<'_>, slot: &Slot) -> Option<Value> {
    let one = |value: &Value| each(value).iter().find_map(|spelling| scalar(field.sort, spelling, slot));
    let items = if field.sort == Sort::List { each(value) } else { std::slice::from_ref(value) };
    let mut items: Vec<_> = items.iter().map(one).collect::<Option<_>>()?;
    match () {
        () if slot.many => Some(items.into()),
        () if items.len() == 1 => items.pop(),
        () if slot.references.is_some() || !slot.choices.is_empty() => None,
        () => items.iter().map(Value::as_str).collect::<Option<Vec<_>>>().map(|texts| texts.join(", ").into()),
    }
}

pub(crate) fn each(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

fn scalar(sort: Sort, value: &Value, slot: &Slot) -> Option<Value> {
    let is_words = matches!(sort, Sort::Text | Sort::List);
    if slot.references.is_some() {
        return (is_words && value.is_string()).then(|| value.clone());
    }
    if !slot.choices.is_empty() {
        return slot.choices.iter().find(|choice| is_choice(choice, value)).cloned();
    }
    let is_called = |names: &str| Names::from(names.to_owned()).rank(&slot.name).is_some();
    let cents = || value.as_f64().map(|units| Value::from((units * 100.0).round() as i64));
    match (sort, value.as_str(), slot.kind) {
        (Sort::Money, _, Kind::Money) => cents(),
        (Sort::Money, _, Kind::Integer) if is_called("cents pence minor") => cents(),
        (Sort::Money | Sort::Number, None, Kind::Real) | (Sort::Flag, _, Kind::Boolean) => Some(value.clone()),
        (Sort::Number | Sort::Text | Sort::List, _, Kind::Integer | Kind::Rating) => value.as_i64().map(Value::from),
        (Sort::Number, None, Kind::Text) => Some(value.to_string().into()),
        (Sort::Date, Some(text), Kind::Date) => text.get(..10).map(Value::from),
        (Sort::Date, Some(text), Kind::Datetime) if text.len() == 10 => Some(format!("{text}T09:00:00Z").into()),
        (Sort::Date, Some(_), Kind::Datetime) | (Sort::Picture, _, Kind::Image | Kind::File) => Some(value.clone()),
        (Sort::Text, Some(text), Kind::Time) => whittle_locale::read::time(text).map(|_| value.clone()),
        (Sort::Date, Some(text), Kind::Text) if is_called("month period") => text.get(..7).map(Value::from),
        (_, Some(text), Kind::Text | Kind::Markdown | Kind::Tags | Kind::Link) if is_words && text != "@last" => {
            Some(value.clone())
        }
        _ => None,
    }
}

/// "Tue" is "Tuesday", and "to_do" is "To do".
fn is_choice(choice: &Value, value: &Value) -> bool {
    let letters = |it: &Value| it.as_str().map(|text| fold(text).replace(|c: char| !c.is_alphanumeric(), ""));
    match (letters(choice), letters(value)) {
        (Some(a), Some(b)) => a == b || (a.len().min(b.len()) >= 3 && (a.starts_with(&b) || b.starts_with(&a))),
        _ => choice == value,
    }
}

/// Something harmless for a required slot. `serial` keeps unique columns apart.
pub(crate) fn filler(slot: &Slot, now: &ZonedDateTime, serial: usize) -> Value {
    let usual = USUAL.iter().find(|(names, _)| Names::from((*names).to_owned()).rank(&slot.name).is_some());
    let usual = usual.map(|(_, text)| *text);
    let value = match slot.kind {
        _ if !slot.choices.is_empty() => slot.choices[0].clone(),
        Kind::Integer | Kind::Real | Kind::Percent => usual.and_then(|text| text.parse().ok()).unwrap_or(1).into(),
        Kind::Rating => 1.into(),
        Kind::Money => 100.into(),
        Kind::Boolean => false.into(),
        Kind::Date => now.date().to_string().into(),
        Kind::Datetime => format!("{:.0}", now.timestamp()).into(),
        Kind::Time if Names::from("end until to".to_owned()).rank(&slot.name).is_some() => "16:30".into(),
        Kind::Time => "16:00".into(),
        Kind::File | Kind::Image => "sample/other.jpg".into(),
        Kind::Link => format!("https://example.com/{serial}").into(),
        Kind::Text | Kind::Markdown | Kind::Tags => {
            usual.map_or_else(|| format!("Other {}", char::from(b'A' + (serial % 26) as u8)), str::to_owned).into()
        }
    };
    if slot.many { [value].into() } else { value }
}
