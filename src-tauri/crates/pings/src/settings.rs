//! Quiet hours, and which kinds go where.

use std::collections::BTreeSet;

use jiff::civil::Time;
use rusqlite::{Connection, params};
use whittle_store::{Code, Error, Result};

use crate::{Kind, Pings, QuietHours, Settings, channels};

impl Pings {
    pub fn settings(&self) -> Result<Settings> {
        let db = self.store.db.lock();
        Ok(Settings { quiet: quiet_hours(&db)?, desktop: desktop_kinds(&db)?, channels: channels::list(&db)? })
    }

    pub fn set_quiet(&self, hours: Option<QuietHours>) -> Result<()> {
        let times = hours.as_ref().map(QuietHours::times).transpose()?;
        let (from, until) = times.map(|(from, until)| (spelled(from), spelled(until))).unzip();
        self.store.db.lock().execute("update ping_settings set quiet_from = ?, quiet_until = ?", [from, until])?;
        self.changed();
        Ok(())
    }

    /// For the channel of that name, or else for the desktop.
    pub fn set_kind(&self, channel: Option<&str>, kind: Kind, on: bool) -> Result<()> {
        let with_choice = |mut kinds: BTreeSet<Kind>| {
            kinds.retain(|other| *other != kind);
            kinds.extend(on.then_some(kind));
            serde_json::to_string(&kinds)
        };
        let db = self.store.db.lock();
        match channel.map(|name| channels::named(&db, name)).transpose()? {
            Some(channel) => db.execute(
                "update ping_channels set kinds = ? where id = ?",
                params![with_choice(channel.kinds)?, channel.id],
            )?,
            None => db.execute("update ping_settings set kinds = ?", [with_choice(desktop_kinds(&db)?)?])?,
        };
        drop(db);
        self.changed();
        Ok(())
    }

    /// Whether news of this kind may come as a system notification now.
    pub fn shows(&self, kind: Kind) -> Result<bool> {
        Ok(!self.is_quiet()? && desktop_kinds(&self.store.db.lock())?.contains(&kind))
    }

    pub fn is_quiet(&self) -> Result<bool> {
        let Some(hours) = quiet_hours(&self.store.db.lock())? else { return Ok(false) };
        let ((from, until), now) = (hours.times()?, self.store.clock.local().time());
        Ok(if from < until { from <= now && now < until } else { from <= now || now < until })
    }
}

pub(crate) fn desktop_kinds(db: &Connection) -> Result<BTreeSet<Kind>> {
    Ok(serde_json::from_str(&db.query_row("select kinds from ping_settings", [], |row| row.get::<_, String>(0))?)?)
}

fn quiet_hours(db: &Connection) -> Result<Option<QuietHours>> {
    let (from, until): (Option<_>, Option<_>) =
        db.query_row("select quiet_from, quiet_until from ping_settings", [], |row| Ok((row.get(0)?, row.get(1)?)))?;
    Ok(from.zip(until).map(|(from, until)| QuietHours { from, until }))
}

impl QuietHours {
    fn times(&self) -> Result<(Time, Time)> {
        let read = |text: &str, field| {
            let message = format!("{text:?} is not a time of day. Use 00:00 to 23:59.");
            Time::strptime("%H:%M", text.trim()).map_err(|_| Error::new(Code::Invalid, message).on_field(field))
        };
        let (from, until) = (read(&self.from, "from")?, read(&self.until, "until")?);
        if from == until {
            let message = "Quiet hours cannot end as they begin. To be told nothing at all, turn each kind off.";
            return Err(Error::new(Code::Invalid, message).on_field("until"));
        }
        Ok((from, until))
    }
}

fn spelled(time: Time) -> String {
    time.strftime("%H:%M").to_string()
}
