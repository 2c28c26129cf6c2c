//! Linear versions of the text functions that SQLite does in quadratic time. One call cannot be interrupted, so with
//! SQLite's own a single statement could hold a thread for minutes.

use std::{borrow::Cow, collections::HashSet};

use rusqlite::{
    Connection, ffi,
    functions::{Context, FunctionFlags},
    types::{Value, ValueRef},
};

use super::guard::MAX_VALUE_BYTES;

type Function = fn(&[String]) -> Option<Value>;

pub(super) fn install(db: &Connection) -> rusqlite::Result<()> {
    let functions: [(&str, i32, Function); 5] = [
        ("instr", 2, |a| Some(a[0].find(&a[1]).map_or(0, |at| a[0][..at].chars().count() as i64 + 1).into())),
        ("replace", 3, |a| replace(&a[0], &a[1], &a[2])),
        ("trim", 2, |a| Some(a[0].trim_end_matches(any_of(&a[1])).trim_start_matches(any_of(&a[1])).to_owned().into())),
        ("ltrim", 2, |a| Some(a[0].trim_start_matches(any_of(&a[1])).to_owned().into())),
        ("rtrim", 2, |a| Some(a[0].trim_end_matches(any_of(&a[1])).to_owned().into())),
    ];
    let flags = FunctionFlags::SQLITE_DETERMINISTIC | FunctionFlags::SQLITE_INNOCUOUS;
    for (name, count, function) in functions {
        db.create_scalar_function(name, count, flags, move |context| match texts(context) {
            Some(arguments) => {
                function(&arguments).ok_or(rusqlite::Error::SqliteFailure(ffi::Error::new(ffi::SQLITE_TOOBIG), None))
            }
            None => Ok(Value::Null),
        })?;
    }
    Ok(())
}

/// None if an argument is null.
fn texts(context: &Context<'_>) -> Option<Vec<String>> {
    (0..context.len()).map(|index| text(context.get_raw(index)).map(Cow::into_owned)).collect()
}

pub(super) fn text(value: ValueRef<'_>) -> Option<Cow<'_, str>> {
    match value {
        ValueRef::Null => None,
        ValueRef::Integer(number) => Some(number.to_string().into()),
        ValueRef::Real(number) => Some(format!("{number:?}").into()),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => Some(String::from_utf8_lossy(bytes)),
    }
}

/// None if the result would be too large.
fn replace(text: &str, from: &str, to: &str) -> Option<Value> {
    if from.is_empty() {
        return Some(text.to_owned().into());
    }
    let count = text.matches(from).count();
    (text.len() - count * from.len() + count * to.len() <= MAX_VALUE_BYTES as usize)
        .then(|| text.replace(from, to).into())
}

fn any_of(characters: &str) -> impl Fn(char) -> bool {
    let set: HashSet<char> = characters.chars().collect();
    move |c| set.contains(&c)
}
