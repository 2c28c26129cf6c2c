//! An app's keys. They are in the OS keychain, and `whittle.db` knows only that they are, so that nothing that is
//! merely shown waits for it. Each is bound to its host, so a release that names another never sends it there.

use rusqlite::{OptionalExtension, params};
use whittle_gate::Place;
use whittle_store::{
    AppId, Code, Error, Result,
    keychain::{Key, Keychain, KeychainError},
};

use super::{Capability, Grants, SecretUse};

impl Grants {
    /// From the keychain, or else the environment. It may block for ten seconds.
    pub fn key(&self, app: &AppId, secret: &SecretUse) -> Result<Key> {
        let stored = self.account(app, secret)?.map(|account| Keychain::System.get(&account)).transpose();
        let found = stored.clone().ok().flatten().flatten().or_else(|| in_environment(app, secret));
        found.ok_or_else(|| match stored {
            Err(cause) => unavailable(cause, app, secret),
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

    /// Erases the keys of apps that are gone for good. What a locked keychain keeps now goes the next time.
    pub(crate) fn erase_unowned_keys(&self) -> Result<()> {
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

pub(super) fn in_environment(app: &AppId, secret: &SecretUse) -> Option<Key> {
    std::env::var(variable(app, secret)).ok()?.try_into().ok()
}

/// Stands in on a computer with no keychain.
fn variable(app: &AppId, secret: &SecretUse) -> String {
    format!("WHITTLE_KEY_{app}__{}", secret.name).to_uppercase().replace('-', "_")
}

fn unavailable(cause: KeychainError, app: &AppId, secret: &SecretUse) -> Error {
    Error::new(Code::Unavailable, cause.advice(&variable(app, secret)))
}
