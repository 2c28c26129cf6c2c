//! Bills, typed and imported. The files have the columns of each provider's own export.

use crate::*;

const OPENAI: &str = "\
start_time,end_time,start_time_iso,end_time_iso,amount_value,amount_currency,line_item,project_id
1803772800,1803859200,2027-02-28T00:00:00+00:00,2027-03-01T00:00:00+00:00,1.2500000000000000000000,usd,,proj_a
1803859200,1803945600,2027-03-01T00:00:00+00:00,2027-03-02T00:00:00+00:00,0E-6176,usd,,proj_a
1804636800,1804723200,2027-03-10T00:00:00+00:00,2027-03-11T00:00:00+00:00,3.5000010000000000,usd,,proj_a
1804723200,1804809600,2027-03-11T00:00:00+00:00,2027-03-12T00:00:00+00:00,,,,
";
const ANTHROPIC: &str = "\
usage_date_utc,model,workspace,token_type,cost_usd,list_price_usd,cost_type
2027-03-09,Claude Sonnet 4.5,Default,input_no_cache,1.50,1.75,token
2027-03-09,Claude Sonnet 4.5,Default,output,2.25,2.50,token
";
const OPENROUTER: &str = "\
generation_id,created_at,cost_total,cost_web_search,cost_cache,tokens_prompt,model_permaslug
gen-1,2027-03-10 23:59:59.713,0.000377,,-0.0001,4712,a/b
gen-2,2027-03-08 00:00:01.002,0.0123,0.004,,10389,a/b
";
const GOOGLE: &str = "\
SKU description,Usage amount,List cost ($),Other savings ($),Unrounded subtotal ($),Subtotal ($)
Input tokens,\"1,200,000\",6.12,-1.00,5.123456,5.12
Output tokens,\"300,000\",3.00,0.00,3.004000,3.00
,,,Subtotal,8.127456,8.13
,,,Tax,0.810000,0.81
,,,Filtered total,8.937456,8.94
";

fn march() -> BillPeriod {
    BillPeriod { month: Some("2027-03".into()), ..BillPeriod::default() }
}

fn days(from: &str, to: &str) -> BillPeriod {
    BillPeriod { month: None, from: Some(from.into()), to: Some(to.into()) }
}

impl Till {
    fn import(&self, text: &str, period: &BillPeriod, how: &BillReading) -> Result<BillSaved> {
        let file = self.folder.path().join("bill.csv");
        std::fs::write(&file, text).unwrap();
        self.costs.import_bill("gateway", &file, period, how)
    }

    fn billed(&self) -> Vec<String> {
        let line = |bill: Bill| format!("{} {} {}", bill.first_day, bill.last_day, bill.billed.exact());
        self.costs.bills().unwrap().into_iter().map(line).collect()
    }
}

#[test]
fn the_remainder_is_the_bill_less_what_its_route_cost_on_its_days() {
    let till = Till::new("");
    till.spend(PRICED, input(3_000));
    till.spend(UNPRICED, input(3_000));
    till.spend("claude:claude-sonnet-4-5", input(100_000));
    till.wait_days(22);
    till.spend(PRICED, input(1_000));
    let enter = |period: &BillPeriod, amount| till.costs.enter_bill("gateway", period, amount, Mark::Point);
    let bill = &enter(&march(), "$12.50").unwrap().bills[0];
    assert_eq!(
        [bill.recorded.to_string(), bill.unexplained.to_string()],
        ["$3.00 estimated + 1 unpriced call", "$9.50"]
    );

    let again = enter(&march(), "2").unwrap();
    assert!(again.notes[0].contains("replaces the $12.50") && again.bills[0].unexplained == Money::dollars(-1));
    assert_eq!(enter(&days("2027-03-15", "2027-04-14"), "5").unwrap_err().code, Code::Conflict);
    assert_eq!(enter(&days("2027-05-02", "2027-05-01"), "5").unwrap_err().field.as_deref(), Some("to"));
    assert_eq!(
        till.costs.enter_bill("nowhere", &march(), "5", Mark::Point).unwrap_err().field.as_deref(),
        Some("route")
    );
    assert_eq!(till.billed(), ["2027-03-01 2027-03-31 2.00"]);
    till.costs.remove_bill("gateway", "2027-03").unwrap();
    assert_eq!(till.costs.remove_bill("gateway", "2027-03").unwrap_err().code, Code::NotFound);
}

#[test]
fn each_providers_export_is_read_unasked_and_importing_it_again_adds_nothing() {
    let invoice = "Description,Amount\nTotal tokens in,$40.00\nTokens out,$10.00\nTax,$5.00\nAmount due,$55.00\n";
    let files: [(_, _, &[&str]); _] = [
        (OPENAI, BillPeriod::default(), &["2027-03-01 2027-03-11 3.500001", "2027-02-28 2027-02-28 1.25"]),
        (ANTHROPIC, BillPeriod::default(), &["2027-03-09 2027-03-09 3.75"]),
        (OPENROUTER, BillPeriod::default(), &["2027-03-08 2027-03-10 0.012677"]),
        (GOOGLE, march(), &["2027-03-01 2027-03-31 8.937456"]),
        (invoice, march(), &["2027-03-01 2027-03-31 55.00"]),
    ];
    for (text, period, expected) in files {
        let till = Till::new("");
        for _ in 0..2 {
            till.import(text, &period, &BillReading::default()).unwrap();
            assert_eq!(till.billed(), expected, "{text}");
        }
    }
}

#[test]
fn what_a_file_leaves_open_is_asked_and_a_bad_file_saves_nothing() {
    let (till, by_row) = (Till::new(""), BillPeriod::default());
    let open = "Date;Input cost;Output cost\n03/04/2027;1,234;1\n";
    let mut how = BillReading::default();
    let asked = |how: &BillReading| till.import(open, &by_row, how).unwrap_err().field.unwrap();
    assert_eq!(asked(&how), "amountColumn");
    how.amount_column = Some("input cost".into());
    assert_eq!(asked(&how), "mark");
    how.mark = Some(Mark::Comma);
    assert_eq!(asked(&how), "order");
    how.order = Some(Order::MonthFirst);
    till.import(open, &by_row, &how).unwrap();

    for (text, cause) in [
        ("Date,Cost (EUR)\n2027-03-04,1.50\n", "in EUR"),
        ("Date,Cost,Currency\n2027-03-04,1.50,usd\n2027-03-05,1.50,gbp\n", "in gbp"),
        ("Date,Cost\n2027-03-04,1.50\n2027-03-05,2.50\n2027-03-06,twelve\n", "Row 4"),
        ("Date,Cost\n2027-03-04,1.50\n2027-03-05,-\n2027-03-06,#REF!\n", "Row 4: “#REF!”"),
        ("Date,Cost,Model\n2027-03-04,1.50,a\n,2.50,b\n", "Row 3 has an amount but no day"),
        ("Date,Cost\n2027-03-04,1.50\n2072-03-05,1.50\n", "over three years"),
        ("Date,Cost\n2027-03-04,1e30\n", "Row 2"),
        ("Date,Input tokens\n2027-03-04,1500\n", "which column holds the amounts"),
        ("Date,Cost\n", "no charges"),
        ("", "has no rows"),
    ] {
        let message = till.import(text, &by_row, &BillReading::default()).unwrap_err().message;
        assert!(message.to_lowercase().contains(&cause.to_lowercase()), "{text}: {message}");
    }
    assert_eq!(till.billed(), ["2027-03-04 2027-03-04 1.234"]);
}
