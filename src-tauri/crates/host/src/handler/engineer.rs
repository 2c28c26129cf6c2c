//! Building an app, changing one, and deciding on the draft.

use whittle_api::commands::*;
use whittle_apps::{Accepted, Activation, Review};
use whittle_engineer::{AppChange, Build, BuildId, BuildSummary, ChangeMessage, ChangeStatus, ExtraInstructions};
use whittle_store::{AppId, Code, Error, Result};

use super::Session;

impl Session<'_> {
    /// The build that stands as the open change of an app that has never been live.
    fn in_review(&self, app: &AppId) -> Result<Option<BuildId>> {
        let Err(unknown) = self.host.apps.get(app) else { return Ok(None) };
        let build = self.host.engineer.build_of(app)?.ok_or_else(|| unknown.clone())?;
        match build.as_change() {
            Some(change) if change.status == ChangeStatus::Live => Err(unknown),
            Some(_) => Ok(Some(build.id)),
            None => Err(still_building(&build)),
        }
    }
}

fn still_building(build: &Build) -> Error {
    let (title, id) = (build.summary().title, build.id);
    Error::new(Code::NotFound, format!("{title} is still being built. Follow it with `whittle build --resume {id}`."))
}

fn as_change(build: Build) -> Result<AppChange> {
    build.as_change().ok_or_else(|| still_building(&build))
}

impl EngineerCommands for Session<'_> {
    fn instructions(&self, _: GetInstructions) -> Result<ExtraInstructions> {
        self.host.engineer.instructions()
    }

    fn instructions_set(&self, SetInstructions { text }: SetInstructions) -> Result<ExtraInstructions> {
        self.host.engineer.set_instructions(&text)
    }

    fn builds(&self, _: Builds) -> Result<Vec<BuildSummary>> {
        self.host.engineer.list()
    }

    fn build(&self, GetBuild { build }: GetBuild) -> Result<Build> {
        self.host.engineer.get(build)
    }

    fn build_start(&self, BuildStart { build }: BuildStart) -> Result<Build> {
        self.host.engineer.start(self.place()?, build)
    }

    fn build_reply(&self, BuildReply { build, text }: BuildReply) -> Result<Build> {
        if self.host.engineer.get(build)?.as_change().is_some() {
            let message = ChangeMessage { request: text, ..ChangeMessage::default() };
            return self.host.engineer.keep_working(self.place()?, build, message);
        }
        self.host.engineer.send(self.place()?, build, &text)
    }

    fn build_just_build(&self, BuildJustBuild { build }: BuildJustBuild) -> Result<Build> {
        self.host.engineer.just_build(build)
    }

    fn build_approve(&self, BuildApprove { build }: BuildApprove) -> Result<Build> {
        self.host.engineer.approve(self.place()?, build)
    }

    fn build_stop(&self, BuildStop { build }: BuildStop) -> Result<Build> {
        self.host.engineer.stop(build)
    }

    fn build_retry(&self, BuildRetry { build, retry }: BuildRetry) -> Result<Build> {
        self.host.engineer.retry(self.place()?, build, &retry.unwrap_or_default())
    }

    fn build_discard(&self, BuildDiscard { build }: BuildDiscard) -> Result<()> {
        self.host.engineer.discard(build)
    }

    fn change(&self, GetChange { app }: GetChange) -> Result<Option<AppChange>> {
        match self.in_review(&app)? {
            Some(build) => Ok(self.host.engineer.get(build)?.as_change()),
            None => self.host.engineer.change(&app),
        }
    }

    fn change_last(&self, LastChange { app }: LastChange) -> Result<Option<AppChange>> {
        let first = self.host.engineer.build_of(&app)?.filter(|build| build.work.needs_review());
        let both = first.and_then(|build| build.as_change()).into_iter().chain(self.host.engineer.last_change(&app)?);
        Ok(both.max_by_key(|change| change.work.started_at))
    }

    fn change_start(&self, ChangeStart { app, change }: ChangeStart) -> Result<AppChange> {
        self.host.engineer.start_change(self.place()?, &app, change)
    }

    fn change_send(&self, ChangeSend { app, message }: ChangeSend) -> Result<AppChange> {
        match self.in_review(&app)? {
            Some(build) => as_change(self.host.engineer.keep_working(self.place()?, build, message)?),
            None => self.host.engineer.send_change(self.place()?, &app, message),
        }
    }

    fn change_stop(&self, ChangeStop { app }: ChangeStop) -> Result<AppChange> {
        match self.in_review(&app)? {
            Some(build) => as_change(self.host.engineer.stop(build)?),
            None => self.host.engineer.stop_change(&app),
        }
    }

    fn change_retry(&self, ChangeRetry { app, retry }: ChangeRetry) -> Result<AppChange> {
        let (place, retry) = (self.place()?, retry.unwrap_or_default());
        match self.in_review(&app)? {
            Some(build) => as_change(self.host.engineer.retry(place, build, &retry)?),
            None => self.host.engineer.retry_change(place, &app, &retry),
        }
    }

    fn has_draft(&self, HasDraft { app }: HasDraft) -> Result<bool> {
        self.host.apps.has_draft(&app)
    }

    fn review(&self, GetReview { app, fresh }: GetReview) -> Result<Option<Review>> {
        let (place, fresh) = (self.place()?, fresh.unwrap_or_default());
        let review = match self.in_review(&app)? {
            Some(build) => self.host.engineer.review_build(place, build, fresh)?,
            None => self.host.apps.review(place, &app, fresh)?,
        };
        review.map(|review| self.host.apps.show(place, &app, review)).transpose()
    }

    fn activate(&self, Activate { app, draft, accepted_loss, accepted_terms }: Activate) -> Result<Activation> {
        let accepted = Accepted { loss: accepted_loss.as_deref(), terms: accepted_terms.as_deref() };
        match self.in_review(&app)? {
            Some(build) => self.host.engineer.activate_build(self.place()?, build, Some(&draft)),
            None => self.host.engineer.activate(self.place()?, &app, &draft, accepted),
        }
    }

    fn draft_discard(&self, DraftDiscard { app }: DraftDiscard) -> Result<()> {
        match self.in_review(&app)? {
            Some(build) => self.host.engineer.discard(build),
            None => self.host.engineer.discard_draft(self.place()?, &app),
        }
    }
}
