mod books;
mod bounds;
mod links;
mod markup;
mod pdf;
mod reading;

use whittle_documents::{Document, Format, Node};

fn read(format: Format, bytes: impl AsRef<[u8]>) -> Document {
    Document::read(format, "file.rs", bytes.as_ref()).unwrap()
}

/// The tree in one line, as `paragraph(Some strong(words))`. Anchors are left out.
fn sketch(nodes: &[Node]) -> String {
    let one = |node: &Node| match node {
        Node::Text(text) => text.clone(),
        Node::Element(kind, children) => {
            let kind = serde_json::to_value(kind).unwrap();
            let name = kind["is"].as_str().unwrap();
            if name == "anchor" { String::new() } else { format!("{name}({})", sketch(children)) }
        }
    };
    nodes.iter().map(one).collect()
}

#[track_caller]
fn check(format: Format, source: &str, expected: &str) {
    assert_eq!(sketch(&read(format, source).parts().concat()), expected);
}
