//! The library as a model reads it, whether through Ask, a bot or an MCP client. The caller says which corpora it may see.

use std::fmt::Write;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_locale::fold;
use whittle_store::{Code, Error, Result};

use crate::{
    CorpusId, CorpusKind, EntryId, Library, LibraryEntry, LibraryHit, LibrarySearch, entries::no_entry, index,
    query::Query, search::Manner, snippet,
};

const HITS: u32 = 8;
/// Of an entry's text at a time, in bytes.
const PAGE: usize = 12_000;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, TS)]
pub struct SearchLibrary {
    /// A few words that the text would have, or the name of a function or type. Also "a phrase", prefix* and -unwanted.
    pub query: String,
    /// Only this corpus, by name, or this kind: notes, patterns, research, books or code.
    pub within: Option<String>,
}

impl SearchLibrary {
    pub const NAME: &str = "search_library";
    pub const ABOUT: &str =
        "Search the person's notes, patterns, research, books and code. Name the entries that you use.";
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, TS)]
pub struct ReadLibrary {
    /// An id from search_library.
    pub entry: String,
    /// Start near these words.
    pub near: Option<String>,
    /// The byte to go on from.
    pub offset: Option<u32>,
}

impl ReadLibrary {
    pub const NAME: &str = "read_library";
    pub const ABOUT: &str = "Read an entry of the library, a part at a time.";
}

pub struct Told {
    pub text: String,
    /// Those that the text comes from.
    pub corpora: Vec<CorpusId>,
}

impl Library {
    pub fn tell_search(&self, seen: &[CorpusId], SearchLibrary { query, within }: SearchLibrary) -> Result<Told> {
        if Query::parse(&query)?.terms() == 0 {
            return Err(Error::new(Code::Invalid, "Give `query` a word to search for."));
        }
        let mut corpora = self.records()?;
        corpora.retain(|corpus| seen.contains(&corpus.id));
        if let Some(within) = within.as_deref().map(fold).filter(|within| !within.is_empty()) {
            corpora.retain(|corpus| fold(&corpus.name) == within || within.parse::<CorpusKind>() == Ok(corpus.kind));
            if corpora.is_empty() {
                return Err(Error::new(
                    Code::NotFound,
                    "No corpus that you may see has that name or kind. Leave out `within`.",
                ));
            }
        }
        let corpora: Vec<_> = corpora.iter().map(|corpus| corpus.id).collect();
        if !corpora.is_empty() {
            self.freshen(&corpora)?;
        }
        let search = LibrarySearch { text: query, corpora: Some(corpora), limit: Some(HITS), ..Default::default() };
        let exact = self.search_as(&search, Manner::Wide)?;
        let is_loose = exact.total == 0;
        let found = if is_loose { self.search_as(&search, Manner::Loose)? } else { exact };
        let mut text = match (found.total, is_loose) {
            (0, _) => "Nothing was found.".into(),
            (_, true) => "No entry has all of those words. These have some of them.".into(),
            (total, false) => format!("{} of {total} found, best first.", found.hits.len()),
        };
        if found.partial {
            text.push_str(" Some files are still being indexed.");
        }
        for LibraryHit { entry, snippet, line, .. } in &found.hits {
            let line = line.map(|line| format!(", line {line}")).unwrap_or_default();
            let snippet: String = snippet.iter().map(|part| &*part.text).collect();
            let _ = write!(text, "\n\n{}{line}\n{snippet}", heading(entry));
        }
        Ok(Told { text, corpora: found.hits.iter().map(|hit| hit.entry.corpus).collect() })
    }

    /// An entry of any other corpus is as good as missing. The text is the index's, which has no secrets in it.
    pub fn tell_entry(&self, seen: &[CorpusId], ReadLibrary { entry, near, offset }: ReadLibrary) -> Result<Told> {
        let id: EntryId = entry.parse()?;
        let entry = Some(self.entry(&id)?).filter(|entry| seen.contains(&entry.corpus)).ok_or_else(|| no_entry(&id))?;
        let whole = index::text(&self.index()?.read(), &id)?.ok_or_else(|| no_entry(&id))?;
        let query = Query::parse(&near.unwrap_or_default())?;
        let found =
            || snippet::of(&whole, &query, 600).at.filter(|_| whole.len() > PAGE).map(|at| at.saturating_sub(PAGE / 6));
        let from = whole.floor_char_boundary(offset.map(|offset| offset as usize).or_else(found).unwrap_or(0));
        let to = whole.floor_char_boundary(from + PAGE);
        let mut text = heading(&entry);
        if to - from < whole.len() {
            let _ = write!(text, "\nBytes {from} to {to} of {}.", whole.len());
        }
        if to < whole.len() {
            let _ = write!(text, " To go on, pass `offset`: {to} to {}.", ReadLibrary::NAME);
        }
        Ok(Told { text: format!("{text}\n\n{}", &whole[from..to]), corpora: vec![entry.corpus] })
    }
}

fn heading(LibraryEntry { id, title, corpus_name, path, tier, .. }: &LibraryEntry) -> String {
    let tier = tier.as_ref().map(|tier| format!(", tier {tier}")).unwrap_or_default();
    whittle_locale::line(&format!("[{id}] {title} ({corpus_name}: {path}{tier})"), 600)
}
