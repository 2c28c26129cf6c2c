//! Builds, changes and their review.

use whittle_apps::{Activation, Review};
use whittle_engineer::{
    AppChange, Build, BuildId, BuildSummary, ChangeMessage, ExtraInstructions, NewBuild, NewChange, Retry,
};
use whittle_store::{AppId, ReleaseId};

use crate::table::commands;

commands! {
    EngineerCommands:

    /// Those not yet live or discarded.
    builds: Builds {} -> Vec<BuildSummary>;
    build: GetBuild { build: BuildId } -> Build;
    build_start: BuildStart { build: NewBuild } -> Build;
    /// An answer, feedback on the spec, or a hint for a failed build.
    build_reply: BuildReply { build: BuildId, text: String } -> Build;
    build_just_build: BuildJustBuild { build: BuildId } -> Build;
    build_approve: BuildApprove { build: BuildId } -> Build;
    build_stop: BuildStop { build: BuildId } -> Build;
    build_retry: BuildRetry { build: BuildId, retry: Option<Retry> } -> Build;
    build_discard: BuildDiscard { build: BuildId } -> ();

    /// The app's open change. From its review on, a new app's build stands as one, here and below.
    change: GetChange { app: AppId } -> Option<AppChange>;
    /// The app's newest change, open or not.
    change_last: LastChange { app: AppId } -> Option<AppChange>;
    change_start: ChangeStart { app: AppId, change: NewChange } -> AppChange;
    /// Steers the work, or takes the draft up again.
    change_send: ChangeSend { app: AppId, message: ChangeMessage } -> AppChange;
    change_stop: ChangeStop { app: AppId } -> AppChange;
    change_retry: ChangeRetry { app: AppId, retry: Option<Retry> } -> AppChange;

    /// Whether the workspace differs from the live release, whoever edited it.
    has_draft: HasDraft { app: AppId } -> bool;
    /// Nothing, if there is no draft. `fresh` makes a new copy of the data for the preview.
    review: GetReview { app: AppId, fresh: Option<bool> } -> Option<Review>;
    /// `draft`, `acceptedLoss` and `acceptedTerms` are those of the review that the person saw.
    activate: Activate { app: AppId, draft: ReleaseId, accepted_loss: Option<String>, accepted_terms: Option<String> } -> Activation;
    draft_discard: DraftDiscard { app: AppId } -> ();

    instructions: GetInstructions {} -> ExtraInstructions;
    /// An empty text removes them.
    instructions_set: SetInstructions { text: String } -> ExtraInstructions;
}
