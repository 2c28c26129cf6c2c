//! The way to a notification, for Whittle's own news and for an app's.

use std::{
    collections::HashMap,
    mem,
    sync::{Arc, OnceLock},
    thread,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use whittle_api::Destination;
use whittle_items::Items;
use whittle_locale::line;
use whittle_pings::{Kind, Ping, Pings, Screen};
use whittle_store::{AppId, Code, Error, Result, Store, keychain::Keychain};

use crate::{Desktop, Notice};

const MAX_NAME: usize = 40;
const MAX_TITLE: usize = 120;
const MAX_BODY: usize = 240;
const MINUTE: Duration = Duration::from_secs(60);
const MOST_A_MINUTE: usize = 5;

type Lent = Arc<OnceLock<Box<dyn Desktop>>>;

#[derive(Clone)]
pub(crate) struct Notifier {
    pub(crate) desktop: Lent,
    pub(crate) pings: Arc<Pings>,
    sent: Arc<Sent>,
    /// Each app's last notice in these quiet hours, and how many came before it.
    held: Arc<Mutex<HashMap<AppId, (Notice, usize)>>>,
}

impl Notifier {
    pub(crate) fn open(store: &Arc<Store>) -> Result<Self> {
        let (desktop, items) = (Lent::default(), Arc::new(Items(store.clone())));
        let pings = Pings::open(store.clone(), items, Keychain::System, PingScreen(desktop.clone()))?;
        Ok(Self { desktop, pings, sent: Arc::default(), held: Arc::default() })
    }

    /// For something that has stopped until the person decides.
    pub(crate) fn send(&self, notice: Notice) {
        self.tell(Kind::Question, notice);
    }

    /// It goes wherever the person chose for its kind.
    pub(crate) fn tell(&self, kind: Kind, notice: Notice) {
        self.forward(kind);
        if self.shows(kind) {
            self.show(notice);
        }
    }

    /// To the channels alone.
    pub(super) fn forward(&self, kind: Kind) {
        if let Err(error) = self.pings.forward(kind) {
            tracing::error!(code = ?error.code, "could not pass news on to the channels");
        }
    }

    /// If the settings cannot be read, it is better to tell.
    pub(super) fn shows(&self, kind: Kind) -> bool {
        self.pings.shows(kind).unwrap_or(true)
    }

    /// Whatever the settings, as for the answer to a click. With no desktop it goes nowhere.
    pub(crate) fn show(&self, Notice { title, body, destination }: Notice) {
        if let Some(desktop) = self.desktop.get() {
            desktop.notify(&Notice { title: line(&title, MAX_TITLE), body: line(&body, MAX_BODY), destination });
        }
    }

    /// The app's name leads the title, and there are no buttons, so it cannot pass for a question. It never goes to a
    /// channel, which would be a way out that the app was not granted.
    pub(crate) fn of_app(&self, app: &AppId, name: &str, title: &str, body: &str) -> Result<()> {
        if self.desktop.get().is_none() {
            let message = "Whittle is running with no desktop, so it cannot notify. Run `whittle` to open it.";
            return Err(Error::new(Code::Unavailable, message));
        }
        self.sent.count(app, Instant::now())?;
        let title = format!("{}: {title}", line(name, MAX_NAME));
        let notice = Notice { title, body: body.into(), destination: Destination::App { app: app.clone() } };
        if self.pings.is_quiet()? {
            self.hold(app, notice);
        } else {
            self.show(notice);
        }
        Ok(())
    }

    /// Unlike Whittle's own news, it is not in Needs you, so it is kept until quiet hours end.
    fn hold(&self, app: &AppId, notice: Notice) {
        let mut held = self.held.lock();
        if held.is_empty() {
            let notifier = self.clone();
            thread::spawn(move || notifier.release_after_quiet_hours());
        }
        let earlier = held.get(app).map_or(0, |(_, earlier)| earlier + 1);
        held.insert(app.clone(), (notice, earlier));
    }

    fn release_after_quiet_hours(&self) {
        self.pings.wait_out_quiet_hours();
        let held = mem::take(&mut *self.held.lock());
        for (mut notice, earlier) in held.into_values() {
            if earlier > 0 {
                notice.body = format!("The last of {} in quiet hours. {}", earlier + 1, notice.body);
            }
            self.show(notice);
        }
    }
}

struct PingScreen(Lent);

impl Screen for PingScreen {
    fn is_there(&self) -> bool {
        self.0.get().is_some_and(|desktop| desktop.has_notifications())
    }

    fn show(&self, Ping { title, lines, .. }: &Ping) {
        if let Some(desktop) = self.0.get() {
            let destination = Destination::Address { address: "#/today/needs".into() };
            desktop.notify(&Notice { title: title.clone(), body: lines.join("\n"), destination });
        }
    }
}

/// When each app notified in the last minute.
#[derive(Default)]
struct Sent(Mutex<HashMap<AppId, Vec<Instant>>>);

impl Sent {
    fn count(&self, app: &AppId, now: Instant) -> Result<()> {
        let mut sent = self.0.lock();
        let times = sent.entry(app.clone()).or_default();
        times.retain(|&at| now - at < MINUTE);
        if times.len() == MOST_A_MINUTE {
            let message = format!("An app may notify {MOST_A_MINUTE} times a minute. Put several things in one.");
            return Err(Error::new(Code::Conflict, message));
        }
        times.push(now);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_app_may_notify_only_a_few_times_a_minute() {
        let (sent, now) = (Sent::default(), Instant::now());
        let (loud, quiet) = ("loud".parse().unwrap(), "quiet".parse().unwrap());
        (0..MOST_A_MINUTE).for_each(|_| sent.count(&loud, now).unwrap());
        assert_eq!(sent.count(&loud, now).unwrap_err().code, Code::Conflict);
        sent.count(&quiet, now).unwrap();
        sent.count(&loud, now + MINUTE).unwrap();
    }
}
