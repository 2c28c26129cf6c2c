use std::io::{Cursor, Write};

use whittle_documents::{Folder, Format::Epub, Reader, Spot, text};
use whittle_store::Code;
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::{read, sketch};

const PACKAGE: &str = r#"<?xml version="1.0"?><opf:package><metadata><dc:title>Tides &amp; Moons</dc:title>
    <dc:creator>A. Writer</dc:creator></metadata><manifest>
    <item id="b" href="text/b.xhtml"/><item id="a" href="text/first%20one.xhtml"/><item id="gone" href="gone.xhtml"/>
    CONTENTS</manifest><spine><itemref idref="a"/><itemref idref="b"/><itemref idref="gone"/></spine></opf:package>"#;

fn book(contents: &str, more: &[(&str, &str)]) -> Vec<u8> {
    let package = PACKAGE.replace("CONTENTS", contents);
    let own = [
        (
            "META-INF/container.xml",
            r#"<container><rootfiles><rootfile full-path="O/book.opf"/></rootfiles></container>"#,
        ),
        ("O/book.opf", &package),
        (
            "O/text/first one.xhtml",
            r#"<head><title/></head><h1>Ebb</h1><a href="b.xhtml#Neap">on</a><img src="../m.png"/>"#,
        ),
        ("O/text/b.xhtml", r#"<title>b</title><h1>Flow</h1><p id="Neap">Neap tides</p>"#),
        ("O/m.png", "pixels"),
    ];
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in own.iter().chain(more) {
        zip.start_file(*name, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_book_is_read_in_the_order_of_its_spine_with_its_own_pictures() {
    let bytes = book("", &[]);
    let document = read(Epub, &bytes);
    let parts: Vec<_> = document.parts().iter().map(|part| sketch(part)).collect();
    assert_eq!(parts, ["heading(Ebb)paragraph(jump(on)picture())", "heading(Flow)paragraph(Neap tides)", "notice()"]);
    assert_eq!(
        (document.title.as_deref(), document.front_matter.get("author")),
        (Some("Tides & Moons"), Some("A. Writer"))
    );

    let home = tempfile::TempDir::new().unwrap();
    std::fs::write(home.path().join("a.epub"), bytes).unwrap();
    let folder = Folder::open(home.path(), |_| false).unwrap();
    assert_eq!(
        Reader::default().follow(&folder, "a.epub".as_ref(), &[0]).unwrap().picture(&folder).unwrap(),
        b"pixels"
    );
}

#[test]
fn the_contents_of_either_version_lead_to_their_chapters() {
    let newer = r#"<nav epub:type="toc"><ol><li><a href="text/first%20one.xhtml"><b>One</b></a>
        <ol><li><a href="text/b.xhtml#Neap">Two</a></li></ol></li></ol></nav><nav><a href="x">Other</a></nav>"#;
    let older = r#"<ncx><navMap><navPoint><navLabel><text>One</text></navLabel><content src="text/first%20one.xhtml"/>
        <navPoint><navLabel><text>Two</text></navLabel><content src="text/b.xhtml#Neap"/></navPoint></navPoint></navMap></ncx>"#;
    for (mark, file) in [(r#"properties="nav""#, newer), (r#"media-type="application/x-dtbncx+xml""#, older)] {
        let document = read(Epub, book(&format!(r#"<item id="c" href="toc" {mark}/>"#), &[("O/toc", file)]));
        let go = |anchor| document.show(&Spot::Anchor(anchor), &|_| Vec::new(), Default::default()).part;
        let found: Vec<_> = document.contents().into_iter().map(|own| (own.level, own.words, go(own.anchor))).collect();
        assert_eq!(found, [(1, "One".into(), 0), (2, "Two".into(), 1)]);
    }
}

#[test]
fn contents_that_lead_nowhere_give_way_to_the_headings() {
    let contents = r#"<nav epub:type="toc"><a href="b.xhtml">Lost</a></nav>"#;
    let document = read(Epub, book(r#"<item id="c" href="toc" properties="nav"/>"#, &[("O/toc", contents)]));
    assert_eq!(document.contents().into_iter().map(|own| own.words).collect::<Vec<_>>(), ["Ebb", "Flow"]);
}

#[test]
fn a_locked_swollen_or_cut_book_says_so() {
    let lock = r#"<encryption><enc:CipherReference URI="O/text/b.xhtml"/></encryption>"#;
    assert!(text(Epub, &book("", &[("META-INF/encryption.xml", lock)])).unwrap_err().message.contains("DRM"));
    assert_eq!(text(Epub, &book("", &[("O/gone.xhtml", &" ".repeat(65 << 20))])).unwrap_err().code, Code::Limit);
    assert!(text(Epub, &book("", &[])[..300]).unwrap_err().message.starts_with("This EPUB cannot be read"));
}
