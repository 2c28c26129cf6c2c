//! A year in London, against an expectation that counts minutes by hand and uses no calendar library.

use jiff::{SignedDuration, Timestamp};
use whittle_schedule::Cause;

use crate::rig::{Rig, spelled, time};

const DAY: i64 = 24 * 60;
const MONTHS: [i64; 12] = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
const YEAR: i64 = 365 * DAY;
const CADENCES: [&str; 7] = [
    "7 hours",
    "daily 01:30",
    "friday 17:00",
    "weekdays 08:30",
    "day 1 09:00",
    "day 31 23:00",
    "sunday 00:45, 01:10, 01:50",
];

/// Minutes since 2027 began, in UTC.
fn minute(month: usize, day: i64, hour: i64, minute: i64) -> i64 {
    (MONTHS[..month - 1].iter().sum::<i64>() + day - 1) * DAY + hour * 60 + minute
}

/// From, until, and whether the host then starts afresh.
fn absences() -> Vec<(i64, i64, bool)> {
    let mut all = vec![
        (minute(1, 8, 16, 0), minute(1, 8, 16, 5), true),
        (minute(1, 15, 17, 0), minute(1, 15, 17, 0), true),
        (minute(1, 22, 16, 58), minute(1, 22, 17, 1), true),
        (minute(2, 25, 12, 0), minute(3, 13, 19, 7), true),
        (minute(7, 30, 6, 0), minute(8, 2, 7, 30), false),
        (minute(10, 31, 0, 40), minute(10, 31, 1, 20), true),
        (minute(12, 23, 18, 0), minute(12, 29, 10, 0), false),
    ];
    // Every night of May, the machine sleeps.
    all.extend((1..=30).map(|day| (minute(5, day, 22, 13), minute(5, day + 1, 7, 41), day % 7 == 0)));
    all.sort_unstable();
    all
}

/// Whether a wall clock that reads `wall` shows one of the cadence's times.
fn shows(cadence: &str, wall: i64) -> bool {
    let (days, time) = (wall / DAY, (wall % DAY / 60, wall % 60));
    // 2027 began on a Friday, and Monday is 0.
    let weekday = (days + 4) % 7;
    let first_of_month = |days: i64| (0..=12).any(|month| MONTHS[..month].iter().sum::<i64>() == days);
    match cadence {
        "daily 01:30" => time == (1, 30),
        "friday 17:00" => time == (17, 0) && weekday == 4,
        "weekdays 08:30" => time == (8, 30) && weekday < 5,
        "day 1 09:00" => time == (9, 0) && first_of_month(days),
        "day 31 23:00" => time == (23, 0) && first_of_month(days + 1),
        _ => weekday == 6 && [(0, 45), (1, 10), (1, 50)].contains(&time),
    }
}

fn expected(cadence: &str) -> Vec<(String, Cause)> {
    let (absences, summer) = (absences(), minute(3, 28, 1, 0)..minute(10, 31, 1, 0));
    let (mut latest_shown, mut owed, mut runs) = (0, Vec::new(), Vec::new());
    for now in 1..=YEAR {
        let wall = if summer.contains(&now) { now + 60 } else { now };
        let is_due = match cadence {
            "7 hours" => now % (7 * 60) == 0,
            _ => (latest_shown + 1..=wall).any(|wall| shows(cadence, wall)),
        };
        latest_shown = latest_shown.max(wall);
        owed.extend(is_due.then_some(now));
        if !owed.is_empty() && !absences.iter().any(|&(from, until, _)| from < now && now < until) {
            let on_time = owed.len() == 1 && now - owed[0] <= 2;
            runs.push((spelled(instant(now)), if on_time { Cause::Clock } else { Cause::CatchUp }));
            owed.clear();
        }
    }
    runs
}

fn instant(minute: i64) -> Timestamp {
    time("2027-01-01 00:00") + SignedDuration::from_mins(minute)
}

#[test]
fn a_year_with_sleeps_restarts_and_both_clock_changes_fires_exactly_as_stated() {
    let mut rig = Rig::at("2027-01-01 00:00");
    for cadence in CADENCES {
        rig.set(cadence);
    }
    for (from, until, restarts) in absences() {
        rig.stay_awake_until(instant(from));
        rig.jump(instant(until));
        if restarts {
            rig.restart();
        }
        rig.look();
    }
    rig.stay_awake_until(instant(YEAR));

    let ran = std::mem::take(&mut rig.script.lock().ran);
    let runs_of = |cadence: &str| -> Vec<_> {
        ran.iter().filter(|(subject, ..)| subject == cadence).map(|(_, at, cause)| (spelled(*at), *cause)).collect()
    };
    for cadence in CADENCES {
        assert_eq!(runs_of(cadence), expected(cadence), "{cadence}");
    }
    assert_eq!(rig.gate.ledger.recent(u32::MAX).unwrap().len(), ran.len());

    let times = |cadence, from: &str, until: &str| -> Vec<_> {
        runs_of(cadence).into_iter().map(|(at, _)| at).filter(|at| (from..until).contains(&at.as_str())).collect()
    };
    let spring = ["2027-03-27 01:30", "2027-03-28 01:00", "2027-03-29 00:30"];
    assert_eq!(times("daily 01:30", "2027-03-27", "2027-03-30"), spring);
    let autumn = ["2027-10-30 00:30", "2027-10-31 00:30", "2027-11-01 01:30"];
    assert_eq!(times("daily 01:30", "2027-10-30", "2027-11-02"), autumn);
    let month_ends = ["2027-01-31 23:00", "2027-03-13 19:07", "2027-03-31 22:00", "2027-04-30 22:00"];
    assert_eq!(times("day 31 23:00", "2027-01", "2027-05"), month_ends);
}
