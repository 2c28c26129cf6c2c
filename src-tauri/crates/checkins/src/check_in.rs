//! One check-in, from its gates to its result. Skipped or not, it is one run in the ledger.

use std::{
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::Duration,
};

use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;
use whittle_connections::FaultKind;
use whittle_gate::{Channel, NewRun, RunKind, Usage};
use whittle_items::BotId;
use whittle_runner::{Event, Launch, Runner, Tier, Urgency};
use whittle_store::{Code, Error, Result};

use crate::{
    Bots, CheckIn, Skip, Source, SourceId, gates::Held, history::Ending, look::Look, record::Record, tools::Findings,
};

const TIME_LIMIT: Duration = Duration::from_secs(3 * 60);

/// Cancels a token once its time is up, unless it is dropped first.
pub(crate) struct Timer(JoinHandle<()>, CancellationToken);

impl Timer {
    pub fn start(runner: &Runner<'_>, stop: &CancellationToken, time: Duration) -> Self {
        let rung = CancellationToken::new();
        let tokens = [rung.clone(), stop.clone()];
        let ringing = runner.runtime().spawn(async move {
            tokio::time::sleep(time).await;
            tokens.iter().for_each(CancellationToken::cancel);
        });
        Self(ringing, rung)
    }
}

impl Drop for Timer {
    fn drop(&mut self) {
        self.0.abort();
    }
}

/// The bot starts no other check-in until this is dropped.
struct Claim<'a>(&'a Bots, BotId, CancellationToken);

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.0.running.lock().remove(&self.1);
    }
}

struct Turn<'a> {
    bots: &'a Bots,
    bot: &'a Record,
    begun: &'a CheckIn,
    ending: Ending,
}

impl Bots {
    /// As its schedule comes due.
    pub fn check_in(&self, bot: BotId) -> Result<CheckIn> {
        self.run(bot, false)
    }

    /// It looks even if nothing is new.
    pub fn run_now(&self, bot: BotId) -> Result<CheckIn> {
        self.run(bot, true)
    }

    pub fn stop(&self, bot: BotId) -> Result<()> {
        let idle = format!("{} is not checking in, so there is nothing to stop.", self.name(bot)?);
        self.running.lock().get(&bot).map(CancellationToken::cancel).ok_or_else(|| Error::new(Code::Conflict, idle))
    }

    fn run(&self, id: BotId, by_hand: bool) -> Result<CheckIn> {
        let (bot, claim) = (self.record(id)?, self.claim(id));
        let begun = self.begin(id, by_hand)?;
        let mut turn = Turn { bots: self, bot: &bot, begun: &begun, ending: Ending::default() };
        let held = match &claim {
            Some(Claim(.., stop)) => turn.launch(stop).err(),
            None => Some(Held::Skipped(Skip::AlreadyRunning, "A check-in is already running. Wait for it.".into())),
        };
        if let (None, Some(held)) = (turn.ending.run, &held) {
            let (kind, channel, (app, classification, route, model)) =
                (RunKind::CheckIn, Channel::Ai, Default::default());
            let run = NewRun { kind, title: title(&bot), channel, app, classification, route, model };
            let run = self.parts.gate.ledger.begin(&run)?;
            self.parts.gate.ledger.end(run, Some(&for_ledger(held)))?;
            turn.ending.run = Some(run);
        }
        let ended = self.end(&begun, turn.ending, held)?;
        self.pause_if_signed_out(id)?;
        drop(claim);
        self.announce();
        Ok(ended)
    }

    fn claim(&self, bot: BotId) -> Option<Claim<'_>> {
        let (mut running, stop) = (self.running.lock(), self.stopping.child_token());
        if running.contains_key(&bot) {
            return None;
        }
        running.insert(bot, stop.clone());
        Some(Claim(self, bot, stop))
    }
}

impl Turn<'_> {
    fn launch(&mut self, stop: &CancellationToken) -> Result<(), Held> {
        let bots = self.bots;
        let (sources, cleared) = bots.admit(self.bot, self.begun.by_hand)?;
        let (route, stirred) = (format!("Route {}", cleared.model().route()), AtomicBool::new(true));
        let watch = |event: Event<'_>| {
            stirred.fetch_or(matches!(event, Event::Said(_) | Event::ToolStarted { .. }), Relaxed);
        };
        let launch = Launch {
            kind: RunKind::CheckIn,
            title: title(self.bot),
            app: None,
            conversation: None,
            subject: None,
            cleared,
            tier: Tier::Reader,
            untrusted: false,
            standing: false,
            urgency: Urgency::Background,
            stop,
            watch: &watch,
        };
        let outcome = bots.parts.runs.run(launch, |runner| {
            self.ending.run = Some(runner.run);
            bots.note_run(self.begun.id, runner.run)?;
            let timer = Timer::start(runner, stop, TIME_LIMIT);
            let outcome = self.work(runner, &sources, &stirred).map_err(|held| match held {
                Held::Failed(_) if timer.1.is_cancelled() => {
                    let message = "It was stopped after three minutes. Narrow its focus, or choose a faster model.";
                    Held::Failed(Error::new(Code::Limit, message))
                }
                Held::Skipped(_, text) if self.ending.reached_model => Held::Failed(Error::new(Code::Limit, text)),
                held => held,
            });
            // Ended here, since the runner counts no run that has begun as skipped.
            runner.gate().ledger.end(runner.run, outcome.as_ref().err().map(for_ledger).as_ref())?;
            Ok(outcome)
        })?;
        if matches!(&outcome, Err(Held::Failed(error)) if error.code == Code::Key) {
            self.ending.signed_out.push(route);
        }
        outcome
    }

    fn work(&mut self, runner: &Runner<'_>, sources: &[Source], stirred: &AtomicBool) -> Result<(), Held> {
        let Self { bots, bot, begun, .. } = *self;
        self.ending.notes.extend(sources.iter().filter_map(|source| source.problem.clone()));
        let mut readable: Vec<_> = sources.iter().filter(|source| source.problem.is_none()).cloned().collect();
        let mut news = bots.news(runner, bot, &readable)?;
        // A server that answers with errors may yet answer other reads than the last ones.
        let is_down =
            |source: &Source| news.faults.iter().any(|(id, kind)| *id == source.id && *kind != FaultKind::Tool);
        readable.retain(|source| !is_down(source));
        if readable.is_empty() || !(news.is_new || news.is_new_day || begun.by_hand) {
            self.name_faults(sources, &news.faults);
            return Err(match self.ending.unreached_text() {
                Some(text) => Held::Skipped(Skip::Unreachable, text),
                None => Held::Skipped(Skip::NothingNew, "Nothing new since the last check-in.".into()),
            });
        }
        news.faults.retain(|(_, kind)| *kind != FaultKind::Tool);
        bots.take_from_cap(begun.id)?;

        let findings = Findings::default();
        let look = Look { bots, runner, bot, sources: &readable, findings: &findings, stirred };
        let outcome = look.converse(news.read_from);
        (self.ending.raised, self.ending.cleared) = (findings.raised.get(), findings.cleared.get());
        let faults = [news.faults.clone(), look.unreached()].concat();
        self.name_faults(sources, &faults);
        let is_unread = |it: &&Source| {
            it.id.must_be_read() && !findings.has_read(&it.id) && faults.iter().all(|(id, _)| *id != it.id)
        };
        let unread = readable.iter().filter(|_| outcome.is_ok()).filter(is_unread);
        self.ending.notes.extend(unread.map(|source| format!("The model did not read {}.", source.name)));
        // A request that was turned away cost nothing, while one that was cut off may have.
        let was_used = runner.gate().ledger.run(runner.run)?.usage != Usage::default();
        self.ending.reached_model = was_used || runner.stop.is_cancelled();
        if self.ending.reached_model {
            look.remember(news, begun.at, outcome.is_err())?;
        }
        Ok(outcome?)
    }

    fn name_faults(&mut self, sources: &[Source], faults: &[(SourceId, FaultKind)]) {
        for Source { id, name, .. } in sources {
            self.ending.unreached.extend(faults.iter().any(|(at, _)| at == id).then(|| name.clone()));
            self.ending.signed_out.extend(faults.contains(&(id.clone(), FaultKind::SignedOut)).then(|| name.clone()));
        }
    }
}

fn title(bot: &Record) -> String {
    format!("{}: check-in", bot.name)
}

fn for_ledger(held: &Held) -> Error {
    match held {
        Held::Skipped(_, text) => Error::new(Code::Held, text),
        Held::Failed(error) => error.clone(),
    }
}
