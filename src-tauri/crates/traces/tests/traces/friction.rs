use super::*;

fn titles(it: &Fixture) -> Vec<String> {
    it.traces.friction().unwrap().found.into_iter().filter(|found| !found.dismissed).map(|found| found.title).collect()
}

#[test]
fn trouble_in_three_runs_is_proposed_with_those_runs() {
    let it = Fixture::new();
    let trouble = || {
        it.ask("Ask", None, |run| {
            it.span(run, EventKind::Model, "model", json!({ "model": "lab:atlas" }), |_| {
                it.span(run, EventKind::Retry, "retry", json!({}), |_| it.wait(9000));
            });
            it.span(run, EventKind::Tool, "call", json!({}), |_| {
                it.read(Caller::Ai(run), "plants", "report", 7000, None)
            });
            (0..2).for_each(|_| it.read(Caller::Ai(run), "diary", "find", 0, Some("No such column")));
        })
    };
    let (first, second) = (trouble(), trouble());
    assert!(titles(&it).is_empty());
    let third = trouble();
    assert_eq!(
        titles(&it),
        [
            "find in diary keeps failing",
            "find in diary keeps being tried again",
            "lab:atlas keeps being tried again",
            "report in plants is slow"
        ]
    );
    let failing = &it.traces.friction().unwrap().found[0];
    assert_eq!(failing.evidence.iter().map(|it| it.run).collect::<Vec<_>>(), [third, second, first]);
    assert_eq!((&*failing.finding, &*failing.evidence[0].note), ("It failed 6 of 6 times.", "No such column"));
    it.wait(8 * 86_400_000);
    assert!(titles(&it).is_empty());
}

#[test]
fn a_slow_answer_a_denial_and_a_rare_failure_are_not_friction() {
    let it = Fixture::new();
    for approve in [true, false].repeat(3) {
        it.ask("Ask", None, |run| it.asked_write(run, approve, Place::Window));
    }
    (0..40).for_each(|n| it.read(CLIENT, "plants", "thirsty", 0, (n < 3).then_some("Busy")));
    assert_eq!(titles(&it), [""; 0]);
}

#[test]
fn a_dismissed_proposal_stays_dismissed_as_more_evidence_comes() {
    let it = Fixture::new();
    let fail = || (0..3).for_each(|_| _ = it.ask("Ask", Some("No key"), |_| ()));
    fail();
    let key = it.traces.friction().unwrap().found.remove(0).key;
    it.traces.dismiss(&key, true).unwrap();
    it.wait(30 * 86_400_000);
    fail();
    assert!(titles(&it).is_empty());
    it.traces.dismiss(&key, false).unwrap();
    assert_eq!(titles(&it), ["Ask keeps failing"]);
    assert_eq!(it.traces.dismiss("nothing", true).unwrap_err().code, Code::NotFound);
}
