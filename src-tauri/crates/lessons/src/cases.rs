//! Cases: a problem that one edit had and a later edit lost.

use std::collections::{BTreeMap, BTreeSet};

use rusqlite::{Row, params};
use serde::{Deserialize, Serialize};
use similar::TextDiff;
use whittle_gate::Place;
use whittle_store::{AppId, Classification, Code, Error, Result};

use crate::{Case, CaseEvidence, Lessons, RecurringMistake, mistake};

const MOST_CASES: u32 = 200;
/// These three are in bytes.
const LARGEST_SCENE: usize = 200_000;
const LONGEST_PROBLEM: usize = 2_000;
const LONGEST_REPAIR: usize = 6_000;

const COLUMNS: &str = "id, app, classification, read_web, model, mistake, at,
                        scene is not null as replayable,
                        (select max(id) from lessons where from_case = cases.id) as lesson";

/// An app's source, by path.
pub type Files = BTreeMap<String, String>;

/// What a turn began with, which is all that a replay needs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Scene {
    pub request: String,
    pub topics: Vec<String>,
    pub files: Files,
}

pub struct NewCase<'a> {
    pub app: &'a AppId,
    pub classification: Classification,
    pub read_web: bool,
    pub model: &'a str,
    pub scene: &'a Scene,
    pub problem: &'a str,
    pub failed: &'a Files,
    pub repaired: &'a Files,
}

pub struct Stored {
    pub case: Case,
    pub evidence: CaseEvidence,
    pub scene: Option<Scene>,
}

impl Lessons {
    /// Past the limit the oldest goes, those with a lesson in use last.
    pub fn keep(&self, case: &NewCase<'_>) -> Result<()> {
        let &NewCase { app, classification, read_web, model, problem, .. } = case;
        let scene = Some(serde_json::to_string(case.scene)?).filter(|scene| scene.len() <= LARGEST_SCENE);
        let (mistake, at, repair) = (mistake(problem), self.0.clock.now_ms(), repair(case));
        let (problem, repair) = (cut(problem, LONGEST_PROBLEM), cut(&repair, LONGEST_REPAIR));
        self.write(|db| {
            let insert = "insert into cases (app, classification, read_web, model, mistake, problem, repair, at, scene)
                          values (?, ?, ?, ?, ?, ?, ?, ?, ?)";
            db.execute(insert, params![app, classification, read_web, model, mistake, problem, repair, at, scene])?;
            let prune = "delete from cases where id in (
                           select id from cases order by id = last_insert_rowid() desc,
                             exists (select 1 from lessons where from_case = cases.id and status != 'retired') desc,
                             id desc limit -1 offset ?)";
            Ok(db.execute(prune, [MOST_CASES]).map(drop)?)
        })
    }

    /// Newest first.
    pub fn cases(&self) -> Result<Vec<Case>> {
        self.rows(&format!("select {COLUMNS} from cases order by id desc"), [], read)
    }

    pub fn case(&self, id: u32) -> Result<Stored> {
        let stored = |row: &Row<'_>| {
            let evidence = CaseEvidence { problem: row.get("problem")?, repair: row.get("repair")? };
            let scene = row.get::<_, Option<String>>("scene")?.map(|scene| serde_json::from_str(&scene)).transpose()?;
            Ok(Stored { case: read(row)?, evidence, scene })
        };
        let select = format!("select problem, repair, scene, {COLUMNS} from cases where id = ?");
        self.rows(&select, [id], stored)?.pop().ok_or_else(|| no_case(id))
    }

    /// Its lessons stay.
    pub fn delete_case(&self, _: Place, id: u32) -> Result<()> {
        self.case(id)?;
        self.write(|db| Ok(db.execute("delete from cases where id = ?", [id]).map(drop)?))
    }

    /// The commonest first.
    pub fn recurring(&self) -> Result<Vec<RecurringMistake>> {
        let select = "select mistake, count(*) as times, count(distinct app) as apps, max(id) as newest, max(at) as at,
                        count(*) filter (where exists (
                          select 1 from lessons where lessons.mistake = cases.mistake and lessons.at < cases.at
                        )) as despite
                      from cases group by mistake having times > 1 order by times desc, newest desc";
        self.rows(select, [], |row| {
            Ok(RecurringMistake {
                mistake: row.get("mistake")?,
                times: row.get("times")?,
                apps: row.get("apps")?,
                despite_lesson: row.get("despite")?,
                newest_case: row.get("newest")?,
                last_at: row.get("at")?,
            })
        })
    }
}

pub fn no_case(id: u32) -> Error {
    Error::new(Code::NotFound, format!("There is no case {id}. `whittle lessons cases` lists them."))
}

/// The problem's own file comes first, as the end may be cut.
fn repair(&NewCase { problem, failed, repaired, .. }: &NewCase<'_>) -> String {
    let mut paths = Vec::from_iter(failed.keys().chain(repaired.keys()).collect::<BTreeSet<_>>());
    paths.sort_by_key(|path| (!problem.starts_with(*path), path.ends_with(".md")));
    let diff = |path: &String| {
        let [old, new] = [failed, repaired].map(|files| files.get(path).map_or("", String::as_str));
        TextDiff::from_lines(old, new).unified_diff().context_radius(2).header(path, path).to_string()
    };
    paths.into_iter().map(diff).collect()
}

fn cut(text: &str, most: usize) -> &str {
    &text[..text.floor_char_boundary(most)]
}

fn read(row: &Row<'_>) -> Result<Case> {
    Ok(Case {
        id: row.get("id")?,
        app: row.get("app")?,
        classification: row.get("classification")?,
        read_web: row.get("read_web")?,
        model: row.get("model")?,
        mistake: row.get("mistake")?,
        replayable: row.get("replayable")?,
        lesson: row.get("lesson")?,
        at: row.get("at")?,
    })
}
