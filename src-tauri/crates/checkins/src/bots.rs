//! Adding, changing and showing bots.

use std::ops::RangeInclusive;

use serde_json::Value;
use whittle_gate::Place;
use whittle_items::BotId;
use whittle_locale::{fold, line};
use whittle_models::{Confirmation, ModelId, RoutingPreview};
use whittle_runner::Scope;
use whittle_schedule::Schedule;
use whittle_store::{Cadence, Change, Classification, Code, Error, Result};

use crate::{Bot, Bots, Form, Source, SourceId, record::Record, sources};

const SUBJECT: &str = "bot:";
const MINUTES: RangeInclusive<u32> = 60..=1440;
const LONGEST_NAME: usize = 40;
const LONGEST_FOCUS: usize = 2000;

/// What a conversation with a bot, or one of its tasks, takes from it.
pub struct Profile {
    pub id: BotId,
    pub name: String,
    pub focus: String,
    pub model: Option<ModelId>,
    pub scope: Scope,
    pub classification: Classification,
    pub confirmation: Option<Confirmation>,
}

/// The bot whose check-ins a schedule's subject stands for.
pub fn bot_of(subject: &str) -> Option<BotId> {
    subject.strip_prefix(SUBJECT)?.parse().ok().map(BotId)
}

fn subject_of(bot: BotId) -> String {
    format!("{SUBJECT}{}", bot.0)
}

impl Bots {
    /// By name.
    pub fn list(&self) -> Result<Vec<Bot>> {
        let (records, are_on) = (self.records()?, self.settings()?.is_on);
        let all = self.sources_among(records.iter().flat_map(|record| &record.sources))?;
        records.into_iter().map(|record| self.describe_with(record, &all, are_on)).collect()
    }

    /// In any case.
    pub fn find(&self, name: &str) -> Result<BotId> {
        let (db, wanted) = (self.store.db.lock(), name.trim().to_lowercase());
        for bot in db.prepare_cached("select id, name from bots")?.query_map([], |row| row.try_into())? {
            let (id, name): (u32, String) = bot?;
            if name.to_lowercase() == wanted {
                return Ok(BotId(id));
            }
        }
        Err(Error::new(Code::NotFound, format!("There is no bot {name:?}. `whittle bot` lists them.")))
    }

    pub fn get(&self, id: BotId) -> Result<Bot> {
        self.describe(self.record(id)?)
    }

    pub fn name(&self, id: BotId) -> Result<String> {
        Ok(self.record(id)?.name)
    }

    /// Each bot that Whittle has paused, with its name and the reason.
    pub fn halted(&self) -> Result<Vec<(BotId, String, String)>> {
        Ok(self.records()?.into_iter().filter_map(|bot| Some((bot.id, bot.name, bot.pause_reason?))).collect())
    }

    pub fn profile(&self, id: BotId) -> Result<Profile> {
        let Record { name, focus, model, confirmation, sources, .. } = self.record(id)?;
        let sources = self.watched(&sources)?;
        let (scope, classification) = (sources::scope(&sources), sources::classification(&sources));
        Ok(Profile { id, name, focus, model, scope, classification, confirmation })
    }

    /// For a form that is not saved yet.
    pub fn routing(&self, bot: Option<BotId>, model: Option<&str>, sources: &[SourceId]) -> Result<RoutingPreview> {
        let confirmation = bot.map(|bot| self.record(bot)).transpose()?.and_then(|bot| bot.confirmation);
        let (model, sources) = (read_model(model.unwrap_or_default())?, self.watched(sources)?);
        Ok(self.parts.models.preview_resumed(model.as_ref(), sources::classification(&sources), confirmation.as_ref()))
    }

    pub fn add(&self, place: Place, form: Form) -> Result<Bot> {
        self.change(place, None, Form { name: form.name.clone().or(Some(String::new())), ..form })
    }

    pub fn edit(&self, place: Place, id: BotId, form: Form) -> Result<Bot> {
        self.change(place, Some(id), form)
    }

    /// Its runs stay in the ledger.
    pub fn remove(&self, id: BotId) -> Result<()> {
        let (_editing, name) = (self.editing.lock(), self.name(id)?);
        if self.running.lock().contains_key(&id) {
            return Err(Error::new(Code::Conflict, format!("{name} is checking in. Stop it, and then remove it.")));
        }
        if let Some(schedule) = self.schedule(id)? {
            self.scheduler()?.remove(schedule.id)?;
        }
        self.store.db.lock().execute("delete from bots where id = ?", [id.0])?;
        self.announce();
        self.store.changes.announce(Change::Items);
        Ok(())
    }

    fn change(&self, place: Place, id: Option<BotId>, form: Form) -> Result<Bot> {
        let _editing = self.editing.lock();
        let mut bot = id.map_or_else(|| Ok(blank()), |id| self.record(id))?;
        let schedule = self.schedule(bot.id)?.filter(|schedule| schedule.state.fires());
        let is_on = form.is_on.unwrap_or(schedule.is_some());
        let (was_paused, is_renamed) = (bot.paused, form.name.is_some());
        self.fill_in(&mut bot, form, is_on)?;
        {
            let mut db = self.store.db.lock();
            let transaction = db.transaction()?;
            if id.is_none() {
                let insert = "insert into bots (name) values (?) returning id";
                bot.id = BotId(transaction.query_row(insert, [&bot.name], |row| row.get(0))?);
            }
            bot.save(&transaction)?;
            if was_paused && !bot.paused {
                transaction.execute("update check_ins set signed_out = '[]' where bot = ?", [bot.id.0])?;
            }
            transaction.commit()?;
        }
        if is_on {
            let (subject, cadence) = (subject_of(bot.id), Cadence::Interval { minutes: bot.minutes });
            self.scheduler()?.set(place, &subject, &Value::Null, &cadence)?;
        } else if let Some(schedule) = schedule {
            self.scheduler()?.turn_off(schedule.id)?;
        }
        self.announce();
        if is_renamed {
            self.store.changes.announce(Change::Items);
        }
        self.describe(bot)
    }

    fn fill_in(&self, bot: &mut Record, form: Form, is_on: bool) -> Result<()> {
        let is_rerouted = form.is_on.is_some() || form.model.is_some() || form.sources.is_some();
        if let Some(name) = form.name {
            bot.name = line(&name, usize::MAX);
            if !(1..=LONGEST_NAME).contains(&bot.name.chars().count()) {
                return Err(invalid("name", format!("Give the bot a name of 1 to {LONGEST_NAME} characters.")));
            }
            if self.records()?.iter().any(|other| other.id != bot.id && fold(&other.name) == fold(&bot.name)) {
                let message = format!("There is a bot called {} already. Pick another name.", bot.name);
                return Err(Error::new(Code::Conflict, message).on_field("name"));
            }
        }
        if let Some(focus) = form.focus {
            if focus.chars().count() > LONGEST_FOCUS {
                return Err(invalid("focus", format!("A focus has {LONGEST_FOCUS} characters at most. Shorten it.")));
            }
            bot.focus = focus.trim().into();
        }
        if let Some(model) = form.model {
            bot.model = read_model(&model)?;
        }
        if let Some(mut sources) = form.sources {
            sources.sort();
            sources.dedup();
            self.check_sources(&sources)?;
            bot.sources = sources;
        }
        bot.minutes = form.minutes.unwrap_or(bot.minutes);
        if !MINUTES.contains(&bot.minutes) {
            return Err(invalid("minutes", "A bot checks in every 60 to 1,440 minutes. Choose one of those.".into()));
        }
        if let Some(paused) = form.paused {
            (bot.paused, bot.pause_reason) = (paused, None);
        }
        bot.muted = form.muted.unwrap_or(bot.muted);

        let (confirmed, sources) = (form.cloud_confirmed == Some(true), self.watched(&bot.sources)?);
        let (model, earlier) = (bot.model.as_ref(), bot.confirmation.as_ref());
        match self.parts.models.resume(model, sources::classification(&sources), earlier, confirmed) {
            Ok(cleared) if confirmed => bot.confirmation = cleared.confirmation().cloned(),
            Err(error) if error.code == Code::Unconfirmed && is_on && is_rerouted => return Err(error),
            // The bot shows any other trouble with its route, which can be mended without changing the bot.
            _ => {}
        }
        Ok(())
    }

    fn schedule(&self, id: BotId) -> Result<Option<Schedule>> {
        Ok(self.scheduler()?.of(&subject_of(id))?.pop())
    }

    fn describe(&self, record: Record) -> Result<Bot> {
        let sources = self.sources_among(&record.sources)?;
        self.describe_with(record, &sources, self.settings()?.is_on)
    }

    /// `known` has at least the bot's own sources.
    fn describe_with(&self, record: Record, known: &[Source], are_on: bool) -> Result<Bot> {
        let Record { id, name, focus, model, confirmation, sources, minutes, paused, pause_reason, muted } = record;
        let (sources, schedule) =
            (sources::together(known, &sources), self.schedule(id)?.filter(|it| it.state.fires()));
        let classification = sources::classification(&sources);
        let routing = self.parts.models.preview_resumed(model.as_ref(), classification, confirmation.as_ref());
        let (is_on, is_held) = (schedule.is_some(), paused || !are_on);
        let next = schedule.filter(|_| !is_held).and_then(|it| it.next(&self.store.clock.local(), 1).pop());
        let last = self.last(id)?;
        Ok(Bot { id, name, focus, model, sources, routing, is_on, minutes, paused, pause_reason, muted, last, next })
    }
}

fn blank() -> Record {
    let (name, focus, model, confirmation, sources, paused, pause_reason, muted) = Default::default();
    let (id, minutes) = (BotId(0), *MINUTES.start());
    Record { id, name, focus, model, confirmation, sources, minutes, paused, pause_reason, muted }
}

fn read_model(text: &str) -> Result<Option<ModelId>> {
    let named = Some(text.trim()).filter(|text| !text.is_empty());
    named.map(|text| text.parse().map_err(|error: Error| error.on_field("model"))).transpose()
}

fn invalid(field: &str, message: String) -> Error {
    Error::new(Code::Invalid, message).on_field(field)
}
