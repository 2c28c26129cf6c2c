//! A draft, tried on a copy of its app's data and put before the person. A new app's copy is empty.

mod compare;
mod diff;
mod guest;
mod latest;
mod script;
mod types;

use std::{path::PathBuf, sync::Arc};

use serde_json::json;
use whittle_gate::{Call, Caller, Effect, Permit, Place, Stage};
use whittle_store::{AppId, Change, Code, Error, ReleaseId, Result};

pub use diff::hunks;
pub use guest::Proposed;
pub use latest::LatestChange;
pub use types::*;

use crate::{
    Apps, EDIT_DRAFT, Problem, Source,
    activate::{Accept, MIGRATION_TIME, Switched},
    check,
    data::{self, Data, migrate::Migration},
    grants::{Declared, terms_of},
    release::{MAIN, Release},
    running::Running,
};

/// The gate's name for trying a draft on a copy of the data.
pub const PREVIEW: &str = "draft:preview";
/// The gate's name for making a reviewed draft live.
pub const ACTIVATE: &str = "release:activate";

impl Apps {
    pub fn live_source(&self, app: &AppId) -> Result<Source> {
        self.describe(app.into(), |running| Ok(running.release.source.clone()))
    }

    /// The live source, which is empty for an app that is reserved and has never been live.
    pub fn released(&self, app: &AppId) -> Result<Source> {
        if self.is_reserved(app)? { Ok(Source::default()) } else { self.live_source(app) }
    }

    /// The live schema as `create` statements. It is made from the migrations, not read from the data.
    pub fn schema_sql(&self, app: &AppId) -> Result<String> {
        let mut data = Data::scratch(self.store.clock.clone())?;
        data.migrate(&Migration::all(&self.live_source(app)?)?, MIGRATION_TIME).map_err(Error::from)?;
        data.schema_sql()
    }

    /// Checks a draft and sets it against the live release. Touches no data.
    pub fn compare(&self, app: &AppId, draft: &Source) -> Result<Comparison> {
        let live = self.released(app)?;
        let mut comparison = compare::compare(&self.sandbox, &live, draft, true);
        self.credit_edits_by_hand(app, &live, draft, &mut comparison);
        Ok(comparison)
    }

    /// Sets a source against an earlier one that was never live, so its migrations may have been edited since.
    pub fn compare_sources(&self, before: &Source, after: &Source) -> Comparison {
        compare::compare(&self.sandbox, before, after, false)
    }

    /// Whether the workspace differs from the live release, whoever edited it.
    pub fn has_draft(&self, app: &AppId) -> Result<bool> {
        Ok(self.draft(app)? != self.released(app)?)
    }

    /// Tries the draft on a fresh copy of the data. Gives only the outlines of what failed, which a model may see.
    pub fn rehearse(&self, caller: Caller, app: &AppId) -> Result<Vec<String>> {
        let Review { comparison, failures, .. } = self.try_on_copy(caller, app, &self.draft(app)?)?;
        let problems = comparison.report.problems.iter().map(Problem::to_string);
        Ok(problems.chain(failures.into_iter().map(|failure| failure.outline)).collect())
    }

    /// The review of the draft as it now is, if there is one. `fresh` makes a new copy of the data regardless.
    pub fn review(&self, place: Place, app: &AppId, fresh: bool) -> Result<Option<Review>> {
        let (draft, live) = (self.draft(app)?, self.released(app)?);
        if draft == live {
            return Ok(None);
        }
        let stored = self.stored_review(app, &live.id(), &draft.id()).filter(|_| !fresh);
        stored.map_or_else(|| self.try_on_copy(Caller::Person(place), app, &draft), Ok).map(Some)
    }

    /// For a review on its way to the person.
    pub fn show(&self, _: Place, app: &AppId, mut review: Review) -> Result<Review> {
        let slot = self.previews.slot(app);
        let _held = slot.lock();
        let is_same = |it: &Review| it.copied_at == review.copied_at && it.comparison.draft == review.comparison.draft;
        if let Some(mut stored) = self.read_review(app).filter(|stored| is_same(stored) && stored.shown_at.is_none()) {
            stored.shown_at = Some(self.store.clock.now_ms());
            self.write_review(app, &stored)?;
            review.shown_at = stored.shown_at;
        }
        Ok(review)
    }

    /// Activates the draft that the person reviewed. Its new capabilities are granted with it.
    pub fn activate_draft(
        &self,
        place: Place,
        app: &AppId,
        draft: &ReleaseId,
        Accepted { loss: accepted_loss, terms }: Accepted<'_>,
        request: &str,
    ) -> Result<Activation> {
        let (source, live) = (self.draft(app)?, self.released(app)?);
        let (wider, live) = (Declared::of(&source).beyond(&Declared::of(&live)), live.id());
        if source.id() == live {
            return Err(Error::new(
                Code::Conflict,
                "There is no draft to activate. The app is as its workspace has it.",
            ));
        }
        let stop = |reason: &str| {
            let review = Box::new(self.show(place, app, self.try_on_copy(Caller::Person(place), app, &source)?)?);
            Ok(Activation::Stopped { reason: reason.to_owned(), review })
        };
        let reviewed = self.stored_review(app, &live, draft).filter(|_| source.id() == *draft);
        let Some(reviewed) = reviewed else {
            return stop("The draft or the app has changed since this review. Look again.");
        };
        if !reviewed.can_activate() {
            return stop("The draft has problems, so it cannot be activated.");
        }
        if terms_of(&wider).is_some_and(|asked| terms != Some(&asked)) {
            let reason = "It asks for new permissions, which need your yes.".into();
            return Ok(Activation::Stopped { reason, review: Box::new(reviewed) });
        }
        let by_hand = reviewed.comparison.by_hand.join("\n");
        let request = if reviewed.comparison.only_by_hand { &by_hand } else { request };
        let input = json!({ "release": draft, "acceptedLoss": accepted_loss, "acceptedTerms": terms });
        let (caller, effect) = (Caller::Person(place), Effect::Write);
        let release = (!reviewed.comparison.first).then_some(&live);
        let call = Call { caller, app, release, stage: Stage::Live, operation: ACTIVATE, effect, input: &input };
        // The review holds the check of exactly this source against exactly this release.
        match self.gate.pass(call, |permit| self.switch(permit, &source, request, Accept::Loss(accepted_loss)))? {
            Switched::Live(app) => {
                self.grants().grant(place, &app.id, &wider)?;
                Ok(Activation::Live { app: Box::new(app) })
            }
            Switched::Failed(_) => stop("A migration failed on rows that were added since the review."),
            Switched::WouldLose(_) if accepted_loss.is_none() && reviewed.impact.loss.is_some() => {
                stop("This would lose or overwrite stored values. Accept that first.")
            }
            Switched::WouldLose(_) => stop("Your data has changed since the review, and so has what this would lose."),
        }
    }

    /// Puts the workspace back to the live release. The draft stays in its git history.
    pub fn discard_draft(&self, place: Place, app: &AppId) -> Result<()> {
        let live = self.live_source(app)?;
        let input = json!({ "source": live.id() });
        self.gate.pass(on_draft(Caller::Person(place), app, EDIT_DRAFT, &input), |permit| {
            self.commit_draft(permit, &live, "Discard the draft")?;
            self.drop_preview(app)
        })
    }

    pub(crate) fn close_preview(&self, app: &AppId) {
        *self.previews.slot(app).lock() = None;
    }

    pub(crate) fn drop_preview(&self, app: &AppId) -> Result<()> {
        let slot = self.previews.slot(app);
        self.clear_preview(app, &mut slot.lock())?;
        self.store.changes.announce(Change::Draft { app: app.clone() });
        Ok(())
    }

    pub(crate) fn start_preview(&self, app: &AppId) -> Result<Running> {
        if !self.is_reserved(app)? {
            self.get(app)?;
        }
        let none = || Error::new(Code::NotFound, "There is no preview. Open the draft's review to make one.");
        let review = self.read_review(app).filter(Review::can_activate).ok_or_else(none)?;
        let data = Data::open(&self.preview_folder(app).join("data.db"), self.store.clock.clone())?;
        let source = data.source_of(&review.comparison.draft)?.ok_or_else(none)?;
        Running::new(Arc::new(Release::open(&self.sandbox, &source, &data.now())?), data)
    }

    fn try_on_copy(&self, caller: Caller, app: &AppId, draft: &Source) -> Result<Review> {
        let input = json!({ "source": draft.id() });
        let review = self.gate.pass(on_draft(caller, app, PREVIEW, &input), |permit| {
            let comparison = self.compare(app, draft)?;
            let slot = self.previews.slot(app);
            let mut held = slot.lock();
            self.clear_preview(app, &mut held)?;
            let copied_at = self.store.clock.now_ms();
            let (impact, failures, pages) = Default::default();
            let mut review = Review { comparison, impact, failures, pages, copied_at, shown_at: None };
            if review.comparison.report.passed() {
                *held = self.migrate_copy(permit, draft, &mut review)?;
            }
            // Written last, so that a preview cut short by a crash is never taken for a whole one.
            self.write_review(app, &review)?;
            Ok(review)
        })?;
        self.store.changes.announce(Change::Draft { app: app.clone() });
        self.store.changes.announce(Change::AppData { app: app.clone() });
        Ok(review)
    }

    /// Fills in the review, and gives the draft running on the copy unless a migration failed there.
    fn migrate_copy(&self, permit: &Permit<'_>, draft: &Source, review: &mut Review) -> Result<Option<Running>> {
        let app = permit.call().app;
        let (path, clock) = (self.preview_folder(app).join("data.db"), &self.store.clock);
        if !review.comparison.first {
            data::copy(&self.data_path(app), &path)?;
        }
        let release = Release::open(&self.sandbox, draft, &clock.local())?;
        let (mut data, before) = (Data::open(&path, clock.clone())?, Data::open(&path, clock.clone())?);
        data.set_region(self.region())?;
        let migrated = data.migrate_from(
            (!review.comparison.first).then_some(&before),
            &Migration::all(draft)?,
            MIGRATION_TIME,
            release.manifest.currency(),
            |data, impact| {
                data.make_live(draft, "", false)?;
                Ok(impact)
            },
        );
        match migrated {
            Ok(_) if review.comparison.first => {}
            Ok(impact) => review.impact = impact,
            Err(refused) => return refused.failures().map(|failures| review.failures = failures).map(|()| None),
        }
        data.checkpoint_behind(before);
        let running = Running::new(Arc::new(release), data)?;
        for visit in check::crawl(&running).into_iter() {
            let Err(failure) = visit.outcome else { continue };
            let problem = failure.at.as_ref().map_or_else(|| Problem::in_file(MAIN, ""), |at| Problem::at(at, ""));
            let error = failure.outlined(draft, Some(&visit.page));
            let outline = format!("On a copy of the person's data: {}", error.outline.unwrap_or_default());
            if review.failures.iter().all(|known| known.outline != outline) {
                let message = format!("The page {} fails: {}", visit.address, error.message);
                review.failures.push(CopyFailure { problem: Problem { message, ..problem }, outline });
            }
        }
        for (name, description) in running.reminders() {
            let Err(failure) = running.remind(name) else { continue };
            let problem = failure.at.as_ref().map_or_else(|| Problem::in_file(MAIN, ""), |at| Problem::at(at, ""));
            let error = failure.outlined(draft, None);
            let kind = error.outline.unwrap_or_else(|| "it refused".into());
            let outline = format!("On a copy of the person's data, in the reminder {name}: {kind}");
            let message = format!("The reminder “{description}” fails: {}", error.message);
            review.failures.push(CopyFailure { problem: Problem { message, ..problem }, outline });
        }
        review.pages = running.page_links();
        Ok(Some(running))
    }

    fn clear_preview(&self, app: &AppId, held: &mut Option<Running>) -> Result<()> {
        *held = None;
        let folder = self.preview_folder(app);
        if folder.exists() {
            whittle_platform::files::remove_folder_with(&folder, "data.db").map_err(Error::file("remove", &folder))?;
        }
        std::fs::create_dir(&folder).map_err(Error::file("create", &folder))
    }

    fn stored_review(&self, app: &AppId, live: &ReleaseId, draft: &ReleaseId) -> Option<Review> {
        // Waits for a rehearsal in progress.
        let slot = self.previews.slot(app);
        let _held = slot.lock();
        self.read_review(app).filter(|review| (&review.comparison.live, &review.comparison.draft) == (live, draft))
    }

    /// One that cannot be read is simply made again.
    fn read_review(&self, app: &AppId) -> Option<Review> {
        serde_json::from_slice(&std::fs::read(self.preview_folder(app).join("review.json")).ok()?).ok()
    }

    fn write_review(&self, app: &AppId, review: &Review) -> Result<()> {
        let path = self.preview_folder(app).join("review.json");
        std::fs::write(&path, serde_json::to_vec(review)?).map_err(Error::file("write", &path))
    }

    fn preview_folder(&self, app: &AppId) -> PathBuf {
        self.store.root.app(app).join("preview")
    }
}

fn on_draft<'a>(caller: Caller, app: &'a AppId, operation: &'a str, input: &'a serde_json::Value) -> Call<'a> {
    Call { caller, app, release: None, stage: Stage::Preview, operation, effect: Effect::Write, input }
}
