use std::fs::{self, File};

use whittle_library::*;
use whittle_store::{Classification::*, Code};

use crate::Shelf;

#[test]
fn only_what_changed_is_read_again() {
    let mut shelf = Shelf::of_notes(&[("a.md", "apple"), ("b.md", "berry"), ("c.md", "cherry"), ("broken.pdf", "no")]);
    shelf.reopen(|_| {});
    assert_eq!(shelf.index(), (0, 4, 0));
    // The same size, and the time put back, as a sync tool would.
    let before = shelf.path("notes/a.md").metadata().unwrap().modified().unwrap();
    shelf.write("notes/a.md", "mango");
    File::options().write(true).open(shelf.path("notes/a.md")).unwrap().set_modified(before).unwrap();
    fs::rename(shelf.path("notes/b.md"), shelf.path("notes/d.md")).unwrap();
    assert_eq!(shelf.index(), (2, 2, 1));
    assert_eq!(["apple", "mango", "berry"].map(|word| shelf.found(word)), ["", "a.md", "d.md"]);
    let skipped = shelf.library.entries(CorpusId(1), Some(EntryState::Skipped), "", 0).unwrap().entries;
    assert!(skipped.len() == 1 && skipped[0].problem.as_ref().unwrap().contains("PDF"));
}

#[cfg(unix)]
#[test]
fn ignored_files_secrets_and_links_stay_out_and_the_count_agrees() {
    let key = format!("canary ghp_{}", "a1".repeat(18));
    let shelf =
        Shelf::new(&[("outside/far.md", "canary"), ("repo/.gitignore", "/built\n*.gen.rs"), ("repo/README.md", &key)]);
    let left_out =
        "built/a.md b.gen.rs .env .hidden/a.md secrets.yaml deploy/credentials.json node_modules/a/a.js id_rsa.txt";
    for path in left_out.split(' ').chain(["src/lib.rs", "examples/use.py", "tests/it.rs"]) {
        shelf.write(&format!("repo/{path}"), "canary");
    }
    std::os::unix::fs::symlink(shelf.path("outside"), shelf.path("repo/linked")).unwrap();
    std::os::unix::fs::symlink(shelf.path("outside/far.md"), shelf.path("repo/near.md")).unwrap();
    std::os::unix::fs::symlink(".env", shelf.path("repo/env.md")).unwrap();

    let counted = shelf.library.count(&shelf.path("repo"), &CorpusSelection::default()).unwrap();
    assert_eq!(counted, CategoryCounts { docs: 1, examples: 1, source: 1, tests: 1 });
    let corpus = shelf.add("repo", None, None);
    assert_eq!((corpus.counts, corpus.kind, shelf.hits("canary").len()), (counted, CorpusKind::Code, 4));
    assert_eq!((shelf.found("ghp*"), shelf.snippet("readme canary")), (String::new(), "[canary] [secret]".into()));

    let entry = shelf.library.entry_at(corpus.id, "README.md").unwrap().unwrap();
    fs::rename(shelf.path("repo/near.md"), shelf.path("repo/README.md")).unwrap();
    assert_eq!(shelf.library.file(&entry.id).err().unwrap().code, Code::NotFound);

    let selection =
        CorpusSelection { categories: vec![EntryCategory::Source, EntryCategory::Test], folders: vec!["src".into()] };
    shelf.library.add(NewCorpus { selection, ..shelf.corpus("repo") }).unwrap();
    shelf.library.wait(&[]);
    assert_eq!(shelf.found("canary"), "src/lib.rs");
}

#[test]
fn the_data_root_is_never_indexed() {
    let shelf = Shelf::new(&[("root/conversations/1/said.md", "canary"), ("a.md", "canary")]);
    shelf.write("copy/whittle.db", "");
    shelf.write("copy/library/notes-private_sensitive/b.md", "canary");
    assert_eq!(shelf.library.add(shelf.corpus("copy/library")).unwrap_err().code, Code::Invalid);
    shelf.add("", None, None);
    assert_eq!(shelf.found("canary"), "a.md");
    assert_eq!(shelf.library.add(shelf.corpus("root/conversations")).unwrap_err().code, Code::Invalid);
}

#[test]
fn a_file_is_only_in_the_innermost_corpus() {
    let shelf = Shelf::of_notes(&[("a.md", "canary"), ("diary/b.md", "canary"), ("diary/old/c.md", "canary")]);
    shelf.add("notes/diary", None, Some(PrivateSensitive));
    shelf.add("notes/diary/old", None, Some(LowSensitive));
    shelf.index();
    let mut found: Vec<_> =
        shelf.hits("canary").into_iter().map(|hit| (hit.entry.path, hit.entry.classification)).collect();
    found.sort();
    assert_eq!(
        found,
        [("a.md".into(), Internal), ("b.md".into(), PrivateSensitive), ("c.md".into(), PrivateSensitive)]
    );
    shelf.library.remove(CorpusId(2)).unwrap();
    assert_eq!((shelf.index(), shelf.hits("canary").len()), ((0, 1, 0), 2));
}

#[test]
fn a_removed_private_folder_stays_out_of_a_corpus_that_is_added_around_it() {
    let shelf = Shelf::of_notes(&[("life/a.md", "canary"), ("life/diary/b.md", "canary")]);
    shelf.library.remove(shelf.add("notes/life/diary", None, Some(PrivateSensitive)).id).unwrap();
    shelf.add("notes/life", None, None);
    assert_eq!(shelf.found("canary"), "a.md");
}

#[test]
fn a_private_folder_that_is_renamed_does_not_pass_to_the_corpus_around_it() {
    let shelf = Shelf::of_notes(&[("a.md", "apple"), ("diary/b.md", "canary")]);
    let old = shelf.add("notes/diary", None, Some(PrivateSensitive)).id;
    fs::rename(shelf.path("notes/diary"), shelf.path("notes/journal")).unwrap();
    shelf.write("notes/a.md", "mango");
    shelf.write("notes/new.md", "berry");
    shelf.library.refresh(&[]).unwrap();
    shelf.library.wait(&[]);
    let classes = || shelf.hits("canary").iter().map(|hit| hit.entry.classification).collect::<Vec<_>>();
    assert_eq!((classes(), shelf.found("mango")), (vec![PrivateSensitive], "a.md".into()));
    assert!(shelf.library.corpus(CorpusId(1)).unwrap().last_pass.unwrap().problem.unwrap().contains("diary"));

    shelf.add("notes/journal", None, Some(PrivateSensitive));
    shelf.library.remove(old).unwrap();
    shelf.index();
    assert_eq!((classes(), shelf.found("berry")), (vec![PrivateSensitive], "new.md".into()));
}

#[test]
fn nor_does_one_whose_name_a_new_folder_has_taken() {
    let shelf = Shelf::of_notes(&[("a.md", "apple"), ("diary/b.md", "canary")]);
    shelf.add("notes/diary", None, Some(PrivateSensitive));
    fs::rename(shelf.path("notes/diary"), shelf.path("notes/2026")).unwrap();
    fs::create_dir(shelf.path("notes/diary")).unwrap();
    shelf.library.refresh(&[]).unwrap();
    shelf.library.wait(&[]);
    assert_eq!(shelf.found("canary"), "");
    assert!(shelf.library.add(shelf.corpus("notes/diary")).unwrap_err().message.contains("2026. Add that first"));

    shelf.add("notes/2026", None, Some(PrivateSensitive));
    shelf.add("notes/diary", None, None);
    shelf.write("notes/new.md", "berry");
    assert_eq!((shelf.index(), shelf.hits("canary")[0].entry.classification), ((1, 1, 0), PrivateSensitive));
}

#[test]
fn a_private_folder_that_was_restored_is_added_again() {
    let shelf = Shelf::of_notes(&[("diary/b.md", "canary")]);
    shelf.add("notes/diary", None, Some(PrivateSensitive));
    fs::rename(shelf.path("notes"), shelf.path("old-disk")).unwrap();
    shelf.write("notes/diary/b.md", "canary");
    shelf.write("notes/new.md", "berry");
    shelf.library.refresh(&[]).unwrap();
    shelf.library.wait(&[]);
    assert!(shelf.library.corpus(CorpusId(1)).unwrap().last_pass.unwrap().problem.unwrap().ends_with("diary again."));
    let again = shelf.add("notes/diary", None, None);
    assert_eq!(
        (again.id, again.classification, shelf.found("berry")),
        (CorpusId(2), PrivateSensitive, "new.md".into())
    );
}

#[test]
fn a_home_that_ignores_everything_hides_no_chosen_folder_and_no_note_of_whittles() {
    let shelf = Shelf::new(&[(".git/HEAD", ""), (".gitignore", "*\n*draft.md"), ("notes/all/.gitignore", "*")]);
    for path in ["deep/a.md", "draft.md", "all/b.md"] {
        shelf.write(&format!("notes/{path}"), "canary");
    }
    shelf.add("notes", None, None);
    shelf.library.put_notes(CorpusKind::Research, Internal, &[("a-draft".into(), "berry".into())]).unwrap();
    shelf.index();
    assert_eq!(["canary", "berry"].map(|word| shelf.found(word)), ["deep/a.md", "a-draft.md"]);
}

#[test]
fn a_file_that_is_named_as_a_secret_is_listed_as_skipped() {
    let shelf = Shelf::of_notes(&[("The Secret Garden.txt", "canary"), ("my passwords.txt", "canary")]);
    assert_eq!(
        ["canary", "passwords", ""].map(|word| shelf.found(word)),
        ["The Secret Garden.txt", "", "The Secret Garden.txt"]
    );
    let [skipped] = &shelf.library.entries(CorpusId(1), Some(EntryState::Skipped), "", 0).unwrap().entries[..] else {
        panic!()
    };
    assert!(skipped.path == "my passwords.txt" && skipped.problem.as_ref().unwrap().contains("rename it"));
    assert!(shelf.library.searchable(&skipped.id).is_err() && shelf.library.file(&skipped.id).is_err());
}

#[cfg(unix)]
#[test]
fn ignore_rules_nest_as_in_git_and_one_that_is_a_link_is_not_opened() {
    let shelf = Shelf::new(&[
        ("repo/.git/info/exclude", "mine.md"),
        ("repo/.gitignore", "\u{feff}*.txt\r\n/docs/draft.md\r\n"),
        ("repo/docs/a/.gitignore", "!kept.txt\n*.md"),
    ]);
    for path in ["mine.md", "draft.md", "a/kept.txt", "a/other.txt", "a/x.md", "b/kept.txt", "b/x.md", "c/x.md"] {
        shelf.write(&format!("repo/docs/{path}"), "canary");
    }
    std::os::unix::fs::symlink("/dev/zero", shelf.path("repo/docs/b/.gitignore")).unwrap();
    shelf.write("repo/docs/c/.gitignore", "#".repeat(2 << 20));
    let id = shelf.add("repo/docs", None, None).id;
    let listed = shelf.library.entries(id, None, "", 0).unwrap().entries;
    assert_eq!(listed.iter().map(|entry| &entry.path).collect::<Vec<_>>(), ["a/kept.txt", "b/x.md"]);
}

#[test]
fn a_folder_that_is_away_keeps_its_entries_and_says_so() {
    let shelf = Shelf::of_notes(&[("a.md", "canary")]);
    fs::rename(shelf.path("notes"), shelf.path("unplugged")).unwrap();
    shelf.library.freshen(&[]).unwrap();
    shelf.library.wait(&[]);
    assert!(shelf.library.corpus(CorpusId(1)).unwrap().last_pass.unwrap().problem.unwrap().contains("notes"));
    fs::rename(shelf.path("unplugged"), shelf.path("notes")).unwrap();
    assert_eq!(shelf.index(), (0, 1, 0));
}

#[test]
fn stopping_keeps_what_was_read_and_only_the_person_goes_on() {
    let shelf = Shelf::new(&[]);
    (0..2_100).for_each(|number| shelf.write(&format!("notes/{number}.txt"), "canary"));
    // Stop is pressed at the news of the first batch.
    let library = std::sync::Arc::downgrade(&shelf.library);
    shelf.store.changes.listen(move |_| {
        let library = library.upgrade().unwrap();
        let has_begun = library.corpus(CorpusId(1)).unwrap().indexing.is_some_and(|progress| progress.done > 0);
        if has_begun {
            library.stop(&[]);
        }
        !has_begun
    });
    let corpus = shelf.add("notes", None, None);
    let read = corpus.counts.total();
    assert!(corpus.last_pass.unwrap().stopped && (1..2_100).contains(&read));
    shelf.library.freshen(&[]).unwrap();
    assert_eq!(shelf.index(), (2_100 - read, read, 0));
}

#[test]
fn every_page_of_entries_has_the_whole_count() {
    let shelf = Shelf::new(&[("notes/broken.pdf", "no")]);
    (0..230).for_each(|number| shelf.write(&format!("notes/{number:03}.md"), "apple"));
    let id = shelf.add("notes", None, None).id;
    let page = |state, filter, offset| {
        let page = shelf.library.entries(id, state, filter, offset).unwrap();
        (page.entries[0].path.clone(), page.entries.len(), page.total)
    };
    assert_eq!(page(None, "", 0), ("000.md".into(), 100, 231));
    assert_eq!(page(Some(EntryState::Indexed), "", 100), ("100.md".into(), 100, 230));
    assert_eq!(page(None, "", 200), ("200.md".into(), 31, 231));
    assert_eq!(page(None, ".md", 0), ("000.md".into(), 100, 230));
}
