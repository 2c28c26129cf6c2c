//! Addresses within an app: which page one names, with what parameters, and how `:name` templates are filled.

use std::convert::Infallible;

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Value, json};
use whittle_gate::Effect;
use whittle_store::{Code, Error, Result};

use super::period::Period;
use crate::{
    Kind,
    input::{self, Input, Inputs},
    kind,
    locale::plain,
    problem::{fault, suggest},
    running::Running,
    view::{Object, Typed},
};

pub(crate) struct Route {
    /// The page's export.
    pub name: String,
    pub path: String,
    pub title: String,
    pub parameters: Inputs,
}

impl Route {
    pub fn new(name: String, path: &str, title: String, mut parameters: Inputs) -> Self {
        for name in segments(path).filter_map(|segment| segment.strip_prefix(':')) {
            if input::find(&parameters, name).is_err() {
                let kind = if name == "id" || name.ends_with("_id") { Kind::Integer } else { Kind::Text };
                parameters.push((name.to_owned(), Input { kind, ..Input::default() }));
            }
        }
        Self { name, path: path.to_owned(), title, parameters }
    }

    /// Whether it opens with nothing more than its path.
    pub fn stands_alone(&self) -> bool {
        !self.parameters.iter().any(|(_, input)| input.is_required()) && !self.path.contains("/:")
    }

    /// The parameters that are no part of its path.
    pub(super) fn query(&self) -> impl Iterator<Item = &(String, Input)> {
        self.parameters.iter().filter(|(name, _)| segments(&self.path).all(|part| part.strip_prefix(':') != Some(name)))
    }

    fn capture(&self, path: &str) -> Option<Vec<(String, String)>> {
        let mut captured = Vec::new();
        for (pattern, segment) in segments(&self.path).zip(segments(path)) {
            let segment = percent_decode_str(segment).decode_utf8_lossy();
            match pattern.strip_prefix(':') {
                Some(name) => captured.push((name.to_owned(), segment.into_owned())),
                None if pattern == segment => {}
                None => return None,
            }
        }
        (segments(&self.path).count() == segments(path).count()).then_some(captured)
    }
}

impl Running {
    /// `/books/new` wins over `/books/:id`.
    pub fn route(&self, address: &str) -> Result<(&Route, Vec<(String, String)>)> {
        let (path, query) = address.split_once('?').unwrap_or((address, ""));
        let matching = self.routes.iter().filter_map(|route| Some((route, route.capture(path)?)));
        let (route, captured) = matching.min_by_key(|(_, captured)| captured.len()).ok_or_else(|| {
            let known = suggest(path, self.routes.iter().map(|route| &route.path));
            Error::new(Code::NotFound, format!("There is no page at {path}. {known}"))
        })?;
        Ok((route, form_urlencoded::parse(query.as_bytes()).into_owned().chain(captured).collect()))
    }

    pub(super) fn parameters(&self, route: &Route, texts: Vec<(String, String)>) -> Result<Object> {
        let mut given = Object::new();
        for (name, text) in texts {
            let undeclared = |_| {
                let fix = format!("Declare it: page(path, title, {{ {name}: z.string().optional() }}, …)");
                Error::new(Code::Invalid, format!("The page {} has no parameter {name}. {fix}.", route.path))
            };
            let input = input::find(&route.parameters, &name).map_err(undeclared)?;
            let each = input.item.as_deref().unwrap_or(input);
            // An address holds values as they are stored, not as they are typed.
            let value = match each.kind {
                _ if text.is_empty() => None,
                kind if kind.is_number() || kind == Kind::Rating => {
                    Some(serde_json::from_str(&text).unwrap_or(text.into()))
                }
                Kind::Text if each.fields.is_none() => Some(text.into()),
                Kind::Date if kind::date(&text).is_some() => Some(text.into()),
                // A month, quarter or year may be given as figures name it.
                Kind::Date if text.len() <= 7 && Period::first_day(&text).is_some() => {
                    Period::first_day(&text).map(|day| day.to_string().into())
                }
                _ => each.read(&name, &Typed::One(text), &self.locale())?,
            };
            // An address outlives the row that it was filtered by.
            let value = value.filter(|key| input.is_required() || !self.is_gone(each, key));
            if input.item.is_none() {
                given.extend(value.map(|value| (name, value)));
            } else if let Value::Array(items) = given.entry(name).or_insert(Value::Array(Vec::new())) {
                items.extend(value);
            }
        }
        let mut valid = self.validate(&route.parameters, &given.into())?;
        for (name, input) in route.parameters.iter().filter(|(_, input)| input.period.is_some()) {
            let start = self.settled(input, valid.get(name).cloned().unwrap_or_default())?;
            valid.insert(name.clone(), start);
        }
        Ok(valid)
    }

    fn is_gone(&self, input: &Input, key: &Value) -> bool {
        let alone = || vec![("row".to_owned(), input.clone())];
        input.references.is_some() && self.validate(&alone(), &json!({ "row": key })).is_err()
    }

    /// What the page gets for a valid value: for a period, its first day.
    pub(super) fn settled(&self, input: &Input, value: Value) -> Result<Value> {
        let Some(period) = input.period else { return Ok(value) };
        let value = match &input.opens {
            Some(query) if value.is_null() => self.data.value(query, Effect::Read)?,
            _ => value,
        };
        let (locale, text) = (self.locale(), plain(&value));
        let day = match text.parse::<jiff::Timestamp>() {
            _ if value.is_null() => self.data.now().date(),
            Ok(moment) => locale.zone.to_datetime(moment).date(),
            Err(_) => Period::first_day(&text)
                .ok_or_else(|| fault(format!("A period's default is a date, such as max(day), but it gave {text}.")))?,
        };
        Ok(period.start(day, locale.week_start()).to_string().into())
    }

    /// What the page gets for a parameter that the address leaves out.
    pub(super) fn default_of(&self, input: &Input) -> Result<Value> {
        self.settled(input, input.default.clone().unwrap_or_default())
    }
}

/// The address with these query parameters in place of its own. A null takes one out, and a list repeats its name.
pub(super) fn with_query(address: &str, changes: &Object) -> String {
    let (path, query) = address.split_once('?').unwrap_or((address, ""));
    let mut pairs: Vec<_> = form_urlencoded::parse(query.as_bytes()).into_owned().collect();
    pairs.retain(|(name, _)| !changes.contains_key(name));
    for (name, value) in changes {
        let texts = match value {
            Value::Null => Vec::new(),
            Value::Array(items) if items.is_empty() => vec![String::new()],
            Value::Array(items) => items.iter().map(plain).collect(),
            value => vec![plain(value)],
        };
        pairs.extend(texts.into_iter().map(|text| (name.clone(), text)));
    }
    // The same filters have the same address, in whatever order they were set.
    pairs.sort_by(|a, b| a.0.cmp(&b.0));
    let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish();
    if query.is_empty() { path.to_owned() } else { format!("{path}?{query}") }
}

fn segments(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|segment| !segment.is_empty())
}

/// The names that [`fill`] asks for.
pub(super) fn placeholders(template: &str) -> impl Iterator<Item = &str> {
    let pieces = template.split(['/', '=']).skip(1).filter_map(|piece| piece.strip_prefix(':'));
    pieces.filter_map(|piece| piece.split(|c: char| !c.is_alphanumeric() && c != '_').next()).filter(|n| !n.is_empty())
}

/// Fills each `:name` that follows a `/` or `=` from the first of `sources` that has a value for it, or else from
/// what [`falling_back`] gave it.
pub(crate) fn fill(template: &str, sources: &[&Object]) -> Result<String> {
    replace(template, |name, fallback| {
        let mut found = sources.iter().filter_map(|values| values.get(name));
        let value = found.clone().find(|value| !value.is_null());
        value.map(encoded).or(fallback.map(str::to_owned)).or_else(|| found.next().map(encoded)).ok_or_else(|| {
            let known = suggest(name, sources.iter().flat_map(|values| values.keys()));
            fault(format!("Nothing fills :{name} in {template}. {known}"))
        })
    })
}

/// The template with what `values` has for each name kept beside it, as in `/books/:id{7}`.
pub(super) fn falling_back(template: &str, values: &Object) -> String {
    let kept = |name: &str| values.get(name).map(|value| format!("{{{}}}", encoded(value))).unwrap_or_default();
    let Ok(marked) = replace(template, |name, _| Ok::<_, Infallible>(format!(":{name}{}", kept(name))));
    marked
}

/// `with` is given each name and its fallback.
fn replace<E>(template: &str, with: impl Fn(&str, Option<&str>) -> Result<String, E>) -> Result<String, E> {
    let mut pieces = template.split(':');
    let mut filled = String::from_iter(pieces.next());
    for piece in pieces {
        let (name, rest) =
            piece.split_at(piece.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(piece.len()));
        if name.is_empty() || !filled.ends_with(['/', '=']) {
            filled.extend([":", piece]);
            continue;
        }
        let (fallback, after) = rest.strip_prefix('{').and_then(|rest| rest.split_once('}')).unzip();
        filled.extend([with(name, fallback)?.as_str(), after.unwrap_or(rest)]);
    }
    Ok(filled)
}

fn encoded(value: &Value) -> String {
    utf8_percent_encode(&plain(value), UNSAFE_IN_ADDRESS).to_string()
}

const UNSAFE_IN_ADDRESS: &percent_encoding::AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');
