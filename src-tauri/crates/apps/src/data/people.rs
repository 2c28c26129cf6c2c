//! Makes SQL match and order text as people do. SQLite's own rules know only the case of ASCII letters.
//!
//! Nothing here may reach a stored index, as the order changes with the person's locale.

use std::borrow::Cow;

use rusqlite::{
    Connection,
    functions::{Context, FunctionFlags},
};
use whittle_locale::{Region, fold};
use whittle_store::Result;

use super::{
    Data,
    schema::Schema,
    strings::text,
    tokens::{Token, tokens},
};
use crate::Kind;

/// The collation.
pub(crate) const PEOPLE: &str = "_whittle_people";
/// One call cannot be interrupted, and a pattern with `_` is tried at every place in the text.
const MAX_PATTERN_BYTES: usize = 256;

pub(super) fn install(db: &Connection) -> rusqlite::Result<()> {
    let flags = FunctionFlags::SQLITE_DETERMINISTIC | FunctionFlags::SQLITE_INNOCUOUS;
    db.create_scalar_function("_whittle_fold", 1, flags, |context| {
        Ok(text(context.get_raw(0)).map(|text| fold(&text).into_owned()))
    })?;
    db.create_scalar_function("like", 2, flags, like)?;
    db.create_scalar_function("like", 3, flags, like)?;
    collate(db, Region::default())
}

fn collate(db: &Connection, region: Region) -> rusqlite::Result<()> {
    db.create_collation(PEOPLE, move |a, b| region.compare(a, b))
}

impl Data {
    pub fn region(&self) -> Region {
        self.region.get()
    }

    pub fn set_region(&self, region: Region) -> Result<()> {
        if region != self.region.get() {
            collate(&self.db, region)?;
            self.region.set(region);
        }
        Ok(())
    }
}

/// What stands between two `%`: text, and `None` for each `_`.
type Run = Vec<Option<String>>;

fn like(context: &mut Context<'_>) -> rusqlite::Result<Option<bool>> {
    let refuse = |message: &str| rusqlite::Error::UserFunctionError(message.into());
    let escape = match (context.len() == 3).then(|| text(context.get_raw(2))) {
        Some(None) => return Ok(None),
        Some(Some(mark)) => Some(mark.parse().map_err(|_| refuse("`escape` takes one character"))?),
        None => None,
    };
    let (Some(pattern), Some(subject)) = (text(context.get_raw(0)), text(context.get_raw(1))) else { return Ok(None) };
    if pattern.len() > MAX_PATTERN_BYTES {
        return Err(refuse(&format!("a `like` pattern is over {MAX_PATTERN_BYTES} bytes")));
    }
    let parsed = match context.get_aux::<(Option<char>, Vec<Run>)>(0)?.filter(|parsed| parsed.0 == escape) {
        Some(parsed) => parsed,
        None => context.set_aux(0, (escape, runs(&pattern, escape)))?,
    };
    Ok(Some(matches(&parsed.1, &fold(&subject))))
}

fn runs(pattern: &str, escape: Option<char>) -> Vec<Run> {
    let (mut runs, mut letters) = (vec![Run::new()], pattern.chars());
    while let Some(letter) = letters.next() {
        let run = runs.last_mut().expect("it starts with one");
        match (letter, Some(letter) == escape) {
            ('%', false) => runs.push(Run::new()),
            ('_', false) => run.push(None),
            (_, is_escape) => {
                let letter = if is_escape { letters.next().unwrap_or(letter) } else { letter }.to_string();
                match run.last_mut() {
                    Some(Some(text)) => text.push_str(&fold(&letter)),
                    _ => run.push(Some(fold(&letter).into_owned())),
                }
            }
        }
    }
    runs
}

fn matches(runs: &[Run], text: &str) -> bool {
    fn after<'a>(run: &Run, text: &'a str) -> Option<&'a str> {
        run.iter().try_fold(text, |rest, part| match part {
            Some(part) => rest.strip_prefix(part.as_str()),
            None => rest.strip_prefix(|_| true),
        })
    }
    fn before<'a>(run: &Run, text: &'a str) -> Option<&'a str> {
        run.iter().try_rfold(text, |rest, part| match part {
            Some(part) => rest.strip_suffix(part.as_str()),
            None => rest.strip_suffix(|_| true),
        })
    }
    fn past<'a>(text: &'a str, run: &Run) -> Option<&'a str> {
        match &run[..] {
            [] => Some(text),
            [Some(part)] => Some(text.split_once(part.as_str())?.1),
            _ => text.char_indices().find_map(|(at, _)| after(run, &text[at..])),
        }
    }
    match runs {
        [first, between @ .., last] => {
            let middle = after(first, text).and_then(|rest| before(last, rest));
            middle.and_then(|middle| between.iter().try_fold(middle, past)).is_some()
        }
        _ => after(&runs[0], text) == Some(""),
    }
}

/// The statement, with each `order by` of a text column in the person's order.
pub(super) fn ordered<'a>(sql: &'a str, schema: &Schema) -> Cow<'a, str> {
    if !sql.contains("order by") && !sql.contains("ORDER BY") {
        return sql.into();
    }
    let words: Vec<_> = tokens(sql).collect();
    let (mut rewritten, mut copied) = (String::new(), 0);
    let mut terms: Vec<_> = (2..words.len())
        .filter(|&at| words[at - 2].is("order") && words[at - 1].is("by"))
        .flat_map(|at| terms(&words[at..]))
        .collect();
    terms.sort_by_key(|term| term[0].start);
    for term in terms {
        let bare = match term {
            [bare @ .., collate, name] if collate.is("collate") && name.is("nocase") => bare,
            [lower, open, bare @ .., _] if lower.is_any(&["lower", "upper"]) && open.is("(") => bare,
            bare => bare,
        };
        let name = match bare {
            [name] => name,
            [_, dot, name] if dot.is(".") => name,
            _ => continue,
        };
        if is_text(name, &words, schema) && !is_compared(name, &words) {
            rewritten +=
                &format!("{}{} collate {PEOPLE}", &sql[copied..term[0].start], &sql[bare[0].start..name.end()]);
            copied = term[term.len() - 1].end();
        }
    }
    if copied == 0 { sql.into() } else { (rewritten + &sql[copied..]).into() }
}

/// The expressions of the ordering that `words` begin with, without their directions.
fn terms<'t, 'a>(words: &'t [Token<'a>]) -> Vec<&'t [Token<'a>]> {
    let mut depth = 0;
    let mut is_outer = |token: &Token<'_>, marks: &[&str]| {
        let is_mark = depth == 0 && token.is_any(marks);
        depth += i32::from(token.is("(")) - i32::from(token.is(")"));
        is_mark
    };
    let end = words.iter().position(|token| is_outer(token, &[")", ";", "limit", "rows", "range", "groups"]));
    let mut depth = 0;
    let each = words[..end.unwrap_or(words.len())].split(|token| {
        depth += i32::from(token.is("(")) - i32::from(token.is(")"));
        depth == 0 && token.is(",")
    });
    let undirected = each.filter_map(|term| term.split(|token| token.is_any(&["asc", "desc", "nulls"])).next());
    undirected.filter(|term| !term.is_empty()).collect()
}

/// Whether it is a text column, or another name that the statement gives to one or to something worked out.
fn is_text(name: &Token<'_>, words: &[Token<'_>], schema: &Schema) -> bool {
    let is_stored = |name: &Token<'_>| {
        let name = name.unquoted();
        schema.tables.iter().filter_map(|table| table.column(&name)).any(|column| column.kind == Kind::Text)
    };
    let is_alias = |run: &[Token<'_>]| {
        run[1].is("as") && run[2].names(&name.unquoted()) && (run[0].is_any(&[")", "end"]) || is_stored(&run[0]))
    };
    !name.text.starts_with('\'') && (is_stored(name) || words.windows(3).any(is_alias))
}

/// "The next one after this" needs `>` and the order to agree.
fn is_compared(name: &Token<'_>, words: &[Token<'_>]) -> bool {
    let name = name.unquoted();
    let is_sign = |token: &Token<'_>| token.is_any(&["<", ">"]);
    let leads = |after: &[Token<'_>]| matches!(after, [sign, next, ..] if (is_sign(sign) || sign.is("between")) && !next.is(">"));
    (0..words.len()).filter(|&at| words[at].names(&name)).any(|at| {
        let (mut before, after) = (&words[..at], &words[at + 1..]);
        if let [rest @ .., _, dot] = before
            && dot.is(".")
        {
            before = rest;
        }
        // As in `(name, id) > (?, ?)`.
        let is_in_list = matches!(before, [.., word, open] if open.is("(") && word.is_any(&["where", "and", "or", "("]))
            && after.first().is_some_and(|next| next.is(","));
        let past_list = || after.splitn(2, |token| token.is(")")).nth(1).unwrap_or_default();
        let trails = match before {
            [.., sign, equals] if equals.is("=") => is_sign(sign),
            [.., other, sign] => is_sign(sign) && !is_sign(other) && !other.is("-"),
            _ => false,
        };
        leads(after) || trails || (is_in_list && leads(past_list()))
    })
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..ProptestConfig::default() })]

        #[test]
        fn on_plain_letters_like_is_sqlites_own(pattern in "([aAb%_]|![%_!]){0,6}", text in "[aAb%_!]{0,7}") {
            thread_local!(static PLAIN: Connection = Connection::open_in_memory().unwrap());
            let own: bool = PLAIN.with(|db| db.query_row("select ? like ? escape '!'", [&text, &pattern], |row| row.get(0)).unwrap());
            prop_assert_eq!(matches(&runs(&pattern, Some('!')), &fold(&text)), own);
        }
    }
}
