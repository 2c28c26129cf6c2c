use jiff::SignedDuration;
use serde_json::json;

use crate::support::*;

const VISITS: &str = "create table visits (id integer primary key, note text, day date not null default current_date,
  created_at datetime not null, updated_at datetime);";

#[test]
fn every_way_to_ask_the_time_follows_the_hosts_clock() {
    let code = r#"export const times = read("Times", () => [today(), now(), new Date().toISOString(), new Date().getDate()]);"#;
    let world = World::with_app(VISITS, code);
    let (day, moment) = ("2027-03-13", "2027-03-14T03:30:00Z");
    assert_eq!(world.call("times", json!({})), Ok(json!([day, moment, "2027-03-14T03:30:00.000Z", 13])));
    let cases = [
        ("current_date", json!(day)),
        ("date()", json!(day)),
        ("date('now')", json!(day)),
        ("date('now', 'localtime')", json!(day)),
        ("date(current_timestamp)", json!(day)),
        ("date('now', 'start of month', '-1 day')", json!("2027-02-28")),
        ("strftime('%d %H:%M', 'now')", json!("13 22:30")),
        ("current_timestamp", json!(moment)),
        ("strftime('%Y-%m-%dT%H:%M:%SZ', 'now')", json!(moment)),
        ("datetime(unixepoch('now'), 'unixepoch')", json!(moment)),
        ("datetime('now', 'start of day')", json!("2027-03-13T05:00:00Z")),
        ("datetime('now', '+1 day')", json!("2027-03-15T02:30:00Z")),
        ("datetime('now', '+24 hours')", json!("2027-03-15T03:30:00Z")),
        ("julianday('2027-03-15') - julianday(current_date)", json!(2)),
        ("julianday('2027-03-15') - julianday('2027-03-15 00:00')", json!(0)),
        ("strftime('%Y-%m', '2027-04-01T01:00:00Z')", json!("2027-03")),
        ("date(1799110800, 'unixepoch', 'localtime')", json!("2027-01-04")),
        ("date(1799110800.0, 'unixepoch', 'localtime')", json!("2027-01-04")),
        ("date('1799110800', 'unixepoch', 'localtime')", json!("2027-01-04")),
        ("date(1799110800, 'auto', 'localtime')", json!("2027-01-04")),
        ("date(1799110800.0, 'unixepoch', 'utc')", json!("2027-01-05")),
        ("strftime('%H:%M:%f', 1799110800.25, 'unixepoch')", json!("20:00:00.250")),
        ("datetime(1799110800.0, 'unixepoch')", json!("2027-01-05T01:00:00Z")),
        ("date(julianday('now'), 'localtime')", json!(day)),
        ("time(julianday('now'), 'julianday', 'localtime')", json!("22:30:00")),
        ("date(julianday('2027-03-15') + 7)", json!("2027-03-22")),
        ("date(1e300, 'unixepoch', 'localtime')", json!(null)),
        ("date('nonsense')", json!(null)),
    ];
    for (expression, expected) in cases {
        assert_eq!(world.select(&format!("select {expression}"))[0][0], expected, "{expression}");
    }
}

#[test]
fn the_host_keeps_the_timestamps_whoever_writes() {
    let code = r#"export const add = write("Add", () => sql`insert into visits (note) values ('a')`.run());
      export const change = write("Change", () => sql`update visits set note = 'b'`.run().changes);"#;
    let world = World::with_app(VISITS, code);
    world.call("add", json!({})).unwrap();
    world.clock.advance(SignedDuration::from_hours(1));
    assert_eq!(world.call("change", json!({})), Ok(json!(1)));
    let row = world.select("select day, created_at, updated_at from visits");
    assert_eq!(row, json!([["2027-03-13", "2027-03-14T03:30:00Z", "2027-03-14T04:30:00Z"]]));
}
