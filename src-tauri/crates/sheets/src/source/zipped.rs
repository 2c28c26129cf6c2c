//! Looks at a zipped file before any parser does.

use std::io::{self, BufReader, Read};

use whittle_store::Result;
use zip::ZipArchive;

use super::Source;
use crate::{Format, limits};

/// Says which format it is, and refuses one that unpacks to too much.
pub(super) fn examine(source: &Source) -> Result<Format> {
    let mut zip = ZipArchive::new(BufReader::new(source.file()?)).map_err(|cause| source.damaged(cause))?;
    let allowed = (source.stamp.0 * limits::ZIP_RATIO).clamp(limits::ZIP_FLOOR_BYTES, limits::FILE_BYTES);
    if zip.decompressed_size().is_some_and(|size| size > allowed.into()) {
        return Err(too_large(source));
    }
    let format = match (zip.index_for_name("content.xml"), zip.index_for_name("[Content_Types].xml")) {
        (Some(_), _) => Format::Ods,
        (_, Some(_)) => Format::Xlsx,
        _ => return Err(source.foreign()),
    };
    // The sizes that a file states need not be true, so each part is measured.
    let mut left = allowed;
    for at in 0..zip.len() {
        let part = zip.by_index(at).map_err(|cause| source.damaged(cause))?;
        let name = String::from_utf8_lossy(part.name_raw()).to_ascii_lowercase();
        let is_held = format == Format::Xlsx
            && name.ends_with(".xml")
            && !name.contains("worksheets/")
            && !name.contains("pivot");
        let most = if is_held { left.min(limits::XLSX_TABLE_BYTES) } else { left };
        let size = io::copy(&mut part.take(most + 1), &mut io::sink()).map_err(|cause| source.damaged(cause))?;
        left = left.checked_sub(size).ok_or_else(|| too_large(source))?;
        if size > most {
            let (name, limit) = (source.name(), limits::XLSX_TABLE_BYTES >> 20);
            return Err(limits::passed(format!(
                "{name} holds more than {limit} MB of text, the limit for XLSX. Save it as CSV."
            )));
        }
    }
    Ok(format)
}

fn too_large(source: &Source) -> whittle_store::Error {
    let (name, ratio) = (source.name(), limits::ZIP_RATIO);
    limits::passed(format!(
        "{name} unpacks to more than {ratio} times its size or more than 2 GB, which are the limits. Save it as CSV."
    ))
}
