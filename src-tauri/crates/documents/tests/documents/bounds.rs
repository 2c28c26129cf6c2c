use whittle_documents::{Document, Format::*, Node, Spot, plain, text};
use whittle_store::Code as Fault;

use crate::read;

#[test]
fn any_nesting_keeps_its_words_and_fits_in_json() {
    let deep = [(Html, "<ul><li><b>"), (Html, "<table><tr><td>"), (Markdown, "> "), (Markdown, "- ")];
    for (format, opening) in deep {
        let document = read(format, opening.repeat(5_000) + "deep");
        assert_eq!(plain(document.parts().iter().flatten()).trim(), "deep");
        serde_json::from_str::<Vec<Vec<Node>>>(&serde_json::to_string(document.parts()).unwrap()).unwrap();
    }
}

#[test]
fn aliases_in_front_matter_are_not_expanded() {
    let levels: String = (1..30).map(|at| format!("k{at}: &k{at} [*k{0}, *k{0}, *k{0}]\n", at - 1)).collect();
    let note = text(Markdown, format!("---\nk0: &k0 [a]\n{levels}---\nBody").as_bytes()).unwrap();
    assert_eq!((note.front_matter.0.len(), &*note.body), (1, "Body"));
}

#[test]
fn a_file_over_the_limit_is_refused() {
    let error = text(Markdown, &vec![b'a'; Markdown.largest() as usize + 1]).unwrap_err();
    assert_eq!((error.code, &*error.message), (Fault::Limit, "This file is over 8 MB. Split it into smaller files."));
}

#[test]
fn any_jumble_is_read_and_marking_changes_none_of_its_text() {
    let pieces: Vec<_> =
        "<p>|</p>|<table>|<td>|</td>|<li>|<pre>|</pre>|<a href=x>|</a>|<h1 id=é>|<br>|<svg>|</svg>|\n|\n\n| |é|語|\
        *|`|```rs\n|[[|]]|![|](|)|> |- |# |---\n|a: |\"|'|\\|/*|//|http://|http|[^1]|&amp;"
            .split('|')
            .collect();
    let mut random = fastrand::Rng::with_seed(9);
    for _ in 0..500 {
        let source: String = (0..random.usize(..40)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        for format in [Markdown, Html, Code, Text] {
            let document = Document::read(format, "a.rs", source.as_bytes()).expect(&source);
            let shown = document.show(
                &Spot::Start,
                &|text| (0..text.len()).step_by(5).map(|at| at..at + 3).collect(),
                Default::default(),
            );
            assert_eq!(plain(&shown.nodes), plain(document.parts().iter().flatten()), "{source:?}");
        }
    }
}
