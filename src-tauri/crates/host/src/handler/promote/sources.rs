//! Opening a skill, a pattern, a bot's focus or the engineer's extra instructions in the Lab.

use std::{fs, path::Path};

use parking_lot::Mutex;
use whittle_api::commands::{ArtifactSource, GetSkill, OpenedInLab, SkillCommands};
use whittle_documents::Format;
use whittle_lab::{
    checks::{Check, CheckKind},
    experiment::{ArtifactKind, Beginning, Mode, files_beside},
    promote::is_same_text,
};
use whittle_library::{EntryFile, EntryId};
use whittle_skills::{SkillId, SkillText};
use whittle_store::{Classification, Code, Error, Result};

use super::Session;

/// A double click opens one experiment.
static OPENING: Mutex<()> = Mutex::new(());

/// The makings of an experiment, and its source's classification if that has one.
type Sourced = (Beginning, Option<Classification>);

impl Session<'_> {
    pub(super) fn open_in_lab(&self, source: &ArtifactSource) -> Result<OpenedInLab> {
        let (lab, origin, _opening) = (&self.host.lab, serde_json::to_string(source)?, OPENING.lock());
        let (beginning, classification) = self.beginning(source)?;
        if let Some(id) = lab.of_origin(&origin)? {
            classification.map(|classification| lab.raise(id, classification)).transpose()?;
            let (detail, now) = (lab.detail(id)?, beginning.text.as_bytes());
            let is_held = now.is_empty() || detail.variants.iter().any(|it| is_same_text(it.text.as_bytes(), now));
            return Ok(OpenedInLab { experiment: detail.summary, is_new: false, is_behind: !is_held });
        }
        let files = match source {
            ArtifactSource::Skill { skill } => {
                let file = self.skill(GetSkill { skill: skill.clone() })?.skill.path;
                Path::new(&file).parent().map(files_beside).transpose()?.unwrap_or_default()
            }
            _ => Default::default(),
        };
        let experiment = lab.create(Beginning {
            name: lab.unused_name(&beginning.name)?,
            classification: classification.unwrap_or_default(),
            origin: Some(origin),
            files,
            ..beginning
        })?;
        Ok(OpenedInLab { experiment, is_new: true, is_behind: false })
    }

    pub(super) fn beginning(&self, source: &ArtifactSource) -> Result<Sourced> {
        match source {
            ArtifactSource::Skill { skill } => self.of_skill(skill),
            ArtifactSource::Entry { entry } => self.of_entry(entry),
            ArtifactSource::Bot { bot } => {
                let bot = self.host.bots.profile(*bot)?;
                let beginning = begin(ArtifactKind::BotFocus, &bot.name, bot.focus);
                Ok((Beginning { name: format!("{} focus", bot.name), ..beginning }, Some(bot.classification)))
            }
            ArtifactSource::Engineer => {
                let beginning = begin(ArtifactKind::Engineer, "instructions", self.host.engineer.instructions()?.text);
                Ok((Beginning { name: "engineer instructions".into(), ..beginning }, None))
            }
        }
    }

    fn of_skill(&self, skill: &SkillId) -> Result<Sourced> {
        let SkillText { skill, source, .. } = self.skill(GetSkill { skill: skill.clone() })?;
        let project = skill.project.map(|project| self.host.projects.get(project)).transpose()?;
        let corpus = self.host.library.holding(Path::new(&skill.path))?;
        let of_corpus = corpus.map(|(corpus, _)| self.host.library.label(corpus)).transpose()?.map(|label| label.1);
        let beginning = Beginning {
            project: skill.project,
            mode: Mode::Agent,
            checks: vec![Check { name: "triggered".into(), kind: CheckKind::Triggered, ..Check::default() }],
            ..begin(ArtifactKind::Skill, &skill.name, source)
        };
        Ok((beginning, project.and_then(|project| project.classification).max(of_corpus)))
    }

    /// As a model may be given it: only if it is indexed, and without its keys.
    fn of_entry(&self, id: &EntryId) -> Result<Sourced> {
        self.host.library.searchable(id)?;
        let EntryFile { entry, path, .. } = self.host.library.file(id)?;
        let unreadable = || Error::new(Code::Invalid, format!("{} is not text, so it cannot be tried.", entry.path));
        let format = Format::of(&path).ok_or_else(unreadable)?;
        format.admit(path.metadata().map_err(Error::file("read", &path))?.len())?;
        let bytes = fs::read(&path).map_err(Error::file("read", &path))?;
        // Markdown keeps its marks, which a model reads too.
        let format = if format == Format::Markdown { Format::Text } else { format };
        let text = whittle_library::without_secrets(whittle_documents::text(format, &bytes)?.body);
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        Ok((begin(ArtifactKind::Pattern, &name, text), Some(entry.classification)))
    }
}

fn begin(artifact: ArtifactKind, name: &str, text: String) -> Beginning {
    Beginning { name: name.into(), artifact, artifact_name: Some(name.into()), text, ..Beginning::default() }
}
