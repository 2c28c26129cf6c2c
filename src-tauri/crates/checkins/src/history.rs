//! What became of each check-in, and a bot's numbers.

use jiff::Span;
use rusqlite::{Params, Row, params};
use serde_json::{Value, json};
use whittle_costs::Cost;
use whittle_items::BotId;
use whittle_locale::counted;
use whittle_store::{Code, Error, Result, RunId};

use crate::{Bots, CheckIn, Numbers, Outcome, Skip, Tally, gates::Held};

const SPANS: [u32; 2] = [7, 30];
const KEPT_DAYS: u32 = 31;
const SIGNED_OUT_TO_PAUSE: usize = 3;

/// What a check-in has to report, however it ends.
#[derive(Default)]
pub(crate) struct Ending {
    pub run: Option<RunId>,
    pub reached_model: bool,
    pub raised: u32,
    pub cleared: u32,
    pub unreached: Vec<String>,
    /// The connections, or the route, that turned a key away.
    pub signed_out: Vec<String>,
    pub notes: Vec<String>,
}

impl Ending {
    pub fn unreached_text(&self) -> Option<String> {
        let names = Some(self.unreached.join(" or ")).filter(|names| !names.is_empty())?;
        Some(format!("Couldn't reach {names}. The next check-in will try again."))
    }

    fn result(&self, held: Option<Held>) -> (Outcome, Option<Skip>, String) {
        let count = |verb, count| format!("{verb} {}.", counted(count, "item"));
        let (outcome, skip, first) = match held {
            Some(Held::Skipped(skip, text)) => (Outcome::Skipped, Some(skip), Some(text)),
            Some(Held::Failed(error)) if error.code == Code::Cancelled => (Outcome::Stopped, None, Some(error.message)),
            Some(Held::Failed(error)) => (Outcome::Failed, None, Some(error.message)),
            None if self.raised > 0 => (Outcome::Raised, None, None),
            // It can only say that nothing needs the person if it saw everything.
            None if self.unreached.is_empty() && self.notes.is_empty() => {
                (Outcome::Quiet, None, Some("Nothing needs you.".into()))
            }
            None => (Outcome::Quiet, None, Some("Nothing was raised.".into())),
        };
        let mut sentences = Vec::from_iter(first);
        sentences.extend((self.raised > 0).then(|| count("Raised", self.raised)));
        sentences.extend((self.cleared > 0).then(|| count("Cleared", self.cleared)));
        sentences.extend(self.unreached_text().filter(|_| skip != Some(Skip::Unreachable)));
        sentences.extend(self.notes.iter().cloned());
        (outcome, skip, sentences.join(" "))
    }
}

impl Bots {
    /// Newest first.
    pub fn history(&self, bot: BotId) -> Result<Vec<CheckIn>> {
        self.record(bot)?;
        self.check_ins("bot = ? order by id desc limit 200", [bot.0])
    }

    pub fn numbers(&self, bot: BotId) -> Result<Vec<Numbers>> {
        self.record(bot)?;
        SPANS.into_iter().map(|days| self.numbers_for(bot, days)).collect()
    }

    /// One that was turned away by another does not hide that one's result.
    pub(crate) fn last(&self, bot: BotId) -> Result<Option<CheckIn>> {
        let latest =
            "bot = ? and ifnull(skip, '') not in ('already_running', 'too_soon') order by at desc, id desc limit 1";
        Ok(self.check_ins(latest, [bot.0])?.pop())
    }

    /// When the first of the last `days` began, today being one of them.
    pub(crate) fn start_of_last(&self, days: u32) -> Result<i64> {
        let first = self.store.clock.local().saturating_sub(Span::new().days(days - 1)).start_of_day();
        let first =
            first.map_err(|cause| Error::new(Code::Internal, format!("The clock is out of range: {cause}.")))?;
        Ok(first.timestamp().as_millisecond())
    }

    pub(crate) fn begin(&self, bot: BotId, by_hand: bool) -> Result<CheckIn> {
        let id = self.store.db.lock().query_row(
            "insert into check_ins (bot, at, by_hand, outcome, text) values (?, ?, ?, ?, 'Checking in…') returning id",
            params![bot.0, self.store.clock.now_ms(), by_hand, Outcome::Running],
            |row| row.get(0),
        )?;
        self.announce();
        self.check_in_numbered(id)
    }

    /// The bot whose check-in a run was, unless it has been removed.
    pub fn of_run(&self, run: RunId) -> Result<Option<BotId>> {
        let db = self.store.db.lock();
        let bot: Option<u32> =
            db.query_row("select max(bot) from check_ins where run = ?", [run.0], |row| row.get(0))?;
        Ok(bot.map(BotId))
    }

    pub(crate) fn note_run(&self, check_in: u32, run: RunId) -> Result<()> {
        Ok(self.store.db.lock().execute("update check_ins set run = ? where id = ?", [run.0, check_in]).map(drop)?)
    }

    pub(crate) fn end(&self, begun: &CheckIn, ending: Ending, held: Option<Held>) -> Result<CheckIn> {
        let (outcome, skip, text) = ending.result(held);
        let Ending { run, reached_model, raised, cleared, unreached, signed_out, .. } = ending;
        let cost = run.filter(|_| reached_model).map(|run| self.parts.costs.of_run(run)).transpose()?;
        let (run, cost, oldest) = (run.map(|run| run.0), cost.map(|cost| json!(cost)), self.start_of_last(KEPT_DAYS)?);
        let (unreached, signed_out) = (json!(unreached), json!(signed_out));
        self.store.db.lock().execute(
            "update check_ins set run = ?, outcome = ?, skip = ?, text = ?, reached_model = ?, raised = ?, cleared = ?,
               unreached = ?, signed_out = ?, cost = ? where id = ?",
            params![run, outcome, skip, text, reached_model, raised, cleared, unreached, signed_out, cost, begun.id],
        )?;
        let prune = "delete from check_ins as old where at < ? and (bot not in (select id from bots)
                       or exists (select 1 from check_ins where bot = old.bot and id > old.id))";
        self.store.db.lock().execute(prune, [oldest])?;
        self.check_in_numbered(begun.id)
    }

    /// Those that were under way when the host last ended. Their windows are still open.
    pub(crate) fn close_crashed(&self) -> Result<()> {
        for begun in self.check_ins("outcome = 'running'", [])? {
            let select =
                "select reached_model, (select count(*) from items where run = c.run) from check_ins c where id = ?";
            let (reached_model, raised) =
                self.store.db.lock().query_row(select, [begun.id], |row| Ok((row.get(0)?, row.get(1)?)))?;
            let error = Error::new(
                Code::Internal,
                "Whittle stopped before this finished. The next check-in reads it all again.",
            );
            self.end(
                &begun,
                Ending { run: begun.run, reached_model, raised, ..Ending::default() },
                Some(Held::Failed(error)),
            )?;
        }
        Ok(())
    }

    /// Only check-ins that got as far as using a key count, for or against.
    pub(crate) fn pause_if_signed_out(&self, bot: BotId) -> Result<()> {
        let (editing, db) = (self.editing.lock(), self.store.db.lock());
        let last: Vec<Option<String>> = db
            .prepare_cached(
                "select signed_out ->> 0 from check_ins where bot = ? and outcome != 'running'
                   and ifnull(skip, 'unreachable') in ('unreachable', 'nothing_new') order by id desc limit ?",
            )?
            .query_map([bot.0, SIGNED_OUT_TO_PAUSE as u32], |row| row.get(0))?
            .collect::<Result<_, _>>()?;
        let names: Vec<_> = last.into_iter().flatten().collect();
        if names.len() < SIGNED_OUT_TO_PAUSE {
            return Ok(());
        }
        let reason =
            format!("{} refused Whittle three times in a row. Sign in or mend its key, then resume the bot.", names[0]);
        let pause = "update bots set paused = true, pause_reason = ? where id = ? and not paused";
        let is_paused = db.execute(pause, params![reason, bot.0])? > 0;
        drop((db, editing));
        if is_paused {
            (self.parts.on_pause)(bot, &self.name(bot)?, &reason);
        }
        Ok(())
    }

    fn numbers_for(&self, bot: BotId, days: u32) -> Result<Numbers> {
        let since = self.start_of_last(days)?;
        let (items, span) = (self.items.counts(bot, since)?, [bot.0.into(), since]);
        let db = self.store.db.lock();
        let tally = |row: &Row<'_>| {
            let (outcome, skip) = (row.get(0)?, row.get(1)?);
            Ok(Tally { outcome, skip, label: label(outcome, skip).into(), count: row.get(2)? })
        };
        let runs =
            "select outcome, skip, count(*) from check_ins where bot = ? and at >= ? group by 1, 2 order by 3 desc";
        let runs = db.prepare_cached(runs)?.query_map(span, tally)?.collect::<Result<_, _>>()?;
        let mut costs =
            db.prepare_cached("select cost from check_ins where bot = ? and at >= ? and cost is not null")?;
        let costs: Vec<Value> = costs.query_map(span, |row| row.get(0))?.collect::<Result<_, _>>()?;
        let reached_model = costs.len() as u32;
        let cost = costs.into_iter().map(serde_json::from_value::<Cost>).sum::<Result<_, _>>()?;
        Ok(Numbers { days, runs, reached_model, items, cost })
    }

    fn check_in_numbered(&self, id: u32) -> Result<CheckIn> {
        let found = self.check_ins("id = ?", [id])?.pop();
        found.ok_or_else(|| Error::new(Code::Internal, "A check-in is missing from its history."))
    }

    fn check_ins(&self, condition: &str, values: impl Params) -> Result<Vec<CheckIn>> {
        let select =
            format!("select *, (select id from runs where id = c.run) as kept from check_ins c where {condition}");
        let read = |row: &Row<'_>| {
            Ok(CheckIn {
                id: row.get("id")?,
                bot: BotId(row.get("bot")?),
                run: row.get::<_, Option<u32>>("kept")?.map(RunId),
                at: row.get("at")?,
                by_hand: row.get("by_hand")?,
                outcome: row.get("outcome")?,
                skip: row.get("skip")?,
                text: row.get("text")?,
                raised: row.get("raised")?,
                cleared: row.get("cleared")?,
                unreached: serde_json::from_value(row.get("unreached")?).unwrap_or_default(),
            })
        };
        Ok(self.store.db.lock().prepare_cached(&select)?.query_map(values, read)?.collect::<Result<_, _>>()?)
    }
}

fn label(outcome: Outcome, skip: Option<Skip>) -> &'static str {
    match (outcome, skip) {
        (_, Some(Skip::AllOff)) => "Skipped: all check-ins off",
        (_, Some(Skip::Paused)) => "Skipped: paused",
        (_, Some(Skip::DailyCap)) => "Skipped: daily cap",
        (_, Some(Skip::Budget)) => "Skipped: budget spent",
        (_, Some(Skip::NothingToRead)) => "Skipped: nothing to read",
        (_, Some(Skip::RouteForbidden)) => "Skipped: route forbidden",
        (_, Some(Skip::RouteUnavailable)) => "Skipped: route unavailable",
        (_, Some(Skip::AlreadyRunning)) => "Skipped: already running",
        (_, Some(Skip::TooSoon)) => "Skipped: too soon",
        (_, Some(Skip::NothingNew)) => "Skipped: nothing new",
        (_, Some(Skip::Unreachable)) => "Skipped: source unreachable",
        (Outcome::Running, _) => "Running",
        (Outcome::Raised, _) => "Raised something",
        (Outcome::Quiet, _) => "Quiet",
        (Outcome::Skipped, _) => "Skipped",
        (Outcome::Failed, _) => "Failed",
        (Outcome::Stopped, _) => "Stopped",
    }
}
