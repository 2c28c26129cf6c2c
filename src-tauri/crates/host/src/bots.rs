//! How the person hears that Whittle has paused a bot.

use whittle_api::{Destination, Need, NeedSubject, Severity};
use whittle_checkins::OnPause;
use whittle_store::Result;

use crate::{Host, Notice, notices::Notifier};

pub(crate) fn notify_of_pause(notifier: Notifier) -> OnPause {
    Box::new(move |bot, name, reason| {
        let destination = Destination::Address { address: format!("#/agents/bots/{}", bot.0) };
        notifier.send(Notice { title: paused(name), body: reason.into(), destination });
    })
}

pub(crate) fn needs(host: &Host) -> Result<Vec<Need>> {
    let need = |(bot, name, detail): (_, String, _)| Need {
        severity: Severity::NeedsYou,
        title: paused(&name),
        detail,
        subject: NeedSubject::Bot { bot, name },
    };
    Ok(host.bots.halted()?.into_iter().map(need).collect())
}

fn paused(name: &str) -> String {
    format!("“{name}” is paused")
}
