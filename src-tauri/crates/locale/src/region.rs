//! How one locale writes numbers and dates, and orders text. All of it comes from CLDR, by way of ICU4X.

use std::{cmp::Ordering, fmt, sync::Mutex};

use icu_calendar::week::WeekInformation;
use icu_collator::{CollatorBorrowed, CollatorPreferences, preferences::CollationNumericOrdering};
use icu_locale_core::{
    Locale,
    extensions::unicode::{key, value},
};
use jiff::civil::{self, Weekday};

use crate::{formats::Formats, read::Order};

#[derive(Clone, Copy)]
pub struct Region(&'static Facts);

struct Facts {
    tag: String,
    locale: Locale,
    collator: CollatorBorrowed<'static>,
    week_start: Weekday,
    decimal_mark: char,
    date_pattern: String,
}

/// Each locale is worked out once. A person tries only a few.
static KNOWN: Mutex<Vec<Region>> = Mutex::new(Vec::new());

impl Region {
    /// From a tag such as `de-DE`.
    pub fn new(tag: &str) -> Option<Self> {
        let mut locale: Locale = tag.parse().ok()?;
        // Digits are the ones that can be typed back.
        locale.extensions.unicode.keywords.set(key!("nu"), value!("latn"));
        let mut known = KNOWN.lock().ok()?;
        if let Some(region) = known.iter().find(|region| region.0.locale == locale) {
            return Some(*region);
        }
        let mut order = CollatorPreferences::from(&locale);
        order.numeric_ordering = Some(CollationNumericOrdering::True);
        let formats = Formats::new(&locale)?;
        let first_day = WeekInformation::try_new((&locale).into()).ok()?.first_weekday;
        let region = Self(Box::leak(Box::new(Facts {
            tag: tag.to_owned(),
            collator: CollatorBorrowed::try_new(order, Default::default()).ok()?,
            week_start: Weekday::from_monday_one_offset(first_day as i8).ok()?,
            decimal_mark: formats.number("0.5", false).chars().nth(1)?,
            date_pattern: formats.date_pattern(),
            locale,
        })));
        known.push(region);
        Some(region)
    }

    pub fn of_the_system() -> Self {
        sys_locale::get_locale().and_then(|tag| Self::new(&tag).filter(|_| tag != "POSIX")).unwrap_or_default()
    }

    pub fn tag(self) -> &'static str {
        &self.0.tag
    }

    pub fn week_start(self) -> Weekday {
        self.0.week_start
    }

    pub fn decimal_mark(self) -> char {
        self.0.decimal_mark
    }

    /// How a date is typed, such as `dd.mm.yyyy`.
    pub fn date_pattern(self) -> &'static str {
        &self.0.date_pattern
    }

    pub fn date_order(self) -> Order {
        match self.date_pattern().as_bytes()[0] {
            b'd' => Order::DayFirst,
            b'm' => Order::MonthFirst,
            _ => Order::YearFirst,
        }
    }

    /// `apple` before `Émile` before `Zoe`, and `Room 2` before `Room 10`.
    pub fn compare(self, a: &str, b: &str) -> Ordering {
        self.0.collator.compare(a, b)
    }

    /// Appends bytes that sort as [`Self::compare`] does.
    pub fn sort_key(self, text: &str, key: &mut Vec<u8>) {
        let Ok(()) = self.0.collator.write_sort_key_to(text, key);
    }

    /// `plain` is such as `-1234.50`, and keeps its every digit.
    pub fn number(self, plain: &str, grouped: bool) -> String {
        self.with_formats(|formats| formats.number(plain, grouped))
    }

    /// `currency` is an ISO 4217 code.
    pub fn money(self, plain: &str, currency: &str) -> String {
        self.with_formats(|formats| formats.money(plain, currency))
    }

    /// `plain` is in hundredths already.
    pub fn percent(self, plain: &str) -> String {
        self.with_formats(|formats| formats.percent(plain))
    }

    pub fn date(self, day: civil::Date) -> String {
        self.with_formats(|formats| formats.date(day))
    }

    pub fn month(self, day: civil::Date) -> String {
        self.with_formats(|formats| formats.month(day))
    }

    pub fn datetime(self, local: civil::DateTime) -> String {
        self.with_formats(|formats| formats.datetime(local))
    }

    pub fn time(self, time: civil::Time) -> String {
        self.with_formats(|formats| formats.time(time))
    }

    /// ICU4X's formatters cannot cross threads, so each thread keeps the last that it used.
    fn with_formats<T>(self, work: impl FnOnce(&mut Formats) -> T) -> T {
        thread_local!(static LAST: std::cell::RefCell<Option<(Region, Formats)>> = const { std::cell::RefCell::new(None) });
        LAST.with_borrow_mut(|last| {
            last.take_if(|(region, _)| *region != self);
            let make = || (self, Formats::new(&self.0.locale).expect("they were made once before"));
            work(&mut last.get_or_insert_with(make).1)
        })
    }
}

/// Where the system names no locale, and in examples, so that they pass on any machine.
impl Default for Region {
    fn default() -> Self {
        Self::new("en-GB").expect("ICU4X has British English")
    }
}

impl PartialEq for Region {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Region {}

impl fmt::Debug for Region {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.tag())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelled(tag: &str) -> String {
        let (region, day) = (Region::new(tag).unwrap(), civil::date(2027, 3, 5));
        let all = [
            region.money("-1234567.50", "EUR"),
            region.number("1234.5", true),
            region.percent("25.5"),
            region.datetime(day.at(21, 30, 0, 0)),
            region.month(day),
            region.date_pattern().into(),
            format!("{:?}", region.week_start()),
        ];
        all.join(" | ").replace(['\u{a0}', '\u{202f}'], " ")
    }

    #[test]
    fn each_locale_has_its_own_spellings() {
        assert_eq!(
            spelled("en-GB"),
            "-€1,234,567.50 | 1,234.5 | 25.5% | 5 Mar 2027, 21:30 | Mar 2027 | dd/mm/yyyy | Monday"
        );
        assert_eq!(
            spelled("en-US"),
            "-€1,234,567.50 | 1,234.5 | 25.5% | Mar 5, 2027, 9:30 PM | Mar 2027 | mm/dd/yyyy | Sunday"
        );
        assert_eq!(
            spelled("de-DE"),
            "-1.234.567,50 € | 1.234,5 | 25,5 % | 05.03.2027, 21:30 | 03/2027 | dd.mm.yyyy | Monday"
        );
        assert_eq!(
            spelled("ja-JP"),
            "-€1,234,567.50 | 1,234.5 | 25.5% | 2027/03/05 21:30 | 2027/03 | yyyy/mm/dd | Sunday"
        );
        assert!(spelled("en-IN").starts_with("-€12,34,567.50"));
    }

    #[test]
    fn money_keeps_the_digits_that_its_currency_is_seldom_written_with() {
        assert_eq!(Region::default().money("12.50", "HUF").replace('\u{a0}', " "), "Ft 12.50");
    }

    #[test]
    fn text_sorts_as_in_the_persons_dictionary() {
        let sorted = |tag| {
            let (region, mut names) =
                (Region::new(tag).unwrap(), ["Zoe", "Room 10", "Örjan", "apple", "Room 2", "Émile"]);
            names.sort_by(|a, b| region.compare(a, b));
            let key = |name| {
                let mut key = Vec::new();
                region.sort_key(name, &mut key);
                key
            };
            assert!(names.map(key).is_sorted());
            names.join(",")
        };
        assert_eq!(sorted("en-GB"), "apple,Émile,Örjan,Room 2,Room 10,Zoe");
        assert_eq!(sorted("sv-SE"), "apple,Émile,Room 2,Room 10,Zoe,Örjan");
    }
}
