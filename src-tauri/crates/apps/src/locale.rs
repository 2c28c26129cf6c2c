//! Values as a person reads them and types them.

use iso_currency::Currency;
use jiff::{Timestamp, ToSpan, ZonedDateTime, civil, tz::TimeZone};
use serde_json::Value;
use whittle_locale::{
    Region, fold,
    read::{self, Mark, Moment, Number, Order},
};

use crate::kind::{self, Kind};

#[derive(Clone)]
pub(crate) struct Locale {
    pub region: Region,
    pub currency: Currency,
    pub zone: TimeZone,
    pub today: civil::Date,
}

impl Locale {
    pub fn new(region: Region, currency: Currency, now: &ZonedDateTime) -> Self {
        Self { region, currency, zone: now.time_zone().clone(), today: now.date() }
    }

    pub fn tag(&self) -> String {
        self.region.tag().into()
    }

    pub fn week_start(&self) -> civil::Weekday {
        self.region.week_start()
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
            // A sum may have more digits than a float keeps.
            (Kind::Money, Value::Number(minor)) if minor.is_i64() => minor.as_i64().map(|minor| self.money(minor)),
            (_, Value::Number(number)) => number.as_f64().map(|number| self.show_number(number, kind)),
            (Kind::Date | Kind::Datetime, Value::String(text)) => self.show_time(text, kind),
            (Kind::Time, Value::String(text)) => self.time_of(text).map(|time| self.region.time(time)),
            (Kind::File | Kind::Image, Value::String(text)) => text.split_once('/').map(|(_, name)| name.to_owned()),
            (Kind::Tags, Value::Array(names)) => Some(names.iter().map(plain).collect::<Vec<_>>().join(", ")),
            _ => None,
        };
        shown.unwrap_or_else(|| plain(value))
    }

    fn money(&self, minor: i64) -> String {
        self.region.money(&self.units(minor), self.currency.code())
    }

    fn show_number(&self, number: f64, kind: Kind) -> String {
        let size = number.abs();
        let digits = match kind {
            Kind::Money => return self.money(number.round() as i64),
            Kind::Percent => trim_zeros(format!("{:.1}", size * 100.0)),
            Kind::Integer => size.round().to_string(),
            _ => {
                // A typed value shows as typed. A long fraction is the result of a division, and is rounded.
                let exact = size.to_string();
                let is_short = exact.split_once('.').is_none_or(|(_, fraction)| fraction.len() <= 4);
                let places = if size < 1.0 { (2.0 - size.log10().floor()).min(12.0) as usize } else { 2 };
                if is_short { exact } else { trim_zeros(format!("{size:.places$}")) }
            }
        };
        let is_negative = number < 0.0 && digits.contains(|c| ('1'..='9').contains(&c));
        let signed = if is_negative { format!("-{digits}") } else { digits };
        // Four digits may be a year, which has no thousands mark.
        if kind == Kind::Percent { self.region.percent(&signed) } else { self.region.number(&signed, size >= 1e4) }
    }

    fn show_time(&self, text: &str, kind: Kind) -> Option<String> {
        if let Some(day) = kind::date(text) {
            return Some(self.region.date(day));
        }
        if let Some(month) = kind::date(&format!("{text}-01")) {
            return Some(self.region.month(month));
        }
        let local = self.zone.to_datetime(text.parse().ok()?);
        Some(if kind == Kind::Date { self.region.date(local.date()) } else { self.region.datetime(local) })
    }

    /// Of a stored time, of what SQL's `time()` gives, or of a datetime where the person is.
    fn time_of(&self, text: &str) -> Option<civil::Time> {
        let local = text.parse().ok().map(|moment| self.zone.to_datetime(moment).time());
        local.or_else(|| text.parse().ok().filter(|_| text.contains(':')))
    }

    /// Minor units as a plain decimal, by moving the point, so that no digit is rounded.
    fn units(&self, minor: i64) -> String {
        let digits = format!("{:0width$}", minor.unsigned_abs(), width = self.decimals() + 1);
        let (whole, fraction) = digits.split_at(digits.len() - self.decimals());
        format!("{}{whole}{}{fraction}", if minor < 0 { "-" } else { "" }, if fraction.is_empty() { "" } else { "." })
    }

    /// Such as `dd.mm.yyyy`.
    pub fn date_pattern(&self) -> String {
        self.region.date_pattern().into()
    }

    /// What a form's field holds before the person edits it. [`Self::read`] is its inverse.
    pub fn editable(&self, value: &Value, kind: Kind) -> String {
        let marked = |plain: String| plain.replace('.', if self.mark() == Mark::Comma { "," } else { "." });
        let special = match kind {
            Kind::Money => value.as_i64().map(|minor| marked(self.units(minor))),
            Kind::Boolean => Some(is_true(value).to_string()),
            Kind::Real | Kind::Percent => value.as_f64().map(|number| {
                let is_long = number != 0.0 && !(1e-9..1e15).contains(&number.abs());
                marked(if is_long { format!("{number:e}") } else { number.to_string() })
            }),
            Kind::Date => value.as_str().and_then(kind::date).map(|day| self.typed_day(day)),
            Kind::Datetime => value.as_str().and_then(|text| text.parse().ok()).map(|moment| {
                let local = self.zone.to_datetime(moment);
                let time = local.strftime(if local.second() == 0 { "%H:%M" } else { "%T" });
                format!("{} {time}", self.typed_day(local.date()))
            }),
            Kind::Time => Some(self.show(value, kind).replace(['\u{a0}', '\u{202f}'], " ")),
            _ => None,
        };
        // The hour that comes twice in autumn, for one, has no local spelling of its own.
        let is_time = matches!(kind, Kind::Date | Kind::Datetime | Kind::Time);
        special.filter(|typed| !is_time || self.read(typed, kind).as_ref() == Ok(value)).unwrap_or_else(|| plain(value))
    }

    fn typed_day(&self, day: civil::Date) -> String {
        let format = self.region.date_pattern().replace("yyyy", "%Y").replace("mm", "%m").replace("dd", "%d");
        day.strftime(&format).to_string()
    }

    /// The value of what was typed, or what it must be instead.
    pub fn read(&self, typed: &str, kind: Kind) -> Result<Value, String> {
        let text = self.in_ascii(typed);
        let text = text.trim();
        let value = match kind {
            Kind::Text | Kind::File | Kind::Image | Kind::Link | Kind::Tags => Some(typed.trim().into()),
            Kind::Markdown => Some(typed.into()),
            Kind::Boolean => read::boolean(text).map(Value::from),
            Kind::Date => kind::date(text)
                .or_else(|| self.moment(text).filter(Moment::is_whole_day).map(|moment| moment.date))
                .or_else(|| self.as_shown(text, kind).map(|local| local.date()))
                .map(|day| day.to_string().into()),
            Kind::Datetime => {
                let moment = text.parse::<Timestamp>().ok().or_else(|| self.moment(text)?.timestamp(&self.zone));
                let moment = moment.or_else(|| self.zone.to_timestamp(self.as_shown(text, kind)?).ok());
                moment.map(|moment| kind::spell(moment).into())
            }
            Kind::Time => read::time(text).or_else(|| self.time_as_shown(text)).map(|it| kind::spell_time(it).into()),
            Kind::Integer | Kind::Rating => self.scaled(text, 0).map(Value::from),
            Kind::Money => self.scaled(&self.without_currency(text), self.decimals() as u32).map(Value::from),
            Kind::Real | Kind::Percent => self.number(text).map(|number| number.to_f64().into()),
        };
        value.ok_or_else(|| match kind {
            Kind::Money => format!("an amount, such as {}", self.editable(&1250.into(), kind)),
            Kind::Date => format!("a date, such as {}", self.typed_day(EXAMPLE_DAY)),
            Kind::Datetime => format!("a date and time, such as {} 09:30", self.typed_day(EXAMPLE_DAY)),
            Kind::Time => format!("a time of day, such as {}", self.editable(&"16:30".into(), kind)),
            _ => kind.expectation().to_owned(),
        })
    }

    pub fn mark(&self) -> Mark {
        if self.region.decimal_mark() == ',' { Mark::Comma } else { Mark::Point }
    }

    pub fn date_order(&self) -> Order {
        self.region.date_order()
    }

    /// Japanese, Arabic and Persian keyboards have digits and signs of their own, and copied text has marks of direction.
    fn in_ascii(&self, typed: &str) -> String {
        let from = |letter: char, first: char, ascii: char| char::from_u32(letter as u32 - first as u32 + ascii as u32);
        let each = |letter| match letter {
            '\u{200e}' | '\u{200f}' | '\u{61c}' => None,
            '！'..='～' => from(letter, '！', '!'),
            '\u{660}'..='\u{669}' => from(letter, '\u{660}', '0'),
            '\u{6f0}'..='\u{6f9}' => from(letter, '\u{6f0}', '0'),
            '\u{66b}' => Some(if self.mark() == Mark::Comma { ',' } else { '.' }),
            '\u{66c}' | '\u{3000}' => Some(' '),
            '￥' => Some('¥'),
            _ => Some(letter),
        };
        typed.chars().filter_map(each).collect()
    }

    /// The time that shows as this text, whatever the language calls its months and afternoons.
    fn as_shown(&self, text: &str, kind: Kind) -> Option<civil::DateTime> {
        let digits = text.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty());
        let mut numbers: Vec<i16> = digits.take(6).map(|run| run.parse().ok()).collect::<Option<_>>()?;
        let year = numbers.remove(numbers.iter().position(|&number| number > 999)?);
        let numbers: Vec<_> = numbers.into_iter().map(|number| i8::try_from(number).ok()).collect::<Option<_>>()?;
        let times: Vec<_> = match kind {
            Kind::Date => vec![civil::Time::midnight()],
            _ => clock_times(&numbers).collect(),
        };
        let days =
            (1..=12).flat_map(|month| numbers.iter().filter_map(move |&day| civil::Date::new(year, month, day).ok()));
        let wanted = self.letters(text);
        days.flat_map(|day| times.iter().map(move |&time| day.to_datetime(time))).find(|&local| {
            wanted
                == self.letters(&if kind == Kind::Date {
                    self.region.date(local.date())
                } else {
                    self.region.datetime(local)
                })
        })
    }

    fn time_as_shown(&self, text: &str) -> Option<civil::Time> {
        let runs = text.split(|c: char| !c.is_ascii_digit());
        let numbers: Vec<_> = runs.filter_map(|run| run.parse().ok()).take(2).collect();
        clock_times(&numbers).find(|&time| self.letters(&self.region.time(time)) == self.letters(text))
    }

    fn letters(&self, text: &str) -> String {
        fold(&self.in_ascii(text)).split_whitespace().collect()
    }

    /// As the locale reads it. Only what means nothing there, as `12.50` in German, is read with the other mark.
    fn number<'t>(&self, text: &'t str) -> Option<Number<'t>> {
        let other = if self.mark() == Mark::Point { Mark::Comma } else { Mark::Point };
        read::number(text, self.mark()).or_else(|| read::number(text, other)).filter(|number| number.currency.is_none())
    }

    /// Times ten to the `places`, if that is whole. `1.000` is refused, as whoever types it means a thousand.
    fn scaled(&self, text: &str, places: u32) -> Option<i64> {
        let is_plain = |number: &Number<'_>| !(number.is_percent || number.is_ambiguous && number.places() > places);
        self.number(text).filter(is_plain)?.scaled(places)
    }

    /// Another currency's sign is left in, to be refused.
    fn without_currency(&self, text: &str) -> String {
        let (one, usual) = (self.in_ascii(&self.money(1)), self.in_ascii(&self.currency.symbol().symbol));
        let ends = [one.split(|c: char| c.is_ascii_digit()).next(), one.rsplit(|c: char| c.is_ascii_digit()).next()];
        let shown = ends.into_iter().flatten().map(str::trim).max_by_key(|end| end.len()).unwrap_or_default();
        let bare = [self.currency.code(), shown, &usual].into_iter().find(|sign| text.contains(sign));
        let bare = bare.map_or_else(|| text.to_owned(), |sign| text.replacen(sign, "", 1));
        bare.trim().to_owned()
    }

    /// Also reads `tomorrow`, and a day of this year.
    fn moment(&self, text: &str) -> Option<Moment> {
        let order = self.date_order();
        let (first, rest) = text.split_once(' ').unwrap_or((text, ""));
        let near = ["yesterday", "today", "tomorrow"].iter().position(|word| first.eq_ignore_ascii_case(word));
        if let Some(at) = near {
            return read::moment(&format!("{} {rest}", self.today.saturating_add((at as i8 - 1).days())), order);
        }
        read::moment(text, order).or_else(|| read::moment_in(self.today.year(), text, order))
    }
}

const EXAMPLE_DAY: civil::Date = civil::date(2027, 3, 15);

/// Each two numbers in a row as an hour and a minute, before noon and after.
fn clock_times(numbers: &[i8]) -> impl Iterator<Item = civil::Time> {
    let clock = |pair: &[i8]| [0, 12].map(|half| civil::Time::new(pair[0] % 12 + half, pair[1], 0, 0).ok());
    numbers.windows(2).flat_map(clock).flatten()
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

fn trim_zeros(fixed: String) -> String {
    fixed.trim_end_matches('0').trim_end_matches('.').to_owned()
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};
    use serde_json::json;

    use super::*;

    fn locale_in(tag: &str, currency: Currency) -> Locale {
        let zone = TimeZone::posix("EST5EDT,M3.2.0,M11.1.0").unwrap();
        Locale::new(Region::new(tag).unwrap(), currency, &civil::date(2027, 3, 15).to_zoned_datetime(zone).unwrap())
    }

    fn locale(currency: Currency) -> Locale {
        locale_in("en-GB", currency)
    }

    #[test]
    fn values_show_as_people_write_them() {
        let show = |value: Value, kind| locale(Currency::EUR).show(&value, kind);
        assert_eq!(show(json!(-123456), Kind::Money), "-€1,234.56");
        assert_eq!(show(json!(9007199254740993i64), Kind::Money), "€90,071,992,547,409.93");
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
        for typed in ["1.234", "1.000", "12 50", "12,34,56", "5%", "$5", "-", "twelve"] {
            assert!(read(typed).is_err(), "{typed}");
        }
    }

    #[test]
    fn the_locale_settles_what_can_be_read_two_ways() {
        let read = |tag, typed, kind| locale_in(tag, Currency::EUR).read(typed, kind).unwrap();
        assert_eq!([read("en-GB", "1,234", Kind::Real), read("de-DE", "1,234", Kind::Real)], [1234.0, 1.234]);
        assert_eq!([read("en-GB", "82,5", Kind::Real), read("de-DE", "82.5", Kind::Real)], [82.5, 82.5]);
        assert_eq!(read("en-GB", "0,125", Kind::Real), 0.125);
        assert_eq!(read("de-DE", "1.000 €", Kind::Money), 100000);
        assert_eq!(
            [read("en-GB", "3/4/2027", Kind::Date), read("en-US", "3/4/2027", Kind::Date)],
            ["2027-04-03", "2027-03-04"]
        );
    }

    #[test]
    fn a_day_is_read_however_it_is_typed() {
        for (tag, typed) in [
            ("en-GB", "Tomorrow"),
            ("en-GB", "16 Mar"),
            ("en-US", "Mar 16"),
            ("en-US", "3/16"),
            ("de-DE", "16.3."),
            ("de-DE", "2027-03-16"),
            ("ja-JP", "3/16"),
        ] {
            assert_eq!(locale_in(tag, Currency::EUR).read(typed, Kind::Date), Ok(json!("2027-03-16")), "{typed}");
        }
        assert_eq!(locale(Currency::EUR).read("today 9:30", Kind::Datetime), Ok(json!("2027-03-15T13:30:00Z")));
        for typed in ["16/3/2027", "16", "March", "2/30"] {
            assert_eq!(
                locale_in("en-US", Currency::EUR).read(typed, Kind::Date),
                Err("a date, such as 03/15/2027".into())
            );
        }
    }

    #[test]
    fn digits_are_read_from_any_keyboard() {
        let read = |tag, currency, typed, kind| locale_in(tag, currency).read(typed, kind).unwrap();
        assert_eq!(read("ja-JP", Currency::JPY, "￥１，２００", Kind::Money), 1200);
        assert_eq!(read("ja-JP", Currency::JPY, "２０２７／３／１６", Kind::Date), "2027-03-16");
        assert_eq!(read("ja-JP", Currency::JPY, "１番", Kind::Text), "１番");
        assert_eq!(read("ar-EG", Currency::EGP, "١٬٢٣٤٫٥", Kind::Money), 123450);
        assert_eq!(read("ar-EG", Currency::EGP, "١٦/٣/٢٠٢٧", Kind::Date), "2027-03-16");
    }

    #[test]
    fn a_time_of_day_is_read_back_as_any_locale_shows_it() {
        for tag in ["en-GB", "en-US", "de-DE", "fi-FI", "fr-CA", "es-MX", "ko-KR", "zh-TW", "ar-EG", "hi-IN"] {
            let locale = locale_in(tag, Currency::EUR);
            for time in (0..24).map(|hour| json!(format!("{hour:02}:05"))) {
                assert_eq!(locale.read(&locale.show(&time, Kind::Time), Kind::Time), Ok(time), "{tag}");
            }
        }
        let american = locale_in("en-US", Currency::USD);
        assert_eq!(american.editable(&json!("16:30"), Kind::Time), "4:30 PM");
        assert_eq!(american.read("soon", Kind::Time), Err("a time of day, such as 4:30 PM".into()));
        for (value, shown) in [("16:30:00", "16:30"), ("2027-03-01T02:30:00Z", "21:30"), ("2027-03-01", "2027-03-01")] {
            assert_eq!(locale(Currency::EUR).show(&json!(value), Kind::Time), shown);
        }
    }

    #[test]
    fn the_hour_that_comes_twice_keeps_its_value() {
        let locale = locale(Currency::EUR);
        for moment in [json!("2027-11-07T05:30:00Z"), json!("2027-11-07T06:30:00Z")] {
            assert_eq!(locale.read(&locale.editable(&moment, Kind::Datetime), Kind::Datetime), Ok(moment));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn an_untouched_field_keeps_its_value(minor in -(1i64 << 52)..1 << 52, real in -1e9..1e9f64, second in 0i64..4e9 as i64) {
            let moment = kind::spell(Timestamp::from_second(second).unwrap());
            let tags = ["en-GB", "en-US", "de-DE", "fr-FR", "de-CH", "sv-SE", "ja-JP", "en-IN", "ar-EG", "pt-BR"];
            for currency in [Currency::EUR, Currency::JPY, Currency::KWD, Currency::SEK, Currency::CHF] {
                let locale = locale_in(tags[second as usize % tags.len()], currency);
                let values = [(json!(minor), Kind::Money), (json!(real), Kind::Real), (json!(moment), Kind::Datetime), (json!(moment[..10]), Kind::Date)];
                for (value, kind) in values {
                    prop_assert_eq!(locale.read(&locale.editable(&value, kind), kind), Ok(value));
                }
                let shown = locale.show(&json!(minor), Kind::Money);
                prop_assert!(locale.read(&shown, Kind::Money) == Ok(json!(minor)), "{}", shown);
            }
        }
    }
}
