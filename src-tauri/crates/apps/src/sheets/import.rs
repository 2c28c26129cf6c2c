//! One import, from the file to the report. A preview is the same work, rolled back.

use std::path::Path;

use serde_json::json;
use whittle_gate::{Caller, Effect, Place};
use whittle_sheets::{Book, Sheet, Type};
use whittle_store::{Code, Error, Result};

use super::{
    book, export,
    job::Job,
    known::{self, Known},
    load,
    mapping::{self, Manner, Mapping},
    rows::{File, Reader},
    table,
    types::*,
};
use crate::{Apps, Target, builtin::Verb, data, running::Running};

#[derive(Clone, Copy)]
pub struct ImportRequest<'a> {
    pub table: &'a str,
    pub file: &'a Path,
    pub options: &'a ImportOptions,
    pub preview: bool,
    pub job: Option<&'a str>,
}

impl Apps {
    /// Saves all of the file's new rows, as one step, or none: the report then has questions or problems.
    pub fn import_rows<'a>(
        &self,
        place: Place,
        app: impl Into<Target<'a>>,
        request: ImportRequest<'_>,
    ) -> Result<Imported> {
        let (app, job) = (app.into(), Job::new(self, request.job));
        self.describe(app, |running| importable(running, request.table).map(drop))?;
        let book = self.book(request.file, &request.options.layout.clone().unwrap_or_default(), &job)?;
        let (operation, effect) =
            if request.preview { ("data:preview", Effect::Read) } else { ("data:import", Effect::Write) };
        let input =
            json!({ "table": request.table, "file": request.file.file_name().map(|name| name.to_string_lossy()) });
        self.pass(Caller::Person(place), app, None, operation, effect, &input, |running, _| {
            run(running, &book, request, &job)
        })
    }
}

fn importable<'a>(running: &'a Running, name: &str) -> Result<&'a data::schema::Table> {
    let table = table(running, name)?;
    if !running.release.manifest.offers(&table.name, Verb::Create) {
        let message =
            format!("app.toml turns {}.create off, so rows cannot be imported. Use the app's own forms.", table.name);
        return Err(Error::new(Code::Refused, message));
    }
    Ok(table)
}

pub(super) fn run(running: &Running, book: &Book, request: ImportRequest<'_>, job: &Job<'_>) -> Result<Imported> {
    job.go_on()?;
    running.begin_call();
    let (data, table, options) = (&running.data, importable(running, request.table)?, request.options);
    let at = match &options.sheet {
        Some(name) => book::sheet_at(book, name)?,
        None => book::sheet_at(book, &table.name).unwrap_or(0),
    };
    let (sheet, earlier) = (&book.sheets[at], data.imports_into(&table.name)?);
    let shape = mapping::shape(sheet);
    let last = earlier.iter().find(|import| import.shape == shape);
    let mut mapping = Mapping::new(table, sheet, last, options.mapping.as_deref().unwrap_or_default())?;
    let unsigned = if export::is_of(data, table, sheet) { Vec::new() } else { mapping.sign(sheet, &earlier)? };

    let is_empty = data.is_empty(table)?;
    let standing = earlier.iter().find(|import| import.shape == shape && !import.undone && !is_empty);
    let (printed, printed_as) =
        standing.map(Manner::of).map_or_else(|| mapping.printed(), |manner| (manner.printed, manner.printed_as));
    let file = File { path: request.file, book, sheet: at };
    let mut reader =
        Reader::new(running, table, file, &mapping, (&printed, &printed_as), options.create_missing == Some(true))?;

    let headers = sheet.columns.iter().zip(book::examples(sheet));
    let mut report = Imported {
        table: table.name.clone(),
        sheets: book.sheets.iter().map(|sheet| sheet.name.clone()).collect(),
        sheet: sheet.name.clone(),
        headers: headers.map(|(column, examples)| SheetHeader { header: column.name.clone(), examples }).collect(),
        columns: mapping.columns(table),
        remembered: last.is_some(),
        left_out: book::left_out(sheet),
        warnings: book.skipped.iter().chain(&sheet.warnings).cloned().chain(unsigned).collect(),
        ..Imported::default()
    };
    let remembered = last.map(|last| Manner::of(last).answers).unwrap_or_default();
    let answers = answer(&mut reader, options.answers.unwrap_or_default(), remembered, &mut report);
    check_mapping(&reader, &mut report);
    report.warnings.extend(standing.and_then(|import| read_otherwise(Manner::of(import).answers, report.answers)));
    report.warnings.extend(foreign_money(&reader).into_iter().chain(dropped_times(&reader)));
    if !report.questions.is_empty() || report.problem_count > 0 {
        return Ok(report);
    }

    data::ensure_room(&data.folder(), room_for(sheet))?;
    // Whoever has emptied the table is starting again.
    let manner = Manner { answers, printed, printed_as, afresh: is_empty || options.include_deleted == Some(true) };
    let deleted_from =
        earlier.iter().find(|import| !import.undone && Manner::of(import).afresh).map_or(0, |import| import.id);
    let name = request.file.file_name().unwrap_or_default().to_string_lossy();
    report.undoable = data.as_import(&format!("Import {name}"), || {
        let deleted_from = (!manner.afresh).then_some(deleted_from);
        let known = if is_empty { Known::default() } else { known::find(&mut reader, deleted_from, job)? };
        (report.already_there, report.deleted_since) = (known.there, known.deleted);
        let import =
            data.remember_import(&table.name, &shape, &mapping.to_json()?, &serde_json::to_string(&manner)?)?;
        if known.there + known.deleted < sheet.rows {
            load::run(&mut reader, &known.rows, import, &mut report, job)?;
        }
        job.go_on()?;
        report.saved = !request.preview && report.problem_count == 0;
        Ok(report.saved.then_some(import))
    })?;
    Ok(report)
}

/// Settles how dates and numbers are read, or asks. Gives what to remember, which includes what this file showed.
fn answer(
    reader: &mut Reader<'_>,
    given: SheetAnswers,
    remembered: SheetAnswers,
    report: &mut Imported,
) -> SheetAnswers {
    let own_mark = reader.is_export.then_some(Mark::Point);
    let mut shown = SheetAnswers::default();
    report.answers = given;
    for want in &mut reader.wants {
        let column = &reader.sheet.columns[want.column];
        (want.order, want.mark) = (given.date_order, given.decimal_mark);
        match book::question(column, want.kind) {
            Some(question) => {
                let is_answered = if question.about == Ambiguity::DateOrder {
                    want.order = want.order.or(remembered.date_order);
                    report.answers.date_order = want.order;
                    want.order.is_some()
                } else {
                    want.mark = want.mark.or(remembered.decimal_mark).or(own_mark);
                    report.answers.decimal_mark = want.mark;
                    want.mark.is_some()
                };
                report.questions.extend((!is_answered).then_some(question));
            }
            None if matches!(want.kind, Type::Date | Type::Datetime) => {
                shown.date_order = shown.date_order.or(column.proven.1);
            }
            None if want.kind != Type::Text => shown.decimal_mark = shown.decimal_mark.or(column.proven.0),
            None => {}
        }
    }
    SheetAnswers {
        date_order: report.answers.date_order.or(shown.date_order).or(remembered.date_order),
        decimal_mark: report.answers.decimal_mark.or(shown.decimal_mark).or(remembered.decimal_mark),
    }
}

fn check_mapping(reader: &Reader<'_>, report: &mut Imported) {
    let unfed = report.columns.iter().filter(|column| column.required && column.feed == ColumnFeed::Nothing);
    let mut messages: Vec<_> = unfed
        .map(|column| format!("{} is required. Choose a column of the file for it, or a value.", column.label))
        .collect();
    if messages.is_empty() && reader.slots.iter().all(|slot| slot.header.is_none()) {
        messages.push("No column of the file matches one of the table. Choose which goes where.".into());
    }
    messages.into_iter().for_each(|message| report.note(CellProblem { row: None, header: None, message }));
}

fn foreign_money(reader: &Reader<'_>) -> Option<String> {
    let own = reader.locale.currency.code();
    let money = reader.wants.iter().filter(|want| want.kind == Type::Money);
    let mut signed = money.filter_map(|want| reader.sheet.columns[want.column].currency.as_deref());
    // A dollar sign reads as USD, and stands for many others.
    let other =
        signed.find(|&code| code != own && !(code == "USD" && reader.locale.currency.symbol().symbol.contains('$')))?;
    Some(format!("The file's money is in {other}, and this app's is in {own}. Amounts are not converted."))
}

/// Importing a file again with another answer does not correct its rows: it adds them anew.
fn read_otherwise(before: SheetAnswers, now: SheetAnswers) -> Option<String> {
    let is_other_order = before.date_order.zip(now.date_order).is_some_and(|(before, now)| before != now);
    let is_other_mark = before.decimal_mark.zip(now.decimal_mark).is_some_and(|(before, now)| before != now);
    let what = if is_other_order { "dates" } else { is_other_mark.then_some("numbers")? };
    Some(format!(
        "The last file like this had its {what} read the other way. If that was wrong, undo that import, or its rows will be there twice."
    ))
}

fn dropped_times(reader: &Reader<'_>) -> Vec<String> {
    let days = reader.wants.iter().filter(|want| want.kind == Type::Date);
    let timed = days.map(|want| &reader.sheet.columns[want.column]).filter(|column| column.has_time);
    timed.map(|column| format!("In column “{}”, the day is kept and the time of day is not.", column.name)).collect()
}

/// The rows are in the log and then in the file, and may have indexes.
fn room_for(sheet: &Sheet) -> u64 {
    let sample = sheet.sample();
    let bytes: usize = sample.iter().flatten().map(|cell| cell.len() + 1).sum();
    3 * sheet.rows * (bytes / sample.len().max(1) + 16) as u64
}
