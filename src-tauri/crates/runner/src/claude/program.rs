//! Finding the person's `claude`, and what it is granted as it starts.

use std::{
    ffi::OsString,
    io::{BufRead, BufReader, Read},
    path::{Path, PathBuf},
    process::Command,
    sync::OnceLock,
    time::Duration,
};

use serde_json::json;
use whittle_models::{ModelSettings, RouteKind, RouteOffer};
use whittle_store::{Code, Error, Result};

use super::Fresh;

/// An older one would take `@path` in a message as an order to attach that file.
const OLDEST: [u32; 3] = [2, 1, 248];
/// The oldest that is known not to attach the files that a skill names, which a Lab run relies on.
const OLDEST_FRESH: [u32; 3] = [2, 1, 358];
const PATIENCE: Duration = Duration::from_secs(20);

const PROTOCOL: &str = "--print --input-format=stream-json --output-format=stream-json --verbose \
    --include-partial-messages --permission-prompt-tool=stdio --permission-mode=default";
/// Nothing that would go on behind the turn's back, such as agents and timers.
const BUILT_IN: &str = "Read,Glob,Grep,Write,Edit,Bash,WebFetch,WebSearch";
const SWITCHES: [(&str, &str); 7] = [
    ("CLAUDE_CODE_DISABLE_AUTO_MEMORY", "1"),
    ("CLAUDE_CODE_DISABLE_BACKGROUND_TASKS", "1"),
    // Or `@path` in a skill, or in its arguments, would read that file without being a call.
    ("CLAUDE_CODE_DISABLE_FILE_MENTIONS", "1"),
    ("CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS", "1"),
    ("CLAUDE_CODE_DISABLE_NONSTREAMING_FALLBACK", "1"),
    // Its bare mode runs no hooks, not even Whittle's.
    ("CLAUDE_CODE_SIMPLE", "0"),
    ("DISABLE_AUTOUPDATER", "1"),
];
/// Whittle has these if Claude Code started it, and they tie a program to that other session.
const OF_ANOTHER_SESSION: [&str; 4] =
    ["CLAUDECODE", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SESSION_ID", "CLAUDE_CODE_SSE_PORT"];

/// What Claude Code has besides Whittle's tools.
#[derive(Clone, Copy)]
pub(super) enum Grant<'a> {
    Nothing,
    /// Its own tools for files, commands and the web.
    BuiltIn,
    /// Those, and the person's hooks, skills and servers.
    OwnSettings,
    Fresh(&'a Fresh<'a>),
}

pub(super) enum History<'a> {
    Unsaved,
    New,
    Resume(&'a str),
}

pub(super) struct Start<'a> {
    pub model: &'a str,
    pub address: Option<&'a str>,
    pub folder: &'a Path,
    pub grant: Grant<'a>,
    pub variables: Vec<(OsString, OsString)>,
    pub history: History<'a>,
}

/// Says which Claude Code would be used, or what to do about it. It asks no model and reads no login.
pub fn probe() -> Result<String> {
    let program = find()?;
    Ok(format!("Claude Code {} is at {}.", version(&program, OLDEST)?, program.display()))
}

/// For the first run. It only looks: nothing is started until the person takes the offer.
pub fn offer(settings: &ModelSettings) -> Option<RouteOffer> {
    let preset = settings.presets.iter().find(|preset| preset.route.kind == RouteKind::ClaudeCode)?;
    let is_new = settings.routes.iter().all(|route| route.kind != preset.route.kind && route.name != preset.route.name);
    (is_new && find().is_ok()).then(|| RouteOffer {
        title: preset.title.clone(),
        detail: "Installed here. It uses its own login, and sends your words to Claude".into(),
        route: preset.route.clone(),
    })
}

fn find() -> Result<PathBuf> {
    whittle_programs::find("claude").map_err(|_| {
        let advice =
            "Install it so that `claude` works in a terminal, then start Whittle again. Or choose another route.";
        Error::new(Code::Unavailable, format!("Claude Code is not installed. {advice}"))
    })
}

fn version(program: &Path, oldest: [u32; 3]) -> Result<String> {
    let started = whittle_programs::spawn(Command::new(program).arg("--version"))?;
    let mut printed = String::new();
    if started.child.wait(PATIENCE).is_some() {
        let _ = BufReader::new(started.stdout.take(200)).read_line(&mut printed);
    }
    let version = printed.split(|c: char| c != '.' && !c.is_ascii_digit()).next().unwrap_or_default();
    let numbers: Vec<u32> = version.split('.').map_while(|number| number.parse().ok()).collect();
    let message = if numbers.len() != oldest.len() {
        format!("{} did not say its version. Check that `claude --version` works in a terminal.", program.display())
    } else if numbers[..] < oldest[..] {
        let oldest = oldest.map(|number| number.to_string()).join(".");
        format!("Claude Code {version} is too old: Whittle needs {oldest} or later. Run `claude update`.")
    } else {
        return Ok(version.into());
    };
    Err(Error::new(Code::Unavailable, message))
}

/// The person's environment, as their terminal has it.
pub(super) fn their_variables() -> Vec<(OsString, OsString)> {
    let theirs = whittle_programs::environment().clone().into_iter();
    theirs.filter(|(name, _)| !OF_ANOTHER_SESSION.iter().any(|other| name == other)).collect()
}

pub(super) fn command(start: Start<'_>) -> Result<Command> {
    static FIT: OnceLock<PathBuf> = OnceLock::new();
    static FIT_FRESH: OnceLock<PathBuf> = OnceLock::new();
    let (fit, oldest) = if let Grant::Fresh(_) = start.grant { (&FIT_FRESH, OLDEST_FRESH) } else { (&FIT, OLDEST) };
    let program = find()?;
    if fit.get() != Some(&program) {
        version(&program, oldest)?;
        fit.get_or_init(|| program.clone());
    }
    let mut command = Command::new(program);
    command.current_dir(start.folder).args(PROTOCOL.split(' ')).arg(format!("--model={}", start.model));
    command.arg(match start.grant {
        Grant::Nothing => "--tools=".into(),
        Grant::BuiltIn => format!("--tools={BUILT_IN}"),
        Grant::OwnSettings => format!("--tools={BUILT_IN},Skill"),
        Grant::Fresh(fresh) => format!("--tools={}", fresh.tools.join(",")),
    });
    // Never the folder's own settings, which the model can write.
    match start.grant {
        Grant::OwnSettings => command.arg("--setting-sources=user"),
        Grant::Fresh(_) => command.args(["--setting-sources=user", "--strict-mcp-config"]),
        _ => command.args(["--setting-sources=", "--strict-mcp-config", "--disable-slash-commands"]),
    };
    match start.history {
        History::Unsaved => command.arg("--no-session-persistence"),
        History::New => &mut command,
        History::Resume(session) => command.arg(format!("--resume={session}")),
    };
    // These outrank the person's settings. A command written into a skill would run without being a call, and the
    // prompts bring each call to the gate even if a wrapper script has turned hooks off.
    let prompted: Vec<_> = BUILT_IN.split(',').chain(["Skill", "mcp__*"]).collect();
    let mut settings = json!({ "disableSkillShellExecution": true, "permissions": { "ask": prompted } });
    command.envs(start.variables);
    let address = start.address.map(|address| ("ANTHROPIC_BASE_URL", address));
    for (name, value) in SWITCHES.into_iter().chain(address) {
        command.env(name, value);
        settings["env"][name] = value.into();
    }
    command.arg(format!("--settings={settings}"));
    Ok(command)
}
