//! What one column's cells have been, counted in constant space. It keeps every reading open until the last row.

use iso_currency::Currency;
use whittle_locale::read::{self, Mark, Number, Order};

use super::{currency, words::MEASURES};
use crate::{
    block::{Cell, Look, Tag},
    excerpt,
    value::{numbered_date, scaled},
};

pub(super) const MARKS: [Mark; 2] = [Mark::Point, Mark::Comma];
pub(super) const ORDERS: [Order; 3] = [Order::DayFirst, Order::MonthFirst, Order::YearFirst];
const CHOICES: usize = 12;

/// How many cells were of some sort, and the first of them.
#[derive(Default)]
pub(super) struct Seen {
    pub count: u64,
    pub row: u64,
    pub text: String,
}

impl Seen {
    #[inline]
    fn add(&mut self, cell: Cell, row: u64) {
        if self.count == 0 {
            (self.row, self.text) = (row, excerpt(cell.text));
        }
        self.count += 1;
    }
}

#[derive(Default)]
pub(super) struct Tally {
    /// Cells with a value, which placeholders are not.
    pub filled: u64,
    pub placeholders: Seen,
    pub longest: usize,
    /// The different values, up to one more than could be choices.
    distinct: Vec<String>,
    pub links: u64,
    /// Counted only while every cell is one.
    pub times: u64,
    /// Cells that are no number, date or yes and no.
    pub words: Seen,
    pub numbers: Numbers,
    pub dates: Dates,
    pub booleans: u64,
    /// Cells that are 0 or 1.
    pub bits: u64,
}

/// Arrays have an entry for each of [`MARKS`].
#[derive(Default)]
pub(super) struct Numbers {
    pub count: u64,
    /// Cells that only this mark reads.
    pub only: [Seen; 2],
    pub ambiguous: Seen,
    /// The most decimals that a cell needs, and that one is written with.
    pub needed: [u32; 2],
    pub written: [u32; 2],
    sum: [f64; 2],
    /// The sum at the last subtotal.
    earlier: [f64; 2],
    /// Some cell would lose something as a number: zeros, a plus, or digits.
    pub has_code: bool,
    pub has_brackets: bool,
    /// Some cell is too large to be an integer.
    pub has_huge: bool,
    /// Cells that could stand for a date, up to the first that could not.
    pub dates: u64,
    pub percents: u64,
    pub negatives: u64,
    pub positives: u64,
    pub is_money: bool,
    pub currency: Option<Currency>,
    pub other_currency: Seen,
    /// Some cell has a unit that may as well be a measure, as in "6 Ft".
    pub has_measure: bool,
}

/// Arrays have an entry for each of [`ORDERS`].
#[derive(Default)]
pub(super) struct Dates {
    pub count: u64,
    pub has_time: bool,
    /// Cells whose reading depends on the order, and those that each order cannot read.
    pub ordered: u64,
    pub misfits: [Seen; 3],
    pub dotted: u64,
    /// Cells that are different days when the day and the month change places.
    pub ambiguous: Seen,
    pub first: Seen,
    /// Cells with a year of two digits that may well be of the last century.
    pub late: Seen,
    /// Cells such as 9999-12-31, which databases write for "never". It is a day, but too late to be given a time.
    pub endless: Seen,
    /// The earliest and latest year, with the year last and with it first.
    pub years: [Option<(i16, i16)>; 2],
}

impl Tally {
    #[inline]
    pub fn add(&mut self, cell: Cell, row: u64) {
        self.longest = self.longest.max(cell.text.len());
        if self.distinct.len() <= CHOICES && self.longest <= 40 && !self.distinct.iter().any(|seen| seen == cell.text) {
            self.distinct.push(cell.text.to_owned());
        }
        if cell.is_placeholder() {
            return self.placeholders.add(cell, row);
        }
        self.filled += 1;
        // Once a column is plainly text, there is nothing more to learn by parsing it.
        let is_text = cell.tag == Tag::Exact || (self.words.count > 200 && self.words.count * 2 > self.filled);
        if is_text || !self.add_value(cell, row) {
            self.words.add(cell, row);
            self.times += u64::from(self.times + 1 == self.filled && read::time(cell.text).is_some());
            self.links += u64::from(
                (cell.text.starts_with("https://") || cell.text.starts_with("http://")) && !cell.text.contains(' '),
            );
        }
    }

    #[inline]
    fn add_value(&mut self, cell: Cell, row: u64) -> bool {
        // No cell is both, so the likelier is tried first.
        let is_dates = self.dates.count > 0;
        if is_dates && self.dates.add(cell, row) {
            return true;
        }
        if self.numbers.add(cell, row) {
            self.bits += u64::from(matches!(cell.text, "0" | "1"));
            return true;
        }
        let is_boolean = read::boolean(cell.text).is_some();
        self.booleans += u64::from(is_boolean);
        is_boolean || (!is_dates && self.dates.add(cell, row))
    }

    pub fn holds_only_values(&self) -> bool {
        self.filled > 0 && self.words.count == 0
    }

    /// Whether a cell, as each mark reads it, is the sum of the column or of its last section.
    pub fn adds_up_to(&self, readings: [Option<f64>; 2]) -> bool {
        let Numbers { sum, earlier, written, .. } = &self.numbers;
        let is_sum = |at: usize, total: f64| {
            let slack = total.abs() * 1e-10 + if written[at] > 2 { 0.005 } else { 1e-6 };
            total != 0.0 && [sum[at], sum[at] - earlier[at]].iter().any(|sum| (sum - total).abs() <= slack)
        };
        (0..2).any(|at| readings[at].is_some_and(|total| is_sum(at, total)))
    }

    pub fn start_section(&mut self) {
        self.numbers.earlier = self.numbers.sum;
    }

    /// Every different value, if there are few and they are short.
    pub fn distinct(&self) -> &[String] {
        if self.distinct.len() <= CHOICES && self.longest <= 40 { &self.distinct } else { &[] }
    }
}

impl Numbers {
    #[inline]
    fn add(&mut self, cell: Cell, row: u64) -> bool {
        let readings = match (read::number(cell.text, Mark::Point), cell.tag) {
            (point, Tag::Number(_)) => [point, point],
            (Some(point), _) if !point.is_marked => [Some(point), Some(point)],
            (Some(point), _) if !point.is_ambiguous => [Some(point), None],
            (point, _) => [point, read::number(cell.text, Mark::Comma)],
        };
        let Some(number) = readings[0].or(readings[1]) else { return false };
        let look = match (cell.tag, number.currency.map(currency)) {
            (Tag::Number(look), _) => look,
            (_, Some(None)) => return false,
            (_, Some(unit)) => Look::Money(unit),
            _ if number.is_percent => Look::Percent,
            _ => Look::Plain,
        };
        self.count += 1;
        match look {
            Look::Plain => {}
            Look::Percent => self.percents += 1,
            Look::Money(unit) => {
                self.is_money = true;
                self.has_measure |= number.currency.is_some_and(|unit| MEASURES.contains(&unit));
                self.currency = self.currency.or(unit);
                if unit.is_some() && unit != self.currency {
                    self.other_currency.add(cell, row);
                }
            }
        }
        match readings {
            [Some(_), None] => self.only[0].add(cell, row),
            [None, _] => self.only[1].add(cell, row),
            _ if number.is_ambiguous && cell.tag == Tag::Text => self.ambiguous.add(cell, row),
            _ => {}
        }
        for (at, number) in readings.iter().enumerate() {
            let Some(number) = number else { continue };
            let real = number.to_f64();
            self.sum[at] += real;
            if at == 0 || readings[0].is_none() {
                self.negatives += u64::from(real < 0.0);
                self.positives += u64::from(real > 0.0);
            }
            self.has_huge |= real.abs() >= 1e15;
            self.written[at] = self.written[at].max(number.places());
            while self.needed[at] < number.places().min(9) && scaled(number, cell.tag, self.needed[at]).is_none() {
                self.needed[at] += 1;
            }
        }
        self.has_code |= is_code(cell, &number);
        self.has_brackets |= cell.text.ends_with(')');
        if self.dates + 1 == self.count && numbered_date(cell.text).is_some() {
            self.dates += 1;
        }
        true
    }
}

#[inline]
fn is_code(cell: Cell, number: &Number) -> bool {
    let is_whole = !number.is_marked && number.currency.is_none();
    match cell.text.as_bytes() {
        [b'0', b'0'..=b'9', ..] => is_whole || cell.text.len() > 5 && number.places() != 2,
        [b'+', rest @ ..] => is_whole && rest.len() > 6,
        // Data tools write a long id with .0 after it.
        [whole @ .., b'.', b'0'] if whole.len() > 15 => whole.iter().all(u8::is_ascii_digit),
        // 12E345 is a part number. A number with an exponent has a mark or a sign in it.
        bytes
            if is_whole
                && cell.tag == Tag::Text
                && bytes.len() > 3
                && number.places() == 0
                && bytes.contains(&b'E') =>
        {
            !bytes.contains(&b'+')
        }
        bytes => is_whole && bytes.len() > 15 && bytes.iter().filter(|byte| byte.is_ascii_digit()).count() > 15,
    }
}

impl Dates {
    #[inline]
    fn add(&mut self, cell: Cell, row: u64) -> bool {
        let moment = |order| read::moment(cell.text, order);
        let day_first = moment(Order::DayFirst);
        let found = match day_first {
            Some(found) if !found.is_ordered => found,
            None if !cell.text.trim_start().starts_with(|c: char| c.is_ascii_digit() || c.is_uppercase()) => {
                return false;
            }
            _ => {
                // Only a year of two digits can come first, so a long one saves a parse.
                let has_long_year =
                    cell.text.as_bytes().windows(4).take(7).any(|run| run.iter().all(u8::is_ascii_digit));
                let readings =
                    [day_first, moment(Order::MonthFirst), if has_long_year { None } else { moment(Order::YearFirst) }];
                let Some(&found) = readings.iter().flatten().next() else { return false };
                self.ordered += 1;
                self.first.add(cell, row);
                self.dotted += u64::from(cell.text.bytes().take(3).any(|byte| byte == b'.'));
                for (misfits, _) in self.misfits.iter_mut().zip(readings).filter(|(_, reading)| reading.is_none()) {
                    misfits.add(cell, row);
                }
                if readings[0].zip(readings[1]).is_some_and(|(one, other)| one.date != other.date) {
                    self.ambiguous.add(cell, row);
                }
                for (years, reading) in self.years.iter_mut().zip([Some(found), readings[2]]) {
                    let Some(year) = reading.map(|reading| reading.date.year()) else { continue };
                    *years = Some(years.map_or((year, year), |(least, most)| (least.min(year), most.max(year))));
                }
                found
            }
        };
        let year = found.date.year();
        if (2030..2050).contains(&year) && !cell.text.contains(&year.to_string()) {
            self.late.add(cell, row);
        }
        if (year, found.date.month()) == (9999, 12) && found.date.day() >= 29 {
            self.endless.add(cell, row);
        }
        self.count += 1;
        self.has_time |= !found.is_whole_day() || found.offset.is_some();
        true
    }
}
