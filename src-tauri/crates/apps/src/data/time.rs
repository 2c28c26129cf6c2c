//! SQL's date functions, made to follow the host's clock and the person's day.
//!
//! Each one settles what `'now'` and a stored datetime mean, and leaves the arithmetic to SQLite's own function on a
//! plain connection. `date`, `time` and `strftime` answer in local time; `datetime` gives the stored UTC spelling.

use jiff::{Timestamp, ToSpan, ZonedDateTime, civil, tz::TimeZone};
use rusqlite::{Connection, functions::FunctionFlags, params_from_iter, types::Value};

use super::{guard::Shared, maths};
use crate::kind::{self, spell};

const JULIAN_DAY_OF_1970: f64 = 2_440_587.5;
/// The modifier `'auto'` takes any other number for seconds.
const JULIAN_DAYS: std::ops::Range<f64> = 0.0..5_373_484.5;

const FUNCTIONS: [(&str, &str); 10] = [
    ("date", "date"),
    ("time", "time"),
    ("datetime", "datetime"),
    ("strftime", "strftime"),
    ("julianday", "julianday"),
    ("unixepoch", "unixepoch"),
    ("timediff", "timediff"),
    ("current_date", "date"),
    ("current_time", "time"),
    ("current_timestamp", "datetime"),
];

thread_local! {
    static PLAIN: Connection = Connection::open_in_memory().expect("an empty database opens");
}

pub(super) fn install(db: &Connection, watch: &Shared) -> rusqlite::Result<()> {
    for (name, function) in FUNCTIONS {
        // As with SQLite's own, `current_…` may be a column's default but not part of an index.
        let (count, purity) =
            if name == function { (-1, FunctionFlags::SQLITE_DETERMINISTIC) } else { (0, FunctionFlags::empty()) };
        let watch = watch.clone();
        db.create_scalar_function(name, count, purity | FunctionFlags::SQLITE_INNOCUOUS, move |context| {
            let arguments = (0..context.len()).map(|index| context.get(index)).collect::<Result<_, _>>()?;
            let now = watch.lock().now.clone();
            evaluate(function, arguments, &now)
        })?;
    }
    // For the host's own queries: the week that a day is in.
    db.create_scalar_function("_whittle_week", 2, FunctionFlags::SQLITE_DETERMINISTIC, |context| {
        let first = context.get::<i8>(1)?;
        let day = context.get_raw(0).as_str().ok().and_then(kind::date);
        Ok(day.map(|day| {
            day.saturating_sub((day.weekday().to_monday_zero_offset() - first).rem_euclid(7).days()).to_string()
        }))
    })
}

/// The local day of a stored date or datetime.
fn day_of(text: &str, now: &ZonedDateTime) -> Option<civil::Date> {
    kind::date(text).or_else(|| Some(now.time_zone().to_datetime(text.parse().ok()?).date()))
}

/// The calls that run once for each row of a large table, answered without a second statement.
fn common(function: &str, arguments: &[Value], now: &ZonedDateTime) -> Option<Value> {
    match (function, arguments) {
        ("date", [Value::Text(text)]) => Some(day_of(text, now)?.to_string().into()),
        ("strftime", [Value::Text(format), Value::Text(text)]) if matches!(format.as_str(), "%Y" | "%Y-%m") => {
            Some(day_of(text, now)?.strftime(format).to_string().into())
        }
        ("julianday", [Value::Text(text)]) => {
            let days = kind::date(text)?.duration_since(civil::date(1970, 1, 1)).as_hours() / 24;
            Some((days as f64 + JULIAN_DAY_OF_1970).into())
        }
        _ => None,
    }
}

fn evaluate(function: &str, mut arguments: Vec<Value>, now: &ZonedDateTime) -> rusqlite::Result<Value> {
    if let Some(answer) = common(function, &arguments, now) {
        return Ok(answer);
    }
    if function == "timediff" {
        for argument in arguments.iter_mut().filter(|argument| is(argument, "now")) {
            *argument = spell(now.timestamp()).into();
        }
        return builtin(function, &arguments);
    }
    let at = usize::from(function == "strftime");
    if arguments.len() < at {
        return Ok(Value::Null);
    }
    if arguments.len() == at {
        arguments.push("now".to_owned().into());
    }
    let mut modifiers = arguments.split_off(at + 1);
    let mut take = |word| modifiers.extract_if(.., |modifier| is(modifier, word)).count() > 0;
    let (localtime, utc) = (take("localtime"), take("utc"));
    let number = maths::number((&arguments[at]).into());
    let at_second = |second: f64| Timestamp::from_millisecond((second * 1000.0).round() as i64).ok();
    let moment = match (&arguments[at], number) {
        (_, Some(second)) if take("unixepoch") || (!JULIAN_DAYS.contains(&second) && take("auto")) => at_second(second),
        // Without the word it may be a date's midnight, as in `date(julianday(day) + 7)`, which must keep its day.
        (_, Some(day)) if localtime => {
            _ = (take("julianday"), take("auto"));
            at_second((day - JULIAN_DAY_OF_1970) * 86_400.0)
        }
        (value, _) if is(value, "now") => Some(now.timestamp()),
        (Value::Text(text), None) if text.len() > 10 => text.parse().ok(),
        _ => None,
    };

    let is_local = localtime
        || match function {
            _ if utc => false,
            "julianday" | "unixepoch" => false,
            "strftime" => {
                !text(&arguments[0]).is_some_and(|f| f.ends_with('Z') || f.contains("%s") || f.contains("%J"))
            }
            // Days are counted on the calendar, and hours on the clock, which differ when daylight saving changes.
            "datetime" if moment.is_some() => !modifiers.iter().all(is_shorter_than_a_day),
            "datetime" => text(&arguments[at]).is_some(),
            _ => true,
        };
    let zone = if is_local { now.time_zone() } else { &TimeZone::UTC };
    if let Some(moment) = moment {
        let decimals = if number.is_some() { 3 } else { 0 };
        arguments[at] = format!("{:.decimals$}", zone.to_datetime(moment)).into();
    }
    arguments.append(&mut modifiers);
    let result = builtin(function, &arguments)?;
    if function != "datetime" || localtime {
        return Ok(result);
    }
    let moment = text(&result).and_then(|text| zone.to_timestamp(text.parse::<civil::DateTime>().ok()?).ok());
    Ok(moment.map(spell).into())
}

fn builtin(function: &str, arguments: &[Value]) -> rusqlite::Result<Value> {
    let sql = format!("select {function}({})", vec!["?"; arguments.len()].join(","));
    PLAIN.with(|plain| plain.prepare_cached(&sql)?.query_row(params_from_iter(arguments), |row| row.get(0)))
}

fn text(value: &Value) -> Option<&str> {
    if let Value::Text(text) = value { Some(text) } else { None }
}

fn is(value: &Value, word: &str) -> bool {
    text(value).is_some_and(|text| text.eq_ignore_ascii_case(word))
}

fn is_shorter_than_a_day(modifier: &Value) -> bool {
    text(modifier)
        .is_some_and(|text| ["hour", "minute", "second"].iter().any(|unit| text.to_lowercase().contains(unit)))
}
