//! The index: a database in the cache, which is made again from the files whenever it is missing, old or damaged.

use std::{collections::HashMap, fs, path::Path};

use parking_lot::{Mutex, MutexGuard};
use rusqlite::{Connection, OptionalExtension, config::DbConfig, params};
use whittle_store::{Error, Result};

use crate::{
    CorpusId, EntryId,
    corpora::Record,
    prepare::{Content, Prepared},
    rank,
};

/// Raise it with any change to the schema, or to what is stored of a file.
const VERSION: u32 = 5;

/// `entries` is narrow, as a search looks at the row of every match.
const SCHEMA: &str = "
    create table corpora (id integer primary key, folder text not null);
    create table entries (
      id integer primary key autoincrement,
      key text not null unique,
      corpus integer not null references corpora,
      length integer not null,
      path text not null,
      stamp integer not null,
      title text not null,
      category text not null,
      tier text,
      modified integer not null,
      state text not null,
      problem text
    );
    create index entries_counted on entries (corpus, state, category, tier);
    create index entries_by_path on entries (corpus, path);
    create table texts (entry integer primary key references entries on delete cascade, text blob not null);
    create table declarations (entry integer primary key references entries on delete cascade, text blob not null);
    create virtual table defined using fts5 (
      names, content = '', contentless_delete = 1, detail = none, tokenize = \"ascii tokenchars '+#'\"
    );
    create virtual table words using fts5 (
      title, names, body, content = '', contentless_delete = 1, tokenize = \"ascii tokenchars '+#'\"
    );
    insert into words (words, rank) values ('hashsize', 8000000);";

/// Two connections, so that a search never waits for indexing.
pub(crate) struct Index {
    writer: Mutex<Connection>,
    reader: Mutex<Connection>,
}

impl Index {
    /// `corpora` are all that there are. A restored root may know others than the cache does, under the same ids.
    pub fn open(path: &Path, corpora: &[Record]) -> Result<Self> {
        path.parent().map(fs::create_dir_all).transpose().map_err(Error::file("create", path))?;
        let connect = || Connection::open(path).map(Mutex::new).map_err(Error::file("open", path));
        let index = Self { writer: connect()?, reader: connect()? };
        let version = index.writer.lock().pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0));
        let known = index.corpora().ok().filter(|_| version == Ok(VERSION));
        if known.is_none() {
            index.reset()?;
        }
        rank::register(&index.read())?;
        index.writer.lock().execute_batch("pragma synchronous = normal; pragma journal_size_limit = 4000000")?;
        for (id, folder) in known.unwrap_or_default() {
            if !corpora.iter().any(|corpus| corpus.id == id && corpus.folder == Path::new(&folder)) {
                index.forget(id)?;
            }
        }
        Ok(index)
    }

    /// Empties it, however damaged it is.
    pub fn reset(&self) -> Result<()> {
        let (db, _reader) = (self.writer.lock(), self.reader.lock());
        db.set_db_config(DbConfig::SQLITE_DBCONFIG_RESET_DATABASE, true)?;
        let emptied = db.execute_batch("vacuum");
        db.set_db_config(DbConfig::SQLITE_DBCONFIG_RESET_DATABASE, false)?;
        emptied?;
        Ok(db.execute_batch(&format!(
            "pragma auto_vacuum = full; vacuum; pragma journal_mode = wal;
             begin; {SCHEMA} pragma user_version = {VERSION}; commit"
        ))?)
    }

    pub fn read(&self) -> MutexGuard<'_, Connection> {
        self.reader.lock()
    }

    fn corpora(&self) -> Result<Vec<(CorpusId, String)>> {
        let db = self.writer.lock();
        let mut select = db.prepare("select id, folder from corpora")?;
        Ok(select.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?)
    }

    /// The stamp of each entry, by its path.
    pub fn stamps(&self, corpus: CorpusId) -> Result<HashMap<String, i64>> {
        let db = self.writer.lock();
        let mut select = db.prepare_cached("select path, stamp from entries where corpus = ?")?;
        Ok(select.query_map([corpus], |row| row.try_into())?.collect::<Result<_, _>>()?)
    }

    /// In one transaction, so an entry is whole or absent after a crash.
    pub fn write(&self, corpus: &Record, entries: &[Prepared], gone: &[String]) -> Result<()> {
        let mut db = self.writer.lock();
        let db = db.transaction()?;
        db.execute("insert or ignore into corpora values (?, ?)", params![corpus.id, corpus.folder.to_str()])?;
        // First, as FTS5 writes out what it has gathered whenever it meets a lower id.
        for path in gone.iter().chain(entries.iter().map(|entry| &entry.path)) {
            let mut find = db.prepare_cached("select id from entries where corpus = ? and path = ?")?;
            if let Some(id) = find.query_row(params![corpus.id, path], |row| row.get::<_, i64>(0)).optional()? {
                db.prepare_cached("delete from words where rowid = ?")?.execute([id])?;
                db.prepare_cached("delete from defined where rowid = ?")?.execute([id])?;
                db.prepare_cached("delete from entries where id = ?")?.execute([id])?;
            }
        }
        entries.iter().try_for_each(|entry| insert(&db, corpus.id, entry))?;
        Ok(db.commit()?)
    }

    pub fn forget(&self, corpus: CorpusId) -> Result<()> {
        let CorpusId(id) = corpus;
        let mut db = self.writer.lock();
        let db = db.transaction()?;
        db.execute_batch(&format!(
            "delete from words where rowid in (select id from entries where corpus = {id});
             delete from defined where rowid in (select id from entries where corpus = {id});
             delete from entries where corpus = {id};
             delete from corpora where id = {id}"
        ))?;
        Ok(db.commit()?)
    }
}

pub(crate) fn insert(db: &Connection, corpus: CorpusId, entry: &Prepared) -> Result<()> {
    let Prepared { path, stamp, title, category, tier, modified, state, problem, content } = entry;
    let (key, length) = (EntryId::of(corpus, path), content.as_ref().map_or(0, Content::length));
    let row = params![key, corpus, length, path, stamp, title, category, tier, modified, state, problem];
    let id = db.prepare_cached("insert into entries values (null, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?.insert(row)?;
    let Some(content) = content else { return Ok(()) };
    db.prepare_cached("insert into texts values (?, ?)")?.execute(params![id, content.text])?;
    if let Some((names, declarations)) = &content.defined {
        db.prepare_cached("insert into declarations values (?, ?)")?.execute(params![id, declarations])?;
        db.prepare_cached("insert into defined (rowid, names) values (?, ?)")?.execute(params![id, names])?;
    }
    let [title, names, body] = &content.words;
    let mut words = db.prepare_cached("insert into words (rowid, title, names, body) values (?, ?, ?, ?)")?;
    words.execute(params![id, title, names, body])?;
    Ok(())
}

/// An entry's text as it was indexed, which has no secrets in it.
pub(crate) fn text(db: &Connection, entry: &EntryId) -> Result<Option<String>> {
    unpack(db, "texts", entry)
}

pub(crate) fn declarations(db: &Connection, entry: &EntryId) -> Result<Option<String>> {
    unpack(db, "declarations", entry)
}

pub(crate) fn pack(text: &str) -> Result<Vec<u8>> {
    zstd::bulk::compress(text.as_bytes(), 1).map_err(Error::file("write", "the library's index".as_ref()))
}

fn unpack(db: &Connection, table: &str, entry: &EntryId) -> Result<Option<String>> {
    let mut select =
        db.prepare_cached(&format!("select text from {table} join entries on id = entry where key = ?"))?;
    let packed: Option<Vec<u8>> = select.query_row([entry], |row| row.get(0)).optional()?;
    let unpacked = |packed: Vec<u8>| std::io::read_to_string(zstd::Decoder::with_buffer(&packed[..])?);
    packed.map(unpacked).transpose().map_err(Error::file("read", "the library's index".as_ref()))
}
