//! Makes SQL match and order text as people do. SQLite's own rules know only the case of ASCII letters.
//!
//! Nothing here may reach a stored index, as the order changes with the person's locale.

use std::{borrow::Cow, cell::LazyCell, collections::HashSet};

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
/// In tokens: how far the end of `(name, id)` is looked for.
const LONGEST_LIST: usize = 100;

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
    let (aliases, compared) = (LazyCell::new(|| aliases(&words, schema)), LazyCell::new(|| compared(&words)));
    for term in terms(&words) {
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
        let is_text = key(name).filter(|key| is_stored(name, schema) || aliases.contains(key));
        if is_text.is_some_and(|key| !compared.contains(&key)) {
            rewritten +=
                &format!("{}{} collate {PEOPLE}", &sql[copied..term[0].start], &sql[bare[0].start..name.end()]);
            copied = term[term.len() - 1].end();
        }
    }
    if copied == 0 { sql.into() } else { (rewritten + &sql[copied..]).into() }
}

/// The expressions of every ordering, without their directions, in the order in which they end.
fn terms<'t, 'a>(words: &'t [Token<'a>]) -> Vec<&'t [Token<'a>]> {
    // Whether these brackets are within an ordering, and where its open term began. The brackets around them wait.
    let (mut is_ordering, mut start, mut outer) = (false, None, Vec::new());
    let mut found = Vec::new();
    for (at, token) in words.iter().enumerate() {
        let is_end = token.is_any(&[")", ";", "limit", "rows", "range", "groups", "order"]);
        if is_end || token.is_any(&[",", "asc", "desc", "nulls"]) {
            found.extend(start.take().map(|start| &words[start..at]));
        }
        if token.is("(") {
            outer.push((std::mem::take(&mut is_ordering), start.take()));
        } else if token.is(")") {
            (is_ordering, start) = outer.pop().unwrap_or_default();
        } else if is_end {
            is_ordering = false;
        } else if (token.is(",") && is_ordering) || (token.is("by") && at > 0 && words[at - 1].is("order")) {
            (is_ordering, start) = (true, Some(at + 1));
        }
    }
    found.extend(start.map(|start| &words[start..]));
    found
}

/// One spelling for all ways to write a name. A string is none.
fn key(name: &Token<'_>) -> Option<String> {
    (!name.text.starts_with('\'')).then(|| name.unquoted().to_ascii_lowercase())
}

/// Whether it is a text column.
fn is_stored(name: &Token<'_>, schema: &Schema) -> bool {
    let name = name.unquoted();
    schema.tables.iter().filter_map(|table| table.column(&name)).any(|column| column.kind == Kind::Text)
}

/// The other names that the statement gives to text columns, or to something worked out.
fn aliases(words: &[Token<'_>], schema: &Schema) -> HashSet<String> {
    let is_text = |run: &&[Token<'_>]| run[1].is("as") && (run[0].is_any(&[")", "end"]) || is_stored(&run[0], schema));
    words.windows(3).filter(is_text).filter_map(|run| key(&run[2])).collect()
}

/// "The next one after this" needs `>` and the order to agree.
fn compared(words: &[Token<'_>]) -> HashSet<String> {
    let is_sign = |token: &Token<'_>| token.is_any(&["<", ">"]);
    let leads = |after: &[Token<'_>]| matches!(after, [sign, next, ..] if (is_sign(sign) || sign.is("between")) && !next.is(">"));
    let is_compared = |&at: &usize| {
        let (mut before, after) = (&words[..at], &words[at + 1..]);
        if let [rest @ .., _, dot] = before
            && dot.is(".")
        {
            before = rest;
        }
        // As in `(name, id) > (?, ?)`.
        let is_in_list = matches!(before, [.., word, open] if open.is("(") && word.is_any(&["where", "and", "or", "("]))
            && after.first().is_some_and(|next| next.is(","));
        let list = &after[..after.len().min(LONGEST_LIST)];
        let past_list = || list.splitn(2, |token| token.is(")")).nth(1).unwrap_or_default();
        let trails = match before {
            [.., sign, equals] if equals.is("=") => is_sign(sign),
            [.., other, sign] => is_sign(sign) && !is_sign(other) && !other.is("-"),
            _ => false,
        };
        leads(after) || trails || (is_in_list && leads(past_list()))
    };
    (0..words.len()).filter(is_compared).filter_map(|at| key(&words[at])).collect()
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

    #[test]
    fn each_term_of_an_ordering_is_rewritten_once() {
        let check = |sql: &str| {
            let sql = format!("select f(x) as a, f(y) as b {sql}");
            assert_eq!(
                ordered(&sql.replace('*', ""), &Schema::default()),
                sql.replace('*', &format!(" collate {PEOPLE}"))
            );
        };
        check("order by a* desc nulls last, f(a, b), t.b* limit 1, a");
        check(", sum(x) over (order by b* rows 1 preceding), a order by (select a, b order by b*), a*");
        check("where (a, x) > (1, 2) order by a, 'b', b*");
        // Two fragments that each bring an order. It is for SQLite to refuse.
        check("order by x order by x, a*");
        check(&format!("order by {}b*", "a*, ".repeat(20_000)));
    }
}
