//! The words and signs that say what a row or a column is.

use iso_currency::Currency;

/// A sign that several currencies share is taken for the most used of them.
pub(crate) fn currency(unit: &str) -> Option<Currency> {
    use Currency::*;
    Some(match unit {
        "€" => EUR,
        "£" => GBP,
        "$" | "US$" => USD,
        "¥" | "￥" | "円" | "JP¥" => JPY,
        "元" | "CN¥" => CNY,
        "₹" | "Rs" | "Rs." => INR,
        "R$" => BRL,
        "C$" | "CA$" => CAD,
        "A$" | "AU$" => AUD,
        "NZ$" => NZD,
        "HK$" => HKD,
        "S$" => SGD,
        "MX$" => MXN,
        "NT$" => TWD,
        "kr" | "Kr" => SEK,
        "kr." => DKK,
        "zł" => PLN,
        "Kč" => CZK,
        "Ft" => HUF,
        "Fr." => CHF,
        "lei" => RON,
        "Rp" => IDR,
        "₽" | "руб." => RUB,
        "₩" => KRW,
        "₺" => TRY,
        "₪" => ILS,
        "₴" => UAH,
        "₫" => VND,
        "₱" => PHP,
        "₦" => NGN,
        "฿" => THB,
        code => return Currency::from_code(code),
    })
}

const TOTALS: [&str; 33] = [
    "total",
    "totals",
    "grand total",
    "subtotal",
    "sub-total",
    "sub total",
    "sum",
    "summe",
    "gesamt",
    "gesamtsumme",
    "gesamtbetrag",
    "gesamtergebnis",
    "insgesamt",
    "totaal",
    "totale",
    "totalt",
    "totaux",
    "total général",
    "total general",
    "somme",
    "suma",
    "summa",
    "soma",
    "razem",
    "celkem",
    "Итого",
    "Всего",
    "合計",
    "合计",
    "总计",
    "closing balance",
    "ending balance",
    "endsaldo",
];

/// "Total", "TOTAL:", "Total (12 rows)" or "Total for March".
#[inline]
pub(crate) fn is_totals_label(text: &str) -> bool {
    // This sees every cell, so most leave by their first two bytes.
    let is_likely = match *text.as_bytes() {
        [first, second, ..] if first.is_ascii() => {
            matches!(
                &[first | 0x20, second | 0x20],
                b"to" | b"su" | b"so" | b"gr" | b"ge" | b"in" | b"ra" | b"ce" | b"cl" | b"en"
            )
        }
        _ => text.len() > 2,
    };
    let starts = |word: &&str| {
        text.split_at_checked(word.len()).is_some_and(|(start, rest)| {
            start.eq_ignore_ascii_case(word) && (rest.is_empty() || rest.starts_with([' ', ':']))
        })
    };
    is_likely && text.len() <= 40 && TOTALS.iter().any(starts)
}

/// Columns of digits that are not quantities.
pub(super) const CODES: &str = "phone telephone tel mobile fax telefon zip zipcode postcode postal plz isbn ean upc iban sku barcode kontonummer blz bsb version";
/// After another word, as in "Account number", these end the name of a column of long codes.
pub(super) const NUMBERED: &str = "id no nr number code #";
/// What a bank calls the line below its last transaction.
pub(super) const BALANCES: &str = "balance total totals kontostand saldo anfangssaldo solde";
pub(super) const MONEY: &str = "price prices cost costs salary fee fees rent budget revenue income expense expenses spend spent \
    debit credit payment wage wages money";
/// Of languages that may put the main word first, as in "Prix unitaire".
pub(super) const LEADING_MONEY: &str = "betrag preis kosten saldo umsatz prix montant precio importe prezzo importo bedrag prijs \
    débit crédit solde belopp beløp beløb kwota";
/// These name counts as often as amounts, so they need decimals too.
pub(super) const PERHAPS_MONEY: &str = "amount total subtotal balance paid net gross tax vat sales profit withdrawal withdrawals \
    deposit deposits charge bal summe soll haben";
pub(super) const NOT_MONEY: &str = "id no number count rate ratio percent score hours days kg km g ml year";
/// Spelled like a currency, but far more often feet, cups and kilograms.
pub(super) const MEASURES: [&str; 3] = ["Ft", "CUP", "KGS"];
/// The codes of currencies that are also words and names.
pub(super) const WORDLIKE: &str = "ALL AMD BAM BOB COP GEL MAD MOP PEN PHP RON RUB SOS TOP TRY";
pub(super) const DATES: &str = "date day datum fecha buchungstag dob";

/// Not "time" itself, under which 3:45 may be the length of a song.
pub(super) const TIMES_OF_DAY: &str = "start starts begin begins end ends from to until at opens closes arrival arrives \
    departure departs uhrzeit beginn ende von bis heure hora";

/// The words of a heading, which may be in snake or camel case.
pub(super) fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (previous, c) in [' '].into_iter().chain(name.chars()).zip(name.chars()) {
        spaced.extend((previous.is_lowercase() && c.is_uppercase()).then_some(' '));
        spaced.push(c);
    }
    spaced
        .split([' ', '_', '-', '.', ',', '/', '(', ')', '[', ']'])
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

pub(super) fn mentions(words: &[String], list: &str) -> bool {
    words.iter().any(|word| list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word)))
}
