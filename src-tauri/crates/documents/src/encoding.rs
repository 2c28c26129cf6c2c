//! Bytes as text.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use whittle_store::{Code, Error, Result};

/// A file in any encoding, with its lines ended by `\n`.
pub fn decode(bytes: &[u8]) -> Result<String> {
    decode_as(bytes, || None)
}

/// For a file that may be saved again, where a wrong guess would garble it for good. UTF-16 needs its mark.
pub fn decode_exactly(bytes: &[u8]) -> Result<String> {
    let (text, _, is_malformed) = UTF_8.decode(bytes);
    if is_malformed {
        return Err(Error::new(Code::Invalid, "This file has bytes that are not UTF-8. Save it as UTF-8 text."));
    }
    in_lines(text)
}

/// Markup may name its own encoding.
pub(crate) fn decode_markup(bytes: &[u8]) -> Result<String> {
    decode_as(bytes, || {
        let head = String::from_utf8_lossy(&bytes[..bytes.len().min(2_048)]).to_lowercase();
        let (_, rest) = head.split_once("charset=").or_else(|| head.split_once("encoding="))?;
        let label = rest.trim_start_matches(['"', '\'']).split(['"', '\'', ' ', ';', '/', '>']).next()?;
        // An editor that saves in another encoding leaves the page's claim of UTF-8 as it was.
        Encoding::for_label(label.as_bytes()).filter(|named| named.output_encoding() != UTF_8)
    })
}

fn decode_as(bytes: &[u8], named: impl Fn() -> Option<&'static Encoding>) -> Result<String> {
    let guessed = || {
        let (mut detector, from) =
            (EncodingDetector::new(Iso2022JpDetection::Deny), Encoding::ascii_valid_up_to(bytes));
        let sample = &bytes[from.saturating_sub(64)..bytes.len().min(from + (64 << 10))];
        detector.feed(sample, from + (64 << 10) >= bytes.len());
        detector.guess(None, Utf8Detection::Allow)
    };
    // The detector takes far longer than the rest of reading a file, so it is kept for those that need it.
    let encoding = if str::from_utf8(bytes).is_ok() { UTF_8 } else { named().unwrap_or_else(guessed) };
    in_lines(encoding.decode(bytes).0)
}

fn in_lines(text: Cow<'_, str>) -> Result<String> {
    if text.trim_end_matches('\0').contains('\0') {
        return Err(Error::new(Code::Invalid, "This file is binary, or UTF-16 with no mark. Save it as UTF-8 text."));
    }
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into_owned() })
}
