//! The rule against repeats.

use rusqlite::{Connection, OptionalExtension, params};
use whittle_store::Result;

use crate::{DONE_FOR, HIDDEN_FOR, Link, State};

/// The state of an item that this title or link would repeat, whoever raised it. One that is still before the person
/// comes first. Of a done task only a web link counts: that message has been dealt with, while a fern is watered again.
pub(crate) fn of(db: &Connection, title: &str, link: Option<&Link>, now: i64) -> Result<Option<State>> {
    let mut select = db.prepare_cached(
        "select state from (
           select state, hidden_at from items where title_key = ?1 and state in ('open', 'started', 'hidden')
           union all
           select state, hidden_at from items where link_key = ?2 and state != 'cleared'
             and (state != 'done' or done_at > ?4 and link ->> 'kind' = 'web')
         ) where state != 'hidden' or hidden_at > ?3 order by state in ('hidden', 'done') limit 1",
    )?;
    let values = params![title_key(title), link.and_then(Link::key), now - HIDDEN_FOR, now - DONE_FOR];
    Ok(select.query_row(values, |row| row.get(0)).optional()?)
}

/// The title's words, without case, accents, punctuation, emoji or a leading "Re:".
pub(crate) fn title_key(title: &str) -> String {
    let folded = whittle_locale::fold(title).replace('\'', "");
    let mut rest = folded.trim();
    while let Some(("re" | "fw" | "fwd" | "reminder" | "urgent", after)) = rest.split_once(':') {
        rest = after.trim_start();
    }
    let words: Vec<_> = rest.split(divides_words).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { folded } else { words.join(" ") }
}

/// Not every character that is no letter: in many scripts a mark makes another word.
fn divides_words(c: char) -> bool {
    !c.is_alphanumeric() && matches!(c, ..'\u{300}' | '\u{2000}'..='\u{303f}' | '\u{fe0f}' | '\u{1f000}'..)
}
