//! Filters, sorts and groups a frame's rows, and cuts a window from the result. Whatever costs anything is done once
//! for each distinct value, so each step is one pass over the rows' codes.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap, HashSet},
    ops::Range,
    sync::Arc,
};

use serde_json::Value;
use whittle_store::Result;

use super::{
    Source,
    column::{Column, tags},
    field::{Collation, Field, typable, words},
    frame::Frame,
    totals::total,
    values::cell,
};
use crate::{
    Kind,
    locale::plain,
    view::{Arrangement, ColumnTotal, ColumnValues, Distinct, GroupSpan, Grouping, RowGroup, Rows, Window},
};

const KEPT_ORDERS: usize = 4;
const KEPT_ARRANGEMENTS: usize = 2;
const MAX_DISTINCT: usize = 200;
pub(crate) const NOTHING: &str = "(empty)";

/// A stable sort by one column.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Pass {
    pub column: usize,
    pub collation: Collation,
    pub descending: bool,
    pub empty_last: bool,
}

impl Pass {
    /// The person's own, if they have one.
    pub fn of_sort(source: &Source<'_>, arrangement: &Arrangement) -> Result<Option<Self>> {
        let Some(sort) = &arrangement.sort else { return Ok(None) };
        let (column, descending) = (source.index(&sort.column)?, sort.descending);
        Ok(Some(Self { column, collation: Collation::Shown, descending, empty_last: true }))
    }

    /// A column that only the app's order has is taken as text.
    pub fn field<'a>(self, source: &Source<'a>) -> Field<'a> {
        source.fields.get(self.column).cloned().unwrap_or_else(|| Field::text(source.locale))
    }
}

/// The passes that follow the app's own order. The last one counts the most.
pub(super) type OrderKey = Vec<Pass>;
type Totals = BTreeMap<String, ColumnTotal>;

pub(super) struct Arranged {
    /// Those of the matching rows, in order.
    slots: Arc<Vec<u32>>,
    groups: Vec<Group>,
    lines: u32,
    totals: Totals,
    /// By the line of the group's header, for those that have been in a window.
    subtotals: HashMap<u32, Totals>,
}

struct Group {
    /// Among the slots.
    rows: Range<u32>,
    line: u32,
    collapsed: bool,
}

impl Group {
    fn end(&self) -> u32 {
        self.line + 1 + if self.collapsed { 0 } else { self.rows.len() as u32 }
    }
}

impl Arranged {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.slots[..]) + size_of_val(&self.groups[..]) + 1024 * self.subtotals.len()
    }
}

impl Frame {
    /// The rows come apart, as values.
    pub fn window(&mut self, source: &Source<'_>, window: &Window) -> Result<(Vec<Vec<Value>>, Rows)> {
        let arrangement = &window.arrangement;
        let mut arranged = match self.arranged.iter().position(|(known, _)| known == arrangement) {
            Some(at) => self.arranged.remove(at).1,
            None => self.arrange(source, arrangement)?,
        };
        let end = window.offset.saturating_add(window.limit).min(arranged.lines);
        let start = window.offset.min(end);
        let (mut slots, mut groups) = (Vec::new(), Vec::new());
        match &arrangement.group {
            None => slots.extend(&arranged.slots[start as usize..end as usize]),
            Some(grouping) => {
                let pass = group_pass(source, arrangement, grouping)?;
                let first = arranged.groups.partition_point(|group| group.end() <= start);
                for group in arranged.groups[first..].iter().take_while(|group| group.line < end) {
                    let own = &arranged.slots[group.rows.start as usize..group.rows.end as usize];
                    let place = |line: u32| (line.clamp(group.line + 1, group.end()) - group.line - 1) as usize;
                    slots.extend(&own[place(start)..place(end)]);
                    let totals = match arranged.subtotals.get(&group.line) {
                        Some(totals) => totals.clone(),
                        None => self.totals(source, arrangement, own.iter().map(|&slot| slot as usize))?,
                    };
                    arranged.subtotals.insert(group.line, totals.clone());
                    let (key, label) = (self.group_key(source, pass, own[0]), self.group_label(source, pass, own[0]));
                    let (line, count, collapsed) = (group.line, own.len() as u32, group.collapsed);
                    groups.push(RowGroup { key, label, line, count, collapsed, totals });
                }
            }
        }
        let (total, lines, totals) = (arranged.slots.len() as u32, arranged.lines, arranged.totals.clone());
        keep(&mut self.arranged, (arrangement.clone(), arranged), KEPT_ARRANGEMENTS);
        Ok((self.rows(source, &slots)?, Rows { total, lines, groups, totals, ..Rows::default() }))
    }

    fn arrange(&mut self, source: &Source<'_>, arrangement: &Arrangement) -> Result<Arranged> {
        let mut passes = Vec::from_iter(Pass::of_sort(source, arrangement)?);
        let grouped = arrangement.group.as_ref().map(|group| group_pass(source, arrangement, group)).transpose()?;
        passes.extend(grouped);

        let (mut slots, matching) = (self.order(source, &passes), self.matching(source, arrangement)?);
        if let Some(matching) = &matching {
            slots = slots.iter().copied().filter(|&slot| matching[slot as usize]).collect::<Vec<_>>().into();
        }
        // In the order of memory, which is several times quicker than in any other.
        let matches = (0..self.len).filter(|&slot| matching.as_ref().is_none_or(|matching| matching[slot]));
        let adds_the_same = |known: &Arrangement| {
            known.search == arrangement.search
                && known.filters == arrangement.filters
                && known.totals == arrangement.totals
        };
        let totals = match self.arranged.iter().find(|(known, _)| adds_the_same(known)) {
            Some((_, arranged)) => arranged.totals.clone(),
            None => self.totals(source, arrangement, matches.clone())?,
        };
        let (mut groups, mut lines) = (Vec::<Group>::new(), slots.len() as u32);
        if let Some((pass, grouping)) = grouped.zip(arrangement.group.as_ref()) {
            let (places, codes) = (self.places(source, pass), &self.column(pass.column).codes);
            let mut counts = vec![0; places.len() + 1];
            matches.for_each(|slot| counts[places[codes[slot] as usize] as usize] += 1);
            let except: HashSet<_> = grouping.except.iter().collect();
            for count in counts.into_iter().filter(|&count| count > 0) {
                let (start, line) = groups.last().map_or((0, 0), |last| (last.rows.end, last.end()));
                let differs =
                    !except.is_empty() && except.contains(&self.group_key(source, pass, slots[start as usize]));
                groups.push(Group { rows: start..start + count, line, collapsed: grouping.collapsed != differs });
            }
            lines = groups.last().map_or(0, Group::end);
        }
        Ok(Arranged { slots, groups, lines, totals, subtotals: HashMap::new() })
    }

    /// For each slot, whether its row passes the search and the filters. None if all do.
    pub fn matching(&mut self, source: &Source<'_>, arrangement: &Arrangement) -> Result<Option<Vec<bool>>> {
        let mut matching = None::<Vec<bool>>;
        let mut narrow = |passing: Vec<bool>| match &mut matching {
            Some(matching) => matching.iter_mut().zip(passing).for_each(|(matches, passes)| *matches &= passes),
            None => matching = Some(passing),
        };
        for filter in &arrangement.filters {
            let at = source.index(&filter.column)?;
            let column = self.column_mut(at);
            let passing = column.passing(&source.fields[at], &filter.test);
            narrow(column.codes.iter().map(|&code| passing[code as usize]).collect());
        }
        for word in words(&arrangement.search) {
            let mut found = vec![false; self.len];
            for at in source.searchable() {
                let column = self.column_mut(at);
                let holding = column.containing(&source.fields[at], &word);
                if holding.contains(&true) {
                    found.iter_mut().zip(&column.codes).for_each(|(found, &code)| *found |= holding[code as usize]);
                }
            }
            narrow(found);
        }
        Ok(matching)
    }

    /// Those that give the app's own order.
    pub fn own_passes(&self) -> Vec<Pass> {
        let terms = self.keyed.iter().flat_map(|(keyed, _)| &keyed.terms).rev();
        let pass = |term: &super::plain::Term| Pass {
            column: term.column,
            collation: term.collation,
            descending: term.descending,
            empty_last: term.empty_last,
        };
        terms.map(pass).collect()
    }

    /// Every slot, in the app's order and then sorted by each of `passes`.
    pub fn order(&mut self, source: &Source<'_>, passes: &[Pass]) -> Arc<Vec<u32>> {
        let slots = match (self.orders.iter().position(|(known, _)| known == passes), passes) {
            (Some(at), _) => self.orders.remove(at).1,
            (None, [earlier @ .., last]) => {
                let slots = self.order(source, earlier);
                self.sort(source, &slots, *last)
            }
            (None, []) => {
                let (all, is_reversed) =
                    (0..self.len as u32, self.keyed.as_ref().is_some_and(|(keyed, _)| keyed.descending));
                let slots: Arc<Vec<_>> = Arc::new(if is_reversed { all.rev().collect() } else { all.collect() });
                self.own_passes().into_iter().fold(slots, |slots, pass| self.sort(source, &slots, pass))
            }
        };
        keep(&mut self.orders, (passes.to_vec(), slots.clone()), KEPT_ORDERS);
        slots
    }

    /// For each code, a number to sort by. None is more than the number of codes.
    pub fn places(&mut self, source: &Source<'_>, pass: Pass) -> Vec<u32> {
        let ranks = self.column_mut(pass.column).ranks(&pass.field(source), pass.collation);
        let last = ranks.len() as u32;
        let place = |&rank: &u32| match rank {
            0 if pass.empty_last => last,
            1.. if pass.descending => last - rank,
            _ => rank,
        };
        ranks.iter().map(place).collect()
    }

    /// A counting sort.
    fn sort(&mut self, source: &Source<'_>, slots: &[u32], pass: Pass) -> Arc<Vec<u32>> {
        let (places, codes) = (self.places(source, pass), &self.column(pass.column).codes);
        let by_slot: Vec<_> = codes.iter().map(|&code| places[code as usize]).collect();
        let mut starts = vec![0u32; places.len() + 1];
        by_slot.iter().for_each(|&place| starts[place as usize] += 1);
        starts.iter_mut().fold(0, |before, count| before + std::mem::replace(count, before));
        let mut sorted = vec![0; slots.len()];
        for &slot in slots {
            let next = &mut starts[by_slot[slot as usize] as usize];
            sorted[*next as usize] = slot;
            *next += 1;
        }
        sorted.into()
    }

    pub fn totals(
        &self,
        source: &Source<'_>,
        arrangement: &Arrangement,
        slots: impl Iterator<Item = usize> + Clone,
    ) -> Result<Totals> {
        let each = arrangement.totals.iter().map(|(name, &aggregate)| {
            let at = source.index(name)?;
            Ok((name.clone(), total(&source.fields[at], self.column(at), aggregate, slots.clone())))
        });
        each.collect()
    }

    fn group_key(&self, source: &Source<'_>, pass: Pass, slot: u32) -> Value {
        let (field, column) = (&source.fields[pass.column], self.column(pass.column));
        match (column.values.get(column.codes[slot as usize]), pass.collation) {
            (value, _) if field.is_empty(value) => Value::Null,
            (value, Collation::Span(span)) => field.span(value, span).into(),
            (value, _) => field.value(value),
        }
    }

    fn group_label(&self, source: &Source<'_>, pass: Pass, slot: u32) -> String {
        let column = self.column(pass.column);
        match (self.group_key(source, pass, slot), pass.collation) {
            (Value::Null, _) => NOTHING.into(),
            (year, Collation::Span(GroupSpan::Year)) => plain(&year),
            (day, Collation::Span(_)) => source.locale.show(&day, Kind::Date),
            _ => column.show(&source.fields[pass.column], column.codes[slot as usize]),
        }
    }

    /// The values in a column of the rows that match, of which `search` narrows the values themselves.
    pub fn distinct(
        &mut self,
        source: &Source<'_>,
        arrangement: &Arrangement,
        at: usize,
        search: &str,
    ) -> Result<ColumnValues> {
        let matching = self.matching(source, arrangement)?;
        let (mut field, mut column) = (source.fields[at].clone(), self.column_mut(at));
        let mut counts = vec![0u32; column.values.len()];
        let empty: Vec<_> = column.values.iter().map(|value| field.is_empty(value)).collect();
        for (slot, &code) in column.codes.iter().enumerate() {
            let matches = matching.as_ref().is_none_or(|matching| matching[slot]);
            counts[if empty[code as usize] { 0 } else { code as usize }] += u32::from(matches);
        }
        let mut single = Column::default();
        if field.kind == Kind::Tags {
            let lists = counts.split_off(1);
            for (list, count) in column.values.iter().skip(1).zip(lists) {
                for tag in tags(list) {
                    let code = single.values.add(cell(&tag)) as usize;
                    counts.resize(single.values.len(), 0);
                    counts[code] += count;
                }
            }
            (field, column) = (Field::text(source.locale), &mut single);
        }
        let search = typable(search);
        let found = (!search.trim().is_empty()).then(|| column.containing(&field, search.trim()));
        let is_listed = |&code: &usize| counts[code] > 0 && found.as_ref().is_none_or(|found| found[code]);
        let mut codes: Vec<_> = (0..counts.len()).filter(is_listed).collect();
        let (more, ranks) = (codes.len().saturating_sub(MAX_DISTINCT), column.ranks(&field, Collation::Shown));
        if more > 0 {
            codes.select_nth_unstable_by_key(MAX_DISTINCT, |&code| (Reverse(counts[code]), ranks[code]));
            codes.truncate(MAX_DISTINCT);
        }
        codes.sort_by_key(|&code| (code == 0, ranks[code]));
        let distinct = |code: usize| Distinct {
            value: field.value(column.values.get(code as u32)),
            label: if code == 0 { NOTHING.into() } else { column.show(&field, code as u32) },
            count: counts[code],
        };
        Ok(ColumnValues { values: codes.into_iter().map(distinct).collect(), more: more as u32 })
    }
}

fn group_pass(source: &Source<'_>, arrangement: &Arrangement, grouping: &Grouping) -> Result<Pass> {
    let column = source.index(&grouping.column)?;
    let collation = match source.fields[column].is_time() {
        true => Collation::Span(grouping.by.unwrap_or(GroupSpan::Day)),
        false => Collation::Shown,
    };
    let descending = arrangement.sort.as_ref().is_some_and(|sort| sort.descending && sort.column == grouping.column);
    Ok(Pass { column, collation, descending, empty_last: true })
}

fn keep<T>(kept: &mut Vec<T>, latest: T, most: usize) {
    kept.push(latest);
    kept.drain(..kept.len().saturating_sub(most));
}
