//! When a ping comes, and what it holds.

use std::{collections::HashSet, sync::atomic::Ordering};

use jiff::SignedDuration;
use whittle_pings::{Kind, QuietHours};

use crate::{BILLS, MAIL, Rig};

const NOTHING: [&str; 0] = [];

#[test]
fn one_ping_an_hour_folds_what_still_waits_and_a_restart_repeats_nothing() {
    let rig = Rig::new();
    rig.raise(MAIL, "Answer Ann");
    assert_eq!(rig.after(0), ["1 thing needs you | Mail: Answer Ann"]);
    rig.raise(BILLS, "Pay the rent");
    rig.set(rig.raise(MAIL, "Call the clinic"), "classification = 'private_sensitive'");
    rig.items.hide(rig.raise(MAIL, "Read the newsletter")).unwrap();
    let rig = rig.restart();
    assert_eq!(rig.after(59), NOTHING);
    assert_eq!(rig.after(1), ["2 things need you | Bills: Pay the rent | Mail: A private item"]);
    let rig = rig.restart();
    assert_eq!(rig.after(600), NOTHING);

    (1..=30).for_each(|number| _ = rig.raise(BILLS, &format!("Bill {number}")));
    let many = rig.after(0).concat();
    assert!(
        many.starts_with("30 things need you | Bills: Bill 1 |") && many.ends_with("Bill 7 | and 23 more"),
        "{many}"
    );
}

#[test]
fn a_clock_set_back_neither_repeats_a_ping_nor_silences_the_next_for_more_than_an_hour() {
    let rig = Rig::new();
    rig.raise(MAIL, "Answer Ann");
    assert_eq!(rig.after(0).len(), 1);
    rig.raise(MAIL, "Answer Bob");
    assert_eq!(rig.after(-365 * 24 * 60), NOTHING);
    assert_eq!(rig.after(59), NOTHING);
    assert_eq!(rig.after(1), ["1 thing needs you | Mail: Answer Bob"]);
}

#[test]
fn a_ping_waits_for_the_end_of_its_check_in_and_a_little_for_others() {
    let rig = Rig::new();
    let start =
        "insert into runs (kind, title, channel, status, started_at) values ('check_in', '', 'ai', 'running', 0);";
    rig.sql(&start.repeat(2));
    rig.set(rig.raise(MAIL, "Answer Ann"), "run = 1");
    assert_eq!(rig.after(1), NOTHING);
    rig.set(rig.raise(MAIL, "Answer Bob"), "run = 1");
    rig.sql("update runs set status = 'succeeded' where id = 1");
    assert_eq!(rig.after(1), NOTHING);
    assert_eq!(rig.after(1), ["2 things need you | Mail: Answer Ann | Mail: Answer Bob"]);
    rig.set(rig.raise(BILLS, "Pay the rent"), "run = 2");
    assert_eq!(rig.after(60), NOTHING);
    rig.sql("update runs set status = 'failed'");
    assert_eq!(rig.after(0).len(), 1);
}

#[test]
fn a_set_time_passes_the_hour_and_quiet_hours_unless_it_was_missed() {
    let rig = Rig::new();
    let remind = |title, minutes: i64| {
        rig.set(rig.raise(BILLS, title), &format!("set_for = {}", rig.store.clock.now_ms() + minutes * 60_000));
    };
    rig.quiet("22:00", "7:00");
    rig.raise(MAIL, "Answer Ann");
    remind("Leave", 10);
    assert_eq!(rig.after(0), ["1 thing needs you | Mail: Answer Ann"]);
    rig.raise(MAIL, "Answer Bob");
    assert_eq!(rig.after(10), ["Reminder | Bills: Leave"]);
    assert_eq!(rig.after(50), ["1 thing needs you | Mail: Answer Bob"]);

    assert_eq!(rig.after(9 * 60), NOTHING);
    assert!(!rig.pings.shows(Kind::Finished).unwrap());
    rig.raise(MAIL, "Answer Cy");
    remind("Pills", 30);
    remind("Slept through", 60);
    assert_eq!(rig.after(30), ["Reminder | Bills: Pills"]);
    assert_eq!(rig.after(8 * 60 + 29), NOTHING);
    assert_eq!(rig.after(1), ["Reminder | Bills: Slept through", "1 thing needs you | Mail: Answer Cy"]);

    for (from, until, field) in [("24:00", "07:00", "from"), ("22:00", "soon", "until"), ("7:00", "07:00", "until")] {
        let refusal = rig.pings.set_quiet(Some(QuietHours { from: from.into(), until: until.into() })).unwrap_err();
        assert_eq!(refusal.field.as_deref(), Some(field));
    }
}

#[test]
fn an_item_waits_while_its_bot_is_muted_or_there_is_nowhere_to_ping() {
    let rig = Rig::new();
    rig.sql("update bots set muted = true where name = 'Mail'");
    rig.raise(MAIL, "Answer Ann");
    rig.raise(BILLS, "Pay the rent");
    rig.machine.has_no_screen.store(true, Ordering::SeqCst);
    assert_eq!(rig.after(0), NOTHING);
    rig.machine.has_no_screen.store(false, Ordering::SeqCst);
    rig.pings.set_kind(None, Kind::Ping, false).unwrap();
    assert_eq!(rig.after(0), NOTHING);
    rig.pings.set_kind(None, Kind::Ping, true).unwrap();
    assert_eq!(rig.after(0), ["1 thing needs you | Bills: Pay the rent"]);
    assert_eq!(rig.after(60), NOTHING);
    rig.sql("update bots set muted = false");
    assert_eq!(rig.after(0), ["1 thing needs you | Mail: Answer Ann"]);
}

#[test]
fn whatever_the_clock_does_each_item_is_pinged_once_and_pings_are_an_hour_apart() {
    let (mut rig, mut random) = (Rig::new(), fastrand::Rng::with_seed(7));
    rig.quiet("23:00", "06:30");
    let (mut unpinged, mut since_last) = (HashSet::new(), 60);
    for step in 0..400 {
        // Setting the clock back takes no time.
        let minutes = if step >= 380 { 61 } else { random.i64(-15..50) };
        since_last += minutes.max(0);
        rig.store.clock.advance(SignedDuration::from_mins(minutes));
        match random.u8(..20) {
            0 => rig = rig.restart(),
            1..8 if step < 380 => _ = unpinged.insert(rig.raise(MAIL, &format!("Thing {step}"))),
            _ => {}
        }
        for ping in rig.pings.do_due().unwrap() {
            assert!(std::mem::take(&mut since_last) >= 60, "step {step}");
            assert!(ping.items.iter().all(|item| unpinged.remove(item)) && unpinged.is_empty(), "step {step}");
        }
    }
    assert_eq!(unpinged, HashSet::new());
}
