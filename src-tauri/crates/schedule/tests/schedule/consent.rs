//! A schedule runs only what the person agreed to.

use serde_json::json;
use whittle_gate::Place;
use whittle_schedule::{Outcome, State, Terms};
use whittle_store::{Code, Error};

use crate::rig::Rig;

#[test]
fn a_subject_that_can_reach_more_waits_for_the_person() {
    let rig = Rig::at("2027-01-01 00:00");
    let id = rig.set("hourly");
    rig.script.lock().terms = Ok(Some(Terms { fingerprint: "wider".into(), ..Terms::default() }));
    rig.stay_awake(300);
    rig.scheduler.review().unwrap();
    assert_eq!((rig.state(id), rig.ran().len()), (State::Changed, 0));
    assert_eq!(rig.script.lock().notices, [State::Changed]);

    // Running it once by hand is no answer for the later firings.
    assert_eq!(rig.scheduler.run_now(Place::Window, id).unwrap().outcome, Outcome::Succeeded);
    assert_eq!(rig.state(id), State::Changed);
    rig.scheduler.resume(Place::Window, id).unwrap();
    rig.stay_awake(60);
    assert_eq!(rig.ran(), ["2027-01-01 05:00", "2027-01-01 06:00"]);
}

#[test]
fn a_subject_that_the_person_removed_is_off_and_one_that_vanished_needs_them() {
    for (terms, state, notices) in [(Ok(None), State::Off, 0), (Err(Error::new(Code::NotFound, "No.")), State::Gone, 1)]
    {
        let rig = Rig::at("2027-01-01 00:00");
        let id = rig.set("hourly");
        let before = std::mem::replace(&mut rig.script.lock().terms, terms);
        rig.scheduler.review().unwrap();
        assert_eq!(rig.scheduler.resume(Place::Window, id).unwrap_err().code, Code::NotFound);
        // Something else of the same name inherits nothing.
        rig.script.lock().terms = before;
        rig.stay_awake(120);
        assert_eq!((rig.state(id), rig.ran().len()), (state, 0));
        assert_eq!(rig.script.lock().notices.len(), notices);
    }
}

#[test]
fn a_pause_is_not_caught_up_and_setting_it_again_moves_nothing() {
    let rig = Rig::at("2027-01-01 00:00");
    let id = rig.set("hourly");
    rig.stay_awake(30);
    assert_eq!(rig.set("hourly"), id);
    rig.stay_awake(30);
    rig.scheduler.pause(id).unwrap();
    rig.stay_awake(615);
    rig.scheduler.resume(Place::Window, id).unwrap();
    rig.stay_awake(60);
    assert_eq!(rig.ran(), ["2027-01-01 01:00", "2027-01-01 12:15"]);
}

#[test]
fn each_input_has_a_schedule_of_its_own() {
    let rig = Rig::at("2027-01-01 00:00");
    let set = |input| rig.scheduler.set(Place::Window, "fetch", &input, &"hourly".parse().unwrap()).map(|it| it.id);
    assert_eq!(set(json!({ "a": 1, "b": 2 })), set(json!({ "b": 2, "a": 1 })));
    assert_ne!(set(json!({ "a": 1 })), set(json!({ "a": 2 })));
    assert_eq!(set(json!({ "a": "x".repeat(70_000) })).unwrap_err().code, Code::Limit);
}
