//! A table's pages: its figures, a chart that fits its columns, its rows, and a page for each row.

use serde_json::json;
use whittle_locale::read::{self, Order};

use super::{Column, MAX_COLUMNS, Table, key};
use crate::{Kind, locale::label, sheets::book};

/// Words of a header whose numbers name things, or do not add up.
const NOT_MEASURES: [&str; 11] =
    ["id", "no", "nr", "number", "code", "year", "zip", "postcode", "phone", "rank", "balance"];
const MAX_MEASURES: usize = 3;
const MAX_LISTED: usize = 60;
const FEW_ROWS: u64 = 40;
const MAX_YEARS_BY_MONTH: i16 = 4;
const LINE_CHARS: usize = 120;

type Props = Vec<String>;

impl Table<'_> {
    pub(super) fn pages(&self) -> String {
        let Self { name, slug, path, .. } = self;
        let camel = |(at, word): (usize, &str)| if at == 0 { word.to_owned() } else { label(word) };
        let code: String = slug.split('-').enumerate().map(camel).collect();
        let settings: String = self.columns.iter().filter_map(Column::settings).collect();
        let mut head = String::new();
        if !settings.is_empty() {
            head += &format!("const {code}Columns = {{\n{settings}}} as const;\n\n");
        }
        let shown = |most: usize| -> Props {
            let columns = (!settings.is_empty()).then(|| format!("columns={{{code}Columns}}"));
            // A name that ends like a reference's is not shown unasked.
            let is_needed = self.columns.len() > most || self.columns.iter().any(|column| column.name.ends_with("_id"));
            columns.into_iter().chain(is_needed.then(|| names("show", self.columns.iter().take(most)))).collect()
        };
        let of = |id: &str| vec![prop("id", id), prop("table", name)];
        let chart =
            |(title, props): (String, Props)| element(4, "Chart", [of("chart"), vec![prop("title", &title)], props]);
        let order = self.day().map(|day| prop("order", &format!("{} desc", day.name)));
        let link = order.into_iter().chain([prop("link", &format!("/{slug}/:id")), "editable".into()]).collect();
        let row = vec!["row={id}".into(), "editable".into(), prop("then", path)];
        format!(
            r#"{head}export const {code}Page = page("{path}", {title}, () => (
  <>
    <Row>
{stats}    </Row>
{chart}{table}  </>
));

export const {code}Row = page("/{slug}/:id", {title}, ({{ id }}) => (
{detail}));
"#,
            title = json!(self.label),
            stats = self.stats(),
            chart = self.chart().map(chart).unwrap_or_default(),
            table = element(4, "Table", [of("rows"), shown(MAX_LISTED), link]),
            detail = element(
                2,
                "Detail",
                [of("row"), shown(if self.columns.len() <= MAX_COLUMNS / 2 { MAX_COLUMNS } else { MAX_LISTED }), row]
            ),
        )
    }

    fn stats(&self) -> String {
        let stat = |id: &str, label: &str, value: &str, format: Option<&str>| {
            let query = format!("query={{sql`select {value} from {}`}}", self.name);
            let format = format.map(|format| prop("format", format));
            element(6, "Stat", [vec![prop("id", id), prop("label", label), query], format.into_iter().collect()])
        };
        let measure = |(at, Column { name, label, kind, .. }): (usize, &Column<'_>)| {
            let (word, value, format) = match kind {
                Kind::Money => ("total", format!("coalesce(sum({name}), 0)"), "money"),
                Kind::Percent => ("average", format!("avg({name})"), "percent"),
                _ => ("average", format!("round(avg({name}), 2)"), "real"),
            };
            stat(&format!("{word}-{}", at + 1), &format!("{label}, {word}"), &value, Some(format))
        };
        stat("count", "Rows", "count(*)", None)
            + &self.measures().into_iter().enumerate().map(measure).collect::<String>()
    }

    /// Its title and props: over time if there is a date, else by category, else by row if there are few.
    pub(super) fn chart(&self) -> Option<(String, Props)> {
        let (measures, is_few) = (self.measures(), self.sheet.rows <= FEW_ROWS);
        let money: Vec<_> = measures.iter().copied().filter(|column| column.kind == Kind::Money).collect();
        let (what, y) = match (&money[..], measures.first()) {
            ([first, second, ..], _) => {
                (format!("{} and {}", first.label, second.label), vec![names("y", [*first, *second])])
            }
            ([only], _) => (only.label.clone(), vec![prop("y", &only.name)]),
            ([], Some(first)) => {
                let format = (first.kind == Kind::Percent).then(|| prop("format", "percent"));
                (
                    first.label.clone(),
                    [prop("y", &first.name), prop("aggregate", "avg")].into_iter().chain(format).collect(),
                )
            }
            ([], None) => ("Rows".to_owned(), Vec::new()),
        };
        let is_average = money.is_empty() && !measures.is_empty();
        let named = || self.columns.iter().find(|column| column.kind == Kind::Text && is_few && !measures.is_empty());
        let (title, style, x, by) = match self.day() {
            Some(day) if is_average && is_few => (what, "line", day, None),
            Some(day) => {
                let (by, style) = (self.period(day), if is_average { "line" } else { "bar" });
                (
                    format!("{what}{} by {by}", if is_average { ", average" } else { "" }),
                    style,
                    day,
                    Some(prop("by", by)),
                )
            }
            None => {
                let x = self.columns.iter().find(|column| column.is_category).or_else(named)?;
                (format!("{what} by {}", x.label), "bar", x, None)
            }
        };
        Some((title, [prop("type", style), prop("x", &x.name)].into_iter().chain(by).chain(y).collect()))
    }

    /// Birthdays, say, lie too far apart for months.
    fn period(&self, day: &Column<'_>) -> &'static str {
        let at = book::header_at(self.sheet, day.header).unwrap_or_default();
        let order = self.sheet.columns[at].order.unwrap_or(Order::DayFirst);
        let years: Vec<_> =
            self.sheet.sample().iter().filter_map(|row| Some(read::moment(&row[at], order)?.date.year())).collect();
        let span = years.iter().max().zip(years.iter().min()).map_or(0, |(last, first)| last - first);
        if span > MAX_YEARS_BY_MONTH { "year" } else { "month" }
    }

    fn day(&self) -> Option<&Column<'_>> {
        self.columns.iter().find(|column| matches!(column.kind, Kind::Date | Kind::Datetime))
    }

    /// Money first.
    pub(super) fn measures(&self) -> Vec<&Column<'_>> {
        let measures = |column: &&Column<'_>| {
            column.kind.is_number() && !column.name.split('_').any(|word| NOT_MEASURES.contains(&word))
        };
        let mut all: Vec<_> = self.columns.iter().filter(measures).collect();
        all.sort_by_key(|column| column.kind != Kind::Money);
        all.truncate(MAX_MEASURES);
        all
    }
}

impl Column<'_> {
    /// Its line in `columns`, where its name does not say it all.
    fn settings(&self) -> Option<String> {
        let label = (label(&self.name) != self.label).then(|| format!("label: {}", json!(self.label)));
        let format = (self.kind == Kind::Percent).then(|| "format: \"percent\"".to_owned());
        let all: Vec<_> = label.into_iter().chain(format).collect();
        (!all.is_empty()).then(|| format!("  {}: {{ {} }},\n", key(&self.name), all.join(", ")))
    }
}

/// On one line if it fits, and else with a line for each prop.
fn element<const N: usize>(depth: usize, tag: &str, props: [Props; N]) -> String {
    let (margin, props) = (" ".repeat(depth), props.concat());
    let line = format!("{margin}<{tag} {} />\n", props.join(" "));
    if line.chars().count() <= LINE_CHARS {
        return line;
    }
    format!("{margin}<{tag}\n{margin}  {}\n{margin}/>\n", props.join(&format!("\n{margin}  ")))
}

/// JSX reads `&amp;` in a plain attribute, and no backslash.
fn prop(name: &str, text: &str) -> String {
    if text.contains(['"', '\\', '&']) {
        format!("{name}={{{}}}", json!(text))
    } else {
        format!("{name}={}", json!(text))
    }
}

fn names<'a>(name: &str, columns: impl IntoIterator<Item = &'a Column<'a>>) -> String {
    let names: Vec<_> = columns.into_iter().map(|column| json!(column.name).to_string()).collect();
    format!("{name}={{[{}]}}", names.join(", "))
}
