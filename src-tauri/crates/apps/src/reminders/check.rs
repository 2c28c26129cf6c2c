//! The mistakes that would leave a reminder late, garbled or leading nowhere, without making it fail.

use super::{Worded, found};
use crate::{
    data::{
        Sql,
        tokens::{find, tokens},
    },
    kind,
    locale::plain,
    problem::Failure,
    running::Running,
};

pub(crate) enum Doubt {
    Fails(Failure),
    /// What is wrong, and the likely fix.
    Wrong(String, &'static str),
}

pub(crate) fn doubt(app: &Running, name: &str) -> Option<Doubt> {
    let answer = match app.ask_reminder(name) {
        Ok(answer) => answer,
        Err(failure) => return Some(Doubt::Fails(failure)),
    };
    let now = app.data.now();
    if answer.query.is_some_and(|query| reads_the_time(&query, &kind::spell(now.timestamp()))) {
        return Some(Doubt::Wrong(
            "would come late: its query reads the time of day, but runs only after a write and on a new day.".into(),
            "Compare only with today(). Select the rows that are still to come too, and give each one's time as `at`.",
        ));
    }
    let garbled = answer.rows.iter().find_map(|row| in_row(app, row));
    garbled.or_else(|| found(answer.rows, &now).err().map(|error| Doubt::Fails(error.into())))
}

fn in_row(app: &Running, row: &Worded) -> Option<Doubt> {
    if row.title.is_null() {
        return Some(Doubt::Wrong(
            "gives a row no title.".into(),
            "Return { title: … }, from a column that it selects.",
        ));
    }
    let texts = [plain(&row.title), plain(&row.why), row.link.clone().unwrap_or_default()];
    let is_slip = |word| matches!(word, "undefined" | "null" | "NaN");
    if let Some(text) = texts.iter().find(|text| text.split(|c: char| !c.is_alphanumeric()).any(is_slip)) {
        let fix = "Select each column that it uses, and allow for those that can be null.";
        return Some(Doubt::Wrong(format!("says {text:?}."), fix));
    }
    let link = row.link.as_deref()?;
    let fix = "Give the path of one of the app's pages, such as `/plants/${row.id}`, or leave `link` out.";
    match app.route(link) {
        Err(error) => Some(Doubt::Wrong(format!("has a link that leads nowhere. {error}"), fix)),
        Ok(_) if link.contains("/:") => Some(Doubt::Wrong(format!("links to {link}, which is not filled in."), fix)),
        Ok(_) => None,
    }
}

fn reads_the_time(query: &Sql, now: &str) -> bool {
    let all: Vec<_> = tokens(&query.sql).collect();
    let is_of_now =
        |function| find(&all, &[function, "(", "'now'"]).is_some() || find(&all, &[function, "(", ")"]).is_some();
    let by_the_day = all.iter().any(|token| token.text.starts_with("'start of "));
    query.values.iter().any(|value| value == now)
        || all.iter().any(|token| token.is_any(&["current_timestamp", "current_time"]))
        || (!by_the_day && ["datetime", "time", "julianday", "unixepoch"].into_iter().any(is_of_now))
}
