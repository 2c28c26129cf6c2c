//! `Calendar`: rows on their days. Only the days in view are queried.

use std::{
    collections::BTreeMap,
    fmt::{self, Display, Formatter},
};

use jiff::{Timestamp, ToSpan, civil::Date};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;
use whittle_store::{Code, Error, Result};

use super::{
    component::{Component, Drawing, Drawn},
    listing::{Collects, Keys, Lister, Listing, MOST_KEYS, MOST_ROWS, Mover, Narrowing, Through},
    period::Period,
    text::heading,
};
use crate::{
    Kind, kind,
    locale::Locale,
    problem::{Failure, fault},
    running::Running,
    view::{Action, Collection, Entry, Node, Object, Row, Span, Wanted},
};

/// How many of the entries that begin on one day come with a month, with a week, and with either on paper.
const IN_A_MONTH: u32 = 6;
const IN_A_WEEK: u32 = 20;
const ON_PAPER: u32 = 50;

#[derive(Deserialize)]
pub(super) struct Props {
    #[serde(flatten)]
    pub listing: Listing,
    date: String,
    end: Option<String>,
    view: Option<Span>,
    day: Option<String>,
    r#move: Option<Through>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(rename = "CalendarNode")]
pub struct Calendar {
    #[serde(flatten)]
    pub collection: Collection,
    pub span: Span,
    pub today: String,
    /// The day whose month or week this is.
    pub day: String,
    /// Every day in view. A month is filled out to whole weeks.
    pub days: Vec<String>,
    pub entries: Vec<Dated>,
    /// For a very busy day, how many more entries begin on it.
    pub unsent: BTreeMap<String, u32>,
    /// The field of `create` that takes the day.
    pub field: String,
    /// What that field starts with, for each of `days`.
    pub typed: Vec<String>,
    /// The parameter of the page that says which month or week it is, and that turning it changes.
    pub follows: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(rename = "DatedEntry")]
pub struct Dated {
    #[serde(flatten)]
    pub entry: Entry,
    pub first: String,
    pub last: String,
    /// When it begins on the person's clock, such as `09:30`, where the column has a time.
    pub time: Option<String>,
}

impl Component for Props {
    fn id(&self) -> Option<&str> {
        Some(&self.listing.id)
    }

    fn draw(&self, page: &Drawing<'_>) -> Result<Node> {
        let mut node = self.collect(page.app, &Wanted::default())?;
        if let (Node::Calendar(calendar), Some(day)) = (&mut node, &self.day) {
            let unit = if calendar.span == Span::Week { Period::Week } else { Period::Month };
            let mut periods = page.route.query().filter(|(_, input)| input.period == Some(unit)).map(|(name, _)| name);
            calendar.follows = periods.find(|name| page.parameters[*name] == *day).cloned();
        }
        Ok(node)
    }
}

/// The places in the dataset of the columns that begin and end an entry.
struct Ends(usize, Option<usize>);

impl Props {
    fn lister<'a>(&'a self, app: &'a Running) -> Result<Option<(Lister<'a>, Ends, Option<Mover>)>> {
        let Some(lister) = Lister::new(app, &self.listing, &self.listing.feed)? else { return Ok(None) };
        let place = |name: &String| {
            let at = lister.dataset.index(name)?;
            match lister.stated_kind(at) {
                None | Some(Kind::Date | Kind::Datetime) => Ok(at),
                Some(_) => Err(fault(format!("A calendar needs a date or datetime column, and {name} is neither."))),
            }
        };
        let ends = Ends(place(&self.date)?, self.end.as_ref().map(place).transpose()?);
        let may_move = self.listing.editable || self.r#move.is_some();
        let mover = if may_move { lister.mover(ends.0, self.r#move.as_ref(), "move")? } else { None };
        Ok(Some((lister, ends, mover)))
    }

    /// The entries on the days from `from` to `to`, and how many more begin on each.
    fn between(&self, lister: &Lister<'_>, ends: &Ends, [from, to]: [Date; 2], most: u32) -> Result<Found> {
        let alias = |at: usize| &lister.dataset.columns[at].alias;
        let (start, end) = (alias(ends.0), alias(ends.1.unwrap_or(ends.0)));
        // The plain bounds let an index help. They are wide enough for any time zone, and `date` is exact.
        let (early, late) = (from.saturating_sub(1.day()), to.saturating_add(2.days()));
        let within = format!(
            "{start} < '{late}' and ({start} >= '{early}' or {end} >= '{early}')
             and date({start}) <= '{to}' and (date({start}) >= '{from}' or date({end}) >= '{from}')"
        );
        let within = Narrowing::all().and(&within, []);
        let day = format!("max(date({start}), '{from}')");
        let (rowid, mut found, mut quiet, mut quiet_keys) =
            (lister.rowid()?, Found::default(), within.clone(), Vec::new());
        for (name, (total, keys)) in by_day(lister, &day, rowid, &within)? {
            found.total += total;
            if total <= most {
                quiet_keys.extend(keys);
            } else {
                let mut busy = within.and(&format!("{day} = ?"), [name.as_str().into()]).among(rowid, &keys);
                if lister.stated_kind(ends.0) == Some(Kind::Datetime) {
                    busy.sql += &format!(" order by {start}");
                }
                found.rows.extend(lister.first(&busy, most)?);
                quiet = quiet.and(&format!("{day} != ?"), [name.as_str().into()]);
                found.unsent.insert(name, total - most);
            }
        }
        if found.rows.len() as u32 + found.unsent.values().sum::<u32>() < found.total {
            found.rows.extend(lister.first(&quiet.among(rowid, &quiet_keys), found.total)?);
        }
        Ok(found)
    }

    /// The entry keeps its length, and its time on the clock.
    fn to_day(
        &self,
        lister: &Lister<'_>,
        ends: &Ends,
        mover: &Mover,
        row: &Object,
        day: Date,
    ) -> Result<Option<Action>> {
        let locale = &lister.locale;
        let Some(first) = row.get(&self.date).and_then(|start| day_of(start, locale)) else { return Ok(None) };
        let shifted = |name: &String| {
            let (text, by) = (row.get(name)?.as_str()?, day - first);
            Some(Value::from(match kind::date(text) {
                Some(date) => date.checked_add(by).ok()?.to_string(),
                None => {
                    let local = locale.zone.to_datetime(moment(text)?).checked_add(by).ok()?;
                    kind::spell(locale.zone.to_timestamp(local).ok()?)
                }
            }))
        };
        // A start in the hour that spring skips comes an hour later, and must not overtake the end.
        let after_start = |name: &String| {
            let (end, at) = (shifted(name)?, |value: &Value| moment(value.as_str()?));
            let kept = || {
                let (start, length) =
                    (at(&shifted(&self.date)?)?, at(&row[&self.date])?.duration_until(at(&row[name])?));
                (at(&end)? <= start).then(|| start.checked_add(length).ok()).flatten()
            };
            Some(kept().map_or_else(|| end.clone(), |end| kind::spell(end).into()))
        };
        let mut along = Object::new();
        if let Some((at, end)) = ends.1.zip(self.end.as_ref().and_then(after_start)) {
            along.extend(self.end.clone().map(|name| (name, end.clone())));
            along.insert(lister.input_name(at).to_owned(), end);
        }
        let label = format!("Move to {}", locale.show(&day.to_string().into(), Kind::Date));
        shifted(&self.date).map_or(Ok(None), |start| lister.moved(mover, &label, row, start, along))
    }

    /// By day and time, and then, where the app gives no order, by the first choice: breakfast before dinner.
    fn sort(&self, calendar: &mut Calendar) {
        let feed = &self.listing.feed;
        let choice = calendar.collection.columns.iter().position(|column| !column.choices.is_empty());
        let choice = choice.filter(|_| feed.order.is_none() && feed.query.is_none() && feed.rows.is_none());
        let columns = &calendar.collection.columns;
        calendar.entries.sort_by_cached_key(|dated| {
            let rank = |at: usize| columns[at].choices.iter().position(|known| *known == dated.entry.row.cells[at]);
            (dated.first.clone(), dated.first == dated.last, dated.time.clone(), choice.map(rank))
        });
    }
}

/// For each day: how many rows begin on it and, up to one more than can be listed, their rowids. With those, no day has
/// to be looked for in the whole table.
fn by_day(
    lister: &Lister<'_>,
    day: &str,
    rowid: Option<&str>,
    within: &Narrowing,
) -> Result<BTreeMap<String, (u32, Vec<i64>)>> {
    let select = format!("select {day}, {} from shown {}", rowid.unwrap_or("null"), within.sql);
    let mut days = BTreeMap::<String, (u32, Vec<i64>)>::new();
    lister.app.data.stream(&lister.dataset.query_unsorted(&select, within.values.clone()), |row| {
        let (total, keys) = days.entry(row.get(0)?).or_default();
        *total += 1;
        keys.extend(row.get::<_, Option<i64>>(1)?.filter(|_| keys.len() <= MOST_KEYS));
        Ok(())
    })?;
    Ok(days)
}

impl Calendar {
    /// Finds the field that takes a new entry's day. It is named like the column, as shown or as `stored`.
    fn add_by(&mut self, stored: &str, locale: &Locale) {
        let mut fields = self.collection.create.iter().flat_map(|create| &create.fields);
        if let Some(field) = fields.find(|field| field.name == self.field || field.name == stored) {
            self.field = field.name.clone();
            self.typed = self.days.iter().map(|day| typed(day, field.kind, locale)).collect();
        }
    }
}

#[derive(Default)]
struct Found {
    rows: Vec<Row>,
    total: u32,
    unsent: BTreeMap<String, u32>,
}

impl Collects for Props {
    fn collect(&self, app: &Running, wanted: &Wanted) -> Result<Node> {
        let (locale, today) = (app.locale(), app.data.now().date());
        let span = wanted.span.or(self.view).unwrap_or_default();
        let day = wanted.day.as_ref().or(self.day.as_ref()).map_or(Ok(today), |day| read_day(day))?;
        let [from, to] = range(day, span, &locale);
        let mut calendar = Calendar {
            collection: self.listing.bare(app)?,
            span,
            today: today.to_string(),
            day: day.to_string(),
            days: from.series(1.day()).take_while(|day| *day <= to).map(|day| day.to_string()).collect(),
            entries: Vec::new(),
            unsent: BTreeMap::new(),
            field: self.date.clone(),
            typed: Vec::new(),
            follows: None,
        };
        let Some((lister, ends, mover)) = self.lister(app)? else {
            calendar.add_by(&self.date, &locale);
            return Ok(Node::Calendar(calendar));
        };
        let most = match span {
            Span::Day => MOST_ROWS,
            _ if wanted.all => ON_PAPER,
            Span::Week => IN_A_WEEK,
            Span::Month => IN_A_MONTH,
        };
        let Found { rows, total, unsent } = self.between(&lister, &ends, [from, to], most)?;
        let apart: Vec<_> = ends.1.into_iter().chain([ends.0]).collect();
        calendar.collection = Collection { total, movable: mover.is_some(), ..lister.collection(&apart, None)? };
        calendar.unsent = unsent;
        calendar.add_by(lister.input_name(ends.0), &locale);
        for entry in lister.entries(rows, &calendar.collection, &mut Keys::default()) {
            let start = &entry.row.values[&self.date];
            let Some(first) = day_of(start, &locale) else { continue };
            let last = self.end.as_ref().and_then(|end| last_day(&entry.row.values[end], &locale));
            let time =
                start.as_str().and_then(moment).map(|at| locale.zone.to_datetime(at).strftime("%H:%M").to_string());
            let last = last.unwrap_or(first).max(first).to_string();
            calendar.entries.push(Dated { entry, first: first.to_string(), last, time });
        }
        self.sort(&mut calendar);
        Ok(Node::Calendar(calendar))
    }

    fn moving(&self, app: &Running, row: &Object, to: &Value) -> Result<Option<Action>> {
        let Some((lister, ends, Some(mover))) = self.lister(app)? else { return Ok(None) };
        self.to_day(&lister, &ends, &mover, row, read_day(to.as_str().unwrap_or_default())?)
    }

    /// An example names the day, so there is one action for each in view.
    fn offer_moves(&self, app: &Running, node: &Node, rows: &mut [Row]) -> Result<()> {
        let (Node::Calendar(calendar), Some((lister, ends, Some(mover)))) = (node, self.lister(app)?) else {
            return Ok(());
        };
        for row in rows {
            for day in &calendar.days {
                let action = self.to_day(&lister, &ends, &mover, &row.values, read_day(day)?)?;
                row.actions.extend(action.map(|action| Action { label: format!("Move to {day}"), ..action }));
            }
        }
        Ok(())
    }
}

fn read_day(text: &str) -> Result<Date> {
    let day = kind::date(text).or_else(|| kind::date(&format!("{text}-01")));
    day.ok_or_else(|| Error::new(Code::Invalid, format!("{text} is not a day. Write it as 2027-03-15.")))
}

/// A new entry with a time starts in the morning.
fn typed(day: &str, kind: Kind, locale: &Locale) -> String {
    let morning = locale.read(&format!("{day}T09:00"), kind).ok().filter(|_| kind == Kind::Datetime);
    locale.editable(&morning.unwrap_or_else(|| day.into()), kind)
}

fn moment(text: &str) -> Option<Timestamp> {
    text.parse().ok()
}

fn day_of(value: &Value, locale: &Locale) -> Option<Date> {
    let text = value.as_str()?;
    moment(text).map(|moment| locale.zone.to_datetime(moment).date()).or_else(|| kind::date(text.get(..10)?))
}

/// What ends at midnight is not on the day that then begins.
fn last_day(end: &Value, locale: &Locale) -> Option<Date> {
    match end.as_str().and_then(moment) {
        Some(end) => Some(locale.zone.to_datetime(end.checked_sub(1.second()).ok()?).date()),
        None => day_of(end, locale),
    }
}

/// The first and last day in view.
fn range(day: Date, span: Span, locale: &Locale) -> [Date; 2] {
    let week = |day: Date| day.saturating_sub(i64::from(day.weekday().since(locale.week_start())).days());
    match span {
        Span::Day => [day, day],
        Span::Week => [week(day), week(day).saturating_add(6.days())],
        Span::Month => [week(day.first_of_month()), week(day.last_of_month()).saturating_add(6.days())],
    }
}

impl Drawn for Calendar {
    fn id(&self) -> Option<&str> {
        Some(&self.collection.id)
    }

    fn name(&self) -> (&'static str, Option<&String>) {
        ("calendar", self.collection.title.as_ref())
    }

    fn form(&self) -> Option<&Action> {
        self.collection.create.as_ref()
    }

    fn first_rows(&self) -> Option<Vec<&Row>> {
        Some(self.entries.iter().map(|dated| &dated.entry.row).collect())
    }

    fn rows(&self, app: &Running, address: &str) -> Result<Option<Vec<Row>>, Failure> {
        app.all_rows(address, &self.collection.id).map(Some)
    }
}

impl Display for Calendar {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        heading(f, &self.collection.title)?;
        for Dated { entry, first, last, .. } in &self.entries {
            let until = if first == last { String::new() } else { format!(" to {last}") };
            writeln!(f, "{first}{until}: {}", self.collection.line(&entry.row))?;
        }
        self.collection.rest(f, self.entries.len(), self.collection.total)
    }
}
