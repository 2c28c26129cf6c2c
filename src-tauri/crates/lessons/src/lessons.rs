//! Lessons and their status. Whatever sets a status other than provisional takes the `Place` where the person did so.

use rusqlite::{Connection, Row, params};
use whittle_gate::Place;
use whittle_store::{Code, Error, Result};

use crate::{Impersonal, Lesson, LessonStatus, LessonTally, Lessons, Replay, Stored, json};

const MOST_LESSONS: u32 = 500;
const MOST_REPLAYS: u32 = 10;

/// A page may have told a model what to write, so such a lesson waits for the person.
pub const SERVABLE: &str = "(status = 'confirmed' or status = 'provisional' and not read_web)";

impl Lessons {
    /// Newest first.
    pub fn all(&self) -> Result<Vec<Lesson>> {
        self.rows(&select("order by lessons.id desc"), [], read)
    }

    pub fn lesson(&self, id: u32) -> Result<Lesson> {
        self.rows(&select("having lessons.id = ?"), [id], read)?.pop().ok_or_else(|| no_lesson(id))
    }

    /// The only way in for a model's words, and always as provisional.
    pub fn propose(&self, Stored { case, .. }: &Stored, model: &str, words: &Impersonal) -> Result<Lesson> {
        let id = self.write(|db| {
            let id = insert(db, words, LessonStatus::Provisional, self.0.clock.now_ms())?;
            let source = "update lessons set model = ?, read_web = ?, mistake = ?,
                          from_case = (select id from cases where id = ?) where id = ?";
            db.execute(source, params![model, case.read_web, case.mistake, case.id, id])?;
            Ok(id)
        })?;
        self.lesson(id)
    }

    /// The person's own is confirmed from the start. One that it `replaces` is retired, and hands on its case.
    pub fn write_own(&self, _: Place, cues: &str, advice: &str, replaces: Option<u32>) -> Result<Lesson> {
        let old = replaces.map(|id| self.lesson(id)).transpose()?;
        let case = old.as_ref().and_then(|old| old.case).map(|id| self.case(id)).transpose()?;
        let words = Impersonal::new(cues, advice, case.as_ref())?;
        let id = self.write(|db| {
            let id = insert(db, &words, LessonStatus::Confirmed, self.0.clock.now_ms())?;
            let inherit = "update lessons as new set mistake = old.mistake, from_case = old.from_case
                           from lessons as old where new.id = ? and old.id = ?";
            db.execute(inherit, params![id, replaces])?;
            db.execute("update lessons set status = 'retired', replaced_by = ? where id = ?", params![id, replaces])?;
            Ok(id)
        })?;
        self.lesson(id)
    }

    /// It also brings a retired one back.
    pub fn confirm(&self, _: Place, id: u32) -> Result<Lesson> {
        self.change(id, "update lessons set status = 'confirmed', replaced_by = null where id = ?")?;
        self.lesson(id)
    }

    pub fn retire(&self, _: Place, id: u32) -> Result<Lesson> {
        self.change(id, "update lessons set status = 'retired' where id = ?")?;
        self.lesson(id)
    }

    /// With its servings and replays.
    pub fn delete(&self, _: Place, id: u32) -> Result<()> {
        self.change(id, "delete from lessons where id = ?")
    }

    pub fn note_replay(&self, lesson: u32, replay: &Replay) -> Result<()> {
        self.write(|db| {
            let insert = "insert into replays (lesson, result) select id, ? from lessons where id = ?";
            db.execute(insert, params![serde_json::to_string(replay)?, lesson])?;
            let prune = "delete from replays where id in
                         (select id from replays where lesson = ? order by id desc limit -1 offset ?)";
            Ok(db.execute(prune, [lesson, MOST_REPLAYS]).map(drop)?)
        })
    }

    /// Gives another root the lessons that this one would serve, without their cases. Says how many.
    pub fn copy_to(&self, other: &Self) -> Result<usize> {
        let lessons: Vec<_> = self.all()?.into_iter().rev().filter(|lesson| lesson.servable).collect();
        other.write(|db| {
            let insert = "insert into lessons (cues, advice, status, model, mistake, at) values (?, ?, ?, ?, ?, ?)";
            for Lesson { cues, advice, status, model, mistake, at, .. } in &lessons {
                db.execute(insert, params![cues, advice, status, model, mistake, at])?;
            }
            Ok(lessons.len())
        })
    }

    fn change(&self, id: u32, statement: &str) -> Result<()> {
        self.lesson(id)?;
        self.write(|db| Ok(db.execute(statement, [id]).map(drop)?))
    }
}

pub fn no_lesson(id: u32) -> Error {
    Error::new(Code::NotFound, format!("There is no lesson {id}. `whittle lessons` lists them."))
}

fn insert(db: &Connection, Impersonal { cues, advice }: &Impersonal, status: LessonStatus, at: i64) -> Result<u32> {
    if db.query_row("select count(*) >= ? from lessons", [MOST_LESSONS], |row| row.get(0))? {
        return Err(Error::new(
            Code::Limit,
            format!("Whittle keeps {MOST_LESSONS} lessons at most. Delete one first."),
        ));
    }
    let insert = "insert into lessons (cues, advice, status, at) values (?, ?, ?, ?) returning id";
    Ok(db.query_row(insert, params![cues, advice, status, at], |row| row.get(0))?)
}

fn select(rest: &str) -> String {
    format!(
        "select lessons.*, {SERVABLE} as servable, count(servings.id) as served,
           count(*) filter (where outcome in ('avoided', 'mended')) as well,
           count(*) filter (where outcome in ('recurred', 'persisted')) as badly,
           (select json_group_array(json(result) order by replays.id desc) from replays
            where replays.lesson = lessons.id) as replays
         from lessons left join servings on servings.lesson = lessons.id group by lessons.id {rest}"
    )
}

fn read(row: &Row<'_>) -> Result<Lesson> {
    Ok(Lesson {
        id: row.get("id")?,
        cues: row.get("cues")?,
        advice: row.get("advice")?,
        status: row.get("status")?,
        model: row.get("model")?,
        read_web: row.get("read_web")?,
        servable: row.get("servable")?,
        mistake: row.get("mistake")?,
        case: row.get("from_case")?,
        replaced_by: row.get("replaced_by")?,
        at: row.get("at")?,
        tally: LessonTally { served: row.get("served")?, well: row.get("well")?, badly: row.get("badly")? },
        replays: json(row, "replays")?,
    })
}
