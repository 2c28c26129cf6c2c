//! What each turn was given: its topics and lessons, why, and what came of each.

use rusqlite::params;
use whittle_store::{AppId, Result, RunId};

use crate::{Lessons, Serving, ServingOutcome, ServingReason, TurnKnowledge, WorkKind, json};

const MOST_TURNS: u32 = 2_000;
const MOST_LISTED: u32 = 50;

pub struct NewTurn<'a> {
    pub run: RunId,
    pub app: &'a AppId,
    pub kind: WorkKind,
    /// The id of the build or change.
    pub subject: u32,
    pub title: &'a str,
}

impl Lessons {
    /// Newest first: those of one build or change, or else the latest of any.
    pub fn turns(&self, of: Option<(WorkKind, u32)>) -> Result<Vec<TurnKnowledge>> {
        let (kind, subject) = of.unzip();
        let select = "select id, run, app, title, topics, at,
                        (select json_group_array(json_object('lesson', lesson, 'why', json(why),
                           'outcome', ifnull(outcome, 'pending')) order by servings.id)
                         from servings where turn = engineer_turns.id) as servings
                      from engineer_turns where ?1 is null or kind = ?1 and subject = ?2 order by id desc limit ?3";
        self.rows(select, params![kind, subject, MOST_LISTED], |row| {
            Ok(TurnKnowledge {
                id: row.get("id")?,
                run: RunId(row.get("run")?),
                app: row.get("app")?,
                title: row.get("title")?,
                topics: json(row, "topics")?,
                servings: json::<Vec<Serving>>(row, "servings")?,
                at: row.get("at")?,
            })
        })
    }

    /// For a host that is starting: no turn that the last one began is still going on.
    pub fn recover(&self) -> Result<()> {
        Ok(self.0.db.lock().execute("update servings set outcome = 'unknown' where outcome is null", []).map(drop)?)
    }

    pub(crate) fn begin_turn(&self, &NewTurn { run, app, kind, subject, title }: &NewTurn<'_>) -> Result<u32> {
        self.write(|db| {
            let insert = "insert into engineer_turns (run, app, kind, subject, title, at)
                          values (?, ?, ?, ?, ?, ?) returning id";
            let values = params![run.0, app, kind, subject, title, self.0.clock.now_ms()];
            let id: u32 = db.query_row(insert, values, |row| row.get(0))?;
            db.execute("delete from engineer_turns where id <= ? - ?", [id, MOST_TURNS])?;
            Ok(id)
        })
    }

    pub(crate) fn note_topics(&self, turn: u32, topics: &[String]) -> Result<()> {
        let values = params![serde_json::to_string(topics)?, turn];
        self.write(|db| Ok(db.execute("update engineer_turns set topics = ? where id = ?", values).map(drop)?))
    }

    pub(crate) fn note_serving(&self, turn: u32, lesson: u32, why: &ServingReason) -> Result<()> {
        let values = params![turn, lesson, serde_json::to_string(why)?];
        self.write(|db| {
            Ok(db.execute("insert into servings (turn, lesson, why) values (?, ?, ?)", values).map(drop)?)
        })
    }

    pub(crate) fn note_outcome(&self, turn: u32, lesson: u32, outcome: ServingOutcome) -> Result<()> {
        let update = "update servings set outcome = ? where turn = ? and lesson = ?";
        self.write(|db| Ok(db.execute(update, params![outcome, turn, lesson]).map(drop)?))
    }
}
