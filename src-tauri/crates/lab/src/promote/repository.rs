//! The skills repository, as the config names it.

use std::path::{Path, PathBuf};

use whittle_repos::Tip;
use whittle_store::{Code, Error, Result, config::Config};

use super::SkillsRepository;
use crate::Lab;

impl Lab {
    pub fn skills_repository(&self) -> Result<Option<SkillsRepository>> {
        Ok(self.repository_folder()?.map(|folder| {
            let (base, remote, problem) = match open(&folder) {
                Ok(tip) => (Some(base(&tip)), tip.remote(), None),
                Err(error) => (None, None, Some(error.message)),
            };
            SkillsRepository { folder: folder.display().to_string(), base, remote, problem }
        }))
    }

    /// None forgets it. Nothing in the folder is touched.
    pub fn choose_skills_repository(&self, folder: Option<&Path>) -> Result<()> {
        let unspellable = || Error::new(Code::Invalid, "That folder's path is not UTF-8 text. Choose another.");
        folder.map(open).transpose()?;
        let folder = folder.map(|folder| folder.to_str().ok_or_else(unspellable)).transpose()?;
        Config::edit(&self.parts.store, |editor| {
            editor.set_key("lab", "skills_repository", folder);
            Ok(())
        })
    }

    pub(super) fn tip(&self) -> Result<(PathBuf, Tip)> {
        let none =
            "No skills repository is chosen. Choose one in Settings, under Lab, or with `whittle lab repository`.";
        let folder = self.repository_folder()?.ok_or_else(|| Error::new(Code::Config, none).on_field(FIELD))?;
        let tip = open(&folder).map_err(|error| error.on_field(FIELD))?;
        Ok((folder, tip))
    }

    /// By hand it may be written from `~`, or from the root.
    fn repository_folder(&self) -> Result<Option<PathBuf>> {
        let root = &self.parts.store.root;
        let whole = |written: PathBuf| match written.strip_prefix("~").ok().zip(std::env::home_dir()) {
            Some((rest, home)) => home.join(rest),
            None => root.path().join(written),
        };
        Ok(Config::load(root)?.lab.skills_repository.filter(|path| !path.as_os_str().is_empty()).map(whole))
    }
}

/// Marks a refusal that choosing another repository would mend.
const FIELD: &str = "repository";

fn open(folder: &Path) -> Result<Tip> {
    Tip::open(folder).map_err(|error| match error.code {
        Code::NotFound if !folder.exists() => {
            Error::new(error.code, format!("{} is not there. Bring it back, or choose another.", folder.display()))
        }
        Code::NotFound => {
            Error::new(error.code, format!("{error} Choose a repository's top folder, or run `git init` there."))
        }
        _ => error,
    })
}

pub(super) fn base(tip: &Tip) -> String {
    match (tip.id(), &tip.branch) {
        (None, _) => "nothing, as there is no commit yet".into(),
        (Some(_), Some(branch)) => branch.clone(),
        (Some(id), None) => format!("the detached HEAD at {}", &id[..7]),
    }
}
