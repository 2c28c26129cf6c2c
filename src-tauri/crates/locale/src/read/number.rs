//! Numbers as people write them, kept as exact decimals.

use std::io::Write;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// What stands before the decimals. The other one marks thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "DecimalMark")]
pub enum Mark {
    Point,
    Comma,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Number<'a> {
    /// The value is `digits` divided by ten to the `scale`.
    digits: i128,
    scale: i32,
    /// A sign, or any three capitals, as written.
    pub currency: Option<&'a str>,
    /// The value is already divided by 100.
    pub is_percent: bool,
    /// It has a point or a comma, so the mark matters.
    pub is_marked: bool,
    /// The other mark reads it too, and differently, as with `1.234`.
    pub is_ambiguous: bool,
}

const POWERS: [f64; 23] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20,
    1e21, 1e22,
];

impl Number<'_> {
    /// How many decimals were written.
    pub fn places(&self) -> u32 {
        self.scale.max(0).unsigned_abs()
    }

    /// The value times ten to the `places`, if that is whole and fits.
    pub fn scaled(&self, places: u32) -> Option<i64> {
        let shift = i32::try_from(places).ok()? - self.scale;
        if shift == 0 {
            return self.digits.try_into().ok();
        }
        let power = 10i128.checked_pow(shift.unsigned_abs())?;
        let whole = if shift > 0 {
            self.digits.checked_mul(power)
        } else {
            (self.digits % power == 0).then(|| self.digits / power)
        };
        whole?.try_into().ok()
    }

    /// The nearest float.
    pub fn to_f64(&self) -> f64 {
        // Both are exact as floats, so the one division rounds correctly.
        if let Some(power) = usize::try_from(self.scale).ok().and_then(|scale| POWERS.get(scale))
            && self.digits.unsigned_abs() < 1 << 53
        {
            return self.digits as i64 as f64 / power;
        }
        let mut buffer = [b' '; 56];
        let _ = write!(&mut buffer[..], "{}e{}", self.digits, -self.scale);
        str::from_utf8(buffer.trim_ascii()).ok().and_then(|text| text.parse().ok()).unwrap_or(f64::NAN)
    }
}

/// Reads `-1234.5`, `(1,234.50)`, `1 234,50 €`, `CHF 1'234.50`, `12.50-`, `12%` and `1.2e3`.
#[inline]
pub fn number(text: &str, mark: Mark) -> Option<Number<'_>> {
    let (decimal, thousands) = if mark == Mark::Point { (b'.', b',') } else { (b',', b'.') };
    plain(text.as_bytes(), decimal).or_else(|| dressed(text, decimal, thousands)).or_else(|| wide(text, mark))
}

/// The full-width digits and signs that a Japanese or Chinese keyboard types.
fn wide(text: &str, mark: Mark) -> Option<Number<'static>> {
    if text.is_ascii() {
        return None;
    }
    let (mut narrow, mut length) = ([0; 40], 0);
    for c in text.chars() {
        *narrow.get_mut(length)? = matches!(c, '！'..='～')
            .then(|| (c as u32 - 0xfee0) as u8)
            .or(u8::try_from(c).ok().filter(u8::is_ascii))?;
        length += 1;
    }
    let read = number(str::from_utf8(&narrow[..length]).ok()?, mark).filter(|read| read.currency.is_none())?;
    Some(Number { currency: None, ..read })
}

/// Nearly every number in a large file is a sign, digits and perhaps a mark.
#[inline]
fn plain(bytes: &[u8], decimal: u8) -> Option<Number<'static>> {
    let (sign, bytes) = bytes.strip_prefix(b"-").map_or((1, bytes), |rest| (-1, rest));
    if bytes.is_empty() || bytes.len() > 18 {
        return None;
    }
    let (mut digits, mut scale) = (0i64, 0);
    for (at, &byte) in bytes.iter().enumerate() {
        match byte {
            b'0'..=b'9' => digits = digits * 10 + i64::from(byte - b'0'),
            _ if byte == decimal && scale == 0 && at + 1 < bytes.len() => scale = bytes.len() - at - 1,
            _ => return None,
        }
    }
    Some(Number {
        digits: (sign * digits).into(),
        scale: scale as i32,
        is_marked: scale > 0,
        is_ambiguous: scale == 3 && (5..=7).contains(&bytes.len()) && bytes[0] != b'0',
        ..Number::default()
    })
}

const MINUS: [char; 3] = ['-', '−', '–'];

fn dressed(text: &str, decimal: u8, thousands: u8) -> Option<Number<'_>> {
    let bytes = text.as_bytes();
    let mut start = bytes.iter().take(24).position(u8::is_ascii_digit)?;
    let end = bytes.iter().rposition(u8::is_ascii_digit)? + 1;
    if start > 0 && bytes[start - 1] == decimal && !text[..start - 1].ends_with(char::is_alphabetic) {
        start -= 1;
    }
    let mut number = figures(&text[start..end], decimal, thousands)?;
    let (mut before, mut after) = (text[..start].trim(), text[end..].trim());
    // `12,-` is a whole amount, not a negative one.
    if let Some(rest) = after.strip_prefix(char::from(decimal)).filter(|_| number.scale == 0) {
        after = rest.trim_start_matches(MINUS);
        (number.is_marked, number.is_ambiguous) = (true, false);
    }
    let (mut signs, mut is_negative) = (0, false);
    let mut sign = |negative| {
        signs += 1;
        is_negative = negative;
    };
    if let (Some(left), Some(right)) = (without(before, &['(']), without(after, &[')'])) {
        (before, after) = (left, right);
        sign(true);
    }
    for side in [&mut before, &mut after] {
        if let Some(rest) = without(side, &MINUS) {
            *side = rest;
            sign(true);
        }
        if let Some(rest) = without(side, &['%']) {
            *side = rest;
            number.scale += 2;
            if std::mem::replace(&mut number.is_percent, true) {
                return None;
            }
        }
    }
    if let Some(rest) = without(before, &['+']) {
        before = rest;
        sign(false);
    }
    if matches!(after.trim(), "CR" | "Cr" | "DR" | "Dr") {
        sign(after.contains('D'));
        after = "";
    }
    number.currency = match (before, after.trim()) {
        ("", "") => None,
        (unit, "") | ("", unit) if is_currency(unit) && !number.is_percent => Some(unit),
        ("$", code) if is_code(code) => Some(code),
        _ => return None,
    };
    number.digits *= if is_negative { -1 } else { 1 };
    (signs <= 1 && (number.scale >= 0 || number.to_f64().is_finite())).then_some(number)
}

/// `text` less one of `marks` at either end.
fn without<'a>(text: &'a str, marks: &[char]) -> Option<&'a str> {
    text.strip_prefix(marks).or_else(|| text.strip_suffix(marks)).map(str::trim)
}

fn is_code(unit: &str) -> bool {
    unit.len() == 3 && unit.bytes().all(|byte| byte.is_ascii_uppercase())
}

fn is_currency(unit: &str) -> bool {
    const WORDS: [&str; 14] =
        ["kr", "kr.", "Kr", "zł", "Kč", "Ft", "Fr.", "lei", "Rs", "Rs.", "Rp", "руб.", "円", "元"];
    let is_sign = |c| matches!(c, '$' | '£' | '¥' | '￥' | '฿' | '\u{20a0}'..='\u{20c0}');
    let is_country = |letters: &str| letters.len() <= 2 && letters.bytes().all(|byte| byte.is_ascii_uppercase());
    unit.strip_suffix(is_sign).is_some_and(is_country) || is_code(unit) || WORDS.contains(&unit)
}

/// The digits, with their marks and exponent.
fn figures(text: &str, decimal: u8, thousands: u8) -> Option<Number<'static>> {
    let (text, exponent) = match text.bytes().position(|byte| byte | 0x20 == b'e') {
        Some(at) => (&text[..at], Some(text[at + 1..].parse::<i16>().ok()?)),
        None => (text, None),
    };
    let (mut digits, mut run, mut first, mut groups) = (0i128, 0, 0, 0);
    let (mut separator, mut places) = (None, None::<i32>);
    for c in text.chars() {
        if let Some(digit) = c.to_digit(10) {
            digits = (digits < 10i128.pow(37)).then(|| digits * 10 + i128::from(digit))?;
            match &mut places {
                Some(places) => *places += 1,
                None => run += 1,
            }
        } else if places.is_some() {
            return None;
        } else if c == char::from(decimal) {
            places = Some(0);
        } else {
            let is_separator =
                c == char::from(thousands) || matches!(c, ' ' | '\u{a0}' | '\u{202f}' | '\u{2009}' | '\'' | '’');
            // India groups by two above the thousands: 12,34,567.
            let is_regular =
                if groups == 0 { (1..=3).contains(&run) } else { run == 3 || (run == 2 && c == ',' && first < 3) };
            if !is_separator || !is_regular || text.starts_with('0') || *separator.get_or_insert(c) != c {
                return None;
            }
            first = if groups == 0 { run } else { first };
            (groups, run) = (groups + 1, 0);
        }
    }
    let by_mark = separator == Some(char::from(thousands));
    let is_lone = match places {
        None => by_mark && groups == 1,
        Some(places) => places == 3 && groups == 0 && (1..=3).contains(&run) && !text.starts_with('0'),
    };
    (groups == 0 || (run == 3 && exponent.is_none())).then_some(Number {
        digits,
        scale: places.unwrap_or(0) - i32::from(exponent.unwrap_or(0)),
        is_marked: by_mark || places.is_some(),
        is_ambiguous: is_lone && exponent.is_none(),
        ..Number::default()
    })
}

#[cfg(test)]
mod tests {
    use super::{Mark::*, *};

    #[test]
    fn an_amount_is_exact_however_it_is_written() {
        let cents = |text, mark| number(text, mark).and_then(|number| number.scaled(2));
        for text in ["1234.5", "+1,234.50", "£1,234.50", "CHF 1'234.50", "US$ 1 234.500", "1.2345e3", "1234.50 CR"] {
            assert_eq!(cents(text, Point), Some(123450), "{text}");
        }
        for text in
            ["-1.234,50", "(1234,5)", "€ (1.234,50)", "(1.234,50 €)", "1\u{202f}234,50-", "−1234,50 kr", "€-1234,5"]
        {
            assert_eq!(cents(text, Comma), Some(-123450), "{text}");
        }
        assert_eq!(cents("12,- €", Comma), Some(1200));
        assert_eq!(cents("Rs.12,34,567", Point), Some(123456700));
        assert_eq!(cents("-$.5", Point), Some(-50));
        assert_eq!(cents("92233720368547758.07", Point), Some(i64::MAX));
        assert_eq!(cents("0.125", Point), None);
    }

    #[test]
    fn what_only_looks_like_a_number_is_not_one() {
        for text in [
            "",
            "-",
            ".",
            "1,5",
            "12 50",
            "1.2.3",
            "0,123",
            "--5",
            "(-5)",
            "(5",
            "5 kg",
            "1e999",
            "1-2",
            "A1",
            "1,234 567",
        ] {
            assert_eq!(number(text, Point), None, "{text}");
        }
    }

    #[test]
    fn a_number_is_ambiguous_exactly_when_both_marks_read_it_differently() {
        for text in
            ["1.234", "-123,456", "€1.234", "0.234", "1234.567", "1.23", "1,234.5", "1.234.567", "1 234", ".234"]
        {
            let (point, comma) = (number(text, Point), number(text, Comma));
            let differ = point.zip(comma).is_some_and(|(one, other)| one.to_f64() != other.to_f64());
            assert!([point, comma].iter().flatten().all(|number| number.is_ambiguous == differ), "{text}");
        }
    }

    #[test]
    fn floats_keep_every_bit() {
        for real in [0.1 + 0.2, f64::MAX, f64::MIN_POSITIVE, -1.0 / 3.0, 5e-324] {
            assert_eq!(number(&format!("{real:?}"), Point).unwrap().to_f64(), real);
        }
        assert_eq!(number("12,5 %", Comma).unwrap().to_f64(), 0.125);
    }
}
