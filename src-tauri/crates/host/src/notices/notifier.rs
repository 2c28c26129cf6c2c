//! The way to a notification, for Whittle's own news and for an app's.

use std::{
    collections::HashMap,
    sync::{Arc, OnceLock},
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use whittle_api::Destination;
use whittle_store::{AppId, Code, Error, Result};

use crate::{Desktop, Notice, desktop::text::line};

const MAX_NAME: usize = 40;
const MAX_TITLE: usize = 120;
const MAX_BODY: usize = 240;
const MOST_A_MINUTE: usize = 5;

#[derive(Clone, Default)]
pub(crate) struct Notifier {
    pub(crate) desktop: Arc<OnceLock<Box<dyn Desktop>>>,
    sent: Arc<Mutex<HashMap<AppId, Vec<Instant>>>>,
}

impl Notifier {
    /// With no desktop it goes nowhere.
    pub(crate) fn send(&self, Notice { title, body, destination }: Notice) {
        if let Some(desktop) = self.desktop.get() {
            desktop.notify(&Notice { title: line(&title, MAX_TITLE), body: line(&body, MAX_BODY), destination });
        }
    }

    /// The app's name leads the title, and there are no buttons, so it cannot pass for a question.
    pub(crate) fn of_app(&self, app: &AppId, name: &str, title: &str, body: &str) -> Result<()> {
        if self.desktop.get().is_none() {
            let message = "Whittle is running with no desktop, so it cannot notify. Run `whittle` to open it.";
            return Err(Error::new(Code::Unavailable, message));
        }
        self.count(app, Instant::now())?;
        let title = format!("{}: {title}", line(name, MAX_NAME));
        self.send(Notice { title, body: body.into(), destination: Destination::App { app: app.clone() } });
        Ok(())
    }

    fn count(&self, app: &AppId, now: Instant) -> Result<()> {
        let mut sent = self.sent.lock();
        let times = sent.entry(app.clone()).or_default();
        times.retain(|&at| now - at < Duration::from_secs(60));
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
        let (notifier, now) = (Notifier::default(), Instant::now());
        let (loud, quiet) = ("loud".parse().unwrap(), "quiet".parse().unwrap());
        (0..MOST_A_MINUTE).for_each(|_| notifier.count(&loud, now).unwrap());
        assert_eq!(notifier.count(&loud, now).unwrap_err().code, Code::Conflict);
        notifier.count(&quiet, now).unwrap();
        notifier.count(&loud, now + Duration::from_secs(60)).unwrap();
    }
}
