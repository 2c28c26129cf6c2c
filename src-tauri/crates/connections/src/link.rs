//! A connection's live side. Its server starts when a tool is first called, and leaves when it has long been idle.

use std::{
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use tokio::{task::spawn_blocking, time::sleep};
use tokio_util::sync::{CancellationToken, DropGuard};
use whittle_mcp::client::{Session, Tokens};
use whittle_store::{Code, Error, Result};

use crate::{CallError, Connection, Connections, Fault, FaultKind, sign_in::Waiting};

/// A first `npx` downloads its package.
const LEAST_TO_START: Duration = Duration::from_secs(60);
/// A session that has rested this long is asked for its tools before it is trusted with a call, which is not repeated.
const REST: Duration = Duration::from_secs(30);
const TO_WAKE: Duration = Duration::from_secs(10);
const IDLE: Duration = Duration::from_secs(30 * 60);
/// A server that says without end that its tools changed is listed no more often than this.
const BETWEEN_LISTS: Duration = Duration::from_secs(1);

/// It lasts until the connection is changed, turned off or removed.
#[derive(Default)]
pub(crate) struct Link {
    pub id: u32,
    pub ended: CancellationToken,
    pub tokens: Mutex<Option<Tokens>>,
    pub waiting: Mutex<Option<Waiting>>,
    /// The server's last word on where to sign in, and for what.
    pub challenge: Mutex<Option<String>>,
    /// Held while a session opens, so that calls side by side start one program.
    opening: tokio::sync::Mutex<()>,
    open: Mutex<Option<Open>>,
    tests: AtomicUsize,
}

struct Open {
    session: Arc<Session>,
    used_at: Instant,
    _watcher: DropGuard,
}

impl Link {
    pub fn is_testing(&self) -> bool {
        self.tests.load(Ordering::SeqCst) > 0
    }

    /// The next call gets a new session. Those under way keep this one until they end.
    pub fn retire(&self, session: &Arc<Session>) {
        self.open.lock().take_if(|open| Arc::ptr_eq(&open.session, session));
    }

    fn is_idle(&self) -> bool {
        self.open.lock().as_ref().is_none_or(|open| open.used_at.elapsed() >= IDLE)
    }
}

impl Connections {
    /// The smoke test: starts the server afresh, greets it and lists its tools. A server's fault is in the result.
    pub fn test(&self, id: u32) -> Result<Connection> {
        self.record_if_on(id)?;
        let link = self.link(id);
        let tested = self.wait(&link, &CancellationToken::new(), self.try_afresh(&link));
        match tested {
            Err(CallError::Whittle(error)) if error.code != Code::Cancelled => Err(error),
            _ => self.get(id),
        }
    }

    pub(crate) async fn try_afresh(&self, link: &Arc<Link>) -> Result<(), CallError> {
        struct Testing<'a>(&'a Connections, &'a Link);
        impl Drop for Testing<'_> {
            fn drop(&mut self) {
                self.1.tests.fetch_sub(1, Ordering::SeqCst);
                self.0.announce();
            }
        }
        link.tests.fetch_add(1, Ordering::SeqCst);
        let _testing = Testing(self, link);
        self.announce();
        let _opening = link.opening.lock().await;
        self.open(link).await.map(drop)
    }

    pub(crate) fn link(&self, id: u32) -> Arc<Link> {
        self.links.lock().entry(id).or_insert_with(|| Arc::new(Link { id, ..Link::default() })).clone()
    }

    pub(crate) fn unlink(&self, id: u32) {
        if let Some(link) = self.links.lock().remove(&id) {
            link.ended.cancel();
        }
    }

    /// Blocks until `work` ends, or `stop` or a change to the connection ends it.
    pub(crate) fn wait<T>(
        &self,
        link: &Link,
        stop: &CancellationToken,
        work: impl Future<Output = Result<T, CallError>>,
    ) -> Result<T, CallError> {
        self.runtime.block_on(async {
            tokio::select! {
                biased;
                () = stop.cancelled() => Err(Error::new(Code::Cancelled, "It was stopped.").into()),
                () = link.ended.cancelled() => Err(Fault::unreachable("It was changed or turned off meanwhile.").into()),
                outcome = work => outcome,
            }
        })
    }

    /// A session whose tools are those that the database has.
    pub(crate) async fn session(&self, link: &Arc<Link>) -> Result<Arc<Session>, CallError> {
        let _opening = link.opening.lock().await;
        let used = |open: &mut Open| (open.session.clone(), std::mem::replace(&mut open.used_at, Instant::now()));
        let known = link.open.lock().as_mut().map(used);
        if let Some((session, used_at)) = known.filter(|(session, _)| !session.has_ended()) {
            let is_fresh = !session.is_stale() && used_at.elapsed() < REST;
            if is_fresh || self.list_tools(link, &session, TO_WAKE).await.is_ok() {
                return Ok(session);
            }
        }
        self.open(link).await
    }

    async fn open(&self, link: &Arc<Link>) -> Result<Arc<Session>, CallError> {
        link.open.lock().take();
        let record = self.record_if_on(link.id)?;
        let patience = LEAST_TO_START.max(Duration::from_secs(record.setup.timeout.into()));
        let opening = async {
            let (me, for_link) = (self.shared(), link.clone());
            let prepared = blocking(move || me.server(&record, || me.tokens(&for_link, &record))).await;
            let (server, secrets) = prepared.map_err(|error| Fault::unreachable(error.message))?;
            let session = Session::open(&self.net, server, secrets, patience).await?;
            self.list_tools(link, &session, patience).await?;
            Ok(Arc::new(session))
        };
        let opened = opening.await;
        self.fared(link, &opened).await?;
        let (session, watcher) = (opened?, link.ended.child_token());
        let watching = self.shared().watch(link.clone(), session.clone());
        self.runtime.spawn(watcher.clone().run_until_cancelled_owned(watching));
        *link.open.lock() =
            Some(Open { session: session.clone(), used_at: Instant::now(), _watcher: watcher.drop_guard() });
        Ok(session)
    }

    /// Records whether the server is well. A tool's own error says that it is.
    pub(crate) async fn fared<T>(&self, link: &Link, outcome: &Result<T, CallError>) -> Result<()> {
        let fault = match outcome {
            Err(CallError::Server(fault)) => Some(fault.clone()).filter(|fault| fault.kind != FaultKind::Tool),
            Err(CallError::Whittle(_)) => return Ok(()),
            Ok(_) => None,
        };
        *link.challenge.lock() = fault.as_ref().and_then(|fault| fault.challenge.clone());
        let (me, id) = (self.shared(), link.id);
        if link.ended.is_cancelled() { Ok(()) } else { blocking(move || me.note(id, fault.as_ref())).await }
    }

    async fn list_tools(&self, link: &Link, session: &Session, patience: Duration) -> Result<(), CallError> {
        let unfit = |fault: Fault| match fault.kind {
            FaultKind::Tool => Fault { kind: FaultKind::Unreachable, ..fault },
            _ => fault,
        };
        let (me, id, tools) = (self.shared(), link.id, session.tools(patience).await.map_err(unfit)?);
        Ok(blocking(move || me.keep_tools(id, &tools)).await?)
    }

    async fn watch(self: Arc<Self>, link: Arc<Link>, session: Arc<Session>) {
        loop {
            tokio::select! {
                () = session.tools_changed() => {
                    let opening = link.opening.lock().await;
                    if session.is_stale() && self.list_tools(&link, &session, TO_WAKE).await.is_err() {
                        break;
                    }
                    drop(opening);
                    sleep(BETWEEN_LISTS).await;
                }
                () = sleep(IDLE / 6) => if link.is_idle() { break },
            }
        }
        link.retire(&session);
    }
}

/// For the keychain and the database, which must not hold up the threads that every session shares.
pub(crate) async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    let broken = |_| Err(Error::new(Code::Internal, "A connection failed inside Whittle. Please report it."));
    spawn_blocking(work).await.unwrap_or_else(broken)
}
