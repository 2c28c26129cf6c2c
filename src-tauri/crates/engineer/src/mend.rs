//! Makes any spec valid. What has one sensible reading is mended in silence; a guess is reported as a fault, for the
//! model to settle. The person sees neither.

use std::collections::HashSet;

use iso_currency::Currency;
use whittle_apps::{
    ICONS, Topic,
    grants::{Declared, HostUse, Site},
};
use whittle_locale::line;
use whittle_store::Cadence;

use crate::{
    Spec, SpecField, SpecFieldKind as Kind, SpecRecord,
    names::{identifier, label, singular},
};

const MOST_RECORDS: usize = 20;
const MOST_FIELDS: usize = 40;
const MOST_ITEMS: usize = 30;
const LONGEST_NAME: usize = 60;
pub const MOST_CRITERIA: usize = 40;
pub const LONGEST_SENTENCE: usize = 600;

/// The host fills these, so they are never asked for.
pub const TIMESTAMPS: [&str; 2] = ["created_at", "updated_at"];

/// Leaves `spec` fit to scaffold, whatever it returns. `request` stands in for what is missing.
pub fn mend(spec: &mut Spec, request: &str) -> Vec<String> {
    let mut faults = Vec::new();
    name_records(&mut spec.records, &mut faults);
    let names: Vec<_> = spec.records.iter().map(|record| record.name.clone()).collect();
    for record in &mut spec.records {
        mend_fields(record, &names, &mut faults);
    }
    loosen_circles(&mut spec.records);

    spec.name = or_else(line(&spec.name, LONGEST_NAME), label(&names[0]));
    spec.purpose = or_else(line(&spec.purpose, LONGEST_SENTENCE), line(request, LONGEST_SENTENCE));
    spec.icon = nearest_icon(&spec.icon).to_owned();
    let has_money = spec.records.iter().flat_map(|record| &record.fields).any(|field| field.kind == Kind::Money);
    spec.currency = has_money.then(|| currency(spec.currency.as_deref().unwrap_or_default(), &mut faults));
    for page in &mut spec.pages {
        (page.title, page.shows) = (line(&page.title, LONGEST_NAME), line(&page.shows, LONGEST_SENTENCE));
    }
    spec.topics.retain(|name| Topic::named(name).is_some());
    spec.pages.retain(|page| !page.title.is_empty());
    cap(&mut spec.pages, MOST_ITEMS, "pages", &mut faults);

    spec.criteria.iter_mut().for_each(|criterion| *criterion = unnumbered(criterion).to_owned());
    mend_reach(spec, &mut faults);
    for (list, most, what) in [
        (&mut spec.criteria, MOST_CRITERIA, "criteria"),
        (&mut spec.reminders, MOST_ITEMS, "reminders"),
        (&mut spec.non_goals, MOST_ITEMS, "nonGoals"),
    ] {
        tidy(list, LONGEST_SENTENCE);
        list.retain(|item| !["none", "none.", "n/a"].contains(&item.to_lowercase().as_str()));
        cap(list, most, what, &mut faults);
    }
    if spec.criteria.is_empty() {
        faults.push("Give at least one acceptance criterion.".into());
        spec.criteria.push(line(request, LONGEST_SENTENCE));
    }
    faults
}

/// Whittle numbers criteria and steps, so a number of the writer's own would show twice.
pub fn unnumbered(text: &str) -> &str {
    crate::proof::numbered(text).map_or(text, |(_, rest)| rest)
}

fn mend_reach(spec: &mut Spec, faults: &mut Vec<String>) {
    let Declared { hosts, secrets, folders, .. } = &mut spec.capabilities;
    for host in hosts.iter_mut().map(|used| &mut used.host).chain(secrets.iter_mut().map(|used| &mut used.host)) {
        let (scheme, rest) = host.trim().split_once("://").unwrap_or(("https", host.trim()));
        if let Ok(site) = format!("{scheme}://{}", rest.split('/').next().unwrap_or_default()).parse::<Site>() {
            *host = site.to_string();
        }
    }
    for secret in secrets {
        secret.name = identifier(&secret.name);
        for part in [&mut secret.header, &mut secret.prefix, &mut secret.query] {
            part.take_if(|text| text.is_empty());
        }
        if !hosts.iter().any(|used| used.matches(&secret.host)) {
            hosts.push(HostUse { host: secret.host.clone(), reason: secret.reason.clone() });
        }
    }
    folders.iter_mut().for_each(|folder| folder.name = identifier(&folder.name));
    let found = spec.capabilities.faults();
    if !found.is_empty() {
        spec.capabilities = Declared::default();
    }
    faults.extend(found.iter().map(|fault| format!("{} {}", fault.message, fault.fix)));

    let mut seen = HashSet::new();
    spec.schedules.retain_mut(|schedule| {
        schedule.operation = identifier(&schedule.operation);
        let error = schedule.every.parse::<Cadence>().err();
        faults.extend(error.iter().map(|error| error.message.clone()));
        error.is_none() && !schedule.operation.is_empty() && seen.insert(schedule.operation.clone())
    });
}

fn name_records(records: &mut Vec<SpecRecord>, faults: &mut Vec<String>) {
    for mut record in std::mem::take(records) {
        record.name = name(&record.name, "items", faults);
        match records.iter_mut().find(|earlier| earlier.name == record.name) {
            Some(earlier) => earlier.fields.append(&mut record.fields),
            None => records.push(record),
        }
    }
    cap(records, MOST_RECORDS, "records", faults);
    if records.is_empty() {
        faults.push("Give at least one record.".into());
        records.push(SpecRecord { name: "items".into(), fields: Vec::new() });
    }
}

fn mend_fields(record: &mut SpecRecord, records: &[String], faults: &mut Vec<String>) {
    for field in &mut record.fields {
        field.name = name(&field.name, "value", faults);
    }
    record.fields.retain(|field| field.name != "id");
    for field in &mut record.fields {
        resolve(field, &record.name, records, faults);
        settle_kind(field);
        // Tags take tables of their own, whose names and keys must be free.
        let (own, tag) = (singular(&record.name), singular(&field.name));
        if field.kind == Kind::Tags && (own == tag || records.contains(&format!("{own}_{}", field.name))) {
            field.kind = Kind::Text;
        }
    }
    let mut seen = HashSet::new();
    record.fields.retain(|field| seen.insert(field.name.clone()));
    cap(&mut record.fields, MOST_FIELDS, &format!("fields in {}", record.name), faults);
    if record.fields.iter().all(|field| field.kind == Kind::Tags || TIMESTAMPS.contains(&field.name.as_str())) {
        let name =
            SpecField { name: "name".into(), kind: Kind::Text, required: true, choices: Vec::new(), references: None };
        record.fields.insert(0, name);
    }
}

/// Points a reference at a record that exists, or makes it text.
fn resolve(field: &mut SpecField, record: &str, records: &[String], faults: &mut Vec<String>) {
    let given = field.references.take().map(|given| identifier(&given)).filter(|given| !given.is_empty());
    let meant = field.kind == Kind::Reference || given.is_some() && matches!(field.kind, Kind::Integer | Kind::Text);
    if !meant {
        return;
    }
    let wanted = given.unwrap_or_else(|| field.name.clone());
    let stem = singular(wanted.strip_suffix("_id").unwrap_or(&wanted));
    let found = records.iter().find(|name| **name == wanted).or(records.iter().find(|name| singular(name) == stem));
    if let Some(found) = found {
        (field.kind, field.references) = (Kind::Reference, Some(found.clone()));
        if !field.name.ends_with("_id") {
            field.name.push_str("_id");
        }
    } else if field.kind == Kind::Reference {
        faults.push(format!(
            "{record}.{} references {wanted}, which is not a record. Add it, or use one of: {}.",
            field.name,
            records.join(", ")
        ));
        field.kind = Kind::Text;
    }
}

fn settle_kind(field: &mut SpecField) {
    tidy(&mut field.choices, LONGEST_NAME);
    if TIMESTAMPS.contains(&field.name.as_str()) {
        (field.kind, field.required) = (Kind::Datetime, false);
    }
    let whole = |choice: &String| choice.parse::<i32>().is_ok_and(|number| number.to_string() == *choice);
    match field.kind {
        Kind::Text | Kind::Choice => field.kind = if field.choices.is_empty() { Kind::Text } else { Kind::Choice },
        Kind::Integer if field.choices.iter().all(whole) => {}
        _ => field.choices.clear(),
    }
    // A tick box always has a value, and a row can be saved before its file is at hand.
    field.required &= !matches!(field.kind, Kind::Boolean | Kind::File | Kind::Image | Kind::Tags);
}

/// Records that each require a row of the other could never get a first row.
fn loosen_circles(records: &mut [SpecRecord]) {
    for index in (0..records.len()).rev() {
        for place in 0..records[index].fields.len() {
            let target = records[index].fields[place].references.as_deref();
            if target.is_some_and(|target| needs(records, target).iter().any(|need| need.name == records[index].name)) {
                records[index].fields[place].required = false;
            }
        }
    }
}

/// The records that must have a row before `name` can, each after those it needs, and ending with `name` itself.
pub fn needs<'a>(records: &'a [SpecRecord], name: &str) -> Vec<&'a SpecRecord> {
    fn visit<'a>(all: &'a [SpecRecord], name: &str, seen: &mut HashSet<&'a str>, order: &mut Vec<&'a SpecRecord>) {
        let Some(record) = all.iter().find(|record| record.name == name && seen.insert(&record.name)) else { return };
        for target in record.fields.iter().filter(|field| field.required).filter_map(|field| field.references.as_ref())
        {
            visit(all, target, seen, order);
        }
        order.push(record);
    }
    let mut order = Vec::new();
    visit(records, name, &mut HashSet::new(), &mut order);
    order
}

fn name(given: &str, fallback: &str, faults: &mut Vec<String>) -> String {
    let name = identifier(given);
    if name.is_empty() || given.chars().any(|c| c.is_alphabetic() && !c.is_ascii()) {
        faults.push(format!("Spell the name {:?} with the letters a to z.", line(given, LONGEST_NAME)));
    }
    or_else(name, fallback.to_owned())
}

fn nearest_icon(given: &str) -> &'static str {
    let given = identifier(given).replace('_', "-");
    let exact = ICONS.iter().find(|icon| **icon == given);
    let related = || ICONS.iter().find(|icon| given.split('-').any(|word| singular(word) == **icon));
    exact.or_else(related).unwrap_or(&ICONS[0])
}

fn currency(given: &str, faults: &mut Vec<String>) -> String {
    let code = match given.trim() {
        "" | "$" => "USD".into(),
        "€" => "EUR".into(),
        "£" => "GBP".into(),
        other => other.to_uppercase(),
    };
    if Currency::from_code(&code).is_some_and(|currency| currency.exponent().is_some()) {
        return code;
    }
    faults.push(format!("{:?} is not an ISO 4217 code, such as EUR.", line(given, LONGEST_NAME)));
    "USD".into()
}

/// One line each, with no blanks and no repeats.
pub fn tidy(list: &mut Vec<String>, longest: usize) {
    let mut seen = HashSet::new();
    let lines = list.iter().map(|item| line(item, longest));
    *list = lines.filter(|item| !item.is_empty() && seen.insert(item.clone())).collect();
}

fn cap<T>(list: &mut Vec<T>, most: usize, what: &str, faults: &mut Vec<String>) {
    if list.len() > most {
        faults.push(format!("There are {} {what}, and the limit is {most}.", list.len()));
        list.truncate(most);
    }
}

fn or_else(text: String, fallback: String) -> String {
    if text.is_empty() { fallback } else { text }
}
