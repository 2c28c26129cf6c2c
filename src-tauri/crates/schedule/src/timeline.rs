//! When a cadence falls due.
//!
//! A *mark* is a point on the cadence's own line of time, in milliseconds. An interval's line is elapsed time. Days and
//! times lie on the wall clock, with no zone, so 09:00 on one date comes once whatever daylight saving or a journey does.

use std::iter;

use jiff::{
    SignedDuration, Timestamp, ZonedDateTime,
    civil::DateTime,
    tz::{AmbiguousOffset, TimeZone},
};
use whittle_store::Cadence;

const TICK: SignedDuration = SignedDuration::from_millis(1);
const MINUTE: i64 = 60_000;
/// A firing that is later than this was missed.
const GRACE: i64 = 2 * MINUTE;
/// Further than any change of zone sets a wall clock back.
const CORRECTION: i64 = 48 * 60 * MINUTE;

/// The firings that have come since the last claim.
pub(crate) struct Due {
    pub mark: i64,
    pub missed: u32,
    /// Whether the last of them is only just due, and so not among the missed.
    pub on_time: bool,
    pub first_at: i64,
}

/// The next runs of a schedule that is set now.
pub fn preview(cadence: &Cadence, now: &ZonedDateTime, count: usize) -> Vec<i64> {
    upcoming(cadence, reading(cadence, now), now).take(count).collect()
}

pub(crate) fn reading(cadence: &Cadence, now: &ZonedDateTime) -> i64 {
    match cadence {
        Cadence::Interval { .. } => now.timestamp().as_millisecond(),
        Cadence::Calendar { .. } => {
            let (zone, at) = (now.time_zone(), now.timestamp());
            // While an hour is repeated, the latest reading is the one from just before the clocks went back.
            let change = zone.preceding(at.checked_add(TICK).unwrap_or(at)).next();
            let before = change.and_then(|change| change.timestamp().checked_sub(TICK).ok());
            mark_of(before.map_or(DateTime::MIN, |before| zone.to_datetime(before)).max(now.datetime()))
        }
    }
}

/// Where to start again, if the clock was set back so far that waiting for it would silence the schedule.
pub(crate) fn rewound(cadence: &Cadence, claimed: i64, now: &ZonedDateTime) -> Option<i64> {
    let leeway = if matches!(cadence, Cadence::Interval { .. }) { 0 } else { CORRECTION };
    Some(reading(cadence, now)).filter(|reading| claimed > reading + leeway)
}

pub(crate) fn due(cadence: &Cadence, claimed: i64, now: &ZonedDateTime) -> Option<Due> {
    let reading = reading(cadence, now);
    let first_at = instant(cadence, after(cadence, claimed).filter(|mark| *mark <= reading)?, now);
    let (mark, count) = match cadence {
        Cadence::Interval { minutes } => {
            let period = i64::from(*minutes) * MINUTE;
            let count = (reading - claimed) / period;
            (claimed + count * period, count as u32)
        }
        Cadence::Calendar { .. } => {
            let mut come: Vec<_> = marks(cadence, claimed).take_while(|mark| *mark <= reading).collect();
            let mark = *come.last()?;
            come.dedup_by_key(|mark| instant(cadence, *mark, now));
            (mark, come.len() as u32)
        }
    };
    let on_time = now.timestamp().as_millisecond() - instant(cadence, mark, now) <= GRACE;
    Some(Due { mark, missed: count - u32::from(on_time), on_time, first_at })
}

/// When each firing after `claimed` is due.
pub(crate) fn upcoming(cadence: &Cadence, claimed: i64, now: &ZonedDateTime) -> impl Iterator<Item = i64> {
    let mut last = None;
    marks(cadence, claimed).map(|mark| instant(cadence, mark, now)).filter(move |at| last.replace(*at) != Some(*at))
}

fn marks(cadence: &Cadence, claimed: i64) -> impl Iterator<Item = i64> {
    iter::successors(after(cadence, claimed), |mark| after(cadence, *mark))
}

fn after(cadence: &Cadence, mark: i64) -> Option<i64> {
    match cadence {
        Cadence::Interval { minutes } => mark.checked_add(i64::from(*minutes) * MINUTE),
        Cadence::Calendar { days, times } => {
            let from = wall(mark)?;
            let dates = iter::successors(Some(from.date()), |date| date.tomorrow().ok());
            let all = dates.filter(|date| days.include(*date));
            all.flat_map(|date| times.iter().map(move |time| date.to_datetime(*time)))
                .find(|at| *at > from)
                .map(mark_of)
        }
    }
}

/// A time that the clocks skip comes as they jump. One that they repeat comes the first time.
fn instant(cadence: &Cadence, mark: i64, now: &ZonedDateTime) -> i64 {
    let (Cadence::Calendar { .. }, Some(wall)) = (cadence, wall(mark)) else { return mark };
    let zone = now.time_zone();
    let at = |offset: jiff::tz::Offset| mark - i64::from(offset.seconds()) * 1000;
    match zone.to_ambiguous_timestamp(wall).offset() {
        AmbiguousOffset::Unambiguous { offset } | AmbiguousOffset::Fold { before: offset, .. } => at(offset),
        AmbiguousOffset::Gap { after, .. } => {
            let jump = Timestamp::from_millisecond(at(after)).ok().and_then(|before| zone.following(before).next());
            jump.map_or(at(after), |jump| jump.timestamp().as_millisecond())
        }
    }
}

fn mark_of(wall: DateTime) -> i64 {
    TimeZone::UTC.to_timestamp(wall).map_or(i64::MAX, Timestamp::as_millisecond)
}

fn wall(mark: i64) -> Option<DateTime> {
    Timestamp::from_millisecond(mark).ok().map(|at| TimeZone::UTC.to_datetime(at))
}
