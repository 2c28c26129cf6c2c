//! A citation of an entry, as Markdown to paste.

use std::fs;

use url::Url;
use whittle_documents::{Format, FrontMatter};
use whittle_locale::line;
use whittle_store::Result;

use crate::{EntryFile, EntryId, Library, prepare::largest};

impl Library {
    /// It links to where a note says that it came from, and otherwise to the file.
    pub fn cite(&self, id: &EntryId, at_line: Option<u32>) -> Result<String> {
        let EntryFile { entry, path, .. } = self.file(id)?;
        let is_note = Format::of(&path) == Some(Format::Markdown)
            && path.metadata().is_ok_and(|about| about.len() <= largest(Format::Markdown));
        let front = || Some(whittle_documents::text(Format::Markdown, &fs::read(&path).ok()?).ok()?.front_matter);
        let front: FrontMatter = is_note.then(front).flatten().unwrap_or_default();
        let source = ["source", "url"].iter().find_map(|key| Url::parse(front.get(key)?).ok());
        let source = source.filter(|source| matches!(source.scheme(), "http" | "https"));
        let file = || Url::from_file_path(&path).map(String::from).unwrap_or_default();
        let fragment = at_line.map(|line| format!("#L{line}")).unwrap_or_default();
        let link = source.map_or_else(|| file() + &fragment, String::from).replace('(', "%28").replace(')', "%29");
        let place = format!("{}: {}", entry.corpus_name, entry.path);
        let about = [front.get("author"), front.get("published").or(front.get("date")), Some(&place)];
        let about: Vec<_> = about.into_iter().flatten().map(escaped).collect();
        Ok(format!("[{}]({link}), {}", escaped(&entry.title), about.join(", ")))
    }
}

fn escaped(text: &str) -> String {
    let escape = |sign: char| "\\[]<>`*".contains(sign).then_some('\\').into_iter().chain([sign]);
    line(text, 300).chars().flat_map(escape).collect()
}
