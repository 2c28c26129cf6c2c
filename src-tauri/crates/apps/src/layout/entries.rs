//! Every setting and view in words, each with whatever it needs that the release no longer has.

use std::{cell::LazyCell, collections::HashSet};

use super::{
    LayoutEntry, LayoutPart, SettingId,
    kept::{Kept, Setting, View, Within},
};
use crate::{
    check::crawl,
    locale::label,
    running::Running,
    view::{Arrangement, Node},
};

/// A page that opened: its declared path, its address and the ids of its components.
type Visited = (String, String, Vec<String>);

impl Running {
    pub(super) fn layout_entries(&self, layouts: Vec<(String, Kept)>) -> Vec<LayoutEntry> {
        // Only once something is not where it was left.
        let visited = LazyCell::new(|| self.visit_all());
        let mut entries = Vec::new();
        for (page, kept) in layouts {
            let route = self.routes.iter().find(|route| route.path == page);
            let outline = |address: &str| self.outline(address).ok().filter(|outline| outline.page == page);
            let as_left = outline(&kept.address);
            let elsewhere = LazyCell::new(|| {
                let here = visited.iter().filter(|(path, ..)| *path == page);
                here.filter_map(|(_, address, _)| outline(address)).collect::<Vec<_>>()
            });
            // Nothing, for one that the page shows only at times.
            let seek = |key: &str, kind: &str, words: &str| -> Result<Option<LayoutPart>, String> {
                route.ok_or("Its page is gone.")?;
                let among = |parts: &[LayoutPart]| LayoutPart::walk(parts).into_iter().find(|p| p.key == key).cloned();
                let found = as_left.as_ref().and_then(|outline| among(&outline.parts));
                match found.or_else(|| elsewhere.iter().find_map(|outline| among(&outline.parts))) {
                    None if !self.still_writes(key, words, &visited) => Err(format!("The {kind} is gone.")),
                    found => Ok(found),
                }
            };
            let title = route.map_or(&kept.title, |route| &route.title);
            entries.extend(self.entries_of(&page, title, &kept, seek));
        }
        entries
    }

    fn entries_of(
        &self,
        page: &str,
        title: &str,
        kept: &Kept,
        seek: impl Fn(&str, &str, &str) -> Result<Option<LayoutPart>, String>,
    ) -> Vec<LayoutEntry> {
        let entry = |component: &String, text, missing| LayoutEntry {
            id: SettingId { page: page.into(), component: component.clone(), ..SettingId::default() },
            page_title: title.into(),
            address: kept.address.clone(),
            text,
            missing,
        };
        let mut entries = Vec::new();
        for (key, setting) in &kept.components.each {
            let text = format!("The {} “{}” is {}.", setting.kind, setting.label, setting.state());
            entries.push(entry(key, text, seek(key, &setting.kind, &setting.label).err()));
        }
        for (key, within) in &kept.within {
            let (found, of) =
                (seek(key, &within.kind, &within.label), format!("the {} “{}”", within.kind, within.label));
            // An empty array has no columns to go by.
            let columns = found.iter().flatten().map(|part| &*part.columns).find(|columns| !columns.is_empty());
            let gone = || found.as_ref().err().cloned();
            for (name, setting) in &within.columns.each {
                let text = format!("The column “{}” of {of} is {}.", setting.label, setting.state());
                let is_gone = columns.is_some_and(|columns| within.heir(name, columns).is_none());
                let mut entry = entry(key, text, gone().or(is_gone.then(|| "The column is gone.".into())));
                entry.id.column = Some(name.clone());
                entries.push(entry);
            }
            for view in &within.views {
                let missing = gone().or_else(|| self.view_lacks(within, view, columns, &view.address));
                let mut entry = entry(key, format!("The view “{}” of {of}{}.", view.name, view.summary()), missing);
                (entry.id.view, entry.address) = (Some(view.name.clone()), view.address.clone());
                entries.push(entry);
            }
        }
        entries
    }

    /// What keeps a view from being shown whole at this address.
    pub(crate) fn view_lacks(
        &self,
        within: &Within,
        view: &View,
        columns: Option<&[LayoutPart]>,
        address: &str,
    ) -> Option<String> {
        let column = columns.and_then(|all| view.columns().into_iter().find(|name| within.heir(name, all).is_none()));
        let column = column.map(|name| format!("The column “{}” is gone.", label(name)));
        column.or_else(|| self.lost_parameter(address).map(|name| format!("Its choice of “{}” is gone.", label(&name))))
    }

    fn visit_all(&self) -> Vec<Visited> {
        let ids = |nodes: &[Node]| Node::walk(nodes).into_iter().filter_map(Node::id).map(str::to_owned).collect();
        crawl(self).into_iter().filter_map(|at| Some((at.page, at.address, ids(&at.outcome.ok()?.children)))).collect()
    }

    /// Whether the code has a component that no page showed: more often than other pages account for.
    fn still_writes(&self, key: &str, words: &str, visited: &[Visited]) -> bool {
        let code = self.release.source.code().filter(|(path, _)| *path != "examples.ts");
        let sought = if key.starts_with('~') { words.trim_end_matches('…').into() } else { format!("id=\"{key}\"") };
        let others = visited.iter().filter(|(.., ids)| ids.iter().any(|id| id == key)).map(|(page, ..)| page);
        code.map(|(_, text)| text.matches(&sought).count()).sum::<usize>() > others.collect::<HashSet<_>>().len()
    }
}

impl Setting {
    fn state(&self) -> String {
        let shown = self.shown.map(|shown| if shown { "shown" } else { "hidden" }.to_owned());
        let states =
            [self.name.as_ref().map(|name| format!("called “{name}”")), self.moved.then(|| "moved".into()), shown];
        states.into_iter().flatten().collect::<Vec<_>>().join(" and ")
    }
}

impl View {
    fn summary(&self) -> String {
        let Arrangement { search, filters, sort, group, totals } = self.arrangement.clone().unwrap_or_default();
        let query = self.address.split_once('?').map_or("", |(_, query)| query);
        let chosen =
            form_urlencoded::parse(query.as_bytes()).map(|(name, value)| format!("{} is {value}", label(&name)));
        let parts = chosen
            .chain((!search.is_empty()).then(|| format!("matching “{search}”")))
            .chain(filters.iter().map(|filter| format!("filtered by {}", label(&filter.column))))
            .chain(sort.map(|sort| format!("sorted by {}", label(&sort.column))))
            .chain(group.map(|group| format!("grouped by {}", label(&group.column))))
            .chain(totals.keys().map(|column| format!("with a total of {}", label(column))));
        let text = parts.collect::<Vec<_>>().join(", ");
        if text.is_empty() { text } else { format!(": {text}") }
    }
}
