//! Values as a person reads them and types them.

use iso_currency::Currency;
use jiff::{Timestamp, civil, tz::TimeZone};
use serde_json::Value;

use crate::kind::{self, Kind};

#[derive(Clone)]
pub(crate) struct Locale {
    pub currency: Currency,
    pub zone: TimeZone,
}

impl Locale {
    pub fn tag(&self) -> String {
        "en-GB".into()
    }

    pub fn week_start(&self) -> civil::Weekday {
        civil::Weekday::Monday
    }

    /// How many of a money value's digits are minor units.
    pub fn decimals(&self) -> usize {
        self.currency.exponent().unwrap_or(0).into()
    }

    pub fn show(&self, value: &Value, kind: Kind) -> String {
        let shown = match (kind, value) {
            (_, Value::Null) => Some(String::new()),
            (_, Value::Bool(yes)) => Some(if *yes { "Yes" } else { "No" }.to_owned()),
            (Kind::Boolean, Value::Number(number)) => Some(self.show(&(number.as_f64() != Some(0.0)).into(), kind)),
            (Kind::Text, Value::Number(_)) => None,
            (_, Value::Number(number)) => number.as_f64().map(|number| self.show_number(number, kind)),
            (Kind::Date | Kind::Datetime, Value::String(text)) => self.show_time(text, kind),
            (Kind::File | Kind::Image, Value::String(text)) => text.split_once('/').map(|(_, name)| name.to_owned()),
            _ => None,
        };
        shown.unwrap_or_else(|| plain(value))
    }

    fn show_number(&self, number: f64, kind: Kind) -> String {
        let size = number.abs();
        let digits = match kind {
            Kind::Money => format!("{}{}", self.symbol(), group(&self.units(size.round() as i64), 4)),
            Kind::Percent => format!("{}%", trim_zeros(format!("{:.1}", size * 100.0))),
            Kind::Integer => group(&size.round().to_string(), 5),
            _ => {
                // A typed value shows as typed. A long fraction is the result of a division, and is rounded.
                let exact = size.to_string();
                let is_short = exact.split_once('.').is_none_or(|(_, fraction)| fraction.len() <= 4);
                let places = if size < 1.0 { (2.0 - size.log10().floor()).min(12.0) as usize } else { 2 };
                group(&if is_short { exact } else { trim_zeros(format!("{size:.places$}")) }, 5)
            }
        };
        let is_negative = number < 0.0 && digits.contains(|c| ('1'..='9').contains(&c));
        if is_negative { format!("-{digits}") } else { digits }
    }

    fn show_time(&self, text: &str, kind: Kind) -> Option<String> {
        if let Some(day) = kind::date(text) {
            return Some(day.strftime("%-d %b %Y").to_string());
        }
        if let Some(month) = kind::date(&format!("{text}-01")) {
            return Some(month.strftime("%b %Y").to_string());
        }
        let local = self.zone.to_datetime(text.parse().ok()?);
        Some(local.strftime(if kind == Kind::Date { "%-d %b %Y" } else { "%-d %b %Y, %H:%M" }).to_string())
    }

    fn symbol(&self) -> String {
        let symbol = self.currency.symbol().symbol;
        let is_sign = symbol.chars().last().is_some_and(|last| !last.is_alphabetic() && last != '.' && last != '¤');
        if is_sign { symbol } else { format!("{} ", self.currency.code()) }
    }

    /// Minor units as a plain decimal, by moving the point, so that no digit is rounded.
    fn units(&self, minor: i64) -> String {
        let digits = format!("{:0width$}", minor.unsigned_abs(), width = self.decimals() + 1);
        let (whole, fraction) = digits.split_at(digits.len() - self.decimals());
        format!("{}{whole}{}{fraction}", if minor < 0 { "-" } else { "" }, if fraction.is_empty() { "" } else { "." })
    }

    /// What a form's field holds before the person edits it. [`Self::read`] is its inverse.
    pub fn editable(&self, value: &Value, kind: Kind) -> String {
        let special = match kind {
            Kind::Money => value.as_i64().map(|minor| self.units(minor)),
            Kind::Boolean => Some(is_true(value).to_string()),
            Kind::Real => value.as_f64().map(|number| number.to_string()),
            Kind::Datetime => value.as_str().and_then(|text| text.parse().ok()).map(|moment| {
                let local = self.zone.to_datetime(moment);
                local.strftime(if local.second() == 0 { "%FT%H:%M" } else { "%FT%T" }).to_string()
            }),
            _ => None,
        };
        special.unwrap_or_else(|| plain(value))
    }

    /// The value of what was typed, or what it must be instead.
    pub fn read(&self, typed: &str, kind: Kind) -> Result<Value, String> {
        let text = typed.trim();
        let wrong = || kind.expectation().to_owned();
        match kind {
            Kind::Text | Kind::File | Kind::Image | Kind::Link | Kind::Tags => Ok(text.into()),
            Kind::Markdown => Ok(typed.into()),
            Kind::Boolean => match text.to_lowercase().as_str() {
                "true" | "yes" | "1" => Ok(true.into()),
                "false" | "no" | "0" => Ok(false.into()),
                _ => Err(wrong()),
            },
            Kind::Date => kind::date(text).map(|_| text.into()).ok_or_else(wrong),
            Kind::Datetime => {
                let local = || self.zone.to_timestamp(text.parse::<civil::DateTime>().ok()?).ok();
                text.parse::<Timestamp>().ok().or_else(local).map(|moment| kind::spell(moment).into()).ok_or_else(wrong)
            }
            Kind::Integer | Kind::Rating => scaled(text, 0).map(Value::from).ok_or_else(wrong),
            Kind::Money => {
                let bare = text.replace(self.symbol().trim(), "").replace(self.currency.code(), "");
                let example = || format!("an amount, such as {}", self.units(1250));
                scaled(&bare, self.decimals()).map(Value::from).ok_or_else(example)
            }
            Kind::Real | Kind::Percent => match (decimal(text, false), decimal(text, true)) {
                (Some(one), Some(other)) if one != other => Err(format!("written as {one} or as {other}")),
                (one, other) => {
                    one.or(other).and_then(|plain| plain.parse::<f64>().ok()).map(Value::from).ok_or_else(wrong)
                }
            },
        }
    }
}

/// Text without its quotes, and anything else as JSON.
pub(crate) fn plain(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

pub(crate) fn is_true(value: &Value) -> bool {
    !(value.is_null() || *value == false || *value == "" || value.as_f64() == Some(0.0))
}

/// `last_watered` and `lastWatered` both read "Last watered".
pub(crate) fn label(name: &str) -> String {
    let mut words = String::new();
    let mut previous = ' ';
    for c in name.strip_suffix("_id").unwrap_or(name).chars() {
        match c {
            '_' => words.push(' '),
            _ if words.is_empty() => words.extend(c.to_uppercase()),
            _ if c.is_uppercase() && previous.is_lowercase() => words.extend([' '].into_iter().chain(c.to_lowercase())),
            _ => words.push(c),
        }
        previous = c;
    }
    words
}

/// Adds thousands marks to a whole part of at least `from` digits. From 5, a year is left alone.
fn group(number: &str, from: usize) -> String {
    let mut grouped = number.to_owned();
    let whole = number.find('.').unwrap_or(number.len());
    if whole >= from {
        (1..whole).rev().skip(2).step_by(3).for_each(|at| grouped.insert(at, ','));
    }
    grouped
}

fn trim_zeros(fixed: String) -> String {
    fixed.trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// A typed number in plain form, such as `-1234.5`. A lone comma before three digits can be read two ways, and
/// `lone_comma_groups` picks one.
fn decimal(typed: &str, lone_comma_groups: bool) -> Option<String> {
    let typed = typed.trim().replace('−', "-");
    let (sign, text) = typed.strip_prefix('-').map_or(("", typed.trim_start_matches('+')), |rest| ("-", rest));
    // A space or apostrophe only ever marks thousands: `12 50` is not 1250.
    let groups: Vec<_> = text.trim().split([' ', '\u{a0}', '\u{202f}', '\'']).collect();
    groups[1..].iter().all(|group| group.bytes().take_while(u8::is_ascii_digit).count() == 3).then_some(())?;
    let text = groups.concat();
    let text = text.as_str();
    let ungroup = |whole: &str, mark: char| {
        let mut groups = whole.split(mark);
        let first = groups.next()?;
        let is_regular =
            (1..=3).contains(&first.len()) && !first.starts_with('0') && groups.all(|rest| rest.len() == 3);
        (is_regular || !whole.contains(mark)).then(|| whole.replace(mark, ""))
    };
    let (whole, fraction) = match text.rfind(['.', ',']) {
        None => (text.to_owned(), ""),
        Some(at) => {
            let (mark, other) = if text[at..].starts_with('.') { ('.', ',') } else { (',', '.') };
            let grouped = ungroup(text, mark).filter(|_| !text.contains(other));
            match grouped {
                Some(whole) if text[..at].contains(mark) || (mark == ',' && lone_comma_groups) => (whole, ""),
                _ => (ungroup(&text[..at], other)?, &text[at + 1..]),
            }
        }
    };
    let digits = format!("{whole}{fraction}");
    (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
        .then(|| format!("{sign}{whole}{}{fraction}", if fraction.is_empty() { "" } else { "." }))
}

/// A typed number times ten to the `places`, if that is whole.
fn scaled(typed: &str, places: usize) -> Option<i64> {
    let plain = decimal(typed, true)?;
    if places >= 3 && decimal(typed, false)? != plain {
        return None;
    }
    let (whole, fraction) = plain.split_once('.').unwrap_or((&plain, ""));
    // Three zeros are kept, and refused, because `1.000` is a thousand to many people.
    let fraction = if fraction.len() == 3 { fraction } else { fraction.trim_end_matches('0') };
    (fraction.len() <= places).then(|| format!("{whole}{fraction:0<places$}").parse().ok())?
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};
    use serde_json::json;

    use super::*;

    fn locale(currency: Currency) -> Locale {
        Locale { currency, zone: TimeZone::fixed(jiff::tz::offset(-5)) }
    }

    #[test]
    fn values_show_as_people_write_them() {
        let show = |value: Value, kind| locale(Currency::EUR).show(&value, kind);
        assert_eq!(show(json!(-123456), Kind::Money), "-€1,234.56");
        assert_eq!(show(json!(-0.2), Kind::Money), "€0.00");
        assert_eq!(locale(Currency::JPY).show(&json!(1200), Kind::Money), "¥1,200");
        assert_eq!(show(json!(2027), Kind::Integer), "2027");
        assert_eq!(show(json!(1234567), Kind::Integer), "1,234,567");
        assert_eq!(show(json!(1.0842), Kind::Real), "1.0842");
        assert_eq!(show(json!(13.0 / 3.0), Kind::Real), "4.33");
        assert_eq!(show(json!(0.255), Kind::Percent), "25.5%");
        assert_eq!(show(json!(1), Kind::Percent), "100%");
        assert_eq!(show(json!("2027-03-01T02:30:00Z"), Kind::Datetime), "28 Feb 2027, 21:30");
        assert_eq!(show(json!("2027-03"), Kind::Date), "Mar 2027");
    }

    #[test]
    fn money_is_read_however_it_is_typed() {
        let read = |typed| locale(Currency::EUR).read(typed, Kind::Money);
        for typed in ["1234.5", "1,234.50", "1.234,50", "1 234,5", "€1234.50", " 1'234.50 EUR"] {
            assert_eq!(read(typed), Ok(json!(123450)), "{typed}");
        }
        assert_eq!(read("1,234"), Ok(json!(123400)));
        assert_eq!(read("−.5"), Ok(json!(-50)));
        for typed in ["1.234", "1.000", "12 50", "12,34,56", "1e3", "$5", "-", "twelve"] {
            assert!(read(typed).is_err(), "{typed}");
        }
    }

    #[test]
    fn a_number_that_can_be_read_two_ways_is_refused_with_both() {
        let read = |typed| locale(Currency::EUR).read(typed, Kind::Real);
        assert_eq!(read("1,234"), Err("written as 1.234 or as 1234".into()));
        assert_eq!(read("82,5"), Ok(json!(82.5)));
        assert_eq!(read("0,125"), Ok(json!(0.125)));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn an_untouched_field_keeps_its_value(minor in -(1i64 << 52)..1 << 52, real in -1e9..1e9f64, second in 0i64..4e9 as i64) {
            let moment = kind::spell(Timestamp::from_second(second).unwrap());
            for currency in [Currency::EUR, Currency::JPY, Currency::KWD] {
                let locale = locale(currency);
                for (value, kind) in [(json!(minor), Kind::Money), (json!(real), Kind::Real), (json!(moment), Kind::Datetime)] {
                    prop_assert_eq!(locale.read(&locale.editable(&value, kind), kind), Ok(value));
                }
            }
        }
    }
}
