use lopdf::{Dictionary, Document, Object, Stream, dictionary};
use whittle_documents::{Format::Pdf, text};
use whittle_store::Code;

use crate::{read, sketch};

/// `/T` is Helvetica, `/M` is Courier, `/U` spells Hebrew and a ligature, `/J` is Shift JIS, and `/X` is `form`.
pub fn pdf(pages: &[&str], form: &str, catalog: impl FnOnce(&mut Document) -> Dictionary) -> Vec<u8> {
    let mut pdf = Document::with_version("1.5");
    let stream =
        |pdf: &mut Document, dictionary, content: &str| pdf.add_object(Stream::new(dictionary, content.into()));
    let table = "/CIDInit /ProcSet findresource begin\n12 dict begin\nbegincmap\n/CMapName /U def\n/CMapType 2 def\n\
        1 begincodespacerange\n<0000> <FFFF>\nendcodespacerange\n4 beginbfchar\n<0001> <05D0>\n<0002> <05D1>\n\
        <0003> <FB01>\n<0004> <0037>\nendbfchar\nendcmap\nCMapName currentdict /CMap defineresource pop\nend\nend\n";
    let table = stream(&mut pdf, dictionary! {}, table);
    let simple = |name: &str| dictionary! { "Type" => "Font", "Subtype" => "Type1", "BaseFont" => name, "Encoding" => "WinAnsiEncoding" };
    let wide = |encoding: &str| dictionary! { "Type" => "Font", "Subtype" => "Type0", "Encoding" => encoding, "DescendantFonts" => vec![dictionary! {}.into()] };
    let mut mapped = wide("Identity-H");
    mapped.set("ToUnicode", table);
    let resources = dictionary! {
        "Font" => dictionary! { "T" => simple("Helvetica"), "M" => simple("Courier"), "U" => mapped, "J" => wide("90ms-RKSJ-H") },
        "XObject" => dictionary! { "X" => stream(&mut pdf, dictionary! { "Subtype" => "Form" }, form) },
    };
    let tree = pdf.new_object_id();
    let page = |content: &&str| {
        let content = stream(&mut pdf, dictionary! {}, content);
        pdf.add_object(dictionary! { "Type" => "Page", "Parent" => tree, "Contents" => content }).into()
    };
    let kids: Vec<Object> = pages.iter().map(page).collect();
    pdf.set_object(
        tree,
        dictionary! { "Type" => "Pages", "Count" => kids.len() as i64, "Kids" => kids, "Resources" => resources },
    );
    let mut root = catalog(&mut pdf);
    root.extend(&dictionary! { "Type" => "Catalog", "Pages" => tree });
    let root = pdf.add_object(root);
    pdf.trailer.set("Root", root);
    let mut bytes = Vec::new();
    pdf.save_to(&mut bytes).unwrap();
    bytes
}

fn plain(pages: &[&str], form: &str) -> Vec<u8> {
    pdf(pages, form, |_| dictionary! {})
}

#[test]
fn letters_become_words_paragraphs_headings_and_code() {
    let page = "BT /T 20 Tf 50 700 Td (Tides) Tj /T 10 Tf 12 TL 0 -30 Td [(The m) 20 (oon) -300 (pulls the wa-)] TJ \
        (ter twice a day and) ' (the sun helps it.) ' 0 -30 Td (A second thought.) Tj \
        /M 10 Tf 0 -30 Td (if high:) Tj 12 -12 Td (wait) Tj ET";
    let document = read(Pdf, plain(&[page, "", "/X Do"], "BT /T 10 Tf (In a form) Tj ET"));
    let expected = "page()heading(Tides)paragraph(The moon pulls the water twice a day and the sun helps it.)\
        paragraph(A second thought.)code(if high:\n  wait)page()notice()page()paragraph(In a form)";
    assert_eq!((sketch(&document.parts().concat()), document.title), (expected.into(), Some("Tides".into())));
}

#[test]
fn other_scripts_come_out_as_they_are_typed() {
    let body = |shown: &str| text(Pdf, &plain(&[&format!("BT {shown} ET")], "")).unwrap().body.trim().to_owned();
    assert_eq!(body("/U 10 Tf [<0004> -500 <00020001>] TJ"), "אב 7");
    assert_eq!(body("/U 10 Tf <0003> Tj"), "fi");
    assert_eq!(body("/J 10 Tf <93FA967B> Tj"), "日本");
    assert_eq!(body("/T 10 Tf /Span <</ActualText <FEFF0915093F>>> BDC (xy) Tj EMC (!) Tj"), "कि!");
}

#[test]
fn a_scan_and_a_cut_file_say_what_is_wrong() {
    assert!(text(Pdf, &plain(&["0 0 9 9 re f"], "")).unwrap_err().message.contains("OCR"));
    assert!(text(Pdf, b"<html>Sign in</html>").unwrap_err().message.starts_with("This PDF cannot be read"));
}

#[test]
fn bookmarks_are_the_contents_unless_they_go_round() {
    let contents = |loops: bool| {
        let bytes = pdf(&["BT /T 10 Tf (Words) Tj ET"], "", |pdf| {
            let (mark, page) = (
                pdf.new_object_id(),
                pdf.objects.iter().find(|(_, own)| own.type_name().is_ok_and(|name| name == b"Page")),
            );
            let mut own = dictionary! { "Title" => Object::string_literal("One"), "Dest" => vec![(*page.unwrap().0).into(), "Fit".into()] };
            if loops {
                own.set("Next", mark);
            }
            pdf.set_object(mark, own);
            dictionary! { "Outlines" => dictionary! { "First" => mark } }
        });
        read(Pdf, bytes).contents().into_iter().map(|heading| heading.words + &heading.anchor).collect::<Vec<_>>()
    };
    assert_eq!((contents(false), contents(true)), (vec!["Onepage1".to_owned()], vec![]));
}

#[test]
fn a_drawing_that_repeats_itself_without_end_is_refused() {
    let form = format!("{}%{}\n", "/X Do ".repeat(20), "x".repeat(100_000));
    assert_eq!(text(Pdf, &plain(&["/X Do"], &form)).unwrap_err().code, Code::Limit);
}
