//! The notes that Whittle files itself: Markdown in the data root, in one corpus for each kind and classification.

use std::{
    fs::{self, File},
    io::{ErrorKind, Write},
    panic::resume_unwind,
    path::Path,
    thread,
};

use rusqlite::params;
use serde_json::json;
use whittle_locale::line;
use whittle_platform::files::sync_folder;
use whittle_store::{Classification, Code, Error, Result};

use crate::{
    CorpusId, CorpusKind, CorpusOrigin, CorpusSelection, EntryId, Library, LibraryEntry, corpora::Record, is_secret,
    prepare::largest,
};

/// In the data root.
const OWN_FOLDER: &str = "library";
/// A disk settles together the syncs that wait together.
const WRITERS: usize = 16;

pub struct NewNote<'a> {
    pub kind: CorpusKind,
    pub classification: Classification,
    pub title: &'a str,
    /// Markdown.
    pub body: &'a str,
    /// Where it came from, such as an address.
    pub source: Option<&'a str>,
}

impl Library {
    /// It is on the disk, and can be found, once this returns. No other note is ever overwritten.
    pub fn write_note(&self, note: NewNote<'_>) -> Result<LibraryEntry> {
        let NewNote { kind, classification, title, body, source } = note;
        let title = Some(line(title, 200)).filter(|title| !title.is_empty()).unwrap_or_else(|| "Untitled".into());
        // A JSON string is a YAML one, whatever is in it.
        let source = source.map(|source| format!("source: {}\n", json!(source))).unwrap_or_default();
        let text = format!("---\ntitle: {}\n{source}---\n\n{}\n", json!(title), body.trim_end());
        let most = largest(whittle_documents::Format::Markdown);
        if text.len() as u64 > most {
            return Err(Error::new(Code::Limit, format!("A note has {} MB at most. Shorten it.", most >> 20)));
        }

        let corpus = self.own(kind, classification)?;
        let path = save(&corpus.folder, &title, &text).map_err(Error::file("write a note in", &corpus.folder))?;
        self.entry(&self.noted(&corpus, &[path])?[0])
    }

    /// Writes each Markdown text under its name, in place of any note that has the name. All are on the disk once
    /// this returns.
    pub fn put_notes(
        &self,
        kind: CorpusKind,
        classification: Classification,
        notes: &[(String, String)],
    ) -> Result<Vec<EntryId>> {
        let paths: Vec<_> = notes.iter().map(|(name, _)| file_name(name)).collect::<Result<_>>()?;
        if notes.is_empty() {
            return Ok(Vec::new());
        }
        let corpus = self.own(kind, classification)?;
        let files: Vec<_> = paths.iter().zip(notes).map(|(path, (_, text))| (corpus.folder.join(path), text)).collect();
        thread::scope(|scope| {
            let writers = Vec::from_iter(files.chunks(files.len().div_ceil(WRITERS)).map(|share| {
                scope.spawn(move || {
                    share.iter().try_for_each(|(path, text)| {
                        File::create(path).and_then(|file| fill(file, text)).map_err(Error::file("write", path))
                    })
                })
            }));
            writers.into_iter().try_for_each(|writer| writer.join().unwrap_or_else(|panic| resume_unwind(panic)))
        })?;
        self.each_note(kind, &paths, Some(corpus.id), |path| fs::remove_file(path))?;
        self.noted(&corpus, &paths)
    }

    pub fn remove_notes(&self, kind: CorpusKind, names: &[String]) -> Result<()> {
        let paths: Vec<_> = names.iter().map(|name| file_name(name)).collect::<Result<_>>()?;
        self.each_note(kind, &paths, None, |path| fs::remove_file(path))
    }

    /// They get new ids, and stay pruned if they were.
    pub fn move_notes(&self, kind: CorpusKind, names: &[String], to: Classification) -> Result<()> {
        let paths: Vec<_> = names.iter().map(|name| file_name(name)).collect::<Result<_>>()?;
        if names.is_empty() {
            return Ok(());
        }
        let corpus = self.own(kind, to)?;
        let follow = "update or replace entry_edits set corpus = ?1 where path in (select value from json_each(?2))
                      and corpus in (select id from corpora where origin = 'own' and kind = ?3)";
        self.store.db.lock().execute(follow, params![corpus.id, json!(paths), kind])?;
        let moved = |path: &Path| fs::rename(path, corpus.folder.join(path.file_name().unwrap_or_default()));
        self.each_note(kind, &paths, Some(corpus.id), moved)?;
        self.noted(&corpus, &paths).map(drop)
    }

    /// The note that was put under this name.
    pub fn note(&self, kind: CorpusKind, name: &str) -> Result<Option<LibraryEntry>> {
        let path = file_name(name)?;
        self.owned(kind)?.iter().find_map(|corpus| self.entry_at(corpus.id, &path).transpose()).transpose()
    }

    /// Has `take` take away those of the files that there are, from every corpus but one.
    fn each_note(
        &self,
        kind: CorpusKind,
        paths: &[String],
        but: Option<CorpusId>,
        take: impl Fn(&Path) -> std::io::Result<()>,
    ) -> Result<()> {
        for corpus in self.owned(kind)?.iter().filter(|corpus| Some(corpus.id) != but) {
            let held: Vec<_> = paths.iter().filter(|path| corpus.folder.join(path).exists()).cloned().collect();
            for path in held.iter().map(|path| corpus.folder.join(path)) {
                take(&path).map_err(Error::file("move", &path))?;
            }
            self.noted(corpus, &held)?;
        }
        Ok(())
    }

    /// Makes their coming or going durable, and brings the index into line with these files.
    fn noted(&self, corpus: &Record, paths: &[String]) -> Result<Vec<EntryId>> {
        if !paths.is_empty() {
            sync_folder(&corpus.folder).map_err(Error::file("write", &corpus.folder))?;
            let _writing = self.step_in(corpus.id);
            self.index_now(corpus, paths)?;
            self.announce();
        }
        Ok(paths.iter().map(|path| EntryId::of(corpus.id, path)).collect())
    }

    fn owned(&self, kind: CorpusKind) -> Result<Vec<Record>> {
        self.records_where("origin = 'own' and kind = ?", [kind])
    }

    /// It is made when its first note comes.
    fn own(&self, kind: CorpusKind, classification: Classification) -> Result<Record> {
        let within = format!("{OWN_FOLDER}/{kind}-{classification}");
        let folder = self.root()?.join(&within);
        if !folder.is_dir() {
            let made = fs::create_dir_all(&folder);
            made.and_then(|()| folder.ancestors().skip(1).take(2).try_for_each(sync_folder))
                .map_err(Error::file("create", &folder))?;
        }
        let name = if kind == CorpusKind::Research { "Research" } else { "Captured notes" };
        let name = match classification {
            Classification::LowSensitive => format!("{name} (low)"),
            Classification::Internal => name.into(),
            Classification::PrivateSensitive => format!("{name} (private)"),
        };
        self.record(self.insert(
            &name,
            kind,
            classification,
            CorpusOrigin::Own,
            &within,
            &CorpusSelection::default(),
        )?)
    }
}

fn file_name(name: &str) -> Result<String> {
    if name.is_empty() || !name.chars().all(|it| it.is_alphanumeric() || it == '-' || it == '_') {
        return Err(Error::new(Code::Invalid, format!("{name:?} cannot name a note. Use letters, digits and -.")));
    }
    Ok(format!("{name}.md"))
}

/// Gives the file's name.
fn save(folder: &Path, title: &str, text: &str) -> std::io::Result<String> {
    let lower = title.to_lowercase();
    let words: Vec<_> = lower.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let mut stem = words.join("-");
    stem.truncate(stem.floor_char_boundary(80));
    if stem.is_empty() || is_secret(format!("{stem}.md").as_ref()) {
        stem.push_str("-note");
    }
    let stem = stem.trim_matches('-');
    let mut number = 1;
    loop {
        let name = if number == 1 { format!("{stem}.md") } else { format!("{stem}-{number}.md") };
        match File::create_new(folder.join(&name)) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            created => return fill(created?, text).map(|()| name),
        }
    }
}

fn fill(mut file: File, text: &str) -> std::io::Result<()> {
    file.write_all(text.as_bytes()).and_then(|()| file.sync_all())
}
