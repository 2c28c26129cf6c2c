//! Spreadsheet files, and cells from the clipboard.

// It is private to the apps, and needs only their limit on rows.
#[path = "../../../../src-tauri/crates/apps/src/edits/cells.rs"]
mod cells;

use std::path::Path;

use jiff::tz::TimeZone;
use whittle_apps::edits::MAX_EDITED_ROWS;
use whittle_sheets::{Book, Format, Options, Question, Settings, Type, Value, Want, Writer, inspect};

use crate::input::{accepted, file, saved_both_ways, text, texts, zipped};

const SETTINGS: Settings = Settings { zone: TimeZone::UTC, decimals: 2 };

fn open(path: &Path) -> Option<Book> {
    accepted(inspect(path, &Options::default(), &mut |_| true))
}

/// The names, types and values of each sheet. Every cell fits the type that its column was found to have, and there
/// are as many rows as were counted.
fn read(path: &Path) -> Option<Vec<String>> {
    let (book, mut all) = (open(path)?, Vec::new());
    for (at, sheet) in book.sheets.iter().enumerate().filter(|(_, sheet)| sheet.rows < 1_000) {
        let mut wants = Vec::new();
        for (at, column) in sheet.columns.iter().enumerate() {
            let mut want = Want { column: at, kind: column.kind, mark: None, order: None };
            match column.question(column.kind) {
                Some(Question::Mark { readings, .. }) => want.mark = Some(readings[0].0),
                Some(Question::Order { readings, .. }) => want.order = Some(readings[0].0),
                None => {}
            }
            wants.push(want);
            all.push(format!("{}: {:?}", column.name, column.kind));
        }
        let count = book.read(at, &wants, &SETTINGS, &mut |_| true, &mut |_, values| {
            // An amount may have more decimals than the app's currency, or than the answer about its mark allows.
            for (value, want) in values.iter().zip(&wants).filter(|(_, want)| want.kind != Type::Money) {
                assert!(!matches!(value, Value::Bad(_)), "{value:?} as {want:?}");
            }
            all.push(format!("{values:?}"));
            Ok(())
        });
        assert_eq!(count.unwrap(), sheet.rows);
    }
    Some(all)
}

/// However it was saved.
pub fn csv(bytes: &[u8]) {
    // With no mark, other bytes would leave the encoding to be guessed.
    let Some(text) = str::from_utf8(bytes).ok().filter(|text| !text.starts_with("PK") && !text.starts_with("%PDF"))
    else {
        return drop(read(file("sheet.csv", bytes)));
    };
    let read = |text| Some(read(file("sheet.csv", text))?.join("\n").replace(r"\r", "").replace('\r', ""));
    let [clean, windows] = saved_both_ways(text).map(read);
    assert_eq!(clean, windows);
}

pub fn json(bytes: &[u8]) {
    read(file("sheet.json", bytes));
}

pub fn ods(bytes: &[u8]) {
    read(file("sheet.ods", zipped(&[("content.xml", &text(bytes))])));
}

pub fn xlsx(bytes: &[u8]) {
    let [format, rows] = texts(bytes);
    let link = |kind, target| {
        let kind = format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!(r#"<Relationships><Relationship Id="r" Type="{kind}" Target="{target}"/></Relationships>"#)
    };
    let styles = format!(
        r#"<styleSheet><numFmts><numFmt numFmtId="164" formatCode="{format}"/></numFmts>
        <cellXfs><xf numFmtId="0"/><xf numFmtId="164"/><xf numFmtId="14"/></cellXfs></styleSheet>"#
    );
    let members = [
        ("[Content_Types].xml", ""),
        ("_rels/.rels", &link("officeDocument", "xl/workbook.xml")),
        ("xl/_rels/workbook.xml.rels", &link("worksheet", "worksheets/a.xml")),
        ("xl/workbook.xml", r#"<workbook><sheets><sheet name="A" r:id="r"/></sheets></workbook>"#),
        ("xl/styles.xml", &styles),
        ("xl/worksheets/a.xml", &format!("<worksheet><sheetData>{rows}</sheetData></worksheet>")),
    ];
    read(file("sheet.xlsx", zipped(&members)));
}

/// Whatever text is exported comes back, row for row.
pub fn export(bytes: &[u8]) {
    let text = text(bytes).replace('\0', "");
    let mut rows: Vec<Vec<_>> = text.split('\n').take(20).map(|row| row.split('\t').take(3).collect()).collect();
    let columns =
        Vec::from_iter(["Name", "Note", "Other"][..rows[0].len()].iter().map(|name| (name.to_string(), Type::Text)));
    rows.iter_mut().for_each(|row| row.resize(columns.len(), ""));
    let (format, name) =
        [(Format::Csv, "out.csv"), (Format::Tsv, "out.tsv"), (Format::Json, "out.json")][bytes.len() % 3];
    let mut written = Vec::new();
    let mut writer = Writer::new(&mut written, format, "", &columns, &SETTINGS).unwrap();
    rows.iter().for_each(|row| writer.row(&Vec::from_iter(row.iter().map(|cell| Value::Text(cell)))).unwrap());
    writer.finish().unwrap();

    let book = inspect(file(name, written), &Options::default(), &mut |_| true).unwrap();
    let want = |column| Want { column, kind: Type::Text, mark: None, order: None };
    let (wants, mut back) = (Vec::from_iter((0..columns.len()).map(want)), Vec::new());
    let cell = |value: &Value| if let Value::Text(text) = value { text.to_string() } else { String::new() };
    let read = book.read(0, &wants, &SETTINGS, &mut |_| true, &mut |_, values| {
        back.push(Vec::from_iter(values.iter().map(cell)));
        Ok(())
    });
    read.unwrap();
    assert_eq!(back, rows);
}

/// Every row has a cell, and where nothing is quoted the cells are what stands between the tabs.
pub fn paste(bytes: &[u8]) {
    let [clean, windows] = saved_both_ways(&text(bytes));
    let rows = cells::split(&clean);
    assert!(!rows.is_empty() && rows.iter().all(|row| !row.is_empty()));
    assert_eq!(cells::split(&windows), rows);
    if !clean.is_empty() && !clean.contains(['"', '\'']) && rows.len() < MAX_EDITED_ROWS {
        assert_eq!(rows, Vec::from_iter(clean.lines().map(|line| Vec::from_iter(line.split('\t')))));
    }
}
