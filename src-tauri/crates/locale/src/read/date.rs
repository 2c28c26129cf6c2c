//! Dates and times as people write them.

use jiff::{
    Timestamp,
    civil::{Date, Time, Weekday},
    tz::{Offset, TimeZone},
};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// How to read a date that is all digits and does not start with a full year.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "DateOrder")]
pub enum Order {
    DayFirst,
    MonthFirst,
    YearFirst,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment {
    pub date: Date,
    pub time: Option<Time>,
    pub offset: Option<Offset>,
    /// The reading depends on the [`Order`].
    pub is_ordered: bool,
}

impl Moment {
    /// With no offset of its own, it is a time in `zone`.
    pub fn timestamp(&self, zone: &TimeZone) -> Option<Timestamp> {
        let local = self.date.to_datetime(self.time.unwrap_or(Time::midnight()));
        self.offset.map_or_else(|| zone.to_timestamp(local), |offset| offset.to_timestamp(local)).ok()
    }

    pub fn is_whole_day(&self) -> bool {
        self.time.is_none_or(|time| time == Time::midnight())
    }
}

/// Reads `2026-03-05`, `5/3/26`, `5. März 2026` and `Thu, Mar 5th 2026`, each perhaps with a time and an offset.
pub fn moment(text: &str, order: Order) -> Option<Moment> {
    let mut rest = Rest(text.trim());
    let (date, is_ordered) = match rest.iso() {
        Some(date) => (date, false),
        None => rest.date(order)?,
    };
    let mut moment = Moment { date, time: None, offset: None, is_ordered };
    if !rest.0.is_empty() {
        rest.skip(&[' ', '\u{a0}', ',', '.', 'T', '日', '일']);
        rest.eat(&["at ", "um ", "à ", "г."]);
    }
    if !rest.0.is_empty() {
        moment.time = Some(rest.time()?);
        moment.offset = if rest.0.is_empty() { None } else { Some(rest.offset()?) };
    }
    rest.0.is_empty().then_some(moment)
}

/// Reads a date that leaves out its year, such as `5 March` or `5/3`, as one of `year`.
pub fn moment_in(year: i16, text: &str, order: Order) -> Option<Moment> {
    let text = text.trim_end_matches('.');
    let dated = match text.matches(['.', '/', '-']).next().filter(|_| !text.contains(char::is_alphabetic)) {
        Some(mark) if order == Order::YearFirst => format!("{year}{mark}{text}"),
        mark => format!("{text}{}{year}", mark.unwrap_or(" ")),
    };
    moment(&dated, order).filter(|moment| moment.date.year() == year)
}

/// Reads a time of day, to the minute: `16:30`, `16.30`, `1630`, `16h30`, `16`, `4pm` and `noon`.
pub fn time(text: &str) -> Option<Time> {
    let text = Some(text.trim()).filter(|text| text.len() <= 32)?.to_lowercase();
    let (digits, after) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    // Each short form is spelled out as the time of a datetime would be.
    let spelled = match (digits.len(), after.trim_start()) {
        (0, "noon" | "midday") => "12:00".to_owned(),
        (0, "midnight") => "00:00".to_owned(),
        (1 | 2, "" | "h" | "uhr") => format!("{digits}:00"),
        (1 | 2, after) if let Some(minutes) = after.strip_prefix('h') => format!("{digits}:{}", minutes.trim_start()),
        (count @ (3 | 4), after) => format!("{}:{} {after}", &digits[..count - 2], &digits[count - 2..]),
        _ => text.clone(),
    };
    let mut rest = Rest(&spelled);
    rest.time().filter(|time| rest.0.is_empty() && time.second() == 0 && time.subsec_nanosecond() == 0)
}

/// Reads a weekday's whole name, or three letters or more of its English one.
pub fn weekday(word: &str) -> Option<Weekday> {
    let word = word.to_lowercase();
    let is_it = |(at, name): (usize, &str)| name == word || (at < 7 && word.len() >= 3 && name.starts_with(&word));
    Weekday::from_monday_zero_offset((WEEKDAYS.split(' ').enumerate().position(is_it)? % 7) as i8).ok()
}

/// English, German, French, Spanish, Italian, Portuguese, Dutch and Swedish. Any start of three letters will do.
const MONTHS: [&str; 12] = [
    "january januar jänner janvier enero gennaio janeiro januari",
    "february februar février fevrier febrero febbraio fevereiro februari",
    "march märz maerz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei maj",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août aout agosto augustus augusti",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre decembre diciembre dicembre dezembro",
];

const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday montag dienstag mittwoch donnerstag \
    freitag samstag sonntag lundi mardi mercredi jeudi vendredi samedi dimanche lunes martes miércoles jueves viernes \
    sábado domingo";

fn starts_any(names: &str, word: &str) -> bool {
    names.split(' ').any(|name| {
        let mut letters = name.chars();
        word.chars().flat_map(char::to_lowercase).all(|letter| letters.next() == Some(letter))
    })
}

fn month(word: &str) -> Option<i32> {
    word.chars().nth(2)?;
    let mut found = (1..).zip(MONTHS).filter(|(_, names)| starts_any(names, word));
    found.next().filter(|_| found.next().is_none()).map(|(month, _)| month)
}

#[derive(Clone, Copy)]
enum Part {
    /// A value, and how many digits it was written with.
    Digits(i32, usize),
    Month(i32),
}

/// The text that is still to be read.
struct Rest<'a>(&'a str);

impl<'a> Rest<'a> {
    fn skip(&mut self, marks: &[char]) {
        self.0 = self.0.trim_start_matches(marks);
    }

    fn eat(&mut self, words: &[&str]) -> bool {
        let found =
            words.iter().find(|word| self.0.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word)));
        found.map(|word| self.0 = &self.0[word.len()..]).is_some()
    }

    fn mark(&mut self, mark: char) -> bool {
        self.0.strip_prefix(mark).map(|rest| self.0 = rest).is_some()
    }

    fn digits(&mut self, most: usize) -> Option<(i32, usize)> {
        let run = self.0.bytes().take(most).take_while(u8::is_ascii_digit);
        let (value, count) = run.fold((0, 0), |(value, count), byte| (value * 10 + i32::from(byte - b'0'), count + 1));
        self.0 = &self.0[count..];
        (count > 0).then_some((value, count))
    }

    fn word(&mut self) -> &'a str {
        let (word, rest) = self.0.split_at(self.0.find(|c: char| !c.is_alphabetic()).unwrap_or(self.0.len()));
        self.0 = rest;
        word
    }

    /// The usual spelling in large files, read without a search.
    fn iso(&mut self) -> Option<Date> {
        let &[a, b, c, d, b'-', e, f, b'-', g, h, ref rest @ ..] = self.0.as_bytes() else { return None };
        let digits = [a, b, c, d, e, f, g, h].map(|byte| i16::from(byte.wrapping_sub(b'0')));
        if digits.iter().any(|&digit| digit > 9) || rest.first().is_some_and(u8::is_ascii_digit) {
            return None;
        }
        let pair = |at: usize| digits[at] * 10 + digits[at + 1];
        let date = Date::new(pair(0) * 100 + pair(2), pair(4) as i8, pair(6) as i8).ok()?;
        self.0 = &self.0[10..];
        Some(date)
    }

    fn part(&mut self) -> Option<Part> {
        let Some((value, count)) = self.digits(5) else { return month(self.word()).map(Part::Month) };
        if self.0.starts_with(['s', 'n', 'r', 't', 'e', 'º']) {
            let mut after = Rest(self.0);
            if matches!(after.word(), "st" | "nd" | "rd" | "th" | "er" | "º") {
                self.0 = after.0;
            }
        }
        Some(Part::Digits(value, count))
    }

    fn gap(&mut self) -> Option<char> {
        let first = self.0.chars().next();
        self.skip(&['/', '-', '.', ' ', ',', '\u{a0}', '–', '年', '月', '년', '월']);
        self.0 = self.0.strip_prefix("de ").or_else(|| self.0.strip_prefix("of ")).unwrap_or(self.0);
        first
    }

    fn date(&mut self, order: Order) -> Option<(Date, bool)> {
        use Part::*;
        if self.0.len() > 64 || !self.0.bytes().any(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let mut after = Rest(self.0);
        let word = after.word();
        if word.len() >= 2 && month(word).is_none() && starts_any(WEEKDAYS, word) {
            self.0 = after.0.trim_start_matches([',', '.', ' ']);
        }
        let (first, gap, second, next_gap, third) =
            (self.part()?, self.gap()?, self.part()?, self.gap()?, self.part()?);
        // `1,234.56` and `1.2.3` are not dates.
        let is_even = gap == next_gap && matches!(gap, '/' | '-' | '.' | '–');
        let year = |value, count| if count == 4 { value } else { value + if value < 50 { 2000 } else { 1900 } };
        let (year, month, day, is_ordered) = match (first, second, third) {
            (Digits(y, 4), Digits(m, 1..=2), Digits(d, 1..=2)) if is_even || !gap.is_ascii() => (y, m, d, false),
            (Digits(y, 4), Month(m), Digits(d, 1..=2)) => (y, m, d, false),
            (Digits(d, 1..=2), Month(m), Digits(y, count @ (2 | 4)))
            | (Month(m), Digits(d, 1..=2), Digits(y, count @ (2 | 4))) => (year(y, count), m, d, false),
            (Digits(a, a_count @ 1..=2), Digits(b, 1..=2), Digits(c, count @ (2 | 4))) if is_even => match order {
                Order::DayFirst => (year(c, count), b, a, true),
                Order::MonthFirst => (year(c, count), a, b, true),
                Order::YearFirst if (a_count, count) == (2, 2) => (year(a, 2), b, c, true),
                Order::YearFirst => return None,
            },
            _ => return None,
        };
        Some((Date::new(year as i16, month as i8, day as i8).ok()?, is_ordered))
    }

    fn time(&mut self) -> Option<Time> {
        let (mut hour, _) = self.digits(2)?;
        let mut sixtieths =
            || (self.mark(':') || self.mark('.')).then(|| self.digits(2).filter(|&(_, count)| count == 2));
        let (minute, second) = (sixtieths(), sixtieths());
        let mut nanosecond = 0;
        if second.is_some() && (self.mark('.') || self.mark(',')) {
            let (fraction, count) = self.digits(9)?;
            nanosecond = fraction * 10i32.pow(9 - count as u32);
        }
        self.skip(&[' ', '\u{a0}', '\u{202f}']);
        let is_afternoon = self.eat(&["pm", "p.m."]);
        if is_afternoon || self.eat(&["am", "a.m."]) {
            hour = (1..=12).contains(&hour).then_some(hour % 12 + if is_afternoon { 12 } else { 0 })?;
        } else {
            minute?;
            self.eat(&["uhr"]);
        }
        self.skip(&[' ']);
        let value =
            |part: Option<Option<(i32, usize)>>| part.map_or(Some(0), |part| part.map(|(value, _)| value as i8));
        Time::new(hour as i8, value(minute)?, value(second)?, nanosecond).ok()
    }

    fn offset(&mut self) -> Option<Offset> {
        if self.eat(&["z", "utc", "gmt"]) && self.0.is_empty() {
            return Some(Offset::UTC);
        }
        let sign = if self.mark('-') { -1 } else { self.mark('+').then_some(1)? };
        let (hours, _) = self.digits(2)?;
        self.mark(':');
        let minutes = self.digits(2).map_or(0, |(minutes, _)| minutes);
        Offset::from_seconds(sign * (hours * 3600 + minutes * 60)).ok().filter(|_| minutes < 60)
    }
}

#[cfg(test)]
mod tests {
    use super::{Order::*, *};

    fn date(text: &str, order: Order) -> Option<Date> {
        moment(text, order).filter(Moment::is_whole_day).map(|moment| moment.date)
    }

    #[test]
    fn a_date_is_read_in_many_spellings() {
        let spellings = "2026-03-05|2026/3/5|5/3/26|05.03.2026|5. 3. 2026|5-Mar-26|05MAR2026|Mar 5, 2026|5. März 2026|\
            Thursday, March 5th, 2026|5 de marzo de 2026|2026年3月5日|2026-03-05 00:00:00|5th of March 2026|jeudi 5 mars 2026";
        for text in spellings.split('|') {
            assert_eq!(date(text, DayFirst), Some(Date::constant(2026, 3, 5)), "{text}");
        }
        assert_eq!(date("3/5/2026", MonthFirst), date("26/03/05", YearFirst));
        assert_eq!(date("1/1/85", DayFirst), Some(Date::constant(1985, 1, 1)));
    }

    #[test]
    fn what_only_looks_like_a_date_is_not_one() {
        for text in [
            "",
            "1.2.3",
            "31/02/2026",
            "2026-13-01",
            "1,12.26",
            "5 jui 2026",
            "March 2026",
            "10.1.10.12",
            "2026-03-051",
        ] {
            assert_eq!(moment(text, DayFirst), None, "{text}");
        }
    }

    #[test]
    fn a_time_of_day_is_read_as_people_type_it() {
        for (hour, minute, spellings) in [
            (16, 30, "16:30| 16.30 |1630|16h30|16 h 30|4:30 PM|4.30p.m.|430pm|16:30:00|16:30 Uhr|4:30\u{202f}pm"),
            (16, 0, "4pm|4 PM|16|16h|16 Uhr"),
            (9, 5, "9:05|905|0905|9.05am"),
            (12, 0, "Noon|12pm|12"),
            (0, 0, "midnight|12am|0|0000"),
        ] {
            for text in spellings.split('|') {
                assert_eq!(time(text), Some(Time::constant(hour, minute, 0, 0)), "{text}");
            }
        }
        for text in "|24:00|16:60|16.3|1675|16300|13pm|16:30:15|16:30Z|-4|4-5pm|4 hours|pm|é".split('|') {
            assert_eq!(time(text), None, "{text}");
        }
    }

    #[test]
    fn a_time_is_local_unless_it_has_an_offset() {
        let zone = TimeZone::fixed(Offset::constant(1));
        for text in
            ["2026-03-05T13:30:00Z", "5/3/2026 2:30 PM", "05.03.2026, 14:30 Uhr", "Thu, 5 Mar 2026 08:30:00.000 -0500"]
        {
            let read = moment(text, DayFirst).and_then(|moment| moment.timestamp(&zone));
            assert_eq!(read, "2026-03-05T13:30:00Z".parse().ok(), "{text}");
        }
    }
}
