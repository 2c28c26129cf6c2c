//! A secret on its way to its host, and the hiding of it in whatever comes back.

use base64::{Engine, prelude::BASE64_STANDARD_NO_PAD};
use regex::bytes::{Regex, RegexBuilder};

const HIDDEN: &[u8] = b"[secret]";

/// It has no `Debug`, so that it cannot reach a log.
pub struct Secret {
    pub place: SecretPlace,
    pub value: String,
}

pub enum SecretPlace {
    Header { name: String, prefix: String },
    Query { name: String },
}

/// Finds secrets as a server might echo them: in any case, escaped for an address, JSON or HTML, or in base64.
pub struct Scrubber(Option<Regex>);

impl Scrubber {
    pub fn of(secrets: &[Secret]) -> Self {
        Self::of_values(secrets.iter().map(|secret| secret.value.as_str()))
    }

    pub fn of_values<'a>(values: impl IntoIterator<Item = &'a str>) -> Self {
        let mut values: Vec<_> = values.into_iter().map(str::as_bytes).collect();
        // The longest first, lest one that begins another leave the other's end showing.
        values.sort_by_key(|value| std::cmp::Reverse(value.len()));
        let forms = values.into_iter().flat_map(|value| [value.to_vec()].into_iter().chain(in_base64(value)));
        // In UTF-16, a zero byte lies between the letters.
        let pattern = |form: Vec<u8>| form.into_iter().map(spellings).collect::<Vec<_>>().join(r"\x00?");
        let patterns: Vec<_> = forms.filter(|form| !form.is_empty()).map(pattern).collect();
        Self((!patterns.is_empty()).then(|| {
            let mut builder = RegexBuilder::new(&patterns.join("|"));
            builder.unicode(false).case_insensitive(true).size_limit(usize::MAX).build().expect("escaped bytes")
        }))
    }

    pub fn finds(&self, text: &str) -> bool {
        self.0.as_ref().is_some_and(|secrets| secrets.is_match(text.as_bytes()))
    }

    pub fn bytes(&self, bytes: &[u8]) -> Vec<u8> {
        self.0.as_ref().map_or(bytes.into(), |secrets| secrets.replace_all(bytes, HIDDEN)).into_owned()
    }

    pub fn text(&self, text: &str) -> String {
        String::from_utf8_lossy(&self.bytes(text.as_bytes())).into_owned()
    }
}

/// Base64 differs with where the value starts. Each form is the characters that depend on the value alone.
fn in_base64(value: &[u8]) -> [Vec<u8>; 3] {
    [0, 1, 2].map(|before: usize| {
        let encoded = BASE64_STANDARD_NO_PAD.encode([&[0; 2][..before], value].concat());
        encoded.as_bytes().get((before * 8).div_ceil(6)..(before + value.len()) * 8 / 6).unwrap_or_default().to_vec()
    })
}

fn spellings(byte: u8) -> String {
    if byte.is_ascii_alphanumeric() {
        return format!("(?:{}|%{byte:02x})", byte as char);
    }
    let other = match byte {
        b'+' => "|[- ]",
        b'/' => "|_",
        b'&' => "|&amp;",
        b'<' => "|&lt;",
        b'>' => "|&gt;",
        b'"' => "|&quot;",
        b'\'' => "|&apos;",
        _ => "",
    };
    format!(r"(?:%(?:25)*{byte:02x}|\\u00{byte:02x}|&#0*{byte};|&#x0*{byte:x};{other}|\\*\x{byte:02x})")
}

#[cfg(test)]
mod tests {
    use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE};

    use super::*;

    const VALUE: &str = "sk/A1+b2&c3=???>>>Zz";

    fn scrubber(value: &str) -> Scrubber {
        Scrubber::of(&[Secret { place: SecretPlace::Query { name: "key".into() }, value: value.into() }])
    }

    #[test]
    fn an_echo_is_hidden_however_it_is_escaped() {
        let percent = |text: &str| url::form_urlencoded::byte_serialize(text.as_bytes()).collect::<String>();
        let json = VALUE.replace('/', r"\/").replace('&', r"\u0026");
        let html = VALUE.replace('&', "&amp;").replace('>', "&gt;").replace('/', "&#x2F;");
        for echo in [VALUE.into(), VALUE.to_uppercase(), percent(VALUE), percent(&percent(VALUE)), json, html] {
            assert_eq!(scrubber(VALUE).text(&format!("é {echo}.")), "é [secret].");
        }
        let wide: Vec<u8> = VALUE.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(scrubber(VALUE).bytes(&wide), b"[secret]\0");
        assert_eq!(scrubber(VALUE).text("sk/A1 is not it"), "sk/A1 is not it");
    }

    #[test]
    fn base64_is_found_wherever_the_secret_starts_in_it() {
        for text in ["", "a", "ab", "Bearer "].map(|before| format!("{before}{VALUE}!")) {
            assert!(scrubber(VALUE).finds(&BASE64_STANDARD.encode(&text)));
            assert!(scrubber(VALUE).finds(&BASE64_URL_SAFE.encode(&text)));
        }
    }

    #[test]
    fn the_longest_key_can_be_hidden() {
        let value: String = (0..4096).map(|at| (b'!' + (at * 7 % 94) as u8) as char).collect();
        assert_eq!(scrubber(&value).text(&value), "[secret]");
    }
}
