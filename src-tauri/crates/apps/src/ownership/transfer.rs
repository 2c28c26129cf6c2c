//! Exporting an app as one file, and reviewing and importing one.

use std::{
    fs,
    path::{Path, PathBuf},
};

use tempfile::TempDir;
use whittle_gate::{Effect, Place};
use whittle_store::{AppId, Classification, Code, Error, ReleaseId, Result};

use super::{
    ArchiveReview, ArchivedTable, ExportedApp,
    archive::{self, Archive, FORMAT, Label},
    disk::{self, failed},
};
use crate::{
    Apps, InstallOptions, Installed, Source,
    data::{self, Data, migrate::Migration},
    manifest::Manifest,
    release::LIMITS,
};

/// In the root, so that the person's rows pass through no shared folder. It is emptied at each start.
pub(super) const SCRATCH: &str = "scratch";

/// A database of rows and attachments alone, which is removed when this is dropped.
struct Rebuilt {
    path: PathBuf,
    tables: Vec<ArchivedTable>,
    _folder: TempDir,
}

impl Apps {
    /// Exports the live release. With data it holds today's rows and attachments: no deleted value, earlier release
    /// or request. Without data the database is not read for it. Only an earlier archive is ever replaced.
    pub fn export_app(&self, place: Place, app: &AppId, file: &Path, with_data: bool) -> Result<ExportedApp> {
        self.on_record(place, app, "app:export", Effect::External, || self.export(app, file, with_data))
    }

    fn export(&self, app: &AppId, file: &Path, with_data: bool) -> Result<ExportedApp> {
        let classification = self.get(app)?.classification;
        let file = disk::resolve(file)?;
        self.require_outside_root(&file)?;
        if file.exists() && !(file.is_file() && archive::is_archive(&file)) {
            let message = format!("{} exists, and is not an exported app. Choose another name.", file.display());
            return Err(Error::new(Code::Conflict, message));
        }
        let folder = file.parent().unwrap_or(&file);
        disk::require_writable(folder)?;
        let (source, rebuilt) = match with_data {
            true => self.exported_data(app).map(|(source, rebuilt)| (source, Some(rebuilt)))?,
            false => (self.live_source(app)?, None),
        };
        let label = Label {
            format: FORMAT,
            id: app.clone(),
            classification,
            exported_at: self.store.clock.now_ms(),
            with_data,
        };
        let mut partial = tempfile::NamedTempFile::new_in(folder).map_err(failed("write to", folder))?;
        let data = rebuilt.as_ref().map(|rebuilt| &*rebuilt.path);
        archive::write(partial.as_file_mut(), &label, &source, data).map_err(failed("write", &file))?;
        let written = partial.persist(&file).map_err(failed("write", &file))?;
        disk::sync_folder(folder);
        let bytes = written.metadata().map_err(failed("read", &file))?.len();
        Ok(ExportedApp { path: file.display().to_string(), bytes, with_data })
    }

    /// Does all that an import does, and keeps none of it.
    pub fn inspect_archive(&self, _: Place, file: &Path) -> Result<ArchiveReview> {
        let mut archive = Archive::open(file)?;
        let report = self.check(&archive.source);
        let rebuilt = if report.passed() { self.imported_data(&mut archive)? } else { None };
        let Archive { label, source, .. } = archive;
        let manifest = Manifest::read(&source).unwrap_or_else(|_| Manifest::default());
        let externals = report.operations.iter().filter(|operation| operation.effect == Effect::External);
        Ok(ArchiveReview {
            path: file.display().to_string(),
            id: self.free_id(&self.store.db.lock(), &label.id)?,
            name: if manifest.name.is_empty() { label.id.to_string() } else { manifest.name },
            icon: manifest.icon,
            description: manifest.description,
            release: source.id(),
            classification: classification(&label),
            exported_at: label.exported_at,
            capabilities: manifest.capabilities.asked(),
            externals: externals.map(|operation| operation.name.clone()).collect(),
            with_data: label.with_data,
            tables: rebuilt.map(|rebuilt| rebuilt.tables).unwrap_or_default(),
            report,
        })
    }

    /// Always makes a new app: as `id`, or else under the archive's own id or the nearest free one. `reviewed` is
    /// the release that the person was shown.
    pub fn import_app(
        &self,
        place: Place,
        file: &Path,
        id: Option<&AppId>,
        reviewed: Option<&ReleaseId>,
    ) -> Result<Installed> {
        let mut archive = Archive::open(file)?;
        if reviewed.is_some_and(|reviewed| *reviewed != archive.source.id()) {
            let message = format!("{} has changed since it was reviewed. Review it again.", file.display());
            return Err(Error::new(Code::Conflict, message));
        }
        let report = self.check(&archive.source);
        if !report.passed() {
            return Ok(Installed::Failed { report });
        }
        let rebuilt = self.imported_data(&mut archive)?;
        let classification = classification(&archive.label);
        let app = match id {
            Some(id) => {
                self.ensure_no_folder(id)?;
                self.claim_exactly(id, classification).map(|()| id.clone())?
            }
            None => self.reserve_near(&archive.label.id, classification)?,
        };
        if let Some(rebuilt) = rebuilt {
            let folder = self.store.root.app(&app);
            let placed = fs::create_dir_all(&folder).map_err(failed("create", &folder));
            if let Err(error) = placed.and_then(|()| disk::rename(&rebuilt.path, &self.data_path(&app))) {
                return self.unreserve(&app).and(Err(error));
            }
        }
        self.install_source(place, &app, &archive.source, InstallOptions::default(), true)
    }

    /// The source comes from the same copy as the rows, so an activation meanwhile cannot set them apart.
    fn exported_data(&self, app: &AppId) -> Result<(Source, Rebuilt)> {
        // This says so if the app is damaged.
        self.live_source(app)?;
        let folder = self.scratch()?;
        let copy = folder.path().join("copy.db");
        data::copy(&self.data_path(app), &copy)?;
        let (source, _) = Data::open(&copy, self.store.clock.clone())?.live()?.unwrap_or_default();
        let rebuilt = self.rebuild(&source, &copy, folder).map_err(|error| match error.code {
            Code::Invalid => {
                Error::new(Code::Storage, format!("{app} cannot be exported with data: {error}. Restore a snapshot."))
            }
            _ => error,
        })?;
        Ok((source, rebuilt))
    }

    fn imported_data(&self, archive: &mut Archive) -> Result<Option<Rebuilt>> {
        let Some(bytes) = archive.data_bytes() else { return Ok(None) };
        let folder = self.scratch()?;
        // As unpacked, and rebuilt in both the log and the file.
        data::ensure_room(folder.path(), bytes.saturating_mul(3))?;
        let unpacked = folder.path().join("unpacked.db");
        archive.unpack_data(&unpacked)?;
        let rebuilt = self.rebuild(&archive.source, &unpacked, folder);
        rebuilt.map(Some).map_err(|error| if error.code == Code::Invalid { archive.refusal(error) } else { error })
    }

    fn rebuild(&self, source: &Source, from: &Path, folder: TempDir) -> Result<Rebuilt> {
        let path = folder.path().join("data.db");
        let mut data = Data::open(&path, self.store.clock.clone())?;
        data.migrate(&Migration::all(source)?, LIMITS.time).map_err(Error::from)?;
        let mut tables: Vec<_> =
            data.adopt(from)?.into_iter().map(|(name, rows)| ArchivedTable { name, rows }).collect();
        tables.sort_by(|one, other| one.name.cmp(&other.name));
        Ok(Rebuilt { path, tables, _folder: folder })
    }

    fn scratch(&self) -> Result<TempDir> {
        let folder = self.store.root.path().join(SCRATCH);
        fs::create_dir_all(&folder).and_then(|()| tempfile::tempdir_in(&folder)).map_err(failed("write to", &folder))
    }
}

/// An archive without data cannot lower the classification of what the person will put in the app.
fn classification(label: &Label) -> Classification {
    if label.with_data { label.classification } else { label.classification.max(Classification::default()) }
}
