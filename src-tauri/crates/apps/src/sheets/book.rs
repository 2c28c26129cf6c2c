//! A file as the reader found it, and what the person is told of that.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

use parking_lot::Mutex;
use whittle_locale::fold;
use whittle_sheets::{Book, Column, Options, Question, Sheet, Type};
use whittle_store::{Code, Error, Result};

use super::{job::Job, types::*};
use crate::{Apps, Kind, problem::suggest};

const MAX_EXAMPLES: usize = 3;
const MAX_EXAMPLE_CHARS: usize = 80;
const MAX_LEFT_OUT: usize = 10;

type Version = (PathBuf, u64, Option<SystemTime>, SheetLayout);

/// A preview asks about the same file at each correction.
#[derive(Default)]
pub(crate) struct LastBook(Mutex<Option<(Version, Arc<Book>)>>);

impl Apps {
    pub(super) fn book(&self, file: &Path, layout: &SheetLayout, job: &Job<'_>) -> Result<Arc<Book>> {
        let about =
            file.metadata().map_err(|cause| Error { code: Code::NotFound, ..Error::file("read", file)(cause) })?;
        let version = (file.to_owned(), about.len(), about.modified().ok(), layout.clone());
        if let Some((_, book)) = self.sheets.last.0.lock().as_ref().filter(|(last, _)| *last == version) {
            return Ok(book.clone());
        }
        let SheetLayout { header_row, keep_all, encoding } = layout.clone();
        let options = Options { header_row, keep_all: keep_all == Some(true), encoding, ..Options::default() };
        let book = Arc::new(whittle_sheets::inspect(file, &options, &mut job.stage("Reading"))?);
        *self.sheets.last.0.lock() = Some((version, book.clone()));
        Ok(book)
    }
}

/// Names are compared without case, accents, spaces or punctuation.
pub(super) fn bare(name: &str) -> String {
    let bare: String = fold(name).chars().filter(|c| c.is_alphanumeric()).collect();
    if bare.is_empty() { name.trim().to_owned() } else { bare }
}

/// The very name, or else one that differs only in its spelling.
pub(super) fn position<'a>(names: impl Iterator<Item = &'a str> + Clone, what: &str, wanted: &str) -> Result<usize> {
    let found = names.clone().position(|name| name == wanted);
    found
        .or_else(|| names.clone().position(|name| bare(name) == bare(wanted)))
        .ok_or_else(|| Error::new(Code::NotFound, format!("There is no {what} “{wanted}”. {}", suggest(wanted, names))))
}

pub(super) fn header_at(sheet: &Sheet, header: &str) -> Result<usize> {
    position(sheet.columns.iter().map(|column| column.name.as_str()), "header", header)
}

pub(super) fn sheet_at(book: &Book, name: &str) -> Result<usize> {
    position(book.sheets.iter().map(|sheet| sheet.name.as_str()), "sheet", name)
}

/// The first few different cells of each column.
pub(super) fn examples(sheet: &Sheet) -> Vec<Vec<String>> {
    let mut columns = vec![Vec::new(); sheet.columns.len()];
    for row in sheet.sample() {
        for (cell, examples) in row.iter().zip(&mut columns) {
            let cell: String = cell.chars().take(MAX_EXAMPLE_CHARS).collect();
            if !cell.is_empty() && examples.len() < MAX_EXAMPLES && !examples.contains(&cell) {
                examples.push(cell);
            }
        }
    }
    columns
}

pub(super) fn left_out(sheet: &Sheet) -> Vec<LeftOutRows> {
    let (named, rest) = sheet.left_out.split_at(sheet.left_out.len().min(MAX_LEFT_OUT));
    let more = LeftOutRows { count: rest.len() as u64, text: format!("So are {} more rows.", rest.len()) };
    let named = named.iter().map(|row| LeftOutRows { count: 1, text: row.to_string() });
    named.chain((more.count > 0).then_some(more)).collect()
}

/// What has to be asked before this column can be read as `kind`.
pub(super) fn question(column: &Column, kind: Type) -> Option<SheetQuestion> {
    let none = SheetAnswers::default();
    let (about, example, readings): (_, _, Vec<_>) = match column.question(kind)? {
        Question::Order { example, readings, .. } => {
            let reading = |(order, text)| (SheetAnswers { date_order: Some(order), ..none }, text);
            (Ambiguity::DateOrder, example, readings.into_iter().map(reading).collect())
        }
        Question::Mark { example, readings, .. } => {
            let reading = |(mark, text)| (SheetAnswers { decimal_mark: Some(mark), ..none }, text);
            (Ambiguity::DecimalMark, example, readings.into_iter().map(reading).collect())
        }
    };
    let readings = readings.into_iter().map(|(answers, text)| SheetReading { answers, text }).collect();
    Some(SheetQuestion { about, header: column.name.clone(), example, readings })
}

/// How cells of this kind are read and written.
pub(crate) fn cell_type(kind: Kind) -> Type {
    match kind {
        Kind::Integer | Kind::Rating => Type::Integer,
        Kind::Real | Kind::Percent => Type::Real,
        Kind::Money => Type::Money,
        Kind::Boolean => Type::Boolean,
        Kind::Date => Type::Date,
        Kind::Datetime => Type::Datetime,
        Kind::Text | Kind::Markdown | Kind::File | Kind::Image | Kind::Link | Kind::Tags | Kind::Time => Type::Text,
    }
}
