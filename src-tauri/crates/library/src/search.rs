//! Ranked search. A file that defines the name comes first, and the rest by BM25 over title, path and text.

use std::collections::HashSet;

use rusqlite::{Connection, Params, params};
use whittle_documents::Format;
use whittle_store::{Code, Error, Result};

use crate::{
    CorpusId, Library, LibraryEntry, LibraryHit, LibraryResults, LibrarySearch,
    corpora::Record,
    defined::{Declaration, Name},
    index,
    query::Query,
    snippet::{self, marked},
};

const UNREADABLE: &str = "The library's index could not be read. Check that the disk has room, then rebuild it, \
                          under Corpora or with `whittle library index --rebuild`.";
const USUAL_HITS: u32 = 20;
pub(crate) const MOST_HITS: u32 = 500;
/// Of a snippet, in bytes.
const WIDTH: usize = 200;

/// The conditions of a search, as the first three parameters.
const CHOSEN: &str = "corpus in (select value from json_each(?1)) and (?2 is null or category = ?2)
                      and (?3 is null or tier = ?3 collate nocase)";
/// What explains a thing comes before what only uses it.
const WEIGHT: &str = "case category when 'doc' then 1.0 when 'test' then 0.7 else 0.9 end";

/// For words that stand as they were typed, and for a file that defines a plain word.
const TOGETHER: f64 = 1.3;
const DEFINES: f64 = 1.1;
/// More than any score.
const FIRST: f64 = 1e6;

/// A search has many matches when it has this many for each hit, and then a few for each are looked at first.
const MANY: usize = 100;
const FEW: usize = 4;

/// An entry's row, and its score. Higher is better.
type Scored = (i64, f64);

/// How a search is made for a model, which asks in sentences and cannot open the reader.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Manner {
    Usual,
    /// With longer snippets.
    Wide,
    /// As `Wide`, and any of the words is enough.
    Loose,
}

struct Searching<'a> {
    db: &'a Connection,
    search: &'a LibrarySearch,
    records: &'a [Record],
    /// Their ids, as JSON.
    corpora: String,
    limit: usize,
}

impl Library {
    pub fn search(&self, search: &LibrarySearch) -> Result<LibraryResults> {
        self.search_as(search, Manner::Usual).map_err(|error| match error.code {
            // The usual advice, to restore a backup, is wrong for what can be made again.
            Code::Storage => Error::new(error.code, UNREADABLE),
            _ => error,
        })
    }

    pub(crate) fn search_as(&self, search: &LibrarySearch, manner: Manner) -> Result<LibraryResults> {
        let mut corpora = self.records()?;
        corpora.retain(|corpus| {
            search.corpora.as_ref().is_none_or(|chosen| chosen.contains(&corpus.id))
                && search.kind.is_none_or(|kind| kind == corpus.kind)
        });
        let (mut query, mut searched) = (Query::parse(&search.text)?, search.text.clone());
        if corpora.is_empty() {
            return Ok(LibraryResults { searched, ..Default::default() });
        }
        let partial = corpora.iter().any(|corpus| self.worker.standing(corpus.id).0.is_some());
        let (index, ids) = (self.index()?, corpora.iter().map(|corpus| corpus.id).collect::<Vec<_>>());
        let mut db = index.read();
        // One view of the index throughout, whatever is written meanwhile.
        let db = db.transaction()?;
        let limit = search.limit.unwrap_or(USUAL_HITS).min(MOST_HITS) as usize;
        let searching = Searching { db: &db, search, records: &corpora, corpora: serde_json::to_string(&ids)?, limit };

        let mut scores = searching.scores(&query, manner)?;
        let is_unfinished = search.typing == Some(true) && search.text.ends_with(char::is_alphanumeric);
        // The index has stems, so `bakin` starts none of its words.
        for ending in ["*", "g", "ng"].into_iter().filter(|_| is_unfinished) {
            let text = format!("{}{ending}", search.text);
            let is_wanted = scores.is_empty() || ending == "*" && scores.len() < USUAL_HITS as usize;
            let Some(longer) = Query::parse(&text).ok().filter(|_| is_wanted) else { break };
            let mut more = searching.scores(&longer, manner)?;
            if more.len() > scores.len() {
                // The word as it stands comes before its completions.
                more.retain(|(id, _)| scores.iter().all(|(exact, _)| exact != id));
                more.extend(scores.iter().map(|(id, score)| (*id, score + FIRST / 2.0)));
                (scores, query, searched) = (more, longer, text);
            }
        }
        let name = Name::typed(&search.text);
        let definers = name.as_ref().map(|name| searching.definers(name)).transpose()?.unwrap_or_default();
        if let Some(name) = name.as_ref().filter(|_| !definers.is_empty()) {
            let raised = |score: f64| if name.is_code { score + FIRST } else { score * DEFINES };
            let mut unmatched = definers.clone();
            scores.iter_mut().filter(|(id, _)| unmatched.remove(id)).for_each(|(_, score)| *score = raised(*score));
            scores.extend(unmatched.into_iter().map(|id| (id, raised(0.0))));
        }

        let total = scores.len() as u32;
        let width = if manner == Manner::Usual { WIDTH } else { 3 * WIDTH };
        let hits = best(&mut scores, limit)
            .iter()
            .map(|(id, _)| hit(&db, *id, &corpora, &query, name.as_ref().filter(|_| definers.contains(id)), width));
        Ok(LibraryResults { hits: hits.collect::<Result<_>>()?, total, searched, partial })
    }
}

/// The best `most`, in order. The rest, which may be most of the index, are not sorted.
fn best(scores: &mut [Scored], most: usize) -> &[Scored] {
    let order = |(one, score): &Scored, (other, its): &Scored| its.total_cmp(score).then(one.cmp(other));
    let best = if most < scores.len() { scores.select_nth_unstable_by(most, order).0 } else { scores };
    best.sort_unstable_by(order);
    best
}

impl Searching<'_> {
    /// Of every entry that matches. One that cannot be a hit may be scored too low.
    fn scores(&self, query: &Query, manner: Manner) -> Result<Vec<Scored>> {
        let LibrarySearch { text, category, tier, .. } = self.search;
        let (select, words) = if text.trim().is_empty() {
            (format!("select id, 1.0 * modified from entries where {CHOSEN} and state = ?4"), "indexed".into())
        } else if query.terms() == 0 {
            return Ok(Vec::new());
        } else {
            let select = format!(
                "select id, score(words, length) * {WEIGHT} from words cross join entries on id = words.rowid
                 where words match ?4 and {CHOSEN}"
            );
            (select, if manner == Manner::Loose { query.any() } else { query.all() })
        };
        let mut select = self.db.prepare_cached(&select)?;
        let scores = select.query_map(params![self.corpora, category, tier, words], |row| row.try_into())?;
        let mut scores: Vec<Scored> = scores.collect::<Result<_, _>>()?;
        if let Some(phrase) = query.together().filter(|_| scores.len() > 1) {
            self.raise_together(&phrase, &mut scores)?;
        }
        Ok(scores)
    }

    fn raise_together(&self, phrase: &str, scores: &mut [Scored]) -> Result<()> {
        let raise = |scores: &mut [Scored], rows: HashSet<i64>| {
            scores.iter_mut().filter(|(id, _)| rows.contains(id)).for_each(|(_, score)| *score *= TOGETHER);
        };
        // If enough of the best have the phrase, nothing below can pass them. A prefix would be gathered for each anew.
        if scores.len() > MANY * self.limit && !phrase.contains('*') {
            let ids: Vec<_> = best(scores, FEW * self.limit).iter().map(|(id, _)| *id).collect();
            let select = "select rowid from words where words match ? and rowid in (select value from json_each(?))";
            let rows = self.rows(select, params![phrase, serde_json::to_string(&ids)?])?;
            if rows.len() >= self.limit {
                raise(&mut scores[..ids.len()], rows);
                return Ok(());
            }
        }
        raise(scores, self.rows("select rowid from words where words match ?", [phrase])?);
        Ok(())
    }

    fn rows(&self, select: &str, params: impl Params) -> Result<HashSet<i64>> {
        Ok(self.db.prepare_cached(select)?.query_map(params, |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    /// The entries that define the name.
    fn definers(&self, name: &Name<'_>) -> Result<HashSet<i64>> {
        let LibrarySearch { category, tier, .. } = self.search;
        let select = format!(
            "select id, path, corpus from defined cross join entries on id = defined.rowid where defined match ?4 and {CHOSEN}"
        );
        let (mut select, mut found) = (self.db.prepare_cached(&select)?, HashSet::new());
        for (word, modules) in name.readings() {
            let mut rows = select.query(params![self.corpora, category, tier, word])?;
            while let Some(row) = rows.next()? {
                let has = |module: &&str| -> rusqlite::Result<bool> {
                    let corpus: CorpusId = row.get(2)?;
                    let folder = self.records.iter().find(|it| it.id == corpus).and_then(|it| it.folder.file_name());
                    let place = format!("{}/{}", folder.unwrap_or_default().display(), row.get::<_, String>(1)?);
                    Ok(place.to_lowercase().replace('-', "_").contains(&module.to_lowercase()))
                };
                if modules.iter().all(|module| has(module) == Ok(true)) {
                    found.insert(row.get(0)?);
                }
            }
        }
        Ok(found)
    }
}

fn hit(
    db: &Connection,
    id: i64,
    corpora: &[Record],
    query: &Query,
    defined: Option<&Name<'_>>,
    width: usize,
) -> Result<LibraryHit> {
    let entry = db.prepare_cached("select * from entries where id = ?")?.query_row([id], |row| {
        let corpus: CorpusId = row.get("corpus")?;
        LibraryEntry::read(row, corpora.iter().find(|it| it.id == corpus).ok_or(rusqlite::Error::QueryReturnedNoRows)?)
    })?;
    let declarations = defined.map(|_| index::declarations(db, &entry.id)).transpose()?.flatten().unwrap_or_default();
    if let Some(Declaration { name, line, signature }) = defined.and_then(|name| name.among(&declarations)) {
        let snippet = marked(&whittle_locale::line(signature, width), query);
        return Ok(LibraryHit { entry, snippet, line: Some(line), symbol: Some(name.into()) });
    }
    let whole = index::text(db, &entry.id)?.unwrap_or_default();
    let is_code = Format::of(entry.path.as_ref()) == Some(Format::Code);
    // The title is shown above the snippet.
    let rest = whole.trim_start().strip_prefix(&entry.title).filter(|rest| !is_code && rest.starts_with('\n'));
    let text = rest.filter(|rest| !rest.trim().is_empty()).unwrap_or(&whole);
    let snippet = snippet::of(text, query, width);
    let line =
        snippet.at.filter(|_| is_code).map(|at| memchr::memchr_iter(b'\n', &text.as_bytes()[..at]).count() as u32 + 1);
    Ok(LibraryHit { entry, snippet: snippet.parts, line, symbol: None })
}
