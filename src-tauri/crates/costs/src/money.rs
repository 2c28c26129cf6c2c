//! US dollars as whole billionths, since one token can cost less than a millionth.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_store::{Code, Error, config::Dollars};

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

/// Takes `12.5` and `$1,200.50`. A comma anywhere but between thousands is refused, not guessed at.
impl FromStr for Money {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let bare = text.trim().trim_start_matches('$').trim_start();
        let (whole, fraction) = bare.split_once('.').unwrap_or((bare, ""));
        let is_grouped = whole.split(',').skip(1).all(|group| group.len() == 3) && !whole.starts_with(['0', ',']);
        let whole = if is_grouped { whole.replace(',', "") } else { whole.to_owned() };
        let digits = format!("{whole}{fraction:0<PLACES$}");
        let is_plain = !matches!(bare, "" | ".") && digits.bytes().all(|byte| byte.is_ascii_digit());
        let amount = digits.parse().ok().map(Self).filter(|_| is_plain && fraction.len() <= PLACES);
        amount.filter(|amount| *amount <= Self::MOST).ok_or_else(|| {
            Error::new(Code::Invalid, "Give an amount in US dollars, from 0 to 1,000,000, such as 12.50.")
        })
    }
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
            assert_eq!(text.parse(), Ok(Money(billionths)), "{text}");
        }
        for text in ["", ".", "$", "-1", "+1", "1,5", "0,125", "1.2.3", "1e3", "NaN", "1000001", "0.0000000001", "€5"]
        {
            assert!(text.parse::<Money>().is_err(), "{text}");
        }
    }

    #[test]
    fn nothing_that_cost_money_reads_as_zero() {
        let shown = [0, 1, 4_240_000, 9_999_999, 15_000_000, -12_345_000_000].map(|amount| Money(amount).to_string());
        assert_eq!(shown, ["$0.00", "<$0.0001", "$0.0042", "$0.01", "$0.02", "-$12.35"]);
    }
}
