//! The gates that need no run: settings, the day's cap, the sources, the route and the budget.

use whittle_models::Cleared;
use whittle_runner::Urgency;
use whittle_store::{Code, Error, Result};

use crate::{Bots, Settings, Skip, Source, record::Record, sources};

const MOST_A_DAY: u32 = 1000;
/// How long Run now waits after a check-in that reached the model.
const REST_MS: i64 = 10 * 60_000;

/// Why a check-in did not run to its end.
pub(crate) enum Held {
    Skipped(Skip, String),
    Failed(Error),
}

impl From<Error> for Held {
    fn from(error: Error) -> Self {
        if error.code == Code::Held { Self::Skipped(Skip::Budget, error.message) } else { Self::Failed(error) }
    }
}

impl Bots {
    pub fn settings(&self) -> Result<Settings> {
        let select = "select is_on, daily_cap, (select count(*) from check_ins where at >= ? and reached_model)
                      from check_in_settings";
        let read = |row: &rusqlite::Row<'_>| {
            Ok(Settings { is_on: row.get(0)?, daily_cap: row.get(1)?, used_today: row.get(2)? })
        };
        Ok(self.store.db.lock().query_row(select, [self.start_of_last(1)?], read)?)
    }

    pub fn change_settings(&self, is_on: Option<bool>, daily_cap: Option<u32>) -> Result<Settings> {
        if daily_cap.is_some_and(|cap| !(1..=MOST_A_DAY).contains(&cap)) {
            let message = "The daily cap is 1 to 1,000 check-ins. For none, turn check-ins off.";
            return Err(Error::new(Code::Invalid, message).on_field("dailyCap"));
        }
        let update = "update check_in_settings set is_on = ifnull(?, is_on), daily_cap = ifnull(?, daily_cap)";
        self.store.db.lock().execute(update, rusqlite::params![is_on, daily_cap])?;
        self.announce();
        self.settings()
    }

    /// Gives the bot's sources, and leave to send them to its model.
    pub(crate) fn admit(&self, bot: &Record, by_hand: bool) -> Result<(Vec<Source>, Cleared), Held> {
        let skip = |skip, text: &str| Held::Skipped(skip, text.into());
        let settings = self.settings()?;
        if !settings.is_on {
            return Err(skip(Skip::AllOff, "All check-ins are off. Turn them on to let bots look again."));
        }
        if bot.paused {
            return Err(skip(Skip::Paused, &format!("{} is paused. Resume it to let it look again.", bot.name)));
        }
        if settings.used_today >= settings.daily_cap {
            return Err(capped(settings));
        }
        let sources = self.watched(&bot.sources)?;
        if sources.iter().all(|source| source.problem.is_some()) {
            let problem = sources.first().and_then(|source| source.problem.as_deref());
            let next = problem.unwrap_or("Give it an app or a connection to watch.");
            return Err(skip(Skip::NothingToRead, &format!("It has nothing that it can read. {next}")));
        }
        let (model, earlier) = (bot.model.as_ref(), bot.confirmation.as_ref());
        let cleared = self.parts.models.resume(model, sources::classification(&sources), earlier, false);
        let cleared = cleared.map_err(|error| match error.code {
            Code::Denied | Code::Unconfirmed => Held::Skipped(Skip::RouteForbidden, error.message),
            _ => Held::Skipped(Skip::RouteUnavailable, error.message),
        })?;
        if let Some(alert) = self.parts.costs.hold(Urgency::Background, &cleared)? {
            return Err(Held::Skipped(Skip::Budget, alert.to_string()));
        }
        if by_hand && let Some(minutes) = self.rest_left(bot)? {
            let wait = if minutes == 1 { "a minute".into() } else { format!("{minutes} minutes") };
            let text = format!("A check-in reached the model less than ten minutes ago. Try again in {wait}.");
            return Err(Held::Skipped(Skip::TooSoon, text));
        }
        Ok((sources, cleared))
    }

    /// Takes one of the day's check-ins in one statement, as several bots come due together.
    pub(crate) fn take_from_cap(&self, check_in: u32) -> Result<(), Held> {
        let take =
            "update check_ins set reached_model = true where id = ? and (select daily_cap from check_in_settings)
                      > (select count(*) from check_ins where at >= ? and reached_model)";
        let today = self.start_of_last(1)?;
        let taken = self.store.db.lock().execute(take, [check_in.into(), today]).map_err(Error::from)?;
        if taken == 0 { Err(capped(self.settings()?)) } else { Ok(()) }
    }

    fn rest_left(&self, bot: &Record) -> Result<Option<u64>> {
        let now = self.store.clock.now_ms();
        let select = "select max(at) from check_ins where bot = ? and at > ? and at <= ? and reached_model";
        let last: Option<i64> =
            self.store.db.lock().query_row(select, [bot.id.0.into(), now - REST_MS, now], |row| row.get(0))?;
        Ok(last.map(|at| (at + REST_MS - now).unsigned_abs().div_ceil(60_000)))
    }
}

fn capped(Settings { daily_cap, .. }: Settings) -> Held {
    let text = format!("The daily cap of {daily_cap} is reached. Check-ins go on tomorrow, or once you raise it.");
    Held::Skipped(Skip::DailyCap, text)
}
