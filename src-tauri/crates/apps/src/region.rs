//! The person's locale: the one in the config, or else the system's.

use std::{fs, sync::LazyLock, time::SystemTime};

use iso_currency::{Country, Currency};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_locale::Region;
use whittle_store::{
    Change, Result,
    config::{Config, LocaleTag},
};

use crate::Apps;

#[derive(Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct LocaleSettings {
    /// The one in force, which the rest shows by example.
    pub tag: String,
    pub chosen: Option<LocaleTag>,
    pub system: String,
    pub date: String,
    pub date_pattern: String,
    pub number: String,
    /// 1 is Monday and 7 Sunday.
    pub week_start: u8,
}

/// With the time and length that the config had, since parsing it would be much of a call's cost.
#[derive(Default)]
pub(crate) struct Chosen(Mutex<Option<(Stamp, Region)>>);

type Stamp = Option<(SystemTime, u64)>;

static SYSTEM: LazyLock<Region> = LazyLock::new(Region::of_the_system);

impl Apps {
    pub fn region(&self) -> Region {
        let stamp = fs::metadata(self.store.root.config()).and_then(|file| Ok((file.modified()?, file.len()))).ok();
        let mut chosen = self.chosen.0.lock();
        let region = match (*chosen, || Config::load(&self.store.root)) {
            (Some((seen, region)), _) if seen == stamp => region,
            (last, load) => match load() {
                Ok(config) => config.display.locale.and_then(|tag| Region::new(tag.as_str())).unwrap_or(*SYSTEM),
                // A slip elsewhere in the file must not change what a typed date means.
                Err(_) => last.map_or(*SYSTEM, |(_, region)| region),
            },
        };
        *chosen = Some((stamp, region));
        region
    }

    pub fn locale_settings(&self) -> LocaleSettings {
        let (region, today) = (self.region(), self.store.clock.local().date());
        LocaleSettings {
            tag: region.tag().into(),
            chosen: Config::load(&self.store.root).ok().and_then(|config| config.display.locale),
            system: SYSTEM.tag().into(),
            date: region.date(today),
            date_pattern: region.date_pattern().into(),
            number: region.number("1234567.89", true),
            week_start: region.week_start().to_monday_one_offset() as u8,
        }
    }

    pub fn set_locale(&self, locale: Option<&LocaleTag>) -> Result<()> {
        Config::edit(&self.store, |config| {
            config.set_locale(locale);
            Ok(())
        })?;
        *self.chosen.0.lock() = None;
        self.store.changes.announce(Change::Apps);
        Ok(())
    }
}

/// Those in everyday use in the locale's country.
pub(crate) fn currencies(region: Region) -> impl Iterator<Item = Currency> {
    let country = region.tag().split('-').skip(1).find_map(|part| part.parse::<Country>().ok());
    country.into_iter().flat_map(Currency::from_country).filter(|currency| currency.flags().is_empty())
}
