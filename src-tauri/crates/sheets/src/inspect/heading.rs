//! What a column's heading says about money.

use std::slice;

use iso_currency::Currency;

use super::{
    currency,
    words::{LEADING_MONEY, MEASURES, MONEY, NOT_MONEY, PERHAPS_MONEY, WORDLIKE, mentions},
};

/// What follows one of these only says more about what came before it.
const LINKS: &str = "per of for to in out by at on from with before after incl excl inc ex";
const QUALIFIERS: &str = "due each left owing outstanding remaining";

pub(super) struct Heading<'a> {
    words: &'a [String],
    pub unit: Option<Currency>,
}

impl<'a> Heading<'a> {
    pub fn new(name: &str, words: &'a [String]) -> Self {
        let unit = |pair: &[String]| {
            // "Price/Ft" is a price for each foot.
            let follows_money = has_money(&pair[..1]) && !name.contains('/');
            currency(&pair[1]).filter(|_| follows_money || !has_another_meaning(&pair[1]))
        };
        let stands_out = name.contains(['(', '[', '€', '£', '$']) || name != name.to_uppercase();
        Self { words, unit: words.windows(2).find_map(unit).filter(|_| stands_out) }
    }

    /// Whether numbers under it, written with this many decimals, are money.
    pub fn names_money(&self, decimals: u32) -> bool {
        let (main, first) = (self.main_word(), self.words.get(..1).unwrap_or_default());
        let is_named = has_money(main)
            || mentions(first, LEADING_MONEY)
            || (decimals > 0 && mentions(main, PERHAPS_MONEY))
            || (decimals == 2 && has_money(self.words));
        is_named && self.hints_at_money()
    }

    /// Whether any of its words has to do with money, and none rules it out.
    pub fn hints_at_money(&self) -> bool {
        (has_money(self.words) || mentions(self.words, PERHAPS_MONEY)) && !mentions(self.words, NOT_MONEY)
    }

    /// The last noun says what a thing is: "Unit cost" is a cost, and "Cost center" is a center.
    fn main_word(&self) -> &[String] {
        let is_link = |word: &String| mentions(slice::from_ref(word), LINKS);
        let end = self.words.iter().skip(1).position(is_link).map_or(self.words.len(), |at| at + 1);
        let is_noun = |word: &&String| {
            let lower = word.to_lowercase();
            let is_participle = lower.ends_with("ed") && !lower.ends_with("eed");
            word.chars().all(char::is_alphabetic) && !is_participle && !mentions(slice::from_ref(word), QUALIFIERS)
        };
        self.words[..end].iter().rfind(is_noun).map_or(&[], slice::from_ref)
    }
}

fn has_money(words: &[String]) -> bool {
    mentions(words, MONEY) || mentions(words, LEADING_MONEY)
}

/// Of something that is spelled like a currency.
pub(super) fn has_another_meaning(unit: &str) -> bool {
    MEASURES.contains(&unit) || WORDLIKE.split(' ').any(|word| word == unit)
}
