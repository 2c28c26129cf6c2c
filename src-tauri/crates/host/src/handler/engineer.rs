//! Building an app, changing one, and deciding on the draft.

use whittle_api::commands::*;
use whittle_apps::{Accepted, Activation, Review};
use whittle_engineer::{AppChange, Build, BuildSummary};
use whittle_store::Result;

use super::Session;

impl EngineerCommands for Session<'_> {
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
        self.host.engineer.reply(build, &text)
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
        self.host.apps.get(&app)?;
        self.host.engineer.change(&app)
    }

    fn change_last(&self, LastChange { app }: LastChange) -> Result<Option<AppChange>> {
        self.host.engineer.last_change(&app)
    }

    fn change_start(&self, ChangeStart { app, change }: ChangeStart) -> Result<AppChange> {
        self.host.engineer.start_change(self.place()?, &app, change)
    }

    fn change_send(&self, ChangeSend { app, message }: ChangeSend) -> Result<AppChange> {
        self.host.engineer.send_change(self.place()?, &app, message)
    }

    fn change_stop(&self, ChangeStop { app }: ChangeStop) -> Result<AppChange> {
        self.host.engineer.stop_change(&app)
    }

    fn change_retry(&self, ChangeRetry { app, retry }: ChangeRetry) -> Result<AppChange> {
        self.host.engineer.retry_change(self.place()?, &app, &retry.unwrap_or_default())
    }

    fn has_draft(&self, HasDraft { app }: HasDraft) -> Result<bool> {
        self.host.apps.has_draft(&app)
    }

    fn review(&self, GetReview { app, fresh }: GetReview) -> Result<Option<Review>> {
        self.host.apps.review(self.place()?, &app, fresh.unwrap_or_default())
    }

    fn activate(&self, Activate { app, draft, accepted_loss, accepted_terms }: Activate) -> Result<Activation> {
        let accepted = Accepted { loss: accepted_loss.as_deref(), terms: accepted_terms.as_deref() };
        self.host.engineer.activate(self.place()?, &app, &draft, accepted)
    }

    fn draft_discard(&self, DraftDiscard { app }: DraftDiscard) -> Result<()> {
        self.host.engineer.discard_draft(self.place()?, &app)
    }
}
