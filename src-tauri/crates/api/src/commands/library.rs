//! The corpora, and searching them.

use std::path::PathBuf;

use whittle_library::{
    Corpus, CorpusEdit, CorpusId, CorpusKind, EntryEdit, EntryId, EntryPage, EntryState, LibraryEntry, LibraryResults,
    LibrarySearch, ReadLibrary, SearchLibrary,
};
use whittle_store::Classification;

use crate::table::commands;

commands! {
    LibraryCommands:

    corpora: ListCorpora {} -> Vec<Corpus>;
    /// It is indexed in the background. The name and the kind come from the folder, if left out.
    corpus_add: AddCorpus { folder: Option<PathBuf>, name: Option<String>, kind: Option<CorpusKind>, classification: Option<Classification> } -> Option<Corpus>;
    /// Lowering the classification needs `confirmed`.
    corpus_edit: EditCorpus { corpus: CorpusId, edit: CorpusEdit, confirmed: bool } -> Corpus;
    corpus_remove: RemoveCorpus { corpus: CorpusId } -> ();
    corpus_entries: ListCorpusEntries { corpus: CorpusId, state: Option<EntryState>, filter: String, offset: u32 } -> EntryPage;

    /// Reads what has changed, in the background. Here and below, no corpora means all of them.
    library_index: IndexLibrary { corpora: Vec<CorpusId> } -> ();
    /// As `library_index`, for those that may be stale and that the person has not stopped.
    library_freshen: FreshenLibrary {} -> ();
    library_rebuild: RebuildLibrary {} -> ();
    library_stop: StopIndexing { corpora: Vec<CorpusId> } -> ();
    /// Whether indexing is done. It waits half a second for that.
    library_wait: AwaitIndexing { corpora: Vec<CorpusId> } -> bool;

    library_search: FindInLibrary { search: LibrarySearch } -> LibraryResults;
    library_entry: GetLibraryEntry { entry: EntryId } -> LibraryEntry;
    library_entries_edit: EditLibraryEntries { entries: Vec<EntryId>, edit: EntryEdit } -> ();
    /// As Markdown.
    library_cite: CiteLibraryEntry { entry: EntryId, line: Option<u32> } -> String;

    /// For an MCP client, over the corpora that it may see.
    mcp_library_search: McpSearchLibrary { search: SearchLibrary } -> String;
    mcp_library_read: McpReadLibrary { read: ReadLibrary } -> String;
}
