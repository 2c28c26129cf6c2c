//! `whittle items` and `whittle needs`: what bots and apps have found, and what else waits for the person.

use std::process::ExitCode;

use clap::Subcommand;
use whittle_api::{NeedSubject, commands::*};
use whittle_items::{Item, ItemId, Link, State};
use whittle_store::{Code, Error, Result, Root};

use crate::{
    bots,
    launch::reach,
    output::{Output, table},
    text::{self, moment},
};

#[derive(Subcommand)]
pub(crate) enum ItemVerb {
    /// List what bots and apps have found, or act on one item
    Items {
        #[command(subcommand)]
        action: Option<Action>,
    },
}

#[derive(Subcommand)]
pub(crate) enum Action {
    /// Show what it is, why it matters and where it was found
    Show { item: u32 },
    /// Open its source in the browser, or say which page of an app it is
    Open { item: u32 },
    /// Take it out of Needs you. It is not raised again for 30 days
    Hide { item: u32 },
    /// Bring a hidden item back
    Unhide { item: u32 },
    /// List those hidden in the last 30 days
    Hidden,
}

pub(crate) fn run(root: &Root, ItemVerb::Items { action }: ItemVerb, output: Output) -> Result<ExitCode> {
    let mut host = reach(root)?;
    match action {
        None => {
            let open = host.call(Needs {})?.into_iter().filter_map(|need| match need.subject {
                NeedSubject::Item { item } => Some(*item),
                _ => None,
            });
            output.done(&open.collect::<Vec<_>>(), |items| list(items, "No item is open."))
        }
        Some(Action::Hidden) => {
            let hidden = host.call(HiddenItems { bot: None })?;
            output.done(&hidden, |items| list(items, "Nothing was hidden in the last 30 days."))
        }
        Some(Action::Show { item }) => output.done(&host.call(GetItem { item: ItemId(item) })?, show),
        Some(Action::Open { item }) => {
            let Item { source, .. } = host.call(GetItem { item: ItemId(item) })?;
            let no_link = || Error::new(Code::NotFound, format!("Item {item} has no link. Look in {}.", source.name));
            let link = source.link.clone().ok_or_else(no_link)?;
            let said = match &link {
                Link::Web { url, site } => match host.call(OpenLink { url: url.clone() }) {
                    Ok(()) => format!("Opened {site} in your browser."),
                    Err(error) if error.code == Code::Unavailable => format!("Open this in a browser: {url}"),
                    Err(error) => return Err(error),
                },
                Link::Page { app, path } => format!("See it with `whittle page {app} {path}`."),
            };
            output.done(&link, |_| said)
        }
        Some(Action::Hide { item }) => output.done(&host.call(HideItem { item: ItemId(item) })?, |hidden| {
            format!("“{}” is hidden. `whittle items unhide {item}` brings it back.", hidden.title)
        }),
        Some(Action::Unhide { item }) => output.done(&host.call(UnhideItem { item: ItemId(item) })?, standing),
    }
}

pub(crate) fn needs(root: &Root, bot: Option<String>, output: Output) -> Result<ExitCode> {
    let mut host = reach(root)?;
    let needs = match bot.map(|name| bots::find(&mut host, &name)).transpose()? {
        Some(bot) => host.call(BotNeeds { bot }),
        None => host.call(Needs {}),
    };
    output.done(&needs?, |needs| text::needs(needs))
}

/// Who raised it, and where they found it.
pub(crate) fn origin(Item { raiser_name, source, .. }: &Item) -> String {
    let place = if source.name == *raiser_name { String::new() } else { format!(", in {}", source.name) };
    let site = match &source.link {
        Some(Link::Web { site, .. }) => format!(" ({site})"),
        _ => String::new(),
    };
    format!("From {raiser_name}{place}{site}")
}

pub(crate) fn next(item: &Item) -> String {
    let id = item.id.0;
    let open = if item.source.link.is_some() { format!("whittle items open {id}, ") } else { String::new() };
    format!("{open}whittle tasks start {id}, or whittle items hide {id}")
}

fn standing(item: &Item) -> String {
    let state = match item.state {
        State::Open => "is in Needs you",
        State::Started => "is a task",
        State::Done => "is done",
        State::Hidden => "is hidden",
        State::Cleared => "no longer holds, and was cleared",
    };
    format!("“{}” {state}.", item.title)
}

fn show(item: &Item) -> String {
    let lines = [
        standing(item),
        item.why.clone(),
        format!("{}, {}, {}", origin(item), moment(item.raised_at), item.classification),
        item.source.link.as_ref().map(Link::address).unwrap_or_default(),
    ];
    lines.into_iter().filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}

fn list(items: &[Item], none: &str) -> String {
    let row =
        |item: &Item| vec![item.id.0.to_string(), moment(item.raised_at), item.raiser_name.clone(), item.title.clone()];
    if items.is_empty() { none.into() } else { table(items.iter().map(row)) }
}
