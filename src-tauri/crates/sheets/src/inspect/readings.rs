//! How a column would be read if it held numbers, and if it held dates.

use std::slice;

use iso_currency::Currency;
use whittle_locale::read::{Mark, Order};

use super::{
    heading::Heading,
    tally::{Dates, MARKS, Numbers, ORDERS, Seen, Tally},
    words::{self, mentions},
};

/// What the sheet as a whole suggests, for a column that does not tell by itself.
pub(super) struct Habits {
    pub mark: Option<Mark>,
    /// Where commas part the cells, a point is nearly always the decimal mark.
    pub likely_mark: Option<Mark>,
    pub order: Option<Order>,
    /// From a column that names the same currency in every row.
    pub currency: Option<Currency>,
}

pub(super) struct AsNumbers<'a> {
    pub mark: Option<Mark>,
    pub is_mark_assumed: bool,
    /// The decimal places that the values need.
    pub decimals: u32,
    /// The decimal places that the cells show.
    pub written: u32,
    pub is_money: bool,
    pub unit: Option<Currency>,
    pub is_named_code: bool,
    pub is_code: bool,
    /// The first cell that keeps it from being a column of numbers.
    pub odd: Option<&'a Seen>,
}

pub(super) struct AsDates<'a> {
    /// None if the person has to be asked.
    pub order: Option<Order>,
    pub orders: Vec<Order>,
    /// The first cell that keeps it from being a column of dates.
    pub odd: Option<&'a Seen>,
}

impl<'a> AsNumbers<'a> {
    pub fn of(name: &str, words: &[String], tally: &'a Tally, habits: &Habits) -> Self {
        let numbers = &tally.numbers;
        let heading = Heading::new(name, words);
        let unit = numbers.currency.or(heading.unit);

        let mut mark = own_mark(numbers).or((numbers.ambiguous.count == 0).then_some(Mark::Point)).or(habits.mark);
        let is_english_money = matches!(numbers.currency, Some(Currency::GBP | Currency::JPY | Currency::INR))
            || (numbers.currency == Some(Currency::USD) && numbers.ambiguous.text.contains(','));
        // Nobody writes fifteen euros as 15.000, whatever parts the cells.
        let is_round_sum = (unit.is_some() || heading.hints_at_money())
            && numbers.ambiguous.text.contains('.')
            && numbers.needed[0] < 3;
        let likely_mark = habits.likely_mark.filter(|_| !is_round_sum);
        let is_mark_assumed = mark.is_none() && !is_english_money && likely_mark.is_some();
        mark = mark.or(is_english_money.then_some(Mark::Point)).or(likely_mark);

        let by_mark = |values: [u32; 2]| {
            MARKS.iter().position(|&one| Some(one) == mark).map_or(values[0].max(values[1]), |at| values[at])
        };
        let (decimals, written) = (by_mark(numbers.needed), by_mark(numbers.written));
        let is_money = numbers.is_money
            || unit.is_some()
            || heading.names_money(written)
            || (written == 2
                && (numbers.has_brackets || habits.currency.is_some())
                && !mentions(words, words::NOT_MONEY));
        let unit = unit.or(habits.currency.filter(|_| is_money));

        let odd = [&numbers.only[usize::from(mark != Some(Mark::Comma))], &numbers.other_currency]
            .into_iter()
            .find(|seen| seen.count > 0);
        let is_serial = matches!(words, [_, .., last] if mentions(slice::from_ref(last), words::NUMBERED))
            && written == 0
            && tally.longest > 4;
        let is_named_code = (is_serial || mentions(words, words::CODES)) && !is_money;
        // As a number, "2 CUP" would lose its unit.
        let is_measured = numbers.has_measure && !heading.names_money(0);
        let is_code = numbers.has_code || is_measured || (numbers.has_huge && decimals == 0) || is_named_code;

        Self { mark, is_mark_assumed, decimals, written, is_money, unit, is_named_code, is_code, odd }
    }
}

impl<'a> AsDates<'a> {
    pub fn of(dates: &'a Dates, habits: &Habits) -> Self {
        let orders = possible_orders(dates);
        let is_open = orders.len() > 1 && (dates.ambiguous.count > 0 || orders.contains(&Order::YearFirst));
        let order = match habits.order.filter(|order| orders.contains(order)) {
            None if !is_open => orders.first().copied().or(Some(Order::DayFirst)),
            habit => habit,
        };
        let odd = ORDERS
            .iter()
            .position(|order| Some(order) == orders.first())
            .map(|at| &dates.misfits[at])
            .filter(|seen| seen.count > 0)
            .or(Some(&dates.endless).filter(|seen| seen.count > 0 && dates.has_time));

        Self { order, orders, odd }
    }
}

pub(super) fn own_mark(numbers: &Numbers) -> Option<Mark> {
    let [points, commas] = [0, 1].map(|at| numbers.only[at].count);
    (points + commas > 0).then_some(if commas > points { Mark::Comma } else { Mark::Point })
}

/// The orders that read the most cells.
pub(super) fn possible_orders(dates: &Dates) -> Vec<Order> {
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
