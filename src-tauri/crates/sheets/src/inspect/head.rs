//! Finds where the table starts, below any titles, and whether its first row is a header.

use whittle_locale::read::{self, Mark, Order};

use super::currency;
use crate::block::{Cell, Row, Tag};

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Words,
    Year,
    Number,
    Date,
    Boolean,
}

fn class(cell: Cell) -> Class {
    let is_number = |mark| {
        read::number(cell.text, mark).is_some_and(|number| number.currency.is_none_or(|unit| currency(unit).is_some()))
    };
    if cell.tag == Tag::Exact {
        Class::Words
    } else if cell.text.parse().is_ok_and(|year: u16| (1900..2100).contains(&year)) {
        Class::Year
    } else if is_number(Mark::Point) || is_number(Mark::Comma) {
        Class::Number
    } else if read::moment(cell.text, Order::DayFirst).or_else(|| read::moment(cell.text, Order::MonthFirst)).is_some()
    {
        Class::Date
    } else if cell.text.eq_ignore_ascii_case("true") || cell.text.eq_ignore_ascii_case("false") {
        Class::Boolean
    } else {
        Class::Words
    }
}

/// A row, reduced to what tells a title from a header from data.
struct Line {
    classes: Vec<Option<Class>>,
    filled: usize,
    is_after_gap: bool,
    is_comment: bool,
    fields: Option<usize>,
}

/// Whether the first of `rows` only gives the units of the numbers below it, as in `,kg,(EUR)`.
pub(super) fn is_units(rows: &[Row]) -> bool {
    const UNITS: [&str; 16] =
        ["%", "kg", "g", "lb", "km", "m", "cm", "mm", "l", "ml", "h", "min", "s", "°C", "kWh", "pcs"];
    let [first, below @ ..] = rows else { return false };
    let is_unit = |(column, cell): (usize, Cell)| {
        let is_bracketed =
            cell.text.starts_with(['(', '[']) && cell.text.ends_with([')', ']']) && class(cell) == Class::Words;
        let mut cells = below.iter().map(|row| row.get(column)).filter(Cell::is_filled).peekable();
        cell.text.len() <= 8
            && (is_bracketed || UNITS.contains(&cell.text) || currency(cell.text).is_some())
            && cells.peek().is_some()
            && cells.all(|cell| matches!(class(cell), Class::Number | Class::Year))
    };
    let mut cells = first.filled().filter(|(_, cell)| !cell.is_placeholder()).peekable();
    first.get(0).tag == Tag::Empty && cells.peek().is_some() && cells.all(is_unit)
}

/// The place of the table's first row among `rows`, and whether it is a header.
pub(super) fn find(rows: &[Row]) -> (usize, bool) {
    let line = |(at, row): (usize, &Row)| Line {
        classes: (0..row.extent()).map(|column| Some(row.get(column)).filter(Cell::is_filled).map(class)).collect(),
        filled: row.filled().count(),
        is_after_gap: at > 0 && row.number > rows[at - 1].number + 1,
        is_comment: row.get(0).text.starts_with("# ") || row.get(0).text.starts_with("//"),
        fields: row.fields,
    };
    let lines: Vec<_> = rows.iter().enumerate().map(line).collect();
    let mut start = 0;
    for at in 1..lines.len().min(40) {
        if are_titles(&lines[start..at], &lines[at..]) {
            start = at;
        }
    }
    let (unlike, alike) = contrast(&lines[start..]);
    let has_values = lines[start].classes.iter().flatten().any(|&class| class != Class::Words);
    (start, if start + 1 == lines.len() { !has_values } else { unlike >= alike })
}

/// Of the first line's cells, how many stand over values of another class, and how many are values like those below.
fn contrast(lines: &[Line]) -> (usize, usize) {
    let (mut unlike, mut alike) = (0, 0);
    for (column, top) in lines[0].classes.iter().enumerate() {
        let Some(top) = *top else { continue };
        let below: Vec<_> = lines[1..].iter().filter_map(|line| *line.classes.get(column)?).collect();
        let values = below.iter().filter(|&&class| class != Class::Words).count();
        if top != Class::Words && (below.contains(&top) || (top == Class::Number && below.contains(&Class::Year))) {
            alike += 1;
        } else if values * 2 > below.len() {
            unlike += 1;
        }
    }
    (unlike, alike)
}

/// Whether `table` starts a table that `above` are no part of.
fn are_titles(above: &[Line], table: &[Line]) -> bool {
    let first = &table[0];
    let widest = above.iter().filter(|line| !line.is_comment).map(|line| line.filled).max().unwrap_or(0);
    let is_words = first.classes.iter().flatten().all(|&class| class == Class::Words);
    let (unlike, alike) = contrast(table);
    let is_plain_header = unlike > 0 && alike == 0;
    // One wide row among narrow ones is a ragged row, not the start of anything.
    let is_mostly =
        |test: &dyn Fn(&Line) -> bool| table[1..].iter().filter(|line| test(line)).count() * 2 >= table.len() - 1;
    let is_wider = first.filled > widest
        && (is_mostly(&|line| line.classes.len() > widest)
            || (is_words && is_mostly(&|line| line.fields.is_none_or(|fields| fields > widest))));
    // A header may leave its first column unnamed.
    let reaches = |line: &Line| line.filled + 1 >= first.filled && line.classes.len() >= first.classes.len();
    if is_wider && widest <= 1 && !above.iter().any(|line| !line.is_comment && reaches(line)) {
        let is_ragged = above.len() == 1 && table.len() == 1 && !first.is_after_gap;
        return !is_ragged && (above.len() < 8 || first.is_after_gap || is_plain_header);
    }
    // Lines such as "Account, 1234" can be as wide as the table, but they do not make columns of values.
    let is_own_table = above.len() > 1 && contrast(above).0 > 0;
    if is_wider && is_own_table && !is_words && !first.is_after_gap {
        false
    } else if is_wider {
        is_plain_header
            || (is_words
                && (table.len() > 1 || first.is_after_gap)
                && (widest * 2 <= first.filled || first.is_after_gap)
                && !above.iter().any(reaches))
    } else {
        let is_over_values = |(column, top): (usize, &Option<Class>)| {
            top.is_some() && table[1..].iter().all(|line| line.classes.get(column) != Some(&Some(Class::Words)))
        };
        widest <= 2
            && first.filled == widest
            && first.is_after_gap
            && is_words
            && is_plain_header
            && !is_own_table
            && above.len() <= 10
            && first.classes.iter().enumerate().any(is_over_values)
    }
}
