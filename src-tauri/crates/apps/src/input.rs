//! What an operation or page takes, and the one validation of it. `z` and the schema's columns both describe this.

use serde::Deserialize;
use serde_json::Value;
use whittle_store::{Code, Error, Result};

use crate::{
    Kind,
    data::{
        Data, Sql,
        schema::{Column, Table},
        tokens::quote,
    },
    fields::tags::{self, MAX_TAGS, Tags},
    kind::{self, MAX_SAFE_INTEGER, MAX_STARS, STARS},
    locale::{self, Locale, plain},
    problem::suggest,
    view::{Object, Typed},
};

/// In the order they were declared.
pub(crate) type Inputs = Vec<(String, Input)>;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Input {
    pub kind: Kind,
    pub choices: Vec<Value>,
    pub references: Option<String>,
    /// Makes it a list.
    pub item: Option<Box<Input>>,
    /// Makes it an object.
    pub fields: Option<Inputs>,
    pub optional: bool,
    pub nullable: bool,
    pub default: Option<Value>,
    pub label: Option<String>,
    pub help: Option<String>,
    pub trim: bool,
    pub multiline: bool,
    /// A link that grants its host when the person types it.
    pub address: bool,
    pub rules: Vec<Rule>,
    /// Makes a page's date the first day of such a period, by default the present one.
    pub period: Option<crate::page::period::Period>,
    /// The query for a day in the period that a page opens on.
    pub opens: Option<crate::data::Sql>,
    /// The table whose names are offered, or a `table.column` whose values are.
    pub suggests: Option<String>,
    /// The SQL for a column's default.
    #[serde(skip)]
    pub default_sql: Option<String>,
    /// Its column cannot be emptied, although it may be left out.
    #[serde(skip)]
    pub not_null: bool,
    /// The host keeps it, so no form asks for it.
    #[serde(skip)]
    pub kept: bool,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Rule {
    test: Test,
    #[serde(default)]
    bound: f64,
    message: Option<String>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Test {
    Min,
    Max,
    Above,
    Below,
    Email,
    Url,
}

impl Input {
    pub fn of_column(table: &Table, column: &Column) -> Self {
        let kept = table.keeps(column);
        Self {
            kind: column.kind,
            choices: column.choices.clone(),
            references: column.references.clone(),
            optional: kept || !column.not_null || column.default.is_some(),
            nullable: !column.not_null,
            default_sql: column.default.clone(),
            not_null: column.not_null,
            kept,
            multiline: column.multiline,
            address: column.address,
            rules: Vec::from_iter((column.kind == Kind::Rating).then(|| Rule {
                test: Test::Max,
                bound: column.stars.into(),
                message: None,
            })),
            ..Self::default()
        }
    }

    pub fn of_tags(tags: &Tags) -> Self {
        Self { kind: Kind::Tags, optional: true, nullable: true, suggests: Some(tags.table.clone()), ..Self::default() }
    }

    /// The top of a rating's scale.
    pub fn stars(&self) -> u8 {
        let top = self.rules.iter().rfind(|rule| matches!(rule.test, Test::Max));
        top.map_or(STARS, |rule| rule.bound as u8).min(MAX_STARS)
    }

    /// A reference has the kind of its table's key, which `z.ref` cannot know. Fails with the name of a missing table.
    pub fn link(&mut self, data: &Data) -> Result<(), String> {
        if let Some(name) = &self.references {
            self.kind = data.schema.table(name).and_then(Table::only_key).ok_or_else(|| name.clone())?.kind;
        }
        let inner = self.fields.iter_mut().flatten().map(|(_, field)| field);
        self.item.as_deref_mut().into_iter().chain(inner).try_for_each(|input| input.link(data))
    }

    pub fn label(&self, name: &str) -> String {
        self.label.clone().unwrap_or_else(|| locale::label(name))
    }

    /// Only a box for a link shows the person the address. A picker shows a name, and grants nothing.
    pub fn grants_host(&self) -> bool {
        self.address && self.kind == Kind::Link && self.choices.is_empty() && self.references.is_none()
    }

    pub fn is_required(&self) -> bool {
        !self.optional && !self.nullable && self.default.is_none()
    }

    /// The value of what was typed. A blank gives None where the input can simply be left out.
    pub fn read(&self, name: &str, typed: &Typed, locale: &Locale) -> Result<Option<Value>> {
        let wrong = |must: String| invalid(name, format!("{} must be {must}.", self.label(name)));
        let texts = match typed {
            Typed::Many(names) if self.kind == Kind::Tags => return Ok(Some(names.clone().into())),
            Typed::One(names) if self.kind == Kind::Tags => return Ok(Some(tags::split(names).into())),
            Typed::Many(texts) => texts.iter().map(String::as_str).collect(),
            Typed::One(text) if self.item.is_some() => text.lines().collect(),
            Typed::One(text) => vec![text.as_str()],
        };
        let mut texts = texts.into_iter().filter(|text| !text.trim().is_empty());
        let one = |input: &Self, text: &str| match input.choices.iter().find(|choice| plain(choice) == text) {
            Some(choice) => Ok(choice.clone()),
            None if input.fields.is_some() => serde_json::from_str(text).map_err(|_| wrong("JSON".into())),
            None if input.references.is_some() && input.kind == Kind::Text => Ok(text.into()),
            None => locale.read(text, input.kind).map_err(wrong),
        };
        if let Some(item) = &self.item {
            let items: Vec<_> = texts.map(|text| one(item, text)).collect::<Result<_>>()?;
            return Ok((!items.is_empty() || self.is_required()).then(|| items.into()));
        }
        match texts.next() {
            Some(text) => one(self, text).map(Some),
            None if self.nullable => Ok(Some(Value::Null)),
            None if self.default_sql.as_deref() == Some("''") => Ok(Some("".into())),
            None if self.default.is_some() || (self.optional && !self.not_null) => Ok(None),
            None => Err(invalid(name, format!("{} is required.", self.label(name)))),
        }
    }

    fn validate(&self, name: &str, value: &Value, data: &Data, locale: &Locale) -> Result<Value> {
        let wrong = |must: &str| invalid(name, format!("{} must be {must}.", self.label(name)));
        let valid = if let Some(item) = &self.item {
            let items = value.as_array().ok_or_else(|| wrong("a list"))?;
            items.iter().map(|value| item.validate(name, value, data, locale)).collect::<Result<_>>()?
        } else if let Some(fields) = &self.fields {
            let object = value.as_object().ok_or_else(|| wrong("an object"))?;
            validate(fields, object, data, locale).map_err(|error| error.on_field(name))?.into()
        } else {
            self.scalar(value).ok_or_else(|| wrong(self.kind.expectation()))?
        };
        if self.kind == Kind::Tags && valid.as_array().is_some_and(|names| names.len() > MAX_TAGS) {
            return Err(wrong(&format!("{MAX_TAGS} names at most")));
        }
        if self.kind == Kind::Rating && valid.as_i64().is_some_and(|n| !(0..=self.stars().into()).contains(&n)) {
            return Err(wrong(&format!("up to {} stars", self.stars())));
        }
        if !self.choices.is_empty() && !self.choices.contains(&valid) {
            return Err(wrong(&format!("one of: {}", self.choices.iter().map(plain).collect::<Vec<_>>().join(", "))));
        }
        if let Some(table) = self.references.as_deref().and_then(|name| data.schema.table(name))
            && let Some(key) = table.only_key()
        {
            let find = format!("select 1 from {} where {} = ?", quote(&table.name), quote(&key.name));
            if data.select(&Sql::new(find, [valid.clone()]))?.rows.is_empty() {
                return Err(wrong(&format!("one of the {}", locale::label(&table.name).to_lowercase())));
            }
        }
        match self.rules.iter().find(|rule| !rule.holds(&valid)) {
            Some(Rule { message: Some(message), .. }) => Err(invalid(name, message.clone())),
            Some(rule) => {
                Err(invalid(name, format!("{} must {}.", self.label(name), rule.demand(&valid, self.kind, locale))))
            }
            None => Ok(valid),
        }
    }

    /// The value in its one stored spelling.
    pub fn scalar(&self, value: &Value) -> Option<Value> {
        match self.kind {
            Kind::Image => value.as_str().filter(|text| kind::is_attached(text)).map(Value::from),
            Kind::Link => kind::link(value.as_str()?).map(Value::from),
            Kind::Tags => tags::names(value).map(Value::from),
            Kind::Text | Kind::Markdown | Kind::File => {
                value.as_str().map(|text| if self.trim { text.trim() } else { text }.into())
            }
            Kind::Integer | Kind::Money | Kind::Rating => {
                let whole = value.as_f64().filter(|n| n.fract() == 0.0 && n.abs() <= MAX_SAFE_INTEGER as f64);
                whole.map(|number| (number as i64).into())
            }
            Kind::Real | Kind::Percent => value.is_number().then(|| value.clone()),
            // A computed column gives 0 or 1.
            Kind::Boolean => (value.is_boolean() || *value == 0 || *value == 1).then(|| locale::is_true(value).into()),
            Kind::Date => value.as_str().and_then(kind::date).map(|_| value.clone()),
            Kind::Datetime => Some(kind::spell(value.as_str()?.parse().ok()?).into()),
            Kind::Time => whittle_locale::read::time(value.as_str()?).map(|time| kind::spell_time(time).into()),
        }
    }
}

impl Rule {
    fn holds(&self, value: &Value) -> bool {
        let text = value.as_str().unwrap_or_default();
        let size = value.as_f64().unwrap_or_else(|| value.as_array().map_or(text.chars().count(), Vec::len) as f64);
        match self.test {
            Test::Min => size >= self.bound,
            Test::Max => size <= self.bound,
            Test::Above => size > self.bound,
            Test::Below => size < self.bound,
            Test::Email => text.split_once('@').is_some_and(|(user, host)| !user.is_empty() && host.contains('.')),
            Test::Url => {
                ["http://", "https://"].iter().any(|scheme| text.len() > scheme.len() && text.starts_with(scheme))
            }
        }
    }

    /// As JSON Schema says it, of a value of that type.
    pub fn keyword(&self, of: &Value) -> Option<(&'static str, Value)> {
        let keyword = match (self.test, of.as_str()?) {
            (Test::Email, _) => return Some(("format", "email".into())),
            (Test::Min, "string") => "minLength",
            (Test::Max, "string") => "maxLength",
            (Test::Min, "array") => "minItems",
            (Test::Max, "array") => "maxItems",
            (Test::Url, _) | (_, "string" | "array") => return None,
            (Test::Min, _) => "minimum",
            (Test::Max, _) => "maximum",
            (Test::Above, _) => "exclusiveMinimum",
            (Test::Below, _) => "exclusiveMaximum",
        };
        Some((keyword, if self.bound.fract() == 0.0 { (self.bound as i64).into() } else { self.bound.into() }))
    }

    /// Completes "… must".
    fn demand(&self, value: &Value, kind: Kind, locale: &Locale) -> String {
        let side = match self.test {
            Test::Email => return "be an email address".into(),
            Test::Url => return "be a web address, starting with https://".into(),
            Test::Min => "at least",
            Test::Max => "at most",
            Test::Above => "above",
            Test::Below => "below",
        };
        let plural = if self.bound == 1.0 { "" } else { "s" };
        match value {
            Value::String(_) => format!("have {side} {} character{plural}", self.bound),
            Value::Array(_) => format!("have {side} {} item{plural}", self.bound),
            _ => format!("be {side} {}", locale.show(&self.bound.into(), kind)),
        }
    }
}

pub(crate) fn find<'i>(inputs: &'i Inputs, name: &str) -> Result<&'i Input> {
    let known = || suggest(name, inputs.iter().map(|(name, _)| name));
    let found = inputs.iter().find(|(known, _)| known == name).map(|(_, input)| input);
    found.ok_or_else(|| Error::new(Code::Invalid, format!("There is no input called {name}. {}", known())))
}

/// Gives the values with their defaults filled in. An unknown name is an error, never dropped.
pub(crate) fn validate(inputs: &Inputs, given: &Object, data: &Data, locale: &Locale) -> Result<Object> {
    given.keys().try_for_each(|name| find(inputs, name).map(drop))?;
    let mut valid = Object::new();
    for (name, input) in inputs {
        let value = match (given.get(name), &input.default) {
            (Some(Value::Null), _) if input.nullable => Value::Null,
            (Some(value), _) if !value.is_null() => input.validate(name, value, data, locale)?,
            (_, Some(default)) => default.clone(),
            (None, _) if input.optional => continue,
            (Some(_), _) if input.optional && !input.not_null => continue,
            (None, _) if input.nullable => Value::Null,
            _ => return Err(invalid(name, format!("{} is required.", input.label(name)))),
        };
        valid.insert(name.clone(), value);
    }
    Ok(valid)
}

fn invalid(field: &str, message: String) -> Error {
    Error::new(Code::Invalid, message).on_field(field)
}
