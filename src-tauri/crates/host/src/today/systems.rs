//! How each service stands, by what is known of its last use. Nothing is called to find out.

use whittle_api::{
    Need, NeedSubject, Severity,
    commands::{AutomationStatus as Status, System, SystemKind as Kind},
};
use whittle_connections::{Connection, State};
use whittle_models::{ModelSettings, RouteHealth, RouteSummary};
use whittle_pings::{Channel, Outcome};
use whittle_research::Feed;
use whittle_store::Result;

use crate::{Host, automations::listing, needs};

const MODELS: &str = "#/settings/models";

/// The worst first, and otherwise models, connections, channels and then what runs by itself.
pub(crate) fn all(host: &Host) -> Result<Vec<System>> {
    let settings = host.models.settings();
    let mut all = settings.routes.iter().map(|route| of_route(host, route)).collect::<Result<Vec<_>>>()?;
    if let Some(error) = settings.config_error.or(settings.policy_error) {
        all.push(system(Kind::Route, "Config", Status::Fail, Some(error.message), MODELS));
    } else if all.is_empty() {
        all.push(system(Kind::Route, "Models", Status::Off, Some("No route is set up.".into()), MODELS));
    }
    all.extend(host.connections.list()?.into_iter().map(of_connection));
    all.extend(host.pings.settings()?.channels.into_iter().map(of_channel));
    all.extend(of_collector(host)?);
    all.extend(of_feeds(host)?);
    all.extend(of_bots(host)?);
    all.extend(of_automations(host)?);
    all.push(of_backups(host)?);
    all.sort_by_key(|system| rank(system.status).min(rank(Status::Running)));
    Ok(all)
}

/// The services that are failing. A connection that is signed out has an entry of its own.
pub(crate) fn needs(host: &Host, settings: &ModelSettings, connections: &[Connection]) -> Result<Vec<Need>> {
    let need = |title, detail, subject| Need { severity: Severity::Fail, title, detail, subject };
    let mut needs = Vec::new();
    for route in &settings.routes {
        if let RouteHealth::Fails(fault) = host.models.health(route)? {
            let subject = NeedSubject::RouteFailing { route: route.name.clone() };
            needs.push(need(format!("Route {} is failing", route.name), fault, subject));
        }
    }
    for Connection { id, name, fault, .. } in connections.iter().filter(|it| it.state == State::Failed) {
        let detail = fault.as_ref().map(|fault| fault.message.clone()).unwrap_or_default();
        let subject = NeedSubject::ConnectionFailing { connection: *id, name: name.clone() };
        needs.push(need(format!("{name} is failing"), detail, subject));
    }
    for Channel { name, last, .. } in host.pings.settings()?.channels {
        if let Some(last) = last.filter(|last| last.outcome == Outcome::Failed) {
            let title = format!("Pings do not reach {name}");
            needs.push(need(title, last.note, NeedSubject::ChannelFailing { channel: name }));
        }
    }
    for Feed { id, name, problem, paused, .. } in host.research.failing()? {
        let title = format!("The feed “{name}” {}", if paused { "is paused" } else { "keeps failing" });
        needs.push(need(title, problem.unwrap_or_default(), NeedSubject::FeedFailing { feed: id, paused }));
    }
    Ok(needs)
}

fn system(kind: Kind, name: &str, status: Status, note: Option<String>, address: &str) -> System {
    System { kind, name: name.into(), status, note, address: address.into() }
}

fn rank(status: Status) -> u8 {
    match status {
        Status::Fail => 0,
        Status::NeedsYou => 1,
        Status::Warn => 2,
        Status::Running => 3,
        Status::Ok => 4,
        Status::NotRun => 5,
        Status::Off => 6,
    }
}

fn of_route(host: &Host, route: &RouteSummary) -> Result<System> {
    let (status, note) = match (host.models.health(route)?, &route.problem) {
        (RouteHealth::Fails(fault), _) => (Status::Fail, Some(fault)),
        (_, Some(problem)) => (Status::Warn, Some(problem.clone())),
        (RouteHealth::Answers, _) => (Status::Ok, None),
        (RouteHealth::Untried, _) => (Status::NotRun, None),
    };
    Ok(system(Kind::Route, &route.name, status, note, MODELS))
}

fn of_connection(Connection { id, name, state, fault, .. }: Connection) -> System {
    let status = match state {
        State::Off => Status::Off,
        State::NotRun => Status::NotRun,
        State::Testing | State::SigningIn => Status::Running,
        State::SignedOut => Status::NeedsYou,
        State::Failed => Status::Fail,
        State::Ok => Status::Ok,
    };
    let note = fault.filter(|_| state != State::Off).map(|fault| fault.message);
    system(Kind::Connection, &name, status, note, &format!("#/agents/connections/{id}"))
}

fn of_channel(Channel { name, last, .. }: Channel) -> System {
    let (status, note) = match last.map(|last| (last.outcome, last.note)) {
        None | Some((Outcome::Dropped, _)) => (Status::NotRun, None),
        Some((Outcome::Waiting | Outcome::Sending, _)) => (Status::Running, None),
        Some((Outcome::Sent, _)) => (Status::Ok, None),
        Some((Outcome::Failed, note)) => (Status::Fail, Some(note)),
        Some((Outcome::Unknown, note)) => (Status::Warn, Some(note)),
    };
    system(Kind::Channel, &name, status, note, "#/settings/notifications")
}

/// Nothing until it has been tried.
fn of_collector(host: &Host) -> Result<Option<System>> {
    let delivery = host.traces.delivery()?;
    let status = if delivery.problem.is_some() { Some(Status::Warn) } else { delivery.sent_at.map(|_| Status::Ok) };
    Ok(status.map(|status| system(Kind::Collector, "Trace collector", status, delivery.problem, "#/settings/runs")))
}

fn of_feeds(host: &Host) -> Result<Option<System>> {
    let status = |feed: &Feed| match feed.checked_at {
        _ if feed.keeps_failing => Status::Fail,
        _ if feed.paused => Status::Off,
        _ if feed.problem.is_some() => Status::Warn,
        None => Status::NotRun,
        Some(_) => Status::Ok,
    };
    Ok(of_many(Kind::Feeds, "Feeds", host.research.feeds()?.iter().map(status).collect(), "#/library/research"))
}

fn of_bots(host: &Host) -> Result<Option<System>> {
    let are_on = host.bots.settings()?.is_on;
    let status = |bot: &whittle_checkins::Bot| match &bot.last {
        _ if bot.pause_reason.is_some() => Status::NeedsYou,
        _ if !are_on || !bot.is_on || bot.paused => Status::Off,
        None => Status::NotRun,
        Some(last) if last.outcome == whittle_checkins::Outcome::Failed => Status::Warn,
        Some(_) => Status::Ok,
    };
    Ok(of_many(Kind::Bots, "Bots", host.bots.list()?.iter().map(status).collect(), "#/agents/bots"))
}

fn of_automations(host: &Host) -> Result<Option<System>> {
    let each = listing::all(host)?.iter().map(|automation| automation.status).collect();
    Ok(of_many(Kind::Automations, "Automations", each, "#/agents/automations"))
}

/// They stand as the worst of them does, and the note says how many that is.
fn of_many(kind: Kind, name: &str, each: Vec<Status>, address: &str) -> Option<System> {
    let worst = *each.iter().min_by_key(|status| rank(**status))?;
    let alike = each.iter().filter(|status| **status == worst).count();
    Some(system(kind, name, worst, Some(format!("{alike} of {}", each.len())), address))
}

fn of_backups(host: &Host) -> Result<System> {
    let backups = host.apps.backup_status()?;
    let usual = match (&backups.folder, backups.last_at) {
        (None, _) => Status::Off,
        _ if backups.running => Status::Running,
        (_, None) => Status::NotRun,
        _ => Status::Ok,
    };
    let (status, note) = match needs::of_backups(backups) {
        Some(need) if need.severity == Severity::Fail => (Status::Fail, Some(need.detail)),
        Some(need) => (Status::Warn, Some(need.detail)),
        None => (usual, None),
    };
    Ok(system(Kind::Backups, "Backups", status, note, "#/settings/backups"))
}
