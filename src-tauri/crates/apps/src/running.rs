//! A release at work on a database: the live one, or a scratch one during a check.

use std::{cell::RefCell, sync::Arc};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;
use whittle_gate::Effect;
use whittle_store::{Code, Error, Result};

use crate::{
    PageLink,
    builtin::Verb,
    data::Data,
    input::{self, Inputs},
    locale::Locale,
    page::Route,
    problem::{Failure, fault, suggest},
    reach::Stubs,
    release::{LIMITS, Release},
    session::Session,
    view::Object,
};

pub(crate) struct Running {
    pub release: Arc<Release>,
    pub data: Data,
    pub operations: Vec<Operation>,
    pub routes: Vec<Route>,
    /// What an `external` reaches. Only examples have any.
    pub stubs: Option<Stubs>,
    /// The first lines given to `console`, which a failed example reports.
    pub log: RefCell<Vec<String>>,
}

pub(crate) struct Operation {
    pub name: String,
    pub description: String,
    pub effect: Effect,
    pub inputs: Inputs,
    pub builtin: Option<(String, Verb)>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct OperationSummary {
    pub name: String,
    pub description: String,
    pub effect: Effect,
}

impl Running {
    pub fn new(release: Arc<Release>, data: Data) -> Result<Self> {
        let mut app = Self::unlinked(release, data);
        app.link()?;
        Ok(app)
    }

    /// With no operations or pages yet, for a database whose schema is still an older one.
    pub fn unlinked(release: Arc<Release>, data: Data) -> Self {
        Self { release, data, operations: Vec::new(), routes: Vec::new(), stubs: None, log: RefCell::default() }
    }

    /// Works out the operations and pages, which depend on both the code and the schema.
    pub fn link(&mut self) -> Result<()> {
        self.data.schema.limit_tags(&self.release.manifest);
        let (mut operations, mut routes) = (Vec::new(), Vec::new());
        for definition in &self.release.definitions {
            let Some(name) = definition.name.clone() else { continue };
            let mut inputs = definition.inputs.clone();
            for (_, input) in &mut inputs {
                input.link(&self.data).map_err(|table| {
                    let known = suggest(&table, self.data.schema.table_names());
                    fault(format!("{name} has z.ref(\"{table}\"), which is not a table with a single key. {known}"))
                })?;
                input.suggests.as_deref().map(|from| self.suggested(from)).transpose()?;
            }
            let description = definition.title.clone();
            match (&definition.path, definition.effect) {
                (Some(path), _) => routes.push(Route::new(name, path, description, inputs)),
                (_, Some(effect)) => operations.push(Operation { name, description, effect, inputs, builtin: None }),
                _ => {}
            }
        }
        for table in &self.data.schema.tables {
            let offered = Verb::ALL.into_iter().filter(|&verb| self.release.manifest.offers(&table.name, verb));
            operations.extend(offered.map(|verb| Operation {
                name: verb.name(&table.name),
                description: verb.description(&table.name),
                effect: verb.effect(),
                inputs: verb.inputs(table),
                builtin: Some((table.name.clone(), verb)),
            }));
        }
        (self.operations, self.routes) = (operations, routes);
        Ok(())
    }

    pub fn operation(&self, name: &str) -> Result<&Operation> {
        self.operations.iter().find(|operation| operation.name == name).ok_or_else(|| {
            let is_off = |table: &str| Verb::ALL.iter().any(|verb| verb.name(table) == name);
            let advice = match self.data.schema.table_names().any(is_off) {
                true => "app.toml turns it off.".to_owned(),
                false => suggest(name, self.operations.iter().map(|operation| &operation.name)),
            };
            Error::new(Code::NotFound, format!("There is no operation {name}. {advice}"))
        })
    }

    /// The pages that need no parameter: the home page, then the rest in the order of the source.
    pub fn page_links(&self) -> Vec<PageLink> {
        let standalone = self.routes.iter().filter(|route| route.stands_alone() && !self.is_card(&route.path));
        let mut pages: Vec<_> =
            standalone.map(|route| PageLink { path: route.path.clone(), title: route.title.clone() }).collect();
        pages.sort_by_key(|page| page.path != "/");
        pages
    }

    pub fn summaries(&self) -> Vec<OperationSummary> {
        let summary = |Operation { name, description, effect, .. }: &Operation| OperationSummary {
            name: name.clone(),
            description: description.clone(),
            effect: *effect,
        };
        self.operations.iter().map(summary).collect()
    }

    /// Every way in starts here, so that each has the same limits.
    pub fn begin_call(&self) {
        self.data.begin_call(LIMITS.time);
    }

    /// Gives the result as JSON.
    pub fn call(&self, name: &str, input: &Value) -> Result<String, Failure> {
        self.begin_call();
        let operation = self.operation(name)?;
        let input = self.validate(&operation.inputs, input)?;
        let work = || self.perform(operation, input);
        match operation.effect {
            Effect::Read => work(),
            Effect::Write => self.data.as_one_step(&operation.description, || self.data.atomically(work)),
            Effect::External => self.data.as_one_step(&operation.description, work),
        }
    }

    /// The operation's own work, with no transaction or step of undo around it. `input` has been validated.
    pub fn perform(&self, operation: &Operation, input: Object) -> Result<String, Failure> {
        match operation.builtin.as_ref().and_then(|(table, verb)| Some((self.data.schema.table(table)?, verb))) {
            Some((table, verb)) => Ok(verb.run(&self.data, table, input)?),
            None => Session::run(self, operation.effect, &operation.name, input.into()),
        }
    }

    pub fn validate(&self, inputs: &Inputs, given: &Value) -> Result<Object> {
        match given {
            Value::Object(given) => input::validate(inputs, given, &self.data, &self.locale()),
            Value::Null => input::validate(inputs, &Object::new(), &self.data, &self.locale()),
            _ => Err(Error::new(Code::Invalid, r#"The input must be an object, such as {"id": 1}."#)),
        }
    }

    pub fn locale(&self) -> Locale {
        Locale::new(self.data.region(), self.release.manifest.currency(), &self.data.now())
    }
}
