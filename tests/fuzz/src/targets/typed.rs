//! What people type: numbers, dates, cadences, due dates and hosts.

use std::sync::{Arc, LazyLock};

use whittle_inbox::Inbox;
use whittle_locale::{
    Region,
    read::{self, Mark, Order},
};
use whittle_net::Site;
use whittle_store::Cadence;

use crate::input::{accepted, store, text};

/// It agrees with Rust's own reading, and says so whenever the other mark gives another value.
pub fn number(bytes: &[u8]) {
    let text = text(bytes);
    let both = [Mark::Point, Mark::Comma].map(|mark| read::number(&text, mark));
    for number in both.iter().flatten() {
        assert!(number.to_f64().is_finite());
        if let Some(cents) = number.scaled(2) {
            assert_eq!(Ok(number.to_f64()), format!("{cents}e-2").parse());
        }
    }
    if let (Some(number), Ok(plain)) = (both[0], text.parse::<f64>()) {
        assert_eq!(number.to_f64(), plain);
    }
    if let [Some(point), Some(comma)] = both
        && point.to_f64() != comma.to_f64()
    {
        assert!(point.is_ambiguous && comma.is_ambiguous, "{point:?} or {comma:?}");
    }
}

/// What was read reads the same when it is spelled out, and in any order unless it says otherwise.
pub fn date(bytes: &[u8]) {
    let text = text(bytes);
    let orders = [Order::DayFirst, Order::MonthFirst, Order::YearFirst];
    let all = orders.map(|order| read::moment(&text, order));
    for moment in all.iter().flatten() {
        assert!(moment.is_ordered || all.iter().all(|other| *other == Some(*moment)), "{all:?}");
        let spelled = format!("{} {}", moment.date, moment.time.map(|time| time.to_string()).unwrap_or_default());
        let again = read::moment(&spelled, Order::DayFirst).unwrap();
        assert_eq!((again.date, again.time), (moment.date, moment.time));
    }
    for moment in orders.into_iter().filter_map(|order| read::moment_in(2028, &text, order)) {
        assert_eq!(moment.date.year(), 2028);
    }
    if let Some(time) = read::time(&text) {
        assert_eq!(read::time(&time.to_string()), Some(time));
    }
}

/// The spelling that is stored reads back the same.
pub fn cadence(bytes: &[u8]) {
    if let Some(cadence) = accepted(text(bytes).parse::<Cadence>()) {
        assert!(!cadence.words().is_empty());
        assert_eq!(cadence.to_string().parse::<Cadence>().unwrap(), cadence);
    }
}

/// Taking the date out of a sentence leaves some words, and a sentence with none is kept whole.
pub fn due(bytes: &[u8]) {
    static INBOX: LazyLock<Arc<Inbox>> = LazyLock::new(|| Inbox::new(store(), Region::default));
    let text = text(bytes);
    accepted(INBOX.read_commitment("Call", Some(&text)));
    let Some(read) = accepted(INBOX.read_commitment(&text, None)) else { return };
    match read.due {
        Some(_) => assert!(!read.text.is_empty()),
        None => assert_eq!(read.text, INBOX.read_commitment(&text, Some("")).unwrap().text),
    }
}

/// A grant is stored as text, and must come back as the same grant.
pub fn site(bytes: &[u8]) {
    if let Ok(site) = text(bytes).parse::<Site>() {
        assert_eq!(site.to_string().parse(), Ok(site));
    }
}
