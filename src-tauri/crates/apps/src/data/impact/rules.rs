//! Finds the constraints and triggers that a table had and its heir has not. A rebuild drops them without a word.

use rusqlite::Connection;
use whittle_store::Result;

use super::rows::Compared;
use crate::data::{
    Data,
    guard::Author,
    schema::Table,
    tokens::{Token, bracketed, find, tokens},
};

/// Marks the table that a reference leads to, as a column may have the same name.
const PARENT: &str = "(table) ";

struct Rule {
    /// Its meaning, as words to compare: names in lower case, and without their quotes.
    words: Vec<String>,
    described: String,
    is_trigger: bool,
}

pub(super) fn find_lost(before: &Data, after: &Data, pairs: &mut [Compared]) -> Result<()> {
    let renames = |pair: &Compared| -> Vec<(String, String)> {
        let table = pair.impact.before.iter().zip(&pair.impact.after);
        let columns = pair.names.iter().filter_map(|(old, new)| Some((old, new.as_ref()?)));
        table.chain(columns).map(|(old, new)| (old.to_lowercase(), new.to_lowercase())).collect()
    };
    let everywhere: Vec<_> = pairs.iter().flat_map(renames).collect();
    let tables: Vec<_> = pairs
        .iter()
        .filter(|pair| pair.impact.after.is_some())
        .filter_map(|pair| renames(pair).into_iter().next())
        .collect();
    for pair in pairs {
        let old = pair.impact.before.as_deref().and_then(|name| before.schema.table(name));
        let new = pair.impact.after.as_deref().and_then(|name| after.schema.table(name));
        let Some((old, new)) = old.zip(new) else { continue };
        let kept = after.acting_as(Author::Host, |db| rules(db, new))?;
        let own = renames(pair);
        // A name of this table's must follow its own column. Any other may be another table's, renamed or not.
        let follows = |rule: &Rule, a: &String, b: &String| match (
            a.strip_prefix(PARENT),
            own.iter().skip(1).find(|(old, _)| old == a),
        ) {
            (Some(parent), _) => tables.iter().any(|(old, new)| old == parent && b.strip_prefix(PARENT) == Some(new)),
            (_, Some((_, new))) if !rule.is_trigger && (new == b || a == b) => new == b,
            _ => a == b || everywhere.iter().any(|(old, new)| old == a && new == b),
        };
        for rule in before.acting_as(Author::Host, |db| rules(db, old))? {
            let is_kept = |other: &Rule| {
                rule.words.len() == other.words.len()
                    && rule.words.iter().zip(&other.words).all(|(a, b)| follows(&rule, a, b))
            };
            let mut its_columns =
                pair.names.iter().filter(|(old, _)| rule.words.contains(&old.to_lowercase())).peekable();
            let went_with_its_column = its_columns.peek().is_some() && its_columns.all(|(_, new)| new.is_none());
            if !kept.iter().any(is_kept) && (rule.is_trigger || !went_with_its_column) {
                let lost = lost_choices(&rule, old, new, pair).filter(|_| !rule.is_trigger);
                pair.impact.lost_rules.extend(lost.unwrap_or_else(|| vec![rule.described]));
            }
        }
    }
    Ok(())
}

/// Dropping a view to make it again drops its triggers too. Gives the name of each view and trigger.
pub(super) fn lost_from_views(before: &Data, after: &Data) -> Result<Vec<(String, String)>> {
    let triggers = |data: &Data| {
        data.acting_as(Author::Host, |db| -> rusqlite::Result<Vec<(String, String)>> {
  let on_views = "select tbl_name, name from sqlite_schema where type = 'trigger' and tbl_name in (select name from sqlite_schema where type = 'view')";
  db.prepare(on_views)?.query_map([], |row| row.try_into())?.collect()
 })
    };
    let kept = triggers(after)?;
    Ok(triggers(before)?.into_iter().filter(|trigger| !kept.contains(trigger)).collect())
}

/// Where one list of choices gives way to another, only the choices that went are lost.
fn lost_choices(rule: &Rule, old: &Table, new: &Table, pair: &Compared) -> Option<Vec<String>> {
    pair.names.iter().find_map(|(was, now)| {
        let (was, now) = (old.column(was)?, new.column(now.as_deref()?)?);
        let name = was.name.to_lowercase();
        let listed = rule
            .words
            .iter()
            .filter(|word| !["(check)", &name, "is", "null", "or", "in", "(", ",", ")"].contains(&word.as_str()));
        let is_its_list = rule.words.get(1) == Some(&name)
            && rule.words.contains(&"in".to_owned())
            && listed.count() == was.choices.len();
        let gone = was.choices.iter().filter(|choice| !now.choices.contains(choice));
        (is_its_list && !was.choices.is_empty() && !now.choices.is_empty())
            .then(|| gone.map(|choice| format!("{choice} is a choice of {}", was.name)).collect())
    })
}

fn rules(db: &Connection, table: &Table) -> rusqlite::Result<Vec<Rule>> {
    let mut found = Vec::new();
    // The first word is marked, so that no column's name can be taken for it.
    let mut add = |kind: &str, words: Vec<String>, described: String| {
        let words = [format!("({kind})")].into_iter().chain(words).collect();
        found.push(Rule { words, described, is_trigger: kind == "trigger" });
    };
    let lower = |list: &str| list.split('\0').map(str::to_lowercase).collect::<Vec<_>>();
    for column in table.columns.iter().filter(|column| column.not_null && !column.generated) {
        add("required", lower(&column.name), format!("{} is required", column.name));
    }

    let mut keys = db.prepare(
        r#"select group_concat("from", char(0)), "table", on_delete, on_update from pragma_foreign_key_list(?) group by id"#,
    )?;
    for key in keys.query_map([&table.name], |row| <(String, String, String, String)>::try_from(row))? {
        let (from, parent, on_delete, on_update) = key?;
        let actions = [("delete", on_delete), ("update", on_update)]
            .into_iter()
            .filter(|(_, action)| !matches!(action.as_str(), "NO ACTION" | "RESTRICT"));
        let actions: String =
            actions.map(|(event, action)| format!(" (on {event} {})", action.to_lowercase())).collect();
        let described = format!("{} refers to {parent}{actions}", from.replace('\0', " and "));
        add(
            "reference",
            [lower(&from), vec![actions, format!("{PARENT}{}", parent.to_lowercase())]].concat(),
            described,
        );
    }

    let mut uniques: Vec<_> =
        table.serial().map(|key| (key.name.clone(), "BINARY".to_owned(), None)).into_iter().collect();
    let mut indexes = db.prepare(
        r#"select coalesce(group_concat(c.name, char(0) order by c.cid), ''), group_concat(c.coll order by c.cid),
             iif(i.partial or min(c.cid) < 0, (select sql from sqlite_schema where name = i.name), null)
           from pragma_index_list(?) i, pragma_index_xinfo(i.name) c where i."unique" and c.key group by i.name"#,
    )?;
    for index in indexes.query_map([&table.name], |row| <(String, String, Option<String>)>::try_from(row))? {
        uniques.push(index?);
    }
    for (columns, collations, sql) in uniques {
        match sql {
            Some(sql) => add("unique", meaning(&from_word(&sql, "on")), tidy(&sql)),
            None => {
                let described = format!("{} is unique", columns.replace('\0', " with "));
                add("unique", [lower(&columns), vec![format!("({})", collations.to_lowercase())]].concat(), described);
            }
        }
    }

    let mut objects = db.prepare(
        "select type, name, sql from sqlite_schema where tbl_name = ? collate nocase and type in ('table', 'trigger')",
    )?;
    for object in objects.query_map([&table.name], |row| <(String, String, String)>::try_from(row))? {
        let (kind, name, sql) = object?;
        let all: Vec<_> = tokens(&sql).collect();
        if kind == "trigger" {
            add("trigger", meaning(&all[3..]), format!("the trigger {name}"));
            continue;
        }
        for check in (0..all.len()).filter(|&at| all[at].is("check")).filter_map(|at| bracketed(&all[at..]).pop()) {
            add("check", meaning(unbracketed(check)), tidy(&sql[check[0].start..check[check.len() - 1].end()]));
        }
    }
    Ok(found)
}

fn unbracketed<'t, 'a>(expression: &'t [Token<'a>]) -> &'t [Token<'a>] {
    match bracketed(expression)[..] {
        [inner] if expression[0].is("(") && inner.len() + 2 == expression.len() => unbracketed(inner),
        _ => expression,
    }
}

fn from_word<'a>(sql: &'a str, word: &str) -> Vec<Token<'a>> {
    let mut all: Vec<_> = tokens(sql).collect();
    all.split_off(find(&all, &[word]).unwrap_or(0))
}

fn meaning(tokens: &[Token<'_>]) -> Vec<String> {
    let word = |(at, token): (usize, &Token<'_>)| match tokens.get(at + 1) {
        _ if token.text.starts_with('\'') => token.text.to_owned(),
        // A function, which a renamed column of the same name leaves as it is.
        Some(next)
            if next.is("(")
                && at.checked_sub(1).is_none_or(|before| !tokens[before].is_any(&["on", "into"]))
                && !token.is("in") =>
        {
            format!("{}(", token.text.to_lowercase())
        }
        _ => token.unquoted().to_lowercase(),
    };
    tokens.iter().enumerate().map(word).collect()
}

fn tidy(sql: &str) -> String {
    sql.split_whitespace().collect::<Vec<_>>().join(" ")
}
