//! Reads `experiment.toml` as far as it can be read, and notes everything that is wrong with it.

mod inputs;
mod parts;
mod syntax;
mod variants;

use std::path::{Path, PathBuf};

use toml::Table;
use whittle_apps::{Problem, suggest};
use whittle_models::ModelId;
use whittle_store::{Code, Error, Result};

use super::{
    Experiment, ExperimentSetup, InputSetup, Mode,
    fault::{self, Fault, Harm, under},
    files::{self, FIXTURES},
    names,
};
use crate::agent;

const KEYS: [&str; 14] = [
    "artifact",
    "artifact_name",
    "mode",
    "classification",
    "models",
    "grader",
    "repeats",
    "inputs",
    "variants",
    "files",
    "checks",
    "tools",
    "stand_ins",
    "fixtures",
];
const MAX_MODELS: usize = 20;
const MAX_REPEATS: u32 = 1_000;
const MAX_TOOLS: usize = 50;
const MAX_RUNS: u64 = 100_000;

/// What a file is read against.
#[derive(Clone)]
pub(super) struct Setting {
    /// The names in the config, unless that cannot be read.
    pub routes: Option<Vec<String>>,
    /// Whether fixtures and a skill's other files are read, or only found.
    pub holds_files: bool,
}

pub(super) struct Reading {
    pub experiment: Experiment,
    pub source: String,
    /// As each input is written.
    pub inputs: Vec<InputSetup>,
    /// The file of each variant that has one.
    pub variant_files: Vec<Option<String>>,
    /// The fixtures folder, as it is written.
    pub fixtures: String,
    pub states_classification: bool,
    /// The grader too, each with its key.
    pub named_models: Vec<(String, ModelId)>,
    pub faults: Vec<Fault>,
    folder: PathBuf,
    setting: Setting,
    /// How many more bytes of files may be read.
    room: u64,
}

impl Reading {
    pub fn of_file(file: &Path, name: &str, setting: &Setting) -> Self {
        match files::read(file) {
            Ok(source) => Self::of(file, name, source, setting),
            Err(error) => Self {
                faults: vec![Fault::new(Harm::Unread, "", error.message)],
                ..Self::of(file, name, String::new(), setting)
            },
        }
    }

    /// As if `file` held `source`.
    pub fn of(file: &Path, name: &str, source: String, setting: &Setting) -> Self {
        let (top, syntax) = syntax::parse(&source);
        let mut reading = Self {
            experiment: Experiment { name: name.into(), file: file.into(), ..Experiment::default() },
            source,
            inputs: Vec::new(),
            variant_files: Vec::new(),
            fixtures: FIXTURES.into(),
            states_classification: false,
            named_models: Vec::new(),
            faults: Vec::new(),
            folder: file.parent().unwrap_or(file).into(),
            setting: setting.clone(),
            room: files::MAX_HELD,
        };
        reading.whole(&top);
        // What follows a slip of syntax is a guess, and its faults would mislead.
        if let Some(syntax) = syntax {
            reading.faults = vec![syntax];
        }
        reading
    }

    fn whole(&mut self, top: &Table) {
        self.known_keys(top, "", &KEYS);
        self.experiment.artifact = self.value(top, "", "artifact").unwrap_or_default();
        let classification = self.value(top, "", "classification");
        self.states_classification = classification.is_some();
        self.experiment.classification = classification.unwrap_or_default();
        // A misspelled mode is said once, and not again for each thing that needs an agent.
        let unclear = if top.contains_key("mode") { Mode::Agent } else { Mode::Prompt };
        self.experiment.mode = self.value(top, "", "mode").unwrap_or(unclear);
        self.experiment.repeats = self.value(top, "", "repeats").unwrap_or(1);
        if !(1..=MAX_REPEATS).contains(&self.experiment.repeats) {
            self.wrong("repeats", "Repeats are from 1 to 1,000.");
        }
        self.models(top);
        self.read_variants(top);
        self.experiment.checks = self.checks(top, "", &[]);
        self.read_inputs(top);
        self.for_agents(top);
        self.fixtures(top);
        self.size();
    }

    fn models(&mut self, top: &Table) {
        let models = self.typed_list::<ModelId>(top, "", "models", MAX_MODELS);
        self.distinct(models.iter().map(|(key, model)| (key.clone(), model.as_str())), "model");
        for (key, model) in models {
            self.model(key, &model);
            self.experiment.models.push(model);
        }
        self.experiment.grader = self.value(top, "", "grader");
        if let Some(grader) = self.experiment.grader.clone() {
            self.model("grader".into(), &grader);
        }
    }

    fn model(&mut self, key: String, model: &ModelId) {
        if let Some(routes) = self.setting.routes.as_ref().filter(|routes| !routes.iter().any(|it| it == model.route()))
        {
            let fix = format!("{} Routes are added in Settings.", suggest(model.route(), routes));
            self.wrong(&key, format!("There is no route called {:?}.", model.route())).fix(fix);
        }
        self.named_models.push((key, model.clone()));
    }

    fn for_agents(&mut self, top: &Table) {
        let tools = self.typed_list::<String>(top, "", "tools", MAX_TOOLS);
        for (key, tool) in tools.iter().filter(|(_, tool)| !agent::TOOLS.contains(&tool.as_str())) {
            self.wrong(key, format!("There is no tool called {tool:?}.")).fix(suggest(tool, agent::TOOLS));
        }
        self.experiment.tools = tools.into_iter().map(|(_, tool)| tool).collect();
        for (key, stand_in) in self.typed_list(top, "", "stand_ins", MAX_TOOLS) {
            if self.experiment.stand_ins.contains(&stand_in) {
                self.wrong(&key, "This stand-in is named twice.").fix("Remove one.");
            }
            self.experiment.stand_ins.push(stand_in);
        }
        let given = [("tools", self.experiment.tools.len()), ("stand_ins", self.experiment.stand_ins.len())];
        for (key, count) in given {
            if count > 0 && self.experiment.mode == Mode::Prompt {
                self.wrong(key, "In prompt mode a model has no tools.").fix("Set mode = \"agent\", or remove them.");
            }
        }
    }

    fn fixtures(&mut self, top: &Table) {
        let named: Option<String> = self.value(top, "", "fixtures");
        let folder = named.as_deref().unwrap_or(FIXTURES);
        self.fixtures = folder.into();
        // A repository's own `fixtures` is no concern of a prompt's file that lies beside it.
        let is_own = self.experiment.mode == Mode::Agent || self.experiment.file.ends_with(files::EXPERIMENT);
        if named.is_some() || is_own && self.folder.join(folder).exists() {
            self.experiment.fixture_files = self.held("fixtures", folder, files::find);
        }
        self.experiment.fixtures = files::within(&self.folder, folder).unwrap_or_default();
    }

    fn size(&mut self) {
        let Experiment { models, inputs, variants, repeats, .. } = &self.experiment;
        let parts = [
            ("models", models.len(), r#"models = ["ollama:qwen3:8b"]"#),
            ("inputs", inputs.len(), r#"inputs = ["Say hello"]"#),
            ("variants", variants.len(), r#"variants = [{ name = "baseline", text = "Answer politely." }]"#),
        ];
        let runs = parts.iter().map(|part| part.1 as u64).product::<u64>() * u64::from(*repeats.min(&MAX_REPEATS));
        if runs > MAX_RUNS {
            self.wrong("repeats", format!("That makes {runs} runs, and an experiment has 100,000 at most."))
                .fix("Use fewer repeats, inputs, variants or models.");
        }
        for (key, _, example) in parts.into_iter().filter(|part| part.1 == 0) {
            let meant = Some(fault::offer(key));
            if !self.faults.iter().any(|fault| fault.key.split('.').next() == Some(key) || fault.fix == meant) {
                self.note(Harm::Lacking, key, format!("There are no {key} yet.")).fix(format!("Add some: {example}"));
            }
        }
    }

    /// What is wrong, and with `to_run` also what is lacking.
    pub fn problems(&self, file: &str, to_run: bool) -> Vec<Problem> {
        fault::problems(file, &self.source, self.faults.iter().filter(|fault| to_run || fault.harm != Harm::Lacking))
    }

    pub fn runnable(self) -> Result<Experiment> {
        self.without(|_| true)
    }

    /// A text that could not be read must not pass for an empty one.
    pub fn draft(self) -> Result<Experiment> {
        let is_of_files = |key: &str| ["variants", "files", "fixtures"].iter().any(|part| key.starts_with(part));
        self.without(|fault| fault.harm == Harm::Unread || fault.harm == Harm::Wrong && is_of_files(&fault.key))
    }

    fn without(self, matters: impl Fn(&&Fault) -> bool) -> Result<Experiment> {
        let file = self.experiment.file.display().to_string();
        let problems = fault::problems(&file, &self.source, self.faults.iter().filter(matters));
        let said: Vec<_> = problems.iter().map(Problem::to_string).collect();
        if said.is_empty() { Ok(self.experiment) } else { Err(Error::new(Code::Invalid, said.join("\n"))) }
    }

    /// Fails if part of the file was passed over, since saving it would then lose that part.
    pub fn setup(&self) -> Result<ExperimentSetup> {
        let unread = self.faults.iter().filter(|fault| fault.harm == Harm::Unread);
        if let Some(problem) = fault::problems(files::EXPERIMENT, &self.source, unread).first() {
            return Err(Error::new(Code::Invalid, format!("Mend the experiment's file first. {problem}")));
        }
        let Experiment { artifact, mode, classification, models, grader, repeats, checks, tools, stand_ins, .. } =
            self.experiment.clone();
        let inputs = self.inputs.clone();
        Ok(ExperimentSetup {
            artifact,
            mode,
            classification,
            models,
            grader,
            repeats,
            inputs,
            checks,
            tools,
            stand_ins,
        })
    }
}

#[cfg(test)]
mod tests;
