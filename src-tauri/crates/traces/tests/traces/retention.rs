use super::*;

const DAY: i64 = 86_400_000;

/// Each has one event of about a kilobyte.
fn add_runs(it: &Fixture, count: u32) {
    let now = it.store.clock.now_ms();
    it.sql(&format!(
        "with recursive n(i) as (select 1 union all select i + 1 from n where i < {count})
         insert into runs (kind, title, channel, app, status, started_at)
           select 'call', 'water', 'mcp', 'plants', 'succeeded', {now} from n;
         insert into run_events (run, kind, name, detail, status, started_at)
           select id, 'call', 'water', json_object('pad', hex(zeroblob(450))), 'succeeded', {now}
           from runs order by id desc limit {count}"
    ));
}

#[test]
fn old_runs_go_with_their_own_cost_but_not_the_totals_nor_those_that_are_needed() {
    let it = Fixture::new();
    add_runs(&it, 9);
    it.sql(
        r#"update runs set status = 'running' where id = 1;
        update runs set status = 'unknown', acknowledged = id = 3 where id in (2, 3);
        update runs set status = 'failed', channel = 'workflow', source = 7 where id = 4;
        insert into approvals (run, operation, input_hash, asked_at, expires_at, answer)
          values (4, 'water', '', 0, 0, '{"kind":"expired"}');
        insert into workflows (name, definition) values ('Trip', '{}');
        insert into workflow_runs (run, workflow, record) values (5, 1, '{}');
        insert into schedules (subject, input, title, cadence, state, fingerprint, place, claimed)
          values ('', '', '', '', '', '', '', 0);
        insert into firings (schedule, cause, outcome, count, at, run) values (1, '', '', 1, 0, 6), (1, '', '', 1, 0, null);
        insert into recent_calls (at, channel, run, app, operation, input, result)
          values (0, 'mcp', 7, 'plants', '', '', ''), (0, 'user', null, 'plants', '', '', '');
        insert into cost_runs values (8, 420, 1, 1, 0, 0, 0, 9, 0, 9), (7, 80, 1, 1, 0, 0, 0, 9, 0, 9);
        insert into cost_days values ('2026-01-01', 'lab', 'm', 'call', '', 'mcp', 0, 0, 500, 2, 2, 0, 0, 0, 18, 0, 18)"#,
    );
    it.wait(89 * DAY);
    assert_eq!(it.traces.prune(|| true).unwrap(), 0);
    add_runs(&it, 1);
    it.wait(2 * DAY);
    assert_eq!(it.traces.prune(|| true).unwrap(), 3);
    assert_eq!(it.ids(RunFilter::default()), [10, 7, 6, 5, 4, 2, 1]);
    assert_eq!([it.number("select count(*) from run_events"), it.number("select count(*) from run_apps")], [7, 7]);
    assert_eq!(it.number("select sum(amount) from cost_runs"), 80);
    assert_eq!(it.number("select sum(amount) from cost_days"), 500);
}

#[test]
fn the_newest_are_kept_by_count_in_small_steps_that_can_be_stopped() {
    let it = Fixture::new();
    add_runs(&it, 2000);
    it.configure("runs.keep_count = 3");
    let mut steps = 0;
    let one_step = || {
        steps += 1;
        // It would hang here if the database were held between steps.
        it.number("select 1") == steps
    };
    assert_eq!(it.traces.prune(one_step).unwrap(), 250);
    it.traces.prune(|| true).unwrap();
    assert_eq!(it.ids(RunFilter::default()), [2000, 1999, 1998]);
}

#[test]
fn the_size_is_kept_and_the_freed_space_is_used_again() {
    let it = Fixture::new();
    it.configure("runs.keep_megabytes = 2");
    let round = || {
        add_runs(&it, 3000);
        assert!(it.traces.size().unwrap().bytes > 3_000_000);
        it.traces.prune(|| true).unwrap();
        let bytes = it.traces.size().unwrap().bytes;
        assert!((1_500_000..=2_000_000).contains(&bytes), "{bytes}");
        it.number("pragma page_count")
    };
    let pages = [round(), round(), round(), round(), round()];
    assert!(pages[4] < pages[1] * 11 / 10, "{pages:?}");
}

#[test]
fn nothing_goes_while_the_config_cannot_be_read() {
    let it = Fixture::new();
    add_runs(&it, 1);
    it.wait(400 * DAY);
    it.configure("runs.keep_days = 1000 oops");
    assert_eq!(it.traces.prune(|| true).unwrap_err().code, Code::Config);
    assert_eq!(it.ids(RunFilter::default()), [1]);
}
