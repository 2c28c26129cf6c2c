//! Making a checked source an app's live release: its migrations and the switch of code are one transaction.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use serde::{Deserialize, Serialize};
use serde_json::json;
use ts_rs::TS;
use whittle_gate::{Call, Caller, Effect, Permit, Place, Stage};
use whittle_store::{AppId, Change, Classification, Code, Error, Result, crash_point, files::real_path};

use crate::{
    App, Apps, Impact, Problem, Report, Source, check,
    data::{
        self, Data,
        migrate::{Migration, Refused},
    },
    grants::Declared,
    release::Release,
    running::Running,
};

/// The gate's name for making a new app's draft live.
pub const FIRST_ACTIVATION: &str = "release:first";
const INSTALL: &str = "release:install";
/// Real data can be large.
pub(crate) const MIGRATION_TIME: Duration = Duration::from_secs(300);

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct InstallOptions {
    pub accept_data_loss: bool,
    /// Every capability that the folder lists. Otherwise it goes live with only those that it had.
    #[serde(default)]
    pub grant: bool,
    pub classification: Option<Classification>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(tag = "status", rename_all = "snake_case")]
#[expect(clippy::large_enum_variant, reason = "there is one for each activation")]
pub enum Installed {
    Live { app: App },
    Failed { report: Report },
}

/// The loss that the person has said yes to.
#[derive(Clone, Copy)]
pub(crate) enum Accept<'a> {
    /// Exactly this [`Impact::loss`], or none.
    Loss(Option<&'a str>),
    Anything,
}

#[expect(clippy::large_enum_variant, reason = "there is one for each activation")]
pub(crate) enum Switched {
    Live(App),
    /// A migration failed on the real rows.
    Failed(Vec<Problem>),
    WouldLose(Impact),
}

impl Apps {
    /// Checks and activates a folder, as a new app or a new release. The app's id is the folder's name.
    pub fn install(&self, place: Place, folder: &Path, options: InstallOptions) -> Result<Installed> {
        let source = Source::read(folder)?;
        // `.` and `..` have names too, once resolved.
        let named = if folder.file_name().is_some() {
            folder.to_owned()
        } else {
            real_path(folder).map_err(Error::file("find", folder))?
        };
        let app = named.file_name().unwrap_or_default().to_string_lossy().parse().map_err(|error: Error| Error {
            message: format!("{error} The id is the folder's name, so rename the folder."),
            ..error
        })?;
        let is_new = self.find(&app)?.is_none();
        if is_new {
            self.claim_exactly(&app, options.classification.unwrap_or_default())?;
        }
        self.install_source(place, &app, &source, options, is_new)
    }

    /// Checks the draft of an app that has never been live, and activates it.
    pub fn activate_first(&self, caller: Caller, app: &AppId) -> Result<Installed> {
        let source = self.draft(app)?;
        self.gate.pass(call(caller, app, FIRST_ACTIVATION, &json!({ "release": source.id() })), |permit| {
            // A standing answer for a new app must never reach one that holds data.
            if self.has_release(app)? {
                return Err(Error::new(Code::Conflict, format!("{app} is already live.")));
            }
            self.activate(permit, &source, "The first release", Accept::Loss(None))
        })
    }

    pub(crate) fn claim_exactly(&self, app: &AppId, classification: Classification) -> Result<()> {
        if self.claim(app, classification)? { Ok(()) } else { Err(taken(app)) }
    }

    /// For a new app that brings a database of its own, which must replace none.
    pub(crate) fn ensure_no_folder(&self, app: &AppId) -> Result<()> {
        if self.store.root.app(app).exists() { Err(taken(app)) } else { Ok(()) }
    }

    /// The id of a new app has been claimed, and is given up again if it does not go live.
    pub(crate) fn install_source(
        &self,
        place: Place,
        app: &AppId,
        source: &Source,
        options: InstallOptions,
        is_new: bool,
    ) -> Result<Installed> {
        let input = json!({ "release": source.id() });
        let installed = self.gate.pass(call(Caller::Person(place), app, INSTALL, &input), |permit| {
            let accept = if options.accept_data_loss { Accept::Anything } else { Accept::Loss(None) };
            let mut installed = self.activate(
                permit,
                source,
                if is_new { "The first release" } else { "Installed from a folder" },
                accept,
            )?;
            if let (Installed::Live { app }, Some(classification)) = (&mut installed, options.classification) {
                self.set_classification(place, &app.id, classification)?;
                app.classification = classification;
            }
            if let (Installed::Live { app }, true) = (&installed, options.grant) {
                self.grants().grant(place, &app.id, &Declared::of(source).all())?;
            }
            Ok(installed)
        });
        if is_new && !matches!(installed, Ok(Installed::Live { .. })) {
            self.unreserve(app)?;
        }
        installed
    }

    /// Checks a source and makes it live.
    pub(crate) fn activate(
        &self,
        permit: &Permit<'_>,
        source: &Source,
        request: &str,
        accept: Accept<'_>,
    ) -> Result<Installed> {
        let app = permit.call().app;
        let previous = self.find(app)?.map(|_| self.live_source(app)).transpose()?;
        let report = check::check(&self.sandbox, source, previous.as_ref());
        if !report.passed() {
            return Ok(Installed::Failed { report });
        }
        match self.switch(permit, source, request, accept)? {
            Switched::Live(app) => Ok(Installed::Live { app }),
            Switched::Failed(problems) => Ok(Installed::Failed { report: Report { problems, ..report } }),
            Switched::WouldLose(impact) => {
                let what = "The new migrations would lose or overwrite stored values, so nothing was changed.";
                Err(Error::new(
                    Code::DataLoss,
                    format!("{what} To go on, pass --accept-data-loss.\n\n{}", impact.to_string().trim_end()),
                ))
            }
        }
    }

    /// Makes a source live that has passed its check. Calls wait meanwhile, and then find the new release.
    pub(crate) fn switch(
        &self,
        permit: &Permit<'_>,
        source: &Source,
        request: &str,
        accept: Accept<'_>,
    ) -> Result<Switched> {
        let app = permit.call().app;
        let release = Arc::new(Release::open(&self.sandbox, source, &self.store.clock.local())?);
        let migrations = Migration::all(source)?;
        crash_point("activate:checked");

        let slot = self.open.slot(app);
        let mut held = slot.lock();
        if self.find(app)?.is_some() {
            self.still_on_disk(app)?;
        }
        let folder = self.store.root.app(app);
        std::fs::create_dir_all(&folder).map_err(Error::file("create", &folder))?;
        let mut data = held.take().map_or_else(|| self.open_data(app), |running| Ok(running.data))?;
        let previous = data.live()?.map(|(source, _)| source);
        if permit.call().release.is_some_and(|expected| previous.as_ref().is_none_or(|live| live.id() != *expected)) {
            return Err(Error::new(Code::Conflict, "Another release went live meanwhile. Review the draft again."));
        }
        let mut unaccepted = None;
        let finish = |data: &Data, impact: Impact| {
            crash_point("activate:measured");
            let rewrote = impact.rewrites;
            if matches!(accept, Accept::Loss(accepted) if impact.loss.is_some() && accepted != impact.loss.as_deref()) {
                unaccepted = Some(impact);
                return Err(Error::new(Code::DataLoss, "The loss was not accepted."));
            }
            data.make_live(source, request, rewrote)?;
            crash_point("activate:switched");
            Ok(())
        };
        let outcome = self.migrate_live(app, &mut data, &migrations, &release, previous.is_some(), finish);
        if let Err(refused) = outcome {
            return match unaccepted {
                Some(impact) => Ok(Switched::WouldLose(impact)),
                None => Ok(Switched::Failed(refused.failures()?.into_iter().map(|failure| failure.problem).collect())),
            };
        }
        crash_point("activate:committed");

        let activated_at = data.live()?.map_or(0, |(_, at)| at);
        self.relist(app, held.insert(Running::new(release, data)?), activated_at)?;
        drop(held);
        crash_point("activate:listed");
        self.store.changes.announce(Change::AppData { app: app.clone() });
        // The release is live by now, whatever has become of the workspace.
        if let Err(error) = self.follow_live(permit, previous.as_ref(), source) {
            tracing::warn!(%app, code = ?error.code, "the workspace could not follow the live release");
        }
        Ok(Switched::Live(self.get(app)?))
    }

    /// Where the schema of a live app changes, a second connection takes the snapshot while the migrations run. It
    /// sees only what was committed, and the transaction does not commit until the snapshot is on disk.
    fn migrate_live(
        &self,
        app: &AppId,
        data: &mut Data,
        migrations: &[Migration<'_>],
        release: &Release,
        is_live: bool,
        finish: impl FnOnce(&Data, Impact) -> Result<()>,
    ) -> Result<(), Refused> {
        let currency = release.manifest.currency();
        if !is_live || data.pending(migrations)?.is_empty() {
            return data.migrate_from(None, migrations, MIGRATION_TIME, currency, finish);
        }
        let (path, snapshot) = (self.data_path(app), self.snapshot_path(app, "activation")?);
        // The snapshot, and a rewritten table in both the log and the file.
        data::ensure_room(&self.store.root.app(app), 3 * data::size(&path))?;
        let before = self.open_data(app)?;
        let outcome = std::thread::scope(|scope| {
            let copying = scope.spawn(|| data::copy(&path, &snapshot));
            data.migrate_from(Some(&before), migrations, MIGRATION_TIME, currency, |data, impact| {
                copying.join().expect("copying does not panic")?;
                crash_point("activate:snapshotted");
                finish(data, impact)
            })
        });
        data.checkpoint_behind(before);
        if outcome.is_err() && snapshot.exists() {
            std::fs::remove_file(&snapshot).map_err(Error::file("remove", &snapshot))?;
        }
        self.store.changes.announce(Change::Copies);
        outcome
    }

    /// Brings the workspace to the release that is now live, unless it holds a draft, and drops the stale preview.
    pub(crate) fn follow_live(&self, permit: &Permit<'_>, before: Option<&Source>, now: &Source) -> Result<()> {
        let app = permit.call().app;
        self.drop_preview(app)?;
        let draft = self.draft(app)?;
        if draft == Source::default() || draft == *now || Some(&draft) == before {
            self.commit_draft_from(permit, &draft, now, &format!("Release {}", now.id()))?;
        }
        Ok(())
    }

    pub(crate) fn snapshot_path(&self, app: &AppId, reason: &str) -> Result<PathBuf> {
        let folder = self.store.root.app(app).join("snapshots");
        std::fs::create_dir_all(&folder).map_err(Error::file("create", &folder))?;
        let named =
            |moment: jiff::Timestamp| folder.join(format!("{}-{reason}.db", moment.strftime("%Y%m%dT%H%M%S%.3fZ")));
        let mut later = self.store.clock.now().series(jiff::ToSpan::millisecond(1)).map(named);
        Ok(later.find(|path| !path.exists()).unwrap_or_default())
    }

    pub(crate) fn has_release(&self, app: &AppId) -> Result<bool> {
        Ok(self.data_path(app).exists() && self.open_data(app)?.live()?.is_some())
    }

    /// A crash can come between an app's own commit and its first listing.
    pub(crate) fn finish_interrupted_activations(&self) -> Result<()> {
        for app in self.unlisted()? {
            if let Err(error) = self.has_release(&app).and_then(|is_live| is_live.then(|| self.start(&app)).transpose())
            {
                tracing::warn!(%app, %error, "could not list an app");
            }
        }
        Ok(())
    }
}

fn call<'a>(caller: Caller, app: &'a AppId, operation: &'a str, input: &'a serde_json::Value) -> Call<'a> {
    Call { caller, app, release: None, stage: Stage::Live, operation, effect: Effect::Write, input }
}

fn taken(app: &AppId) -> Error {
    Error::new(Code::Conflict, format!("The id {app} is taken by an app or a build. Choose another."))
}
