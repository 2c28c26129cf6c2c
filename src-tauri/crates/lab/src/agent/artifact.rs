//! How each kind of artifact reaches an agent. A skill is listed and a pattern is in the library, so the model has to
//! fetch them. The others are always given, each where it is in real use.

use schemars::JsonSchema;
use serde::Deserialize;
use whittle_locale::{fold, line};
use whittle_runner::{Offered, Runner, claude::SKILL, read};
use whittle_store::{Code, Error, Result};

use super::{recorder::Recorder, scratch::Folders, skill::Skill};
use crate::{
    experiment::{ArtifactKind, Experiment, Variant},
    transcript::Happening,
};

pub const READ_PATTERN: &str = "read_library";

const AGENT: &str = "You are an agent that works for one person. Use your tools where they help, ask when you need to \
    know more, and end with a short answer. Paths begin in your working folder.";
const SKILLS: &str = "Skills hold instructions for particular tasks. When one fits the request, load it with the Skill \
    tool before you do anything else. These are available:";
/// In characters, of what a search shows of a pattern.
const SNIPPET: usize = 200;

pub(super) enum Artifact<'a> {
    Skill(Skill<'a>),
    Pattern {
        name: &'a str,
        text: &'a str,
    },
    /// In the system prompt.
    Rule(&'a str),
    /// Before the request, in the first message.
    Preface(String),
    Nothing,
}

#[derive(Deserialize, JsonSchema)]
struct Load {
    /// Its name.
    skill: String,
    /// What it should be used on.
    #[serde(default)]
    args: String,
}

#[derive(Deserialize, JsonSchema)]
struct Search {
    /// A few words that the text would have.
    query: String,
}

#[derive(Deserialize, JsonSchema)]
struct Open {
    /// An id from search_library.
    entry: String,
}

impl<'a> Artifact<'a> {
    pub fn install(experiment: &'a Experiment, variant: &'a Variant, folders: &Folders) -> Result<Self> {
        let (name, text) = (&*experiment.artifact_name, variant.text.trim());
        Ok(match experiment.artifact {
            // An empty variant is the control: the same run without the artifact.
            _ if text.is_empty() => Self::Nothing,
            ArtifactKind::Skill => Self::Skill(Skill::install(name, variant, &folders.home)?),
            ArtifactKind::Pattern => Self::Pattern { name, text },
            ArtifactKind::Rule => Self::Rule(text),
            ArtifactKind::BotFocus => Self::Preface(format!("Your focus, in the person's words: {text}")),
            ArtifactKind::Engineer => {
                Self::Preface(format!("The person's standing instructions:\n<instructions>\n{text}\n</instructions>"))
            }
        })
    }

    pub fn skill(&self) -> Option<&Skill<'a>> {
        if let Self::Skill(skill) = self { Some(skill) } else { None }
    }

    /// What the person should know before they read the run.
    pub fn remark(&self) -> Option<String> {
        let hidden = self.skill().filter(|skill| !skill.is_listed);
        hidden.map(|_| "The skill has `disable-model-invocation: true`, so no model is offered it.".into())
    }

    /// Claude Code has a prompt of its own, and lists its skills itself.
    pub fn system(&self, is_claude_code: bool) -> String {
        let frame = (!is_claude_code).then(|| AGENT.to_owned());
        let own = match self {
            Self::Skill(Skill { name, description, is_listed: true, .. }) if !is_claude_code => {
                Some(format!("{SKILLS}\n- {name}: {description}"))
            }
            Self::Rule(text) => Some(format!("Always follow the person's rules:\n{text}")),
            _ => None,
        };
        frame.into_iter().chain(own).collect::<Vec<_>>().join("\n\n")
    }

    pub fn opening(&self, request: &str) -> String {
        if let Self::Preface(preface) = self { format!("{preface}\n\n{request}") } else { request.into() }
    }

    /// Those by which the model can fetch it.
    pub fn tools<'t>(&'t self, runner: &'t Runner<'t>, recorder: &'t Recorder<'_>) -> Vec<Offered<'t>> {
        let missing = |what: &str| Error::new(Code::NotFound, format!("There is no such {what}."));
        match self {
            Self::Skill(skill) if skill.is_listed && !runner.is_claude_code() => {
                vec![read(runner, SKILL, "Load a skill's instructions.", move |input: Load| {
                    let text = skill.loaded(&input.args);
                    (input.skill.trim().trim_start_matches('/') == skill.name).then_some(text).ok_or(missing("skill"))
                })]
            }
            &Self::Pattern { name, text } => vec![
                read(runner, "search_library", "Search the person's notes and patterns.", move |input: Search| {
                    let (query, searched) = (fold(&input.query), [name, text].map(fold));
                    let mut words = query.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
                    Ok(match words.any(|word| searched.iter().any(|part| part.contains(word))) {
                        true => format!("1 found.\n[{name}] {}", line(text, SNIPPET)),
                        false => "Nothing was found.".into(),
                    })
                }),
                read(runner, READ_PATTERN, "Read an entry of the library.", move |input: Open| {
                    if input.entry.trim().trim_matches(['[', ']']) != name {
                        return Err(missing("entry"));
                    }
                    recorder.add(Happening::Triggered { how: format!("Read the pattern {name} from the library") });
                    Ok(text.into())
                }),
            ],
            _ => Vec::new(),
        }
    }
}
