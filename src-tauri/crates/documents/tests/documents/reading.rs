use std::ops::Range;

use whittle_documents::{Document, Format::*, Shown, Spot, plain};

use crate::{read, sketch};

fn show(document: &Document, spot: Spot, wanted: &str) -> Shown {
    let matcher =
        |text: &str| -> Vec<Range<usize>> { text.match_indices(wanted).map(|(at, _)| at..at + wanted.len()).collect() };
    document.show(&spot, &matcher, document.count(&matcher))
}

#[test]
fn a_phrase_is_marked_across_a_change_of_style() {
    let shown = show(&read(Markdown, "# Thé\n\n- a thé **vert** pot\n\nthé vert"), Spot::Start, "thé vert");
    let expected = "heading(Thé)list(item(paragraph(a match(thé )strong(match(vert)) pot)))paragraph(match(thé vert))";
    assert_eq!((sketch(&shown.nodes), shown.matches), (expected.into(), vec![2]));
}

#[test]
fn a_long_file_opens_at_its_first_match_and_loses_nothing_between_parts() {
    let source: String = (1..=12_000).map(|line| format!("word_{line} = other;\n")).collect();
    let document = read(Code, &source);
    assert_eq!(plain(document.parts().iter().flatten()).replace("\n\n", "\n"), source.trim_end());
    let shown = show(&document, Spot::Start, "word_11999 ");
    assert!(shown.part > 1 && sketch(&shown.nodes).contains("match(word_11999 )"));
    let line = show(&document, Spot::Anchor("L11999".into()), "-");
    assert_eq!((line.part, line.anchor.as_deref()), (shown.part, Some("l11999")));
    assert_eq!(show(&document, Spot::Part(u32::MAX), "-").part as usize, document.parts().len() - 1);
}

#[test]
fn a_file_opens_where_the_words_of_a_search_come_together() {
    let filler = "and so on ".repeat(20);
    let document = read(Text, format!("the {filler} ferry {filler} the night ferry {filler} the ferry"));
    let matcher = |text: &str| {
        let starts = (0..text.len()).filter(|&at| text[at..].starts_with("the") || text[at..].starts_with("ferry"));
        starts.map(|at| at..at + 3).collect()
    };
    assert_eq!(document.show(&Spot::Start, &matcher, document.count(&matcher)).best, 2);
}

#[test]
fn one_endless_line_is_divided_too() {
    let source = "語".repeat(200_000);
    let document = read(Text, &source);
    assert!(document.parts().len() >= 4);
    assert_eq!(plain(document.parts().iter().flatten()).replace('\n', ""), source);
}

#[test]
fn headings_of_one_name_are_told_apart() {
    let document = read(Markdown, "# Getting started!\n## Usage\n## Usage\n## Usage");
    let anchors: Vec<_> = document.contents().into_iter().map(|heading| heading.anchor).collect();
    assert_eq!(anchors, ["getting-started", "usage", "usage-1", "usage-2"]);
    assert_eq!(show(&document, Spot::Anchor("absent".into()), "-").anchor, None);
}
