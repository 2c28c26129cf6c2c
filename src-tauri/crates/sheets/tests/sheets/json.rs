//! The shapes that JSON comes in.

use crate::*;

#[test]
fn an_array_lines_and_a_wrapped_array_give_the_same_rows() {
    let rows = [
        r#"{"name": "Zo\u00eb", "size": 1.250}"#,
        r#"{"id": 98765432109876543210, "tags": [1, 2], "name": " b "}"#,
        "{}",
    ];
    let array = format!("[{}]", rows.join(","));
    for (name, text) in [
        ("a.json", &array),
        ("a.txt", &array),
        ("a.json", &rows.join("\n")),
        ("a.json", &format!(r#"{{"data": {{"items": {array}}}}}"#)),
    ] {
        let file = open(name, text);
        assert_eq!(file.columns(), "name: Text, size: Real, id: Text, tags: Text");
        assert_eq!(file.rows(), ["Zoë|1.25|∅|∅", " b |∅|98765432109876543210|[1, 2]", "∅|∅|∅|∅"]);
    }
}

#[test]
fn each_array_of_an_object_is_a_sheet() {
    let file = open(
        "a.json",
        r#"{"version": 2, "pets": [{"name": "Rex"}], "none": [], "grid": [["Day", "Done"], ["2025-06-14", true]]}"#,
    );
    assert_eq!(file.book.sheets.iter().map(|sheet| &sheet.name).collect::<Vec<_>>(), ["pets", "grid"]);
    assert_eq!(file.rows_of(1), ["2025-06-14|true"]);
    assert_eq!(file.book.skipped.len(), 2);
}

#[test]
fn broken_json_is_refused_with_its_place() {
    assert!(refusal("a.json", "[{\"a\": 1},\n{\"a\": }]").message.contains("line 2"));
    assert!(refusal("a.json", r#"[{"a": 1, "a": 2}]"#).message.starts_with("Row 1 has “a” twice"));
}
