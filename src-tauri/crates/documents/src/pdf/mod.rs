//! PDF, as text that flows again. lopdf reads the objects; where the letters stand is worked out here, since that is
//! all that shows a PDF's words, lines and paragraphs.

mod flow;
mod font;
mod page;

use std::{cell::Cell, collections::HashSet};

use lopdf::{Dictionary, Document, LoadOptions, Object, ObjectId, decode_text_string};
use whittle_store::{Code, Error, Result};

use crate::{Format, Heading, Kind, builder::Builder};

/// One page's drawing, or one font's table, unpacked.
const LARGEST_STREAM: usize = 4 << 20;
/// In the whole file. lopdf holds every value at once, at over a hundred bytes each.
const MOST_VALUES: usize = 8_000_000;

thread_local! {
    /// How many values the file that is loading has been seen to hold. lopdf's filter can capture nothing.
    static VALUES: Cell<usize> = const { Cell::new(0) };
}

pub(crate) fn read(bytes: &[u8], out: &mut Builder) -> Result<()> {
    // lopdf's parser recurses a hundred deep.
    stacker::grow(16 << 20, || write(&load(bytes)?, bytes.len(), out))
}

fn load(bytes: &[u8]) -> Result<Document> {
    VALUES.set(values(bytes));
    if VALUES.get() > MOST_VALUES {
        return Err(Format::Pdf.swollen());
    }
    let options =
        LoadOptions { filter: Some(weigh), max_decompressed_size: Some(LARGEST_STREAM), ..Default::default() };
    let locked = || Error::new(Code::Invalid, "This PDF needs a password. Save a copy that has none.");
    match Document::load_mem_with_options(bytes, options) {
        _ if VALUES.get() > MOST_VALUES => Err(Format::Pdf.swollen()),
        Ok(pdf) if pdf.is_encrypted() => Err(locked()),
        Ok(pdf) => Ok(pdf),
        Err(lopdf::Error::InvalidPassword) => Err(locked()),
        Err(cause) => Err(Format::Pdf.damaged(cause)),
    }
}

/// Counts the bytes with which a value can begin, so as to know the cost of parsing before paying it.
fn values(bytes: &[u8]) -> usize {
    let is_start = |pair: &&[u8]| {
        matches!(
            pair,
            [_, b'/' | b'[' | b'(' | b'<' | b'+' | b'-' | b'.']
                | [b' ' | b'\n' | b'\r' | b'\t' | 0x0c | 0, b'!'..=b'z']
        )
    };
    bytes.windows(2).filter(is_start).count()
}

/// Drops pictures, and stops once the file has unpacked to too much.
fn weigh(id: ObjectId, object: &mut Object) -> Option<(ObjectId, Object)> {
    if VALUES.get() > MOST_VALUES {
        return None;
    }
    if let Object::Stream(stream) = object {
        if name(&stream.dict, b"Subtype") == b"Image" {
            return None;
        }
        if stream.dict.has_type(b"ObjStm") {
            let unpacked = stream.get_plain_content_with_limit(LARGEST_STREAM);
            VALUES.set(VALUES.get() + unpacked.map_or(LARGEST_STREAM, |bytes| values(&bytes) + bytes.len() / 16));
        }
    }
    Some((id, object.clone()))
}

fn write(pdf: &Document, size: usize, out: &mut Builder) -> Result<()> {
    let mut reader = page::Reader::new(pdf, size);
    let pages = pdf.page_iter().map(|page| reader.lines(page)).collect::<Result<Vec<_>>>()?;
    if pages.iter().all(Option::is_none) {
        return Err(Format::Pdf.damaged("its pages are missing, damaged or too intricate"));
    }
    let Some(body) = flow::body_size(pages.iter().flatten().flatten()) else {
        let message =
            "This PDF has no text that can be read, and may be a scan. Run it through text recognition (OCR).";
        return Err(Error::new(Code::Invalid, message));
    };
    for (lines, number) in pages.iter().zip(1..) {
        out.leaf(Kind::Page { number });
        match lines {
            Some(lines) if !lines.is_empty() => flow::write(lines, body, out),
            Some(_) => out.leaf(Kind::Notice { words: "This page has no text.".into() }),
            None => out.leaf(Kind::Notice { words: "This page is damaged, or too intricate to read.".into() }),
        }
    }
    let said = |key: &[u8]| {
        let value = pdf.get_dict_in_dict(&pdf.trailer, b"Info").ok()?.get_deref(key, pdf).ok()?;
        Some(whittle_locale::line(&decode_text_string(value).ok()?, 200))
    };
    // Programs that print to PDF put a file's name here.
    let is_chosen = |title: &String| {
        let title = title.to_lowercase();
        title != "untitled"
            && ![".doc", ".docx", ".dvi", ".pdf", ".indd", ".tex"].iter().any(|end| title.ends_with(end))
    };
    out.document.title = said(b"Title").filter(is_chosen);
    out.document.front_matter.add("author", &said(b"Author").unwrap_or_default());
    out.document.outline = outline(pdf).unwrap_or_default();
    Ok(())
}

fn outline(pdf: &Document) -> Option<Vec<Heading>> {
    let catalog = pdf.catalog().ok()?;
    // lopdf follows these links without looking for a loop.
    let mut waiting: Vec<_> = [catalog.get(b"Outlines"), catalog.get(b"Names")].into_iter().flatten().collect();
    let mut seen = HashSet::new();
    while let Some(object) = waiting.pop() {
        match pdf.dereference(object) {
            Ok((Some(id), _)) if !seen.insert(id) => return None,
            Ok((_, Object::Array(kids))) => waiting.extend(kids),
            Ok((_, Object::Dictionary(node))) => {
                waiting.extend([&b"First"[..], b"Next", b"Dests", b"Kids"].iter().filter_map(|key| node.get(key).ok()));
            }
            _ => {}
        }
    }
    let entries = pdf.get_toc().ok()?.toc;
    Some(entries.iter().map(|entry| Heading::new(entry.level, &entry.title, format!("page{}", entry.page))).collect())
}

/// Empty if there is none.
fn name<'a>(dictionary: &'a Dictionary, key: &[u8]) -> &'a [u8] {
    dictionary.get(key).and_then(Object::as_name).unwrap_or_default()
}
