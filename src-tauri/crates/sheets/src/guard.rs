//! How text is kept from a spreadsheet's meddling in a file, and how it is got back.

use std::borrow::Cow;

use crate::block::Tag;

/// The XLSX counterpart of `="…"`: a number format that shows text as it is.
pub(crate) const EXACT_FORMAT: &str = "@\"\"";

/// A spreadsheet would drop its zeros, or show it as 1.23E+11.
pub(crate) fn loses_digits(text: &str) -> bool {
    (text.len() > 11 || (text.len() > 2 && text.starts_with('0')) || matches!(text.as_bytes(), [b'0', _]))
        && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Apostrophes that are there already are passed over, so that taking one off always gives back what was written.
fn is_guarded_by_apostrophe(text: &str) -> bool {
    let bare = text.trim_start_matches(['\'', ' ']);
    bare.starts_with(['=', '+', '-', '@', '\t', '\r']) || (bare.len() > 2 && loses_digits(bare))
}

pub(crate) fn guard(text: &str, is_exact: bool) -> Cow<'_, str> {
    if is_exact || loses_digits(text) {
        format!("=\"{}\"", text.replace('"', "\"\"")).into()
    } else if is_guarded_by_apostrophe(text) {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

#[inline]
pub(crate) fn unguard(text: &str) -> (Cow<'_, str>, Tag) {
    match text.as_bytes() {
        [b'=', b'"', .., b'"'] if !text[2..text.len() - 1].replace("\"\"", "").contains('"') => {
            (text[2..text.len() - 1].replace("\"\"", "\"").into(), Tag::Exact)
        }
        [b'\'', ..] if is_guarded_by_apostrophe(&text[1..]) => (text[1..].into(), Tag::Text),
        _ => (text.into(), Tag::Text),
    }
}
