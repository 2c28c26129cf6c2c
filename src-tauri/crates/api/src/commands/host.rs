//! The host itself, and what needs the person.

use whittle_gate::ApprovalId;
use whittle_store::RunId;

use crate::{Destination, Finding, HostStatus, Need, table::commands};

commands! {
    HostCommands:

    status: Status {} -> HostStatus;
    /// Returns at once. The connection closes when the host has ended.
    stop: Stop {} -> ();
    doctor: Doctor {} -> Vec<Finding>;
    /// Opens the window, or brings it to the front.
    raise: Raise {} -> ();
    /// Where the notification that was last clicked leads, once. Ask at the start, and on the event `destination`.
    destination: TakeDestination {} -> Option<Destination>;

    /// Most severe first. It goes stale on every change but `app_data`.
    needs: Needs {} -> Vec<Need>;
    approval_answer: ApprovalAnswer { approval: ApprovalId, approve: bool } -> ();
    run_acknowledge: RunAcknowledge { run: RunId } -> ();
}
