//! The scaffold's made-up rows: `sample.sql`, and the one example in `examples.ts`.

use serde_json::json;

use super::{literal, pages::asked};
use crate::{
    Spec, SpecField, SpecFieldKind as Kind, SpecRecord,
    mend::needs,
    names::{label, quoted, singular, words},
};

const SAMPLE_ROWS: usize = 2;

pub fn sample(spec: &Spec) -> String {
    let mut filled: Vec<&str> = Vec::new();
    let mut sql = String::new();
    for record in spec.records.iter().flat_map(|record| needs(&spec.records, &record.name)) {
        if filled.contains(&record.name.as_str()) {
            continue;
        }
        let has_value = |field: &&SpecField| {
            !matches!(field.kind, Kind::File | Kind::Image | Kind::Tags)
                && field.references.as_deref().is_none_or(|target| filled.contains(&target))
        };
        let fields: Vec<_> = asked(record).filter(has_value).collect();
        let names: String = fields.iter().map(|field| format!(", {}", quoted(&field.name))).collect();
        let row = |n| {
            let values: String = fields.iter().map(|field| format!(", {}", sql_value(record, field, n))).collect();
            format!("  ({n}{values})")
        };
        let rows: Vec<_> = (1..=SAMPLE_ROWS).map(row).collect();
        sql += &format!("insert into {} (id{names}) values\n{};\n", quoted(&record.name), rows.join(",\n"));
        filled.push(&record.name);
    }
    sql
}

/// The first row is full and the others leave out what they may, so that the check draws pages with both.
fn sql_value(record: &SpecRecord, field: &SpecField, n: usize) -> String {
    match field.kind {
        Kind::Boolean => (n == 1).to_string(),
        _ if n > 1 && !field.required => "null".into(),
        _ if !field.choices.is_empty() => literal(field, &field.choices[(n - 1) % field.choices.len()]),
        Kind::Date => format!("date('now', '-{} days')", n * 9),
        Kind::Datetime => format!("strftime('%Y-%m-%dT%H:%M:%SZ', 'now', '-{} days')", n * 9),
        Kind::Time => format!("'{:02}:30'", 8 + n),
        Kind::Link => format!("'https://example.com/{n}'"),
        Kind::Integer | Kind::Rating | Kind::Reference => n.to_string(),
        Kind::Real => format!("{n}.5"),
        Kind::Money => (n * 1250).to_string(),
        _ => format!("'{} {n}'", text(record, field)),
    }
}

fn text(record: &SpecRecord, field: &SpecField) -> String {
    label(&if *field == record.fields[0] { singular(&record.name) } else { field.name.clone() })
}

/// Its name starts with no number, so it proves no criterion.
pub fn examples(spec: &Spec) -> String {
    let main = &spec.records[0].name;
    let create = |record: &SpecRecord| {
        let required = asked(record).filter(|field| field.required);
        let values: Vec<_> = required.map(|field| format!(" {}: {}", field.name, js_value(record, field))).collect();
        let kept = if record.name == *main { String::new() } else { format!("const {}_row = ", record.name) };
        format!("  {kept}app.call(\"{}.create\", {{{} }});\n", record.name, values.join(","))
    };
    let calls: String = needs(&spec.records, main).into_iter().map(create).collect();
    format!(
        "import {{ example, expect }} from \"whittle/test\";\n\n\
         example(\"new {} are listed\", (app) => {{\n\
         {calls}  expect(app.page(\"/\").rows(\"{main}\")).toHaveLength(1);\n}});\n",
        words(main)
    )
}

fn js_value(record: &SpecRecord, field: &SpecField) -> String {
    if let Some(target) = &field.references {
        return format!("{target}_row.id");
    }
    match (field.kind, field.choices.first()) {
        (Kind::Integer, Some(choice)) => choice.clone(),
        (_, Some(choice)) => json!(choice).to_string(),
        (Kind::Date, _) => "\"2027-03-15\"".into(),
        (Kind::Datetime, _) => "\"2027-03-15T09:00:00Z\"".into(),
        (Kind::Time, _) => "\"16:30\"".into(),
        (Kind::Link, _) => "\"https://example.com/\"".into(),
        (Kind::Integer | Kind::Real | Kind::Rating, _) => "3".into(),
        (Kind::Money, _) => "1250".into(),
        _ => json!(text(record, field)).to_string(),
    }
}
