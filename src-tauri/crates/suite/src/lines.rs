//! A page as a person reads it: parts, each of lines, each of labelled cells.

use std::collections::BTreeMap;

use serde::Deserialize;
use whittle_apps::{
    Kind,
    view::{Action, Collection, Column, ColumnTotal, EntryGroup, FilterControl, Node, Page, Row, Table, Tone},
};

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Shown {
    /// A table, list, cards, checklist or pivot.
    Rows,
    Board,
    Calendar,
    Chart,
    Heatmap,
    /// All of a page's texts, figures, details and buttons.
    Loose,
    /// Notifications, and reminders that are due.
    Notice,
    File,
    /// What an operation returned.
    Result,
    /// The capabilities and schedules in `app.toml`.
    Manifest,
}

pub(crate) struct Part {
    pub shown: Shown,
    /// The page's address, or what stands in for one.
    pub place: String,
    /// The same for this component at every address of its page.
    pub id: String,
    pub lines: Vec<Line>,
}

#[derive(Clone, Default)]
pub(crate) struct Line {
    /// The titles of its page, sections and component.
    pub heading: String,
    /// What else says what the page is about: its large text and its filters.
    pub subject: String,
    /// The labels of the page's own buttons.
    pub buttons: String,
    pub cells: Vec<Cell>,
    pub actions: Vec<Action>,
}

#[derive(Clone)]
pub(crate) struct Cell {
    pub label: String,
    pub text: String,
}

impl Cell {
    pub fn new(label: &str, text: impl ToString) -> Self {
        Self { label: label.to_owned(), text: text.to_string().trim().to_owned() }
    }
}

impl Line {
    pub fn text(&self) -> String {
        let texts = self.cells.iter().map(|cell| cell.text.as_str()).filter(|text| !text.is_empty());
        texts.collect::<Vec<_>>().join(" · ")
    }
}

impl Part {
    pub fn of_texts(shown: Shown, place: &str, texts: impl IntoIterator<Item = String>) -> Self {
        let line = |text| Line { cells: vec![Cell::new("", text)], ..Line::default() };
        Self { shown, place: place.to_owned(), id: String::new(), lines: texts.into_iter().map(line).collect() }
    }
}

/// One page, read.
#[derive(Default)]
pub(crate) struct Reading<'p> {
    pub parts: Vec<Part>,
    pub links: Vec<String>,
    pub filters: Vec<&'p FilterControl>,
    loose: Vec<Line>,
    subject: Vec<String>,
    buttons: Vec<&'p str>,
}

impl<'p> Reading<'p> {
    pub fn of(page: &'p Page, path: &str, address: &str) -> Self {
        let mut reading = Self::default();
        reading.nodes(&page.children, &page.title, "");
        let lines = std::mem::take(&mut reading.loose);
        reading.parts.push(Part { shown: Shown::Loose, place: String::new(), id: String::new(), lines });
        let (subject, buttons) = (reading.subject.join(" · "), reading.buttons.join(" · "));
        for part in &mut reading.parts {
            (part.place, part.id) = (address.to_owned(), format!("{path}#{}", part.id));
            for line in &mut part.lines {
                (line.subject, line.buttons) = (subject.clone(), buttons.clone());
            }
        }
        reading.links.retain(|link| link.starts_with('/'));
        reading
    }

    /// `section` is the title of the nearest one.
    fn nodes(&mut self, nodes: &'p [Node], heading: &str, section: &str) {
        for node in nodes {
            match node {
                Node::Section { title, description, children, .. } => {
                    let title = title.as_deref().unwrap_or(section);
                    let heading = format!("{heading} · {title}");
                    description.iter().for_each(|text| self.say(&heading, title, Cell::new("", text), None, None));
                    self.nodes(children, &heading, title);
                }
                Node::Tabs { tabs, .. } => {
                    tabs.iter()
                        .for_each(|tab| self.nodes(&tab.children, &format!("{heading} · {}", tab.label), section));
                }
                Node::Row { children } | Node::Reveal { children, .. } | Node::Dialog { children, .. } => {
                    self.nodes(children, heading, section);
                }
                _ => self.node(node, heading, section),
            }
        }
    }

    fn node(&mut self, node: &'p Node, heading: &str, section: &str) {
        let plain = |label: &str| Cell::new(label, node);
        match node {
            Node::Text { text, tone, large, .. } => {
                self.subject.extend(large.then(|| text.clone()));
                self.say(heading, section, plain(""), *tone, None);
            }
            Node::Markdown { text, .. } => {
                text.lines().for_each(|text| self.say(heading, section, Cell::new("", text), None, None));
            }
            Node::Stat { label, tone, .. } => self.say(heading, section, plain(label), *tone, None),
            Node::Progress(bar) => self.say(heading, section, plain(&bar.label), bar.tone, None),
            Node::Badge(badge) => self.say(heading, section, Cell::new("", &badge.text), badge.tone, None),
            Node::Timer(timer) => self.say(heading, section, plain(&timer.label), None, timer.action.as_ref()),
            Node::Button { action, .. } => {
                self.buttons.push(&action.label);
                self.say(heading, section, Cell::new("", ""), None, Some(action));
            }
            Node::Form(form) => self.say(heading, section, Cell::new("", ""), None, Some(&form.action)),
            Node::Link { to, .. } => self.links.push(to.clone()),
            Node::Filter(filter) => {
                self.subject.extend(filter.controls.iter().map(|control| control.text.clone()));
                self.filters.extend(&filter.controls);
            }
            Node::Detail(detail) => {
                let Some(row) = &detail.row else { return };
                let line = self.row(&detail.columns, row, "");
                self.subject.extend(row.cells.first().cloned());
                self.loose.push(Line { heading: titled(heading, &detail.title), ..line });
            }
            _ => self.component(node, heading, section),
        }
    }

    fn component(&mut self, node: &Node, heading: &str, section: &str) {
        let (shown, id, title, mut lines) = match node {
            Node::Table(table) => (Shown::Rows, &table.id, &table.title, self.table(table)),
            Node::List(list) | Node::Cards(list) => {
                let lines = list.entries.iter().map(|entry| self.entry(&list.collection, &entry.row, "")).collect();
                (Shown::Rows, &list.collection.id, &list.collection.title, lines)
            }
            Node::Board(it) => {
                (Shown::Board, &it.collection.id, &it.collection.title, self.groups(&it.collection, &it.groups))
            }
            Node::Checklist(it) => {
                (Shown::Rows, &it.collection.id, &it.collection.title, self.groups(&it.collection, &it.groups))
            }
            Node::Calendar(it) => {
                let lines = it.entries.iter().map(|day| self.entry(&it.collection, &day.entry.row, &day.last));
                (Shown::Calendar, &it.collection.id, &it.collection.title, lines.collect())
            }
            Node::Chart(chart) => {
                let links = chart.series.iter().flat_map(|series| &series.links).chain(&chart.links);
                self.links.extend(links.flatten().cloned());
                let point = |(at, label): (usize, &String)| {
                    let values = chart.series.iter().map(|series| Cell::new(&series.name, &series.texts[at]));
                    line([Cell::new(&chart.heading, label)].into_iter().chain(values))
                };
                (Shown::Chart, &chart.id, &chart.title, chart.labels.iter().enumerate().map(point).collect())
            }
            Node::Pivot(pivot) => {
                self.links.extend(pivot.links.iter().flatten().flatten().cloned());
                let cells = |texts| line(pivot.header.iter().zip(texts).map(|(label, text)| Cell::new(label, text)));
                (Shown::Rows, &pivot.id, &pivot.title, pivot.lines.iter().chain([&pivot.totals]).map(cells).collect())
            }
            Node::Heatmap(map) => {
                let days = map.days.iter().flatten().filter(|day| day.shade > 0);
                let days = days.map(|day| line([Cell::new("", &day.label), Cell::new("", &day.text)]));
                (Shown::Heatmap, &map.id, &map.title, days.chain([line([Cell::new("", &map.summary)])]).collect())
            }
            _ => return,
        };
        for line in &mut lines {
            line.heading = titled(heading, title);
            line.cells.push(Cell::new("", section));
        }
        self.parts.push(Part { shown, place: String::new(), id: id.clone(), lines });
    }

    fn say(&mut self, heading: &str, section: &str, cell: Cell, tone: Option<Tone>, action: Option<&Action>) {
        let cells = vec![cell, Cell::new("", section), colour(tone)];
        let actions = action.into_iter().cloned().collect();
        self.loose.push(Line { heading: heading.to_owned(), cells, actions, ..Line::default() });
    }

    fn table(&mut self, table: &Table) -> Vec<Line> {
        let rows = &table.first;
        let sums = |name: &str, totals: &BTreeMap<_, ColumnTotal>| {
            let sum = |column: &Column| Some(Cell::new(&column.label, &totals.get(&column.name)?.text));
            line([Cell::new("", name)].into_iter().chain(table.columns.iter().filter_map(sum)))
        };
        let (mut lines, mut group, mut left) = (Vec::new(), "", rows.rows.iter());
        loop {
            if let Some(header) = rows.groups.iter().find(|header| header.line as usize == lines.len()) {
                group = &header.label;
                lines.push(sums(&format!("{group} ({})", header.count), &header.totals));
            } else if let Some(row) = left.next() {
                lines.push(self.row(&table.columns, row, group));
            } else {
                break;
            }
        }
        lines.push(Line { actions: table.create.iter().cloned().collect(), ..sums("", &rows.totals) });
        lines
    }

    fn groups(&mut self, collection: &Collection, groups: &[EntryGroup]) -> Vec<Line> {
        let mut lines = Vec::new();
        for group in groups {
            lines.extend(group.sum.iter().map(|sum| line([Cell::new("", &group.label), Cell::new("", sum)])));
            lines.extend(group.entries.iter().map(|entry| self.entry(collection, &entry.row, &group.label)));
        }
        lines
    }

    fn entry(&mut self, collection: &Collection, row: &Row, group: &str) -> Line {
        let mut line = self.row(&collection.columns, row, group);
        let picture = collection.image.as_ref().and_then(|column| row.values.get(column)?.as_str());
        line.cells.extend(picture.and_then(|value| value.split_once('/')).map(|(_, name)| Cell::new("", name)));
        line
    }

    fn row(&mut self, columns: &[Column], row: &Row, group: &str) -> Line {
        self.links.extend(row.link.clone());
        let cell = |(column, text): (&Column, &String)| match (column.kind, row.values.get(&column.name)) {
            // Its text may name the top of the scale too.
            (Kind::Rating, Some(stars)) if stars.is_number() => Cell::new(&column.label, stars),
            // A ticked box says what its label does.
            (Kind::Boolean, _) => Cell::new("", if text == "Yes" { &column.label } else { "" }),
            _ => Cell::new(&column.label, text),
        };
        let tones = row.tones.values().copied().chain(row.tone).map(|tone| colour(Some(tone)));
        let cells = [Cell::new("", group)].into_iter().chain(columns.iter().zip(&row.cells).map(cell)).chain(tones);
        Line { actions: row.actions.clone(), ..line(cells) }
    }
}

fn line(cells: impl IntoIterator<Item = Cell>) -> Line {
    Line { cells: cells.into_iter().collect(), ..Line::default() }
}

fn titled(heading: &str, title: &Option<String>) -> String {
    format!("{heading} · {}", title.as_deref().unwrap_or_default())
}

fn colour(tone: Option<Tone>) -> Cell {
    let words = match tone {
        Some(Tone::Fail) => "in red",
        Some(Tone::Warn) => "in amber",
        _ => "",
    };
    Cell::new("", words)
}
