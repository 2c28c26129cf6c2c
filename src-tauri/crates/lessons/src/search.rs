//! Which lessons bear on a request or a problem. Serving none is better than serving one that does not.

use std::collections::BTreeSet;

use whittle_locale::fold;
use whittle_store::Result;

use crate::{Lessons, lessons::SERVABLE, words::plain};

/// More than the longest request has.
const MOST_TERMS: usize = 5_000;
/// Nearly every request or problem has these, so they tell none from another.
const IDLE: &str = "about add also am an and any app are as at be build but by can change could do does each for from \
                    get has have how if in into is it its let make me my need new no not of on one or our please \
                    should so some that the their them then there they this to ts tsx up use used uses using want \
                    was we what when where which who whittle will with would you your";

pub fn is_telling(word: &str) -> bool {
    word.chars().count() > 1 && !IDLE.split(' ').any(|idle| idle.eq_ignore_ascii_case(word))
}

pub struct Found {
    pub lesson: u32,
    pub advice: String,
    pub mistake: Option<String>,
    /// The cues that the text has.
    pub cues: Vec<String>,
}

impl Lessons {
    /// Best first. A lesson needs half of its cues and at least two; one is enough if it has no other, or if it was
    /// drawn from this very `mistake`.
    pub(crate) fn search(&self, text: &str, mistake: Option<&str>) -> Result<Vec<Found>> {
        // A term is letters and digits in quotes, so no text can be taken for the syntax of a query.
        let terms: BTreeSet<_> = plain(text).map(|word| format!("\"{}\"", word.to_lowercase())).collect();
        if terms.is_empty() {
            return Ok(Vec::new());
        }
        let query = terms.into_iter().take(MOST_TERMS).collect::<Vec<_>>().join(" OR ");
        let select = format!(
            "select id, advice, mistake, highlight(lesson_search, 0, '[', ']') as cues
             from lesson_search join lessons on id = lesson_search.rowid
             where lesson_search match ?1 and {SERVABLE}
             order by mistake is ?2 and ?2 is not null desc, status = 'confirmed' desc, rank, id desc"
        );
        let found = self.rows(&select, (query, mistake), |row| {
            let marked: String = row.get("cues")?;
            let cues = marked.split(' ').filter(|cue| cue.contains('[')).map(|cue| cue.replace(['[', ']'], ""));
            let (lesson, advice) = (row.get("id")?, row.get("advice")?);
            let found = Found { lesson, advice, mistake: row.get("mistake")?, cues: cues.collect() };
            let all = marked.split(' ').count();
            let is_its_mistake = mistake.is_some() && found.mistake.as_deref() == mistake;
            let needed = if is_its_mistake { 1 } else { all.div_ceil(2).max(2).min(all) };
            Ok((found.cues.len() >= needed).then_some(found))
        })?;
        let mut said = BTreeSet::new();
        Ok(found.into_iter().flatten().filter(|found| said.insert(fold(&found.advice).into_owned())).collect())
    }
}
