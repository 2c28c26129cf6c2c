//! Text of any length in the keychain. An entry is never rewritten: a new one is made and the database then points
//! to it, so a crash leaves the old text or the new, whole.

use std::sync::Arc;

use base64::{Engine, prelude::BASE64_STANDARD};
use parking_lot::Mutex;
use rusqlite::{Connection as Db, params};
use whittle_store::{
    Code, Error, Result, Store,
    keychain::{Keychain, KeychainError},
};

/// Of one entry, before base64. Windows takes 1,280 characters.
const PART_BYTES: usize = 900;

/// A column of `connections` that points into the keychain.
pub(crate) struct Slot(&'static str);

pub(crate) const VALUES: Slot = Slot("values_account");
pub(crate) const TOKENS: Slot = Slot("tokens_account");

impl Slot {
    /// For use within [`Vault::put`], which then erases what it pointed to.
    pub fn swap(&self, db: &Db, id: u32, account: Option<&str>) -> Result<()> {
        let column = self.0;
        let old = format!("select {column} from connections where id = ? and {column} is not null");
        db.execute(&format!("insert or ignore into connection_erasures {old}"), [id])?;
        let changed = db.execute(&format!("update connections set {column} = ? where id = ?"), params![account, id])?;
        (changed == 1).then_some(()).ok_or_else(|| Error::new(Code::NotFound, "The connection has been removed."))
    }
}

pub(crate) struct Vault {
    store: Arc<Store>,
    writing: Mutex<()>,
}

impl Vault {
    pub fn new(store: Arc<Store>) -> Self {
        Self { store, writing: Mutex::default() }
    }

    /// None if the keychain no longer has it.
    pub fn get(&self, account: &str) -> Result<Option<String>> {
        let mut bytes = Vec::new();
        for part in parts(account) {
            let key = Keychain::System.get(&part).map_err(unavailable)?;
            if key.is_none_or(|key| BASE64_STANDARD.decode_vec(key.reveal(), &mut bytes).is_err()) {
                return Ok(None);
            }
        }
        Ok(String::from_utf8(bytes).ok())
    }

    /// Stores `text`, and has `commit` point to it, in one transaction.
    pub fn put<T>(&self, text: Option<&str>, commit: impl FnOnce(&Db, Option<&str>) -> Result<T>) -> Result<T> {
        let _writing = self.writing.lock();
        let account = text.map(|text| self.write(text)).transpose()?;
        let committed = (|| {
            let mut db = self.store.db.lock();
            let transaction = db.transaction()?;
            let outcome = commit(&transaction, account.as_deref())?;
            transaction.execute("delete from connection_erasures where account = ?", [&account])?;
            transaction.commit()?;
            Ok(outcome)
        })();
        self.erase_unused().and(committed)
    }

    fn write(&self, text: &str) -> Result<String> {
        // It counts as unused until the commit, so one that a crash leaves behind is erased like any other.
        let unused = "insert into connection_erasures values ('connection ' || lower(hex(randomblob(8))) || ' ' || ?)
                      returning account";
        let count = text.len().div_ceil(PART_BYTES) as u32;
        let account: String = self.store.db.lock().query_row(unused, [count], |row| row.get(0))?;
        for (part, bytes) in parts(&account).zip(text.as_bytes().chunks(PART_BYTES)) {
            Keychain::System.set(&part, Some(BASE64_STANDARD.encode(bytes).try_into()?)).map_err(unavailable)?;
        }
        Ok(account)
    }

    /// What a locked keychain keeps now goes the next time.
    fn erase_unused(&self) -> Result<()> {
        let all = "select account from connection_erasures";
        let accounts: Vec<String> =
            self.store.db.lock().prepare(all)?.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
        let erase = |account: &&String| parts(account).all(|part| Keychain::System.set(&part, None).is_ok());
        for account in accounts.iter().take_while(erase) {
            self.store.db.lock().execute("delete from connection_erasures where account = ?", [account])?;
        }
        Ok(())
    }
}

/// An account ends in the number of its parts.
fn parts(account: &str) -> impl Iterator<Item = String> {
    let (stem, count) = account.rsplit_once(' ').unwrap_or_default();
    (1..=count.parse().unwrap_or(0_u32)).map(move |part| format!("{stem}, part {part}"))
}

pub(crate) fn unavailable(cause: KeychainError) -> Error {
    let advice = match cause {
        KeychainError::Locked => "Unlock it, then try again.",
        KeychainError::Absent => "Set the value in your own environment, and write ${ITS_NAME} in its place.",
    };
    Error::new(Code::Unavailable, format!("{cause}. {advice}"))
}
