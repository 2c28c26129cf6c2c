//! Sleeps, crashes, journeys and clocks that are wrong.

use std::{sync::mpsc, time::Duration};

use whittle_gate::{Place, Status};
use whittle_schedule::{HISTORY_KEPT, Outcome::*};
use whittle_store::Code;

use crate::rig::{LONDON, NEW_YORK, Rig, time};

#[test]
fn a_year_away_is_one_row_of_missed_firings_and_one_catch_up() {
    let rig = Rig::at("2027-01-01 00:00");
    let id = rig.set("30 minutes");
    rig.wake_at("2028-01-01 00:10");
    assert_eq!(rig.history(id), [(Missed, 17_520), (Succeeded, 1)]);
    rig.stay_awake(25);
    assert_eq!(rig.ran(), ["2028-01-01 00:10", "2028-01-01 00:30"]);
}

#[test]
fn a_run_never_overlaps_itself() {
    let rig = Rig::at("2027-01-01 00:00");
    let id = rig.set("1 minute");
    let (release, hold) = mpsc::channel();
    rig.script.lock().hold = Some(hold);
    rig.jump(time("2027-01-01 00:01"));
    let slow = rig.scheduler.fire_due().unwrap().remove(0);
    rig.stay_awake(3);
    assert_eq!(rig.scheduler.run_now(Place::Window, id).unwrap_err().code, Code::Conflict);
    assert_eq!(rig.scheduler.remove(id).unwrap_err().code, Code::Conflict);
    drop(release);
    slow.join().unwrap();
    rig.stay_awake(1);
    assert_eq!(rig.history(id), [(Succeeded, 1), (Skipped, 3), (Succeeded, 1)]);
    assert_eq!(rig.ran().len(), 2);
    let runs = rig.gate.ledger.recent(10).unwrap();
    assert_eq!(runs.iter().filter(|run| run.status == Status::Skipped).count(), 3);
}

#[test]
fn a_firing_that_a_crash_cut_off_is_not_repeated() {
    let mut rig = Rig::at("2027-01-01 00:00");
    let id = rig.set("hourly");
    let (release, hold) = mpsc::channel();
    rig.script.lock().hold = Some(hold);
    rig.jump(time("2027-01-01 01:00"));
    let cut_off = rig.scheduler.fire_due().unwrap().remove(0);
    rig.restart();
    assert!(rig.scheduler.fire_due().unwrap().is_empty());
    assert_eq!(rig.history(id), [(Unknown, 1)]);
    drop(release);
    cut_off.join().unwrap();
}

#[test]
fn flying_west_repeats_no_local_time_and_flying_east_catches_one_up() {
    let rig = Rig::at("2027-01-04 08:00");
    rig.set("daily 09:00");
    rig.stay_awake(120);
    rig.travel(NEW_YORK);
    rig.stay_awake_until(time("2027-01-06 12:00"));
    rig.travel(LONDON);
    rig.stay_awake(24 * 60);
    assert_eq!(rig.ran(), ["2027-01-04 09:00", "2027-01-05 14:00", "2027-01-06 12:00", "2027-01-07 09:00"]);
}

#[test]
fn a_schedule_set_in_the_repeated_hour_waits_for_the_next_day() {
    let rig = Rig::at("2027-10-31 01:10");
    rig.set("daily 01:30");
    rig.stay_awake(25 * 60);
    assert_eq!(rig.ran(), ["2027-11-01 01:30"]);
}

#[test]
fn a_clock_set_back_a_little_repeats_nothing() {
    let rig = Rig::at("2027-01-04 08:00");
    rig.set("daily 09:00");
    rig.stay_awake(90);
    rig.wake_at("2027-01-04 06:00");
    rig.stay_awake(30 * 60);
    assert_eq!(rig.ran(), ["2027-01-04 09:00", "2027-01-05 09:00"]);
}

#[test]
fn a_clock_that_was_years_ahead_silences_nothing_once_it_is_mended() {
    let rig = Rig::at("2035-01-01 08:00");
    rig.set("daily 09:00");
    rig.set("2 hours");
    rig.wake_at("2027-01-04 08:00");
    rig.stay_awake(150);
    assert_eq!(rig.ran(), ["2027-01-04 09:00", "2027-01-04 10:00"]);
}

#[test]
fn the_thread_wakes_each_minute_only_while_a_schedule_is_on() {
    let rig = Rig::at("2027-01-01 00:00");
    assert_eq!(rig.scheduler.pause_for().unwrap(), None);
    let id = rig.set("hourly");
    assert_eq!(rig.scheduler.pause_for().unwrap(), Some(Duration::from_secs(60)));
    rig.jump("2027-01-01T00:59:45Z".parse().unwrap());
    assert_eq!(rig.scheduler.pause_for().unwrap(), Some(Duration::from_secs(15)));
    rig.scheduler.pause(id).unwrap();
    assert_eq!(rig.scheduler.pause_for().unwrap(), None);
}

#[test]
fn the_history_is_bounded() {
    let rig = Rig::at("2027-01-01 00:00");
    let id = rig.set("1 minute");
    rig.stay_awake(i64::from(HISTORY_KEPT) + 5);
    assert_eq!(rig.history(id).len(), HISTORY_KEPT as usize);
}
