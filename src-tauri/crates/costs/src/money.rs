//! US dollars as whole billionths, since one token can cost less than a millionth.

use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_locale::read::{self, Mark};
use whittle_store::{Code, Error, Result, config::Dollars};

const DOLLAR: i64 = 1_000_000_000;
const CENT: i64 = DOLLAR / 100;
const PLACES: usize = 9;

/// Billionths of a US dollar.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[ts(rename = "Nanodollars")]
pub struct Money(#[ts(type = "number")] pub i64);

impl Money {
    /// The most that one amount may be. JavaScript holds a few of these exactly, and no sum overflows.
    pub const MOST: Self = Self::dollars(1_000_000);

    pub const fn dollars(dollars: i64) -> Self {
        Self(dollars * DOLLAR)
    }

    /// As typed where `mark` is the custom. Providers write their prices with a point, so that is read everywhere,
    /// unless it could also mark thousands.
    pub(crate) fn read(text: &str, mark: Mark) -> Result<Self> {
        let text = text.trim();
        let number = read::number(text, mark).or_else(|| read::number(text, Mark::Point));
        if mark == Mark::Comma && text.contains('.') && number.is_some_and(|number| number.is_ambiguous) {
            let (small, large) = (text.replace('.', ","), text.replace('.', ""));
            return Err(Error::new(Code::Invalid, format!("{text} could be two amounts. Write {small} or {large}.")));
        }
        let amount = number
            .filter(|number| !number.is_percent && matches!(number.currency, None | Some("$" | "US$" | "USD")))
            .and_then(|number| number.scaled(PLACES as u32).map(Self));
        amount.filter(|amount| (Self(0)..=Self::MOST).contains(amount)).ok_or_else(|| {
            let example = if mark == Mark::Comma { "12,50" } else { "12.50" };
            Error::new(Code::Invalid, format!("Give an amount in US dollars, from 0 to a million, such as {example}."))
        })
    }

    /// Every digit, and at least the cents: `0.125`.
    pub fn exact(self) -> String {
        let (sign, size) = (if self.0 < 0 { "-" } else { "" }, self.0.unsigned_abs());
        let fraction = format!("{:0PLACES$}", size % DOLLAR as u64);
        format!("{sign}{}.{:0<2}", size / DOLLAR as u64, fraction.trim_end_matches('0'))
    }

    /// For the config, where amounts are written in dollars.
    pub(crate) fn to_f64(self) -> f64 {
        self.0 as f64 / DOLLAR as f64
    }
}

impl From<Dollars> for Money {
    fn from(Dollars(dollars): Dollars) -> Self {
        Self((dollars * DOLLAR as f64).round() as i64)
    }
}

/// A count of tokens has no decimals, so any locale's way of marking thousands can mean only that.
pub(crate) fn read_tokens(text: &str) -> Option<u32> {
    let text = text.replace('_', "");
    let mut readings = [Mark::Point, Mark::Comma].into_iter().filter_map(|mark| read::number(&text, mark));
    readings.find(|number| number.places() == 0 && number.currency.is_none())?.scaled(0)?.try_into().ok()
}

/// To the cent, or to four places below one, so that nothing that cost money reads as $0.00.
impl fmt::Display for Money {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (sign, size) = (if self.0 < 0 { "-" } else { "" }, self.0.saturating_abs());
        let step = if size < CENT { CENT / 100 } else { CENT };
        match size.saturating_add(step / 2) / step * step {
            0 if size > 0 => f.pad("<$0.0001"),
            rounded => f.pad(&format!("{sign}${}", Self(rounded).exact())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_are_read_exactly_or_refused() {
        for (text, billionths) in [("0.1", 100_000_000), (" $1,200.5 ", 1_200_500_000_000), (".000000001", 1), ("0", 0)]
        {
            assert_eq!(Money::read(text, Mark::Point), Ok(Money(billionths)), "{text}");
        }
        for text in ["", ".", "$", "-1", "5%", "12,50", "0,125", "1.2.3", "NaN", "1000001", "0.0000000001", "€5"] {
            assert!(Money::read(text, Mark::Point).is_err(), "{text}");
        }
    }

    #[test]
    fn where_a_comma_is_the_custom_a_point_is_read_only_if_it_can_mean_one_thing() {
        let read = |text| Money::read(text, Mark::Comma).map(Money::exact).map_err(|error| error.to_string());
        let amounts = ["12,50", "12.50", "3,125", "0.125", "1.200,50 $", "1 200"].map(|text| read(text).unwrap());
        assert_eq!(amounts, ["12.50", "12.50", "3.125", "0.125", "1200.50", "1200.00"]);
        assert_eq!(read("3.125").unwrap_err(), "3.125 could be two amounts. Write 3,125 or 3125.");
        assert!(read("12,50 €").unwrap_err().ends_with("such as 12,50."));
    }

    #[test]
    fn tokens_are_whole_however_their_thousands_are_marked() {
        for text in ["200000", "200,000", "200.000", "200\u{202f}000", "200_000", "2,00,000"] {
            assert_eq!(read_tokens(text), Some(200_000), "{text}");
        }
        assert_eq!(["12,50", "1.5", "-1", "$5", "5%", "5000000000", ""].map(read_tokens), [None; 7]);
    }

    #[test]
    fn nothing_that_cost_money_reads_as_zero() {
        let shown = [0, 1, 4_240_000, 9_999_999, 15_000_000, -12_345_000_000].map(|amount| Money(amount).to_string());
        assert_eq!(shown, ["$0.00", "<$0.0001", "$0.0042", "$0.01", "$0.02", "-$12.35"]);
    }
}
