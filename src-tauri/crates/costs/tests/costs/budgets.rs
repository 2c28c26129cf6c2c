//! What each limit holds back, and what the person is told.

use crate::*;

impl Till {
    /// Every way to ask must agree.
    fn holds(&self, model: &str) -> Option<BudgetKind> {
        let hold = self.costs.hold(Urgency::Background, &self.cleared(model)).unwrap();
        let refusal = self.costs.admit(Urgency::Background, &self.cleared(model)).err();
        let expected = hold.as_ref().map(|why| (Code::Held, why.to_string()));
        assert_eq!(refusal.map(|error| (error.code, error.message)), expected);
        hold.map(|why| why.budget)
    }
}

#[test]
fn the_monthly_budget_warns_once_at_80_and_at_100_holds_only_background_work_in_the_cloud() {
    let till = Till::new("monthly = 10");
    till.spend(PRICED, input(7_999));
    assert_eq!(till.costs.alerts().unwrap(), []);
    till.spend(PRICED, input(1));
    till.spend(PRICED, input(1_999));
    assert_eq!(*till.told.lock(), ["80% of the monthly budget is spent"]);
    assert_eq!(till.holds(PRICED), None);
    till.costs.dismiss(BudgetKind::Monthly).unwrap();
    assert_eq!(till.costs.alerts().unwrap(), []);

    till.spend(PRICED, input(1));
    let monthly = Some(BudgetKind::Monthly);
    assert_eq!([PRICED, UNPRICED, LOCAL].map(|model| till.holds(model)), [monthly, monthly, None]);
    assert_eq!(till.meter(None, Urgency::Background, PRICED, 1).err().unwrap().code, Code::Held);
    for urgency in [Urgency::Asked, Urgency::Build] {
        let alert = till.costs.admit(urgency, &till.cleared(PRICED)).unwrap().unwrap();
        assert!(alert.spent && alert.detail.contains("$10.00 of $10.00") && alert.detail.contains("until 1 April"));
    }
    assert_eq!(till.told.lock()[1..], ["The monthly budget is spent"]);
    assert_eq!(till.costs.alerts().unwrap().len(), 1, "dismissing the warning does not hide the hold");

    till.wait_days(21);
    assert_eq!(till.holds(PRICED), monthly);
    till.wait_days(1);
    assert_eq!((till.holds(PRICED), till.costs.alerts().unwrap()), (None, vec![]));
}

#[test]
fn a_daily_budget_is_optional_and_holds_until_tomorrow_or_until_it_is_raised() {
    let till = Till::new("");
    let set = |daily: &str| {
        till.costs.set_budgets(&BudgetForm { daily: Some(daily.into()), ..BudgetForm::default() }, Mark::Point)
    };
    till.spend(PRICED, input(2_000));
    assert_eq!(till.holds(PRICED), None);
    for (daily, is_held) in [("2", true), ("$2.01", false), ("0", true), ("", false), ("1.5", true)] {
        set(daily).unwrap();
        assert_eq!(till.holds(PRICED), is_held.then_some(BudgetKind::Daily), "{daily}");
    }
    assert_eq!(set("lots").unwrap_err().field.as_deref(), Some("daily"));
    till.wait_days(1);
    assert_eq!((till.holds(PRICED), till.costs.budgets().unwrap().daily), (None, Some(Money(1_500_000_000))));
}

#[test]
fn the_token_cap_is_on_by_default_and_counts_unpriced_and_local_calls_and_those_under_way() {
    let till = Till::new("");
    let background = |model, tokens| till.meter(None, Urgency::Background, model, tokens);
    till.spend(UNPRICED, input(5_000_000));
    let first = background(UNPRICED, 600_000).unwrap();
    assert_eq!(background(LOCAL, 400_001).err().unwrap().code, Code::Held);
    first.record(input(100_000), false).unwrap();
    // A provider that does not say what was used is taken to have used all that it could.
    background(LOCAL, 900_000).unwrap().record(input(0), false).unwrap();
    assert_eq!([UNPRICED, LOCAL].map(|model| till.holds(model)), [Some(BudgetKind::BackgroundTokens); 2]);
    assert_eq!(*till.told.lock(), ["Background work has reached its daily cap"]);
    assert_eq!(till.costs.admit(Urgency::Asked, &till.cleared(UNPRICED)), Ok(None));

    for is_on in [false, true] {
        till.costs
            .set_budgets(&BudgetForm { cap_background: Some(is_on), ..BudgetForm::default() }, Mark::Point)
            .unwrap();
        assert_eq!(till.holds(UNPRICED).is_some(), is_on);
    }
    till.wait_days(1);
    assert_eq!(till.holds(UNPRICED), None);
}

#[test]
fn a_batch_is_held_by_money_and_has_no_part_in_the_token_cap() {
    let till = Till::new("monthly = 1\nbackground_tokens = 1000");
    let batch = |model| till.meter(None, Urgency::Batch, model, 5_000);
    batch(LOCAL).unwrap().record(input(5_000), false).unwrap();
    assert_eq!((till.holds(LOCAL), till.costs.budgets().unwrap().background_tokens_today), (None, 0));
    batch(PRICED).unwrap().record(input(1_000), false).unwrap();
    assert_eq!([PRICED, LOCAL].map(|model| batch(model).err().map(|error| error.code)), [Some(Code::Held), None]);
}

#[test]
fn calls_at_the_same_moment_cannot_share_the_days_last_tokens() {
    let till = Till::new("background_tokens = 1000");
    let admitted = std::thread::scope(|scope| {
        let calls = [(); 8].map(|()| scope.spawn(|| till.meter(None, Urgency::Background, UNPRICED, 300).is_ok()));
        calls.into_iter().filter_map(|call| call.join().unwrap().then_some(())).count()
    });
    assert_eq!(admitted, 3);
}

#[test]
fn each_run_of_a_build_has_a_cap_of_its_own() {
    let till = Till::new("build = 2");
    let [first, retry] = [(); 2].map(|()| till.run(RunKind::Build, None));
    let call = |run| till.meter(Some(run), Urgency::Build, PRICED, 0)?.record(input(1_000), false);
    assert_eq!([first, first, first, retry].map(|run| call(run).is_ok()), [true, true, false, true]);
    assert!(call(first).unwrap_err().message.contains("the cap for one build is $2.00"));
}
