//! XLSX and ODS.

use std::io::{Cursor, Write};

use rust_xlsxwriter::{Format, Formula, Workbook};
use whittle_sheets::{Options, Type};
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::*;

pub fn zipped(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn ods(tables: &str) -> Vec<u8> {
    let styles = r#"<style:style style:name="away"><style:table-properties table:display="false"/></style:style>"#;
    let content = format!(
        "<office:document-content>{styles}<office:spreadsheet>{tables}</office:spreadsheet></office:document-content>"
    );
    zipped(&[("mimetype", "application/vnd.oasis.opendocument.spreadsheet"), ("content.xml", &content)])
}

fn workbook() -> Vec<u8> {
    let mut book = Workbook::new();
    let format = |code| Format::new().set_num_format(code);
    let sheet = book.add_worksheet().set_name("Jobs").unwrap();
    sheet.write(0, 1, "Jobs this year").unwrap();
    sheet.write_row(2, 1, ["Day", "Start", "Took", "Got", "Share", "Zone", "Twice", "Card", "Done"]).unwrap();
    for (row, got) in [(3, 0.1 + 0.2), (5, 1200.0)] {
        let numbers = [
            (45822.0, "d/m/yy"),
            (45822.5, "d/m/yy h:mm"),
            (0.0625, "h:mm"),
            (got, "[$€-407] #,##0.00"),
            (0.125, "0.0%"),
            (42.0, "00000"),
        ];
        for (column, (number, code)) in (1..).zip(numbers) {
            sheet.write_number_with_format(row, column, number, &format(code)).unwrap();
        }
        sheet.write_formula(row, 7, Formula::new("=1/A1").set_result(if row == 3 { "2" } else { "#DIV/0!" })).unwrap();
        sheet.write(row, 8, 4e18).unwrap().write(row, 9, row == 3).unwrap();
    }
    sheet.write(6, 1, "Total").unwrap().write_formula(6, 4, Formula::new("=SUM(E4:E6)").set_result("1200.3")).unwrap();
    book.add_worksheet().set_name("Blank").unwrap();
    book.add_worksheet().set_name("Secret").unwrap().set_hidden(true).write_column(0, 0, ["Key", "k"]).unwrap();
    book.add_worksheet().set_name("People").unwrap().write_column(0, 0, ["Name", "Ann "]).unwrap();
    book.save_to_buffer().unwrap()
}

#[test]
fn xlsx_cells_are_read_as_they_are_shown() {
    let file = open("a.xlsx", workbook());
    assert_eq!(
        file.rows(),
        [
            "2025-06-14|2025-06-14T10:00:00Z|01:30|30c|0.125|00042|2|4000000000000000000|true",
            "2025-06-14|2025-06-14T10:00:00Z|01:30|120000c|0.125|00042|∅|4000000000000000000|false"
        ]
    );
    assert_eq!(file.left_out(), ["1 Title", "7 Totals"]);
    assert_eq!(file.sheet().warnings, ["In column “Twice”, “#DIV/0!” in row 6 is read as empty."]);
    let columns = &file.sheet().columns;
    assert_eq!(
        (columns[3].currency.as_deref(), columns[4].is_percent, columns[7].kind),
        (Some("EUR"), true, Type::Text)
    );
}

#[test]
fn hidden_and_empty_sheets_are_reported_and_hidden_ones_can_be_asked_for() {
    let file = open("misnamed.csv", workbook());
    assert_eq!((file.book.sheets.len(), file.book.skipped.len(), file.rows_of(1)), (2, 2, vec!["Ann".to_owned()]));
    let file = open_with("a.xlsx", workbook(), &Options { hidden_sheets: true, ..Options::default() }).unwrap();
    assert_eq!(file.rows_of(1), ["k"]);
}

/// A workbook whose dates count from 1904, with a heading and these rows.
fn by_hand(rows: &str) -> Vec<u8> {
    let relation = |kind, target| {
        let kind = format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!(r#"<Relationships><Relationship Id="r1" Type="{kind}" Target="{target}"/></Relationships>"#)
    };
    let cells = r#"<row r="1"><c r="A1" t="inlineStr"><is><t>Day</t></is></c></row>"#;
    zipped(&[
        ("[Content_Types].xml", "<Types/>"),
        ("_rels/.rels", &relation("officeDocument", "xl/workbook.xml")),
        (
            "xl/workbook.xml",
            r#"<workbook><workbookPr date1904="1"/><sheets><sheet name="A" r:id="r1"/></sheets></workbook>"#,
        ),
        ("xl/_rels/workbook.xml.rels", &relation("worksheet", "worksheets/a.xml")),
        ("xl/styles.xml", r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>"#),
        ("xl/worksheets/a.xml", &format!("<worksheet><sheetData>{cells}{rows}</sheetData></worksheet>")),
    ])
}

#[test]
fn dates_may_count_from_1904() {
    assert_eq!(open("a.xlsx", by_hand(r#"<row r="2"><c r="A2" s="1"><v>44360</v></c></row>"#)).rows(), ["2025-06-14"]);
}

#[test]
fn a_formula_with_no_saved_value_is_reported() {
    let file = open("a.xlsx", by_hand(r#"<row r="2"><c r="A2"><f>TODAY()</f><v/></c></row>"#));
    assert!(file.book.skipped[0].contains("formulas from row 2 were saved with no value"));
}

#[test]
fn ods_cells_are_read_with_their_repeats_and_without_their_comments() {
    let header = ["Note", "Day", "Took", "In", "Out"]
        .map(|name| format!("<table:table-cell><text:p>{name}</text:p></table:table-cell>"))
        .concat();
    let file = open(
        "a.ods",
        ods(&format!(
            r#"<table:table table:name="Secret" table:style-name="away"><table:table-row>{header}</table:table-row></table:table>
            <table:table table:name="Jobs">
              <table:table-row>{header}<table:table-cell table:number-columns-repeated="16000"/></table:table-row>
              <table:table-row table:number-rows-repeated="3"><table:table-cell/></table:table-row>
              <table:table-row table:number-rows-repeated="2">
                <table:table-cell office:value-type="string">
                  <office:annotation><text:p>aside</text:p></office:annotation>
                  <text:p>a<text:s text:c="2"/>&amp;<text:span>b</text:span></text:p><text:p>c</text:p>
                </table:table-cell>
                <table:table-cell office:value-type="date" office:date-value="2025-06-14"><text:p>14/6</text:p></table:table-cell>
                <table:table-cell office:value-type="time" office:time-value="PT01H30M00S"/>
                <table:table-cell office:value-type="currency" office:currency="EUR" office:value="1.25" table:number-columns-repeated="2"/>
              </table:table-row>
              <table:table-row table:number-rows-repeated="1048000"><table:table-cell table:number-columns-repeated="16384"/></table:table-row>
            </table:table>"#
        )),
    );
    assert_eq!(file.rows(), ["a  &b\nc|2025-06-14|01:30|125c|125c"; 2]);
    assert!(file.read(0, &[want(1, Type::Integer)]).unwrap()[1].starts_with("row 6:"));
    assert_eq!(file.book.skipped, ["The sheet “Secret” is hidden, and is left out."]);
}

#[test]
fn an_ods_number_has_no_more_digits_than_were_typed() {
    let cell = r#"<table:table-cell office:value-type="float" office:value="4.80000000000000000017"/>"#;
    let file = open("a.ods", ods(&format!("<table:table><table:table-row>{cell}</table:table-row></table:table>")));
    assert_eq!(file.sheet().sample(), [["4.8"]]);
}
