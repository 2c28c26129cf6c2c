//! One pass over a corpus: list its files, and read those that differ from the index.

use std::{
    sync::mpsc::sync_channel,
    thread,
    time::{Duration, Instant},
};

use whittle_store::Result;

use crate::{
    CorpusId, EntryEdit, EntryState, IndexPass, IndexProgress, Library,
    corpora::Record,
    moved::{held_back, lost_within},
    prepare::{Content, Prepared, prepare, stamp},
    walk::{self, Listed},
};

/// At most two batches are in memory: one being written, and one being read.
const BATCH_BYTES: usize = 8 << 20;
const BATCH_FILES: usize = 2_000;
/// So that progress shows, and what has been read can be found, while slow files are read.
const BATCH_TIME: Duration = Duration::from_millis(700);
/// Parsers recurse.
const STACK: usize = 16 << 20;

impl Library {
    /// Counts its work in `pass`, and ends early once `is_stopped`.
    pub(crate) fn pass(
        &self,
        id: CorpusId,
        pass: &mut IndexPass,
        is_stopped: &(dyn Fn() -> bool + Sync),
    ) -> Result<()> {
        let index = self.index()?;
        let Some(corpus) = self.records_where("id = ?", [id])?.pop() else { return index.forget(id) };
        // Only a more guarded one can hold its files back, and most corpora are guarded alike.
        let records = self.records_where("classification != ?", [corpus.classification])?;
        let (mut lost, mut held) = (None, None);
        let (mut known, mut edits, mut changed) = (index.stamps(id)?, self.edits(id)?, Vec::new());
        for file in walk::files(&corpus.folder, &corpus.selection, self.apart_from(&corpus.folder)?)? {
            if is_stopped() {
                return Ok(());
            }
            let edit = edits.remove(&file.path).unwrap_or_default();
            let before = known.remove(&file.path);
            if before == Some(stamp(&corpus, &file, &edit)) {
                pass.unchanged += 1;
            } else if before.is_none()
                && let Some(lost) = *lost.get_or_insert_with(|| lost_within(&corpus, &records))
            {
                held = Some(lost);
            } else {
                changed.push((file, edit));
            }
        }
        for gone in known.into_keys().collect::<Vec<_>>().chunks(BATCH_FILES) {
            index.write(&corpus, &[], gone)?;
            pass.removed += gone.len() as u32;
        }
        let ending = held.map_or(Ok(()), |lost| Err(held_back(lost)));
        if changed.is_empty() {
            return ending;
        }
        let mut progress = IndexProgress { done: 0, total: changed.len() as u32 };
        self.report(id, progress);
        thread::scope(|scope| {
            let (sender, batches) = sync_channel(0);
            let (corpus, mut files) = (&corpus, changed.into_iter());
            let reading = move || {
                while files.len() > 0 && !is_stopped() && sender.send(batch(corpus, &mut files)).is_ok() {}
            };
            thread::Builder::new()
                .stack_size(STACK)
                .spawn_scoped(scope, reading)
                .map_err(walk::unreadable(&corpus.folder))?;
            for batch in batches {
                let _writing = self.worker.writing.lock();
                if is_stopped() {
                    break;
                }
                index.write(corpus, &batch, &[])?;
                pass.read += batch.iter().filter(|entry| entry.state != EntryState::Pruned).count() as u32;
                progress.done += batch.len() as u32;
                self.report(id, progress);
            }
            ending
        })
    }
}

fn batch(corpus: &Record, files: &mut impl Iterator<Item = (Listed, EntryEdit)>) -> Vec<Prepared> {
    let (mut batch, mut bytes, started) = (Vec::new(), 0, Instant::now());
    for (file, edit) in files.take(BATCH_FILES) {
        let entry = prepare(corpus, &file, &edit);
        bytes += entry.content.as_ref().map_or(0, Content::bytes);
        batch.push(entry);
        if bytes >= BATCH_BYTES || started.elapsed() >= BATCH_TIME {
            break;
        }
    }
    batch
}
