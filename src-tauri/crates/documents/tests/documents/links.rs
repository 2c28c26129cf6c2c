use std::{fs, path::Path};

use tempfile::TempDir;
use whittle_documents::{Folder, Reader, Target};
use whittle_store::{Code, Result};

/// Follows the first link of `wiki/trips/note.md`.
fn follow(link: &str) -> Result<String> {
    let home = TempDir::new().unwrap();
    let files = "outside.md wiki/.env wiki/.git/config wiki/trips/map.png wiki/map.png wiki/people/Zoë_Adler.md \
        wiki/files/a+b.pdf wiki/guide/README.md wiki/trips/note.md";
    for path in files.split(' ').map(|path| home.path().join(path.replace('+', " "))) {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, link.replace("HOME", home.path().to_str().unwrap())).unwrap();
    }
    #[cfg(unix)]
    for (target, name) in [("outside.md", "leaves.md"), ("wiki/.env", "harmless.txt")] {
        std::os::unix::fs::symlink(home.path().join(target), home.path().join("wiki/trips").join(name)).unwrap();
    }
    let folder = Folder::open(&home.path().join("wiki"), |path| path.ends_with(".env"))?;
    let Target::File { path, anchor } = Reader::default().follow(&folder, Path::new("trips/note.md"), &[0])? else {
        panic!("not a file")
    };
    Ok(format!("{}#{}", path.display(), anchor.unwrap_or_default()))
}

#[test]
fn a_link_finds_its_file_beside_the_note_from_the_top_or_by_name() {
    for (link, found) in [
        ("![](map.png)", "trips/map.png#"),
        ("![](/map.png?raw=true)", "map.png#"),
        ("[a](../files/a%20b.pdf#page=2)", "files/a b.pdf#page2"),
        ("![[a b.pdf]]", "files/a b.pdf#"),
        ("[[zoe adler#Early Life]]", "people/Zoë_Adler.md#early-life"),
        ("[a](../guide/)", "guide/README.md#"),
    ] {
        assert_eq!(follow(link).unwrap(), found, "{link}");
    }
}

#[test]
fn no_link_leaves_the_corpus_or_opens_a_secret() {
    for link in ["[a](../../outside.md)", "[a](%2e%2e/%2e%2e/outside.md)", "[a](../.env)", "[a](../.git/config)"] {
        assert_eq!(follow(link).unwrap_err().code, Code::Denied, "{link}");
    }
    #[cfg(unix)]
    for link in ["[a](leaves.md)", "[a](harmless.txt)"] {
        assert_eq!(follow(link).unwrap_err().code, Code::Denied, "{link}");
    }
    for link in ["[a](HOME/outside.md)", "[[outside]]", "[[Nobody]]", "no link"] {
        assert_eq!(follow(link).unwrap_err().code, Code::NotFound, "{link}");
    }
}

#[test]
fn an_edited_file_is_read_again_and_saving_it_over_itself_keeps_it() {
    let (home, reader, note) = (TempDir::new().unwrap(), Reader::default(), Path::new("note.html"));
    let folder = Folder::open(home.path(), |_| false).unwrap();
    fs::write(home.path().join(note), "<h2>One</h2>").unwrap();
    assert_eq!(reader.transcribe(&folder, note).unwrap().text, "## One");
    fs::write(home.path().join(note), "<ol start=3><li>a<ul><li>b</ul></ol><table><tr><td>c<td>d</table>").unwrap();
    reader.follow(&folder, note, &[]).unwrap().save(&folder, &home.path().join(note)).unwrap();
    assert_eq!(reader.transcribe(&folder, note).unwrap().text, "3. a\n   - b\n\n| c | d |");
}
