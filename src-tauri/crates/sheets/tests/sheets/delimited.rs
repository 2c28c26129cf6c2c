//! Encodings, delimiters and quotes.

use whittle_sheets::{Options, Type};
use whittle_store::Code;

use crate::*;

const CLEAN: &str = "Day,Shop,Price\n2025-06-14,Café Müller,3.5\n2025-06-15,Gemüse Jäger,1200\n";

#[test]
fn a_file_gives_the_same_rows_however_it_was_saved() {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{}", CLEAN.replace(',', "\t")).encode_utf16().flat_map(bytes).collect()
    };
    let files: [Vec<u8>; 12] = [
        CLEAN.into(),
        format!("\u{feff}{CLEAN}").into(),
        CLEAN.replace('\n', "\r").into(),
        CLEAN.replace('\n', ",,\r\n\r\n").into(),
        CLEAN.replace(',', " , ").into(),
        CLEAN.replace(',', "|").trim_end().into(),
        CLEAN.replace(',', ";").replace('.', ",").into(),
        format!("sep=;\r\n{}\x1a", CLEAN.replace(',', ";")).into(),
        CLEAN.lines().map(|line| format!("\"{}\"\n", line.replace(',', "\", \""))).collect::<String>().into(),
        encoding_rs::WINDOWS_1252.encode(CLEAN).0.into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    for bytes in files {
        let (file, text) = (csv(&bytes), String::from_utf8_lossy(&bytes));
        assert_eq!(file.columns(), "Day: Date, Shop: Text, Price: Money", "{text}");
        assert_eq!(file.rows(), ["2025-06-14|Café Müller|350c", "2025-06-15|Gemüse Jäger|120000c"], "{text}");
    }
}

#[test]
fn the_first_accent_may_be_far_down() {
    let text = format!("Name\n{}Jürgen Größer\n", "Ann\n".repeat(50_000));
    assert_eq!(csv(encoding_rs::WINDOWS_1252.encode(&text).0).rows().last().unwrap(), "Jürgen Größer");
}

#[test]
fn pounds_and_polish_are_told_apart() {
    assert_eq!(csv(b"Shop,Out\nMILL,\xa34.20\nINN,\xa317.00\n").rows(), ["MILL|420c", "INN|1700c"]);
    assert_eq!(csv(encoding_rs::WINDOWS_1250.encode("Imię;Miasto\nŁukasz;Łódź\n").0).rows(), ["Łukasz|Łódź"]);
}

#[test]
fn the_person_can_name_the_encoding() {
    let options = Options { encoding: Some("windows-1251".into()), ..Options::default() };
    assert_eq!(open_with("a.csv", b"Name\n\xdf\n", &options).unwrap().rows(), ["Я"]);
}

#[test]
fn quotes_keep_delimiters_line_breaks_and_spaces() {
    let file = csv("a,b\n\"x, \"\"y\"\"\",\"one\ntwo\"\n\" z \",5\" nail\n\"Big\" Al,\n");
    assert_eq!(file.rows(), ["x, \"y\"|one\ntwo", " z |5\" nail", "\"Big\" Al|∅"]);
}

#[test]
fn one_column_is_not_cut_at_its_commas() {
    assert_eq!(csv("Weight\n1,5\n2,25\n").rows(), ["1.5", "2.25"]);
    assert_eq!(csv("Name\nAnn\nLee, Bo\nCy\n").rows(), ["Ann", "Lee, Bo", "Cy"]);
}

#[test]
fn a_bad_cell_has_the_row_number_that_a_spreadsheet_shows() {
    let file = csv("Note,Count\r\n\"two\r\nlines\",1\r\n\r\n,\r\nx,many\r\n");
    assert_eq!(file.read(0, &[want(1, Type::Integer)]).unwrap(), ["1", "row 5: “many” is not a whole number."]);
}

#[test]
fn an_unclosed_quote_is_refused_rather_than_swallowing_rows() {
    for text in ["a,b\n1,x\n2,\"y\n3,z\n", "a,b\n1,x\n2,\"y\n3,\"z\"\n4,w\n", "a,b\n1,x\n2,\"y"] {
        assert!(refusal("a.csv", text).message.starts_with("Row 3, column 2 opens a quote"), "{text}");
    }
}

#[test]
fn a_short_row_is_kept_and_a_long_one_is_refused() {
    let file = csv("a,b,c\np,q,r\np,q\np,q,r\n");
    assert_eq!(file.rows(), ["p|q|r", "p|q|∅", "p|q|r"]);
    assert!(file.sheet().warnings[0].starts_with("Row 3 has fewer cells"));
    assert!(
        refusal("a.csv", "Name,Age\nAnn,3\nLee, Bo,4\nCy,5\n")
            .message
            .starts_with("Row 3 has 3 cells but the header has 2")
    );
}

#[test]
fn a_file_that_changes_after_it_was_inspected_is_not_read() {
    let file = csv(CLEAN);
    std::fs::write(file.folder.path().join("file.csv"), "other").unwrap();
    assert_eq!(file.read(0, &[]).unwrap_err().code, Code::Conflict);
}

#[test]
fn progress_is_told_and_reading_can_be_stopped() {
    let file = csv(format!("n\n{}", "1234567\n".repeat(50_000)));
    let mut told = Vec::new();
    let mut watch = |done| {
        told.push(done);
        done < 0.5
    };
    let stopped = file.book.read(0, &[], &settings(), &mut watch, &mut |_, _| Ok(()));
    assert_eq!(stopped.unwrap_err().code, Code::Cancelled);
    assert!(told.len() > 1 && told.is_sorted() && told[told.len() - 1] < 1.0, "{told:?}");
}

#[test]
fn a_refused_file_is_read_in_the_way_that_the_refusal_names() {
    let long = "Count,Memo\n1,Mill\n2,Lee, Bo\n";
    assert!(refusal("a.csv", long).message.contains("--keep-all"));
    let options = Options { keep_all: true, ..Options::default() };
    assert_eq!(open_with("a.csv", long, &options).unwrap().rows(), ["1|Mill|∅", "2|Lee|Bo"]);

    let unmarked: Vec<_> = CLEAN.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(refusal("a.csv", &unmarked).message.contains("--encoding utf-16le"));
    let options = Options { encoding: Some("utf-16le".into()), ..Options::default() };
    assert_eq!(open_with("a.csv", &unmarked, &options).unwrap().rows(), csv(CLEAN).rows());
}

#[test]
fn the_line_that_names_the_delimiter_is_no_row() {
    for mark in ["", "\u{feff}"] {
        let file = csv(format!("{mark}sep=;\nShop\nCorner, The\n"));
        assert_eq!((file.sheet().header_row, file.columns().as_str()), (Some(1), "Shop: Text"));
        assert_eq!(file.rows(), ["Corner, The"]);
    }
    // It names none, and so the end of its line is not one.
    assert_eq!(csv("sep=\r\na,b\r\n1,2\r\n3,4\r\n").rows(), ["1|2", "3|4"]);
}
