//! The rowids of a plain query's rows, for a component that reads them with SQL and would otherwise try every row.

use std::collections::HashMap;

use whittle_store::Result;

use super::Source;
use crate::view::Arrangement;

impl Source<'_> {
    /// Of the rows that match, from the lowest. None if the rows have none.
    pub fn matching_keys(&self, search: &str) -> Result<Option<Vec<i64>>> {
        let arrangement = Arrangement { search: search.to_owned(), ..Arrangement::default() };
        self.with_frame(self.narrowing(&arrangement)?, |frame| {
            let matching = frame.matching(self, &arrangement)?;
            let is_match = |&(slot, _): &(usize, &i64)| matching.as_ref().is_none_or(|matching| matching[slot]);
            let found = |keys: &[i64]| keys.iter().enumerate().filter(is_match).map(|(_, &key)| key).collect();
            Ok(frame.keyed.as_ref().map(|(_, keys)| found(keys)))
        })
    }

    /// Of the first `each` rows that match, for every pair of values in two columns. None if that comes to more than
    /// `most`, or the rows go by their rowids, when SQL finds them as quickly.
    pub fn first_keys(&self, search: &str, by: [usize; 2], each: u32, most: usize) -> Result<Option<Vec<i64>>> {
        if self.keyed().is_none_or(|keyed| keyed.terms.is_empty()) {
            return Ok(None);
        }
        let arrangement = Arrangement { search: search.to_owned(), ..Arrangement::default() };
        self.with_frame([self.narrowing(&arrangement)?, by.into()].concat(), |frame| {
            let (matching, order) = (frame.matching(self, &arrangement)?, frame.order(self, &[]));
            let Some((_, keys)) = &frame.keyed else { return Ok(None) };
            let (mut counts, mut found) =
                (HashMap::<[u32; 2], u32, hashbrown::DefaultHashBuilder>::default(), Vec::new());
            for slot in order.iter().map(|&slot| slot as usize) {
                let count = counts.entry(by.map(|at| frame.column(at).codes[slot])).or_default();
                if *count < each && matching.as_ref().is_none_or(|matching| matching[slot]) {
                    *count += 1;
                    found.push(keys[slot]);
                }
                if found.len().max(counts.len()) > most {
                    return Ok(None);
                }
            }
            Ok(Some(found))
        })
    }
}
