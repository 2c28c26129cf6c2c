//! An app from a file, with no model: a plan that the person corrects, and then the app with its rows.

use std::{fs, path::Path, sync::Arc};

use iso_currency::Currency;
use whittle_gate::Place;
use whittle_locale::Region;
use whittle_sheets::{Book, Column, Direction, Sheet, Type};
use whittle_store::{AppId, Classification, Code, Error, Result};

use super::{
    book,
    import::{self, ImportRequest},
    job::Job,
    scaffold::Design,
    types::*,
};
use crate::{
    Apps, InstallOptions, Installed, Kind, Source,
    activate::MIGRATION_TIME,
    data::{Data, migrate::Migration},
    locale::label,
    release::Release,
    running::Running,
};

const EXAMPLE_ROWS: usize = 5;
const MAX_LABEL_CHARS: usize = 80;

impl Apps {
    pub fn plan_app(&self, _: Place, file: &Path, layout: SheetLayout, job: Option<&str>) -> Result<AppPlan> {
        let book = self.book(file, &layout, &Job::new(self, job))?;
        let columns = || book.sheets.iter().flat_map(|sheet| &sheet.columns);
        let name = title(&file.file_stem().unwrap_or_default().to_string_lossy());
        let signed = signed_currency(&book);
        let mut tables: Vec<_> = book.sheets.iter().map(|sheet| table_plan(sheet, signed)).collect();
        // A workbook's only sheet is seldom given a name.
        if let [table] = &mut tables[..]
            && table.label.ends_with('1')
        {
            table.label.clone_from(&name);
        }
        let warnings = book.sheets.iter().flat_map(|sheet| &sheet.warnings);
        let unconverted = columns().filter_map(|column| {
            let (name, other) = (one_line(&column.name), other_currency(column, signed)?.code());
            Some(format!("Column “{name}” is in {other}, and an app has one currency, so it is kept as plain numbers."))
        });
        Ok(AppPlan {
            name,
            currency: currency(&book, self.region()).code().into(),
            tables,
            layout,
            warnings: book.skipped.iter().chain(warnings).cloned().chain(unconverted).collect(),
            answers: SheetAnswers::default(),
            questions: columns().filter_map(|column| book::question(column, column.kind)).collect(),
            share_values: false,
        })
    }

    /// The app goes live with all of its rows, or there is no trace of it. With no id given, a free one is chosen.
    pub fn create_from_file(
        &self,
        place: Place,
        app: Option<AppId>,
        file: &Path,
        plan: &AppPlan,
        job: Option<&str>,
    ) -> Result<AppFromFile> {
        app.iter().try_for_each(|app| self.ensure_no_folder(app))?;
        let job = Job::new(self, job);
        let book = self.book(file, &plan.layout, &job)?;
        let design = Design::new(plan, &book)?;
        let source = design.source()?;
        let cache = self.store.root.cache();
        fs::create_dir_all(&cache).map_err(Error::file("create", &cache))?;
        let staged = tempfile::tempdir_in(&cache).map_err(Error::file("write in", &cache))?;
        let database = staged.path().join("data.db");
        let mut imports = self.fill(&database, &source, &design, (file, &book), &job)?;
        if imports.iter().any(|import| !import.saved) {
            imports.iter_mut().for_each(|import| import.saved = false);
            return Ok(AppFromFile { app: None, imports });
        }

        let app = match app {
            Some(app) => self.claim_exactly(&app, Classification::default()).map(|()| app)?,
            None => self.reserve(&plan.name, Classification::default())?,
        };
        let moved =
            fs::create_dir_all(self.store.root.app(&app)).and_then(|()| fs::rename(&database, self.data_path(&app)));
        if let Err(cause) = moved {
            return self.unreserve(&app).and(Err(Error::file("write", &self.data_path(&app))(cause)));
        }
        match self.install_source(place, &app, &source, InstallOptions::default(), true)? {
            Installed::Live { app } => Ok(AppFromFile { app: Some(app), imports }),
            Installed::Failed { report } => Err(Error::new(Code::CheckFailed, report.to_string())),
        }
    }

    /// Makes the app's database. It is closed on return, which leaves it whole in its one file.
    fn fill(
        &self,
        database: &Path,
        source: &Source,
        design: &Design<'_>,
        (file, book): (&Path, &Book),
        job: &Job<'_>,
    ) -> Result<Vec<Imported>> {
        let mut data = Data::open(database, self.store.clock.clone())?;
        data.set_region(self.region())?;
        data.migrate(&Migration::all(source)?, MIGRATION_TIME)?;
        let running = Running::new(Arc::new(Release::open(&self.sandbox, source, &data.now())?), data)?;
        let mut imports = Vec::new();
        for table in &design.tables {
            let mapping = table.columns.iter().map(|column| ColumnMapping {
                column: column.name.clone(),
                feed: match column.signed_by {
                    Some(by) => ColumnFeed::Signed { amount: column.header.to_owned(), direction: by.to_owned() },
                    None => ColumnFeed::Header { header: column.header.to_owned() },
                },
            });
            let id = ColumnMapping { column: "id".into(), feed: ColumnFeed::Nothing };
            let options = ImportOptions {
                sheet: Some(table.sheet.name.clone()),
                answers: Some(design.plan.answers),
                mapping: Some(mapping.chain([id]).collect()),
                ..ImportOptions::default()
            };
            let request = ImportRequest { table: &table.name, file, options: &options, preview: false, job: None };
            imports.push(Imported { undoable: false, ..import::run(&running, book, request, job)? });
        }
        // The rows are where the app begins, and no step of the person's.
        running.data.forget_steps()?;
        running.data.fold_log()?;
        Ok(imports)
    }
}

fn table_plan(sheet: &Sheet, signed: Option<Currency>) -> TablePlan {
    let sample = sheet.sample();
    let column = |(at, column): (usize, &Column)| ColumnPlan {
        header: column.name.clone(),
        label: match other_currency(column, signed).map(|other| other.code()) {
            Some(code) if !column.name.contains(code) => format!("{} ({code})", one_line(&column.name)),
            _ => one_line(&column.name),
        },
        kind: if other_currency(column, signed).is_some() { Kind::Real } else { kind(column) },
        skip: false,
        choices: column.choices.clone(),
        direction: column.direction.clone().map(|Direction { header, doubt }| DirectionPlan {
            header,
            signs: doubt.is_none(),
            doubt,
        }),
        examples: sample
            .iter()
            .take(EXAMPLE_ROWS)
            .map(|row| one_line(row.get(at).map_or("", String::as_str)))
            .collect(),
    };
    TablePlan {
        sheet: sheet.name.clone(),
        label: title(&sheet.name),
        skip: false,
        rows: sheet.rows,
        left_out: book::left_out(sheet),
        columns: sheet.columns.iter().enumerate().map(column).collect(),
    }
}

fn kind(column: &Column) -> Kind {
    match column.kind {
        Type::Text if column.is_link => Kind::Link,
        Type::Text if column.is_time_of_day => Kind::Time,
        Type::Text => Kind::Text,
        Type::Integer | Type::Real if column.is_percent => Kind::Percent,
        Type::Integer => Kind::Integer,
        Type::Real => Kind::Real,
        Type::Money => Kind::Money,
        Type::Boolean => Kind::Boolean,
        Type::Date => Kind::Date,
        Type::Datetime => Kind::Datetime,
    }
}

/// The file's, or else that of the person's country.
fn currency(book: &Book, region: Region) -> Currency {
    let columns = || book.sheets.iter().flat_map(|sheet| &sheet.columns);

    // An amount is never rounded, so yen will not do for 4.80.
    let fits = |currency: &Currency| {
        let places = currency.exponent().unwrap_or(0).into();
        columns().all(|column| column.kind != Type::Money || column.decimals <= places)
    };
    let home = crate::region::currencies(region).find(fits);
    let signed = signed_currency(book);
    // Several countries write $ or kr, and each means its own.
    let shares_sign = |home: &Currency| {
        let sign = match signed {
            Some(Currency::USD) => "$",
            Some(Currency::SEK | Currency::DKK) => "kr",
            _ => return false,
        };
        let headers = columns().map(|column| column.name.clone());
        let mut texts = headers.chain(book.sheets.iter().flat_map(Sheet::sample).flatten());
        home.symbol().symbol.contains(sign)
            && !texts.any(|text| text.contains("US$") || signed.is_some_and(|signed| text.contains(signed.code())))
    };
    home.filter(shares_sign).or(signed).or(home).unwrap_or(Currency::USD)
}

/// The first that a column of money is said to be in, or else a column of other numbers.
fn signed_currency(book: &Book) -> Option<Currency> {
    let columns = book.sheets.iter().flat_map(|sheet| &sheet.columns);
    let signed = columns.filter(|column| column.kind != Type::Text && column.currency.is_some());
    Currency::from_code(signed.min_by_key(|column| column.kind != Type::Money)?.currency.as_ref()?)
}

/// Of money that the app could show only under the wrong sign.
fn other_currency(column: &Column, signed: Option<Currency>) -> Option<Currency> {
    Currency::from_code(column.currency.as_ref()?).filter(|&own| column.kind == Type::Money && Some(own) != signed)
}

/// `bank-export_2026` reads "Bank export 2026".
fn title(name: &str) -> String {
    let spaced = one_line(&name.replace(['-', '_'], " "));
    let first = spaced.chars().next().map_or(0, char::len_utf8);
    if spaced.is_empty() { "Rows".into() } else { label(&spaced[..first]) + &spaced[first..] }
}

pub(super) fn one_line(text: &str) -> String {
    let words: Vec<_> =
        text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty()).collect();
    words.join(" ").chars().take(MAX_LABEL_CHARS).collect()
}
