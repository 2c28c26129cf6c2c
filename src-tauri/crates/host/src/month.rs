//! Thirty days of bots, on the real host with a real mail server. Only the clock and the model are made up.

mod clocked;
mod model;
mod record;
mod scene;

use std::collections::BTreeSet;

use fastrand::Rng;
use jiff::SignedDuration;
use whittle_api::commands::{GetBotNumbers, ListBots};
use whittle_checkins::{Outcome, Skip};

use self::{
    clocked::local,
    scene::{STEP, Scene, Weather},
};

const SEED: u64 = 7;
/// The clocks go back on the 31st, which is day 11.
const START: &str = "2027-10-20T00:00+01:00";
const STEPS_AN_HOUR: u32 = 3;

#[test]
fn thirty_days_miss_nothing_repeat_nothing_and_stay_quiet() {
    let (mut scene, mut dice) = (Scene::new(START.parse().unwrap()), Rng::with_seed(SEED));
    let mut days_awake = BTreeSet::new();
    for step in 1..30 * 24 * STEPS_AN_HOUR {
        scene.now = scene.now.checked_add(STEP).unwrap();
        let (day, hour) = (step / STEPS_AN_HOUR / 24, step / STEPS_AN_HOUR % 24);
        if step % STEPS_AN_HOUR == 0 {
            on_the_hour(&mut scene, day, hour);
        }
        // Some days are left quiet, in and out of an outage, and the last gives Whittle time to catch up.
        if !matches!(day, 1 | 6 | 11 | 25..=27 | 29) && dice.u32(..24) == 0 {
            let words = dice.choice(["", "", "reply", "pay", "reply and pay"]).unwrap();
            scene.mail_arrives(words, SignedDuration::from_secs(dice.i64(0..STEP.as_secs())));
        }
        if is_asleep(day, hour) {
            continue;
        }
        days_awake.insert(local(scene.now).date());
        let pinged = scene.record.pings.len();
        scene.step();
        for item in scene.record.pings[pinged..].iter().flat_map(|(_, items)| items.clone()).collect::<Vec<_>>() {
            match dice.u32(..6) {
                0 | 1 => scene.hide(item),
                2 => scene.start(item),
                3 => scene.finish(item),
                _ => {}
            }
        }
        // What was pinged, and when, must outlast a restart.
        if scene.record.pings.len() > pinged && scene.record.pings.len() % 12 == 0 {
            scene.host = None;
        }
    }

    assert_eq!(scene.record.broken(), []);
    assert!(scene.record.matters.len() > 50 && scene.mail.sent().is_empty());
    for idle in ["House", "Club"] {
        let days: Vec<_> = scene.record.visits[idle].iter().map(|visit| local(visit.at).date()).collect();
        assert_eq!(days, Vec::from_iter(days_awake.clone()), "each new day is new to {idle}, once");
    }
    let mut met = Vec::new();
    for bot in scene.host().call(ListBots {}).unwrap() {
        assert!(bot.is_on && !bot.paused && bot.next.is_some(), "{bot:?}");
        let month = scene.host().call(GetBotNumbers { bot: bot.id }).unwrap().pop().unwrap();
        assert_eq!(month.reached_model as usize, scene.record.visits[&*bot.name].len(), "{}", bot.name);
        met.extend(month.runs.iter().map(|tally| (tally.outcome, tally.skip)));
    }
    for skip in [Skip::NothingNew, Skip::Unreachable, Skip::DailyCap] {
        assert!(met.contains(&(Outcome::Skipped, Some(skip))), "the month never came to {skip:?}");
    }
    assert!(met.contains(&(Outcome::Failed, None)));
}

/// The machine sleeps on most nights, and for one long weekend. It is awake as the clocks go back.
fn is_asleep(day: u32, hour: u32) -> bool {
    matches!(day, 14..=16) || (hour < 7 && !matches!(day, 10..=12 | 20))
}

fn on_the_hour(scene: &mut Scene, day: u32, hour: u32) {
    let just_now = SignedDuration::from_mins(1);
    match (day, hour) {
        (2 | 8 | 13 | 22, 9) => scene.bill_arrives(5),
        // More than one check-in may raise, and then nothing to make the next one look.
        (1, 10) => (0..8).for_each(|_| scene.mail_arrives("reply", just_now)),
        // Three days down, with a restart in the middle, and later for an afternoon.
        (4, 14) | (23, 12) => scene.set_mail_down(true),
        (4, 15) | (23, 13) => scene.mail_arrives("reply and pay", just_now),
        (5, 12) => scene.host = None,
        (7, 16) | (23, 17) => scene.set_mail_down(false),
        // In both of the hours that the clock calls one o'clock.
        (11, 1 | 2) => scene.mail_arrives("reply", just_now),
        // Inbox finds one at once, and Money the other twenty minutes later.
        (12, 9) => ["reply", "pay"].into_iter().for_each(|word| scene.mail_arrives(word, just_now)),
        (15, 0) => scene.host = None,
        // One failure is tried again at the next check-in. After more, the next day has to find the mail.
        (25, 10) | (27, 19) => {
            scene.mail_arrives("reply", just_now);
            scene.set_weather(Weather::Failing);
        }
        (25, 11) | (28, 0) => scene.set_weather(Weather::Fine),
        // So much mail that the daily cap is reached before the one that matters.
        (20, ..=17) => scene.mail_arrives("", just_now),
        (20, 21) => scene.mail_arrives("pay", just_now),
        (26, 11) => {
            scene.mail_arrives("reply", just_now);
            scene.crash();
        }
        _ => {}
    }
}
