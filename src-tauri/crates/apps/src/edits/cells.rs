//! Splits what a spreadsheet puts on the clipboard into rows of cells.

use super::MAX_EDITED_ROWS;

/// Every row has a cell, and there is always a row. It stops a little past the most that can be pasted.
pub(super) fn split(text: &str) -> Vec<Vec<String>> {
    let mut text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    if !text.ends_with('\n') {
        text.push('\n');
    }
    // Some programs quote nothing, and then a cell may begin with a quotation mark of its own.
    read(&text, true).or_else(|| read(&text, false)).unwrap_or_default()
}

fn read(text: &str, quoting: bool) -> Option<Vec<Vec<String>>> {
    let mut builder = csv::ReaderBuilder::new();
    let mut reader =
        builder.delimiter(b'\t').has_headers(false).flexible(true).quoting(quoting).from_reader(text.as_bytes());
    let (mut rows, mut record, mut rest) = (Vec::new(), csv::StringRecord::new(), text);
    while rows.len() < MAX_EDITED_ROWS + 2 && !rest.is_empty() {
        // The reader passes over an empty line, which is an empty cell where there is one column.
        if let Some(after) = rest.strip_prefix('\n') {
            rows.push(vec![String::new()]);
            rest = after;
            continue;
        }
        reader.read_record(&mut record).ok()?.then_some(())?;
        for cell in &record {
            let is_quoted = quoting && rest.starts_with('"');
            let written = if is_quoted { format!("\"{}\"", cell.replace('"', "\"\"")) } else { cell.to_owned() };
            rest = rest.strip_prefix(&written)?.strip_prefix(['\t', '\n'])?;
        }
        rows.push(record.iter().map(unguarded).collect());
    }
    Some(rows)
}

/// Copying puts an apostrophe before text that a spreadsheet would take for a formula.
fn unguarded(cell: &str) -> String {
    let is_guarded = |rest: &&str| rest.trim_start_matches('\'').trim_start().starts_with(['=', '+', '-', '@']);
    cell.strip_prefix('\'').filter(is_guarded).unwrap_or(cell).to_owned()
}

#[cfg(test)]
mod tests {
    use super::split;

    #[test]
    fn quoted_cells_keep_their_tabs_and_line_breaks() {
        assert_eq!(split("\"a\r\nb\"\t\"say \"\"hi\"\"\t\"\r\n\tc\r\n"), [["a\nb", "say \"hi\"\t"], ["", "c"]]);
    }

    #[test]
    fn an_empty_line_is_an_empty_cell() {
        assert_eq!(split("\na\n\nb\n\n"), [[""], ["a"], [""], ["b"], [""]]);
        assert_eq!(split(""), [[""]]);
    }

    #[test]
    fn a_stray_quotation_mark_is_text() {
        assert_eq!(split("\"Hi\" she said\t1\n\"open\t2"), [["\"Hi\" she said", "1"], ["\"open", "2"]]);
    }

    #[test]
    fn only_a_guarding_apostrophe_is_dropped() {
        assert_eq!(split("'=1+1\t'tis\t''-"), [["=1+1", "'tis", "'-"]]);
    }
}
