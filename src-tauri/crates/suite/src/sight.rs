//! All that a person could come to see: each page, where its links and filters lead, and what the app has sent out.

use std::collections::{HashMap, HashSet, VecDeque};

use serde_json::Value;
use whittle_apps::{
    Kind,
    view::{FilterControl, Object},
};
use whittle_store::Cadence;

use crate::{
    lines::{Part, Reading, Shown},
    put::{Binder, key},
    stop::{Stop, Went},
};

const VISITS_PER_PAGE: usize = 40;
/// How many links and filters may lie between the sidebar and a page.
const MAX_CLICKS: usize = 3;

#[derive(Default)]
pub(crate) struct Sight {
    pub parts: Vec<Part>,
    /// The first page that broke, which may be why something is not to be seen.
    pub broken: Option<String>,
}

impl Binder<'_> {
    /// `opened` are addresses to visit besides those of the sidebar.
    pub fn look(&self, opened: &[String]) -> Went<Sight> {
        let mut sight = Sight::default();
        let starts = opened.iter().cloned().chain(self.trial.sidebar().into_iter().map(|page| page.path));
        let mut queue: VecDeque<_> = starts.map(|address| (address, 0)).collect();
        let (mut seen, mut visits) = (HashSet::new(), HashMap::<_, usize>::new());
        while let Some((address, clicks)) = queue.pop_front() {
            let Ok(path) = self.trial.route(&address) else { continue };
            let count = visits.entry(path).or_default();
            if *count >= VISITS_PER_PAGE || !seen.insert(address.clone()) {
                continue;
            }
            *count += 1;
            let page = match self.trial.page(&address).map_err(Stop::from) {
                Ok(page) => page,
                Err(Stop::Wrong(why)) => {
                    sight.broken.get_or_insert(format!("On {address}: {why}"));
                    continue;
                }
                Err(_) => continue,
            };
            let mut reading = Reading::of(&page, path, &address);
            for control in &reading.filters {
                let set = |value| with_parameter(&address, &control.field.name, value);
                reading.links.extend(self.settings(control)?.iter().map(set));
            }
            queue.extend(reading.links.into_iter().filter(|_| clicks < MAX_CLICKS).map(|link| (link, clicks + 1)));
            sight.parts.extend(reading.parts);
        }
        sight.parts.extend(self.sent_out()?);
        Ok(sight)
    }

    fn settings(&self, FilterControl { field, stepper, .. }: &FilterControl) -> Went<Vec<Value>> {
        let table = self.tables.iter().find(|table| Some(&table.name) == field.references.as_ref());
        Ok(match (stepper, table) {
            (Some(stepper), _) => vec![stepper.previous.as_str().into()],
            (_, Some(table)) => self.trial.rows(&table.name)?.iter().map(|row| key(table, row)).collect(),
            _ if field.kind == Kind::Boolean => vec![true.into(), false.into()],
            _ => match &field.suggests {
                Some(source) => self.suggested(source)?,
                None => field.choices.iter().map(|choice| choice.value.as_str().into()).collect(),
            },
        })
    }

    /// `source` is a table of names, or `table.column`.
    fn suggested(&self, source: &str) -> Went<Vec<Value>> {
        let (table, column) = source.split_once('.').unwrap_or((source, "name"));
        Ok(self.trial.rows(table)?.iter().filter_map(|row: &Object| row.get(column).cloned()).collect())
    }

    fn sent_out(&self) -> Went<Vec<Part>> {
        let words =
            |notice: &Value| ["title", "body", "why"].map(|key| notice[key].as_str().unwrap_or_default()).join(" ");
        let mut parts = vec![Part::of_texts(Shown::Notice, "the notices", self.trial.notices()?.iter().map(words))];
        for (path, text) in self.trial.files()? {
            let lines = text.as_str().unwrap_or_default().lines();
            parts.push(Part::of_texts(
                Shown::File,
                &path,
                lines.map(|line| format!("{path}: {}", line.replace(',', " · "))),
            ));
        }
        let (declared, schedules) = self.trial.declared();
        let secrets = declared.secrets.iter().map(|secret| format!("a secret for {}", secret.host));
        let folders =
            declared.folders.iter().filter(|it| it.write).map(|it| format!("a folder to write in, {}", it.name));
        let schedules = schedules.iter().map(|it| format!("a schedule, {}, for {}", cadence(&it.every), it.operation));
        parts.push(Part::of_texts(Shown::Manifest, "app.toml", secrets.chain(folders).chain(schedules)));
        Ok(parts)
    }
}

/// In its one spelling, such as `30 minutes` or `friday 17:00`.
pub(crate) fn cadence(every: &str) -> String {
    every.parse::<Cadence>().map_or_else(|_| every.to_owned(), |cadence| cadence.to_string())
}

pub(crate) fn with_parameter(address: &str, name: &str, value: &Value) -> String {
    let (path, query) = address.split_once('?').unwrap_or((address, ""));
    let mut query: std::collections::BTreeMap<_, _> = form_urlencoded::parse(query.as_bytes()).collect();
    query.insert(name.into(), value.as_str().map_or_else(|| value.to_string(), str::to_owned).into());
    format!("{path}?{}", form_urlencoded::Serializer::new(String::new()).extend_pairs(query).finish())
}
