//! Rows as a file: a whole table, which imports to the same rows, or those in view on a page.

use std::{io::BufWriter, path::Path};

use rusqlite::types::ValueRef;
use serde_json::json;
use whittle_gate::{Caller, Place};
use whittle_platform::files::ordinary_temporary;
use whittle_sheets::{Format, Settings, Sheet, Value, Writer};
use whittle_store::{Code, Error, Result};

use super::{
    attachments::Folder,
    book::{bare, cell_type},
    job::Job,
    table,
    types::*,
};
use crate::{
    Apps, Kind, Target, builtin,
    data::{Data, schema::Table, tokens::quote},
    kind,
    running::Running,
};

#[derive(Clone, Copy)]
pub struct ExportRequest<'a> {
    /// A stored table's name, or with `view` the id of a table on that page.
    pub table: &'a str,
    pub view: Option<&'a InView>,
    pub file: &'a Path,
    /// With none, the file's extension decides.
    pub format: Option<ExportFormat>,
    pub attachments: bool,
    pub job: Option<&'a str>,
}

/// Takes how many rows there are in all, and one of them.
pub(crate) type EachRow<'a> = &'a mut dyn FnMut(u64, &[ValueRef<'_>]) -> Result<()>;

/// Rows to write.
pub(crate) trait Listed {
    fn columns(&self) -> Vec<(String, Kind)>;
    fn walk(&self, each: EachRow<'_>) -> Result<()>;
}

struct Whole<'a>(&'a Data, &'a Table);

struct Exported {
    header: String,
    kind: Kind,
    sql: String,
}

impl ExportFormat {
    pub const ALL: [Self; 4] = [Self::Csv, Self::Tsv, Self::Xlsx, Self::Json];

    pub fn extension(self) -> &'static str {
        match self {
            Self::Csv => "csv",
            Self::Tsv => "tsv",
            Self::Xlsx => "xlsx",
            Self::Json => "json",
        }
    }

    pub fn named(extension: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|format| format.extension().eq_ignore_ascii_case(extension))
    }
}

impl Apps {
    /// The file is whole, or is left as it was.
    pub fn export_rows<'a>(
        &self,
        place: Place,
        app: impl Into<Target<'a>>,
        request: ExportRequest<'_>,
    ) -> Result<ExportedRows> {
        let by_extension = || ExportFormat::named(request.file.extension().map_or(Some("csv"), |name| name.to_str())?);
        let format = match request.format.or_else(by_extension) {
            Some(ExportFormat::Csv) => Format::Csv,
            Some(ExportFormat::Tsv) => Format::Tsv,
            Some(ExportFormat::Xlsx) => Format::Xlsx,
            Some(ExportFormat::Json) => Format::Json,
            None => return Err(Error::new(Code::Invalid, "End the file's name with .csv, .tsv, .xlsx or .json.")),
        };
        self.read(Caller::Person(place), app, "data:export", &json!(request.table), |running| {
            let write = |rows: &dyn Listed| write(running, rows, request, format, &Job::new(self, request.job));
            running.begin_call();
            match request.view {
                Some(view) => running.in_view(view, request.table, write),
                None => write(&Whole(&running.data, table(running, request.table)?)),
            }
        })
    }
}

impl Listed for Whole<'_> {
    fn columns(&self) -> Vec<(String, Kind)> {
        columns(self.0, self.1).into_iter().map(|column| (column.header, column.kind)).collect()
    }

    fn walk(&self, each: EachRow<'_>) -> Result<()> {
        let Self(data, table) = *self;
        let list: Vec<_> = columns(data, table).into_iter().map(|column| column.sql).collect();
        let select =
            format!("select {} from {} order by {}", list.join(", "), quote(&table.name), builtin::key_list(table));
        let total = super::count(data, table)?;
        data.walk(&select, |row| each(total, &Vec::from_iter((0..list.len()).map(|at| row.get_ref_unwrap(at)))))
    }
}

/// Whether the sheet has the very headers of this table's export.
pub(super) fn is_of(data: &Data, table: &Table, sheet: &Sheet) -> bool {
    sheet.columns.iter().map(|column| &column.name).eq(columns(data, table).iter().map(|column| &column.header))
}

/// Every column, and then the tags. A reference has its key, for the way back, and beside it the name, for people.
fn columns(data: &Data, table: &Table) -> Vec<Exported> {
    let own = |name: &str| format!("{}.{}", quote(&table.name), quote(name));
    let mut taken: Vec<_> = table.column_names().chain(table.tags.iter().map(|tags| &*tags.name)).map(bare).collect();
    let mut all = Vec::new();
    for column in &table.columns {
        all.push(Exported { header: column.name.clone(), kind: column.kind, sql: own(&column.name) });
        let parent = column.references.as_ref().and_then(|parent| data.schema.table(parent));
        let Some(parent) = parent.filter(|parent| !parent.name_column().key) else { continue };
        let short = column.name.strip_suffix("_id").unwrap_or(&column.name);
        let headers = [short.to_owned(), format!("{short}_name")];
        if let Some(header) = headers.into_iter().find(|header| !taken.contains(&bare(header))) {
            taken.push(bare(&header));
            all.push(Exported { header, kind: parent.name_column().kind, sql: parent.name_of(&own(&column.name)) });
        }
    }
    let tags = table.tags.iter().filter_map(|tags| {
        Some(Exported { header: tags.name.clone(), kind: Kind::Tags, sql: tags.text(&own(&table.only_key()?.name)) })
    });
    all.extend(tags);
    all
}

fn write(
    running: &Running,
    rows: &dyn Listed,
    request: ExportRequest<'_>,
    format: Format,
    job: &Job<'_>,
) -> Result<ExportedRows> {
    let (data, locale, file, columns) = (&running.data, running.locale(), request.file, rows.columns());
    let partial = ordinary_temporary().suffix(".partial").tempfile_in(file.with_file_name(""));
    let partial = partial.map_err(Error::file("write", file))?;
    let mut out = BufWriter::with_capacity(1 << 16, partial.as_file());
    let headers: Vec<_> = columns.iter().map(|(header, kind)| (header.clone(), cell_type(*kind))).collect();
    let settings = Settings { zone: locale.zone.clone(), decimals: locale.decimals() as u32 };
    let mut writer = Writer::new(&mut out, format, request.table, &headers, &settings)?;

    let (mut folder, mut watch) = (Folder::beside(file), job.stage("Exporting"));
    let attached: Vec<_> =
        (0..columns.len()).filter(|&at| request.attachments && columns[at].1.is_attachment()).collect();
    rows.walk(&mut |total, row| {
        if job.rows.get().is_multiple_of(256) && !watch(job.rows.get() as f32 / total as f32) {
            return job.go_on();
        }
        job.count_row();
        let mut paths = Vec::new();
        for &at in &attached {
            if let Ok(value) = row[at].as_str() {
                paths.push((at, folder.write(data, value)?));
            }
        }
        let mut cells: Vec<_> = row.iter().zip(&columns).map(|(value, (_, kind))| cell(*value, *kind)).collect();
        paths.iter().for_each(|(at, path)| cells[*at] = Value::Text(path));
        writer.row(&cells)
    })?;
    writer.finish()?;
    out.into_inner().map_err(Error::file("write", file))?.sync_all().map_err(Error::file("write", file))?;
    partial.persist(file).map_err(|failure| Error::file("write", file)(failure.error))?;
    let (path, attachments) = (file.display().to_string(), folder.written);
    let folder = (attachments > 0).then(|| folder.path.display().to_string());
    Ok(ExportedRows { path, rows: job.rows.get(), attachments, folder })
}

fn cell(value: ValueRef<'_>, kind: Kind) -> Value<'_> {
    match (value, kind) {
        (ValueRef::Null | ValueRef::Blob(_), _) => Value::Null,
        (ValueRef::Integer(minor), Kind::Money) => Value::Money(minor),
        (ValueRef::Integer(number), Kind::Boolean) => Value::Boolean(number != 0),
        (ValueRef::Integer(number), _) => Value::Integer(number),
        (ValueRef::Real(number), _) => Value::Real(number),
        (ValueRef::Text(_), _) => {
            let text = value.as_str().unwrap_or_default();
            let typed = match kind {
                Kind::Date => kind::date(text).map(Value::Date),
                Kind::Datetime => text.parse().ok().map(Value::Datetime),
                _ => None,
            };
            typed.unwrap_or(Value::Text(text))
        }
    }
}
