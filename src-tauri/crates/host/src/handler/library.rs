//! The corpora, and searching them.

use std::time::Duration;

use serde_json::{Value, json};
use whittle_api::commands::*;
use whittle_gate::{Effect, Place, ToolUse};
use whittle_library::{
    Corpus, CorpusId, CorpusOrigin, EntryPage, LibraryEntry, LibraryResults, NewCorpus, ReadLibrary, SearchLibrary,
};
use whittle_store::{Classification, Result};

use super::{Session, mcp::may_see};
use crate::Dialog;

const WAIT: Duration = Duration::from_millis(500);

impl LibraryCommands for Session<'_> {
    fn corpora(&self, _: ListCorpora) -> Result<Vec<Corpus>> {
        self.host.library.corpora()
    }

    fn corpus_add(&self, AddCorpus { folder, name, kind, classification }: AddCorpus) -> Result<Option<Corpus>> {
        self.at_path(folder, Dialog::Folder { title: "Choose a folder to search" }, |folder| {
            let (origin, selection) = (CorpusOrigin::Folder, Default::default());
            self.host.library.add(NewCorpus { folder, name, kind, classification, origin, selection })
        })
    }

    fn corpus_edit(&self, EditCorpus { corpus, edit, confirmed }: EditCorpus) -> Result<Corpus> {
        self.host.library.edit(corpus, edit, confirmed)
    }

    fn corpus_remove(&self, RemoveCorpus { corpus }: RemoveCorpus) -> Result<()> {
        self.host.library.remove(corpus)
    }

    fn corpus_entries(
        &self,
        ListCorpusEntries { corpus, state, filter, offset }: ListCorpusEntries,
    ) -> Result<EntryPage> {
        self.host.library.entries(corpus, state, &filter, offset)
    }

    fn library_index(&self, IndexLibrary { corpora }: IndexLibrary) -> Result<()> {
        self.host.library.refresh(&corpora)
    }

    fn library_freshen(&self, _: FreshenLibrary) -> Result<()> {
        self.host.library.freshen(&[])
    }

    fn library_rebuild(&self, _: RebuildLibrary) -> Result<()> {
        self.host.library.rebuild()
    }

    fn library_stop(&self, StopIndexing { corpora }: StopIndexing) -> Result<()> {
        self.host.library.stop(&corpora);
        Ok(())
    }

    fn library_wait(&self, AwaitIndexing { corpora }: AwaitIndexing) -> Result<bool> {
        Ok(self.host.library.wait_for(&corpora, WAIT))
    }

    fn library_search(&self, FindInLibrary { search }: FindInLibrary) -> Result<LibraryResults> {
        // The window hears of changes as they are found. A command has only this answer.
        if self.place()? != Place::Window {
            self.host.library.freshen(search.corpora.as_deref().unwrap_or_default())?;
        }
        self.host.library.search(&search)
    }

    fn library_entry(&self, GetLibraryEntry { entry }: GetLibraryEntry) -> Result<LibraryEntry> {
        self.host.library.entry(&entry)
    }

    fn library_entries_edit(&self, EditLibraryEntries { entries, edit }: EditLibraryEntries) -> Result<()> {
        self.host.library.edit_entries(&entries, &edit)
    }

    fn library_cite(&self, CiteLibraryEntry { entry, line }: CiteLibraryEntry) -> Result<String> {
        self.host.library.cite(&entry, line)
    }

    fn mcp_library_search(&self, McpSearchLibrary { search }: McpSearchLibrary) -> Result<String> {
        self.for_client(SearchLibrary::NAME, &json!(search), |seen, note| {
            Ok(self.host.library.tell_search(seen, search)?.text + note)
        })
    }

    fn mcp_library_read(&self, McpReadLibrary { read }: McpReadLibrary) -> Result<String> {
        self.for_client(ReadLibrary::NAME, &json!(read), |seen, _| Ok(self.host.library.tell_entry(seen, read)?.text))
    }
}

impl Session<'_> {
    /// A client counts as a cloud route. `work` gets the corpora that it may see, and what to say of any others.
    fn for_client(
        &self,
        tool: &str,
        input: &Value,
        work: impl FnOnce(&[CorpusId], &str) -> Result<String>,
    ) -> Result<String> {
        self.check_policy()?;
        let client = self.client()?;
        let mut offered = self.host.library.classifications()?;
        offered
            .retain(|(_, it)| *it != Classification::PrivateSensitive && self.host.models.clear_clients(*it).is_ok());
        let seen: Vec<_> = offered.iter().filter(|(_, it)| may_see(*it, &client)).map(|(id, _)| *id).collect();
        let how = format!("They can give it in Settings, or with `whittle clients allow \"{}\"`.", client.name);
        let note = (seen.len() < offered.len()).then(|| {
            format!("\n\nInternal corpora were left out, as they need the person's yes for this client. {how}")
        });
        let used = ToolUse::whittles(self.caller, tool, Effect::Read, input, "Read the library");
        self.host.gate.pass_tool(used, |_| work(&seen, &note.unwrap_or_default()))
    }
}
