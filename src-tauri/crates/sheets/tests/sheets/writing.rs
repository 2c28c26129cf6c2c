//! What is written is safe to open, and reads back the same.

use std::io::{Cursor, read_to_string};

use jiff::{Timestamp, civil::date};
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};
use whittle_sheets::{Format, Settings, Type, Value, Writer};
use whittle_store::Code;

use crate::*;

fn write(format: Format, kinds: &[Type], rows: &[Vec<Value>], settings: &Settings) -> Result<Vec<u8>> {
    let columns: Vec<_> =
        kinds.iter().zip(["a", "b", "2025", "total"]).map(|(&kind, name)| (name.to_owned(), kind)).collect();
    let mut bytes = Vec::new();
    let mut writer = Writer::new(&mut bytes, format, "In/out", &columns, settings)?;
    rows.iter().try_for_each(|row| writer.row(row))?;
    writer.finish().map(|()| bytes)
}

#[test]
fn csv_text_cannot_become_a_formula_or_lose_digits() {
    let texts = ["=1+1", "+1", "-x", "@a", "\tx", "x;=1", "00042", "98765432109876543210", "'twas"];
    let rows: Vec<_> = texts.iter().map(|text| vec![Value::Text(text), Value::Money(-5)]).collect();
    let written =
        String::from_utf8(write(Format::Csv, &[Type::Text, Type::Money], &rows, &settings()).unwrap()).unwrap();
    let cells: Vec<_> = written.lines().skip(1).map(|line| line.strip_suffix(",-0.05").unwrap()).collect();
    assert_eq!(
        cells,
        [
            "'=1+1",
            "'+1",
            "'-x",
            "'@a",
            "\"'\tx\"",
            "\"x;=1\"",
            r#""=""00042""""#,
            r#""=""98765432109876543210""""#,
            "'twas"
        ]
    );
}

#[test]
fn xlsx_has_real_dates_and_numbers_under_a_bold_frozen_header() {
    let row = vec![Value::Text("=SUM(1, 2) and a good deal more"), Value::Date(date(2025, 6, 14)), Value::Money(1250)];
    let bytes = write(Format::Xlsx, &[Type::Text, Type::Date, Type::Money], &[row], &settings()).unwrap();
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let sheet = read_to_string(zip.by_name("xl/worksheets/sheet1.xml").unwrap()).unwrap();
    for part in ["<v>45822</v>", "<v>12.5</v>", "state=\"frozen\"", "width=\"33."] {
        assert!(sheet.contains(part), "{part} in {sheet}");
    }
    assert!(!sheet.contains("<f>"));
    assert!(read_to_string(zip.by_name("xl/styles.xml").unwrap()).unwrap().contains("<b/>"));
}

#[test]
fn xlsx_refuses_what_excel_cannot_hold() {
    let long = "x".repeat(32_768);
    let refused = write(Format::Xlsx, &[Type::Text], &[vec![Value::Text(&long)]], &settings()).unwrap_err();
    assert!(refused.message.starts_with("Row 2, column “a” is longer"));
    let mut writer = Writer::new(Vec::new(), Format::Xlsx, "", &[], &settings()).unwrap();
    (1..1_048_576).for_each(|_| writer.row(&[]).unwrap());
    assert_eq!(writer.row(&[]).unwrap_err().code, Code::Limit);
}

fn text() -> impl Strategy<Value = String> {
    let pieces = "a|b|2025|Total|total|Subtotal|'|\"|=|=\"x\"|+|-|@| |\t|\r|\n|\r\n|,|;|1|2|3|0|007|1.234|1,5|NULL|#N/A|# |sep=;|_x000D_|é|海|\u{a0}|\u{feff}|\x1a|\0|<&>|1/2/2025|true";
    vec(select(pieces.split('|').chain(["|"]).collect::<Vec<_>>()), 1..4).prop_map(|pieces| pieces.concat())
}

fn value(kind: Type) -> impl Strategy<Value = Value<'static>> {
    let whole = || prop_oneof![0..4i64, -2000..2000i64, any::<i64>()];
    // Through the hour that happens twice in autumn, and far beyond what a spreadsheet's dates reach.
    let seconds =
        prop_oneof![1_761_433_200..1_761_447_600i64, 0..4_000_000_000i64, -60_000_000_000..250_000_000_000i64];
    let filled = match kind {
        Type::Text => text().prop_map(|text| Value::Text(text.leak())).boxed(),
        Type::Integer => whole().prop_map(Value::Integer).boxed(),
        Type::Money => whole().prop_map(Value::Money).boxed(),
        Type::Real => prop_oneof![whole().prop_map(|whole| whole as f64 / 1000.0), prop::num::f64::NORMAL]
            .prop_map(Value::Real)
            .boxed(),
        Type::Boolean => any::<bool>().prop_map(Value::Boolean).boxed(),
        Type::Date => (prop_oneof![1..=9999i16, 1899..1905i16], 1..=12i8, 1..=28i8)
            .prop_map(|(y, m, d)| Value::Date(date(y, m, d)))
            .boxed(),
        Type::Datetime => seconds.prop_map(|second| Value::Datetime(Timestamp::from_second(second).unwrap())).boxed(),
    };
    prop_oneof![1 => Just(Value::Null), 4 => filled]
}

fn table() -> impl Strategy<Value = (Vec<Type>, Vec<Vec<Value<'static>>>)> {
    use Type::*;
    vec(select(vec![Text, Text, Text, Integer, Real, Money, Boolean, Date, Datetime]), 1..5)
        .prop_flat_map(|kinds| (Just(kinds.clone()), vec(kinds.into_iter().map(value).collect::<Vec<_>>(), 1..7)))
}

fn assert_identity(kinds: &[Type], rows: &[Vec<Value>], settings: &Settings) {
    for (format, name) in
        [(Format::Csv, "a.csv"), (Format::Tsv, "a.tsv"), (Format::Xlsx, "a.xlsx"), (Format::Json, "a.json")]
    {
        let file = open(name, write(format, kinds, rows, settings).unwrap());
        let wants: Vec<_> = kinds.iter().enumerate().map(|(at, &kind)| want(at, kind)).collect();
        let mut expected = rows.iter();
        let mut compare = |_, values: &[Value]| {
            assert_eq!(Some(values), expected.next().map(Vec::as_slice), "{name}");
            Ok(())
        };
        file.book.read(0, &wants, settings, &mut |_| true, &mut compare).unwrap();
        assert_eq!((expected.next(), file.sheet().columns.len()), (None, kinds.len()), "{name}");
    }
}

#[test]
fn rows_that_look_like_totals_or_a_header_come_back() {
    let row = |name, count| vec![name, Value::Integer(count)];
    for last in [Value::Text("Total"), Value::Null] {
        let rows = [row(Value::Text("x"), 1), row(Value::Text("y"), 2), row(Value::Text("z"), 3), row(last, 6)];
        assert_identity(&[Type::Text, Type::Integer], &rows, &settings());
    }
    assert_identity(&[Type::Text; 2], &[vec![Value::Text("a"), Value::Text("b")], vec![Value::Null; 2]], &settings());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn writing_then_reading_is_the_identity((kinds, rows) in table(), decimals in select(vec![0, 2, 3])) {
        assert_identity(&kinds, &rows, &Settings { decimals, ..settings() });
    }
}
