//! What a call costs, and what the calls add up to.

use crate::*;

const SONNET: &str = "claude:claude-sonnet-4-5-20250929";

#[test]
fn each_kind_of_token_has_its_own_rate_and_a_long_prompt_pays_more_for_all() {
    let till = Till::new("");
    let usage = Usage { cached_tokens: 60_000, cache_write_tokens: 10_000, output_tokens: 2_000, ..input(100_000) };
    // 30,000 at $3, 60,000 at $0.30, 10,000 at $3.75 and 2,000 at $15.
    assert_eq!(till.spend(SONNET, usage).amount.exact(), "0.1755");
    assert_eq!([200_000, 200_001].map(|tokens| till.spend(SONNET, input(tokens)).amount.exact()), ["0.60", "1.200006"]);
    let retried = Usage { model_calls: 2, ..input(300_000) };
    assert_eq!(till.spend(SONNET, retried).amount.exact(), "0.90", "two short prompts are not one long one");
}

#[test]
fn a_cost_says_how_sure_it_is() {
    let till = Till::new("");
    let reported = |micros| Usage { cost_micros: Some(micros), ..input(1000) };
    for (model, usage, said) in [
        (PRICED, input(1000), "$1.00 estimated"),
        (PRICED, reported(420_000), "$0.42"),
        (UNPRICED, reported(0), "$0.00"),
        (UNPRICED, input(1000), "unpriced"),
        ("gateway:claude-sonnet-4-5", input(1000), "unpriced"),
        ("claude:claude-sonnet-4-5-turbo", input(1000), "unpriced"),
        (LOCAL, input(1000), "local"),
        ("code:sonnet", reported(420_000), "$0.42 estimated"),
        ("code:sonnet", reported(0), "unpriced"),
    ] {
        assert_eq!(till.spend(model, usage).to_string(), said, "{model}");
    }
    let cut = till.meter(None, Urgency::Asked, PRICED, 0).unwrap().record(input(500), true).unwrap();
    assert_eq!(cut.to_string(), "at least $0.50 estimated");
    assert_eq!(till.costs.report(1).unwrap().total.to_string(), "at least $2.34 estimated + 4 unpriced calls");
}

#[test]
fn a_call_that_never_ends_stays_cut_and_one_that_was_turned_away_leaves_no_trace() {
    let till = Till::new("");
    let [refused, crashed] = [(); 2].map(|()| till.run(RunKind::Ask, None));
    till.meter(Some(refused), Urgency::Background, PRICED, 900).unwrap().record(Usage::default(), false).unwrap();
    assert_eq!(till.costs.report(1).unwrap().by_model, []);
    drop(till.meter(Some(crashed), Urgency::Background, PRICED, 500).unwrap());
    let costs = till.costs.of_runs(&[refused, crashed]).unwrap();
    assert_eq!((costs.len(), costs[&crashed].cut), (1, 1));
    assert_eq!(till.costs.budgets().unwrap().background_tokens_today, 500);
}

#[test]
fn a_call_keeps_the_price_that_it_started_with() {
    let till = Till::new("");
    let under_way = till.meter(None, Urgency::Asked, SONNET, 0).unwrap();
    till.price("anthropic:claude-sonnet-4-5", ["10", "", "", "20"]).unwrap();
    assert_eq!(under_way.record(input(100_000), false).unwrap().amount.exact(), "0.30");
    assert_eq!(till.spend(SONNET, input(100_000)).amount.exact(), "1.00");
    let own = &till.costs.prices().unwrap().prices[0];
    assert_eq!((&*own.model, own.edited.as_deref(), own.shipped), ("claude-sonnet-4-5", Some("2027-03-10"), true));
    till.costs.reset_price("anthropic", "claude-sonnet-4-5").unwrap();
    assert_eq!(till.spend(SONNET, input(100_000)).amount.exact(), "0.30");
    assert_eq!(till.costs.report(1).unwrap().total.amount.exact(), "1.60");

    let field = |model, rates| till.price(model, rates).unwrap_err().field.unwrap();
    assert_eq!(field("nowhere:m", ["1", "", "", "1"]), "provider");
    assert_eq!(field("lab:two words", ["1", "", "", "1"]), "model");
    assert_eq!([field(LOCAL, ["1", "-1", "", "1"]), field(LOCAL, ["1", "", "", ""])], ["rates.1", "rates.3"]);
}

#[test]
fn totals_follow_the_persons_days_split_four_ways_and_outlive_the_ledger() {
    let till = Till::new("");
    // A power of two for each, so that a total tells which are in it.
    for (at, wait) in [1, 15, 1, 6, 1, 6, 0].into_iter().enumerate() {
        let (kind, app) = [(RunKind::Interview, None), (RunKind::Build, Some("plants"))][at % 2];
        let meter = till.meter(Some(till.run(kind, app)), Urgency::Asked, PRICED, 0).unwrap();
        meter.record(input(1000 << at), false).unwrap();
        till.wait_days(wait);
    }
    till.spend(LOCAL, input(5));
    till.store.db.lock().execute("delete from runs", []).unwrap();

    let report = till.costs.report(14).unwrap();
    let periods: Vec<_> = report.periods.iter().map(|(days, cost)| (*days, cost.amount)).collect();
    assert_eq!(periods, [(1, 64), (7, 96), (14, 120), (30, 126)].map(|(days, sum)| (days, Money::dollars(sum))));
    assert_eq!((report.daily.len(), &*report.daily[0].day, &*report.daily[29].day), (30, "2027-03-11", "2027-04-09"));
    let shares = [report.by_model, report.by_route, report.by_surface, report.by_app].map(|shares| {
        shares.iter().map(|share| format!("{} {}", share.name, share.cost.amount)).collect::<Vec<_>>().join(", ")
    });
    let expected = [
        "priced $120.00, small $0.00",
        "gateway $120.00, lab $0.00",
        "Builds $120.00, Apps $0.00",
        "No app $80.00, plants $40.00",
    ];
    assert_eq!(shares, expected);

    till.wait_days(-1);
    assert_eq!(till.costs.report(1).unwrap().total.amount, Money::dollars(64), "after a flight west");
    assert_eq!(till.costs.report(0).unwrap_err().code, Code::Invalid);
}
