//! `whittle pings`: where the person is told, and when.

use std::{collections::BTreeSet, process::ExitCode};

use clap::Subcommand;
use whittle_api::commands::*;
use whittle_pings::{Channel, Delivery, Kind, Outcome, QuietHours, Service, Settings};
use whittle_store::{Result, Root};

use crate::{
    args::word,
    grants::read_key,
    launch::reach,
    output::{Output, table},
    text,
};

#[derive(Subcommand)]
pub(crate) enum PingVerb {
    /// Show where notifications go and when, or change it
    Pings {
        #[command(subcommand)]
        action: Option<Action>,
    },
}

#[derive(Subcommand)]
pub(crate) enum Action {
    /// Set quiet hours, such as `22:00 07:00`
    Quiet {
        #[arg(required_unless_present = "off", requires = "until")]
        from: Option<String>,
        until: Option<String>,
        #[arg(long, conflicts_with = "from")]
        off: bool,
    },
    /// Send a kind to the desktop, or to a channel
    On(Choice),
    /// Stop sending a kind to the desktop, or to a channel
    Off(Choice),
    /// Add a phone or a chat. Its address is read from standard input, and kept in the keychain
    Add {
        name: String,
        /// ntfy, slack or teams
        #[arg(value_parser = word::<Service>)]
        service: Service,
        /// Read an ntfy access token too, from the next line
        #[arg(long)]
        token: bool,
    },
    /// Remove a channel, and forget its address
    Remove { channel: String },
    /// Send a test message to a channel
    Test { channel: String },
    /// Show what was sent where, and what came of it
    Log,
}

#[derive(clap::Args)]
pub(crate) struct Choice {
    /// approval, question, finished or ping
    #[arg(value_parser = word::<Kind>)]
    kind: Kind,
    #[arg(long)]
    channel: Option<String>,
}

/// A change ends by showing the settings as they now are.
pub(crate) fn run(root: &Root, PingVerb::Pings { action }: PingVerb, output: Output) -> Result<ExitCode> {
    let mut host = reach(root)?;
    match action {
        None => {}
        Some(Action::Quiet { from, until, .. }) => {
            host.call(SetQuietHours { hours: from.zip(until).map(|(from, until)| QuietHours { from, until }) })?;
        }
        Some(Action::On(Choice { kind, channel })) => host.call(SetPingKind { channel, kind, on: true })?,
        Some(Action::Off(Choice { kind, channel })) => host.call(SetPingKind { channel, kind, on: false })?,
        Some(Action::Add { name, service, token }) => {
            let address = read_key(&format!("The {service} address"))?;
            let token = token.then(|| read_key("The access token")).transpose()?;
            host.call(AddPingChannel { name, service, address, token })?;
        }
        Some(Action::Remove { channel }) => host.call(RemovePingChannel { channel })?,
        Some(Action::Test { channel }) => {
            let test = host.call(TestPingChannel { channel })?;
            let as_text = |test: &Delivery| format!("{}  {}", status(test.outcome), test.note);
            return output.report(&test, as_text, test.outcome == Outcome::Sent);
        }
        Some(Action::Log) => return output.done(&host.call(GetPingLog {})?, |deliveries| log(deliveries)),
    }
    output.done(&host.call(GetPingSettings {})?, settings)
}

fn settings(Settings { quiet, desktop, channels }: &Settings) -> String {
    let quiet = match quiet {
        Some(QuietHours { from, until }) => format!("Quiet hours are {from} to {until}."),
        None => "There are no quiet hours.".into(),
    };
    let here = vec!["Desktop".into(), "system notifications".into(), kinds(desktop), String::new()];
    let row = |Channel { name, service, site, kinds: chosen, last }: &Channel| {
        let last = last.as_ref().map_or(text::NOT_RUN, |last| status(last.outcome));
        vec![name.clone(), format!("{service} at {site}"), kinds(chosen), last.into()]
    };
    format!("{quiet}\n{}", table([here].into_iter().chain(channels.iter().map(row))))
}

fn kinds(kinds: &BTreeSet<Kind>) -> String {
    let words: Vec<_> = kinds.iter().map(|kind| format!("{kind:?}").to_lowercase()).collect();
    if words.is_empty() { "nothing".into() } else { words.join(", ") }
}

fn log(deliveries: &[Delivery]) -> String {
    if deliveries.is_empty() {
        return "Nothing has been sent yet.".into();
    }
    table(deliveries.iter().map(|Delivery { at, place, what, outcome, note, .. }| {
        vec![text::moment(*at), status(*outcome).into(), place.clone(), what.clone(), note.clone()]
    }))
}

fn status(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Sent => text::OK,
        Outcome::Failed => text::FAIL,
        Outcome::Waiting | Outcome::Unknown => text::WARN,
        Outcome::Sending => text::RUNNING,
        Outcome::Dropped => text::NOT_RUN,
    }
}
