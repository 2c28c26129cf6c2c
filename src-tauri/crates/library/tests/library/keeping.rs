use std::fs;

use whittle_library::*;
use whittle_store::{Classification::*, Code};

use crate::Shelf;

#[test]
fn ids_prunes_and_categories_outlast_a_damaged_index() {
    let mut shelf = Shelf::of_notes(&[("a.md", "canary"), ("b.md", "canary")]);
    let ids: Vec<_> =
        ["a.md", "b.md"].map(|path| shelf.library.entry_at(CorpusId(1), path).unwrap().unwrap().id).into();
    let edit = |shelf: &Shelf, ids: &[EntryId], pruned, category| {
        shelf.library.edit_entries(ids, &EntryEdit { pruned, category, tier: None }).unwrap();
    };
    edit(&shelf, &ids[..1], Some(true), None);
    edit(&shelf, &ids, None, Some(EntryCategory::Example));
    assert_eq!(shelf.found("canary"), "b.md");
    let read = ReadLibrary { entry: ids[0].to_string(), near: None, offset: None };
    assert_eq!(shelf.library.tell_entry(&[CorpusId(1)], read).err().unwrap().code, Code::NotFound);

    shelf.reopen(|shelf| shelf.write("root/cache/library.db", "not a database, by a long way".repeat(500)));
    assert_eq!(shelf.index(), (1, 0, 0));
    shelf.library.rebuild().unwrap();
    shelf.library.wait(&[]);
    let [hit] = &shelf.hits("canary")[..] else { panic!() };
    assert_eq!((&hit.entry.id, hit.entry.category), (&ids[1], EntryCategory::Example));
    edit(&shelf, &ids, Some(false), None);
    assert_eq!(shelf.hits("canary").len(), 2);
}

#[test]
fn an_index_from_before_a_restore_gives_nothing_to_another_corpus_of_the_same_number() {
    let mut shelf = Shelf::of_notes(&[("diary.md", "canary")]);
    shelf.reopen(|shelf| drop(shelf.store.db.lock().execute("update corpora set folder = folder || '-other'", [])));
    assert_eq!(shelf.found("canary"), "");
}

#[test]
fn lowering_needs_a_yes_and_removing_leaves_the_files() {
    let shelf = Shelf::of_notes(&[("a.md", "canary")]);
    let lower = CorpusEdit { classification: Some(LowSensitive), ..Default::default() };
    assert_eq!(shelf.library.edit(CorpusId(1), lower.clone(), false).unwrap_err().code, Code::Unconfirmed);
    let again = NewCorpus { classification: Some(LowSensitive), ..shelf.corpus("notes") };
    assert_eq!(shelf.library.add(again).unwrap_err().code, Code::Unconfirmed);
    assert_eq!(shelf.library.edit(CorpusId(1), lower, true).unwrap().classification, LowSensitive);
    let id = shelf.hits("canary").remove(0).entry.id;
    shelf.library.remove(CorpusId(1)).unwrap();
    assert!(shelf.hits("canary").is_empty() && shelf.library.entry(&id).is_err() && shelf.path("notes/a.md").exists());
}

#[test]
fn a_note_is_found_at_once_whatever_its_title_and_overwrites_no_other() {
    let shelf = Shelf::new(&[]);
    let titles = ["../../up: \"a\" [b]", "Passwords", "Passwords", "🙂"];
    for title in titles {
        let source = Some("https://example.com/a_(b)");
        let note = NewNote { kind: CorpusKind::Notes, classification: PrivateSensitive, title, body: "canary", source };
        let entry = shelf.library.write_note(note).unwrap();
        assert_eq!((&*entry.title, entry.classification), (title, PrivateSensitive));
    }
    assert_eq!(shelf.index(), (0, 4, 0));
    assert_eq!(fs::read_dir(shelf.path("root/library/notes-private_sensitive")).unwrap().count(), 4);
    let cited = shelf.library.cite(&shelf.hits("up canary")[0].entry.id, None).unwrap();
    assert_eq!(cited, r#"[../../up: "a" \[b\]](https://example.com/a_%28b%29), Captured notes (private): up-a-b.md"#);
}

#[test]
fn a_note_is_found_without_a_pass_over_all_the_others() {
    let shelf = Shelf::new(&[]);
    shelf.library.put_notes(CorpusKind::Research, Internal, &[("entry-1".into(), "canary".into())]).unwrap();
    shelf.library.wait(&[]);
    assert_eq!(shelf.found("canary"), "entry-1.md");
    assert!(shelf.library.corpus(CorpusId(1)).unwrap().last_pass.is_none());
}

#[test]
fn a_named_note_is_replaced_moved_and_removed() {
    let (shelf, kind, names) = (Shelf::new(&[]), CorpusKind::Research, ["entry-1".to_owned()]);
    for text in ["first", "second"] {
        shelf.library.put_notes(kind, Internal, &[(names[0].clone(), text.into())]).unwrap();
    }
    shelf.library.move_notes(kind, &names, PrivateSensitive).unwrap();
    let [hit] = &shelf.hits("second")[..] else { panic!() };
    assert!(hit.entry.classification == PrivateSensitive && shelf.hits("first").is_empty());
    shelf.library.remove_notes(kind, &names).unwrap();
    assert_eq!(shelf.library.note(kind, &names[0]).unwrap(), None);
    assert!(shelf.library.put_notes(kind, Internal, &[("../a".into(), String::new())]).is_err());
}

#[cfg(target_os = "linux")]
#[test]
fn a_note_that_cannot_be_synced_is_not_said_to_be_filed() {
    let shelf = Shelf::new(&[]);
    let notes = Vec::from_iter((0..40).map(|number| (format!("entry-{number}"), "canary".to_owned())));
    let put = || shelf.library.put_notes(CorpusKind::Research, Internal, &notes);
    assert_eq!(put().unwrap().len(), 40);
    // It takes any write, and refuses a sync.
    let last = shelf.path("root/library/research-internal/entry-39.md");
    fs::remove_file(&last).unwrap();
    std::os::unix::fs::symlink("/dev/null", last).unwrap();
    assert!(put().unwrap_err().message.contains("entry-39.md"));
}
