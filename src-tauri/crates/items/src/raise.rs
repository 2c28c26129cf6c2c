//! Raising an item.

use rusqlite::{Connection, OptionalExtension, params};
use whittle_locale::line;
use whittle_store::{Classification, Code, Error, Result};

use crate::{BotId, Item, Items, Link, NewItem, Origin, Raised, Raiser, State, repeats};

pub(crate) const LONGEST_TITLE: usize = 140;
pub(crate) const LONGEST_WHY: usize = 500;
const LONGEST_NAME: usize = 80;

impl Items {
    /// Decides and stores in one transaction, so that of two bots that find the same thing, one raises it.
    pub fn raise(&self, bot: BotId, new: NewItem) -> Result<Raised> {
        let (mut db, now) = (self.0.db.lock(), self.0.clock.now_ms());
        let transaction = db.transaction()?;
        let name = transaction.query_row("select name from bots where id = ?", [bot.0], |row| row.get(0)).optional()?;
        let name: String = name.ok_or_else(|| Error::new(Code::NotFound, "This bot has been removed."))?;
        let title = line(&new.title, LONGEST_TITLE);
        if let Some(state) = repeats::of(&transaction, &title, new.source.link.as_ref(), now)? {
            return Ok(Raised::Repeat(match state {
                State::Hidden => "Not raised: the person has hidden this. Do not raise it in other words.",
                State::Done => "Not raised: the person has already dealt with this.",
                _ => "Not raised: the person already knows of this. Do not raise it in other words.",
            }));
        }
        let item = insert(&transaction, &Raiser::Bot { bot }, &name, new, now)?;
        transaction.commit()?;
        drop(db);
        self.announce();
        Ok(Raised::New(Box::new(item)))
    }
}

/// Stores each text as one plain line. It does not look for a repeat.
pub(crate) fn insert(db: &Connection, raiser: &Raiser, raiser_name: &str, new: NewItem, now: i64) -> Result<Item> {
    let title = line(&new.title, LONGEST_TITLE);
    if title.is_empty() {
        return Err(Error::new(Code::Invalid, "An item needs a title that says what to do.").on_field("title"));
    }
    // Read again, so that the site that is shown is the one that it leads to, whoever made the link.
    let link = new.source.link.map(|link| Link::parse(&link.address())).transpose()?;
    let (bot, app) = match raiser {
        Raiser::Bot { bot } => (Some(bot.0), None),
        Raiser::App { app } => (None, Some(app)),
    };
    let mut origins = new.read;
    origins.extend(app.cloned().map(Origin::App));
    let mut classification = new.classification;
    for origin in &origins {
        classification = classification.max(classification_of(db, origin)?.unwrap_or(classification));
    }
    let mut insert = db.prepare_cached(
        "insert into items (bot, app, raiser_name, title, why, source_name, link, title_key, link_key, classification,
                            untrusted, run, raised_at)
         values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) returning *",
    )?;
    let values = params![
        bot,
        app,
        line(raiser_name, LONGEST_NAME),
        title,
        line(&new.why, LONGEST_WHY),
        line(&new.source.name, LONGEST_NAME),
        link.as_ref().map(serde_json::to_string).transpose()?,
        repeats::title_key(&title),
        link.as_ref().and_then(Link::key),
        classification,
        new.untrusted,
        new.run.map(|run| run.0),
        now,
    ];
    let item = insert.query_row(values, Item::read)?;
    for origin in origins {
        let (column, _, id) = stored(&origin);
        let insert = format!("insert into item_origins (item, {column}) values (?, ?)");
        db.prepare_cached(&insert)?.execute(params![item.id.0, id])?;
    }
    Ok(item)
}

/// As it is now, since it may have been made private after it was read.
fn classification_of(db: &Connection, origin: &Origin) -> rusqlite::Result<Option<Classification>> {
    let (_, table, id) = stored(origin);
    db.query_row(&format!("select classification from {table} where id = ?"), [id], |row| row.get(0)).optional()
}

/// Its column in `item_origins`, its own table, and its id.
fn stored(origin: &Origin) -> (&str, &str, &dyn rusqlite::ToSql) {
    match origin {
        Origin::App(id) => ("app", "apps", id),
        Origin::Connection(id) => ("connection", "connections", id),
        Origin::Feed(id) => ("feed", "feeds", id),
        Origin::Corpus(id) => ("corpus", "corpora", id),
    }
}
