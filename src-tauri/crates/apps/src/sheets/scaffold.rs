//! The source of an app that is made from a file. The engineer may see it, so of the file it holds only the names of
//! sheets and columns, and the choices if the person shares them. Each is quoted for the language that it stands in.

mod pages;

use serde_json::{Value, json};
use whittle_sheets::{Book, Sheet};
use whittle_store::{AppId, Code, Error, Result};

use super::{book, names::Names, plan::one_line, signs, types::*};
use crate::{Kind, Source, data::tokens::literal};

const KINDS: [Kind; 11] = [
    Kind::Text,
    Kind::Markdown,
    Kind::Link,
    Kind::Integer,
    Kind::Real,
    Kind::Percent,
    Kind::Money,
    Kind::Boolean,
    Kind::Date,
    Kind::Datetime,
    Kind::Time,
];
/// A select can have 2,000, and a page selects the ones that it shows twice.
const MAX_COLUMNS: usize = 1900;
const SAMPLE_ROWS: u8 = 3;

pub(super) struct Design<'a> {
    pub plan: &'a AppPlan,
    pub tables: Vec<Table<'a>>,
}

pub(super) struct Table<'a> {
    pub name: String,
    pub sheet: &'a Sheet,
    pub columns: Vec<Column<'a>>,
    label: String,
    /// Of its page. Its rows' pages are below `/slug`.
    path: String,
    slug: String,
}

pub(super) struct Column<'a> {
    pub name: String,
    pub header: &'a str,
    /// The header of the column that says which way its money went.
    pub signed_by: Option<&'a str>,
    label: String,
    kind: Kind,
    /// Only those that may be shared.
    choices: Vec<&'a str>,
    is_category: bool,
}

impl<'a> Design<'a> {
    pub fn new(plan: &'a AppPlan, book: &'a Book) -> Result<Self> {
        let invalid = |message: String| Error::new(Code::Invalid, message);
        if iso_currency::Currency::from_code(&plan.currency).is_none() {
            return Err(invalid(format!("“{}” is not a currency. Use an ISO 4217 code, such as EUR.", plan.currency)));
        }
        let (mut names, mut tables) = (Names::new("sheet")?, Vec::<Table<'a>>::new());
        // A currency that the file does not name corrects the one that it seems to, as CAD does a dollar sign.
        let mut named =
            book.sheets.iter().flat_map(|sheet| &sheet.columns).filter_map(|column| column.currency.as_ref());
        let mut money_in = named.find(|&code| *code == plan.currency);
        for table in plan.tables.iter().filter(|table| !table.skip) {
            let (sheet, mut column_names) = (&book.sheets[book::sheet_at(book, &table.sheet)?], Names::new("column")?);
            let mut columns = Vec::new();
            for column in table.columns.iter().filter(|column| !column.skip) {
                if !KINDS.contains(&column.kind) {
                    return Err(invalid(format!("“{}” cannot be of that type. Make it text.", column.header)));
                }
                let in_file = &sheet.columns[book::header_at(sheet, &column.header)?];
                let header = &in_file.name;
                if let Some(own) = in_file.currency.as_ref().filter(|_| column.kind == Kind::Money)
                    && *money_in.get_or_insert(own) != own
                {
                    return Err(invalid(format!(
                        "“{header}” is in {own}, and the app's money is in {}. Make it a plain number, or skip it.",
                        plan.currency
                    )));
                }
                let label = or_else(&column.label, header);
                let is_category = column.kind == Kind::Text && !column.choices.is_empty();
                let is_shared =
                    plan.share_values && is_category && !column.choices.iter().any(|c| c.contains(char::is_control));
                let choices = column.choices.iter().filter(|_| is_shared).map(String::as_str).collect();
                let direction = column.direction.as_ref().filter(|it| it.signs && signs::is_number(column.kind));
                columns.push(Column {
                    name: column_names.give(&label),
                    header,
                    signed_by: direction.map(|direction| direction.header.as_str()),
                    label,
                    kind: column.kind,
                    choices,
                    is_category,
                });
            }
            if columns.is_empty() {
                continue;
            }
            if columns.len() > MAX_COLUMNS {
                let message = format!("A table can have at most {MAX_COLUMNS} columns. Skip some of “{}”.", sheet.name);
                return Err(Error::new(Code::Limit, message));
            }
            let label = or_else(&table.label, &sheet.name);
            let name = names.give(&label);
            let slug = AppId::nearest(&name).to_string();
            let is_fit = name.is_ascii()
                && slug.starts_with(char::is_alphabetic)
                && tables.iter().all(|other| other.slug != slug);
            let slug = if is_fit { slug } else { format!("sheet{}", tables.len() + 1) };
            let path = if tables.is_empty() { "/".into() } else { format!("/{slug}") };
            tables.push(Table { name, sheet, columns, label, path, slug });
        }
        if tables.is_empty() {
            return Err(invalid("Every column is skipped. Keep at least one.".into()));
        }
        Ok(Self { plan, tables })
    }

    pub fn source(&self) -> Result<Source> {
        let each = |write: fn(&Table<'a>) -> String| self.tables.iter().map(write).collect::<Vec<_>>().join("\n");
        let pages = each(Table::pages);
        let chart = if self.tables.iter().any(|table| table.chart().is_some()) { "Chart, " } else { "" };
        let files = [
            ("app.toml", self.manifest()),
            ("SPEC.md", format!("# {}\n\n{DESCRIPTION} {IMPORTED}\n\n{}", markdown(&self.name()), each(Table::spec))),
            (FIRST_MIGRATION, format!("-- {DESCRIPTION}\n{}", each(Table::create))),
            ("sample.sql", each(Table::sample)),
            (
                "app.tsx",
                format!("import {{ {chart}Detail, page, Row, Stat, sql, Table }} from \"whittle\";\n\n{pages}"),
            ),
            ("examples.ts", format!("import {{ example, expect }} from \"whittle/test\";\n\n{}", each(Table::example))),
        ];
        Source::new(files.map(|(path, text)| (path.to_owned(), text)))
    }

    fn name(&self) -> String {
        or_else(&self.plan.name, &self.tables[0].label)
    }

    fn manifest(&self) -> String {
        let has = |kind| self.tables.iter().flat_map(|table| &table.columns).any(|column| column.kind == kind);
        let icon = if has(Kind::Money) {
            "wallet"
        } else if has(Kind::Date) {
            "calendar"
        } else {
            "list-checks"
        };
        // A JSON string with no control characters is a TOML string.
        let (name, currency) = (json!(self.name()), &self.plan.currency);
        format!("name = {name}\nicon = \"{icon}\"\ndescription = \"{DESCRIPTION}\"\ncurrency = \"{currency}\"\n")
    }
}

const DESCRIPTION: &str = "Made from a spreadsheet.";
/// The engineer sees no rows, and would otherwise take a request that names the file for one to read it.
const IMPORTED: &str = "The file's rows are in it already.";
const FIRST_MIGRATION: &str = "migrations/001_tables.sql";

impl Source {
    /// Its choices may then be values of the person's. The mark is in a migration, which no later release can change.
    pub fn is_from_file(&self) -> bool {
        self.get(FIRST_MIGRATION)
            .and_then(|sql| sql.strip_prefix("-- "))
            .is_some_and(|sql| sql.starts_with(DESCRIPTION))
    }
}

impl Table<'_> {
    fn create(&self) -> String {
        let declare = |Column { name, kind, choices, .. }: &Column<'_>| {
            let list: Vec<_> = choices.iter().map(|choice| literal(choice)).collect();
            let check =
                if list.is_empty() { String::new() } else { format!(" check ({name} in ({}))", list.join(", ")) };
            format!(",\n  {name} {}{check}", kind.declaration())
        };
        format!(
            "create table {} (\n  id integer primary key{}\n);\n",
            self.name,
            self.columns.iter().map(declare).collect::<String>()
        )
    }

    fn sample(&self) -> String {
        let row = |number: u8| {
            let value = |column: &Column<'_>| match (column.kind, column.made_up(number)) {
                (Kind::Date, _) => format!("date('now', '-{} days')", number * 20),
                (_, Value::String(text)) => literal(&text),
                (_, other) => other.to_string(),
            };
            format!("  ({})", self.columns.iter().map(value).collect::<Vec<_>>().join(", "))
        };
        let names: Vec<_> = self.columns.iter().map(|column| column.name.as_str()).collect();
        let rows: Vec<_> = (1..=SAMPLE_ROWS).map(row).collect();
        format!("insert into {} ({}) values\n{};\n", self.name, names.join(", "), rows.join(",\n"))
    }

    fn example(&self) -> String {
        let field = |column: &Column<'_>| format!("    {}: {},\n", key(&column.name), column.made_up(1));
        let summed = self.measures().first().copied().filter(|column| column.kind == Kind::Money);
        let total = summed.map_or_else(String::new, |column| {
            format!("  expect(page.value(\"total-1\")).toBe({});\n", column.made_up(1))
        });
        let is_filled =
            |&(at, column): &(usize, &Column<'_>)| at < 8 || summed.is_some_and(|it| it.name == column.name);
        format!(
            r#"example({}, (app) => {{
  const row = {{
{}  }};
  const page = app.page("{}");
  page.submit("rows", row);
  expect(page.rows("rows")).toMatchObject([row]);
  expect(page.value("count")).toBe(1);
{total}}});
"#,
            json!(format!("a row added to {} is listed and counted", self.label)),
            self.columns.iter().enumerate().filter(is_filled).map(|(_, column)| field(column)).collect::<String>(),
            self.path
        )
    }

    fn spec(&self) -> String {
        let column = |column: &Column<'_>| {
            let choices: Vec<_> = column.choices.iter().map(|choice| markdown(choice)).collect();
            let kind = if choices.is_empty() {
                column.kind.declaration().into()
            } else {
                format!("one of {}", choices.join(", "))
            };
            let sign = if column.signed_by.is_some() { ", negative for money out" } else { "" };
            format!("- {} (`{}`): {kind}{sign}\n", markdown(&column.label), column.name)
        };
        let chart =
            self.chart().map_or_else(String::new, |(title, _)| format!(" Its chart shows {}.", markdown(&title)));
        format!(
            "## {}\n\nThe page `{}` counts and lists the table `{}`, with search and forms to add, edit and delete.{chart} \
             Each row has a page of its own. Every field may be blank.\n\n{}",
            markdown(&self.label),
            self.path,
            self.name,
            self.columns.iter().map(column).collect::<String>()
        )
    }
}

impl Column<'_> {
    fn made_up(&self, number: u8) -> Value {
        match self.kind {
            _ if !self.choices.is_empty() => json!(self.choices[usize::from(number - 1) % self.choices.len()]),
            Kind::Integer => json!(number * 4),
            Kind::Real => json!(f64::from(number) + 0.5),
            Kind::Percent => json!(f64::from(number) / 4.0),
            Kind::Money => json!(u32::from(number) * 1250),
            Kind::Boolean => json!(number % 2 == 1),
            Kind::Date => json!(format!("2027-0{number}-10")),
            Kind::Datetime => json!(format!("2027-0{number}-10T09:00:00Z")),
            Kind::Time => json!(format!("1{number}:30")),
            Kind::Link => json!(format!("https://example.com/{number}")),
            _ => json!(format!("{} {number}", self.label)),
        }
    }
}

fn or_else(text: &str, other: &str) -> String {
    Some(one_line(text)).filter(|text| !text.is_empty()).unwrap_or_else(|| one_line(other))
}

fn key(name: &str) -> String {
    if name.is_ascii() { name.to_owned() } else { json!(name).to_string() }
}

fn markdown(text: &str) -> String {
    text.chars().flat_map(|c| "\\`*_[]<>#&|!~".contains(c).then_some('\\').into_iter().chain([c])).collect()
}
