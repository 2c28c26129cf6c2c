//! Apps that come ready made, so that a first run needs no model.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_gate::Place;
use whittle_store::{AppId, Classification, Code, Error, Result};

use crate::{
    App, Apps, InstallOptions, Installed, Source,
    manifest::{self, Manifest},
    problem::suggest,
};

macro_rules! starter {
    ($id:literal) => {
        starter!($id: "app.toml", "app.tsx", "examples.ts", "sample.sql", "migrations/001_tables.sql")
    };
    ($id:literal: $($path:literal),+) => {
        ($id, [$(($path, include_str!(concat!("../starters/", $id, "/", $path)))),+])
    };
}

const STARTERS: [(&str, [(&str, &str); 5]); 3] = [starter!("expenses"), starter!("habits"), starter!("notes")];

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Starter {
    pub id: String,
    pub name: String,
    pub icon: String,
    pub description: String,
}

impl Apps {
    pub fn starters() -> Vec<Starter> {
        let describe = |(id, _): &(&str, _)| {
            let Manifest { name, icon, description, .. } = Manifest::read(&source(id).ok()?).ok()?;
            Some(Starter { id: (*id).to_owned(), name, icon, description })
        };
        STARTERS.iter().filter_map(describe).collect()
    }

    /// With no id given, a free one is chosen.
    pub fn create_from_starter(&self, place: Place, app: Option<AppId>, starter: &str) -> Result<App> {
        let mut source = source(starter)?;
        if let Some((currency, text)) = crate::region::currencies(self.region()).next().zip(source.get(manifest::FILE))
        {
            source.set(manifest::FILE, text.replace("USD", currency.code()))?;
        }
        let app = match app {
            Some(app) => self.claim_exactly(&app, Classification::default()).map(|()| app)?,
            None => self.reserve(starter, Classification::default())?,
        };
        match self.install_source(place, &app, &source, InstallOptions::default(), true)? {
            Installed::Live { app } => Ok(app),
            Installed::Failed { report } => Err(Error::new(Code::CheckFailed, report.to_string())),
        }
    }
}

fn source(starter: &str) -> Result<Source> {
    let (_, files) = STARTERS.iter().find(|(id, _)| *id == starter).ok_or_else(|| {
        Error::new(
            Code::NotFound,
            format!("There is no starter {starter}. {}", suggest(starter, STARTERS.map(|(id, _)| id))),
        )
    })?;
    Source::new(files.map(|(path, text)| (path.to_owned(), text.to_owned())))
}
