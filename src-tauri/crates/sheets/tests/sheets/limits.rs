//! What is refused.

use whittle_sheets::{Options, inspect, limits};
use whittle_store::Code;

use crate::{workbooks::*, *};

#[test]
fn a_file_past_two_gigabytes_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(limits::FILE_BYTES + 1).unwrap();
    assert_eq!(inspect(file.path(), &Options::default(), &mut |_| true).unwrap_err().code, Code::Limit);
}

#[test]
fn two_thousand_columns_are_read_and_one_more_is_refused() {
    let header = |count| (0..count).map(|at| format!("c{at}")).collect::<Vec<_>>().join(",");
    assert_eq!(csv(header(limits::COLUMNS)).sheet().columns.len(), 2000);
    assert_eq!(refusal("a.csv", header(limits::COLUMNS + 1)).code, Code::Limit);
    let rows: String = (0..=limits::COLUMNS).map(|at| format!("{{\"c{at}\": null}}\n")).collect();
    assert_eq!(refusal("a.jsonl", rows).code, Code::Limit);
}

#[test]
fn a_cell_of_a_megabyte_is_read_and_a_larger_one_is_refused() {
    let cell = "z".repeat(limits::CELL_BYTES);
    assert_eq!(csv(format!("a\n{cell}\n")).rows(), [cell.as_str()]);
    assert!(refusal("a.csv", format!("a\n{cell}z\n")).message.starts_with("Row 2, column 1 holds more than 1 MB"));
    assert_eq!(refusal("a.json", format!("[{{\"a\": \"{}", cell.repeat(17))).code, Code::Limit);
}

#[test]
fn a_small_file_that_unpacks_or_repeats_to_a_huge_one_is_refused() {
    assert_eq!(refusal("a.ods", ods(&" ".repeat(17 << 20))).code, Code::Limit);
    let cell = r#"<table:table-cell table:number-columns-repeated="1000"><text:p>x</text:p></table:table-cell>"#;
    let table = format!(
        r#"<table:table><table:table-row table:number-rows-repeated="1000000">{cell}</table:table-row></table:table>"#
    );
    assert_eq!(refusal("a.ods", ods(&table)).code, Code::Limit);
}

#[test]
fn what_is_not_a_table_is_refused_with_the_next_move() {
    let cut_short = &ods("")[..60];
    let files: [(&str, &[u8], &str); 6] = [
        ("a.csv", b"", "has no rows"),
        ("a.csv", b"\0\x01\x02", "Save it as XLSX"),
        ("a.xls", b"\xd0\xcf\x11\xe0", "old Excel file"),
        ("a.xls", b"<html><table>", "Save it as XLSX"),
        ("a.xlsx", b"a,b", "Save it as XLSX"),
        ("a.ods", cut_short, "is damaged"),
    ];
    for (name, bytes, words) in files {
        assert!(refusal(name, bytes).message.contains(words), "{name}: {words}");
    }
}
