use serde_json::json;
use whittle_apps::{
    Kind, Source,
    sheets::{AppFromFile, AppPlan, SheetLayout},
};
use whittle_gate::Place;

use super::problems;
use crate::support::{World, assert_has};

pub(super) fn make(world: &World, name: &str, text: &str, correct: impl FnOnce(&mut AppPlan)) -> AppFromFile {
    let file = world.file(name, text);
    let mut plan = world.apps.plan_app(Place::CommandLine, &file, SheetLayout::default(), None).unwrap();
    correct(&mut plan);
    world.apps.create_from_file(Place::CommandLine, Some(world.id.clone()), &file, &plan, None).unwrap()
}

fn all_source(world: &World) -> String {
    Source::read(&world.app_folder().join("draft")).unwrap().files().map(|(_, text)| text).collect()
}

fn marked() -> String {
    let rows: String = (0..30)
        .map(|row| format!("2026-03-{:02},MARKER {row},MARKER{},€7{row}31.77\n", row % 28 + 1, ["a", "b'"][row % 2]))
        .collect();
    format!("MARKER title\n\nDate,Payee,Kind,Amount\n{rows}")
}

#[test]
fn a_file_becomes_an_app_with_its_rows_a_chart_and_a_remembered_mapping() {
    let world = World::empty();
    let made = make(&world, "my-bank.csv", &marked(), |plan| plan.tables[0].columns[1].label = "Who".into());
    assert_eq!(made.app.unwrap().name, "My bank");
    assert_eq!(world.select("select who, amount from my_bank where id = 1"), json!([["MARKER 0", 703_177]]));
    assert_has(world.text("/"), "Amount by month");
    assert_has(world.text("/my-bank/1"), "€7,031.77");
    assert_eq!(world.import_text("my_bank", &(marked() + "2026-04-01,New,MARKERa,€1.00\n")), [1, 30, 0]);
    assert_eq!(world.select("select who from my_bank where id = 31"), json!([["New"]]));
}

#[test]
fn times_of_day_are_told_from_lengths_and_stored_in_one_spelling() {
    let world = World::empty();
    make(&world, "shows.csv", "Name,Starts,Length\nNews,9:05,0:30\nFilm,4:30 PM,1:45\n", |plan| {
        assert_eq!(
            Vec::from_iter(plan.tables[0].columns.iter().map(|it| it.kind)),
            [Kind::Text, Kind::Time, Kind::Text]
        );
    });
    assert_eq!(world.import_text("shows", "Name,Starts,Length\nQuiz,1930,0:45\nLate,,1:00\n"), [2, 0, 0]);
    assert_eq!(world.select("select starts from shows order by id"), json!([["09:05"], ["16:30"], ["19:30"], [null]]));
    let refused = world.import_with("shows", "Name,Starts,Length\nTalk,25:00,1:00\n", json!({}));
    assert_eq!(problems(&refused), ["2 Starts: “25:00” is not a time of day, such as 16:30."]);
}

#[test]
fn no_value_reaches_the_source_without_a_yes_and_then_only_the_choices() {
    let world = World::empty();
    make(&world, "bank.csv", &marked(), |_| {});
    let source = all_source(&world);
    assert!(source.contains("create table bank") && !source.contains("MARKER") && !source.contains("3177"), "{source}");

    let world = World::empty();
    make(&world, "bank.csv", &marked(), |plan| plan.share_values = true);
    let source = all_source(&world);
    assert_has(&source, "check (kind in ('MARKERa', 'MARKERb'''))");
    assert!(!source.contains("MARKER "));
}

#[test]
fn any_header_stays_text_and_is_kept_as_its_label() {
    let world = World::empty();
    let headers = [
        "Order",
        "order",
        "ID",
        "Shop ID",
        "書名",
        "`${fail(1)}`",
        "a\"); drop table x; --",
        "</Table>{&amp;\\",
        "__proto__",
        "constructor",
    ];
    let quoted = headers.map(|header| format!("\"{}\"", header.replace('"', "\"\""))).join(",");
    let text = format!("{quoted}\n1,2,3,4,本,5,6,7,8,9\n2,3,4,5,灯,6,7,8,9,10\n");
    let made = make(&world, "select.csv", &text, |plan| plan.name = "A \"name\"\n\\ x = 1".into());
    assert_eq!(made.app.unwrap().name, "A \"name\" \\ x = 1");
    let page = world.text("/");
    headers.iter().for_each(|header| assert_has(&page, header));
}

#[test]
fn every_kind_of_column_makes_an_app_that_passes_its_check() {
    let world = World::empty();
    let text = "When,Share,Site,Done,Weight,Notes\n2026-03-02 10:00,25%,https://example.com/a,yes,1.5,a\n2026-03-03 11:00,50%,https://example.com/b,no,2.5,b\n";
    make(&world, "日記.csv", text, |plan| plan.tables[0].columns[5].kind = Kind::Markdown).app.unwrap();
    assert_has(world.text("/"), "37.5%");
}

#[test]
fn a_cell_that_does_not_fit_its_corrected_type_leaves_no_app_behind() {
    let world = World::empty();
    let made =
        make(&world, "a.csv", "Name,Size\nA,1\nB,large\n", |plan| plan.tables[0].columns[1].kind = Kind::Integer);
    assert_has(&problems(&made.imports[0])[0], "3 Size: “large”");
    assert!(made.app.is_none() && world.apps.list().unwrap().is_empty() && !world.app_folder().exists());
    assert!(make(&world, "a.csv", "Name,Size\nA,1\nB,large\n", |_| {}).app.is_some());
}

#[test]
fn a_very_wide_sheet_makes_an_app_whose_edits_can_be_undone() {
    let world = World::empty();
    let line = |cell: fn(usize) -> String| (0..1900).map(cell).collect::<Vec<_>>().join(",") + "\n";
    let text = line(|at| format!("C{at}")) + &line(|at| (at + 2).to_string());
    make(&world, "wide.csv", &text, |_| {}).app.unwrap();
    world.call("wide.delete", json!({ "id": 1 })).unwrap();
    world.apps.undo(crate::support::PERSON, &world.id).unwrap();
    assert_eq!(world.select("select c0, c1899 from wide"), json!([[2, 1901]]));
    assert_eq!(world.import_text("wide", &text), [0, 1, 0]);
}

#[test]
fn each_sheet_of_a_workbook_becomes_a_table_with_a_page() {
    let world = World::empty();
    let mut book = rust_xlsxwriter::Workbook::new();
    for name in ["Guests", "Gift list", "Scraps"] {
        let sheet = book.add_worksheet().set_name(name).unwrap();
        sheet.write_row_matrix(0, 0, [["Name", "Note"], ["Ada", "x1"], ["Bo", "y2"]]).unwrap();
    }
    let file = world.folder.path().join("party.xlsx");
    book.save(&file).unwrap();
    let mut plan = world.apps.plan_app(Place::Window, &file, SheetLayout::default(), None).unwrap();
    plan.tables[2].skip = true;
    let app = world.apps.create_from_file(Place::Window, None, &file, &plan, None).unwrap().app.unwrap();
    assert_eq!(app.pages.iter().map(|page| &page.title).collect::<Vec<_>>(), ["Guests", "Gift list"]);
    let tables = world.apps.stored_tables(crate::support::PERSON, &app.id).unwrap();
    assert_eq!(
        tables.iter().map(|table| (&*table.name, table.rows)).collect::<Vec<_>>(),
        [("guests", 2), ("gift_list", 2)]
    );
}

#[test]
fn money_is_in_the_files_currency_or_else_in_that_of_the_persons_country() {
    for (locale, price, currency) in [
        ("en-GB", "4.80", "GBP"),
        ("de-DE", "4.80", "EUR"),
        ("de-DE", "$4.80", "USD"),
        ("en-CA", "$4.80", "CAD"),
        ("en-CA", "US$4.80", "USD"),
        ("nb-NO", "4.80 kr", "NOK"),
        ("ja-JP", "480", "JPY"),
        ("ja-JP", "4.80", "USD"),
        ("fr", "4.80", "USD"),
    ] {
        let world = World::empty();
        world.file("root/config.toml", &format!("[display]\nlocale = '{locale}'\n"));
        let file = world.file("prices.csv", &format!("Item,Price\nTea,{price}\n"));
        let plan = world.apps.plan_app(Place::CommandLine, &file, SheetLayout::default(), None).unwrap();
        assert_eq!(plan.currency, currency, "{price} in {locale}");
    }
}

#[test]
fn a_wide_file_may_have_its_amounts_far_to_the_right() {
    let world = World::empty();
    let made = make(
        &world,
        "wide.csv",
        "A,B,C,D,E,F,G,H,I,Amount\na,b,c,d,e,f,g,h,i,€1.50\nj,k,l,m,n,o,p,q,r,€2.25\n",
        |_| (),
    );
    assert!(made.app.is_some());
    assert_has(world.text("/"), "€3.75");
}

#[test]
fn square_feet_and_a_province_are_kept_as_they_are() {
    let world = World::empty();
    let text = "Address,Province,Sq Ft,Price,Agent\n1 Main St,ON,1200,450000,BOB\n2 Oak Ave,ON,950,389000,BOB\n";
    make(&world, "houses.csv", text, |plan| assert_eq!(plan.currency, "GBP"));
    assert_eq!(world.select("select province, sq_ft, price from houses limit 1"), json!([["ON", 1200, 45_000_000]]));
}

#[test]
fn amounts_in_a_second_currency_never_show_under_the_sign_of_the_first() {
    let world = World::empty();
    let text = "Name,Amount (GBP),Amount (EUR),Local\nA,1.50,2.50,¥300\nB,3.00,4.00,¥500\n";
    let file = world.file("fees.csv", text);
    let mut plan = world.apps.plan_app(Place::CommandLine, &file, SheetLayout::default(), None).unwrap();
    assert_has(plan.warnings.concat(), "“Amount (EUR)” is in EUR");
    plan.currency = "EUR".into();
    let refused = world.apps.create_from_file(Place::CommandLine, None, &file, &plan, None).unwrap_err();
    assert_has(refused, "“Amount (GBP)” is in GBP, and the app's money is in EUR");

    make(&world, "fees.csv", text, |_| {});
    assert_has(world.text("/fees/1"), "Amount (GBP): £1.50\nAmount (EUR): 2.5\nLocal (JPY): 300\n");
}
