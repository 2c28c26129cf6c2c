//! Runs each app's reminders when their answer can have changed: after a write, on a new day and at a set time.

use std::{
    collections::{HashMap, HashSet},
    mem,
    sync::{Arc, mpsc},
    thread,
    time::{Duration, Instant},
};

use jiff::{Timestamp, ZonedDateTime};
use parking_lot::{Condvar, Mutex};
use whittle_api::Presence;
use whittle_apps::{App, Apps, reminders::Findings};
use whittle_items::{
    Items,
    reminders::{Reminder, Reminding, Row},
};
use whittle_runner::Trust;
use whittle_store::{AppId, Change, Error, Result, Store};
use whittle_tools::trust_of;

use crate::{Host, contained};

/// The first look waits until the window has been painted.
const FIRST_PAUSE: Duration = Duration::from_secs(2);
/// A burst of writes is looked at once.
const SETTLE: Duration = Duration::from_millis(200);
/// A timer stops while the machine sleeps, and knows nothing of a clock or a zone that changes.
const LOOK_AT_CLOCK: Duration = Duration::from_secs(60);
/// An app that is busy with a long import does not keep the host from stopping.
const GRACE: Duration = Duration::from_secs(2);
const RETRY: Duration = Duration::from_secs(15 * 60);

pub struct Reminders {
    store: Arc<Store>,
    apps: Arc<Apps>,
    items: Items,
    news: Mutex<News>,
    stir: Condvar,
    /// Each app that has a reminder. It is held for a whole round.
    looks: Mutex<HashMap<AppId, Option<Look>>>,
}

#[derive(Default)]
struct News {
    /// The apps that have a reminder, unless the list of apps has changed since.
    watched: Option<HashSet<AppId>>,
    written: HashSet<AppId>,
}

/// An app's last answer, which holds until `next` unless the app is written to.
struct Look {
    at: ZonedDateTime,
    next: Timestamp,
}

impl Look {
    fn holds(&self, now: &ZonedDateTime) -> bool {
        (self.at.timestamp()..self.next).contains(&now.timestamp()) && self.at.offset() == now.offset()
    }
}

/// A transient host follows only what is written through it, so that a command starts no other app.
pub(crate) fn start(host: &Arc<Host>) {
    let (host, keeps_time) = (host.clone(), host.presence != Presence::Transient);
    thread::spawn(move || {
        thread::sleep(if keeps_time { FIRST_PAUSE } else { Duration::ZERO });
        while let Ok(turn) = host.lifetime.turn() {
            let started = Instant::now();
            // A failure is logged, and the app is looked at again in the next round.
            let _ = contained("reminders", || host.reminders.round(keeps_time));
            drop(turn);
            // Slow queries leave their app free most of the time, however often it is written to.
            let rest = (started.elapsed() * 4).min(LOOK_AT_CLOCK);
            host.reminders.wait(keeps_time, started + rest);
        }
    });
}

impl Reminders {
    pub fn new(store: Arc<Store>, apps: Arc<Apps>, items: Items) -> Arc<Self> {
        let (news, stir, looks) = Default::default();
        let reminders = Arc::new(Self { store, apps, items, news, stir, looks });
        let weak = Arc::downgrade(&reminders);
        reminders.store.changes.listen(move |change| weak.upgrade().map(|reminders| reminders.hear(change)).is_some());
        reminders
    }

    /// Brings every app's items up to date. It runs only the reminders whose answer can have changed.
    pub fn do_due(&self) -> Result<()> {
        self.round(true)
    }

    /// Follows the last writes before the host stops. A row that stopped matching must be seen to have, or hiding it
    /// would also hide the next time that it falls due.
    pub(crate) fn finish(self: &Arc<Self>) {
        let (reminders, (done, finished)) = (self.clone(), mpsc::channel());
        thread::spawn(move || done.send(contained("reminders", || reminders.round(false))).is_ok());
        let _ = finished.recv_timeout(GRACE);
    }

    /// How long nothing can fall due. With no reminder anywhere, that is for good.
    pub fn pause_for(&self) -> Option<Duration> {
        let now = self.store.clock.now();
        let until = |look: &Look| Duration::try_from(look.next.duration_since(now)).unwrap_or_default();
        self.looks.lock().values().map(|look| look.as_ref().map_or(LOOK_AT_CLOCK, until)).min()
    }

    fn hear(&self, change: &Change) {
        let mut news = match change {
            Change::Apps | Change::AppData { .. } => self.news.lock(),
            _ => return,
        };
        match change {
            Change::AppData { app } if news.watched.as_ref().is_some_and(|watched| !watched.contains(app)) => return,
            Change::AppData { app } => drop(news.written.insert(app.clone())),
            _ => news.watched = None,
        }
        self.stir.notify_one();
    }

    /// Until a set time, or until there is news and `rested` has passed.
    fn wait(&self, keeps_time: bool, rested: Instant) {
        let pause = self.pause_for().filter(|_| keeps_time).map(|pause| pause.min(LOOK_AT_CLOCK));
        let due = pause.map(|pause| Instant::now() + pause);
        let (mut news, is_calm) =
            (self.news.lock(), |news: &mut News| news.watched.is_some() && news.written.is_empty());
        match due {
            Some(due) => drop(self.stir.wait_while_until(&mut news, is_calm, due)),
            None => self.stir.wait_while(&mut news, is_calm),
        }
        drop(news);
        let settled = rested.max(Instant::now() + SETTLE);
        thread::sleep(due.map_or(settled, |due| due.min(settled)).saturating_duration_since(Instant::now()));
    }

    fn round(&self, keeps_time: bool) -> Result<()> {
        let mut looks = self.looks.lock();
        let written = self.take_news(&mut looks)?;
        let now = self.store.clock.local();
        let mut outcome = Ok(());
        for (app, look) in looks.iter_mut() {
            if written.contains(app) || (keeps_time && !look.as_ref().is_some_and(|look| look.holds(&now))) {
                *look = None;
                outcome = outcome.and(self.look_at(app).map(|new| *look = Some(new)));
            }
        }
        outcome
    }

    /// Gives the apps that were written to. Which have a reminder is in their listings, so knowing it opens none.
    fn take_news(&self, looks: &mut HashMap<AppId, Option<Look>>) -> Result<HashSet<AppId>> {
        let mut news = self.news.lock();
        let written = mem::take(&mut news.written);
        if news.watched.is_some() {
            return Ok(written);
        }
        // Set first, so that a change while the list is read asks for it again.
        news.watched = Some(looks.keys().cloned().collect());
        drop(news);
        let reminding = self.apps.list()?.into_iter().filter(|app| !app.offers.reminders.is_empty());
        *looks = reminding.map(|app| (app.id.clone(), looks.remove(&app.id).flatten())).collect();
        if let Some(watched) = &mut self.news.lock().watched {
            *watched = looks.keys().cloned().collect();
        }
        self.items.keep_reminders_of(&looks.keys().collect::<Vec<_>>())?;
        Ok(written)
    }

    fn look_at(&self, id: &AppId) -> Result<Look> {
        let (app, at) = (self.apps.get(id)?, self.store.clock.local());
        let findings = self.apps.reminders(id).unwrap_or_else(|error| all_failed(&app, &error));
        let tomorrow = at.tomorrow().and_then(|day| day.start_of_day()).map_or(Timestamp::MAX, |day| day.timestamp());
        let next = findings.iter().filter_map(|findings| match &findings.found {
            Ok(found) => found.next,
            Err(_) => at.timestamp().checked_add(RETRY).ok(),
        });
        let next = next.fold(tomorrow, Timestamp::min);
        let (untrusted, reminders) =
            (trust_of(&self.apps, &app) == Trust::Untrusted, findings.into_iter().map(reminder).collect());
        self.items.remind(&Reminding { app: app.id, app_name: app.name, untrusted, reminders })?;
        Ok(Look { at, next })
    }
}

/// For an app that cannot even be opened.
fn all_failed(app: &App, error: &Error) -> Vec<Findings> {
    let failed = |(name, description): &(String, String)| Findings {
        name: name.clone(),
        description: description.clone(),
        found: Err(error.clone()),
    };
    app.offers.reminders.iter().map(failed).collect()
}

fn reminder(Findings { name, description, found }: Findings) -> Reminder {
    let rows = found.map(|found| {
        let rows = found.due.into_iter().map(|row| Row {
            key: row.key,
            title: row.title,
            why: row.why,
            link: row.link,
            set_for: row.set_for.map(Timestamp::as_millisecond),
        });
        rows.collect()
    });
    Reminder { name, description, rows }
}
