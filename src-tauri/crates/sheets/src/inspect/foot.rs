//! Tells totals, notes and repeated headers from data. In doubt, a row is data.

use whittle_locale::read::{self, Mark};

use super::{Survey, currency, is_totals_label, tally::Tally, words};
use crate::{
    Reason,
    block::{Cell, Row, Tag},
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    Data,
    /// Data that is called "Total".
    Namesake,
    /// Data, unless the table ends here.
    UnlessLast(Reason),
    Never(Reason),
}

/// `is_apart` says that a blank row, or one that is not data, comes before `row`.
pub(super) fn judge(row: Row, is_apart: bool, survey: &Survey) -> Verdict {
    let (names, tallies, rows) = (&survey.names, &survey.tallies, survey.sheet.rows);
    let is_name = |column: usize| row.get(column).text == names[column];
    if names.len() > 1 && row.extent() == names.len() && (0..names.len()).all(is_name) && !row.is_exact() {
        return Verdict::Never(Reason::Header);
    }
    if rows == 0 {
        return Verdict::Data;
    }
    // A word where the rows have had their dates.
    let is_dated = tallies.first().is_some_and(|tally| tally.dates.count * 2 >= rows);
    if is_dated
        && row.get(0).text.starts_with(char::is_alphabetic)
        && !is_totals_label(row.get(0).text)
        && words::mentions(&words::words(row.get(0).text.trim_end_matches(':')), words::BALANCES)
    {
        return Verdict::UnlessLast(Reason::Totals);
    }
    let label = row.filled().find(|(_, cell)| cell.tag == Tag::Text && is_totals_label(cell.text));
    let is_short = row.fields.is_some_and(|fields| fields < names.len());
    if label.is_none() && !is_apart && !is_short && row.get(0).tag != Tag::Empty {
        return Verdict::Data;
    }
    let is_always_filled = |tally: &Tally| tally.filled == rows;
    let is_hollow =
        tallies.iter().enumerate().any(|(column, tally)| is_always_filled(tally) && !row.get(column).is_filled());
    let holds_values = |column: usize| tallies.get(column).is_some_and(Tally::holds_only_values);
    let sums = Sums::of(row, label.map(|(column, _)| column), tallies);
    if let Some((column, cell)) = label {
        // "Total Recall" needs more than a sum that happens to be right.
        let is_plain =
            cell.text.split(' ').skip(1).all(|word| is_totals_label(word) || !word.starts_with(char::is_uppercase));
        let is_telling = is_plain && rows > 1 && (sums.right > sums.wrong || rows > 4);
        let adds_up = sums.right > 0 && (is_hollow || is_apart || is_telling || holds_values(column));
        let is_subtotal = cell.text.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("sub"));
        return match () {
            () if sums.words > 0 && !(holds_values(column) && adds_up) => Verdict::Namesake,
            () if adds_up && (is_hollow || is_subtotal || holds_values(column)) => Verdict::Never(Reason::Totals),
            () if adds_up || holds_values(column) || (is_apart && is_hollow) => Verdict::UnlessLast(Reason::Totals),
            () => Verdict::Namesake,
        };
    }
    let first = row.get(0);
    let is_unnamed = first.tag == Tag::Empty && tallies.first().is_some_and(is_always_filled);
    if is_unnamed && rows > 2 && sums.right > 0 && sums.wrong + sums.words == 0 {
        return Verdict::UnlessLast(Reason::Totals);
    }
    // A lone cell where every row has had several.
    let is_lone = row.extent() == 1 && sums.words == 1 && tallies.iter().skip(1).any(is_always_filled);
    let is_prose = first.text.starts_with(['#', '*']) || first.text.contains(':') || first.text.split(' ').count() > 3;
    let is_foreign = holds_values(0) && first.text.starts_with(|c: char| !c.is_ascii_digit());
    if is_lone && (is_apart || is_short) && (is_foreign || (is_prose && is_apart) || first.text.starts_with("# ")) {
        return Verdict::UnlessLast(Reason::Note);
    }
    Verdict::Data
}

/// A row's cells, but for its label: numbers that are their column's sum, other numbers, and words.
#[derive(Default)]
struct Sums {
    right: usize,
    wrong: usize,
    words: usize,
}

impl Sums {
    fn of(row: Row, label: Option<usize>, tallies: &[Tally]) -> Self {
        let mut sums = Self::default();
        let is_filler = |cell: &Cell| cell.is_placeholder() || currency(cell.text).is_some();
        for (column, cell) in row.filled().filter(|(column, cell)| Some(*column) != label && !is_filler(cell)) {
            let numbers = [Mark::Point, Mark::Comma].map(|mark| {
                read::number(cell.text, if matches!(cell.tag, Tag::Number(_)) { Mark::Point } else { mark })
                    .map(|number| number.to_f64())
            });
            if numbers == [None, None] {
                sums.words += 1;
            } else if tallies.get(column).is_some_and(|tally| tally.adds_up_to(numbers)) {
                sums.right += 1;
            } else {
                sums.wrong += 1;
            }
        }
        sums
    }
}
