//! Searches one app's rows, within a fixed time and without running its code.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;
use whittle_gate::{Call, Caller, Effect, Place, Stage};
use whittle_locale::fold;
use whittle_store::{AppId, Code, Result, like_containing};

use crate::{
    Apps, Kind,
    data::{
        Data, Sql,
        schema::{Column, Table},
        tokens::quote,
    },
    locale::{label, plain},
};

const TIME: Duration = Duration::from_millis(150);
/// For a second look, where that was too short.
const PATIENT_TIME: Duration = Duration::from_millis(1500);
const MAX_HITS: usize = 5;
const MAX_WORDS: usize = 6;
/// SQLite limits how deep an expression is.
const MAX_COLUMNS: usize = 100;
/// How many characters of an excerpt come before the match, and how many it has in all.
const LEAD: usize = 20;
const EXCERPT: usize = 120;

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RowsFound {
    pub hits: Vec<RowFound>,
    /// More rows match than are given.
    pub more: bool,
    /// The time ran out, so older rows were not looked at.
    pub stopped_early: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct RowFound {
    pub table: String,
    /// What the person would call the table.
    pub label: String,
    /// Null where the table has no single key.
    pub key: Value,
    /// The row's name.
    pub title: String,
    /// The text that matched, where the title is not all of it.
    pub excerpt: Option<String>,
}

impl Apps {
    /// The newest rows whose text holds every word. An app that was closed is closed again afterwards.
    pub fn search_rows(&self, place: Place, app: &AppId, search: &str, patient: bool) -> Result<RowsFound> {
        let time = if patient { PATIENT_TIME } else { TIME };
        let words: Vec<String> =
            search.split_whitespace().take(MAX_WORDS).map(|word| word.chars().take(60).collect()).collect();
        self.get(app)?;
        if words.is_empty() {
            return Ok(RowsFound::default());
        }
        let (caller, input) = (Caller::Person(place), &json!(search));
        let (stage, operation, effect) = (Stage::Live, "data:search", Effect::Read);
        self.gate.pass(Call { caller, app, release: None, stage, operation, effect, input }, |_| {
            let slot = self.open.glance(app);
            match slot.try_lock_for(time).as_deref() {
                None => Ok(RowsFound { stopped_early: true, ..RowsFound::default() }),
                Some(Some(running)) => scan(&running.data, &words, time),
                Some(None) => self.still_on_disk(app).and_then(|()| scan(&self.open_data(app)?, &words, time)),
            }
        })
    }
}

fn scan(data: &Data, words: &[String], time: Duration) -> Result<RowsFound> {
    let deadline = Instant::now() + time;
    data.begin_call(time);
    // The smallest first, so that the largest get the time that they leave.
    let mut tables: Vec<_> = data.schema.tables.iter().collect();
    tables.sort_by_cached_key(|table| {
        let last = Sql::new(format!("select max(rowid) from {}", quote(&table.name)), []);
        data.value(&last, Effect::Read).ok().and_then(|last| last.as_i64())
    });
    let (mut found, mut by_table) = (RowsFound::default(), Vec::new());
    for (at, table) in tables.iter().enumerate() {
        data.begin_call(deadline.saturating_duration_since(Instant::now()) / (tables.len() - at) as u32);
        let mut hits = Vec::new();
        match scan_table(data, table, words, &mut hits) {
            Err(error) if error.code == Code::Limit => found.stopped_early = true,
            outcome => outcome?,
        }
        by_table.extend(hits.into_iter().enumerate());
    }
    // Rows that match by name lead, and the tables take turns.
    by_table.sort_by_key(|(turn, hit)| (hit.excerpt.is_some(), *turn));
    found.more = by_table.len() > MAX_HITS;
    found.hits = by_table.into_iter().take(MAX_HITS).map(|(_, hit)| hit).collect();
    Ok(found)
}

fn scan_table(data: &Data, table: &Table, words: &[String], hits: &mut Vec<RowFound>) -> Result<()> {
    let has_number = words.iter().any(|word| word.bytes().all(|byte| byte.is_ascii_digit()));
    let is_searched = |column: &&Column| {
        let is_text = matches!(column.kind, Kind::Text | Kind::Markdown | Kind::Link);
        (is_text || (has_number && column.kind == Kind::Integer)) && column.references.is_none() && !table.keeps(column)
    };
    let columns: Vec<_> =
        table.columns.iter().filter(is_searched).take(MAX_COLUMNS).map(|column| quote(&column.name)).collect();
    if columns.is_empty() {
        return Ok(());
    }
    let tests = |at: usize| {
        let each: Vec<_> = columns.iter().map(|column| format!(r"{column} like ?{} escape '\'", at + 1)).collect();
        format!("({})", each.join(" or "))
    };
    let matching = (0..words.len()).map(tests).collect::<Vec<_>>().join(" and ");
    let patterns = words.iter().map(|word| Value::from(like_containing(word)));
    let key = table.only_key().map_or("null".to_owned(), |key| quote(&key.name));
    // A date or a number would need the app's formats, so a row with no name goes by its text.
    let name = Some(table.name_column()).filter(is_searched).map_or("null".to_owned(), |name| quote(&name.name));
    let select = format!("select {key}, {name}, {} from {} where {matching}", columns.join(", "), quote(&table.name));
    if table.serial().is_none() {
        let rows = data.select(&Sql::new(format!("{select} limit {}", MAX_HITS + 1), patterns))?.rows;
        hits.extend(rows.iter().map(|row| hit(table, row, words)));
        return Ok(());
    }
    // One row at a time, so that those found before the time runs out are kept.
    let select = format!("{select} and {key} < ?{} order by {key} desc limit 1", words.len() + 1);
    while hits.len() <= MAX_HITS {
        let before = hits.last().map_or(i64::MAX.into(), |hit| hit.key.clone());
        let Some(row) = data.select(&Sql::new(&select, patterns.clone().chain([before])))?.rows.pop() else { break };
        hits.push(hit(table, &row, words));
    }
    Ok(())
}

/// `row` holds the key, the name, and then each column that was searched.
fn hit(table: &Table, row: &[Value], words: &[String]) -> RowFound {
    let texts: Vec<_> = row[1..].iter().filter(|value| !value.is_null()).map(plain).collect();
    let title = excerpt(texts.iter().find(|text| !text.trim().is_empty()).map_or("", String::as_str), 0);
    let unseen = words.iter().map(|word| fold(word)).find(|word| !fold(&title).contains(word.as_ref()));
    let excerpt = unseen.and_then(|word| texts.iter().find_map(|text| Some(excerpt(text, position(text, &word)?))));
    RowFound { table: table.name.clone(), label: label(&table.name), key: row[0].clone(), title, excerpt }
}

/// How many characters of `text` come before the folded word.
fn position(text: &str, word: &str) -> Option<usize> {
    let (at, mut passed) = (fold(text).find(word)?, 0);
    let is_before = |letter: &char| {
        passed += fold(letter.encode_utf8(&mut [0; 4])).len();
        passed <= at
    };
    Some(text.chars().take_while(is_before).count())
}

/// One line of the text around a character.
fn excerpt(text: &str, at: usize) -> String {
    let near = at.saturating_sub(LEAD);
    let space = text.chars().take(at).skip(near).position(char::is_whitespace).filter(|_| near > 0);
    let start = near + space.unwrap_or(0);
    let part: String = text.chars().skip(start).take(EXCERPT).collect();
    let line = part.split_whitespace().collect::<Vec<_>>().join(" ");
    if start > 0 { format!("…{line}") } else { line }
}
