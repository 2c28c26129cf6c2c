//! Decides each column's type and spelling from its tally, and from the rest of its sheet.

use std::collections::BTreeSet;

use whittle_locale::read::{self, Mark, Order};

use super::{
    currency,
    heading::has_another_meaning,
    readings::{AsDates, AsNumbers, Habits, own_mark, possible_orders},
    tally::{Seen, Tally},
    words::{self, mentions},
};
use crate::{Column, Type, excerpt};

pub(super) fn columns(
    tallies: Vec<(usize, String, &Tally)>,
    delimiter: Option<u8>,
    warnings: &mut Vec<String>,
) -> Vec<Column> {
    let all = || tallies.iter().map(|(_, _, tally)| *tally);
    let numbers = || all().filter(|tally| tally.numbers.count == tally.filled && !tally.numbers.has_code);
    let dates = || all().filter(|tally| tally.dates.count == tally.filled);
    let has_dotted_dates = dates().any(|tally| tally.dates.dotted > 0);
    let has_decimal_commas = numbers().any(|tally| tally.numbers.only[1].count > 0);
    let is_one_row = all().all(|tally| tally.filled < 2);
    let named_currency = |(_, name, tally): &(usize, String, &Tally)| match tally.distinct() {
        [only] if name.to_lowercase().starts_with("cur") => currency(only),
        [only] if (tally.filled > 1 || is_one_row) && !has_another_meaning(only) => currency(only),
        _ => None,
    };
    let habits = Habits {
        mark: unanimous(numbers().filter_map(|tally| own_mark(&tally.numbers))),
        likely_mark: (delimiter == Some(b',') && !has_dotted_dates && !has_decimal_commas).then_some(Mark::Point),
        order: unanimous(dates().filter_map(|tally| unanimous(possible_orders(&tally.dates).into_iter()))),
        currency: unanimous(tallies.iter().filter_map(named_currency)),
    };
    tallies.iter().map(|(at, name, tally)| column(*at, name.clone(), tally, &habits, warnings)).collect()
}

fn unanimous<T: PartialEq>(mut votes: impl Iterator<Item = T>) -> Option<T> {
    votes.next().filter(|first| votes.all(|vote| vote == *first))
}

fn column(at: usize, name: String, tally: &Tally, habits: &Habits, warnings: &mut Vec<String>) -> Column {
    let Tally { numbers, dates, .. } = tally;
    let words = words::words(&name);
    let (as_numbers, as_dates) = (AsNumbers::of(&name, &words, tally, habits), AsDates::of(dates, habits));
    let guess = Guess { tally, words, as_numbers, as_dates };
    let kind = guess.kind();
    guess.doubts(kind, |sentence| warnings.push(format!("In column “{}”, {sentence}", excerpt(&name))));

    let AsNumbers { mark, decimals, unit, is_code, .. } = guess.as_numbers;
    let AsDates { order, ref orders, .. } = guess.as_dates;
    let distinct = tally.distinct();
    let is_choice = kind == Type::Text && distinct.len() > 1 && tally.filled >= (distinct.len() as u64 * 2).max(6);
    let is_tidy = distinct.iter().all(|choice| choice.trim() == choice && !choice.contains(char::is_control));
    let open_date = if dates.ambiguous.count > 0 { &dates.ambiguous } else { &dates.first };
    Column {
        name,
        kind,
        mark,
        order,
        proven: (own_mark(numbers), unanimous(orders.iter().copied())),
        is_negative: numbers.negatives > numbers.positives,
        direction: None,
        has_time: dates.has_time,
        decimals,
        currency: unit.map(|unit| unit.code().to_owned()),
        is_percent: guess.is_all(numbers.percents),
        choices: if is_choice && is_tidy && !is_code { distinct.to_vec() } else { Vec::new() },
        filled: tally.filled + if kind == Type::Text { tally.placeholders.count } else { 0 },
        longest: tally.longest,
        is_link: guess.is_all(tally.links) && tally.placeholders.count == 0,
        is_time_of_day: guess.is_all(tally.times)
            && tally.placeholders.count == 0
            && mentions(&guess.words, words::TIMES_OF_DAY),
        at,
        is_numbered: guess.is_all(numbers.dates),
        open_number: numbers.ambiguous.text.clone(),
        open_date: (open_date.text.clone(), orders.clone()),
    }
}

struct Guess<'a> {
    tally: &'a Tally,
    /// Of the column's name.
    words: Vec<String>,
    as_numbers: AsNumbers<'a>,
    as_dates: AsDates<'a>,
}

impl Guess<'_> {
    fn kind(&self) -> Type {
        let tally @ Tally { numbers, dates, .. } = self.tally;
        let AsNumbers { mark, decimals, written, is_money, unit, is_code, odd, .. } = self.as_numbers;
        if self.is_like_a_date() {
            Type::Text
        } else if self.is_all(dates.count) && self.as_dates.odd.is_none() {
            if dates.has_time { Type::Datetime } else { Type::Date }
        } else if self.is_all(numbers.dates) && mentions(&self.words, words::DATES) {
            Type::Date
        } else if self.is_all(numbers.count) && odd.is_none() && !is_code {
            match decimals <= unit.and_then(|unit| unit.exponent()).map_or(2, u32::from) || mark.is_none() {
                _ if numbers.percents > 0 => Type::Real,
                true if is_money && !numbers.has_huge => Type::Money,
                // Data tools write 3 as 3.0.
                _ if written <= 1 && decimals == 0 => Type::Integer,
                _ => Type::Real,
            }
        } else if tally.booleans > 0 && self.is_all(tally.booleans + tally.bits) && !is_codes(tally) {
            Type::Boolean
        } else {
            Type::Text
        }
    }

    /// Tells of each cell that may not be read as the person expects.
    fn doubts(&self, kind: Type, mut warn: impl FnMut(String)) {
        let tally @ Tally { numbers, dates, .. } = self.tally;
        let is_mostly = |count| count * 3 >= tally.filled * 2;
        let odd_word = Some(&tally.words).filter(|seen| seen.count > 0);
        let odd = match kind {
            Type::Text if is_mostly(dates.count) && !self.is_like_a_date() => {
                odd_word.or(self.as_dates.odd).map(|seen| (seen, "a date like the others"))
            }
            Type::Text if is_mostly(numbers.count) && !self.as_numbers.is_code => {
                odd_word.or(self.as_numbers.odd).map(|seen| (seen, "a number like the others"))
            }
            _ => None,
        };
        if let Some((Seen { row, text, .. }, what)) = odd {
            warn(format!("“{text}” in row {row} is not {what}."));
        }
        if kind != Type::Text && tally.placeholders.count > 0 {
            let Seen { count, row, text } = &tally.placeholders;
            let more = if *count > 1 { format!(", with {} more like it", count - 1) } else { String::new() };
            warn(format!("“{text}” in row {row} is read as empty{more}."));
        }
        if kind == Type::Date && self.is_all(numbers.dates) && tally.longest == 5 {
            warn("the numbers are read as a spreadsheet's dates, in which 46023 is 1 January 2026.".to_owned());
        }
        if matches!(kind, Type::Date | Type::Datetime)
            && let Some(late) = self
                .as_dates
                .order
                .filter(|&order| order != Order::YearFirst)
                .and_then(|order| read::moment(&dates.late.text, order))
        {
            let Seen { row, text, .. } = &dates.late;
            warn(format!(
                "“{text}” in row {row} is read as {}. For an earlier year, write all four digits.",
                late.date.year()
            ));
        }
        if kind == Type::Real && numbers.percents > 0 && !self.is_all(numbers.percents) {
            warn("only some numbers have a % sign. 5% is read as 0.05, and 5 as 5.".to_owned());
        }
        if self.as_numbers.is_mark_assumed && kind != Type::Text {
            let read = read::number(&numbers.ambiguous.text, Mark::Point).map_or(0.0, |number| number.to_f64());
            warn(format!("“{}” is read as {read}, as is usual where commas part the cells.", numbers.ambiguous.text));
        }
    }

    /// A sort code, 20-11-22, or a version, 1.2.10.
    fn is_like_a_date(&self) -> bool {
        self.as_numbers.is_named_code
            && self.tally.dates.ordered > 0
            && self.tally.longest <= 8
            && !mentions(&self.words, words::DATES)
    }

    fn is_all(&self, count: u64) -> bool {
        count == self.tally.filled && count > 0
    }
}

/// Initials, provinces, countries and languages are not yes and no: F alone, X and Y, ON, or NO and SI.
fn is_codes(tally: &Tally) -> bool {
    let is_in_one_case = |text: &str| {
        text.bytes().all(|byte| byte.is_ascii_uppercase()) || text.bytes().all(|byte| byte.is_ascii_lowercase())
    };
    let mut values = tally.distinct().iter().map(|text| text.trim()).filter(|text| read::boolean(text).is_some());
    let letters: BTreeSet<_> = values.clone().map(str::to_lowercase).collect();
    let is_usual = matches!(Vec::from_iter(letters).join(" ").as_str(), "n y" | "f t" | "x" | "");
    values.all(|text| text.len() <= 2 && is_in_one_case(text)) && !is_usual
}
