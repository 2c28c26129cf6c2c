//! Places that the person keeps in the sidebar. A pin follows its target's name, and hides while that is gone.

use whittle_api::commands::{Pin, PinId, PinTarget};
use whittle_store::{Change, Code, Error, Result};

use crate::Host;

const MAX_PINS: usize = 50;
const MAX_TITLE: usize = 80;
const MAX_TARGET_BYTES: usize = 4096;

/// In the order of pinning.
pub(crate) fn all(host: &Host) -> Result<Vec<Pin>> {
    let stored: Vec<(u32, String, Option<String>)> = {
        let db = host.store.db.lock();
        let mut select = db.prepare_cached("select id, target, title from pins order by id")?;
        select.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?
    };
    let mut pins = Vec::new();
    for (id, target, title) in stored {
        let target = serde_json::from_str(&target)?;
        match title_of(host, &target, title) {
            Ok(title) => pins.push(Pin { id: PinId(id), target, title }),
            // An app can come back from the trash, and a project with its drive.
            Err(error) if error.code == Code::NotFound => {}
            Err(error) => return Err(error),
        }
    }
    Ok(pins)
}

/// Pinning twice is pinning once.
pub(crate) fn add(host: &Host, target: PinTarget, title: Option<String>) -> Result<Pin> {
    let stored = serde_json::to_string(&target)?;
    let is_address = match &target {
        PinTarget::App { path, .. } => path.starts_with('/'),
        PinTarget::Screen { address } => address.starts_with("#/"),
        _ => true,
    };
    if !is_address {
        return Err(Error::new(Code::Invalid, "A page's path starts with /, and a screen's address with #/."));
    }
    if stored.len() > MAX_TARGET_BYTES {
        return Err(Error::new(Code::Limit, "That address is too long to pin. Use fewer filters or words."));
    }
    let title = title.map(|title| whittle_locale::line(&title, MAX_TITLE)).filter(|title| !title.is_empty());
    let title = title_of(host, &target, title)?;
    let pins = all(host)?;
    if pins.len() >= MAX_PINS && pins.iter().all(|pin| pin.target != target) {
        return Err(Error::new(Code::Limit, format!("There are {MAX_PINS} pins already. Unpin one first.")));
    }
    // Any other name is looked up each time, so none outlives a deleted conversation here.
    let kept = matches!(target, PinTarget::Screen { .. }).then_some(&title);
    let add = "insert into pins (target, title) values (?1, ?2) on conflict do update set title = ?2 returning id";
    let id = host.store.db.lock().query_row(add, (&stored, kept), |row| row.get(0))?;
    host.store.changes.announce(Change::Pins);
    Ok(Pin { id: PinId(id), target, title })
}

pub(crate) fn remove(host: &Host, pin: PinId) -> Result<()> {
    if host.store.db.lock().execute("delete from pins where id = ?", [pin.0])? == 0 {
        return Err(Error::new(Code::NotFound, format!("There is no pin {}. `whittle pins` lists them.", pin.0)));
    }
    host.store.changes.announce(Change::Pins);
    Ok(())
}

fn title_of(host: &Host, target: &PinTarget, given: Option<String>) -> Result<String> {
    match target {
        PinTarget::App { app, path } => {
            let app = host.apps.get(app)?;
            let bare = path.split('?').next().unwrap_or_default();
            Ok(match app.pages.iter().find(|page| page.path == bare) {
                _ if path == "/" => app.name,
                Some(page) if bare == path => format!("{}: {}", app.name, page.title),
                Some(page) => format!("{}: {}, filtered", app.name, page.title),
                None => format!("{}: {}", app.name, &bare[1..]),
            })
        }
        PinTarget::Project { project } => Ok(host.projects.get(*project)?.name),
        PinTarget::Conversation { conversation } => Ok(host.ask.get(*conversation)?.title),
        PinTarget::Bot { bot } => host.bots.name(*bot),
        PinTarget::Workflow { workflow } => host.workflows.name(*workflow),
        PinTarget::Experiment { experiment } => Ok(host.lab.summary(*experiment)?.name),
        PinTarget::Screen { .. } => given.ok_or_else(|| Error::new(Code::Invalid, "A screen's pin needs a title.")),
    }
}
