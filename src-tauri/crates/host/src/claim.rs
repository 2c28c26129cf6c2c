//! Settles who is a root's host when several start at once, or one starts while another is leaving.

use std::{
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use whittle_api::{
    Client, HostStatus, Presence,
    commands::{Status, Stop},
    wire::Channel,
};
use whittle_store::{Clock, Code, Error, Result, Root};

use crate::Host;

/// How long the lock's holder may take to either answer or end.
pub(crate) const PATIENCE: Duration = Duration::from_secs(30);
pub(crate) const RETRY: Duration = Duration::from_millis(50);

pub enum Claim {
    /// This process is the host. It is not listening yet.
    Won(Arc<Host>),
    /// Another process is, and it answers.
    Lost(Client, HostStatus),
}

pub fn claim(root: &Root, presence: Presence) -> Result<Claim> {
    let mut deadline = Instant::now() + PATIENCE;
    while Instant::now() < deadline {
        match Host::open(root.clone(), presence, Clock::system()) {
            Err(error) if error.code == Code::Busy => {}
            opened => return opened.map(Claim::Won),
        }
        if let Some(mut client) = Client::connect(root, Channel::User)?
            && let Ok(status) = client.call(Status {})
        {
            if (presence, status.presence) != (Presence::Serving, Presence::Transient) {
                return Ok(Claim::Lost(client, status));
            }
            // A host that a command started in passing gives way to `serve`, as soon as it is idle.
            if status.clients == 1 && !status.working() {
                let _ = client.call(Stop {});
            }
            deadline = Instant::now() + PATIENCE;
        }
        thread::sleep(RETRY);
    }
    let root = root.path().display();
    let message = format!("Another Whittle holds {root} and does not answer. End that whittle-desktop, and try again.");
    Err(Error::new(Code::Conflict, message))
}
