//! The spelling of `import`, `export` and `new --from`.

use std::path::PathBuf;

use clap::{
    Args,
    builder::{PossibleValuesParser, TypedValueParser},
};
use whittle_apps::{
    Kind,
    sheets::{ExportFormat, Mark, Order, SheetAnswers, SheetLayout},
};
use whittle_store::AppId;

use crate::args::On;

pub(crate) const ORDERS: [(&str, Order); 3] =
    [("dmy", Order::DayFirst), ("mdy", Order::MonthFirst), ("ymd", Order::YearFirst)];
pub(crate) const MARKS: [(&str, Mark); 2] = [("point", Mark::Point), ("comma", Mark::Comma)];
pub(super) const KINDS: [(&str, Kind); 11] = [
    ("text", Kind::Text),
    ("markdown", Kind::Markdown),
    ("link", Kind::Link),
    ("integer", Kind::Integer),
    ("real", Kind::Real),
    ("percent", Kind::Percent),
    ("money", Kind::Money),
    ("boolean", Kind::Boolean),
    ("date", Kind::Date),
    ("datetime", Kind::Datetime),
    ("time", Kind::Time),
];

#[derive(Args)]
pub(crate) struct ReadArgs {
    /// How to read a date such as 03/04/2026
    #[arg(long, value_name = "ORDER", value_parser = one_of(&ORDERS))]
    date_order: Option<Order>,
    /// The decimal mark, for a number such as 1.234
    #[arg(long, value_name = "MARK", value_parser = one_of(&MARKS))]
    decimal: Option<Mark>,
    /// The row that holds the headers, or 0 for none [default: found]
    #[arg(long, value_name = "ROW")]
    header_row: Option<u64>,
    /// Keep the lines that look like totals or notes, or are longer than the header
    #[arg(long)]
    keep_all: bool,
    /// Such as windows-1251 [default: found]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// Show what would happen, and save nothing
    #[arg(long)]
    pub dry_run: bool,
}

impl ReadArgs {
    pub fn answers(&self) -> SheetAnswers {
        SheetAnswers { date_order: self.date_order, decimal_mark: self.decimal }
    }

    pub fn layout(&self) -> SheetLayout {
        SheetLayout {
            header_row: self.header_row,
            keep_all: self.keep_all.then_some(true),
            encoding: self.encoding.clone(),
        }
    }
}

#[derive(Args)]
pub(crate) struct ImportArgs {
    pub app: AppId,
    pub table: String,
    /// CSV, TSV, XLSX, ODS or JSON
    pub file: PathBuf,
    /// [default: the one named like the table, or else the first]
    #[arg(long, value_name = "NAME")]
    pub sheet: Option<String>,
    /// Fill a column from a header, or with no header leave it out. This is remembered
    #[arg(long, value_name = "COLUMN=HEADER", value_parser = pair)]
    pub map: Vec<(String, String)>,
    /// Fill a column with money in, less money out
    #[arg(long, value_name = "COLUMN=IN,OUT", value_parser = two_headers)]
    pub in_out: Vec<(String, String, String)>,
    /// Fill a column with amounts, made negative where another column says Debit or the like
    #[arg(long, value_name = "COLUMN=AMOUNT,DIRECTION", value_parser = two_headers)]
    pub signed: Vec<(String, String, String)>,
    /// Give a column the same value in every row
    #[arg(long, value_name = "COLUMN=VALUE", value_parser = pair)]
    pub set: Vec<(String, String)>,
    /// Add the rows that references name, where they are missing
    #[arg(long)]
    pub create_missing: bool,
    /// Bring back rows that were imported before and deleted since
    #[arg(long)]
    pub include_deleted: bool,
    #[command(flatten)]
    pub read: ReadArgs,
    #[command(flatten)]
    pub on: On,
}

#[derive(Args)]
pub(crate) struct ExportArgs {
    pub app: AppId,
    pub table: String,
    /// Attachments go in a folder beside it [default: standard output]
    pub file: Option<PathBuf>,
    /// csv, tsv, xlsx or json [default: by the file's extension, or else csv]
    #[arg(long, value_parser = |name: &str| ExportFormat::named(name).ok_or("use csv, tsv, xlsx or json"))]
    pub format: Option<ExportFormat>,
    /// Write only what this page shows. TABLE is then the id of a table on it
    #[arg(long, value_name = "PATH")]
    pub page: Option<String>,
    /// Of those rows, only the ones with these words
    #[arg(long, value_name = "TEXT", requires = "page")]
    pub search: Option<String>,
    #[command(flatten)]
    pub on: On,
}

#[derive(Args)]
#[group(requires = "from", multiple = true)]
pub(crate) struct PlanArgs {
    /// What the app is called [default: after APP]
    #[arg(long)]
    pub name: Option<String>,
    /// Use only this sheet; repeat it for more
    #[arg(long, value_name = "NAME")]
    pub sheet: Vec<String>,
    /// Name the table, where there is one [default: APP, or a workbook's own names]
    #[arg(long, value_name = "NAME")]
    pub table: Option<String>,
    /// text, markdown, link, integer, real, percent, money, boolean, date, datetime or time
    #[arg(long = "type", value_name = "HEADER=TYPE", value_parser = typed)]
    pub types: Vec<(String, Kind)>,
    /// Give a column another name
    #[arg(long, value_name = "HEADER=NAME", value_parser = pair)]
    pub rename: Vec<(String, String)>,
    /// Make amounts negative where another column says Debit or the like, or with none leave them as written
    #[arg(long, value_name = "HEADER=DIRECTION", value_parser = pair)]
    pub signed: Vec<(String, String)>,
    /// Leave a column out
    #[arg(long, value_name = "HEADER")]
    pub skip: Vec<String>,
    /// Allow only these in a column, or with none allow any text
    #[arg(long, value_name = "HEADER=A,B", value_parser = pair, requires = "share_values")]
    pub choices: Vec<(String, String)>,
    /// Of its money, such as EUR [default: the file's, or else your country's]
    #[arg(long, value_name = "CODE")]
    pub currency: Option<String>,
    /// Write columns' choices into the app's source, which the engineer's model may see
    #[arg(long)]
    pub share_values: bool,
}

/// The word for a value, in one of the lists above.
pub(super) fn word<T: PartialEq>(all: &[(&'static str, T)], value: &T) -> &'static str {
    all.iter().find(|(_, other)| other == value).map_or("", |(word, _)| word)
}

pub(crate) fn one_of<T: Copy + Send + Sync>(all: &'static [(&'static str, T)]) -> impl TypedValueParser<Value = T> {
    let value = |given: String| all.iter().find(|(word, _)| *word == given).map(|(_, value)| *value).ok_or("unknown");
    PossibleValuesParser::new(all.iter().map(|(word, _)| *word)).try_map(value)
}

fn pair(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(left, right)| (left.into(), right.into())).ok_or("it needs an =")
}

fn two_headers(text: &str) -> Result<(String, String, String), &'static str> {
    let (column, headers) = pair(text)?;
    let (first, second) = headers.split_once(',').ok_or("it needs two headers, with a comma between them")?;
    Ok((column, first.trim().into(), second.trim().into()))
}

fn typed(text: &str) -> Result<(String, Kind), String> {
    let (header, name) = text.rsplit_once('=').ok_or("it needs an =")?;
    let kind = KINDS.iter().find(|(word, _)| *word == name);
    Ok((header.into(), kind.ok_or_else(|| format!("the types are {}", KINDS.map(|(word, _)| word).join(", ")))?.1))
}
