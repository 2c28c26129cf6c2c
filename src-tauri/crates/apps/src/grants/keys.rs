//! An app's keys. They are in the OS keychain, and `whittle.db` knows only that they are, so that nothing that is
//! merely shown waits for it. Each is bound to its host, so a release that names another never sends it there.

use parking_lot::Mutex;
use rusqlite::{OptionalExtension, params};
use whittle_gate::Place;
use whittle_store::{
    AppId, Code, Error, Result,
    keychain::{Key, Keychain, KeychainError},
};

use super::{Capability, Grants, SecretUse};

/// Held while a key is on its way into the keychain, when it has no app yet and must not be erased for that.
static ENTERING: Mutex<()> = Mutex::new(());

impl Grants {
    /// From the keychain, or else the environment. It may block for ten seconds.
    pub fn key(&self, app: &AppId, secret: &SecretUse) -> Result<Key> {
        let stored = self.account(app, secret)?.map(|account| Keychain::System.get(&account)).transpose();
        let found = stored.clone().ok().flatten().flatten().or_else(|| in_environment(app, secret));
        found.ok_or_else(|| match stored {
            Err(cause) => unavailable(cause, app, secret),
            Ok(_) if std::env::var_os(variable(app, secret)).is_some() => {
                let (variable, host) = (variable(app, secret), &secret.host);
                let message = format!("{variable} holds no key for {host}. {}", spelling(app, secret));
                Error::new(Code::Key, message)
            }
            Ok(_) => {
                let SecretUse { name, label, .. } = secret;
                let advice = format!("Enter it in the app's Permissions, or with `whittle secret {app} {name}`.");
                Error::new(Code::Key, format!("The {label} is missing. {advice}"))
            }
        })
    }

    /// Entering a key grants its use. `None` forgets it.
    pub fn set_key(&self, place: Place, app: &AppId, name: &str, key: Option<Key>) -> Result<()> {
        let capability = self.named(app, &format!("secret:{name}"))?;
        let Capability::Secret(secret) = &capability else { return Ok(()) };
        let _entering = ENTERING.lock();
        let (known, is_entered) = (self.account(app, secret)?, key.is_some());
        if known.is_none() && !is_entered {
            return Ok(());
        }
        // It has no app until the keychain has it, so one that a crash leaves behind is erased like any other.
        let unowned = "insert into app_keys (account, name, host)
                       values (?1 || ' of ' || ?3 || ' at ' || ?2 || ', ' || lower(hex(randomblob(8))), ?1, ?2)
                       returning account";
        let make = || self.store.db.lock().query_row(unowned, params![name, secret.host, app], |row| row.get(0));
        let account: String = known.map_or_else(make, Ok)?;
        let forget = || self.store.db.lock().execute("delete from app_keys where account = ?", [&account]);
        if let Err(cause) = Keychain::System.set(&account, key) {
            if cause == KeychainError::Absent && self.account(app, secret)?.is_none() {
                forget()?;
            }
            return Err(unavailable(cause, app, secret).on_field("key"));
        }
        if !is_entered {
            forget()?;
            return self.changed(app);
        }
        self.store.db.lock().execute("update app_keys set app = ? where account = ?", params![app, account])?;
        self.grant(place, app, &[capability])
    }

    /// Erases those of an app's keys that `is_ended` picks by their name and host.
    pub(super) fn give_up_keys(&self, app: &AppId, is_ended: impl Fn(&str, &str) -> bool) -> Result<()> {
        let all = "select account, name, host from app_keys where app = ?";
        let mut keys: Vec<(String, String, String)> = self
            .store
            .db
            .lock()
            .prepare_cached(all)?
            .query_map([app], |row| row.try_into())?
            .collect::<Result<_, _>>()?;
        keys.retain(|(_, name, host)| is_ended(name, host));
        if keys.is_empty() {
            return Ok(());
        }
        for (account, ..) in keys {
            self.store.db.lock().execute("update app_keys set app = null where account = ?", [account])?;
        }
        self.changed(app)?;
        self.erase_unowned_keys()
    }

    /// Erases the keys that no app can use any more. What a locked keychain keeps now goes the next time.
    pub fn erase_unowned_keys(&self) -> Result<()> {
        let _entering = ENTERING.lock();
        let unowned = "select account from app_keys where app is null and trashed is null";
        let accounts: Vec<String> =
            self.store.db.lock().prepare(unowned)?.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
        for account in accounts.iter().take_while(|account| Keychain::System.set(account, None).is_ok()) {
            self.store.db.lock().execute("delete from app_keys where account = ?", [account])?;
        }
        Ok(())
    }

    pub(super) fn account(&self, app: &AppId, secret: &SecretUse) -> Result<Option<String>> {
        let find = "select account from app_keys where app = ? and name = ? and host = ?";
        Ok(self.store.db.lock().query_row(find, params![app, secret.name, secret.host], |row| row.get(0)).optional()?)
    }
}

/// The variable holds the host, a space and the key.
pub(super) fn in_environment(app: &AppId, secret: &SecretUse) -> Option<Key> {
    let value = std::env::var(variable(app, secret)).ok()?;
    value.trim().split_once(' ').filter(|(host, _)| *host == secret.host)?.1.to_owned().try_into().ok()
}

fn spelling(app: &AppId, secret: &SecretUse) -> String {
    format!("The key's host goes before it: {}=\"{} KEY\".", variable(app, secret), secret.host)
}

/// Stands in on a computer with no keychain.
fn variable(app: &AppId, secret: &SecretUse) -> String {
    format!("WHITTLE_KEY_{app}__{}", secret.name).to_uppercase().replace('-', "_")
}

fn unavailable(cause: KeychainError, app: &AppId, secret: &SecretUse) -> Error {
    Error::new(Code::Unavailable, format!("{} {}", cause.advice(&variable(app, secret)), spelling(app, secret)))
}
