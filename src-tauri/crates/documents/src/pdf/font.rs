//! What a font's codes spell, and how wide each is.

use std::collections::{BTreeMap, HashMap};

use encoding_rs::{BIG5, EUC_JP, EUC_KR, GB18030, SHIFT_JIS};
use lopdf::{Dictionary, Document, Encoding, Object, dictionary};

use super::{LARGEST_STREAM, name};

pub(super) struct Font<'a> {
    encoding: Option<Encoding<'a>>,
    /// The older fonts of East Asia use a national encoding, whose codes vary in length.
    national: Option<&'static encoding_rs::Encoding>,
    is_wide: bool,
    /// TeX's bitmap fonts have an encoding that is stated nowhere.
    is_tex: bool,
    /// From the first code of a run, to its last code and their width in ems.
    widths: BTreeMap<u32, (u32, f32)>,
    usual_width: f32,
    spelled: HashMap<u32, String>,
    pub is_vertical: bool,
    pub is_fixed: bool,
    /// The height of its letters at size 1, which only a font of drawings may change.
    pub height: f32,
    /// About how many bytes were unpacked and kept for it.
    pub weight: usize,
}

impl<'a> Font<'a> {
    pub fn new(pdf: &'a Document, font: &'a Dictionary) -> Self {
        let array =
            |of: &'a Dictionary, key: &[u8]| of.get_deref(key, pdf).and_then(Object::as_array).map_or(&[][..], |a| a);
        let number = |object: &Object| pdf.dereference(object).ok()?.1.as_float().ok();
        let inner =
            array(font, b"DescendantFonts").first().and_then(|inner| pdf.dereference(inner).ok()?.1.as_dict().ok());
        let unit = array(font, b"FontMatrix").first().and_then(number).unwrap_or(0.001);
        let mut widths = BTreeMap::new();
        let list = |widths: &mut BTreeMap<_, _>, first: f32, list: &[Object]| {
            for (code, width) in (first as u32..1 << 16).zip(list) {
                widths.insert(code, (code, number(width).unwrap_or(0.0) * unit));
            }
        };
        list(&mut widths, font.get(b"FirstChar").ok().and_then(number).unwrap_or(0.0), array(font, b"Widths"));
        let mut runs = inner.map_or(&[][..], |inner| array(inner, b"W")).iter();
        let mut left = 1_usize << 17;
        while let (Some(first), Some(Ok((_, next)))) =
            (runs.next().and_then(number), runs.next().map(|o| pdf.dereference(o)))
        {
            if let Object::Array(each) = next {
                list(&mut widths, first, &each[..each.len().min(left)]);
                left = left.saturating_sub(each.len());
            } else if let (Some(last), Some(width)) = (number(next), runs.next().and_then(number)) {
                widths.insert(first as u32, (last as u32, width * unit));
            }
        }

        let (base, cmap) =
            (String::from_utf8_lossy(name(font, b"BaseFont")), String::from_utf8_lossy(name(font, b"Encoding")));
        let nations = [("RKSJ", SHIFT_JIS), ("GB", GB18030), ("B5", BIG5), ("KSC", EUC_KR), ("EUC", EUC_JP)];
        let national = nations.iter().find(|(sign, _)| cmap.contains(sign) && !cmap.starts_with("Uni"));
        let is_fixed =
            ["Mono", "Courier", "CMTT", "Consol", "Menlo", "NimbusMon"].iter().any(|sign| base.contains(sign));
        let drawn = widths.values().map(|(_, width)| *width).fold(0.0, f32::max);
        let usual = inner.map(|inner| inner.get(b"DW").ok().and_then(number).unwrap_or(1000.0) * unit);
        // Without a table, codes that are only numbers of shapes would come out as wrong letters.
        let is_mute = cmap.starts_with("Identity") && !font.has(b"ToUnicode");
        let descriptor = pdf.get_dict_in_dict(font, b"FontDescriptor").ok();
        let descriptor = descriptor.filter(|_| !font.has(b"ToUnicode") && !font.has(b"Encoding"));
        let program = descriptor.map(|descriptor| unpacked(pdf, descriptor, b"FontFile")).unwrap_or_default();
        Self {
            encoding: font.get_font_encoding_with_limit(pdf, LARGEST_STREAM).ok().filter(|_| !is_mute),
            national: national.map(|(_, encoding)| *encoding),
            is_wide: inner.is_some(),
            is_tex: name(font, b"Subtype") == b"Type3" && !font.has(b"ToUnicode"),
            weight: 2_000 + widths.len() * 16 + program.len() + unpacked(pdf, font, b"ToUnicode").len(),
            widths,
            usual_width: usual.unwrap_or(if is_fixed { 0.6 } else { 0.5 }),
            spelled: own_codes(pdf, &program),
            is_vertical: cmap.ends_with("-V"),
            is_fixed,
            height: if name(font, b"Subtype") == b"Type3" && drawn > 2.0 { drawn } else { 1.0 },
        }
    }

    /// Gives each code's letters and its width in ems, and whether it is the space that word spacing applies to.
    pub fn spell(&mut self, bytes: &[u8], mut each: impl FnMut(&str, f32, bool)) {
        if let Some(national) = self.national {
            for letter in national.decode_without_bom_handling(bytes).0.chars() {
                each(letter.encode_utf8(&mut [0; 4]), if letter.is_ascii() { 0.5 } else { 1.0 }, letter == ' ');
            }
            return;
        }
        for bytes in bytes.chunks(if self.is_wide { 2 } else { 1 }) {
            let code = bytes.iter().fold(0, |code, byte| code << 8 | u32::from(*byte));
            let run = self.widths.range(..=code).next_back().filter(|(_, (last, _))| code <= *last);
            let letters = self.spelled.entry(code).or_insert_with(|| match code {
                11..=15 if self.is_tex => ["ff", "fi", "fl", "ffi", "ffl"][code as usize - 11].to_owned(),
                _ => tidy(&self.encoding.as_ref().and_then(|own| own.bytes_to_string(bytes).ok()).unwrap_or_default()),
            });
            each(letters, run.map_or(self.usual_width, |(_, (_, width))| *width), bytes == b" ");
        }
    }
}

/// One that is too large counts as the largest.
fn unpacked(pdf: &Document, of: &Dictionary, key: &[u8]) -> Vec<u8> {
    let Ok(stream) = of.get_deref(key, pdf).and_then(Object::as_stream) else { return Vec::new() };
    stream.get_plain_content_with_limit(LARGEST_STREAM).unwrap_or_else(|_| vec![0; LARGEST_STREAM])
}

/// A Type 1 font, as TeX uses, names its own codes in lines such as `dup 12 /fi put`.
fn own_codes(pdf: &Document, program: &[u8]) -> HashMap<u32, String> {
    let head = String::from_utf8_lossy(&program[..program.len().min(16 << 10)]);
    let codes = head.split("dup ").take(300).filter_map(|entry| {
        let (code, rest) = entry.split_once('/')?;
        let (code, glyph): (u8, _) = (code.trim().parse().ok()?, rest.split_once(" put")?.0);
        let encoding = dictionary! { "Type" => "Encoding", "Differences" => vec![code.into(), glyph.into()] };
        let font = dictionary! { "Type" => "Font", "Subtype" => "Type1", "Encoding" => encoding };
        Some((code.into(), tidy(&font.get_font_encoding(pdf).ok()?.bytes_to_string(&[code]).ok()?)))
    });
    codes.collect()
}

/// Ligatures, Arabic's joined forms and the radicals that stand in for Chinese letters become what a person types.
fn tidy(letters: &str) -> String {
    let is_form =
        |letter| matches!(letter, '\u{2f00}'..='\u{2fdf}' | '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}');
    let letters: String = letters.chars().take(16).filter(|letter| *letter != '\u{fffd}').collect();
    if letters.contains(is_form) {
        icu_normalizer::ComposingNormalizerBorrowed::new_nfkc().normalize(&letters).into()
    } else {
        letters
    }
}
