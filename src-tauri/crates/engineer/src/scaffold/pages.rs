//! The scaffold's `app.tsx`: the first record's list at home, a list for each other record, and a page for one row.

use crate::{
    Spec, SpecField, SpecFieldKind as Kind, SpecRecord,
    mend::TIMESTAMPS,
    names::{label, quoted, singular, words},
};

const MOST_COLUMNS: usize = 6;
const MOST_STATS: usize = 4;

pub fn pages(spec: &Spec) -> String {
    let mut pages = Vec::new();
    for (index, record) in spec.records.iter().enumerate() {
        let name = &record.name;
        let mut parts = vec![table(spec, record, name, "", None)];
        parts.extend(chart(record));
        if index == 0 {
            let stats: String = stats(spec).iter().map(|stat| format!("\n  {stat}")).collect();
            parts.insert(0, format!("<Row>{stats}\n</Row>"));
            pages.push(page("home", "/", &label(name), "", &parts));
        } else {
            pages.push(page(&format!("{name}_list"), &format!("/{name}"), &label(name), "", &parts));
        }
        if has_detail(spec, record) {
            let parts = detail(spec, record, &if index == 0 { "/".into() } else { format!("/{name}") });
            let title = label(&singular(name));
            pages.push(page(&format!("{name}_detail"), &format!("/{name}/:id"), &title, "{ id }", &parts));
        }
    }
    let pages = pages.join("\n");
    let used =
        ["Chart", "Detail", "Row", "Stat", "Table"].into_iter().filter(|name| pages.contains(&format!("<{name}")));
    format!("import {{ page, sql, {} }} from \"whittle\";\n\n{pages}", used.collect::<Vec<_>>().join(", "))
}

fn page(export: &str, path: &str, title: &str, parameters: &str, parts: &[String]) -> String {
    let body: String = parts.iter().flat_map(|part| part.lines()).map(|line| format!("    {line}\n")).collect();
    format!("export const {export} = page(\"{path}\", \"{title}\", ({parameters}) => (\n  <>\n{body}  </>\n));\n")
}

fn stats(spec: &Spec) -> Vec<String> {
    let stat = |id: &str, label: &str, value: &str, from: &SpecRecord, more: &str| {
        let query = format!("select {value} from {}", quoted(&from.name));
        format!("<Stat id=\"{id}\" label=\"{label}\" query={{sql`{query}`}}{more} />")
    };
    let count =
        |record: &SpecRecord| stat(&format!("{}-count", record.name), &label(&record.name), "count(*)", record, "");
    let main = &spec.records[0];
    let total = first(main, Kind::Money).map(|field| {
        let sum = format!("coalesce(sum({}), 0)", quoted(&field.name));
        stat("money-total", &format!("{} in all", label(&field.name)), &sum, main, " format=\"money\"")
    });
    [count(main)].into_iter().chain(total).chain(spec.records[1..].iter().map(count)).take(MOST_STATS).collect()
}

/// `within` is the reference that ties these rows to the row whose page they are on.
fn table(spec: &Spec, record: &SpecRecord, id: &str, title: &str, within: Option<&SpecField>) -> String {
    let name = &record.name;
    let mut table = format!("<Table id=\"{id}\" table=\"{name}\"");
    if let Some(field) = within {
        table += &format!(" title=\"{title}\" where={{{{ {}: id }}}}", field.name);
    }
    let shown: Vec<_> = columns(record).filter(|field| Some(*field) != within).map(|field| &field.name).collect();
    if !shown.is_empty() && shown.len() < asked(record).count() {
        table += &format!(" show={{{shown:?}}}");
    }
    if let Some(day) = day(record).filter(|day| day.required) {
        table += &format!(" order=\"{} desc\"", day.name);
    }
    if has_detail(spec, record) {
        table += &format!(" link=\"/{name}/:id\"");
    }
    table + &format!(" editable empty=\"No {} yet.\" />", words(name))
}

fn chart(record: &SpecRecord) -> Option<String> {
    let money = first(record, Kind::Money);
    let measure = label(money.map_or(&record.name, |field| &field.name));
    let y = money.map(|field| format!(" y=\"{}\"", field.name)).unwrap_or_default();
    let (title, shape) = match (day(record).filter(|day| day.required), first(record, Kind::Choice)) {
        (Some(day), _) => (format!("{measure} each month"), format!("type=\"bar\" x=\"{}\" by=\"month\"", day.name)),
        (_, Some(choice)) => {
            (format!("{measure} by {}", words(&choice.name)), format!("type=\"pie\" x=\"{}\"", choice.name))
        }
        _ => return None,
    };
    Some(format!("<Chart id=\"{0}-chart\" title=\"{title}\" table=\"{0}\" {shape}{y} />", record.name))
}

fn detail(spec: &Spec, record: &SpecRecord, list: &str) -> Vec<String> {
    let name = &record.name;
    let mut parts =
        vec![format!("<Detail id=\"{name}-detail\" table=\"{name}\" row={{id}} editable then=\"{list}\" />")];
    for child in &spec.records {
        let links: Vec<_> = links(child, record).collect();
        for field in &links {
            let (id, title) = if links.len() == 1 {
                (child.name.clone(), label(&child.name))
            } else {
                (format!("{}-{}", child.name, field.name), format!("{} ({})", label(&child.name), words(&field.name)))
            };
            parts.push(table(spec, child, &id, &title, Some(field)));
        }
    }
    parts
}

/// A row has its own page where that would show more than its line in the list.
fn has_detail(spec: &Spec, record: &SpecRecord) -> bool {
    columns(record).count() < asked(record).count() || spec.records.iter().any(|child| links(child, record).count() > 0)
}

fn links<'a>(child: &'a SpecRecord, parent: &'a SpecRecord) -> impl Iterator<Item = &'a SpecField> {
    child.fields.iter().filter(|field| field.references.as_ref() == Some(&parent.name))
}

/// The fields that the person fills in.
pub fn asked(record: &SpecRecord) -> impl Iterator<Item = &SpecField> {
    record.fields.iter().filter(|field| !TIMESTAMPS.contains(&field.name.as_str()))
}

fn columns(record: &SpecRecord) -> impl Iterator<Item = &SpecField> {
    asked(record).filter(|field| !matches!(field.kind, Kind::Markdown | Kind::Tags)).take(MOST_COLUMNS)
}

fn first(record: &SpecRecord, kind: Kind) -> Option<&SpecField> {
    asked(record).find(|field| field.kind == kind)
}

fn day(record: &SpecRecord) -> Option<&SpecField> {
    first(record, Kind::Date).or(first(record, Kind::Datetime))
}
