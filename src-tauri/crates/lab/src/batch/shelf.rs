//! The results of the Lab's own experiments, in `whittle.db`. They go when their experiment does.

use std::collections::{HashMap, HashSet};

use rusqlite::{OptionalExtension, params};
use serde_json::{Value, json};
use whittle_models::{Cleared, Confirmation, ModelId};
use whittle_store::{Classification, Result, Store};

use super::{
    plan::{Plan, Slot},
    record::{Record, Records},
};
use crate::{experiment::ExperimentId, transcript::Transcript};

/// In bytes of JSON.
const LONGEST_TRANSCRIPT: usize = 256 << 10;
/// For all of an experiment's transcripts, so one of very many runs keeps less of each.
const MOST_BYTES: usize = 1 << 30;
/// Results that an edit has outdated are kept, up to this many, in case the edit is taken back.
const MOST_OUTDATED: u32 = 1_000;

/// With no experiment, it is empty and keeps nothing.
#[derive(Clone, Copy)]
pub(super) struct Shelf<'a>(pub &'a Store, pub Option<ExperimentId>);

impl Shelf<'_> {
    /// Those of the plan's runs. A check that is new or edited is judged on the kept transcript.
    pub fn records(self, plan: &Plan) -> Result<Records> {
        let mut stored: HashMap<String, String> = {
            let db = self.0.db.lock();
            let mut select = db.prepare_cached("select key, record from cell_runs where experiment = ?")?;
            select.query_map([self.1], |row| row.try_into())?.collect::<Result<_, _>>()?
        };
        let (mut records, mut judged) = (Records::new(), Vec::new());
        for (slot, before) in plan.slots.iter().filter_map(|slot| Some((slot, stored.remove(&slot.key)?))) {
            let mut record: Record = serde_json::from_str(&before)?;
            if !record.shortened
                && record.is_unjudged(plan, slot)
                && let Some(transcript) = self.transcript(&slot.key)?
            {
                record.judge(plan, slot, &transcript);
                judged.push((serde_json::to_string(&record)?, &slot.key, before));
            }
            records.insert(slot.key.clone(), record);
        }
        if !judged.is_empty() {
            let mut db = self.0.db.lock();
            let transaction = db.transaction()?;
            // A batch may have put a newer one there meanwhile.
            let update = "update cell_runs set record = ? where experiment = ? and key = ? and record = ?";
            for (record, key, before) in judged {
                transaction.prepare_cached(update)?.execute(params![record, self.1, key, before])?;
            }
            transaction.commit()?;
        }
        Ok(records)
    }

    /// The positions of the answers that are not the plan's.
    pub fn outdated(self, plan: &Plan) -> Result<HashSet<String>> {
        let select = "select record ->> 'position' from cell_runs
                      where experiment = ? and key not in (select value from json_each(?)) and record ->> 'failure' is null";
        let (keys, db) = (keys_of(&plan.slots), self.0.db.lock());
        Ok(db.prepare_cached(select)?.query_map(params![self.1, keys], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    pub fn transcript(self, key: &str) -> Result<Option<Transcript>> {
        let select =
            "select transcript from cell_transcripts join cell_runs using (id) where experiment = ? and key = ?";
        let text: Option<String> =
            self.0.db.lock().prepare_cached(select)?.query_row(params![self.1, key], |row| row.get(0)).optional()?;
        Ok(text.map(|text| serde_json::from_str(&text)).transpose()?)
    }

    /// In place of any earlier result. It marks the record if its transcript had to be shortened.
    pub fn keep(self, plan: &Plan, key: &str, record: &mut Record, transcript: Option<&Transcript>) -> Result<()> {
        let Some(experiment) = self.1 else { return Ok(()) };
        let mut text = transcript.map(serde_json::to_string).transpose()?;
        let room = LONGEST_TRANSCRIPT.min(MOST_BYTES / plan.slots.len());
        if text.as_ref().is_some_and(|text| text.len() > room) {
            (text, record.shortened) = (transcript.map(|whole| shortened(whole, room)), true);
        }
        let row = params![experiment, key, serde_json::to_string(record)?];
        let mut db = self.0.db.lock();
        let transaction = db.transaction()?;
        let id = transaction
            .prepare_cached("insert or replace into cell_runs (experiment, key, record) values (?, ?, ?)")?
            .insert(row)?;
        if let Some(text) = text {
            transaction.prepare_cached("insert into cell_transcripts values (?, ?)")?.execute(params![id, text])?;
        }
        Ok(transaction.commit()?)
    }

    pub fn amend(self, key: &str, record: &Record) -> Result<()> {
        let update = "update cell_runs set record = ? where experiment = ? and key = ?";
        let row = params![serde_json::to_string(record)?, self.1, key];
        Ok(self.0.db.lock().prepare_cached(update)?.execute(row).map(drop)?)
    }

    /// Before a batch: drops the oldest of the outdated results.
    pub fn make_room(self, plan: &Plan) -> Result<()> {
        let Some(experiment) = self.1 else { return Ok(()) };
        let delete = "delete from cell_runs where id in (
                        select id from cell_runs where experiment = ? and key not in (select value from json_each(?))
                        order by id desc limit -1 offset ?)";
        Ok(self.0.db.lock().execute(delete, params![experiment, keys_of(&plan.slots), MOST_OUTDATED]).map(drop)?)
    }

    /// Drops the plan's own results from one of its models.
    pub fn clear(self, plan: &Plan, model: usize) -> Result<()> {
        let keys = keys_of(plan.slots.iter().filter(|slot| slot.model == model));
        let delete = "delete from cell_runs where experiment = ? and key in (select value from json_each(?))";
        Ok(self.0.db.lock().execute(delete, params![self.1, keys]).map(drop)?)
    }

    pub fn classification(self) -> Result<Option<Classification>> {
        let select = "select classification from experiments where id = ?";
        Ok(self.0.db.lock().prepare_cached(select)?.query_row([self.1], |row| row.get(0)).optional()?)
    }

    pub fn confirmation(self, model: &ModelId) -> Result<Option<Confirmation>> {
        let select = "select confirmation from experiment_confirmations where experiment = ? and route = ?";
        Ok(self.0.db.lock().query_row(select, params![self.1, model.route()], |row| row.get(0)).optional()?)
    }

    pub fn keep_confirmation(self, cleared: &Cleared) -> Result<()> {
        if let Some((experiment, confirmation)) = self.1.zip(cleared.confirmation()) {
            let row = params![experiment, cleared.model().route(), confirmation];
            self.0.db.lock().execute("insert or replace into experiment_confirmations values (?, ?, ?)", row)?;
        }
        Ok(())
    }
}

/// As a JSON array.
fn keys_of<'a>(slots: impl IntoIterator<Item = &'a Slot>) -> String {
    slots.into_iter().map(|slot| slot.key.as_str()).collect::<Value>().to_string()
}

/// Every moment stays, as verdicts point to them. The longest texts are cut until the whole fits.
fn shortened(transcript: &Transcript, room: usize) -> String {
    fn cut(field: &mut Value, most: usize) {
        let text = field.as_str().map_or_else(|| field.to_string(), str::to_owned);
        if text.len() > most {
            *field = format!("{}…", &text[..text.floor_char_boundary(most)]).into();
        }
    }
    let (mut whole, mut most) = (json!(transcript), room);
    loop {
        most /= 2;
        cut(&mut whole["answer"], most);
        for moment in whole["moments"].as_array_mut().into_iter().flatten() {
            moment["what"].as_object_mut().into_iter().flatten().for_each(|(_, field)| cut(field, most));
        }
        let text = whole.to_string();
        if text.len() <= room || most <= 64 {
            return text;
        }
    }
}
