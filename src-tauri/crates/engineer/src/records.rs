//! Where builds and changes are kept: their state in `whittle.db`, and in memory the work that is going on now.

use std::{
    collections::HashMap,
    marker::PhantomData,
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::{Condvar, Mutex};
use rusqlite::{OptionalExtension, Params, params};
use serde::{Serialize, de::DeserializeOwned};
use tokio_util::sync::CancellationToken;
use whittle_apps::{Apps, Source};
use whittle_store::{AppId, Change, Code, Error, Result, Store};

use crate::{Engineer, Work};

/// Streamed text is announced at most this often.
const STREAM_EVERY: Duration = Duration::from_millis(100);

/// The stored state of a build or a change.
pub trait Record: Serialize + DeserializeOwned + 'static {
    const TABLE: &'static str;
    const NOUN: &'static str;

    fn all(engineer: &Engineer) -> &Records<Self>;
    fn set_id(&mut self, id: u32);
    fn is_open(&self) -> bool;
    /// What is announced when it changes.
    fn news(&self) -> Change;
    /// The title and the app of its runs.
    fn subject(&self) -> (String, Option<AppId>);
    fn work(&mut self) -> &mut Work;
    /// The source on which the work in hand began, however many turns it has taken.
    fn origin(&self, apps: &Apps) -> Result<Source>;
    fn fail(&mut self, error: &Error);
    /// Keeps the model's reason for giving up.
    fn decline(&mut self, reason: &str);
}

struct Claim {
    stop: CancellationToken,
    news: Change,
    streaming: String,
    announced: Option<Instant>,
}

type Claims = HashMap<u32, Claim>;

pub struct Records<S> {
    store: Arc<Store>,
    /// Held around every change of state, which makes each change atomic.
    claims: Mutex<Claims>,
    rested: Condvar,
    closing: CancellationToken,
    kind: PhantomData<fn() -> S>,
}

impl<S: Record> Records<S> {
    pub fn new(store: Arc<Store>, closing: CancellationToken) -> Self {
        Self { store, claims: Mutex::default(), rested: Condvar::new(), closing, kind: PhantomData }
    }

    pub fn insert(&self, mut state: S) -> Result<u32> {
        let mut db = self.store.db.lock();
        let transaction = db.transaction()?;
        let new = format!("insert into {} (state, open) values ('{{}}', 1) returning id", S::TABLE);
        let id = transaction.query_row(&new, [], |row| row.get(0))?;
        state.set_id(id);
        save(&transaction, id, &state)?;
        transaction.commit()?;
        Ok(id)
    }

    pub fn load(&self, id: u32) -> Result<S> {
        let select = format!("select state from {} where id = ?", S::TABLE);
        let state: Option<String> = self.store.db.lock().query_row(&select, [id], |row| row.get(0)).optional()?;
        let state = state.ok_or_else(|| Error::new(Code::NotFound, format!("There is no {} {id}.", S::NOUN)))?;
        Ok(serde_json::from_str(&state)?)
    }

    /// With the text that is streaming now.
    pub fn shown(&self, id: u32) -> Result<S> {
        let claims = self.claims.lock();
        let mut state = self.load(id)?;
        state.work().streaming = claims.get(&id).map(|claim| claim.streaming.clone()).unwrap_or_default();
        Ok(state)
    }

    /// Newest first.
    pub fn open(&self) -> Result<Vec<S>> {
        let db = self.store.db.lock();
        let mut select = db.prepare_cached(&format!("select state from {} where open order by id desc", S::TABLE))?;
        let states = select.query_map([], |row| row.get::<_, String>(0))?;
        states.map(|state| Ok(serde_json::from_str(&state?)?)).collect()
    }

    pub fn newest(&self, condition: &'static str, values: impl Params) -> Result<Option<u32>> {
        let select = format!("select max(id) from {} where {condition}", S::TABLE);
        Ok(self.store.db.lock().query_row(&select, values, |row| row.get(0))?)
    }

    /// Nothing is saved if `change` fails.
    pub fn update<T>(&self, id: u32, change: impl FnOnce(&mut S) -> Result<T>) -> Result<T> {
        let claims = self.claims.lock();
        let (outcome, news) = self.rewrite(id, change)?;
        drop(claims);
        self.store.changes.announce(news);
        Ok(outcome)
    }

    /// Claims the record for one piece of work, which must call [`Self::finish`].
    pub fn begin<T>(&self, id: u32, change: impl FnOnce(&mut S) -> Result<T>) -> Result<(T, CancellationToken)> {
        let mut claims = self.claims.lock();
        if claims.contains_key(&id) {
            return Err(busy());
        }
        let (outcome, news) = self.rewrite(id, change)?;
        let stop = self.closing.child_token();
        claims.insert(id, Claim { stop: stop.clone(), news: news.clone(), streaming: String::new(), announced: None });
        drop(claims);
        self.store.changes.announce(news);
        Ok((outcome, stop))
    }

    /// Gives up the claim, unless `change` leaves the record working. Says whether it did so.
    pub fn finish(&self, id: u32, change: impl FnOnce(&mut S)) -> Result<bool> {
        let mut claims = self.claims.lock();
        let outcome = self.rewrite(id, |state| {
            change(state);
            Ok(!state.work().working)
        });
        if !matches!(outcome, Ok((false, _))) {
            claims.remove(&id);
            self.rested.notify_all();
        }
        drop(claims);
        let (finished, news) = outcome?;
        self.store.changes.announce(news);
        Ok(finished)
    }

    pub fn remove(&self, id: u32) -> Result<S> {
        let claims = self.claims.lock();
        if claims.contains_key(&id) {
            return Err(busy());
        }
        let state = self.load(id)?;
        self.store.db.lock().execute(&format!("delete from {} where id = ?", S::TABLE), [id])?;
        drop(claims);
        self.store.changes.announce(state.news());
        Ok(state)
    }

    /// Text that is held back shows at the call's next sign of life.
    pub fn stream(&self, id: u32, text: &str) {
        let mut claims = self.claims.lock();
        let Some(claim) = claims.get_mut(&id).filter(|claim| claim.streaming != text) else { return };
        if text.is_empty() || claim.announced.is_none_or(|at| at.elapsed() >= STREAM_EVERY) {
            (claim.streaming, claim.announced) = (text.to_owned(), Some(Instant::now()));
            let news = claim.news.clone();
            drop(claims);
            self.store.changes.announce(news);
        }
    }

    /// Waits for the work to end, or for as long as `patience`.
    pub fn stop(&self, id: u32, patience: Option<Duration>) {
        let mut claims = self.claims.lock();
        let Some(claim) = claims.get(&id) else { return };
        claim.stop.cancel();
        let stopping = |claims: &mut Claims| claims.get(&id).is_some_and(|claim| claim.stop.is_cancelled());
        match patience {
            Some(patience) => _ = self.rested.wait_while_for(&mut claims, stopping, patience),
            None => self.rested.wait_while(&mut claims, stopping),
        }
    }

    pub fn wait_for_all(&self) {
        self.rested.wait_while(&mut self.claims.lock(), |claims| !claims.is_empty());
    }

    fn rewrite<T>(&self, id: u32, change: impl FnOnce(&mut S) -> Result<T>) -> Result<(T, Change)> {
        let mut state = self.load(id)?;
        let outcome = change(&mut state)?;
        save(&self.store.db.lock(), id, &state)?;
        Ok((outcome, state.news()))
    }
}

fn save<S: Record>(db: &rusqlite::Connection, id: u32, state: &S) -> Result<()> {
    let update = format!("update {} set state = ?, open = ? where id = ?", S::TABLE);
    db.prepare_cached(&update)?.execute(params![serde_json::to_string(state)?, state.is_open(), id])?;
    Ok(())
}

fn busy() -> Error {
    Error::new(Code::Conflict, "The engineer is still working on this. Wait for it, or stop it first.")
}
