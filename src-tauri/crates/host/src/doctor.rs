//! `doctor`: tries each thing that Whittle depends on, and says how to mend what is missing.

use std::time::Duration;

use futures::future::join_all;
use whittle_api::{Finding, Health, Presence};
use whittle_apps::{App, Source, ownership::verify_backup};
use whittle_gate::{Caller, Place};
use whittle_models::{KeyStatus, Machine, ModelSettings, RouteSummary, RoutingVerdict};
use whittle_store::{Classification, Code, Error, Result, busy_threads, keychain::Keychain, side_by_side};

use crate::{Desktop, Host, needs, updates};

const ROUTE_PATIENCE: Duration = Duration::from_secs(10);

/// The least app that needs the type checker, the sandbox and a database.
const PROBE: [(&str, &str); 3] = [
    ("app.toml", "name = \"Probe\"\nicon = \"box\"\n"),
    ("migrations/001_items.sql", "create table items (id integer primary key, name text);"),
    (
        "app.tsx",
        r#"import { page, Table } from "whittle";
        export const home = page("/", "Probe", () => <Table id="items" table="items" />);"#,
    ),
];

pub(crate) fn examine(host: &Host) -> Vec<Finding> {
    let mut findings = vec![finding("Data root", Health::Fail, root(host))];
    findings.push(finding("App engine", Health::Fail, engine(host)));
    findings.extend(apps(host).unwrap_or_else(|error| vec![finding("Apps", Health::Fail, Err(error))]));
    findings.push(finding("Backups", Health::Warn, backups(host)));
    let settings = host.runtime.block_on(host.models.checked_settings());
    findings.push(finding("Config", Health::Fail, config(&settings)));
    if settings.config_error.is_none() {
        findings.push(finding("Routing", Health::Fail, routing(&settings)));
        findings.extend(host.runtime.block_on(join_all(settings.routes.iter().map(|summary| async {
            finding(&format!("Route {}", summary.name), Health::Warn, route(host, summary).await)
        }))));
        if settings.policy_error.is_none() {
            findings.push(finding("Default model", Health::Warn, default_model(host)));
        }
        findings.push(finding("Web", Health::Warn, web(host)));
    }
    findings.extend(connections(host));
    findings.push(finding("Keychain", Health::Warn, keychain()));
    findings.push(finding("Window", Health::Warn, window(host)));
    findings.push(finding("Updates", Health::Warn, version(host)));
    if let Ok(desktop) = host.desktop() {
        findings.push(finding("Tray", Health::Warn, tray(desktop)));
        findings.push(finding("Notifications", Health::Warn, notifications(desktop)));
        findings.push(finding("Shortcut", Health::Warn, shortcut(host, desktop)));
    }
    findings
}

fn finding(subject: &str, at_worst: Health, outcome: Result<String>) -> Finding {
    let (health, detail) = outcome.map_or_else(|error| (at_worst, error.message), |detail| (Health::Ok, detail));
    Finding { subject: subject.into(), health, detail }
}

fn missing(advice: impl Into<String>) -> Error {
    Error::new(Code::Unavailable, advice)
}

fn root(host: &Host) -> Result<String> {
    let root = &host.store.root;
    let probe = root.path().join("doctor.tmp");
    std::fs::write(&probe, [0; 4096])
        .and(std::fs::remove_file(&probe))
        .map_err(Error::file("write in", root.path()))?;
    let verdict: String = host.store.db.reader()?.query_row("pragma quick_check(1)", [], |row| row.get(0))?;
    if verdict != "ok" {
        let advice = "Restore a backup with `whittle restore-root BACKUP`.";
        return Err(missing(format!("{} is damaged: {verdict}. {advice}", root.database().display())));
    }
    Ok(root.path().display().to_string())
}

fn engine(host: &Host) -> Result<String> {
    let report = host.apps.check(&Source::new(PROBE.map(|(path, text)| (path.to_owned(), text.to_owned())))?);
    match report.problems.first() {
        None => Ok("The type checker and the sandbox work.".into()),
        Some(problem) => Err(missing(format!(
            "A known good app fails its check: {} Run `whittle stop`, delete {}, and try again.",
            problem.message,
            host.store.root.cache().display()
        ))),
    }
}

fn apps(host: &Host) -> Result<Vec<Finding>> {
    let each = side_by_side(busy_threads(), &host.apps.list()?, |app| {
        Ok([
            finding(&format!("App {}", app.id), Health::Fail, first_page(host, app)),
            finding(&format!("Workspace {}", app.id), Health::Warn, workspace(host, app)),
        ])
    })?;
    Ok(each.into_flattened())
}

fn first_page(host: &Host, app: &App) -> Result<String> {
    if host.apps.is_damaged(&app.id) {
        let advice = format!("Pick one of `whittle snapshots {0}` for `whittle restore {0} SNAPSHOT`.", app.id);
        return Err(missing(format!("Its database is missing or damaged. {advice}")));
    }
    let Some(page) = app.pages.first() else { return Ok("It is live.".into()) };
    host.apps.page(Caller::Person(Place::CommandLine), &app.id, &page.path)?;
    Ok("It opens.".into())
}

fn workspace(host: &Host, app: &App) -> Result<String> {
    let workspace = host.apps.workspace(Place::CommandLine, &app.id)?;
    workspace.problem.map_or(Ok(workspace.path), |problem| Err(missing(problem)))
}

fn backups(host: &Host) -> Result<String> {
    let status = host.apps.backup_status()?;
    let off = || missing("They are off. Turn them on with `whittle backup folder DIR`, or in Settings.");
    let folder = status.folder.clone().ok_or_else(off)?;
    if let Some(need) = needs::of_backups(status) {
        return Err(missing(format!("{}. {}", need.title, need.detail)));
    }
    let none =
        || missing(format!("{folder} holds no backup yet. If one is not being made now, run `whittle backup now`."));
    let newest = host.apps.backups(Place::CommandLine)?.into_iter().next().ok_or_else(none)?;
    Ok(format!("The newest, {}, is whole.", verify_backup(newest.path.as_ref())?.path))
}

/// It sends nothing, as a search can cost money or count against a limit.
fn web(host: &Host) -> Result<String> {
    if !host.web.is_on() {
        return Ok("It is off.".into());
    }
    let settings = host.web.settings()?;
    let set_up =
        format!("Searches go to {}. `whittle web search WORDS` tries one.", settings.sent_to.unwrap_or_default());
    settings.problem.map_or(Ok(set_up), |problem| Err(missing(problem)))
}

fn config(settings: &ModelSettings) -> Result<String> {
    settings.config_error.clone().map_or_else(|| Ok(settings.config_path.clone()), Err)
}

fn routing(settings: &ModelSettings) -> Result<String> {
    settings.policy_error.clone().map_or(Ok(()), Err)?;
    let machine = match settings.machine {
        Some(Machine::Personal) => "A personal machine. ",
        Some(Machine::Work) => "A work machine. ",
        None => "",
    };
    let policies = settings.policies.iter().map(|policy| {
        let allowed = if policy.allowed.is_empty() { "no route".into() } else { policy.allowed.join(", ") };
        let narrowed = policy.narrowed.join(", ");
        let lost = if narrowed.is_empty() { narrowed } else { format!(" (routing.local.toml rules out {narrowed})") };
        format!("{}: {allowed}{lost}", policy.classification)
    });
    Ok(format!("{machine}{}.", policies.collect::<Vec<_>>().join("; ")))
}

async fn route(host: &Host, route: &RouteSummary) -> Result<String> {
    if let Some(problem) = &route.problem {
        return Err(missing(problem));
    }
    if route.kind == whittle_models::RouteKind::ClaudeCode {
        return tokio::task::spawn_blocking(whittle_runner::claude::probe)
            .await
            .map_err(|cause| missing(cause.to_string()))?;
    }
    let silent = |_| missing(format!("{} does not answer. Check the address, and that it is running.", route.base_url));
    let models = tokio::time::timeout(ROUTE_PATIENCE, host.models.list(&route.name)).await.map_err(silent)??;
    let key = match route.key {
        KeyStatus::Keychain => ", with the key in the keychain".into(),
        KeyStatus::Environment => format!(", with the key in {}", route.key_variable),
        _ => String::new(),
    };
    Ok(format!("{} answers{key}. Models listed: {}.", route.base_url, models.len()))
}

fn default_model(host: &Host) -> Result<String> {
    let preview = host.models.preview(None, Classification::default());
    match (preview.verdict, preview.model) {
        (RoutingVerdict::Allowed | RoutingVerdict::Confirm, Some(model)) => Ok(model.to_string()),
        _ => Err(missing(preview.reason.unwrap_or_default())),
    }
}

/// Side by side, so that a hung server holds up no other.
fn connections(host: &Host) -> Vec<Finding> {
    let all = match host.connections.list() {
        Ok(all) => all,
        Err(error) => return vec![finding("Connections", Health::Fail, Err(error))],
    };
    let test = |one: &whittle_connections::Connection| {
        let outcome = host.connections.test(one.id).and_then(|tested| match tested.fault {
            Some(fault) => Err(missing(fault.message)),
            None => Ok(format!("It answers. Tools: {}. To review: {}.", tested.tools, tested.unreviewed)),
        });
        finding(&format!("Connection {}", one.name), Health::Warn, outcome)
    };
    std::thread::scope(|scope| {
        let tests: Vec<_> = all.iter().filter(|one| one.is_on).map(|one| scope.spawn(move || test(one))).collect();
        tests.into_iter().flat_map(|test| test.join()).collect()
    })
}

fn keychain() -> Result<String> {
    let answer = Keychain::System.get("doctor").map(|_| "Keys can be kept in it.".into());
    answer.map_err(|cause| missing(cause.advice("a provider's variable, such as ANTHROPIC_API_KEY,")))
}

fn window(host: &Host) -> Result<String> {
    match host.presence {
        Presence::Desktop => Ok("Run `whittle` to open it.".into()),
        _ => Err(missing("This host has no window. Commands work; for the window, run `whittle` on a desktop.")),
    }
}

/// It sends nothing, as nobody has asked for a check.
fn version(host: &Host) -> Result<String> {
    let about = updates::about(host);
    let newer = about.found.map(|found| format!("{found} is available. Run `whittle update --install`."));
    let when = if about.checks_daily { "checks once a day" } else { "checks only when you run `whittle update`" };
    let fine = format!("{} is a signed build, and {when}.", about.version);
    about.obstacle.or(about.failure).or(newer).map_or(Ok(fine), |problem| Err(missing(problem)))
}

fn tray(desktop: &dyn Desktop) -> Result<String> {
    let advice = "Nothing shows its icon. That needs libayatana-appindicator, and on GNOME the AppIndicator extension. \
                  Without it, run `whittle` for the window and `whittle stop` to quit.";
    desktop.has_tray().then(|| "Its icon is shown.".into()).ok_or_else(|| missing(advice))
}

fn notifications(desktop: &dyn Desktop) -> Result<String> {
    let advice = "No notification service answers. Start one, such as dunst. Questions still wait in the window.";
    desktop.has_notifications().then(|| "They can be shown.".into()).ok_or_else(|| missing(advice))
}

fn shortcut(host: &Host, desktop: &dyn Desktop) -> Result<String> {
    let Some(keys) = host.preferences().shortcut else { return Ok("It is turned off in Settings.".into()) };
    desktop.set_shortcut(Some(&keys)).map(|()| format!("{keys} opens the palette."))
}
