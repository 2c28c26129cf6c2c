//! The library on real folders and a real index.

mod indexing;
mod keeping;
mod searching;

use std::{fs, path::PathBuf, sync::Arc};

use tempfile::TempDir;
use whittle_library::*;
use whittle_store::{Classification, Clock, Root, Store};

struct Shelf {
    home: TempDir,
    store: Arc<Store>,
    library: Arc<Library>,
}

impl Shelf {
    fn new(files: &[(&str, &str)]) -> Self {
        let home = tempfile::tempdir().unwrap();
        let store = Store::open(Root::locate(Some(home.path().join("root"))).unwrap(), Clock::system()).unwrap();
        let shelf = Self { home, library: Library::new(store.clone()), store };
        files.iter().for_each(|(path, text)| shelf.write(path, text));
        shelf
    }

    /// With the folder `notes` as a corpus.
    fn of_notes(files: &[(&str, &str)]) -> Self {
        let shelf = Self::new(&[]);
        files.iter().for_each(|(path, text)| shelf.write(&format!("notes/{path}"), text));
        shelf.add("notes", None, None);
        shelf
    }

    fn path(&self, path: &str) -> PathBuf {
        self.home.path().join(path)
    }

    fn write(&self, path: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    fn corpus(&self, folder: &str) -> NewCorpus {
        let (origin, selection) = (CorpusOrigin::Folder, CorpusSelection::default());
        NewCorpus { folder: self.path(folder), name: None, kind: None, classification: None, origin, selection }
    }

    fn add(&self, folder: &str, kind: Option<CorpusKind>, classification: Option<Classification>) -> Corpus {
        let id = self.library.add(NewCorpus { kind, classification, ..self.corpus(folder) }).unwrap().id;
        self.library.wait(&[]);
        self.library.corpus(id).unwrap()
    }

    /// Of the first corpus: the files that were read, unchanged and removed.
    fn index(&self) -> (u32, u32, u32) {
        self.library.wait(&[]);
        self.library.refresh(&[]).unwrap();
        self.library.wait(&[]);
        let pass = self.library.corpus(CorpusId(1)).unwrap().last_pass.unwrap();
        assert_eq!(pass.problem, None);
        (pass.read, pass.unchanged, pass.removed)
    }

    /// As a new host would find it.
    fn reopen(&mut self, meanwhile: impl FnOnce(&Self)) {
        self.library.wait(&[]);
        let old = std::mem::replace(&mut self.library, Library::new(self.store.clone()));
        while Arc::strong_count(&old) > 1 {
            std::thread::yield_now();
        }
        drop(old);
        meanwhile(self);
    }

    fn hits(&self, text: &str) -> Vec<LibraryHit> {
        self.library.search(&LibrarySearch { text: text.into(), ..Default::default() }).unwrap().hits
    }

    /// Their paths, best first.
    fn found(&self, text: &str) -> String {
        self.hits(text).iter().map(|hit| &*hit.entry.path).collect::<Vec<_>>().join(" ")
    }

    /// Of the best hit, with its marks in brackets.
    fn snippet(&self, text: &str) -> String {
        let shown = |part: &SnippetPart| if part.marked { format!("[{}]", part.text) } else { part.text.clone() };
        self.hits(text).first().unwrap_or_else(|| panic!("no hit for {text}")).snippet.iter().map(shown).collect()
    }
}
