//! The model's part of a check-in: one fresh conversation, and what is remembered of it.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use whittle_connections::FaultKind;
use whittle_models::RouteKind;
use whittle_runner::{Conversation, Halt, Runner, Talk, Toolbox, Trust};
use whittle_store::{Code, Error, Result};
use whittle_tools::AppTools;

use crate::{
    Bots, Source, SourceId,
    news::{Left, News},
    prompt,
    record::Record,
    sources,
    tools::{Findings, MOST_ITEMS, Raiser, app_read_by},
};

const MOST_STEPS: u32 = 20;

pub(crate) struct Look<'a> {
    pub bots: &'a Bots,
    pub runner: &'a Runner<'a>,
    pub bot: &'a Record,
    /// Those that it can read now.
    pub sources: &'a [Source],
    pub findings: &'a Findings,
    /// Set whenever the model says or calls anything.
    pub stirred: &'a AtomicBool,
}

impl Look<'_> {
    pub fn converse(&self, read_from: i64) -> Result<()> {
        let &Self { bots, runner, bot, sources, findings, stirred } = self;
        let known = bots.items.known_to(bot.id, runner.classification())?;
        let is_untrusted = known.items.iter().any(|item| item.untrusted);
        runner.reads(runner.classification(), if is_untrusted { Trust::Untrusted } else { Trust::Trusted })?;

        let (scope, apps) = (sources::scope(sources), AppTools(bots.parts.apps.clone()));
        let mut tools: Vec<_> =
            apps.tools(runner, &scope)?.into_iter().map(|it| findings.track(it, app_read_by)).collect();
        let (workbench, read_by) =
            (&bots.parts.workbench, |tool: &str, input: &_| bots.parts.workbench.read_by(tool, input, sources));
        tools.extend(workbench.tools(runner, &scope)?.into_iter().map(|tool| findings.track(tool, read_by)));
        tools.extend(Raiser { bots, runner, bot: bot.id, sources, findings }.tools());
        let hear = |used: whittle_connections::Used<'_>| findings.hear(used);
        let tools: Vec<_> =
            tools.into_iter().chain(bots.parts.connections.tools_heard(runner, &scope, &hear)?).collect();

        // An empty reply after reads is an answer, and asking for words would only cost more.
        let (has_read, is_over) = (|| !findings.results.borrow().is_empty(), AtomicBool::new(false));
        let news = || {
            let is_empty = !stirred.swap(false, Relaxed) && runner.cleared().kind() != RouteKind::ClaudeCode;
            is_over.store(is_empty && has_read(), Relaxed);
            if is_over.load(Relaxed) { Err(Error::new(Code::Cancelled, "It has no more to say.")) } else { Ok(None) }
        };
        let talk = Talk { system: prompt::SYSTEM, tools: &tools, steps: MOST_STEPS, news: &news, save: &|_| Ok(()) };
        let opening = prompt::opening(bot, sources, &known, &bots.store.clock.local(), read_from);
        match runner.converse(&talk, &mut Conversation::new(opening)) {
            Ok(_) => Ok(()),
            Err(_) if is_over.load(Relaxed) => Ok(()),
            Err(Halt::Silent) if has_read() => Ok(()),
            // It kept trying a source that is down, which the result names.
            Err(Halt::SameFailure) if !self.unreached().is_empty() => Ok(()),
            Err(halt) => Err(halt.into()),
        }
    }

    /// The connections that broke off, or gave nothing but errors.
    pub fn unreached(&self) -> Vec<(SourceId, FaultKind)> {
        let mut faults = self.findings.faults.borrow().clone();
        faults.retain(|(source, kind)| *kind != FaultKind::Tool || !self.findings.has_read(source));
        faults
    }

    /// Stores what the next check-in compares with. The window moves to `began` only if nothing can have been missed.
    pub fn remember(&self, News { mut seen, is_new, .. }: News, began: i64, failed: bool) -> Result<()> {
        let reads = self.findings.reads.take();
        seen.reads.retain(|old| reads.iter().all(|new| new.connection != old.connection));
        seen.reads.extend(reads);
        seen.left = match (failed, seen.left) {
            _ if self.findings.raised.get() >= MOST_ITEMS => Left::More,
            (true, Left::Nothing | Left::More) if is_new => Left::Retry,
            _ => Left::Nothing,
        };
        let has_read_all = self.bot.sources.iter().all(|it| !it.must_be_read() || self.findings.has_read(it));
        let is_whole = has_read_all && !failed && seen.left == Left::Nothing && self.unreached().is_empty();
        self.bots.remember(self.bot.id, &seen, is_whole.then_some(began))
    }
}
