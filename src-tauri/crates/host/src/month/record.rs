//! What happened in the month, as seen from outside Whittle, and the promises that it is held to.

use std::collections::{BTreeMap, BTreeSet};

use jiff::{SignedDuration, Timestamp};
use whittle_items::ItemId;

use super::clocked::local;

/// Each matter has a number, which its message or bill carries after this mark, and so does any item about it.
pub const NUMBER: char = '#';
/// How long a matter may wait while nothing is in the way: two check-ins of the slowest bot that has any.
const IN_TIME: SignedDuration = SignedDuration::from_hours(4);
const HOUR: SignedDuration = SignedDuration::from_hours(1);

#[derive(Clone, Default)]
pub struct Record {
    /// The things that need the person, and how long each waited while Whittle was able to find it.
    pub matters: Vec<SignedDuration>,
    /// Each item, and the matter that it is about.
    pub items: Vec<(ItemId, usize)>,
    pub pings: Vec<(Timestamp, Vec<ItemId>)>,
    /// For each bot, the check-ins that reached the model.
    pub visits: BTreeMap<&'static str, Vec<Visit>>,
}

#[derive(Clone, Copy)]
pub struct Visit {
    pub at: Timestamp,
    /// Since the visit before, one of its sources changed, or that visit could not finish.
    pub has_cause: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Promise {
    NothingMissed,
    NothingRaisedTwice,
    EachItemPingedOnce,
    OnePingAnHour,
    OneIdleCheckInADay,
}

impl Record {
    pub fn is_raised(&self, matter: usize) -> bool {
        self.items.iter().any(|(_, about)| *about == matter)
    }

    pub fn broken(&self) -> Vec<(Promise, String)> {
        let mut broken = Vec::new();
        for (matter, waited) in self.matters.iter().enumerate() {
            let times = self.items.iter().filter(|(_, about)| *about == matter).count();
            if times == 0 || *waited > IN_TIME {
                broken.push((Promise::NothingMissed, format!("{NUMBER}{matter} waited {waited:#}, raised {times}×")));
            } else if times > 1 {
                broken.push((Promise::NothingRaisedTwice, format!("{NUMBER}{matter} was raised {times}×")));
            }
        }
        for (item, _) in &self.items {
            let times = self.pings.iter().filter(|(_, items)| items.contains(item)).count();
            if times != 1 {
                broken.push((Promise::EachItemPingedOnce, format!("{item:?} was pinged {times}×")));
            }
        }
        for [(before, _), (at, _)] in self.pings.array_windows() {
            if at.duration_since(*before) < HOUR {
                broken.push((Promise::OnePingAnHour, format!("pings at {before} and {at}")));
            }
        }
        for (bot, visits) in &self.visits {
            let mut days = BTreeSet::new();
            for visit in visits {
                if !days.insert(local(visit.at).date()) && !visit.has_cause {
                    broken.push((Promise::OneIdleCheckInADay, format!("{bot} came again at {}", visit.at)));
                }
            }
        }
        broken
    }
}

#[test]
fn each_promise_can_be_broken() {
    // The clocks go back on this day, so it has 25 hours.
    let midnight: Timestamp = "2027-10-31T00:00+01:00".parse().unwrap();
    let at = |minutes| midnight.checked_add(SignedDuration::from_mins(minutes)).unwrap();
    let idle = |minutes| Visit { at: at(minutes), has_cause: false };
    let kept = Record {
        matters: vec![IN_TIME, HOUR],
        items: vec![(ItemId(1), 0), (ItemId(2), 1)],
        pings: vec![(at(0), vec![ItemId(1)]), (at(60), vec![ItemId(2)])],
        visits: [("Inbox", vec![idle(0), Visit { at: at(60), has_cause: true }, idle(25 * 60)])].into(),
    };
    let broken_by = |change: &dyn Fn(&mut Record)| {
        let mut record = kept.clone();
        change(&mut record);
        record.broken().into_iter().map(|(promise, _)| promise).collect::<Vec<_>>()
    };
    assert_eq!(broken_by(&|_| {}), []);
    assert_eq!(broken_by(&|it| it.matters.push(HOUR)), [Promise::NothingMissed]);
    assert_eq!(broken_by(&|it| it.matters[0] += HOUR), [Promise::NothingMissed]);
    assert_eq!(broken_by(&|it| it.items.push((ItemId(2), 0))), [Promise::NothingRaisedTwice]);
    assert_eq!(broken_by(&|it| it.pings.truncate(1)), [Promise::EachItemPingedOnce]);
    assert_eq!(broken_by(&|it| it.pings[1].1.push(ItemId(1))), [Promise::EachItemPingedOnce]);
    assert_eq!(broken_by(&|it| it.pings[1].0 = at(59)), [Promise::OnePingAnHour]);
    let late = |it: &mut Record| it.visits.get_mut("Inbox").unwrap()[2] = idle(24 * 60);
    assert_eq!(broken_by(&late), [Promise::OneIdleCheckInADay]);
}
