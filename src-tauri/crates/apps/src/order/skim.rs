//! The first rows in an order by text, without putting every text in order. That is left until more is asked for.

use std::cmp::Ordering;

use rusqlite::types::ValueRef;
use serde_json::Value;
use whittle_store::Result;

use super::{FEW_ROWS, Source, arrange::Pass, field::Collation, frame::Frame};
use crate::view::{Rows, Window};

/// About one row in this many is sorted.
const SIFTED: usize = 64;

impl Frame {
    /// None unless the order has a column of many texts, and is the first to have it.
    pub fn skim(&mut self, source: &Source<'_>, window: &Window) -> Result<Option<(Vec<Vec<Value>>, Rows)>> {
        let (arrangement, end) = (&window.arrangement, window.offset.saturating_add(window.limit) as usize);
        if self.keyed.is_none() || arrangement.group.is_some() || end > FEW_ROWS {
            return Ok(None);
        }
        let sort = Vec::from_iter(Pass::of_sort(source, arrangement)?);
        let passes = [self.own_passes(), sort.clone()].concat();
        let mut is_costly = false;
        for pass in passes.iter().filter(|pass| pass.field(source).sorts_as_people(pass.collation)) {
            let column = self.column_mut(pass.column);
            is_costly |= column.values.len() > FEW_ROWS && !std::mem::replace(&mut column.was_sorted, true);
        }
        let Some(&lead) = passes.last().filter(|_| is_costly) else { return Ok(None) };

        let matching = self.matching(source, arrangement)?;
        let matches = (0..self.len).filter(|&slot| matching.as_ref().is_none_or(|matching| matching[slot]));
        let (total, codes) = (matches.clone().count(), &self.column(lead.column).codes);
        let sample = matches.clone().step_by((total / (SIFTED * end.max(1))).max(1)).map(|slot| codes[slot]).collect();
        let Some(early) = self.early(source, lead, sample, end) else { return Ok(None) };
        let codes = &self.column(lead.column).codes;
        let slots: Vec<_> = matches.clone().filter(|&slot| early[codes[slot] as usize]).collect();
        if slots.len() > total / 2 {
            return Ok(None);
        }
        let columns: Vec<_> = passes.iter().map(|pass| pass.column).collect();
        let mut part = self.part(&slots, &columns);
        part.need(source, &columns)?;
        let order = part.order(source, &sort);
        let (rows, total) = (part.rows(source, &order[window.offset as usize..end])?, total as u32);
        let totals = self.totals(source, arrangement, matches)?;
        Ok(Some((rows, Rows { total, lines: total, totals, ..Rows::default() })))
    }

    /// For each code, whether its rows may be among the first `count`. A value is not if it comes after that many of
    /// `sample`, which are the codes of some rows.
    fn early(&mut self, source: &Source<'_>, pass: Pass, sample: Vec<u32>, count: usize) -> Option<Vec<bool>> {
        fn nth<T: Copy>(mut items: Vec<T>, at: usize, order: impl Fn(&T, &T) -> Ordering) -> Option<T> {
            (at < items.len()).then(|| *items.select_nth_unstable_by(at, order).1)
        }
        if !pass.field(source).sorts_as_people(pass.collation) {
            let places = self.places(source, pass);
            let last = nth(sample.iter().map(|&code| places[code as usize]).collect(), count, u32::cmp)?;
            return Some(places.iter().map(|&place| place <= last).collect());
        }
        let values = &self.column(pass.column).values;
        let text = |code: u32| values.get(code).as_str().ok().filter(|text| !text.is_empty());
        let order = |a: &&str, b: &&str| match pass.descending {
            true => source.locale.region.compare(b, a),
            false => source.locale.region.compare(a, b),
        };
        let last = nth(sample.into_iter().filter_map(text).collect(), count, order)?;
        let is_empty = |value| value == ValueRef::Null || (pass.collation == Collation::Shown && value == "".into());
        let is_early = |code| match text(code) {
            Some(text) => order(&text, &last).is_le(),
            None => !(pass.empty_last && is_empty(values.get(code))),
        };
        Some((0..values.len() as u32).map(is_early).collect())
    }
}
