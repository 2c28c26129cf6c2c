//! Decides each column's type and spelling from its tally, and from the rest of its sheet.

use std::slice;

use iso_currency::Currency;
use whittle_locale::read::{self, Mark, Order};

use super::{
    currency,
    tally::{Dates, MARKS, Numbers, ORDERS, Seen, Tally},
    words::{self, mentions},
};
use crate::{Column, Type, excerpt};

/// What the sheet as a whole suggests, for a column that does not tell by itself.
struct Habits {
    mark: Option<Mark>,
    /// Where commas part the cells, a point is nearly always the decimal mark.
    likely_mark: Option<Mark>,
    order: Option<Order>,
    /// From a column that names the same currency in every row.
    currency: Option<Currency>,
}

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
    let named_currency = |(_, name, tally): &(usize, String, &Tally)| match tally.distinct() {
        [only] if tally.filled > 1 || name.to_lowercase().starts_with("cur") => currency(only),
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

fn own_mark(numbers: &Numbers) -> Option<Mark> {
    let [points, commas] = [0, 1].map(|at| numbers.only[at].count);
    (points + commas > 0).then_some(if commas > points { Mark::Comma } else { Mark::Point })
}

/// The orders that read the most cells.
fn possible_orders(dates: &Dates) -> Vec<Order> {
    let misfits = [0, 1, 2].map(|at| dates.misfits[at].count);
    let fewest = misfits.into_iter().min().unwrap_or(0);
    let [is_day_first, is_month_first, fits_year_first] = misfits.map(|count| count == fewest);
    // 13/01/26 could be a day of 2013. That is worth a question only if it makes the years lie closer together.
    let [last, first] = dates.years.map(|years| years.map_or(0, |(least, most)| most - least));
    let is_year_first = fits_year_first && (!(is_day_first || is_month_first) || (first <= 1 && last > first + 1));
    // Nobody who puts the month first writes dates with dots.
    let is_month_first = is_month_first && !(is_day_first && dates.dotted == dates.ordered);
    let possible = ORDERS.into_iter().zip([is_day_first, is_month_first, is_year_first]);
    possible.filter(|&(_, is_possible)| is_possible && dates.ordered > 0).map(|(order, _)| order).collect()
}

fn column(at: usize, name: String, tally: &Tally, habits: &Habits, warnings: &mut Vec<String>) -> Column {
    let Tally { numbers, dates, .. } = tally;
    let words = words::words(&name);
    let mut warn = |sentence: String| warnings.push(format!("In column “{}”, {sentence}", excerpt(&name)));

    let unit_in_name = words.iter().skip(1).find_map(|word| currency(word));
    let unit_in_name = unit_in_name.filter(|_| name.contains(['(', '[', '€', '£', '$']) || name != name.to_uppercase());
    let unit = numbers.currency.or(unit_in_name);
    let is_named = |list| mentions(&words, list) && !mentions(&words, words::NOT_MONEY);

    let mut mark = own_mark(numbers).or((numbers.ambiguous.count == 0).then_some(Mark::Point)).or(habits.mark);
    let is_english_money = matches!(numbers.currency, Some(Currency::GBP | Currency::JPY | Currency::INR))
        || (numbers.currency == Some(Currency::USD) && numbers.ambiguous.text.contains(','));
    // Nobody writes fifteen euros as 15.000, whatever parts the cells.
    let is_round_sum = (unit.is_some() || is_named(words::MONEY) || is_named(words::PERHAPS_MONEY))
        && numbers.ambiguous.text.contains('.')
        && numbers.needed[0] < 3;
    let likely_mark = habits.likely_mark.filter(|_| !is_round_sum);
    let is_mark_assumed = mark.is_none() && !is_english_money && likely_mark.is_some();
    mark = mark.or(is_english_money.then_some(Mark::Point)).or(likely_mark);

    let orders = possible_orders(dates);
    let is_open = orders.len() > 1 && (dates.ambiguous.count > 0 || orders.contains(&Order::YearFirst));
    let order = match habits.order.filter(|order| orders.contains(order)) {
        None if !is_open => orders.first().copied().or(Some(Order::DayFirst)),
        habit => habit,
    };

    let by_mark = |values: [u32; 2]| {
        MARKS.iter().position(|&one| Some(one) == mark).map_or(values[0].max(values[1]), |at| values[at])
    };
    let (decimals, written) = (by_mark(numbers.needed), by_mark(numbers.written));
    let is_money = numbers.is_money
        || unit.is_some()
        || (!mentions(&words, words::NOT_MONEY)
            && (mentions(&words, words::MONEY)
                || (written > 0 && mentions(&words, words::PERHAPS_MONEY))
                || (written == 2 && (numbers.has_brackets || habits.currency.is_some()))));
    let unit = unit.or(habits.currency.filter(|_| is_money));

    // The first cell that keeps a column of numbers or dates from being one.
    let odd_number = [&numbers.only[usize::from(mark != Some(Mark::Comma))], &numbers.other_currency]
        .into_iter()
        .find(|seen| seen.count > 0);
    let odd_date = ORDERS
        .iter()
        .position(|order| Some(order) == orders.first())
        .map(|at| &dates.misfits[at])
        .filter(|seen| seen.count > 0);
    let is_all = |count| count == tally.filled && count > 0;
    let is_numbered = is_all(numbers.dates);
    let is_serial = matches!(&words[..], [_, .., last] if mentions(slice::from_ref(last), words::NUMBERED))
        && written == 0
        && tally.longest > 4;
    let is_named_code = (is_serial || mentions(&words, words::CODES)) && !is_money;
    let is_code = numbers.has_code || (numbers.has_huge && decimals == 0) || is_named_code;
    // A sort code, 20-11-22, or a version, 1.2.10.
    let is_like_a_date = is_named_code && dates.ordered > 0 && tally.longest <= 8 && !mentions(&words, words::DATES);
    let kind = if is_like_a_date {
        Type::Text
    } else if is_all(dates.count) && odd_date.is_none() {
        if dates.has_time { Type::Datetime } else { Type::Date }
    } else if is_numbered && mentions(&words, words::DATES) {
        Type::Date
    } else if is_all(numbers.count) && odd_number.is_none() && !is_code {
        match decimals <= unit.and_then(|unit| unit.exponent()).map_or(2, u32::from) || mark.is_none() {
            _ if numbers.percents > 0 => Type::Real,
            true if is_money && !numbers.has_huge => Type::Money,
            // Data tools write 3 as 3.0.
            _ if written <= 1 && decimals == 0 => Type::Integer,
            _ => Type::Real,
        }
    } else if tally.booleans > 0 && is_all(tally.booleans + tally.bits) && !is_initials(tally) {
        Type::Boolean
    } else {
        Type::Text
    };

    let is_mostly = |count| count * 3 >= tally.filled * 2;
    let odd_word = Some(&tally.words).filter(|seen| seen.count > 0);
    let odd = match kind {
        Type::Text if is_mostly(dates.count) && !is_like_a_date => {
            odd_word.or(odd_date).map(|seen| (seen, "a date like the others"))
        }
        Type::Text if is_mostly(numbers.count) && !is_code => {
            odd_word.or(odd_number).map(|seen| (seen, "a number like the others"))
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
    if kind == Type::Date && is_numbered && tally.longest == 5 {
        warn("the numbers are read as a spreadsheet's dates, in which 46023 is 1 January 2026.".to_owned());
    }
    if matches!(kind, Type::Date | Type::Datetime)
        && let Some(late) =
            order.filter(|&order| order != Order::YearFirst).and_then(|order| read::moment(&dates.late.text, order))
    {
        let Seen { row, text, .. } = &dates.late;
        warn(format!(
            "“{text}” in row {row} is read as {}. For an earlier year, write all four digits.",
            late.date.year()
        ));
    }
    if kind == Type::Real && numbers.percents > 0 && !is_all(numbers.percents) {
        warn("only some numbers have a % sign. 5% is read as 0.05, and 5 as 5.".to_owned());
    }
    if is_mark_assumed && kind != Type::Text {
        let read = read::number(&numbers.ambiguous.text, Mark::Point).map_or(0.0, |number| number.to_f64());
        warn(format!("“{}” is read as {read}, as is usual where commas part the cells.", numbers.ambiguous.text));
    }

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
        is_percent: is_all(numbers.percents),
        choices: if is_choice && is_tidy && !is_code { distinct.to_vec() } else { Vec::new() },
        filled: tally.filled + if kind == Type::Text { tally.placeholders.count } else { 0 },
        longest: tally.longest,
        is_link: is_all(tally.links) && tally.placeholders.count == 0,
        is_time_of_day: is_all(tally.times) && tally.placeholders.count == 0 && mentions(&words, words::TIMES_OF_DAY),
        at,
        is_numbered,
        open_number: numbers.ambiguous.text.clone(),
        open_date: (open_date.text.clone(), orders),
    }
}

/// A column of nothing but F, or of X and Y, is not yes and no.
fn is_initials(tally: &Tally) -> bool {
    let mut letters: Vec<_> = tally
        .distinct()
        .iter()
        .filter(|text| text.len() == 1 && *text != "-")
        .map(|text| text.to_lowercase())
        .collect();
    letters.sort();
    letters.dedup();
    letters.len() == tally.distinct().len() && !matches!(letters.concat().as_str(), "ny" | "ft" | "x" | "")
}
