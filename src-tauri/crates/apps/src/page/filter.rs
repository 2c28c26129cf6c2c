//! `Filter`: controls for a page's query parameters. Using one only changes the address.

use std::{
    collections::BTreeMap,
    fmt::{self, Display, Formatter},
};

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;
use whittle_gate::Caller;
use whittle_store::Result;

use super::{
    component::{Component, Drawing, Drawn},
    period::Period,
    route::with_query,
};
use crate::{
    Apps, Kind, Target,
    input::{self, Input},
    kind,
    locale::{is_true, plain},
    problem::{fault, suggest},
    running::Running,
    view::{Choice, FormField, Node, Object, Typed},
};

#[derive(Deserialize)]
pub(super) struct Props {
    id: String,
    fields: Option<Vec<String>>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(rename = "FilterNode")]
pub struct Filter {
    pub id: String,
    pub controls: Vec<FilterControl>,
    #[serde(skip)]
    address: String,
    #[serde(skip)]
    values: Object,
    /// Of every control, null where it has none.
    #[serde(skip)]
    defaults: Object,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct FilterControl {
    /// It starts from the parameter's present value.
    pub field: FormField,
    /// That value in words, or blank.
    pub text: String,
    /// It is not at its default, and can go back to it.
    pub changed: bool,
    pub stepper: Option<Stepper>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Stepper {
    /// Such as "month".
    pub unit: String,
    /// The first days of the periods on either side, as they would be typed.
    pub previous: String,
    pub next: String,
    /// What the period that the page opens on is called, such as "This month".
    pub home: String,
}

impl Component for Props {
    fn id(&self) -> Option<&str> {
        Some(&self.id)
    }

    fn draw(&self, page: &Drawing<'_>) -> Result<Node> {
        let declared: Vec<_> = page.route.query().collect();
        if declared.is_empty() {
            return Err(fault(
                "The page has no parameters to filter by. Declare them: page(path, title, { search: z.string().optional() }, …).",
            ));
        }
        let find = |name: &String| {
            let known = || suggest(name, declared.iter().map(|(name, _)| name));
            let found = declared.iter().copied().find(|(known, _)| known == name);
            found.ok_or_else(|| fault(format!("The page has no query parameter {name}. {}", known())))
        };
        let shown = match &self.fields {
            Some(names) => names.iter().map(find).collect::<Result<_>>()?,
            None => declared.clone(),
        };
        let mut filter = Filter {
            id: self.id.clone(),
            controls: Vec::new(),
            address: page.address.to_owned(),
            values: Object::new(),
            defaults: Object::new(),
        };
        for (name, input) in shown {
            let value = page.parameters.get(name).cloned().unwrap_or_default();
            filter.controls.push(control(page.app, name, input, &value)?);
            filter.defaults.insert(name.clone(), page.app.default_of(input)?);
            filter.values.insert(name.clone(), value);
        }
        Ok(Node::Filter(filter))
    }
}

fn control(app: &Running, name: &str, input: &Input, value: &Value) -> Result<FilterControl> {
    let (locale, default) = (app.locale(), app.default_of(input)?);
    let each = input.item.as_deref().unwrap_or(input);
    if each.fields.is_some() || matches!(each.kind, Kind::File | Kind::Image | Kind::Markdown) {
        return Err(fault(format!("There is no filtering by {name}. Name the other parameters in `fields`.")));
    }
    let mut field = app.field(name, input, Some(value))?;
    app.name_chosen(std::slice::from_mut(&mut field))?;
    // A choice that has a default is always one of its choices.
    field.required = input.is_required() || !(default.is_null() || field.many);
    if each.kind == Kind::Boolean && !field.required {
        let choice = |value: &str, label: &str| Choice { value: value.into(), label: label.into() };
        field.choices = vec![choice("true", "Yes"), choice("false", "No")];
        field.initial = Typed::One(if value.is_null() { String::new() } else { is_true(value).to_string() });
    }
    let period = input.period.zip(value.as_str().and_then(kind::date));
    let named = |period: Period, start: Date| {
        let label = period.label(&period.key(start), &locale);
        if period == Period::Week { format!("Week of {label}") } else { label }
    };
    let text = match (period, value) {
        (Some((period, start)), _) => named(period, start),
        _ if each.references.is_some() => field.chosen.iter().map(|row| &*row.label).collect::<Vec<_>>().join(", "),
        (_, Value::Array(items)) => {
            items.iter().map(|item| locale.show(item, each.kind)).collect::<Vec<_>>().join(", ")
        }
        _ => locale.show(value, each.kind),
    };
    let typed = |day: Date| locale.editable(&day.to_string().into(), Kind::Date);
    let home = |period: Period| match default.as_str().and_then(kind::date) {
        Some(start) if start != period.start(app.data.now().date(), locale.week_start()) => {
            format!("Back to {}", named(period, start).replace("Week", "week"))
        }
        _ if period == Period::Day => "Today".to_owned(),
        _ => format!("This {}", format!("{period:?}").to_lowercase()),
    };
    let stepper = period.map(|(period, start)| Stepper {
        unit: format!("{period:?}").to_lowercase(),
        home: home(period),
        previous: typed(start.saturating_sub(period.length())),
        next: typed(start.saturating_add(period.length())),
    });
    Ok(FilterControl { field, text, changed: !input.is_required() && !is_same(value, &default), stepper })
}

fn is_same(value: &Value, default: &Value) -> bool {
    value == default || value.as_f64().is_some_and(|number| default.as_f64() == Some(number))
}

/// A default stays out of the address, so that "this month" moves on with the calendar.
fn change(name: &str, value: Value, default: &Value) -> (String, Value) {
    let is_blank = default.is_null() && (plain(&value).is_empty() || value == json!([]));
    (name.to_owned(), if is_blank || is_same(&value, default) { Value::Null } else { value })
}

impl Apps {
    /// The address of the page at `path` with these parameters as they were typed. None puts one back to its default.
    pub fn filtered<'a>(
        &self,
        caller: Caller,
        app: impl Into<Target<'a>>,
        path: &str,
        typed: &BTreeMap<String, Option<Typed>>,
    ) -> Result<String> {
        self.read(caller, app, "page:filter", &json!(path), |app| {
            app.begin_call();
            let ((route, _), locale) = (app.route(path)?, app.locale());
            let mut changes = Object::new();
            for (name, typed) in typed {
                let input = input::find(&route.parameters, name)?;
                let value = match typed {
                    Some(Typed::Many(texts)) if texts.is_empty() => json!([]),
                    Some(typed) => input.read(name, typed, &locale)?.unwrap_or_default(),
                    None => Value::Null,
                };
                let alone = vec![(name.clone(), input.clone())];
                let mut valid = app.validate(&alone, &json!({ name: value }))?;
                let value = app.settled(input, valid.remove(name).unwrap_or_default())?;
                changes.extend([change(name, value, &app.default_of(input)?)]);
            }
            Ok(with_query(path, &changes))
        })
    }
}

impl Drawn for Filter {
    fn id(&self) -> Option<&str> {
        Some(&self.id)
    }

    fn name(&self) -> (&'static str, Option<&String>) {
        ("filter", None)
    }

    fn value(&self) -> Option<Value> {
        Some(self.values.clone().into())
    }

    fn address_with(&self, values: &Object) -> Option<Result<String>> {
        let one = |(name, value): (&String, &Value)| {
            let stray =
                || fault(format!("{} has no control for {name}. {}", self.id, suggest(name, self.defaults.keys())));
            Ok(change(name, value.clone(), self.defaults.get(name).ok_or_else(stray)?))
        };
        Some(values.iter().map(one).collect::<Result<_>>().map(|changes| with_query(&self.address, &changes)))
    }
}

impl Display for Filter {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let said = |FilterControl { field, text, .. }: &FilterControl| {
            format!("{}: {}", field.label, if text.is_empty() { "All" } else { text })
        };
        writeln!(f, "{}", self.controls.iter().map(said).collect::<Vec<_>>().join("; "))
    }
}
