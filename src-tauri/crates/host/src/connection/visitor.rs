//! A connection on the `mcp` channel. Its calls can wait for the person, so a second thread goes on reading.

use std::{
    io,
    sync::{Arc, mpsc},
    thread,
};

use parking_lot::Mutex;
use whittle_api::wire::{Aside, Heard, Hello, Question, Request, Wire};
use whittle_gate::{Approval, ApprovalId, Caller, ClientId, Place};
use whittle_mcp::{Clients, McpClient};
use whittle_platform::socket::Stream;
use whittle_store::{Code, Error, Result};

use crate::{Host, handler::mcp::shows};

/// How many requests may wait behind the one that is running.
const READ_AHEAD: usize = 4;

/// What became of the running request's last question, as far as this client goes.
#[derive(Clone, Copy, PartialEq)]
enum Prompted {
    No,
    Untrusted,
    With(ApprovalId),
}

pub(super) struct Visitor {
    host: Arc<Host>,
    id: ClientId,
    name: String,
    prompted: Mutex<Prompted>,
}

impl Visitor {
    /// It must be made on the thread that runs the requests.
    pub(super) fn meet(host: &Arc<Host>, hello: &Hello, stream: &Arc<Stream>) -> Result<Arc<Self>> {
        let client = Clients(&host.store).meet(&hello.client)?;
        host.gate.approvals.introduce(ClientId(client.id), &client.asker());
        let McpClient { id, name, .. } = client;
        let visitor = Arc::new(Self { host: host.clone(), id: ClientId(id), name, prompted: Mutex::new(Prompted::No) });
        if hello.prompts {
            let (visitor, stream) = (Arc::downgrade(&visitor), Arc::downgrade(stream));
            host.gate.approvals.relay(move |approval| {
                visitor
                    .upgrade()
                    .zip(stream.upgrade())
                    .is_some_and(|(visitor, stream)| visitor.prompt(approval, &stream))
            });
        }
        Ok(visitor)
    }

    pub(super) fn caller(&self) -> Caller {
        Caller::Mcp(self.id)
    }

    pub(super) fn serve(
        &self,
        requests: impl Iterator<Item = Result<Request<'static>>> + Send,
        answer: impl FnMut(Result<Request<'static>>) -> io::Result<()>,
    ) -> io::Result<()> {
        thread::scope(|scope| {
            let (withdraw, (sender, queue)) = (self.host.gate.approvals.withdrawal(), mpsc::sync_channel(READ_AHEAD));
            scope.spawn(move || {
                for request in requests {
                    let goes_on = match request {
                        Ok(request) if request.command == Aside::COMMAND => {
                            serde_json::from_str(request.args.get()).is_ok_and(|aside| self.hear(aside))
                        }
                        request => sender.send(request).is_ok(),
                    };
                    if !goes_on {
                        break;
                    }
                }
                withdraw();
            });
            queue.into_iter().try_for_each(answer)
        })
    }

    /// Ends a request. A denial for want of anybody to ask says how this client could have asked.
    pub(super) fn advise<T>(&self, outcome: Result<T>) -> Result<T> {
        let could_ask = std::mem::replace(&mut *self.prompted.lock(), Prompted::No) == Prompted::Untrusted;
        outcome.map_err(|error| {
            if !could_ask || error.code != Code::Denied || self.host.gate.approvals.is_attended() {
                return error;
            }
            let how =
                format!("To answer in this client's prompts, they can run `whittle clients trust \"{}\"`.", self.name);
            Error { message: format!("{error} {how}"), ..error }
        })
    }

    /// Whether the question was sent.
    fn prompt(&self, approval: &Approval, stream: &Stream) -> bool {
        if approval.needs_look {
            return false;
        }
        let Some(client) = self.trusted() else {
            *self.prompted.lock() = Prompted::Untrusted;
            return false;
        };
        if approval.rows.is_some() && !approval.app.as_ref().is_some_and(|app| shows(&self.host, &client, app)) {
            return false;
        }
        *self.prompted.lock() = Prompted::With(approval.id);
        Wire::new(stream)
            .send(&Heard::<()>::Question(Question { approval: approval.id, text: approval.text() }))
            .is_ok()
    }

    /// Whether the call goes on.
    fn hear(&self, aside: Aside) -> bool {
        let (Aside::Answer { approval, approve }, approvals) = (aside, &self.host.gate.approvals) else { return false };
        if *self.prompted.lock() != Prompted::With(approval) {
            return true;
        }
        match approve.filter(|_| self.trusted().is_some()) {
            Some(approve) => {
                // Another answer may have come first.
                let _ = approvals.answer(approval, approve, Place::McpClient);
                true
            }
            None => approvals.is_attended(),
        }
    }

    fn trusted(&self) -> Option<McpClient> {
        Clients(&self.host.store).get(self.id.0).ok().filter(|client| client.trusts_prompts)
    }
}
