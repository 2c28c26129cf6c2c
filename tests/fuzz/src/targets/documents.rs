//! What the library indexes and the reader shows.

// It is private to the skills, and needs nothing else of them.
#[path = "../../../../src-tauri/crates/skills/src/front.rs"]
mod front;

use whittle_documents::{Document, Format, Kind, Node, Spot, markdown_of, plain, split_front_matter};
use whittle_library::marks;
use whittle_web::quote;

use crate::input::{accepted, saved_both_ways, text, texts, zipped};

fn kinds(nodes: &[Node], depth: usize, see: &mut impl FnMut(&Kind)) {
    assert!(depth < 32, "the window draws a tree by recursion");
    for node in nodes {
        if let Node::Element(kind, children) = node {
            see(kind);
            kinds(children, depth + 1, see);
        }
    }
}

/// Its links lead only where links may, and marking a search in it changes none of its words.
fn read(format: Format, name: &str, bytes: &[u8]) -> Option<Vec<Node>> {
    let document = accepted(Document::read(format, name, bytes))?;
    let nodes = document.parts().concat();
    kinds(&nodes, 0, &mut |kind| match kind {
        Kind::Web { url } => assert!(["http://", "https://", "mailto:"].iter().any(|start| url.starts_with(start))),
        Kind::Link { reference } | Kind::Picture { reference, .. } => drop(document.reference(*reference).unwrap()),
        _ => {}
    });
    let matcher = |text: &str| marks(&text[..text.floor_char_boundary(200)], "\"a b\" the 日");
    let spot = document.contents().pop().map_or(Spot::Start, |heading| Spot::Anchor(heading.anchor));
    let shown = document.show(&spot, &matcher, document.count(&matcher));
    assert_eq!(plain(&shown.nodes), plain(document.parts().get(shown.part as usize).into_iter().flatten()));
    Some(nodes)
}

/// However it was saved.
pub fn markdown(bytes: &[u8]) {
    let [clean, windows] = saved_both_ways(&text(bytes)).map(|text| read(Format::Markdown, "", text.as_bytes()));
    assert_eq!(clean, windows);
}

/// As Markdown, a stranger's page has the same letters, and neither pictures nor links to the person's files.
pub fn html(bytes: &[u8]) {
    read(Format::Html, "", bytes);
    let page = quote::visible(&text(bytes));
    // What a table holds beside its cells is moved above it.
    let letters = |nodes: &[Node]| {
        let mut letters = Vec::from_iter(plain(nodes).chars().filter(|letter| letter.is_alphabetic()));
        letters.sort();
        String::from_iter(letters)
    };
    let before = read(Format::Html, "", page.as_bytes()).unwrap();
    let markdown = markdown_of(&page, quote::visible);
    let after = read(Format::Markdown, "", markdown.as_bytes()).unwrap();
    kinds(&after, 0, &mut |kind| {
        assert!(!matches!(kind, Kind::Link { .. } | Kind::Picture { .. } | Kind::Remote { .. }), "{markdown}");
    });
    assert_eq!(letters(&after), letters(&before), "{markdown}");
}

/// Colouring code, and linking the addresses in prose, loses nothing.
pub fn source(bytes: &[u8]) {
    let [name, source] = texts(bytes);
    let [source, _] = saved_both_ways(&source.replace('\0', ""));
    assert_eq!(plain(&read(Format::Code, &name, source.as_bytes()).unwrap()), source.trim_end());
    let prose = plain(&read(Format::Text, "", source.as_bytes()).unwrap());
    assert!(prose.split_whitespace().eq(source.split_whitespace()));
}

/// A page's drawing, its font, and a stream that is both a form and the font's table.
pub fn pdf(bytes: &[u8]) {
    let [drawing, font, shared] = texts(bytes);
    let stream = |text: &str| format!("<</Subtype/Form/Length {}>>stream\n{text}\nendstream", text.len());
    let objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Count 1/Kids[3 0 R]>>",
        "<</Type/Page/Parent 2 0 R/Contents 4 0 R/Resources<</Font<</F 5 0 R>>/XObject<</X 6 0 R>>>>>>",
        &stream(&drawing),
        &format!("<</Type/Font{font}>>"),
        &stream(&shared),
    ];
    let (mut pdf, mut table) = (String::from("%PDF-1.4\n"), String::from("xref\n0 7\n0000000000 65535 f \n"));
    for (object, number) in objects.iter().zip(1..) {
        table += &format!("{:010} 00000 n \n", pdf.len());
        pdf += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let end = format!("trailer\n<</Size 7/Root 1 0 R>>\nstartxref\n{}\n%%EOF", pdf.len());
    read(Format::Pdf, "", (pdf + &table + &end).as_bytes());
}

pub fn epub(bytes: &[u8]) {
    let [package, contents, chapter] = texts(bytes);
    let container = ("META-INF/container.xml", r#"<rootfile full-path="book/a.opf"/>"#);
    let members = [container, ("book/a.opf", &package), ("book/toc", &contents), ("book/one", &chapter)];
    read(Format::Epub, "", &zipped(&members));
}

/// A sound skill that is copied under another name has that name, and the same instructions.
pub fn skill(bytes: &[u8]) {
    let [source, _] = saved_both_ways(&text(bytes));
    let renamed = front::renamed(&source, "copy");
    assert!(renamed.ends_with(front::split(&source).1));
    if front::fault(&source).is_none() && split_front_matter(&source).0.get("description").is_some() {
        assert_eq!(split_front_matter(&renamed).0.get("name"), Some("copy"), "{renamed}");
    }
}
