//! Pasting cells onto a table. It changes the rows that they land on, and adds rows past the last.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::json;
use ts_rs::TS;
use whittle_gate::{Caller, Effect};
use whittle_locale::fold;
use whittle_store::{Code, Error, Result};

use super::{Batch, Edited, at, cells, names::Names, within_limit};
use crate::{
    Apps, Target,
    live::on_page,
    running::Running,
    view::{Action, Arrangement, Object, Row, Submission, Window},
};

const MAX_TEXT_BYTES: usize = 4 << 20;
const LINES_AT_ONCE: u32 = 500;

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Paste {
    /// Rows of cells, with tabs between them. A single empty cell clears the selection.
    pub text: String,
    /// The table's columns, as the person sees them.
    pub columns: Vec<PasteColumn>,
    /// Without one, every row is added.
    pub onto: Option<Onto>,
    /// The table's own Add.
    pub create: Option<Action>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct PasteColumn {
    pub name: String,
    pub label: String,
}

/// The selected cells. What is pasted repeats to fill them, where it fits a whole number of times.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(rename = "PasteOnto")]
pub struct Onto {
    pub arrangement: Arrangement,
    pub line: u32,
    pub column: u32,
    pub rows: u32,
    pub columns: u32,
    /// The values of the first row as the person saw them, lest another has taken its place.
    pub seen: Object,
}

/// The cells to write, and the column that each place in a row goes to.
struct Block<'a> {
    rows: Vec<Vec<String>>,
    columns: Vec<&'a PasteColumn>,
    has_headings: bool,
}

impl Apps {
    /// `table` is the id of a table on the page at `path`.
    pub fn paste<'a>(
        &self,
        caller: Caller,
        app: impl Into<Target<'a>>,
        path: &str,
        table: &str,
        paste: &Paste,
    ) -> Result<Edited> {
        let app = app.into();
        // A table of an empty array has no columns yet.
        let fields = paste.create.iter().flat_map(|create| &create.fields).filter(|_| paste.columns.is_empty());
        let asked = fields.map(|field| PasteColumn { name: field.name.clone(), label: field.label.clone() });
        let paste = &Paste { columns: paste.columns.iter().cloned().chain(asked).collect(), ..paste.clone() };
        let block = Block::new(paste)?;
        let release = self.describe(app, |running| Ok(running.release.id.clone()))?;
        let input = json!([path, table, paste]);
        let mut addresses = Vec::new();
        let edited = self.pass(caller, app, Some(&release), "page:paste", Effect::Write, &input, |running, _| {
            let under = paste.onto.as_ref().map(|onto| onto.rows_under(running, path, table, block.rows.len()));
            let under = under.transpose()?.unwrap_or_default();
            let description = if paste.text.is_empty() { "Clear cells" } else { "Paste" };
            running.all_or_none(description, |batch| block.write(batch, &under, paste, &mut addresses))
        })?;
        self.grant_typed(caller, app, &addresses).map(|()| edited)
    }
}

impl Onto {
    /// As many as there are, up to `count`.
    fn rows_under(&self, running: &Running, path: &str, table: &str, count: usize) -> Result<Vec<Row>> {
        let mut window = Window { arrangement: self.arrangement.clone(), offset: self.line, limit: 0 };
        let mut rows = Vec::new();
        while rows.len() < count {
            window.limit = LINES_AT_ONCE.min((count - rows.len()) as u32);
            let found = running.rows(path, table, &window).map_err(|failure| on_page(running, path, failure))?;
            rows.extend(found.rows);
            window.offset = window.offset.saturating_add(window.limit);
            if window.offset >= found.lines {
                break;
            }
        }
        // JavaScript writes 2.0 as 2.
        let is_seen = |(name, value): (&String, &serde_json::Value)| {
            self.seen
                .get(name)
                .is_some_and(|seen| seen == value || (seen.is_number() && seen.as_f64() == value.as_f64()))
        };
        let is_same = rows.first().is_some_and(|row| match &row.edit {
            Some(edit) if edit.input.keys().all(|key| row.values.contains_key(key)) => edit.input.iter().all(is_seen),
            _ => row.values.iter().all(is_seen),
        });
        let moved =
            || Error::new(Code::Conflict, "The rows have moved, so nothing was changed. Select the cells again.");
        is_same.then_some(rows).ok_or_else(moved)
    }
}

impl<'a> Block<'a> {
    fn new(paste: &'a Paste) -> Result<Self> {
        within_size(paste.text.len())?;
        let mut rows = cells::split(&paste.text);
        let named = |cell: &String| {
            let is = |word: &str| fold(word) == fold(cell.trim());
            paste.columns.iter().find(|column| is(&column.label) || is(&column.name))
        };
        // One word could as well be a value.
        let headings = rows.first().filter(|first| rows.len() > 1 && (first.len() > 1 || paste.onto.is_none()));
        if let Some(first) = headings.filter(|first| first.iter().filter_map(named).count() >= first.len().min(2)) {
            let unknown = |cell| {
                let message =
                    format!("The table has no column “{cell}”. Rename that heading, or leave its column out.");
                at("Row 1", Error::new(Code::Invalid, message))
            };
            let width = first.iter().rposition(|cell| !cell.trim().is_empty()).map_or(0, |last| last + 1);
            let columns =
                first[..width].iter().map(|cell| named(cell).ok_or_else(|| unknown(cell))).collect::<Result<_>>()?;
            rows.remove(0);
            return Self { rows, columns, has_headings: true }.checked();
        }
        let (first, height, width) =
            paste.onto.as_ref().map_or((0, 1, 1), |onto| (onto.column, onto.rows, onto.columns));
        within_limit(height as usize)?;
        let mut columns: Vec<_> = paste.columns.iter().skip(first as usize).collect();
        let filled = |own: usize, selected: usize| if selected.is_multiple_of(own) { selected.max(own) } else { own };
        let own_width = rows.iter().map(Vec::len).max().unwrap_or(1);
        let (height, width) =
            (filled(rows.len(), height as usize), filled(own_width, columns.len().min(width as usize)));
        within_size(paste.text.len() * (height / rows.len()) * (width / own_width))?;
        columns.truncate(width);
        let repeated = |row: &Vec<String>| row.iter().cycle().take(width / own_width * row.len()).cloned().collect();
        Self { rows: rows.iter().cycle().take(height).map(repeated).collect(), columns, has_headings: false }.checked()
    }

    fn checked(self) -> Result<Self> {
        within_limit(self.rows.len())?;
        for (index, row) in self.rows.iter().enumerate() {
            if let Some(past) = row.iter().skip(self.columns.len()).position(|cell| !cell.trim().is_empty()) {
                let place = format!("{}, column {}", self.place(index), self.columns.len() + past + 1);
                let message = "It falls past the table's last column. Copy fewer columns, or start further left.";
                return Err(at(&place, Error::new(Code::Invalid, message)));
            }
        }
        Ok(self)
    }

    fn place(&self, index: usize) -> String {
        format!("Row {}", index + 1 + usize::from(self.has_headings))
    }

    /// Gathers the pasted `addresses`, which count as typed.
    fn write(&self, batch: &Batch<'_>, under: &[Row], paste: &Paste, addresses: &mut Vec<url::Url>) -> Result<Edited> {
        let mut names = Names::new(batch.running);
        let mut edited = Edited::default();
        let mut has_editable = false;
        for (index, cells) in self.rows.iter().enumerate() {
            let refused = |error: Error| {
                let column = paste.columns.iter().find(|column| Some(&column.name) == error.field.as_ref());
                let column = column.map(|column| format!(", column {}", column.label)).unwrap_or_default();
                let of = if paste.text.is_empty() { "the selection" } else { "what you pasted" };
                at(&format!("{} of {of}{column}", self.place(index)), error)
            };
            let row = under.get(index);
            let is_blank = |cell: &String| cell.trim().is_empty();
            if row.is_none() && cells.iter().all(is_blank) {
                continue;
            }
            let closed = if row.is_some() { "This row cannot be edited." } else { "This table takes no new rows." };
            let action = row.map_or(paste.create.as_ref(), |row| row.edit.as_ref());
            let action = action.ok_or_else(|| refused(Error::new(Code::Refused, closed)))?;
            let mut typed = BTreeMap::new();
            for (column, cell) in self.columns.iter().zip(cells) {
                // Text can clear an attachment, but not stand for one.
                let field = action.fields.iter().find(|field| field.name == column.name);
                let Some(field) = field.filter(|field| !field.kind.is_attachment() || is_blank(cell)) else {
                    if !edited.skipped.contains(&column.label) {
                        edited.skipped.push(column.label.clone());
                    }
                    continue;
                };
                has_editable = true;
                // In a new row a blank leaves room for the column's default.
                if row.is_some() || !is_blank(cell) {
                    typed.insert(field.name.clone(), names.typed(field, cell).map_err(refused)?);
                }
            }
            if !typed.is_empty() {
                let (operation, input) = (action.operation.clone(), action.input.clone());
                let submission = Submission { operation, input, typed, then: None };
                let input = batch.running.input_of(&submission).map_err(refused)?;
                let is_typed = |name: &str| submission.typed.contains_key(name);
                addresses.extend(batch.running.typed_addresses(&action.operation, &input, is_typed));
                batch.call(&action.operation, input).map_err(refused)?;
                *if row.is_some() { &mut edited.changed } else { &mut edited.added } += 1;
            }
        }
        if !has_editable && !edited.skipped.is_empty() {
            return Err(Error::new(
                Code::Refused,
                format!("{} cannot be changed this way.", edited.skipped.join(" and ")),
            ));
        }
        Ok(edited)
    }
}

fn within_size(bytes: usize) -> Result<()> {
    let message = || format!("At most {} MB can be pasted at once. Import a file instead.", MAX_TEXT_BYTES >> 20);
    (bytes <= MAX_TEXT_BYTES).then_some(()).ok_or_else(|| Error::new(Code::Limit, message()))
}
