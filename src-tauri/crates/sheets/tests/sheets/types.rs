//! What a column is taken for, and when the person is asked.

use whittle_sheets::{Mark, Order, Type, Want};

use crate::*;

/// A column beside one that tells nothing.
fn column(name: &str, cells: &[&str]) -> Opened {
    csv(format!("{name};Other\n{}", cells.iter().map(|cell| format!("{cell};word\n")).collect::<String>()))
}

fn check(name: &str, cells: &[&str], kind: Type, values: &[&str]) {
    let file = column(name, cells);
    assert_eq!(file.sheet().columns[0].kind, kind, "{cells:?}");
    assert_eq!(file.read(0, &[want(0, kind)]).unwrap(), values);
}

#[test]
fn each_type_is_known_by_its_cells() {
    check("a", &["1", "-20", "1 000", ""], Type::Integer, &["1", "-20", "1000", "∅"]);
    check("a", &["1,5", "1.234"], Type::Real, &["1.5", "1234.0"]);
    check("a", &["12%", "0.5%"], Type::Real, &["0.12", "0.005"]);
    check("a", &["$1,200", "($0.10)", "-"], Type::Money, &["120000c", "-10c", "∅"]);
    check("Betrag", &["-7,10", "3.000,00"], Type::Money, &["-710c", "300000c"]);
    check("a", &["YES", "no", "Y"], Type::Boolean, &["true", "false", "true"]);
    check("a", &["Jun 4, 2025", "4 juin 2025", "04.06.2025"], Type::Date, &["2025-06-04"; 3]);
    check("Date", &["20250604", "45812"], Type::Date, &["2025-06-04"; 2]);
    check("a", &["45812", "3.0", "１２"], Type::Integer, &["45812", "3", "12"]);
    check(
        "a",
        &["2025-06-04 14:00", "2025-01-04T14:00:00Z"],
        Type::Datetime,
        &["2025-06-04T12:00:00Z", "2025-01-04T14:00:00Z"],
    );
}

#[test]
fn digits_that_are_not_quantities_stay_text() {
    for cell in ["007", "98765432109876543210", "+15550100123", "+1 555 010 0123", "12E345", "INV-001", "F"] {
        check("a", &[cell], Type::Text, &[cell]);
    }
    check("a", &["98765432109876543210.0"], Type::Text, &["98765432109876543210.0"]);
    check("Phone", &["5550100123"], Type::Text, &["5550100123"]);
    check("a", &["=\"17\"", "=\"\"", "=2*3", "'=A1"], Type::Text, &["17", "∅", "=2*3", "=A1"]);
    check("a", &["€5", "$5"], Type::Text, &["€5", "$5"]);
}

#[test]
fn the_last_row_counts_as_much_as_the_first() {
    let file = csv(format!("Day,Code,Size\n{}01/13/2025,00042,1.5\n", "01/02/2025,7,1\n".repeat(90_000)));
    assert_eq!(file.columns(), "Day: Date, Code: Text, Size: Real");
    assert_eq!(file.rows()[0], "2025-01-02|7|1.0");
}

#[test]
fn a_day_and_month_that_could_change_places_are_a_question() {
    let file = column("Day", &["06/07/2025", "08/07/2025"]);
    let question = file.sheet().columns[0].question(Type::Date).unwrap();
    assert_eq!(question.to_string(), "“06/07/2025” could be 6 July 2025 or 7 June 2025.");
    assert!(file.read(0, &[want(0, Type::Date)]).unwrap_err().message.contains("column “Day”"));
    assert!(file.sheet().preview(&[want(0, Type::Date)], &settings())[0].1[0].is_err());
    let answered = Want { order: Some(Order::MonthFirst), ..want(0, Type::Date) };
    assert_eq!(file.read(0, &[answered]).unwrap(), ["2025-06-07", "2025-08-07"]);
    assert_eq!(column("Day", &["25-06-14", "25-06-20"]).sheet().columns[0].order, None);
}

#[test]
fn a_mark_that_could_be_either_is_a_question() {
    let file = column("Size", &["1.250", "7"]);
    assert_eq!(file.sheet().columns[0].question(Type::Real).unwrap().to_string(), "“1.250” could be 1.25 or 1250.");
    assert_eq!(file.read(0, &[Want { mark: Some(Mark::Comma), ..want(0, Type::Integer) }]).unwrap(), ["1250", "7"]);
}

#[test]
fn what_the_file_answers_is_not_asked() {
    assert_eq!(csv("From;To;a;b\n06/07/2025;06/30/2025;1.250;0,5\n").rows(), ["2025-06-07|2025-06-30|1250|0.5"]);
    assert_eq!(csv("Day,Size\n03/03/2025,1.250\n").rows(), ["2025-03-03|1.25"]);
}

#[test]
fn a_stray_cell_makes_a_column_text_and_is_named() {
    let file = column("Day", &["13/01/2025", "14/01/2025", "15/01/2025", "16/01/2025", "01/17/2025"]);
    assert_eq!(file.sheet().warnings, ["In column “Day”, “01/17/2025” in row 6 is not a date like the others."]);
    let bad = "row 6: “01/17/2025” is not a date, such as 31/12/2026 or 2026-12-31.";
    assert_eq!(file.read(0, &[want(0, Type::Date)]).unwrap()[4], bad);
}

#[test]
fn money_is_never_rounded_or_mixed() {
    let rows = column("a", &["€1.10", "0.125", "$2"]).read(0, &[want(0, Type::Money)]).unwrap();
    assert_eq!(rows[0], "110c");
    assert!(rows[1..].iter().all(|row| row.contains("is not an amount in EUR with at most 2 decimals")), "{rows:?}");
}

#[test]
fn choices_links_and_the_currency_are_noticed() {
    let rows = "Open,https://example.com/a,1.50,CHF\nDone,https://example.com/b,2.25,CHF\n".repeat(3);
    let file = csv(format!("State,Page,Sum,Unit\n{rows}"));
    let columns = &file.sheet().columns;
    assert_eq!(columns[0].choices, ["Open", "Done"]);
    assert!(columns[1].is_link);
    assert_eq!((columns[2].kind, columns[2].currency.as_deref()), (Type::Money, Some("CHF")));
}

#[test]
fn a_sum_that_may_be_in_thousands_is_a_question_even_between_commas() {
    for text in ["Item,Harga\nRice,Rp 15.000\nOil,Rp 250.000\n", "Item,Price\nSofa,1.250\nCar,12.000\n"] {
        assert!(csv(text).sheet().columns[1].question(Type::Money).is_some(), "{text}");
    }
    let fuel = csv("Fuel,Price\nDiesel,1.459\n");
    assert_eq!(fuel.rows(), ["Diesel|1.459"]);
    assert!(fuel.sheet().warnings[0].contains("“1.459” is read as 1.459"));
}

#[test]
fn a_header_can_say_that_its_digits_are_a_code() {
    check("Sort code", &["20-11-22", "30-09-15"], Type::Text, &["20-11-22", "30-09-15"]);
    check("Version", &["1.10", "1.1"], Type::Text, &["1.10", "1.1"]);
    check("Account number", &["12345678"], Type::Text, &["12345678"]);
    check("Number of steps", &["12345"], Type::Integer, &["12345"]);
}

#[test]
fn a_reading_that_may_surprise_is_told() {
    for (text, told) in [
        ("Name,Born\nAnn,14/03/45\n", "“14/03/45” in row 2 is read as 2045"),
        ("Name,Rate\nAnn,5%\nBo,7\n", "only some numbers have a % sign"),
    ] {
        assert!(csv(text).sheet().warnings.concat().contains(told), "{text}");
    }
    assert!(csv("Way,Amount,Due\nDebit,-1.50,14/03/2045\nCredit,2.00,\n").sheet().warnings.is_empty());
}

#[test]
fn amounts_with_no_sign_know_the_column_that_gives_them_one() {
    let direction = |text| csv(text).sheet().columns[1].direction.clone().map(|it| (it.header, it.doubt));
    assert_eq!(direction("Af Bij;Bedrag\nAf;12,50\nBij;500,00\n"), Some(("Af Bij".into(), None)));
    assert_eq!(direction("Way,Amount\nDebit,-1.50\nCredit,2.00\n"), None);
}

#[test]
fn a_time_of_day_is_read_as_the_persons_day_where_a_date_is_wanted() {
    let file = column("Day", &["2025-06-04 23:30", "2025-06-04T23:30:00Z", "2025-06-04T00:00:00+09:00"]);
    assert_eq!(file.read(0, &[want(0, Type::Date)]).unwrap(), ["2025-06-04", "2025-06-05", "2025-06-04"]);
}

#[test]
fn the_last_day_of_all_is_a_date_and_with_times_is_kept_as_text() {
    check("Until", &["2025-06-04", "9999-12-31"], Type::Date, &["2025-06-04", "9999-12-31"]);
    let cells = ["2025-06-04 09:30", "9999-12-31 23:59:59"];
    check("Until", &cells, Type::Text, &cells);
    assert!(column("Until", &cells).sheet().warnings[0].contains("“9999-12-31 23:59:59” in row 3"));
}

#[test]
fn a_unit_or_a_word_that_is_spelled_like_a_currency_is_not_one() {
    let read = |name, cells: &[&str]| {
        let column = column(name, cells).sheet().columns[0].clone();
        (column.kind, column.currency)
    };
    for name in ["Sq Ft", "Height (Ft)", "Total (Ft)", "Flour (CUP)", "Weight (KGS)", "Score (ALL)", "Commits PHP"] {
        assert_eq!(read(name, &["1200", "950"]), (Type::Integer, None), "{name}");
    }
    for name in ["Price per Sq Ft", "Price/Ft"] {
        assert_eq!(read(name, &["12.50"]), (Type::Money, None), "{name}");
    }
    for (name, cell, code) in [("Price (Ft)", "1200", "HUF"), ("Price", "1200 Ft", "HUF"), ("Value (KES)", "9", "KES")]
    {
        assert_eq!(read(name, &[cell]), (Type::Money, Some(code.into())), "{name}");
    }
    check("Qty", &["2 CUP", "1 CUP"], Type::Text, &["2 CUP", "1 CUP"]);
    let file = csv("Item,Weight,Unit\nRice,1.25,KGS\nOats,2.50,KGS\n");
    assert_eq!(file.columns(), "Item: Text, Weight: Real, Unit: Text");
}

#[test]
fn a_heading_is_money_by_its_main_word() {
    let kind = |name, cell| column(name, &[cell]).sheet().columns[0].kind;
    for name in ["Cost Center", "Fee Code", "Payment Terms", "Budget Month", "Day of payment"] {
        assert_eq!(kind(name, "410"), Type::Integer, "{name}");
    }
    for name in ["Total Weight", "Net Weight", "Total (lb)", "Total Speed"] {
        assert_eq!(kind(name, "4.25"), Type::Real, "{name}");
    }
    for name in ["Unit Cost", "Spent to date", "Money out", "Budget 2027", "Cost of goods", "Prix unitaire"] {
        assert_eq!(kind(name, "410"), Type::Money, "{name}");
    }
    for name in ["Amount Due", "Amount Received", "Total (incl. VAT)", "Sales Tax", "Price (retail)"] {
        assert_eq!(kind(name, "4.25"), Type::Money, "{name}");
    }
}

#[test]
fn short_codes_are_not_yes_and_no() {
    for cells in [["ON", "ON"], ["NO", "NO"], ["NO", "SI"], ["ja", "ja"], ["ON", "N/A"]] {
        check("a", &cells, Type::Text, &cells);
    }
    for cells in [["ON", "OFF"], ["YES", "NO"], ["Si", "No"], ["Y", "n"], ["x", "0"]] {
        check("a", &cells, Type::Boolean, &["true", "false"]);
    }
}
