//! The phones and chats that the person added. The database holds only their names and hosts.

use std::collections::BTreeSet;

use rusqlite::{Connection, Params, params};
use whittle_store::{
    Code, Error, Result,
    keychain::{Key, Keychain, KeychainError},
};

use crate::{Channel, Kind, Pings, Service, address::Address, deliveries};

const MAX_CHANNELS: usize = 10;
const MAX_NAME: usize = 40;
/// What the log calls system notifications.
pub(crate) const DESKTOP: &str = "Desktop";

/// Where addresses and tokens are kept.
pub trait Vault: Send + Sync + 'static {
    fn read(&self, account: &str) -> Result<Option<Key>, KeychainError>;
    fn write(&self, account: &str, key: Option<Key>) -> Result<(), KeychainError>;
}

impl Vault for Keychain {
    fn read(&self, account: &str) -> Result<Option<Key>, KeychainError> {
        self.get(account)
    }

    fn write(&self, account: &str, key: Option<Key>) -> Result<(), KeychainError> {
        self.set(account, key)
    }
}

pub(crate) struct Stored {
    pub id: u32,
    pub name: String,
    pub service: Service,
    pub kinds: BTreeSet<Kind>,
    site: String,
    account: String,
    has_token: bool,
}

impl Pings {
    /// It takes pings, and no other kind until the person says so. Nothing is sent.
    pub fn add_channel(&self, name: &str, service: Service, address: &str, token: Option<&str>) -> Result<()> {
        let name = &whittle_locale::line(name, MAX_NAME + 1);
        let Address { url, token } = Address::read(service, address, token)?;
        let too_long = |_| Error::new(Code::Invalid, "That address is too long for a webhook's.").on_field("address");
        let address = Key::try_from(url.to_string()).map_err(too_long)?;
        has_room_for(&self.store.db.lock(), name)?;
        // Never the id, which a restored root gives out again.
        let (account, has_token) = (format!("ping channel {:032x}", fastrand::u128(..)), token.is_some());
        let add = || {
            self.vault.write(&account, Some(address)).map_err(cannot_keep)?;
            if has_token {
                self.vault.write(&token_account(&account), token).map_err(cannot_keep)?;
            }
            let db = self.store.db.lock();
            has_room_for(&db, name)?;
            Ok(db.execute(
                "insert into ping_channels (name, service, site, account, has_token) values (?, ?, ?, ?, ?)",
                params![name, service, url.host_str(), account, has_token],
            )?)
        };
        add().inspect_err(|_: &Error| _ = self.forget(&account))?;
        self.changed();
        Ok(())
    }

    /// Forgets its address, and drops what waited for it.
    pub fn remove_channel(&self, name: &str) -> Result<()> {
        let channel = named(&self.store.db.lock(), name)?;
        if self.forget(&channel.account) == Err(KeychainError::Locked) {
            let message = "The keychain is locked, so the address cannot be erased. Unlock it and try again.";
            return Err(Error::new(Code::Unavailable, message));
        }
        let mut db = self.store.db.lock();
        let transaction = db.transaction()?;
        deliveries::drop_waiting(&transaction, channel.id)?;
        transaction.execute("delete from ping_channels where id = ?", [channel.id])?;
        transaction.commit()?;
        drop(db);
        self.changed();
        Ok(())
    }

    /// Nothing, if the keychain no longer has all of it.
    pub(crate) fn address(&self, channel: &Stored) -> Result<Option<Address>, KeychainError> {
        let url = self.vault.read(&channel.account)?.and_then(|key| key.reveal().parse().ok());
        let token = if channel.has_token { self.vault.read(&token_account(&channel.account))? } else { None };
        Ok(url.filter(|_| token.is_some() == channel.has_token).map(|url| Address { url, token }))
    }

    fn forget(&self, account: &str) -> Result<(), KeychainError> {
        self.vault.write(account, None).and_then(|()| self.vault.write(&token_account(account), None))
    }
}

pub(crate) fn list(db: &Connection) -> Result<Vec<Channel>> {
    let shown = |Stored { id, name, service, site, kinds, .. }| {
        Ok(Channel { name, service, site, kinds, last: deliveries::last_to(db, id)? })
    };
    select(db, "true", [])?.into_iter().map(shown).collect()
}

pub(crate) fn taking(db: &Connection, kind: Kind) -> Result<Vec<Stored>> {
    select(db, "? in (select value from json_each(kinds))", [kind])
}

pub(crate) fn named(db: &Connection, name: &str) -> Result<Stored> {
    let missing = || Error::new(Code::NotFound, format!("There is no channel {name:?}. `whittle pings` lists them."));
    select(db, "name = ?", [name.trim()])?.pop().ok_or_else(missing)
}

fn select(db: &Connection, condition: &str, values: impl Params) -> Result<Vec<Stored>> {
    let columns = "id, name, service, kinds, site, account, has_token";
    let mut select = db.prepare(&format!("select {columns} from ping_channels where {condition} order by name"))?;
    let rows = select.query_and_then(values, |row| {
        Ok(Stored {
            id: row.get(0)?,
            name: row.get(1)?,
            service: row.get(2)?,
            kinds: serde_json::from_str(&row.get::<_, String>(3)?)?,
            site: row.get(4)?,
            account: row.get(5)?,
            has_token: row.get(6)?,
        })
    })?;
    rows.collect()
}

fn has_room_for(db: &Connection, name: &str) -> Result<()> {
    if name.is_empty() || name.chars().count() > MAX_NAME {
        let message = format!("Give the channel a name of up to {MAX_NAME} characters, such as Phone.");
        return Err(Error::new(Code::Invalid, message).on_field("name"));
    }
    if name.eq_ignore_ascii_case(DESKTOP) || !select(db, "name = ?", [name])?.is_empty() {
        return Err(Error::new(Code::Conflict, format!("{name} is taken. Choose another name.")).on_field("name"));
    }
    if select(db, "true", [])?.len() >= MAX_CHANNELS {
        return Err(Error::new(Code::Limit, format!("There can be {MAX_CHANNELS} channels. Remove one first.")));
    }
    Ok(())
}

fn token_account(account: &str) -> String {
    format!("{account} token")
}

fn cannot_keep(cause: KeychainError) -> Error {
    let next = match cause {
        KeychainError::Locked => "Unlock it and try again",
        KeychainError::Absent => "Start one, such as GNOME Keyring or KWallet, and then start Whittle again",
    };
    Error::new(Code::Unavailable, format!("{cause}, and a channel's address is never kept in a file. {next}."))
}
