//! Keys, and the OS keychain that holds them.

use std::{fmt, sync::mpsc, thread, time::Duration};

use serde::Deserialize;
use ts_rs::TS;

use crate::{Code, Error, Result};

const SERVICE: &str = "whittle";
/// A locked keychain blocks until someone answers its prompt, which may be never.
const PATIENCE: Duration = Duration::from_secs(10);

/// A secret. It cannot be displayed or serialised, and its `Debug` says nothing.
#[derive(Clone, PartialEq, Eq, Deserialize, TS)]
#[serde(try_from = "String")]
#[ts(rename = "RouteKey")]
pub struct Key(String);

impl Key {
    /// Only for the request that carries it.
    pub fn reveal(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for Key {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        let key = text.trim();
        if key.is_empty() || key.len() > 4096 || !key.chars().all(|c| c.is_ascii_graphic()) {
            let message = "That is not a key. Paste the key alone: one word, with no spaces or accents.";
            return Err(Error::new(Code::Invalid, message).on_field("key"));
        }
        Ok(Self(key.to_owned()))
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Key(hidden)")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum KeychainError {
    #[error("This machine has no keychain that Whittle can use")]
    Absent,
    #[error("The keychain is locked or does not answer")]
    Locked,
}

impl KeychainError {
    /// The sentence for the person, with the environment variable that can stand in.
    pub fn advice(self, variable: &str) -> String {
        let first = if self == Self::Locked { "Unlock it and try again, or set" } else { "Set" };
        format!("{self}. {first} {variable} to the key in the environment and start Whittle again.")
    }
}

/// Its methods block, for ten seconds at most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Keychain {
    System,
    #[default]
    Absent,
}

impl Keychain {
    pub fn get(self, account: &str) -> Result<Option<Key>, KeychainError> {
        self.ask(account, |entry| match entry.get_password() {
            Ok(text) => Ok(text.try_into().ok()),
            Err(keyring::Error::NoEntry | keyring::Error::BadEncoding(_)) => Ok(None),
            Err(cause) => Err(cause),
        })
    }

    /// `None` forgets the key.
    pub fn set(self, account: &str, key: Option<Key>) -> Result<(), KeychainError> {
        self.ask(account, move |entry| match key {
            Some(key) => entry.set_password(key.reveal()),
            None => match entry.delete_credential() {
                Err(keyring::Error::NoEntry) => Ok(()),
                other => other,
            },
        })
    }

    fn ask<T: Send + 'static>(
        self,
        account: &str,
        work: impl FnOnce(keyring::Entry) -> keyring::Result<T> + Send + 'static,
    ) -> Result<T, KeychainError> {
        if self == Self::Absent {
            return Err(KeychainError::Absent);
        }
        let (account, (answer, answered)) = (account.to_owned(), mpsc::channel());
        thread::spawn(move || answer.send(keyring::Entry::new(SERVICE, &account).and_then(work)).is_ok());
        match answered.recv_timeout(PATIENCE) {
            Ok(Ok(value)) => Ok(value),
            Ok(Err(keyring::Error::NoDefaultStore)) => Err(KeychainError::Absent),
            Ok(Err(cause)) => {
                tracing::warn!("the keychain failed: {cause}");
                Err(KeychainError::Locked)
            }
            Err(_) => Err(KeychainError::Locked),
        }
    }
}
