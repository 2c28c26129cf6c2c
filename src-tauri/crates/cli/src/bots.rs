//! Bots and their check-ins.

use std::process::ExitCode;

use clap::{Args, Subcommand};
use serde_json::json;
use whittle_api::{Client, commands::*};
use whittle_checkins::{Bot, CheckIn, Form, Numbers, Outcome, Settings, Source, SourceId};
use whittle_items::BotId;
use whittle_store::{Code, Error, Result, Root};

use crate::{
    launch::reach,
    output::{Output, indent, table},
    schedules::warn_if_idle,
    text::{self, FAIL, NOT_RUN, OFF, OK, RUNNING, WARN, moment},
};

#[derive(Subcommand)]
pub(crate) enum BotVerb {
    /// List the bots that watch your apps and connections, or change one
    #[command(alias = "bots")]
    Bot {
        #[command(subcommand)]
        action: Option<Action>,
    },
}

#[derive(Subcommand)]
pub(crate) enum Action {
    /// List them, with their last results and next times
    List,
    /// Add a bot. It checks in by itself only once it is on
    Add {
        name: String,
        #[command(flatten)]
        fields: Fields,
    },
    /// Change only what is given
    Set {
        name: String,
        #[arg(long, value_name = "NAME")]
        rename: Option<String>,
        #[command(flatten)]
        fields: Fields,
    },
    /// Show one, with its numbers for 7 and 30 days
    Show { name: String },
    /// Check in now, and wait for the result
    Run { name: String },
    /// Stop the check-in that is under way
    Stop { name: String },
    /// Check in on a schedule, starting one interval from now
    On {
        name: String,
        /// Agree to send what it reads to its cloud route
        #[arg(long)]
        confirm_cloud: bool,
    },
    /// Stop checking in on a schedule
    Off { name: String },
    /// Skip its check-ins for now
    Pause { name: String },
    /// Go on after a pause
    Resume { name: String },
    /// Keep its items out of pings
    Mute { name: String },
    /// Ping for its items again
    Unmute { name: String },
    /// List its check-ins, newest first
    History { name: String },
    /// Delete it and its open items. Its tasks stay
    Remove { name: String },
    /// Show or change what holds for all bots
    Settings {
        /// Allow check-ins
        #[arg(long, conflicts_with = "off")]
        on: bool,
        /// Skip every check-in
        #[arg(long)]
        off: bool,
        /// How many check-ins may reach a model in a day, for all bots together
        #[arg(long, value_name = "COUNT")]
        daily_cap: Option<u32>,
    },
}

#[derive(Args)]
pub(crate) struct Fields {
    /// An app, connection, project, feed or corpus that it reads. Repeat it for more
    #[arg(long, value_name = "SOURCE")]
    watch: Vec<String>,
    /// What to look out for, in your words
    #[arg(long, value_name = "TEXT")]
    focus: Option<String>,
    /// Empty for the default model
    #[arg(long, value_name = "ROUTE:MODEL")]
    model: Option<String>,
    /// From 60 to 1440 [default for a new bot: 60]
    #[arg(long, value_name = "MINUTES")]
    every: Option<u32>,
    /// Also turn it on
    #[arg(long)]
    on: bool,
    /// Agree to send what it reads to its cloud route
    #[arg(long)]
    confirm_cloud: bool,
}

pub(crate) fn run(root: &Root, BotVerb::Bot { action }: BotVerb, output: Output) -> Result<ExitCode> {
    let host = &mut reach(root)?;
    let edit = |host: &mut Client, name: &str, form| find(host, name).and_then(|bot| host.call(BotEdit { bot, form }));
    let same = Form::default();
    let changed = match action.unwrap_or(Action::List) {
        Action::List => return output.done(&host.call(ListBots {})?, |bots| list(bots)),
        Action::Add { name, fields } => fields.form(host, Some(name)).and_then(|form| host.call(BotAdd { form })),
        Action::Set { name, rename, fields } => fields.form(host, rename).and_then(|form| edit(host, &name, form)),
        Action::On { name, confirm_cloud } => {
            edit(host, &name, Form { is_on: Some(true), cloud_confirmed: Some(confirm_cloud), ..same })
        }
        Action::Off { name } => edit(host, &name, Form { is_on: Some(false), ..same }),
        Action::Pause { name } => edit(host, &name, Form { paused: Some(true), ..same }),
        Action::Resume { name } => edit(host, &name, Form { paused: Some(false), ..same }),
        Action::Mute { name } => edit(host, &name, Form { muted: Some(true), ..same }),
        Action::Unmute { name } => edit(host, &name, Form { muted: Some(false), ..same }),
        Action::Show { name } => {
            let bot = find(host, &name)?;
            let (bot, numbers) = (host.call(GetBot { bot })?, host.call(GetBotNumbers { bot })?);
            let mut value = serde_json::to_value(&bot)?;
            value["numbers"] = json!(numbers);
            return output.done(&value, |_| entry(&bot) + &numbers.iter().map(figures).collect::<String>());
        }
        Action::Run { name } => {
            let bot = find(host, &name)?;
            let ran = host.call(BotRun { bot })?;
            let mut needs = if ran.raised > 0 { host.call(BotNeeds { bot })? } else { Vec::new() };
            needs
                .retain(|need| matches!(&need.subject, whittle_api::NeedSubject::Item { item } if item.run == ran.run));
            let found = if needs.is_empty() { String::new() } else { text::needs(&needs) };
            let passed = !matches!(ran.outcome, Outcome::Failed | Outcome::Stopped);
            return output.report(&ran, |ran| format!("{}  {}\n\n{found}", status(ran), ran.text), passed);
        }
        Action::Stop { name } => {
            let bot = find(host, &name)?;
            return output.done(&host.call(BotStop { bot })?, |()| "The check-in is stopped.".into());
        }
        Action::History { name } => {
            let all = find(host, &name).and_then(|bot| host.call(BotHistory { bot }))?;
            let rows = all.iter().map(|it| vec![moment(it.at), status(it).into(), it.text.clone()]);
            return output
                .done(&all, |all| if all.is_empty() { "It has not checked in yet.".into() } else { table(rows) });
        }
        Action::Remove { name } => {
            let bot = find(host, &name)?;
            host.call(BotRemove { bot })?;
            return output.done(&json!({ "removed": bot }), |_| "The bot is removed.".into());
        }
        Action::Settings { on, off, daily_cap } => {
            return output
                .done(&host.call(CheckInSettingsSet { is_on: (on || off).then_some(on), daily_cap })?, settings);
        }
    };
    let changed = changed.map_err(|error| match error.code {
        Code::Unconfirmed => Error::new(error.code, format!("{error} To do so, add --confirm-cloud.")),
        _ => error,
    })?;
    output.show(&changed, entry)?;
    warn_if_idle(host, changed.is_on)
}

/// By an app's id, by name, or by `KIND:NAME` where two share one.
fn source(all: &[Source], named: &str) -> Result<SourceId> {
    let in_full = |source: &Source| {
        let kind = match source.id {
            SourceId::App { .. } => "app",
            SourceId::Connection { .. } => "connection",
            SourceId::Project { .. } => "project",
            SourceId::Feed { .. } => "feed",
            SourceId::Corpus { .. } => "library",
        };
        format!("{kind}:{}", source.name)
    };
    let by_id = all.iter().find(|it| matches!(&it.id, SourceId::App { app } if app.as_str() == named));
    let is_named =
        |it: &&Source| [it.name.clone(), in_full(it)].iter().any(|it| it.to_lowercase() == named.to_lowercase());
    match by_id.map_or_else(|| all.iter().filter(is_named).collect(), |app| vec![app]).as_slice() {
        [one] => Ok(one.id.clone()),
        [] => {
            Err(Error::new(Code::NotFound, format!("There is no app, connection, project, feed or corpus {named:?}.")))
        }
        several => {
            let ways: Vec<_> = several.iter().map(|it| in_full(it)).collect();
            Err(Error::new(Code::Invalid, format!("{named:?} could be {}. Say which.", ways.join(" or "))))
        }
    }
}

impl Fields {
    fn form(self, host: &mut Client, name: Option<String>) -> Result<Form> {
        let all = host.call(BotSources {})?;
        let sources: Vec<_> = self.watch.iter().map(|named| source(&all, named)).collect::<Result<_>>()?;
        Ok(Form {
            name,
            focus: self.focus,
            model: self.model,
            sources: (!sources.is_empty()).then_some(sources),
            is_on: self.on.then_some(true),
            minutes: self.every,
            cloud_confirmed: Some(self.confirm_cloud),
            ..Form::default()
        })
    }
}

pub(crate) fn find(host: &mut Client, name: &str) -> Result<BotId> {
    host.call(FindBot { name: name.into() })
}

fn status(check_in: &CheckIn) -> &'static str {
    match check_in.outcome {
        Outcome::Running => RUNNING,
        Outcome::Failed => FAIL,
        Outcome::Stopped => WARN,
        _ if !check_in.unreached.is_empty() => WARN,
        Outcome::Skipped => NOT_RUN,
        Outcome::Raised | Outcome::Quiet => OK,
    }
}

fn next(bot: &Bot) -> String {
    match bot.next {
        Some(at) => format!("next {}", moment(at)),
        None if bot.paused => "paused".into(),
        None => OFF.into(),
    }
}

fn last(bot: &Bot) -> String {
    bot.last.as_ref().map_or(NOT_RUN.into(), |it| format!("{}  {}  {}", status(it), moment(it.at), it.text))
}

fn list(bots: &[Bot]) -> String {
    if bots.is_empty() {
        return "No bots yet. Add one with `whittle bot add NAME --watch APP`.".into();
    }
    table(bots.iter().map(|bot| vec![bot.name.clone(), next(bot), last(bot)]))
}

fn entry(bot: &Bot) -> String {
    let names: Vec<_> = bot.sources.iter().map(|source| source.name.as_str()).collect();
    let model = bot.routing.model.as_ref().map(|model| format!("{model}, {}", bot.routing.classification));
    let when = match bot.is_on {
        true => format!("every {} minutes, {}", bot.minutes, next(bot)),
        false => format!("{OFF}. `whittle bot on {:?}` checks in every {} minutes", bot.name, bot.minutes),
    };
    let rows = [
        ("Watches", Some(if names.is_empty() { "nothing yet".into() } else { names.join(", ") })),
        ("Focus", Some(bot.focus.clone()).filter(|focus| !focus.is_empty())),
        ("Model", model),
        ("Check-ins", Some(when)),
        ("Paused", bot.paused.then(|| bot.pause_reason.clone().unwrap_or("by you".into()))),
        ("Pings", bot.muted.then(|| "muted".into())),
        ("Last", bot.last.is_some().then(|| last(bot))),
    ];
    let problems = bot.sources.iter().map(|source| &source.problem).chain([&bot.routing.reason]);
    let rows = rows.into_iter().chain(problems.map(|problem| (WARN, problem.clone())));
    format!("{}\n{}\n", bot.name, indent(&table(rows.filter_map(|(name, text)| Some(vec![name.into(), text?])))))
}

fn figures(Numbers { days, runs, items, cost, .. }: &Numbers) -> String {
    let mut rows: Vec<_> = runs.iter().map(|tally| vec![tally.label.clone(), tally.count.to_string()]).collect();
    rows.push(vec!["Items started".into(), format!("{} of {}", items.started, items.started + items.hidden)]);
    rows.push(vec!["Cost".into(), cost.to_string()]);
    format!("\nLast {days} days\n{}\n", indent(&table(rows)))
}

fn settings(Settings { is_on, daily_cap, used_today }: &Settings) -> String {
    let state = if *is_on { "allowed" } else { "all off" };
    format!("Check-ins are {state}. Today {used_today} of at most {daily_cap} have reached a model.")
}
