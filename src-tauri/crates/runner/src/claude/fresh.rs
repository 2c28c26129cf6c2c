//! A Claude Code that has nothing of the person's: its home, its config and its working folder are all new, and its
//! own tools stay inside them.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

use serde_json::Value;
use whittle_models::Key;
use whittle_store::{Code, Error, Result};

use super::own_tools::{Bounds, NOTHING_NEW, Verdict};
use crate::Runner;

pub const SKILL: &str = "Skill";
pub const ASK: &str = "AskUserQuestion";

const OUTSIDE: &str = "Only the working folder can be used. Give a path inside it, with no `~` or `..`.";
const NO_SUCH_SKILL: &str = "There is no such skill.";
pub(super) const REFUSED_KEY: &str = "Claude refused the key. Run `claude setup-token` in a terminal, and paste the \
    new token as the route's key in Settings. Or mend ANTHROPIC_API_KEY or CLAUDE_CODE_OAUTH_TOKEN, if you have set one.";

const API_KEY: &str = "ANTHROPIC_API_KEY";
const TOKEN: &str = "CLAUDE_CODE_OAUTH_TOKEN";
/// How a token from `claude setup-token` begins.
const TOKEN_START: &str = "sk-ant-oat";
pub(super) const KEYS: [&str; 3] = [API_KEY, TOKEN, "ANTHROPIC_AUTH_TOKEN"];
/// What goes with a key from the environment.
const GATEWAY: [&str; 2] = ["ANTHROPIC_BASE_URL", "ANTHROPIC_CUSTOM_HEADERS"];
/// How the network is reached. Matched in any case.
const NETWORK: &str = "HTTP_PROXY HTTPS_PROXY NO_PROXY NODE_EXTRA_CA_CERTS SSL_CERT_FILE CLAUDE_CODE_CLIENT_CERT \
    CLAUDE_CODE_CLIENT_KEY CLAUDE_CODE_CLIENT_KEY_PASSPHRASE CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS";
/// Their logins are in the person's home.
const CLOUDS: [&str; 3] = ["CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY"];
/// The first covers what an account would bring along, and the rest what a fresh folder still finds.
const SWITCHES: [(&str, &str); 5] = [
    ("ENABLE_CLAUDEAI_MCP_SERVERS", "false"),
    ("CLAUDE_CODE_DISABLE_BUNDLED_SKILLS", "1"),
    ("CLAUDE_CODE_DISABLE_CLAUDE_MDS", "1"),
    ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
    ("CLAUDE_CODE_DISABLE_POLICY_SKILLS", "1"),
];

/// Where a file tool may go. The folders exist, and their paths are canonical.
#[derive(Clone, Copy)]
pub struct Confines<'a> {
    /// The working folder.
    pub folder: &'a Path,
    /// One more, which cannot be changed.
    pub readable: Option<&'a Path>,
}

impl Confines<'_> {
    /// For a call to one of Claude Code's file tools, or to one like it.
    pub fn admit(&self, tool: &str, input: &Value) -> Result<(), &'static str> {
        let is_inside = |folder: &Path| {
            let bounds = Bounds { root: folder.into(), folder: folder.into() };
            bounds.judge(tool, input, self.folder).is_ok_and(|verdict| verdict.brings == NOTHING_NEW)
        };
        let readable = self.readable.filter(|_| ["Read", "Glob", "Grep"].contains(&tool));
        (is_inside(self.folder) || readable.is_some_and(is_inside)).then_some(()).ok_or(OUTSIDE)
    }
}

pub struct Fresh<'a> {
    pub home: &'a Path,
    pub confines: Confines<'a>,
    /// The one skill that it has, which lies in [`Fresh::skill_folder`].
    pub skill: Option<&'a str>,
    /// Those of its own that it is given: its file tools, [`SKILL`] and [`ASK`].
    pub tools: &'a [&'a str],
    /// A talk's tool that is named `mcp__SERVER__TOOL` after one of these is served as that server's.
    pub servers: &'a [&'a str],
    /// Answers the input of an [`ASK`] call.
    pub answer: &'a dyn Fn(&Value) -> String,
}

impl Fresh<'_> {
    pub fn skill_folder(home: &Path, skill: &str) -> PathBuf {
        home.join(".claude").join("skills").join(skill)
    }

    /// Whatever it allows reaches nothing of the person's, so to the gate it is a read.
    pub(super) fn judge(&self, tool: &str, input: &Value) -> Result<Verdict, &'static str> {
        let skill = input["skill"].as_str().map(|name| name.trim().trim_start_matches('/'));
        match tool {
            _ if !self.tools.contains(&tool) => Err(super::calls::NOT_GRANTED),
            ASK => Ok(()),
            SKILL => (skill == self.skill).then_some(()).ok_or(NO_SUCH_SKILL),
            _ => self.confines.admit(tool, input),
        }?;
        let (effect, description) = (whittle_gate::Effect::Read, "Work in a temporary folder");
        Ok(Verdict { effect, description, warning: None, brings: NOTHING_NEW })
    }

    /// The input with which an [`ASK`] call goes ahead.
    pub(super) fn answered(&self, input: &Value) -> Value {
        let (answer, mut answered) = ((self.answer)(input), input.clone());
        let questions = super::process::items(&input["questions"]).filter_map(|asked| asked["question"].as_str());
        answered["answers"] = questions.map(|question| (question, answer.as_str())).collect();
        answered
    }

    /// All of its environment but `PATH` and the like.
    pub(super) fn variables(&self, runner: &Runner<'_>) -> Result<Vec<(OsString, OsString)>> {
        let (cleared, theirs) = (runner.cleared(), whittle_programs::environment());
        let stored = runner.runtime().block_on(runner.runs.models.stored_key(&cleared));
        let mut variables = login(cleared.model().route(), stored, theirs)?;
        let is_network = |name: &OsString| NETWORK.split_whitespace().any(|known| name.eq_ignore_ascii_case(known));
        variables.extend(theirs.clone().into_iter().filter(|(name, _)| is_network(name)));
        variables.extend(SWITCHES.map(|(name, value)| (name.into(), value.into())));
        let homes = ["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "CLAUDE_CODE_TMPDIR"];
        variables.extend(homes.map(|name| (name.into(), self.home.into())));
        variables.push(("CLAUDE_CONFIG_DIR".into(), self.home.join(".claude").into()));
        Ok(variables)
    }
}

/// A stored key belongs to the route's address, so the environment's address never goes with it.
fn login(route: &str, stored: Option<Key>, theirs: &whittle_programs::Variables) -> Result<Vec<(OsString, OsString)>> {
    if let Some(key) = stored {
        let name = if key.reveal().starts_with(TOKEN_START) { TOKEN } else { API_KEY };
        return Ok(vec![(name.into(), key.reveal().into())]);
    }
    let set = |name: &&str| {
        let (name, value) = theirs.get_key_value(&OsString::from(name))?;
        (!value.to_string_lossy().trim().is_empty()).then(|| (name.clone(), value.clone()))
    };
    let cause = if CLOUDS.iter().filter_map(set).any(|(_, value)| value != "0" && value != "false") {
        "Your Claude Code goes through a cloud provider, whose login a Lab run does not have."
    } else if KEYS.iter().any(|name| set(name).is_some()) {
        return Ok(KEYS.iter().chain(&GATEWAY).filter_map(set).collect());
    } else {
        "In the Lab, Claude Code starts from a fresh config, which is logged out."
    };
    let advice = format!(
        "Run `claude setup-token` in a terminal, and paste the token (or an API key) as the key of route {route} in \
         Settings. With no keychain, set {TOKEN} and start Whittle again."
    );
    Err(Error::new(Code::Key, format!("{cause} {advice}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(stored: Option<&str>, theirs: &[(&str, &str)]) -> Result<Vec<OsString>> {
        let theirs = theirs.iter().map(|(name, value)| (name.into(), value.into())).collect();
        let stored = stored.map(|key| key.to_owned().try_into().unwrap());
        Ok(login("claude", stored, &theirs)?.into_iter().map(|(name, _)| name).collect())
    }

    #[test]
    fn a_stored_key_goes_alone_and_a_key_from_the_environment_with_its_address() {
        let theirs = [(API_KEY, "theirs"), (GATEWAY[0], "http://gateway.test"), ("GITHUB_TOKEN", "other")];
        assert_eq!(names(Some("sk-ant-oat01-a"), &theirs).unwrap(), [TOKEN]);
        assert_eq!(names(Some("sk-ant-api03-a"), &theirs).unwrap(), [API_KEY]);
        assert_eq!(names(None, &theirs).unwrap(), [API_KEY, GATEWAY[0]]);
    }

    #[test]
    fn a_blank_key_is_none_and_a_cloud_provider_is_never_swapped_for_anthropic() {
        assert!(names(None, &[(API_KEY, " ")]).unwrap_err().message.contains("logged out"));
        assert!(names(None, &[(API_KEY, "a"), (CLOUDS[0], "1")]).unwrap_err().message.contains("cloud provider"));
    }
}
