//! Putting a batch's results on the shelf. A fresh start drops the earlier ones at its first answer, so a provider
//! that is down cannot take away results that were paid for.

use parking_lot::Mutex;
use whittle_store::Result;

use super::{record::Record, shelf::Shelf, work::Work};
use crate::transcript::Transcript;

pub(super) struct Keeper<'a> {
    shelf: Shelf<'a>,
    work: &'a Work,
    /// While earlier results wait to be replaced: the runs that were not answered, each with its key.
    put_off: Mutex<Option<Vec<(String, Record)>>>,
}

impl<'a> Keeper<'a> {
    pub fn new(shelf: Shelf<'a>, work: &'a Work) -> Self {
        let replaces = work.order.afresh && work.earlier.values().any(|record| record.failure.is_none());
        Self { shelf, work, put_off: Mutex::new(replaces.then(Vec::new)) }
    }

    pub fn keep(&self, key: &str, record: &mut Record, transcript: Option<&Transcript>) -> Result<()> {
        let (plan, mut put_off) = (&self.work.plan, self.put_off.lock());
        if let Some(unanswered) = &mut *put_off {
            if transcript.is_none() {
                unanswered.push((key.into(), record.clone()));
                return Ok(());
            }
            if !self.work.order.one {
                self.shelf.clear(plan)?;
            }
            unanswered.iter_mut().try_for_each(|(key, record)| self.shelf.keep(plan, key, record, None))?;
            *put_off = None;
        }
        self.shelf.keep(plan, key, record, transcript)
    }

    /// Why the grid still shows the earlier results, if runs were tried and it does.
    pub fn unreplaced(self) -> Option<String> {
        let failure = self.put_off.into_inner()?.pop()?.1.failure?;
        Some(format!("No run was answered, so the Lab keeps its earlier results. {failure}"))
    }
}
