//! What repeated failure does.

use whittle_gate::{Place, Status};
use whittle_schedule::{Outcome, State};
use whittle_store::{Code, Error};

use crate::rig::Rig;

fn fail(rig: &Rig, code: Option<Code>) {
    rig.script.lock().failure = code.map(|code| Error::new(code, "It went wrong."));
}

#[test]
fn three_failures_in_a_row_pause_it_with_one_notice() {
    let mut rig = Rig::at("2027-01-01 00:00");
    let id = rig.set("10 minutes");
    for (failure, minutes) in [(Some(Code::AppFault), 20), (None, 10), (Some(Code::AppFault), 20)] {
        fail(&rig, failure);
        rig.stay_awake(minutes);
    }
    rig.scheduler.run_now(Place::Window, id).unwrap();
    assert_eq!(rig.state(id), State::On);
    rig.stay_awake(600);
    rig.restart();
    rig.stay_awake(600);
    assert_eq!((rig.state(id), rig.ran().len()), (State::Failing, 7));
    assert_eq!(rig.script.lock().notices, [State::Failing]);

    rig.scheduler.resume(Place::Window, id).unwrap();
    rig.stay_awake(20);
    assert_eq!((rig.state(id), rig.ran().len()), (State::On, 2));
}

#[test]
fn one_paused_by_being_offline_is_tried_hourly_and_goes_on_by_itself() {
    let rig = Rig::at("2027-01-01 00:00");
    let id = rig.set("10 minutes");
    fail(&rig, Some(Code::Unavailable));
    rig.stay_awake(100);
    assert_eq!(rig.state(id), State::Offline);
    fail(&rig, None);
    rig.stay_awake(60);
    let times: Vec<_> = rig.ran().iter().map(|at| at[11..].to_owned()).collect();
    assert_eq!(times, ["00:10", "00:20", "00:30", "01:30", "02:30", "02:40"]);
    assert_eq!(rig.state(id), State::On);
    assert_eq!(rig.script.lock().notices, [State::Offline]);
}

#[test]
fn a_firing_whose_work_is_under_way_already_is_skipped_in_its_history_and_in_the_ledger() {
    let rig = Rig::at("2027-01-01 00:00");
    let id = rig.set("10 minutes");
    fail(&rig, Some(Code::Busy));
    rig.stay_awake(30);
    assert_eq!((rig.state(id), rig.history(id)), (State::On, vec![(Outcome::Skipped, 1); 3]));
    let runs = rig.gate.ledger.recent(10).unwrap();
    assert_eq!(runs.iter().map(|run| run.status).collect::<Vec<_>>(), [Status::Skipped; 3]);
}
