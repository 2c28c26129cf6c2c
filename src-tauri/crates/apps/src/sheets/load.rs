//! Adding a file's new rows to the table, in batches, and noting all that is wrong with them.

use serde_json::Value as Json;
use whittle_gate::Effect;
use whittle_sheets::Value;
use whittle_store::{Code, Error, Result};

use super::{
    job::Job,
    mapping::Field,
    piles::Numbers,
    rows::{Reader, Rows},
    types::*,
};
use crate::{
    data::{Loader, Sql, tokens::quote},
    fields::tags,
    locale::label,
};

const BATCH_ROWS: usize = 1024;
const BATCH_TEXT_BYTES: usize = 1 << 20;
const PRINTS_AT_ONCE: usize = 8192;
const MAX_SHOWN_ROWS: usize = 8;
const MAX_SHOWN_PROBLEMS: usize = 20;
/// After this many, the rest of the file is not read.
const MAX_PROBLEMS: u64 = 1000;

struct Load<'a, 'r> {
    loader: Loader<'a>,
    import: i64,
    report: &'r mut Imported,
    rows: Rows,
    waiting: Vec<Waiting>,
    /// The prints of a run of rowids, and the first of them. None, where the table has no rowids.
    prints: Option<(i64, Vec<u64>)>,
    /// References by name to rows of this same table: the row's number and rowid, the slot and the name.
    kin: Vec<(u64, i64, usize, String)>,
}

/// What is needed of a row once it has its rowid.
struct Waiting {
    number: u64,
    print: u64,
    tags: Vec<String>,
    kin: Vec<(usize, String)>,
}

pub(super) fn run(
    reader: &mut Reader<'_>,
    known: &Numbers,
    import: i64,
    report: &mut Imported,
    job: &Job<'_>,
) -> Result<()> {
    let (data, table) = (reader.data, reader.table);
    let is_kin = |&at: &usize| reader.slots[at].lookup.as_ref().is_some_and(|lookup| lookup.table.name == table.name);
    let (by_key, by_name): (Vec<_>, Vec<_>) = (0..reader.slots.len())
        .filter(is_kin)
        .partition(|&at| reader.slots[at].lookup.as_ref().is_some_and(|lookup| lookup.by_key));
    if !by_key.is_empty() {
        data.defer_references()?;
    }
    let loader = data.loader(table, &reader.columns(), reader.is_export)?;
    let prints = data.has_rowids(table).then(Default::default);
    let mut load = Load { loader, import, report, rows: Rows::default(), waiting: Vec::new(), prints, kin: Vec::new() };
    let read = reader.read(job, "Importing", |reader, number, cells| match known.contains(number as i64) {
        true => Ok(()),
        false => load.add(reader, number, cells, &by_name),
    });
    if load.report.problem_count < MAX_PROBLEMS {
        read?;
        load.flush(reader)?;
        load.settle_kin(reader, &by_key)?;
    } else {
        load.report.warnings.push(format!("Reading stopped after {MAX_PROBLEMS} problems, so there may be more."));
    }
    if let Some((first, prints)) =
        load.prints.filter(|(_, prints)| !prints.is_empty() && load.report.problem_count == 0)
    {
        data.remember_prints(import, first, &prints)?;
    }
    load.report.missing = reader.slots.iter().filter_map(|slot| slot.lookup.as_ref()?.missing()).collect();
    load.loader.finish()
}

impl Imported {
    /// Keeps the first few, in the order of the file.
    pub(super) fn note(&mut self, problem: CellProblem) {
        self.problem_count += 1;
        self.problems.insert(self.problems.partition_point(|earlier| earlier.row <= problem.row), problem);
        self.problems.truncate(MAX_SHOWN_PROBLEMS);
    }

    /// For an error that a row caused. Any other is handed back.
    fn blame(&mut self, reader: &Reader<'_>, row: u64, error: Error) -> Result<()> {
        if !reader.is_rows_fault(&error) {
            return Err(error);
        }
        let column = self.columns.iter().find(|column| Some(&column.column) == error.field.as_ref());
        let header = column.and_then(|column| Some((*column.feed.headers().first()?).to_owned()));
        let is_id =
            reader.table.serial().is_some_and(|key| reader.table.keeps(key) && Some(&key.name) == error.field.as_ref());
        let advice = if is_id { " Its values differ. To add this row as a new one, leave the column out." } else { "" };
        self.note(CellProblem { row: Some(row), header, message: error.message + advice });
        Ok(())
    }
}

impl Load<'_, '_> {
    fn add(&mut self, reader: &mut Reader<'_>, number: u64, cells: &[Value<'_>], by_name: &[usize]) -> Result<()> {
        if self.report.problem_count >= MAX_PROBLEMS {
            return Err(Error::new(Code::Limit, "There are too many problems."));
        }
        let problems = reader.convert(cells, &mut self.rows, true)?;
        if !problems.is_empty() {
            problems.into_iter().for_each(|problem| self.report.note(CellProblem { row: Some(number), ..problem }));
            return Ok(());
        }
        if self.report.rows.len() < MAX_SHOWN_ROWS {
            let mut shown = reader.show(cells, &self.rows);
            let row = self.report.columns.iter().map(|column| shown.remove(&*column.column).unwrap_or_default());
            self.report.rows.push(row.collect());
        }
        self.waiting.push(Waiting {
            number,
            print: reader.print(cells),
            tags: reader.tags.iter().map(|(_, source)| source.text(cells).to_owned()).collect(),
            kin: by_name.iter().map(|&at| (at, reader.slots[at].source.text(cells).to_owned())).collect(),
        });
        if self.waiting.len() == BATCH_ROWS || self.rows.text.len() > BATCH_TEXT_BYTES {
            self.flush(reader)?;
        }
        Ok(())
    }

    fn flush(&mut self, reader: &Reader<'_>) -> Result<()> {
        reader.data.renew_limits()?;
        let Self { loader, import, report, rows, waiting, prints, kin } = self;
        loader.load(&rows.values().collect::<Vec<_>>(), |at, outcome| {
            let row = &mut waiting[at];
            let rowid = match outcome {
                Ok(Some(rowid)) => rowid,
                Ok(None) => {
                    report.already_there += 1;
                    return Ok(());
                }
                Err(error) => return report.blame(reader, row.number, error),
            };
            report.added += 1;
            if let Some((first, prints)) = prints {
                if !prints.is_empty() && (*first + prints.len() as i64 != rowid || prints.len() == PRINTS_AT_ONCE) {
                    reader.data.remember_prints(*import, *first, prints)?;
                    prints.clear();
                }
                *first = rowid - prints.len() as i64;
                prints.push(row.print);
            }
            kin.extend(
                row.kin.drain(..).filter(|(_, name)| !name.is_empty()).map(|(at, name)| (row.number, rowid, at, name)),
            );
            tag(reader, rowid, &row.tags).or_else(|error| report.blame(reader, row.number, error))
        })?;
        rows.clear();
        waiting.clear();
        Ok(())
    }

    fn settle_kin(&mut self, reader: &mut Reader<'_>, by_key: &[usize]) -> Result<()> {
        let (data, table) = (reader.data, quote(&reader.table.name));
        reader.slots.iter_mut().filter_map(|slot| slot.lookup.as_mut()).for_each(|lookup| lookup.forget());
        for (number, rowid, at, name) in std::mem::take(&mut self.kin) {
            data.renew_limits()?;
            let slot = &mut reader.slots[at];
            let Some(lookup) = &mut slot.lookup else { continue };
            let update = format!("update {table} set {} = ? where _rowid_ = ?", quote(&slot.column.name));
            let set =
                lookup.key(&name, true).and_then(|key| data.run(&Sql::new(update, [key, rowid.into()]), Effect::Write));
            if let Err(error) = set.map_err(|error| error.on_field(&slot.column.name)) {
                self.report.blame(reader, number, error)?;
            }
        }
        for slot in by_key.iter().map(|&at| &reader.slots[at]) {
            let (column, key) = (quote(&slot.column.name), crate::builtin::key_list(reader.table));
            let orphans = format!(
                "select distinct {column} || '' from {table} where {column} not in (select {key} from {table})"
            );
            data.walk(&orphans, |row| {
                let (rows, key) = (label(&reader.table.name).to_lowercase(), row.get::<_, String>(0)?);
                let message = format!("None of the {rows} has the key {key}.");
                self.report.note(CellProblem { row: None, header: slot.header.clone(), message });
                Ok(())
            })?;
        }
        Ok(())
    }
}

fn tag(reader: &Reader<'_>, rowid: i64, cells: &[String]) -> Result<()> {
    for ((field, _), cell) in reader.tags.iter().zip(cells).filter(|(_, cell)| !cell.is_empty()) {
        let Field::Tags(field) = field else { continue };
        let select = format!(
            "select {} from {} where _rowid_ = ?",
            crate::builtin::key_list(reader.table),
            quote(&reader.table.name)
        );
        let owner: Json = reader.data.value(&Sql::new(select, [rowid.into()]), Effect::Read)?;
        field.set(reader.data, &owner, &tags::split(cell))?;
    }
    Ok(())
}
