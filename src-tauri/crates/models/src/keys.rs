//! Finds a route's key: in the keychain, or else in the environment. What the keychain said is remembered, so that
//! it prompts once and nothing that is only being shown waits for it.

use std::{
    collections::HashMap,
    sync::{Arc, Weak},
    thread,
};

use parking_lot::Mutex;
use whittle_store::{
    Change, Code, Error, Result, Store,
    keychain::{Keychain, KeychainError},
};

use crate::{Cleared, Key, KeyStatus, ModelError, Models, blocking, route::Route};

type Answer = Result<Option<Key>, KeychainError>;

pub(crate) struct Keys {
    keychain: Keychain,
    /// Weak, so that a stalled look-up does not hold the data root's lock.
    store: Weak<Store>,
    /// By account. `None` while the keychain is being asked.
    answers: Mutex<HashMap<String, Option<Answer>>>,
}

impl Keys {
    pub fn new(store: &Arc<Store>, keychain: Keychain) -> Self {
        Self { keychain, store: Arc::downgrade(store), answers: Mutex::default() }
    }

    fn look_up(&self, account: String) -> Answer {
        let answer = self.keychain.get(&account);
        let before = self.answers.lock().insert(account, Some(answer.clone()));
        if let Some(store) = self.store.upgrade().filter(|_| before.is_some_and(|old| old.as_ref() != Some(&answer))) {
            store.changes.announce(Change::Config);
        }
        answer
    }

    /// Only a failure is asked again, as the keychain may have been unlocked since.
    fn stored(&self, account: String) -> Answer {
        let remembered = self.answers.lock().get(&account).cloned().flatten();
        remembered.filter(Result::is_ok).unwrap_or_else(|| self.look_up(account))
    }

    /// Never waits: an unknown account is looked up in the background.
    fn peek(self: &Arc<Self>, account: String) -> Option<Answer> {
        if self.keychain == Keychain::Absent {
            return Some(Err(KeychainError::Absent));
        }
        let start = |account: &String| {
            let (keys, account) = (self.clone(), account.clone());
            thread::spawn(move || drop(keys.look_up(account)));
            None
        };
        self.answers.lock().entry(account).or_insert_with_key(start).clone()
    }
}

impl Models {
    /// A stored key belongs to one server, so pointing the route at another never sends the key there.
    fn account(&self, route: &Route) -> String {
        let origin = route.base_url.url().origin().ascii_serialization();
        format!("{} at {origin} in {}", route.name, self.store.root.path().display())
    }

    pub(crate) fn key_in_environment(&self, variable: &str) -> Option<Key> {
        self.environment.get(variable)?.to_owned().try_into().ok()
    }

    pub(crate) async fn key(&self, route: &Route) -> Result<Option<Key>, ModelError> {
        let (keys, account) = (self.keys.clone(), self.account(route));
        let fallback = self.key_in_environment(&route.key_variable);
        let remembered = keys.answers.lock().get(&account).cloned().flatten();
        let answer = match remembered {
            Some(answer) if matches!(answer, Ok(Some(_))) || fallback.is_some() || !route.needs_key => answer,
            _ => blocking(move || keys.look_up(account)).await,
        };
        match answer.clone().ok().flatten().or(fallback) {
            None if route.needs_key => Err(ModelError::Key(no_key(route, &answer))),
            key => Ok(key),
        }
    }

    /// Only what the keychain has, for a program that finds the environment's key by itself.
    pub async fn stored_key(&self, cleared: &Cleared) -> Option<Key> {
        let (keys, account) = (self.keys.clone(), self.account(&self.reclear(cleared).ok()?));
        blocking(move || keys.stored(account)).await.ok()?
    }

    /// The status, and for a missing key what to do about it.
    pub(crate) fn key_status(&self, route: &Route) -> (KeyStatus, Option<String>) {
        match self.keys.peek(self.account(route)) {
            Some(Ok(Some(_))) => (KeyStatus::Keychain, None),
            None => (KeyStatus::Checking, None),
            _ if self.key_in_environment(&route.key_variable).is_some() => (KeyStatus::Environment, None),
            Some(answer) if route.needs_key => (KeyStatus::Missing, Some(no_key(route, &answer))),
            Some(_) => (KeyStatus::NotNeeded, None),
        }
    }

    /// `None` forgets the key.
    pub(crate) async fn store_key(&self, route: &Route, key: Option<Key>) -> Result<()> {
        let (keys, account) = (self.keys.clone(), self.account(route));
        let stored = blocking(move || {
            keys.keychain.set(&account, key.clone())?;
            keys.answers.lock().insert(account, Some(Ok(key)));
            Ok(())
        });
        let failed = |cause: KeychainError| Error::new(Code::Unavailable, cause.advice(&route.key_variable));
        stored.await.map_err(|cause| failed(cause).on_field("key"))
    }

    /// The sentence for a 401: where the key came from, and so where to mend it.
    pub(crate) fn rejected(&self, route: &Route, sent: Option<&Key>) -> ModelError {
        let (Route { name, key_variable, .. }, account) = (route, self.account(route));
        // Dropped, so that the next call sees a key that was mended outside Whittle.
        let answer = self.keys.answers.lock().remove(&account).flatten().unwrap_or(Ok(None));
        ModelError::Key(match sent {
            None => no_key(route, &answer),
            Some(_) if matches!(answer, Ok(Some(_))) => {
                format!("Route {name} rejected its key, which is in the keychain. Paste a new one in Settings.")
            }
            Some(key) if self.key_in_environment(key_variable).as_ref() == Some(key) => format!(
                "Route {name} rejected the key in {key_variable}. Mend that and start Whittle again, \
                 or paste a new key in Settings."
            ),
            Some(_) => format!("Route {name} rejected that key. Check that all of it was copied, and paste it again."),
        })
    }
}

fn no_key(route: &Route, answer: &Answer) -> String {
    let advice = match answer {
        Ok(_) => format!("Paste one in Settings, or set {} and start Whittle again.", route.key_variable),
        Err(cause) => cause.advice(&route.key_variable),
    };
    format!("Route {} needs a key. {advice}", route.name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_keychain_that_was_locked_is_asked_again_and_one_that_answered_is_not() {
        let key = Key::try_from("hush".to_owned()).ok();
        let answers = [("locked".into(), Some(Err(KeychainError::Locked))), ("open".into(), Some(Ok(key.clone())))];
        let keys = Keys { keychain: Keychain::Absent, store: Weak::new(), answers: Mutex::new(answers.into()) };
        assert_eq!(keys.stored("locked".into()), Err(KeychainError::Absent));
        assert_eq!(keys.stored("open".into()), Ok(key));
    }
}
