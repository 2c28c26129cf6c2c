//! Deleting old snapshots, old releases and unused files. Nothing else ever deletes them.

use serde_json::json;
use whittle_gate::{Effect, Place};
use whittle_store::{AppId, Change, Error, Result, busy_threads, side_by_side};

use super::{Prunable, PrunableKind, Pruning};
use crate::{App, Apps, data};

const SPARED_MS: i64 = 7 * 24 * 60 * 60 * 1000;
const SPARED_SNAPSHOTS: usize = 2;

impl Apps {
    /// Lists what one app, or every app, no longer needs. Only with `yes` is it deleted.
    pub fn prune(&self, place: Place, app: Option<&AppId>, yes: bool) -> Result<Pruning> {
        let cutoff = self.store.clock.now_ms() - SPARED_MS;
        let effect = if yes { Effect::Write } else { Effect::Read };
        let apps = app.map_or_else(|| self.list(), |app| Ok(vec![self.get(app)?]))?;
        let each = side_by_side(busy_threads(), &apps, |App { id: app, .. }| {
            let mut items = Vec::new();
            let pruned = self.by_hand(place, app, ("app:prune", effect), &json!({ "yes": yes }), |_| {
                // The database first: an app that does not open needs all of its snapshots.
                self.prune_database(app, cutoff, yes, &mut items)?;
                self.prune_snapshots(app, cutoff, yes, &mut items)
            });
            Ok((items, pruned.err().map(|error| format!("{app}: {error}"))))
        })?;
        let mut pruning = Pruning { deleted: yes, ..Pruning::default() };
        for (items, skipped) in each {
            pruning.items.extend(items);
            pruning.skipped.extend(skipped);
        }
        if yes && !pruning.items.is_empty() {
            self.store.changes.announce(Change::Copies);
        }
        Ok(pruning)
    }

    fn prune_database(&self, app: &AppId, cutoff: i64, yes: bool, items: &mut Vec<Prunable>) -> Result<()> {
        self.describe(app.into(), |running| {
            running.begin_call();
            let (releases, files) = (running.data.unused_releases(cutoff)?, running.data.unused_files(cutoff)?);
            if yes {
                running.data.delete_unused(cutoff, &releases, &files)?;
                let thumbnails = self.thumbnail_folder(app);
                if !files.is_empty() && thumbnails.exists() {
                    std::fs::remove_dir_all(&thumbnails).map_err(Error::file("delete", &thumbnails))?;
                }
            }
            for (kind, unused) in [(PrunableKind::Release, releases), (PrunableKind::File, files)] {
                let item =
                    |(name, at, bytes): (_, _, i64)| Prunable { app: app.clone(), kind, name, at, bytes: bytes as u64 };
                items.extend(unused.into_iter().map(item));
            }
            Ok(())
        })
    }

    fn prune_snapshots(&self, app: &AppId, cutoff: i64, yes: bool, items: &mut Vec<Prunable>) -> Result<()> {
        let mut snapshots = self.snapshots(app)?;
        // One that cannot be read does not count towards the last two.
        let mut readable = snapshots.iter().enumerate().filter(|(_, snapshot)| {
            snapshot.release.is_some() && !data::rewind::is_damaged(&self.snapshot_file(app, snapshot))
        });
        // Finding that out reads all of it, which is for nothing if none could go.
        let is_any_old = snapshots.iter().skip(SPARED_SNAPSHOTS).any(|snapshot| snapshot.at <= cutoff);
        let last = is_any_old.then(|| readable.nth(SPARED_SNAPSHOTS - 1)).flatten();
        let spared = last.map_or(snapshots.len(), |(place, _)| place + 1);
        let older = snapshots.drain(spared..).map(|snapshot| (snapshot.name, snapshot.at, snapshot.bytes));

        // A crash can leave a copy half made.
        let partial = self.snapshot_entries(app)?.into_iter().filter_map(|entry| {
            let name = entry.file_name().into_string().ok().filter(|name| name.ends_with(".partial"))?;
            let at = jiff::Timestamp::try_from(entry.metadata().ok()?.modified().ok()?).ok()?.as_millisecond();
            let file = if entry.path().is_dir() { entry.path().join("data.db") } else { entry.path() };
            Some((name, at, data::size(&file)))
        });
        for (name, at, bytes) in older.chain(partial).filter(|(_, at, _)| *at <= cutoff) {
            if yes {
                let path = self.snapshot_folder(app).join(&name);
                let removed = if path.is_dir() { std::fs::remove_dir_all(&path) } else { std::fs::remove_file(&path) };
                removed.map_err(Error::file("delete", &path))?;
            }
            items.push(Prunable { app: app.clone(), kind: PrunableKind::Snapshot, name, at, bytes });
        }
        Ok(())
    }
}
