//! Some banks write amounts with no sign, and say in a column of its own which way the money went.

use whittle_locale::read::{self, Mark};

use super::{
    tally::Tally,
    words::{self, mentions},
};
use crate::{Column, Direction, Sheet, Type, excerpt};

/// Money out, and money in.
const PAIRS: [[&str; 2]; 9] = [
    ["debit", "credit"],
    ["débit", "crédit"],
    ["dr", "cr"],
    ["d", "c"],
    ["dbit", "crdt"],
    ["dbt", "cdt"],
    ["af", "bij"],
    ["s", "h"],
    ["soll", "haben"],
];
const NAMES: &str = "direction sign indicator richting richtung vorzeichen sens dc cd drcr crdr sh";
const SORTS: &str = "type kind typ art soort transaction entry";
/// Under these, "Debit" says what was paid with.
const MEANS: &str = "card cards karte kaart carte method funding tender account with via";
const PERHAPS_MEANS: &str = "payment paid pay";
const AMOUNTS: &str = "amount amt betrag umsatz bedrag montant importe importo";

/// Whether a cell says that money went out. None, if it says neither that nor the opposite.
pub fn is_money_out(cell: &str) -> Option<bool> {
    let cell = cell.trim().to_lowercase();
    PAIRS.iter().find_map(|pair| pair.iter().position(|word| *word == cell)).map(|side| side == 0)
}

/// From the least to the most sure.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    Slight,
    Cells,
    Heading,
}

/// Gives the sheet's column of unsigned amounts its direction. There is a tally for each column.
pub(super) fn find(sheet: &mut Sheet, tallies: &[&Tally]) {
    let columns = &sheet.columns;
    let weighed: Vec<_> = columns.iter().zip(tallies).map(|(column, tally)| evidence(column, tally)).collect();
    let Some(best) = weighed.iter().flatten().max().copied() else { return };
    let directions: Vec<_> = (0..columns.len()).filter(|&at| weighed[at] == Some(best)).collect();
    let amounts = amounts(columns);
    let (Some(&amount), by) = (amounts.first(), directions[0]) else { return };

    let is_unsigned_out = |row: &Vec<String>| {
        let number = read::number(&row[amount], columns[amount].mark.unwrap_or(Mark::Point));
        is_money_out(&row[by]) == Some(true) && number.is_some_and(|number| number.to_f64() > 0.0)
    };
    let has_signs = tallies[amount].numbers.negatives > 0;
    if has_signs && !sheet.sample().iter().any(is_unsigned_out) {
        return;
    }
    let name = |at: usize| excerpt(&columns[at].name);
    let doubt = if best == Evidence::Slight {
        Some(format!("“{}” may mean something other than money in and out", name(by)))
    } else if let [_, other, ..] = directions[..] {
        Some(format!("either “{}” or “{}” could say which way the money went", name(by), name(other)))
    } else if let [_, other, ..] = amounts[..] {
        Some(format!("“{}” could be about “{}” instead", name(by), name(other)))
    } else if has_signs {
        Some(format!("some have a minus sign, but not all that “{}” calls money out", name(by)))
    } else {
        (columns[amount].filled > tallies[by].filled).then(|| format!("“{}” is blank beside some of them", name(by)))
    };
    let header = columns[by].name.clone();
    sheet.columns[amount].direction = Some(Direction { header, doubt });
}

fn evidence(column: &Column, tally: &Tally) -> Option<Evidence> {
    let cells: Vec<_> = tally.distinct().iter().map(|cell| cell.trim().to_lowercase()).collect();
    let has = |word: &&str| cells.iter().any(|cell| cell == word);
    let pair = PAIRS.iter().find(|pair| !cells.is_empty() && cells.iter().all(|cell| pair.contains(&&**cell)))?;
    let heading = [words::words(&column.name), words::words(&column.name.to_lowercase())].concat();
    let says = |list| mentions(&heading, list);
    // C and D may be grades, and Dr a title.
    let (has_both, is_letter, is_word) = (pair.iter().all(has), pair[1].len() == 1, pair[1].len() > 2);
    if says(MEANS) {
        None
    } else if says(NAMES) || PAIRS.iter().any(|pair| pair.iter().all(|word| says(word))) {
        Some(Evidence::Heading)
    } else if says(PERHAPS_MEANS) {
        Some(Evidence::Slight)
    } else if (has_both && !is_letter) || (says(SORTS) && (has_both || !is_letter)) {
        Some(Evidence::Cells)
    } else {
        (has_both || is_word || says(SORTS)).then_some(Evidence::Slight)
    }
}

/// The columns that are likeliest to hold what was paid.
fn amounts(columns: &[Column]) -> Vec<usize> {
    let rank = |column: &Column| {
        let heading = words::words(&column.name);
        let is_number = matches!(column.kind, Type::Money | Type::Integer | Type::Real);
        let is_named = mentions(&heading, AMOUNTS) && !mentions(&heading, words::NOT_MONEY);
        let is_balance = mentions(&heading, "balance bal saldo kontostand solde");
        // "Amount (EUR)" comes before "Original amount".
        let is_led = is_named && mentions(&heading[..1], AMOUNTS);
        (is_number && !is_balance && (is_named || column.kind == Type::Money)).then_some((is_named, is_led))
    };
    let best = columns.iter().filter_map(rank).max();
    (0..columns.len()).filter(|&at| best.is_some() && rank(&columns[at]) == best).collect()
}
