//! Finds the delimiter: the one that cuts the first lines most evenly.

use whittle_locale::read::{Mark, number};

use super::delimited::{Fields, Shape};

const LINES: usize = 200;

/// Excel's `sep=;` line: the delimiter, and the length of the line.
pub(super) fn declared(start: &[u8]) -> Option<(u8, usize)> {
    match *start.strip_prefix(b"sep=")? {
        [b'\r' | b'\n', ..] => None,
        [delimiter, b'\r', b'\n', ..] => Some((delimiter, 7)),
        [delimiter, b'\r' | b'\n', ..] => Some((delimiter, 6)),
        _ => None,
    }
}

/// None for a file of one column. `is_whole` says that `start` is not cut short.
pub(super) fn delimiter(start: &[u8], is_whole: bool) -> Option<u8> {
    if let Some((delimiter, _)) = declared(start) {
        return Some(delimiter);
    }
    // The last of equals wins. Commas are common inside cells, and tabs are not.
    let scored = [b'|', b',', b';', b'\t']
        .into_iter()
        .filter_map(|delimiter| Some((delimiter, evenness(start, is_whole, delimiter)?)));
    let (best, _) = scored.max_by(|one, other| one.1.total_cmp(&other.1))?;
    (best != b',' || !is_one_column_of_numbers(start)).then_some(best)
}

/// The share of lines that have the usual number of fields, if this delimiter makes a table at all.
fn evenness(start: &[u8], is_whole: bool, delimiter: u8) -> Option<f64> {
    let mut fields = Fields::new(start, Some(delimiter));
    // Each line's number of fields, and whether its quotes make sense.
    let mut lines = Vec::new();
    while lines.len() < LINES && fields.start_record().ok()?.is_some() {
        let (mut width, mut is_sound) = (0, true);
        loop {
            let field = fields.next().ok()?;
            width += 1;
            is_sound &= field.shape == Shape::Quoted || !field.bytes.contains(&b'"') || field.bytes.starts_with(b"=");
            if field.is_last {
                break;
            }
        }
        lines.push((width, is_sound));
    }
    if !is_whole && lines.len() > 1 {
        lines.pop();
    }
    let first = lines.iter().position(|&(width, _)| width > 1)?;
    let cut = lines.iter().filter(|&&(width, is_sound)| width > 1 && is_sound).count();
    let is_table = first == 0 || (cut > 1 && cut * 3 > (lines.len() - first) * 2);
    let weight = |&(_, is_sound): &(usize, bool)| if is_sound { 1.0 } else { 0.6 };
    let share = |width| lines.iter().filter(|line| line.0 == width).map(weight).sum::<f64>() / lines.len() as f64;
    let usual = lines.iter().filter(|line| line.0 > 1).map(|line| share(line.0)).fold(0.0, f64::max);
    // Cutting the header counts for much, as ragged rows can make any share small.
    is_table.then_some(usual + cut as f64 / lines.len() as f64 + if first == 0 { 0.1 } else { 0.0 })
}

/// A heading, then `1,5` and `2,25`.
fn is_one_column_of_numbers(start: &[u8]) -> bool {
    let text = String::from_utf8_lossy(start);
    let mut lines = text.lines().filter(|line| !line.trim().is_empty()).take(LINES);
    lines.next().is_some_and(|heading| !heading.contains(','))
        && lines.all(|line| number(line, Mark::Comma).or_else(|| number(line, Mark::Point)).is_some())
}
