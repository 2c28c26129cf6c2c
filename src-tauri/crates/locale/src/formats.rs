//! One locale's ICU4X formatters.

use icu_calendar::{Date, Gregorian};
use icu_datetime::{
    FixedCalendarDateTimeFormatter, NoCalendarFormatter,
    fieldsets::{T, YM, YMD, YMDT},
    input::{DateTime, Time},
    options::YearStyle,
};
use icu_decimal::{DecimalFormatter, input::Decimal, options::GroupingStrategy};
use icu_experimental::dimension::{currency::formatter::CurrencyFormatter, percent::formatter::PercentFormatter};
use icu_locale_core::Locale;
use jiff::civil;

type Calendar<Fields> = FixedCalendarDateTimeFormatter<Gregorian, Fields>;

pub(crate) struct Formats {
    locale: Locale,
    grouped: DecimalFormatter,
    ungrouped: DecimalFormatter,
    percent: PercentFormatter<DecimalFormatter>,
    /// The last currency, and how one of it is written: above zero, then below.
    currency: Option<(String, [String; 2])>,
    date: Calendar<YMD>,
    numeric_date: Calendar<YMD>,
    month: Calendar<YM>,
    datetime: Calendar<YMDT>,
    time: NoCalendarFormatter<T>,
}

impl Formats {
    pub fn new(locale: &Locale) -> Option<Self> {
        Some(Self {
            locale: locale.clone(),
            grouped: DecimalFormatter::try_new(locale.into(), Default::default()).ok()?,
            ungrouped: DecimalFormatter::try_new(locale.into(), GroupingStrategy::Never.into()).ok()?,
            percent: PercentFormatter::try_new(locale.into(), Default::default()).ok()?,
            currency: None,
            date: Calendar::try_new(locale.into(), YMD::medium()).ok()?,
            numeric_date: Calendar::try_new(locale.into(), YMD::short().with_year_style(YearStyle::Full)).ok()?,
            month: Calendar::try_new(locale.into(), YM::medium()).ok()?,
            datetime: Calendar::try_new(locale.into(), YMD::medium().with_time_hm()).ok()?,
            time: NoCalendarFormatter::try_new(locale.into(), T::hm()).ok()?,
        })
    }

    pub fn number(&self, plain: &str, grouped: bool) -> String {
        let formatter = if grouped { &self.grouped } else { &self.ungrouped };
        plain.parse().map_or_else(|_| plain.to_owned(), |number| formatter.format(&number).to_string())
    }

    pub fn percent(&self, plain: &str) -> String {
        plain.parse().map_or_else(|_| plain.to_owned(), |number| self.percent.format(&number).to_string())
    }

    /// Only the sign and symbol come from CLDR's pattern, which would round some currencies to fewer digits than are stored.
    pub fn money(&mut self, plain: &str, currency: &str) -> String {
        let digits = self.number(plain.trim_start_matches('-'), true);
        self.currency.take_if(|(code, _)| code != currency);
        let (_, ones) = self.currency.get_or_insert_with(|| {
            let code = currency.to_lowercase().parse().ok();
            let formatter = code.and_then(|code| {
                CurrencyFormatter::try_new_symbol_narrow((&self.locale).into(), code, Default::default()).ok()
            });
            let write = |one: i8| match &formatter {
                Some(formatter) => formatter.format_fixed_decimal(&Decimal::from(one)).to_string(),
                None => format!("{one} {currency}"),
            };
            (currency.to_owned(), [write(1), write(-1)])
        });
        let (before, after) = around_digits(&ones[usize::from(plain.starts_with('-'))]);
        format!("{before}{digits}{after}")
    }

    pub fn date(&self, day: civil::Date) -> String {
        self.date.format(&gregorian(day)).to_string()
    }

    pub fn month(&self, day: civil::Date) -> String {
        self.month.format(&gregorian(day)).to_string()
    }

    pub fn datetime(&self, local: civil::DateTime) -> String {
        self.datetime.format(&DateTime { date: gregorian(local.date()), time: clock(local.time()) }).to_string()
    }

    pub fn time(&self, time: civil::Time) -> String {
        self.time.format(&clock(time)).to_string()
    }

    /// The locale's order and separator, without the words and spaces that some add.
    pub fn date_pattern(&self) -> String {
        let sample = self.numeric_date.format(&gregorian(civil::date(2034, 11, 25))).to_string();
        let mut parts = [("25", "dd"), ("11", "mm"), ("2034", "yyyy")];
        parts.sort_by_key(|(digits, _)| sample.find(digits));
        let separator = sample.matches(['.', '/', '-']).next().unwrap_or("/");
        parts.map(|(_, letters)| letters).join(separator)
    }
}

fn around_digits(text: &str) -> (&str, &str) {
    let is_digit = |c: char| c.is_ascii_digit();
    (text.split(is_digit).next().unwrap_or_default(), text.rsplit(is_digit).next().unwrap_or_default())
}

fn clock(time: civil::Time) -> Time {
    Time::try_new(time.hour() as u8, time.minute() as u8, 0, 0).expect("it is a time of day")
}

fn gregorian(day: civil::Date) -> Date<Gregorian> {
    Date::try_new_gregorian(day.year().into(), day.month() as u8, day.day() as u8).expect("both have the same days")
}
