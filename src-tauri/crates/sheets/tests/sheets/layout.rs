//! Titles, headers, totals and notes.

use whittle_sheets::Options;

use crate::*;

#[test]
fn titles_above_the_header_are_left_out_and_reported() {
    let titles = [
        "Spending\n",
        "Spending,,\n,,\n",
        "Account,1234\nPeriod,June\n\n",
        "Account,1234\n",
        "# made by a, b, c, d\n",
        ",Spending,\n",
    ];
    for title in titles {
        let file = csv(format!("{title}Day,Shop,Count\n2025-06-14,Mill,3\n2025-06-15,Forge,4\n"));
        assert_eq!(file.columns(), "Day: Date, Shop: Text, Count: Integer", "{title}");
        assert_eq!((file.rows().len(), file.left_out()[0].as_str()), (2, "1 Title"), "{title}");
    }
    assert_eq!(csv("Owner,Ann\nPlace,Home\n\nThing,Count\nNail,3\nBolt,4\n").columns(), "Thing: Text, Count: Integer");
    assert_eq!(csv("Owner,Ann\n\nDay,Shop,Count,Note\n").sheet().header_row, Some(3));
    assert_eq!(csv("Friends\n\nName,Town\nAnn,Ayr\n").rows(), ["Ann|Ayr"]);
}

#[test]
fn a_header_is_not_taken_for_a_title() {
    assert_eq!(csv("Name,Town\n\nAnn,Ayr\nBo,Rye\n").rows().len(), 2);
    assert_eq!(csv(",Town\nAnn,Ayr\nBo,Rye\n").columns(), "Column 1: Text, Town: Text");
    assert_eq!(csv("Town,2024,2025\nAyr,5,6\nRye,7,8\n").columns(), "Town: Text, 2024: Integer, 2025: Integer");
    assert_eq!(csv("Name,Score,Team\nAnn,ill,Red\n\nBo,away,Red\nCy,3,Blue\n").rows().len(), 3);
    assert_eq!(csv("Name,Town\n").columns(), "Name: Text, Town: Text");
}

#[test]
fn a_row_of_units_is_not_data() {
    let file = csv("Thing,Weight,Price\n,kg,(EUR)\nRope,2,3.50\n");
    assert_eq!((file.rows(), file.left_out()), (vec!["Rope|2|350c".to_owned()], vec!["2 Note".to_owned()]));
}

#[test]
fn a_file_with_no_header_keeps_its_first_row() {
    let file = csv("2025-06-14,Mill,3\n2025-06-15,Forge,4\n");
    assert_eq!((file.sheet().header_row, file.rows().len()), (None, 2));
}

#[test]
fn every_column_with_a_name_or_a_value_is_kept_under_its_own_name() {
    let file = csv("Name,name,,Name 2,\"Two\nlines\",,\na,b,c,d,,,\n");
    assert_eq!(file.columns(), "Name: Text, name 3: Text, Column 3: Text, Name 2: Text, Two lines: Text");
}

#[test]
fn a_totals_line_is_left_out_and_reported() {
    for last in ["Total,,30.5", ",Sum:,30.5", ",,30.5", "\nTOTAL,3 rows,30.5", "Total,,99"] {
        let file =
            csv(format!("Day,Shop,Price\n2025-06-14,Mill,10\n2025-06-15,Forge,20\n2025-06-16,Inn,0.5\n{last}\n"));
        assert_eq!((file.rows().len(), file.columns().as_str()), (3, "Day: Date, Shop: Text, Price: Money"), "{last}");
        assert!(file.left_out()[0].ends_with("Totals"), "{last}");
    }
    let file = csv("Thing\tCost\nRope\t(2,000.00)\nSale\t5.25\nTotal\t(1,994.75)\n");
    assert_eq!(file.sheet().left_out[0].to_string(), "Row 4 is left out as a totals line: “Total · (1,994.75)”.");
}

#[test]
fn a_shop_called_total_is_a_row() {
    for text in [
        "Shop,Price\nMill,10\nForge,20\nTotal,45\n",
        "Shop,Price\nMill,10\nTotal,10\n",
        "Shop,Price\nMill,10\nForge,20\nTotal Energies,30\n",
        "Shop,Price\nMill,10\nForge,20\nTotal,30\nInn,5\n",
        "Day,Shop,Price\n2025-06-14,Mill,10\n2025-06-15,Forge,20\n2025-06-16,Total,30\n",
    ] {
        assert_eq!(csv(text).rows().len(), text.lines().count() - 1, "{text}");
    }
}

#[test]
fn subtotals_repeated_headers_and_notes_are_left_out() {
    let file = csv(
        "Thing,Count\na,1\nb,2\nSubtotal,3\nThing,Count\nc,4\nd,5\nSubtotal,9\nTotal,12\n\nPrinted on 3 June by Ann\n",
    );
    assert_eq!(file.rows(), ["a|1", "b|2", "c|4", "d|5"]);
    assert_eq!(file.left_out(), ["4 Totals", "5 Header", "8 Totals", "9 Totals", "11 Note"]);
    assert_eq!(csv("Thing,Count\na,1\nb,2\n\nBrass nail,\n").rows().len(), 3);
}

#[test]
fn the_person_can_say_where_the_header_is_and_keep_every_row() {
    let text = "a,b\nThing,Count\nx,1\ny,2\nTotal,3\n";
    let file =
        open_with("a.csv", text, &Options { header_row: Some(2), keep_all: true, ..Options::default() }).unwrap();
    assert_eq!(file.rows(), ["x|1", "y|2", "Total|3"]);
    let file = open_with("a.csv", "a,b\nc,d\n", &Options { header_row: Some(0), ..Options::default() }).unwrap();
    assert_eq!(file.rows(), ["a|b", "c|d"]);
}

#[test]
fn a_banks_closing_line_is_left_out() {
    for last in ["Kontostand;31.01.2026;1.487,50", "\nAlter Kontostand;1.000,00 EUR", "Transactions Total;;487,50"] {
        let file = csv(format!("Tag;Text;Betrag\n15.01.2026;Miete;-12,50\n16.01.2026;Lohn;500,00\n{last}\n"));
        assert_eq!(file.rows(), ["2026-01-15|Miete|-1250c", "2026-01-16|Lohn|50000c"], "{last}");
    }
    assert_eq!(csv("Day,Price\n2025-06-14,1\n2025-06-16 as of Friday,2\nAccount total,3\n").rows().len(), 2);
    assert_eq!(csv("Day,Shop,Price\n2025-06-14,Mill,10\nPending,Forge,20\n").rows().len(), 2);
}
