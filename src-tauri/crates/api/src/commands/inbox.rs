//! Commitments, captures and triage.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_apps::offers::IntentForm;
use whittle_inbox::{
    Capture, CaptureEdit, CaptureId, CaptureList, Commitment, CommitmentEdit, CommitmentId, CommitmentList,
    CommitmentReading, CommitmentsShown, Filed, InboxCounts, NewCapture, TypedCommitment, Week,
};
use whittle_store::{AppId, Classification, ProjectId};

use crate::table::commands;

/// A form of an app that a capture can fill in.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct CaptureTarget {
    pub app: AppId,
    pub name: String,
    pub icon: String,
    pub classification: Classification,
    pub label: String,
    pub operation: String,
}

commands! {
    InboxCommands:

    /// Here and below, with no `project` it is of them all, and with no `limit` the list is whole.
    inbox_counts: GetInboxCounts { project: Option<ProjectId> } -> InboxCounts;
    commitments: ListCommitments { project: Option<ProjectId>, shown: Option<CommitmentsShown>, limit: Option<u32> }
        -> CommitmentList;
    commitments_week: GetWeek { project: Option<ProjectId>, limit: Option<u32> } -> Week;
    /// What adding it would make of the typing.
    commitment_read: ReadCommitment { text: String, due: Option<String> } -> CommitmentReading;
    commitment: GetCommitment { commitment: CommitmentId } -> Commitment;
    commitment_add: AddCommitment { typed: TypedCommitment } -> Commitment;
    commitment_edit: EditCommitment { commitment: CommitmentId, edit: CommitmentEdit } -> Commitment;
    commitment_delete: DeleteCommitment { commitment: CommitmentId } -> Commitment;
    commitment_restore: RestoreCommitment { deleted: Commitment } -> ();

    captures: ListCaptures { project: Option<ProjectId>, filed: Option<bool>, limit: Option<u32> } -> CaptureList;
    capture_get: GetCapture { capture: CaptureId } -> Capture;
    /// Fails for one that is already filed.
    capture_waiting: GetWaitingCapture { capture: CaptureId } -> Capture;
    capture_add: AddCapture { capture: NewCapture } -> Capture;
    /// Lowering the classification needs `confirmed`.
    capture_edit: EditCapture { capture: CaptureId, edit: CaptureEdit, confirmed: bool } -> Capture;
    capture_delete: DeleteCapture { capture: CaptureId } -> Capture;
    capture_restore: RestoreCapture { deleted: Capture } -> ();

    /// The commitment that it would be, for the person to reword.
    capture_as_commitment: CaptureAsCommitment { capture: CaptureId } -> TypedCommitment;
    capture_to_commitment: CaptureToCommitment { capture: CaptureId, typed: TypedCommitment } -> Commitment;
    /// The note has the capture's classification.
    capture_to_note: CaptureToNote { capture: CaptureId, title: Option<String> } -> Capture;
    capture_targets: ListCaptureTargets {} -> Vec<CaptureTarget>;
    /// The form, with the capture's words in it. An app of a lower classification needs `confirmed`.
    capture_form: GetCaptureForm { capture: CaptureId, app: AppId, operation: String, confirmed: bool } -> IntentForm;
    /// For once that form has been submitted, or the idea handed on.
    capture_filed: MarkCaptureFiled { capture: CaptureId, filed: Filed } -> Capture;
    capture_put_back: PutCaptureBack { capture: CaptureId } -> Capture;
}
