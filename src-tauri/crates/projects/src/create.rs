//! A new project: a directory in one of the folders, and a repository if that is wanted.

use std::{fs, io::ErrorKind};

use whittle_store::{Code, Error, Result};

use crate::{Domain, Project, ProjectFolder, ProjectFolderId, Projects};

const MOST_NAME_BYTES: usize = 200;

impl Projects {
    /// The folder may be left out while there is only one. Nothing that is there already is touched.
    pub fn create(
        &self,
        folder: Option<ProjectFolderId>,
        name: &str,
        domain: Option<Domain>,
        git: bool,
    ) -> Result<Project> {
        let path = self.home(folder)?.path.join(checked(name.trim())?);
        fs::create_dir(&path).map_err(|cause| match cause.kind() {
            ErrorKind::AlreadyExists => {
                Error::new(Code::Conflict, format!("{} is there already. Choose another name.", path.display()))
                    .on_field("name")
            }
            _ => Error::file("create", &path)(cause),
        })?;
        if git {
            whittle_repos::init(&path).inspect_err(|_| drop(fs::remove_dir_all(&path)))?;
        }
        let id = self.find(&path.to_string_lossy())?.id;
        self.set_domain(id, domain)?;
        self.read(id)
    }

    fn home(&self, folder: Option<ProjectFolderId>) -> Result<ProjectFolder> {
        let message = match (folder, self.folders()?.as_slice()) {
            (Some(id), _) => return self.folder(id),
            (None, [only]) => return Ok(only.clone()),
            (None, []) => "There is no folder for projects yet. Add one with `whittle projects DIR`.",
            (None, _) => "There are several folders of projects. Choose one with `--in DIR`.",
        };
        Err(Error::new(Code::Invalid, message).on_field("folder"))
    }
}

/// One visible part of a path, on any system.
fn checked(name: &str) -> Result<&str> {
    let rule = if name.is_empty() {
        "Give the project a name."
    } else if name.len() > MOST_NAME_BYTES {
        "That name is too long for a folder. Shorten it."
    } else if name.starts_with('.') || name.ends_with('.') {
        "A project's name cannot begin or end with a dot."
    } else if name.contains(|it: char| it.is_control() || r#"/\:*?"<>|"#.contains(it))
        || !whittle_locale::fits(name, MOST_NAME_BYTES)
    {
        r#"A project's name is its folder's, so it cannot hold / \ : * ? " < > | or an invisible character."#
    } else {
        return Ok(name);
    };
    Err(Error::new(Code::Invalid, rule).on_field("name"))
}
