//! Signing in to a server in the browser, and keeping its tokens.

use std::{sync::Arc, time::Duration};

use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use whittle_mcp::client::{Server, SignIn, Tokens};
use whittle_store::{Code, Error, Result, keychain::Keychain};

use crate::{CallError, Connection, Connections, Fault, FaultKind, Target, link::Link, record::Record, vault};

const TO_BEGIN: Duration = Duration::from_secs(60);
/// The port for the browser's return is open no longer than this.
const TO_FINISH: Duration = Duration::from_secs(10 * 60);

/// A sign-in that waits for the browser.
pub(crate) struct Waiting {
    page: String,
    over: CancellationToken,
}

impl Link {
    pub fn sign_in_page(&self) -> Option<String> {
        self.waiting.lock().as_ref().filter(|waiting| !waiting.over.is_cancelled()).map(|waiting| waiting.page.clone())
    }
}

impl Connections {
    /// Gives the page to open. The sign-in then goes on by itself, and ends with a smoke test.
    pub fn sign_in(&self, id: u32) -> Result<String> {
        let (link, record) = (self.link(id), self.record_if_on(id)?);
        let no_address = || Error::new(Code::Invalid, "A program has no sign-in. Give it its key as a variable.");
        if matches!(record.setup.target, Target::Program { .. }) {
            return Err(no_address());
        }
        Keychain::System.get("connection").map_err(|cause| {
            let advice = "A sign-in is kept there. Start or unlock one, or give the server a header with a key.";
            Error::new(Code::Unavailable, format!("{cause}. {advice}"))
        })?;
        let (Server::Http { url, tokens, .. }, _) = self.server(&record, || self.tokens(&link, &record))? else {
            return Err(no_address());
        };
        let beginning = async {
            let challenge = link.challenge.lock().clone();
            let begun = timeout(TO_BEGIN, SignIn::begin(&url, challenge.as_deref())).await;
            Ok(begun.map_err(|_| Fault::unreachable("Its sign-in service does not answer. Try again later."))??)
        };
        let begun = self.wait(&link, &CancellationToken::new(), beginning)?;
        let (page, over) = (begun.page.to_string(), link.ended.child_token());
        if let Some(earlier) = link.waiting.lock().replace(Waiting { page: page.clone(), over: over.clone() }) {
            earlier.over.cancel();
        }
        let me = self.shared();
        self.runtime.spawn(async move {
            over.run_until_cancelled(me.finish(&link, begun, &tokens)).await;
            over.cancel();
            me.announce();
        });
        self.announce();
        Ok(page)
    }

    async fn finish(&self, link: &Arc<Link>, begun: SignIn, tokens: &Tokens) {
        let late = Fault::new(FaultKind::SignedOut, "The sign-in was not finished in ten minutes. Sign in again.");
        let outcome = timeout(TO_FINISH, begun.finish(tokens)).await.unwrap_or(Err(late)).map_err(CallError::from);
        // Either way, the connection's state tells how it went.
        let _ = match outcome {
            Ok(()) => self.try_afresh(link).await.is_ok(),
            Err(_) => self.fared(link, &outcome).await.is_ok(),
        };
    }

    /// Waits until no sign-in is under way. With `give_up`, that is at once.
    pub fn end_of_sign_in(&self, id: u32, give_up: bool) -> Result<Connection> {
        let link = self.links.lock().get(&id).cloned();
        if let Some(over) = link.and_then(|link| Some(link.waiting.lock().as_ref()?.over.clone())) {
            if give_up {
                over.cancel();
            }
            self.runtime.block_on(over.cancelled());
        }
        self.get(id)
    }

    /// Erases its tokens. The service is not told.
    pub fn sign_out(&self, id: u32) -> Result<Connection> {
        if self.record(id)?.tokens_account.is_some() {
            // Before, lest a refresh put them back, and after, lest a call have read them meanwhile.
            self.unlink(id);
            self.vault.put(None, |db, _| vault::TOKENS.swap(db, id, None))?;
            self.unlink(id);
            self.note(id, Some(&Fault::new(FaultKind::SignedOut, "You signed out. Sign in to use it again.")))?;
        }
        self.get(id)
    }

    pub(crate) fn tokens(&self, link: &Link, record: &Record) -> Result<Tokens> {
        let mut tokens = link.tokens.lock();
        if let Some(tokens) = &*tokens {
            return Ok(tokens.clone());
        }
        let kept = record.tokens_account.as_ref().map(|account| self.vault.get(account)).transpose()?.flatten();
        let (me, id, ended) = (self.me.clone(), link.id, link.ended.clone());
        let keep = move |text: &str| {
            let Some(me) = me.upgrade() else { return };
            let kept = me.vault.put(Some(text), |db, account| match ended.is_cancelled() {
                true => Err(Error::new(Code::Cancelled, "The connection was changed meanwhile.")),
                false => vault::TOKENS.swap(db, id, account),
            });
            if let Err(error) = kept {
                tracing::warn!(connection = id, %error, "a sign-in was not kept, and lasts until Whittle stops");
            }
        };
        Ok(tokens.insert(Tokens::new(kept.as_deref(), keep)).clone())
    }
}
