//! An app as a tester uses it: its shapes laid open, a clock of its own, and stubs in place of the world.

use jiff::ZonedDateTime;
use serde_json::{Value, json};
use tempfile::TempDir;
use whittle_gate::{Caller, Effect, Place};
use whittle_store::{AppId, Clock, Error, Result};

use crate::{
    Apps, Kind, PageLink,
    builtin::{self, Verb},
    data::{self, Data},
    grants::{Declared, ProposedSchedule},
    input::Inputs,
    problem::Failure,
    reach::{Stubs, web},
    running::Running,
    view::{Object, Page, Submission},
};

/// It sees what an example would, in British English, and reaches nothing outside the app.
pub struct Trial {
    running: Running,
    clock: Clock,
}

/// What a table holds, or an operation or a page takes.
#[derive(Clone, Debug)]
pub struct Outline {
    /// Of a page, its path.
    pub name: String,
    pub description: String,
    pub slots: Vec<Slot>,
}

#[derive(Clone, Debug)]
pub struct Slot {
    pub name: String,
    pub label: String,
    pub kind: Kind,
    pub required: bool,
    /// It takes a list.
    pub many: bool,
    pub choices: Vec<Value>,
    pub references: Option<String>,
    pub key: bool,
    /// The host fills it in.
    pub kept: bool,
}

impl Apps {
    /// What `work` writes stays in the live app.
    pub fn try_live<T>(&self, place: Place, app: &AppId, work: impl FnOnce(&Trial) -> T) -> Result<T> {
        let done = self.pass(Caller::Person(place), app, None, "data:try", Effect::Write, &Value::Null, |live, _| {
            Ok(work(&Trial::open(live, &self.data_path(app))?))
        });
        // What it has cached is older than those writes.
        *self.open.slot(app).lock() = None;
        done
    }

    pub fn try_copy<T>(&self, place: Place, app: &AppId, work: impl FnOnce(&Trial) -> T) -> Result<T> {
        let within = self.store.root.app(app);
        let folder = TempDir::new_in(&within).map_err(Error::file("write in", &within))?;
        let copy = folder.path().join("data.db");
        let trial = self.read(Caller::Person(place), app, "data:try", &Value::Null, |live| {
            data::copy(&self.data_path(app), &copy).and_then(|()| Trial::open(live, &copy))
        })?;
        Ok(work(&trial))
    }
}

impl Trial {
    fn open(live: &Running, database: &std::path::Path) -> Result<Self> {
        let clock = crate::check::start_clock();
        let mut running = Running::new(live.release.clone(), Data::open(database, clock.clone())?)?;
        running.stubs = Some(Stubs::new(live.release.manifest.capabilities.clone()));
        Ok(Self { running, clock })
    }

    /// It starts where an example's does.
    pub fn now(&self) -> ZonedDateTime {
        self.clock.local()
    }

    pub fn set_clock(&self, to: ZonedDateTime) {
        self.clock.set(to);
    }

    pub fn tables(&self) -> Vec<Outline> {
        let outline = |table: &data::schema::Table| {
            let mut outline = outline(&table.name, "", &Verb::Create.inputs(table));
            for slot in &mut outline.slots {
                slot.key = table.keys().any(|key| key.name == slot.name);
                slot.kept |= slot.key && slot.kind == Kind::Integer && slot.references.is_none();
            }
            outline
        };
        self.running.data.schema.tables.iter().map(outline).collect()
    }

    /// The app's own, without the five that each table has.
    pub fn operations(&self) -> Vec<(Effect, Outline)> {
        let own = self.running.operations.iter().filter(|operation| operation.builtin.is_none());
        own.map(|it| (it.effect, outline(&it.name, &it.description, &it.inputs))).collect()
    }

    /// Of any operation.
    pub fn operation(&self, name: &str) -> Result<Outline> {
        self.running.operation(name).map(|it| outline(&it.name, &it.description, &it.inputs))
    }

    pub fn pages(&self) -> Vec<Outline> {
        self.running.routes.iter().map(|route| outline(&route.path, &route.title, &route.parameters)).collect()
    }

    pub fn sidebar(&self) -> Vec<PageLink> {
        self.running.page_links()
    }

    /// The path by which an address's page is declared.
    pub fn route(&self, address: &str) -> Result<&str> {
        Ok(&self.running.route(address)?.0.path)
    }

    pub fn page(&self, address: &str) -> Result<Page> {
        self.running.render(address).map_err(Failure::into_error)
    }

    /// In the order of their keys.
    pub fn rows(&self, table: &str) -> Result<Vec<Object>> {
        let Some(table) = self.running.data.schema.table(table) else { return Ok(Vec::new()) };
        let mut all = builtin::matching(table, &Object::new());
        all.sql += &format!(" order by {}", builtin::key_list(table));
        self.running.begin_call();
        Ok(self.running.data.select(&all)?.objects().collect())
    }

    pub fn input_of(&self, submission: &Submission) -> Result<Object> {
        self.running.input_of(submission)
    }

    pub fn call(&self, name: &str, input: Object) -> Result<Value> {
        let app = &self.running;
        app.pretend_typed(name, &input);
        let result = if app.data.in_transaction() {
            app.begin_call();
            let operation = app.operation(name)?;
            app.perform(operation, app.validate(&operation.inputs, &input.into())?)
        } else {
            app.call(name, &input.into())
        };
        Ok(serde_json::from_str(&result.map_err(Failure::into_error)?)?)
    }

    /// Undoes all that `work` writes. It may not call an `external`.
    pub fn rehearse<T, E: From<Error>>(&self, work: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        self.running.begin_call();
        self.running.data.tentatively(work)
    }

    pub fn declared(&self) -> (&Declared, &[ProposedSchedule]) {
        let manifest = &self.running.release.manifest;
        (&manifest.capabilities, &manifest.schedules)
    }

    /// Answers an address as if the person had typed it, or else every address that the app may fetch.
    pub fn stub(&self, address: Option<&str>, body: &str) -> Result<()> {
        match address {
            Some(address) => {
                self.stubs().grant_typed(web::address(address).into_iter().collect());
                self.stubs().answer("fetch", &json!([address, [200, {}, body]]).to_string())?;
            }
            None => self.stubs().answer_the_rest(body),
        }
        Ok(())
    }

    /// Each notification so far and each reminder that is due, as an example gets them.
    pub fn notices(&self) -> Result<Vec<Value>> {
        let all = [self.stubs().answer("notified", "")?, self.running.due_reminders().map_err(Failure::into_error)?];
        Ok(all.iter().filter_map(Value::as_array).flatten().cloned().collect())
    }

    /// The text of each file that the app has written, by its path.
    pub fn files(&self) -> Result<Object> {
        let mut all = Object::new();
        for folder in &self.declared().0.folders {
            let files = self.stubs().answer("files", &json!([folder.name]).to_string())?;
            all.extend(files.as_object().cloned().unwrap_or_default());
        }
        Ok(all)
    }

    fn stubs(&self) -> &Stubs {
        self.running.stubs.as_ref().expect("a trial is opened with stubs")
    }
}

fn outline(name: &str, description: &str, inputs: &Inputs) -> Outline {
    let slots = inputs.iter().map(|(name, input)| {
        let each = input.item.as_deref().unwrap_or(input);
        Slot {
            name: name.clone(),
            label: input.label(name),
            kind: each.kind,
            required: input.is_required(),
            many: input.item.is_some() || input.kind == Kind::Tags,
            choices: each.choices.clone(),
            references: each.references.clone(),
            key: false,
            kept: input.kept,
        }
    });
    Outline { name: name.to_owned(), description: description.to_owned(), slots: slots.collect() }
}
