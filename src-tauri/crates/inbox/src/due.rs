//! Due dates as people type them: `fri`, `in 2 weeks`, `15 March`, alone or at either end of a sentence.

use jiff::{
    Span, ToSpan,
    civil::{Date, Weekday},
};
use whittle_locale::read;

use crate::calendar::Calendar;

const MOST_WORDS: usize = 6;
/// These lead to a date, and go with it.
const LEADS: [&str; 9] = ["by", "on", "due", "before", "until", "for", "bis", "am", "pour"];
/// After one of these, a day is what the sentence is about: "Type up the notes from Monday".
const SUBJECTS: [&str; 16] = [
    "a", "about", "after", "and", "each", "every", "from", "last", "my", "next", "of", "or", "since", "the", "this",
    "to",
];
const NO_DATE: [&str; 5] = ["", "none", "never", "no date", "someday"];
const COUNTS: [&str; 12] =
    ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];

impl Calendar {
    /// The whole of `typed` as a day. The outer `None` is for what cannot be read, and the inner for "no date".
    pub(crate) fn read(&self, typed: &str) -> Option<Option<Date>> {
        let lower = typed.to_lowercase();
        let words: Vec<_> = lower.trim_end().trim_end_matches('.').split_whitespace().collect();
        if NO_DATE.contains(&words.join(" ").as_str()) {
            return Some(None);
        }
        let words = &words[words.iter().take_while(|word| LEADS.contains(word)).count()..];
        self.day(&words[..words.len() - time_words(words)]).or_else(|| self.day(words)).map(Some)
    }

    /// A sentence's date, and the rest of it. A time of day stays in the words, since only days fall due.
    pub(crate) fn split(&self, sentence: &str) -> Option<(String, Date)> {
        let words: Vec<_> = sentence.split_whitespace().collect();
        let lower: Vec<_> =
            words.iter().map(|word| word.trim_end_matches([',', '.', '!', ':']).to_lowercase()).collect();
        let lower: Vec<_> = lower.iter().map(String::as_str).collect();
        let end = lower.len() - time_words(&lower);
        let at_end = (end.saturating_sub(MOST_WORDS).max(1)..end).find_map(|start| {
            let is_lead = |&at: &usize| match lower[at] {
                // "At 9 am tomorrow", and "Turn the heating on tomorrow".
                "am" => !is_number(lower[at - 1]),
                "on" => !matches!(lower[start], "today" | "tonight" | "tomorrow"),
                word => LEADS.contains(&word),
            };
            let leads = (1..start).rev().take_while(is_lead).count();
            let (phrase, before) = (&lower[start..end], lower[start - 1]);
            // "For 3 days" is how long, "for 3.11" a version, and "for Tom" a person.
            let is_other = self.distance(phrase).is_some()
                || (before == "for" && is_number(phrase[0]))
                || matches!(phrase, ["tom" | "tod"]);
            let is_sure = leads > 0 && !is_other;
            let is_meant = is_sure || !(could_be_other(phrase) || SUBJECTS.contains(&before));
            let day = self.day(phrase).filter(|_| is_meant)?;
            let kept = words[..start - leads].join(" ");
            let time = match lower[end..] {
                ["night"] => "at night".to_owned(),
                [part @ ("morning" | "afternoon" | "evening")] => format!("in the {part}"),
                _ => words[end..].join(" "),
            };
            let kept = [kept.trim_end_matches([',', ':', '-', '–', ' ']), &time].join(" ");
            Some((kept.trim().to_owned(), day))
        });
        // "Friday: call Ann" has a date, and "Friday night menu" has none.
        let at_start = || {
            let end = (1..words.len().min(MOST_WORDS)).find(|&end| words[end - 1].ends_with([':', ',']));
            let end = end.or(matches!(lower[..], ["today" | "tonight" | "tomorrow", _, ..]).then_some(1))?;
            let day = self.day(&lower[..end]).filter(|_| !could_be_other(&lower[..end]))?;
            Some((words[end..].join(" "), day))
        };
        at_end.or_else(at_start).filter(|(kept, _)| !kept.is_empty())
    }

    fn day(&self, words: &[&str]) -> Option<Date> {
        let (today, next_week) = (self.today, self.week_end().tomorrow().ok()?);
        let after = |span: Span| today.checked_add(span).ok();
        match words {
            ["today" | "tod" | "tonight" | "eod" | "heute" | "aujourd'hui" | "aujourd’hui" | "hoy"]
            | ["this", "morning" | "afternoon" | "evening"] => Some(today),
            ["tomorrow" | "tom" | "tmr" | "tmrw" | "morgen" | "demain" | "mañana"] => after(1.day()),
            ["übermorgen" | "après-demain"] | ["pasado", "mañana"] | ["day", "after", "tomorrow"] => after(2.days()),
            ["yesterday"] => after(-1.day()),
            ["weekend"] | ["this" | "the", "weekend"] if today.weekday() == Weekday::Sunday => Some(today),
            ["weekend"] | ["this" | "the", "weekend"] => first(Weekday::Saturday, today),
            ["next", "weekend"] => first(Weekday::Saturday, next_week),
            ["next", "week"] => first(Weekday::Monday, next_week),
            ["next", "month"] => today.last_of_month().tomorrow().ok(),
            ["next", "year"] => today.last_of_year().tomorrow().ok(),
            ["eow"] | ["this", "week"] => self.end_of(&["week"]),
            ["eom"] | ["this", "month"] => self.end_of(&["month"]),
            ["end", "of", "the" | "this", period @ ..] | ["end", "of", period @ ..] => self.end_of(period),
            ["the", rest @ ..] if rest.len() < MOST_WORDS => self.day(rest),
            ["next", name] | [name, "next", "week"] | ["next", "week", name] => first(read::weekday(name)?, next_week),
            ["in", count, unit] | [count, unit, "from", "now" | "today"] => after(span(count, unit)?),
            ["this", name] | [name] if read::weekday(name).is_some() => first(read::weekday(name)?, today),
            _ => self.distance(words).and_then(after).or_else(|| self.dated(&words.join(" "))),
        }
    }

    fn end_of(&self, period: &[&str]) -> Option<Date> {
        match period {
            ["day"] => Some(self.today),
            ["week"] => Some(first(Weekday::Friday, self.today)?.min(self.week_end())),
            ["next", "week"] => first(Weekday::Friday, self.week_end().tomorrow().ok()?),
            ["month"] => Some(self.today.last_of_month()),
            ["next", "month"] => Some(self.today.last_of_month().tomorrow().ok()?.last_of_month()),
            ["year"] => Some(self.today.last_of_year()),
            [month] if month.chars().all(char::is_alphabetic) => {
                let from_the_first = Self { today: self.today.first_of_month(), ..*self };
                Some(from_the_first.dated(&format!("1 {month}"))?.last_of_month())
            }
            _ => None,
        }
    }

    /// `3 days`, `+3d` and `2w`.
    fn distance(&self, words: &[&str]) -> Option<Span> {
        match words {
            [count, unit] => span(count, unit),
            [short] => {
                let short = short.trim_start_matches('+');
                let (count, unit) = short.split_at(short.find(char::is_alphabetic)?);
                span(count, unit)
            }
            _ => None,
        }
    }

    /// With no year, or no month either, it is the next such day.
    fn dated(&self, text: &str) -> Option<Date> {
        let (today, order) = (self.today, self.region.date_order());
        let ordinal = ["st", "nd", "rd", "th"].iter().find_map(|ending| text.strip_suffix(ending)?.parse::<i8>().ok());
        if let Some(day) = ordinal {
            let months = today.first_of_month().series(1.month()).take(3);
            return months.filter_map(|month| month.with().day(day).build().ok()).find(|day| *day >= today);
        }
        // The next 29 February can be eight years off.
        let mut coming = (today.year()..today.year() + 9).filter_map(|year| read::moment_in(year, text, order));
        let read = read::moment(text, order).or_else(|| coming.find(|moment| moment.date >= today));
        read.filter(|moment| moment.time.is_none() && moment.date.year() >= 1000).map(|moment| moment.date)
    }
}

/// The first such weekday, counting `from` itself.
fn first(weekday: Weekday, from: Date) -> Option<Date> {
    from.yesterday().ok()?.nth_weekday(1, weekday).ok()
}

fn span(count: &str, unit: &str) -> Option<Span> {
    let spelt = COUNTS.iter().position(|word| *word == count || (count == "a" && *word == "one"));
    let count =
        spelt.map(|at| at as i32 + 1).or_else(|| count.parse().ok().filter(|count| (0..1000).contains(count)))?;
    match unit {
        "d" | "day" | "days" | "tagen" => Some(count.days()),
        "w" | "wk" | "wks" | "week" | "weeks" | "wochen" => Some(count.weeks()),
        "fortnight" => Some((2 * count).weeks()),
        "m" | "mo" | "month" | "months" | "monaten" => Some(count.months()),
        "y" | "year" | "years" => Some(count.years()),
        _ => None,
    }
}

/// In a sentence these are dates only after a word such as "by": "Call Tom", "Upgrade to 3.11", "Book 3 days".
fn could_be_other(phrase: &[&str]) -> bool {
    match phrase {
        [word] if is_number(word) => {
            !word.split(['-', '/', '.']).any(|part| part.parse::<u16>().is_ok_and(|year| year > 999))
        }
        [word] => ["tom", "tod", "sat", "sun", "wed", "weekend", "yesterday"].contains(word),
        [count, unit] if span(count, unit).is_some() => true,
        ["the", ..] => true,
        _ => false,
    }
}

fn is_number(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit())
}

/// How many words at the end are a time of day, such as `at 3 pm`.
fn time_words(words: &[&str]) -> usize {
    let is_clock = |word: &str| {
        let digits = word.trim_end_matches("am").trim_end_matches("pm");
        !digits.is_empty() && digits.chars().all(|c| c.is_ascii_digit() || c == ':' || c == '.')
    };
    let count = match words {
        [.., clock, "am" | "pm" | "uhr"] if is_clock(clock) => 2,
        [.., "at", clock] if is_clock(clock) || *clock == "noon" => 1,
        [.., clock] if is_clock(clock) && clock.contains([':', 'm']) => 1,
        [.., before, "morning" | "afternoon" | "evening" | "night"] if *before != "this" => 1,
        _ => return 0,
    };
    count + usize::from(matches!(words[..words.len() - count], [.., "at" | "um" | "à"]))
}
