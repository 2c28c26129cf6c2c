//! `score(words, length)`: the BM25 of a match, in a quarter of the time of FTS5's own `bm25`. That one decodes and
//! merges every position only to count them, and looks each row's length up in another table.

// FTS5 takes a ranking function only through its C interface, which rusqlite does not wrap.
#![allow(unsafe_code)]

use std::{
    ffi::{c_int, c_void},
    ptr::{null, null_mut},
    slice,
};

use rusqlite::{Connection, ffi};

/// Of a word in the title and in the names. One in the text, which is the last column, counts as 1.
const WEIGHTS: [f64; 2] = [12.0, 4.0];
const K1: f64 = 1.2;
const B: f64 = 0.75;
/// Of a term that most entries have.
const LEAST_RARITY: f64 = 1e-6;

/// The error is SQLite's code.
type Coded<T> = Result<T, c_int>;

/// What holds for all the rows of one search.
struct Totals {
    average_length: f64,
    /// Of each phrase.
    rarities: Vec<f64>,
}

/// The row that FTS5 is at.
struct Row<'a> {
    api: &'a ffi::Fts5ExtensionApi,
    context: *mut ffi::Fts5Context,
}

pub(crate) fn register(db: &Connection) -> rusqlite::Result<()> {
    let (mut select, mut api) = (null_mut(), null_mut::<ffi::fts5_api>());
    // SAFETY: this is how SQLite's manual gets `api`, which lives as long as `db`. A null `select` is only an error.
    let code = unsafe {
        ffi::sqlite3_prepare_v3(db.handle(), c"select fts5(?)".as_ptr(), -1, 0, &raw mut select, null_mut());
        ffi::sqlite3_bind_pointer(select, 1, (&raw mut api).cast(), c"fts5_api_ptr".as_ptr(), None);
        ffi::sqlite3_step(select);
        ffi::sqlite3_finalize(select);
        let create = api.as_ref().and_then(|api| api.xCreateFunction);
        create.map_or(ffi::SQLITE_ERROR, |create| create(api, c"score".as_ptr(), null_mut(), Some(score), None))
    };
    done(code).map_err(|code| rusqlite::Error::SqliteFailure(ffi::Error::new(code), None))
}

unsafe extern "C" fn score(
    api: *const ffi::Fts5ExtensionApi,
    context: *mut ffi::Fts5Context,
    result: *mut ffi::sqlite3_context,
    count: c_int,
    arguments: *mut *mut ffi::sqlite3_value,
) {
    // SAFETY: FTS5 keeps all of these valid during the call.
    unsafe {
        let length = (count == 1).then(|| ffi::sqlite3_value_double(*arguments)).ok_or(ffi::SQLITE_MISUSE);
        match length.and_then(|length| Row { api: &*api, context }.score(length)) {
            Ok(score) => ffi::sqlite3_result_double(result, score),
            Err(code) => ffi::sqlite3_result_error_code(result, code),
        }
    }
}

impl Row<'_> {
    fn score(&self, length: f64) -> Coded<f64> {
        let Totals { average_length, rarities } = self.totals()?;
        let damping = K1 * (1.0 - B + B * length / average_length);
        (0..).zip(rarities).try_fold(0.0, |score, (phrase, rarity)| {
            let frequency = self.frequency(phrase)?;
            Ok(score + rarity * (frequency * (K1 + 1.0) / (frequency + damping)))
        })
    }

    fn frequency(&self, phrase: c_int) -> Coded<f64> {
        let (first, next) = (given(self.api.xPhraseFirst)?, given(self.api.xPhraseNext)?);
        let (mut places, mut column, mut offset) = (ffi::Fts5PhraseIter { a: null(), b: null() }, 0, 0);
        let mut frequency = 0.0;
        // SAFETY: `a` to `b` are the bytes of the positions that are still to come, which last as long as the row.
        let rest = unsafe {
            done(first(self.context, phrase, &raw mut places, &raw mut column, &raw mut offset))?;
            while let Some(weight) = WEIGHTS.get(column as usize) {
                frequency += weight;
                next(self.context, &raw mut places, &raw mut column, &raw mut offset);
            }
            if column < 0 {
                return Ok(frequency);
            }
            slice::from_raw_parts(places.a, places.b.addr().saturating_sub(places.a.addr()))
        };
        // In the last column each is one varint, which ends at a byte with no high bit. The test holds SQLite to that.
        Ok(frequency + 1.0 + f64::from(rest.iter().map(|byte| u32::from(*byte < 0x80)).sum::<u32>()))
    }

    fn totals(&self) -> Coded<&Totals> {
        unsafe extern "C" fn free(totals: *mut c_void) {
            // SAFETY: it was boxed below, and FTS5 frees it once.
            drop(unsafe { Box::from_raw(totals.cast::<Totals>()) });
        }
        let (get, set) = (given(self.api.xGetAuxdata)?, given(self.api.xSetAuxdata)?);
        // SAFETY: only this sets the function's data, which FTS5 keeps until the search ends.
        unsafe {
            let mut totals = get(self.context, 0);
            if totals.is_null() {
                totals = Box::into_raw(Box::new(self.count_totals()?)).cast();
                done(set(self.context, totals, Some(free)))?;
            }
            Ok(&*totals.cast())
        }
    }

    fn count_totals(&self) -> Coded<Totals> {
        let (mut rows, mut words) = (0, 0);
        // SAFETY: each only writes to the number that it is given.
        let phrases = unsafe {
            done(given(self.api.xRowCount)?(self.context, &raw mut rows))?;
            done(given(self.api.xColumnTotalSize)?(self.context, -1, &raw mut words))?;
            given(self.api.xPhraseCount)?(self.context)
        };
        let rarity = |phrase| {
            let having = self.rows_with(phrase)?;
            let rarity = ((rows as f64 - having + 0.5) / (having + 0.5)).ln();
            Ok(if rarity > 0.0 { rarity } else { LEAST_RARITY })
        };
        // A lone phrase's rarity changes no order, and to count it a prefix would be gathered twice.
        let rarities = if phrases == 1 { vec![1.0] } else { (0..phrases).map(rarity).collect::<Coded<_>>()? };
        Ok(Totals { average_length: words as f64 / rows as f64, rarities })
    }

    fn rows_with(&self, phrase: c_int) -> Coded<f64> {
        unsafe extern "C" fn tally(
            _: *const ffi::Fts5ExtensionApi,
            _: *mut ffi::Fts5Context,
            rows: *mut c_void,
        ) -> c_int {
            // SAFETY: it is the number below.
            unsafe { *rows.cast::<f64>() += 1.0 };
            ffi::SQLITE_OK
        }
        let mut rows = 0.0_f64;
        // SAFETY: `tally` is called only before this returns.
        done(unsafe { given(self.api.xQueryPhrase)?(self.context, phrase, (&raw mut rows).cast(), Some(tally)) })?;
        Ok(rows)
    }
}

fn done(code: c_int) -> Coded<()> {
    if code == ffi::SQLITE_OK { Ok(()) } else { Err(code) }
}

fn given<F>(function: Option<F>) -> Coded<F> {
    function.ok_or(ffi::SQLITE_MISUSE)
}

#[cfg(test)]
mod tests {
    use crate::{
        CorpusId, EntryCategory, EntryState,
        index::{Index, insert},
        prepare::{Content, Prepared},
        query::Query,
        words::spaced,
    };

    #[test]
    fn every_match_scores_as_with_sqlites_own_bm25() {
        let (folder, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(9));
        let index = Index::open(&folder.path().join("index.db"), &[]).unwrap();
        let db = index.read();
        db.execute_batch("begin; insert into corpora values (1, '')").unwrap();
        let some = ["the", "this", "pub", "fn", "baking", "bakery", "C++", "東京", "½"];
        for number in 0..120 {
            let mut text = |most: usize| {
                let words: Vec<_> = some.into_iter().filter(|_| random.u8(..5) < 2).chain(["and"]).collect();
                spaced(
                    &(0..random.usize(..most))
                        .map(|_| words[random.usize(..words.len())])
                        .collect::<Vec<_>>()
                        .join(" "),
                )
            };
            // Positions that lie far apart take two or three bytes.
            let gap = "x ".repeat(if number % 40 == 0 { 17_000 } else { number * 3 });
            let words = [text(3), text(5), text(400) + &gap + &text(4)];
            let entry = Prepared {
                path: number.to_string(),
                stamp: 0,
                title: String::new(),
                category: EntryCategory::Doc,
                tier: None,
                modified: 0,
                state: EntryState::Indexed,
                problem: None,
                content: Some(Content { words, text: Vec::new(), defined: None }),
            };
            insert(&db, CorpusId(1), &entry).unwrap();
        }
        db.execute_batch("delete from words where rowid % 7 = 0; commit").unwrap();

        let both = "select score(words, length) / -bm25(words, 12.0, 4.0, 1.0)
                    from words cross join entries on id = words.rowid where words match ?";
        let mut both = db.prepare(both).unwrap();
        for text in ["the", "th*", "\"pub fn\"", "東京", "pub fn", "and c++", "baking*", "pub th* -bakery"] {
            let query = Query::parse(text).unwrap();
            for words in [query.all(), query.any()] {
                let ratios = both.query_map([&words], |row| row.get(0)).unwrap();
                let ratios: Vec<f64> = ratios.map(Result::unwrap).collect();
                assert!(ratios.len() > 5 && ratios[0] > 0.0, "{words}");
                assert!(ratios.iter().all(|ratio| (ratio / ratios[0] - 1.0).abs() < 1e-12), "{words}: {ratios:?}");
            }
        }
    }
}
